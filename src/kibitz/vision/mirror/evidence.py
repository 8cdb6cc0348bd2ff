"""The two signs of a piece: a patch of its side's colour, and edges that run every way.

Colour tells a piece from print and shadows. Edges find white on white and wood on wood.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kibitz.vision.mirror.pose import SQUARE_PX
from kibitz.vision.mirror.tones import FACETS, SHADE, Surface, corners_of, unlikeness
from kibitz.vision.photo import Image
from kibitz.vision.quantiles import ranked

PATCH_PX = 13  # the side of a patch that fits on the smallest base
STRAY_PX = 5  # how far from its square's middle a patch is looked for
MIN_FREE = 0.45  # share of a patch that must be in view for it to count
CLEAR_LEAD = (0.04, 0.1)  # in tone; a pixel this much nearer to a side than to all else is that side's
CLEAR_SIDE = 0.67  # of the way between the sides' tones, by which a pixel is wholly the one and not the other
ANY_SHADE = (-2.0, 0.3)  # brightness that even the deepest shadow, or a spot of light, adds to a bare square
FOREIGN = 0.22  # in tone; coloured shadows and wood grain stay closer than this to their square
TINGED = 0.12  # in tone; a thin frame that blurs into its portrait still differs this much
MIN_HUES_APART = 0.4  # in tone; sides that are closer differ mainly in brightness, as white and black do
MAX_CORNER_TINT = 0.45  # in tone; sheen and coloured shadows stay below
OWN_HUE = (0.4, 0.3)  # of the way between two sides' hues; a pixel further from both is a portrait's, and nearer is not
MAX_ENCLOSED = 3.0  # a frame with what it encloses, over the frame alone
BARE_WEIGHT = 0.15  # the say that a bare pixel has on whose piece a half hidden one is
RIM_PX = 5  # of a square, whose edges are the board's own
FRINGE_PX = 2  # of a square, where its colour mixes with its neighbour's
CORE_PX = 3.5  # the spread of the pixels that say whose a piece is
DIRECTIONS = 8
MIN_CONTRAST = 0.05  # keeps the slopes finite under full glare
MIN_LOCAL_CONTRAST = 0.6  # of the board's; where there seems to be less, shadows lie on the light squares

_INNER = slice(RIM_PX, -RIM_PX)
_OFFSETS = np.arange(SQUARE_PX, dtype=np.float32) - (SQUARE_PX - 1) / 2
_WINDOWS = (np.abs(_OFFSETS - np.arange(-STRAY_PX, STRAY_PX + 1)[:, None] + 0.5) < PATCH_PX / 2) / np.float32(PATCH_PX)
UNFRINGED = np.pad(np.ones((SQUARE_PX - 2 * FRINGE_PX,) * 2, bool), FRINGE_PX)
_BEFORE = np.triu(np.ones((SQUARE_PX, SQUARE_PX), np.float32))
_ANGLES = np.arange(DIRECTIONS) * np.pi / DIRECTIONS
_ALONG = np.array([np.cos(_ANGLES) ** 2, np.sin(_ANGLES) ** 2, np.sin(2 * _ANGLES)], np.float32).T


@dataclass(frozen=True)
class Evidence:
    """Maps of the squares' pixels, [y, x, row, column]."""

    sides: Image  # for gold and for blue: from 0 to 1, how surely the pixel has that colour
    hinted: Image  # how much more like a side than like the square it is, however washed out
    ink: Image  # whether print may tinge it
    framed: Image  # [side, y, x]: whether that colour is so clear there that what it encloses is the piece's too
    leaning: Image  # from 1, nearer to gold, to -1, nearer to blue, whatever else it may be
    tinge: Image  # how far it is from the square's own colour, in any shade
    slopes: Image  # for each direction, how fast the tone changes; the rim is left out

    @classmethod
    def of(
        cls, surface: Surface, side_tones: Image, ink: Image | None = None, known_slopes: Image | None = None
    ) -> Evidence:
        tones = surface.tones
        from_bare = tones - surface.bare[..., None, None]
        to_sides = np.array([unlikeness(tones - tone[:, None, None, None, None], FACETS) for tone in side_tones])
        off_bare = np.array([unlikeness(tone[:, None, None] - surface.bare, SHADE) for tone in side_tones])
        apart = float(unlikeness(side_tones[0] - side_tones[1], FACETS))
        # Sheen, or a coloured shadow, tints the square's corners too.
        from_corners = tones - _corner_tone(surface)[..., None, None]
        to_bare = np.minimum(unlikeness(from_bare, SHADE), unlikeness(from_corners, SHADE))
        lead = np.minimum(to_bare, to_sides[::-1]) - to_sides
        far, near = (share * max(apart, 1) for share in OWN_HUE)
        own_hue = np.clip((far - np.minimum(*to_sides)) / (far - near), 0, 1) if differ_in_hue(side_tones) else 1
        likeness = np.clip(lead / np.clip(off_bare, *CLEAR_LEAD)[..., None, None], 0, 1)
        return cls(
            sides=np.minimum(likeness, own_hue),
            hinted=np.maximum(*likeness),
            ink=np.zeros(to_bare.shape, bool) if ink is None else ink,
            framed=(off_bare > FOREIGN) & differ_in_hue(side_tones),
            leaning=np.clip((to_sides[1] - to_sides[0]) / (CLEAR_SIDE * apart), -own_hue, own_hue),
            tinge=np.minimum(unlikeness(from_bare, ANY_SHADE), unlikeness(from_corners, ANY_SHADE)),
            slopes=slopes(surface) if known_slopes is None else known_slopes,
        )

    @cached_property
    def bodies(self) -> Image:
        """`sides`, with the portraits and mirrors that they enclose."""
        return self.bodies_within(UNFRINGED)

    @cached_property
    def _whole_fills(self) -> Image:
        return np.asarray(np.minimum(fill(self.bodies), MAX_ENCLOSED * fill(self.sides * UNFRINGED)))

    @cached_property
    def unrests(self) -> Image:
        return unrest(self.slopes)

    @cached_property
    def solid(self) -> Image:
        """Whether the pixel shows anything but its square."""
        return np.asarray(((self.tinge > TINGED) & UNFRINGED & ~self.ink) | (self.bodies.max(axis=0) > 0.5))

    def bodies_within(self, free: Image) -> Image:
        frames = ((self.sides == 1) & self.framed[..., None, None] & (free & UNFRINGED)).astype(np.float32)
        enclosed = (frames @ _BEFORE) * (frames @ _BEFORE.T) + (_BEFORE @ frames) * (_BEFORE.T @ frames)
        return np.asarray(np.maximum(self.sides, np.minimum(enclosed, 1)))

    def fills(self, free: Image | None = None) -> Image:
        """[side, y, x]. Two neighbours' edges enclose a bare square too, so much of it has to be the colour itself."""
        if free is None:
            return self._whole_fills
        bodies = fill(self.bodies_within(free), free)
        return np.asarray(np.minimum(bodies, MAX_ENCLOSED * fill(self.sides * UNFRINGED, free)))

    def goldness(self, free: Image | None = None) -> Image:
        """[y, x]: from 1 for gold to -1 for blue, amid the square's edges, which is where a piece would stand."""
        edges = self.slopes.mean(axis=0)
        edges = np.minimum(edges, 2 * edges.mean(axis=(-2, -1), keepdims=True)) + 1e-6

        def around_middle(profile: Image) -> Image:
            middle = profile @ _OFFSETS[_INNER] / profile.sum(axis=-1)
            return np.asarray(np.exp((_OFFSETS - middle[..., None]) ** 2 / (-2 * CORE_PX**2)))

        weights = around_middle(edges.sum(axis=-1))[..., None] * around_middle(edges.sum(axis=-2))[..., None, :]
        if free is not None:
            weights = weights * free * np.maximum(self.solid, BARE_WEIGHT)
        return np.asarray((self.leaning * weights).sum(axis=(-2, -1)) / (weights.sum(axis=(-2, -1)) + 1e-6))

    def only(self, squares: Image) -> Evidence:
        """With one axis for the chosen squares in place of y and x."""
        sides, framed, slopes = self.sides[:, squares], self.framed[:, squares], self.slopes[:, squares]
        hinted, ink, leaning, tinge = (one[squares] for one in (self.hinted, self.ink, self.leaning, self.tinge))
        return Evidence(sides, hinted, ink, framed, leaning, tinge, slopes)


