"""How a view differs from the bare board, pixel by pixel. The maps that say so have half the view's size."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array, lengths, size_of
from kibitz.vision.base.light import NOISE_LEVELS, Light, brightness, fit_light
from kibitz.vision.base.sampling import halved
from kibitz.vision.mirror.edges import UNIT, Edges, outlines, pooled, sharp_edges, soft_tones
from kibitz.vision.mirror.pose import SQUARE_PX
from kibitz.vision.photo import Image
from kibitz.vision.quantiles import ranked

MAP_PX = SQUARE_PX // 2  # of a square, in the maps
CORNER_PX = [1, 2, MAP_PX - 3, MAP_PX - 2]  # rows and columns at which a piece leaves its square bare
TONE_MISFITS = (0.2, 0.1, 0.07)  # round by round, at which a pixel counts a quarter in fitting the camera's colours
BORDER_WEIGHT = 0.5  # of the edges beyond the squares: a border may be raised, and beyond it lies the table
SPREAD = np.array([0.3, 0.08, 0.08], np.float32)  # in tone, of one painted thing; its faces differ most in brightness
OTHER_HUE = 2.5  # spreads between two hues that no lamp explains
FADING = 0.2  # of a strong colour of the print, that one lamp shows more than another
LEAST_LIGHT = 0.92  # of the usual, that is taken to fall on a piece in the taught photo
SHADOW_TINT = 0.5  # spreads of hue that a shadow or a sheen adds for each spread of brightness

_SQUARES = (slice(MAP_PX // 2, -MAP_PX // 2),) * 2
_INNER = (slice(MAP_PX // 2 + 1, -MAP_PX // 2 - 1),) * 2
_TO_SPREADS = np.diag(1 / SPREAD)


@dataclass(frozen=True, eq=False)
class Marks:
    """The arrays are [y, x] over the maps. Colours are tones in spreads."""

    bare: Image  # the board's picture
    levels: Image  # what was seen, as the camera gave it
    found: Array
    expected: Array  # the bare board in that light
    sharpest: Array  # in tone, the new edge at the pixel
    outline: Array  # in tone, the new edges that close round the pixel
    printed: Array  # in tone, the edge that the print should show there
    seen_edge: Array  # in tone, the edge that shows
    print_energy: Array  # the squared edges that the print should show, in tone
    shown_energy: Array  # and as much of that as shows
    gain: Array  # [y, x] over the squares: the light on each, against that in the board's picture
    veil: Array  # likewise, in grey levels
    response: Array  # the affine map from tones in that light to those that this camera gives

    @cached_property
    def difference(self) -> Array:
        return np.asarray(self.found - self.expected)

    @cached_property
    def unlikeness(self) -> Array:
        return cv2.sqrt(cv2.transform(self.difference**2, np.ones((1, 3))))

    @cached_property
    def foreign(self) -> Array:
        """Whether the pixel has another hue than the board."""
        lighter, warmer, pinker = cv2.split(self.difference)
        own_hue = cv2.magnitude(*cv2.split(self.expected)[1:])
        allowed = OTHER_HUE + SHADOW_TINT * np.abs(lighter) + FADING * own_hue
        return np.asarray(cv2.magnitude(warmer, pinker) > allowed)

    def lit(self, colours: Array) -> Array:
        """[colour, y, x]: how things of these colours in the board's picture would look on each square."""
        levels = np.minimum(colours[:, None, None] * self.gain + self.veil, 255).astype(np.float32)
        return np.array([cv2.transform(soft_tones(one), self.response) / SPREAD for one in levels])

    def relit(self) -> Array:
        """[y, x, pixel]: each square's colours, as they would be in the light of the board's picture.

        A crowd of pieces shades the squares that it stands on, but not itself.
        """
        level = self.gain.mean(axis=2, keepdims=True)
        gain = self.gain * np.maximum(LEAST_LIGHT * ranked(level.ravel()) / level, 1)
        return np.asarray(np.maximum(flat(self.levels) - self.veil[:, :, None], 0) / gain[:, :, None])