def _corner_tone(surface: Surface) -> Image:
    """[tone, y, x]: the square's corners, unless they are so unlike it that pieces must lean over them."""
    corners = ranked(corners_of(surface.tones))
    return np.where(unlikeness(corners - surface.bare, ANY_SHADE) < MAX_CORNER_TINT, corners, surface.bare)


def differ_in_hue(side_tones: Image) -> bool:
    return bool(np.linalg.norm((side_tones[0] - side_tones[1])[1:]) > MIN_HUES_APART)


def slopes(surface: Surface) -> Image:
    """Relative to the board's contrast, which glare and the camera's tone curve change as they do a piece's."""
    before, after = slice(RIM_PX - 1, -RIM_PX - 1), slice(RIM_PX + 1, 1 - RIM_PX)
    across = surface.tones[..., _INNER, after] - surface.tones[..., _INNER, before]
    down = surface.tones[..., after, _INNER] - surface.tones[..., before, _INNER]
    products = np.array([(across * across).sum(axis=0), (down * down).sum(axis=0), (across * down).sum(axis=0)])
    least = max(MIN_CONTRAST, MIN_LOCAL_CONTRAST * float(ranked(surface.contrast.ravel())))
    products /= (2 * np.maximum(surface.contrast, least)[..., None, None]) ** 2
    return np.asarray(np.sqrt(np.abs(np.tensordot(_ALONG, products, axes=1))))


def fill(pixels: Image, free: Image | None = None) -> Image:
    """For each square, the largest share of a patch that the pixels fill; -1 where no patch is free enough to tell."""
    if free is None:
        return np.asarray(_patches(pixels).max(axis=(-2, -1)))
    seen = _patches(free)
    return np.asarray(np.where(seen >= MIN_FREE, _patches(pixels * free) / (seen + 1e-6), -1).max(axis=(-2, -1)))


def unrest(slopes: Image, free: Image | None = None) -> Image:
    """For each square, the logarithm of its mean slope in the calmest direction. Grain and shadows have a calm one."""
    if free is None:
        mean = slopes.mean(axis=(-2, -1))
    else:
        inner = free[..., _INNER, _INNER]
        mean = (slopes * inner).sum(axis=(-2, -1)) / (inner.sum(axis=(-2, -1)) + 1)
    return np.asarray(np.log(mean.min(axis=0) + 1e-3))


def _patches(pixels: Image) -> Image:
    return np.asarray(_WINDOWS @ pixels.astype(np.float32, copy=False) @ _WINDOWS.T)