class Backdrop:
    """A view that others are compared with. It never changes, so threads can share it."""

    def __init__(self, view: Image, hue_weight: float = 1) -> None:
        """With a `hue_weight` above 1 a step in hue counts for more than one in brightness, which shadows make too."""
        smooth, self._hue_weight = _smoothed(view), hue_weight
        self._edges, self.levels = Edges.of(smooth, hue_weight), halved(smooth)
        self._printed = pooled(self._edges.nearby) * np.float32(UNIT)
        self._energy = halved(self._edges.energy) * np.float32(UNIT**2)

    def marks_on(self, view: Image, known: Array | None = None) -> Marks:
        """`known` is a mask of the maps: the part that both views hold."""
        smooth = _smoothed(view)
        edges, levels = Edges.of(smooth, self._hue_weight), halved(smooth)
        light = _light_at_corners(self.levels, levels)
        should_be = np.minimum(light.shining_on(self.levels), 255)
        found = soft_tones(levels)
        response = _cameras_colours(plain := soft_tones(should_be), found)
        expected = cv2.transform(plain, response)
        weights = np.full(levels.shape[:2], BORDER_WEIGHT, np.float32)
        weights[_INNER] = 1
        weights *= True if known is None else known
        shared = edges.product(self._edges)
        new_edges = [(one * weights).astype(np.uint8) for one in edges.beyond(self._edges, shared)]
        sharp = sharp_edges(new_edges, found[..., 0] - expected[..., 0])
        contrast = _contrast_left(self.levels, light, should_be)
        rim = len(CORNER_PX) // 2
        gain, veil = (halved(halved(one[rim:-rim, rim:-rim])) for one in (light.gain, light.veil))
        return Marks(
            bare=self.levels,
            levels=levels,
            found=cv2.transform(found, _TO_SPREADS),
            expected=cv2.transform(expected, _TO_SPREADS),
            sharpest=np.max(sharp, axis=0) * np.float32(UNIT),
            outline=outlines(sharp),
            printed=self._printed * contrast,
            seen_edge=pooled(edges.nearby) * np.float32(UNIT),
            print_energy=self._energy * contrast**2,
            shown_energy=halved(shared) * contrast * np.float32(UNIT**2),
            gain=gain,
            veil=veil,
            response=response,
        )


def in_spreads(levels: Array) -> Array:
    return np.asarray(soft_tones(levels.astype(np.float32)) / SPREAD)


def squares_of(values: Array) -> Array:
    """[y, x, row, column]: each square's pixels of a map."""
    board = values[_SQUARES]
    return board.reshape(len(board) // MAP_PX, MAP_PX, -1, MAP_PX, *board.shape[2:]).swapaxes(1, 2)


def flat(values: Array) -> Array:
    """[y, x, pixel]: the same, with one axis for a square's pixels."""
    squares = squares_of(values)
    return squares.reshape(*squares.shape[:2], MAP_PX**2, *squares.shape[4:])


def palest(levels: Array) -> Array:
    """The weakest channel, which only white and glare make high."""
    blue, green, red = cv2.split(levels)
    return cv2.min(cv2.min(blue, green), red)


def in_map(places: Array) -> Array:
    """From places, in squares, to a map's pixels."""
    return np.asarray(places * MAP_PX + (MAP_PX / 2 - 0.5), np.float32)


def _smoothed(view: Image) -> Image:
    return cv2.GaussianBlur(view, (3, 3), 0)


def _contrast_left(bare: Image, light: Light, should_be: Array) -> Array:
    """The share of the print's edges that is left in that light. Where it is burnt out, none is."""
    gain, level = cv2.resize(brightness(light.gain), size_of(bare)), brightness(should_be)
    return np.asarray(gain * (brightness(bare) + np.float32(NOISE_LEVELS)) / (level + NOISE_LEVELS) * (level < 255))


def _light_at_corners(known: Image, seen: Image) -> Light:
    """The light over the whole map. Pieces may cover half of the board, but not the corners of its squares."""

    def corners(levels: Image) -> Image:
        rows, columns = (
            np.add.outer(np.arange(MAP_PX // 2, side - MAP_PX, MAP_PX), CORNER_PX) for side in known.shape[:2]
        )
        return levels.take(rows.ravel(), axis=0).take(columns.ravel(), axis=1)

    def with_margin(cells: Array) -> Array:
        rim = len(CORNER_PX) // 2
        return cv2.copyMakeBorder(cv2.resize(cells, size_of(picture)), rim, rim, rim, rim, cv2.BORDER_REPLICATE)

    light = fit_light(picture := corners(known), corners(seen))
    # The edge of a shadow passes for a loss of contrast. A true sheen also makes its part brighter than the rest.
    whole_gain = light.gain / light.contrast[..., None]
    level = brightness(whole_gain)
    contrast = np.clip(light.contrast, np.minimum(ranked(level.ravel(), 0.3) / level, 1), 1)[..., None]
    veil = light.veil * (1 - contrast) / np.maximum(1 - light.contrast, 1e-3)[..., None]
    return Light(with_margin(whole_gain * contrast), with_margin(veil), with_margin(contrast))


def _cameras_colours(expected: Array, found: Array) -> Array:
    """Another lamp or exposure changes each colour of the print in its own way, but alike all over the board."""
    known, seen = (one[_SQUARES][1::5, 1::3].reshape(-1, 3) for one in (expected, found))
    usual, misses = known.mean(axis=0), seen - known
    terms, change = np.c_[known - usual, np.ones(len(known), np.float32)], np.zeros((4, 3), np.float32)
    for limit in TONE_MISFITS:
        trust = 1 / (1 + (lengths(misses - terms @ change) / limit) ** 2) ** 2
        weighted = terms.T * trust
        stiffness = np.eye(4) * (trust.sum() * TONE_MISFITS[-1] ** 2 / 2 + 1e-6)
        change = np.linalg.solve(weighted @ terms + stiffness, weighted @ misses).astype(np.float32)
    return np.asarray(np.c_[np.eye(3) + change[:3].T, change[3] - usual @ change[:3]])
