"""The two signs of a piece: a patch of its side's colour, and edges that run every way.

Colour tells a piece from print and shadows. Edges find white on white and wood on wood.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from kibitz.vision.mirror.pose import SQUARE_PX, by_square
from kibitz.vision.mirror.tones import FACETS, SHADE, Surface, corners_of, unlikeness
from kibitz.vision.photo import Image

PATCH_PX = 13  # the side of a patch that fits on the smallest base
STRAY_PX = 5  # how far from its square's middle a patch is looked for
MIN_FREE = 0.45  # share of a patch that must be in view for it to count
CLEAR_LEAD = 0.1  # in tone; a pixel this much nearer to one colour than to all others has that colour
ANY_SHADE = (-2.0, 0.3)  # brightness that even the deepest shadow, or a spot of light, adds to a bare square
FOREIGN = 0.22  # in tone; coloured shadows and wood grain stay closer than this to their square
RIM_PX = 5  # of a square, whose edges are the board's own
DIRECTIONS = 8
CLEAR_SIDE = 0.67  # of the way between the sides' tones, by which a pixel is wholly one side's
CORE_PX = 3.5  # the spread of the pixels that say whose a piece is

_INNER = slice(RIM_PX, -RIM_PX)
_OFFSETS = np.arange(SQUARE_PX, dtype=np.float32) - (SQUARE_PX - 1) / 2
_STARTS = np.arange(-STRAY_PX, STRAY_PX + 1) + (SQUARE_PX - PATCH_PX) // 2
_INSIDE = np.arange(SQUARE_PX) - _STARTS[:, None]
_WINDOWS = (((_INSIDE >= 0) & (_INSIDE < PATCH_PX)) / PATCH_PX).astype(np.float32)
_ANGLES = np.arange(DIRECTIONS) * np.pi / DIRECTIONS
_ALONG = np.array([np.cos(_ANGLES) ** 2, np.sin(_ANGLES) ** 2, np.sin(2 * _ANGLES)], np.float32).T


@dataclass(frozen=True)
class Evidence:
    """Maps of the squares' pixels, [y, x, row, column]."""

    sides: Image  # for gold and for blue: from 0 to 1, how surely the pixel has that colour
    leaning: Image  # from 1, nearer to gold, to -1, nearer to blue, whatever else it may be
    foreign: Image  # whether it is not the square's own colour
    slopes: Image  # for each direction, how fast the tone changes; the rim is left out

    @classmethod
    def of(cls, surface: Surface, side_tones: Image) -> Evidence:
        tones = np.ascontiguousarray(by_square(surface.tones))
        from_bare = tones - surface.bare[:, :, None, None]
        to_bare = unlikeness(from_bare, SHADE)
        to_sides = np.array([unlikeness(tones - tone, FACETS) for tone in side_tones])
        sides = np.clip((np.minimum(to_bare, to_sides[::-1]) - to_sides) / CLEAR_LEAD, 0, 1)
        apart = unlikeness(side_tones[0] - side_tones[1], FACETS)
        leaning = np.clip((to_sides[1] - to_sides[0]) / (CLEAR_SIDE * apart), -1, 1)
        foreign = unlikeness(from_bare, ANY_SHADE) > FOREIGN
        # A coloured shadow tints the square's corners too.
        foreign &= unlikeness(tones - np.median(corners_of(tones), axis=2)[:, :, None, None], ANY_SHADE) > FOREIGN
        return cls(sides, leaning, foreign, slopes(surface))

    @cached_property
    def solid(self) -> Image:
        """Whether the pixel shows anything but its square."""
        return np.asarray(self.foreign | (self.sides.max(axis=0) > 0.5))

    def goldness(self, free: Image | None) -> Image:
        """[y, x]: from 1 for gold to -1 for blue, amid the square's edges, which is where a piece would stand."""
        edges = self.slopes.mean(axis=0)
        edges = np.minimum(edges, 2 * edges.mean(axis=(-2, -1), keepdims=True)) + 1e-6
        rows, columns = (
            np.exp(
                -((_OFFSETS - (profile @ _OFFSETS[_INNER] / profile.sum(axis=-1))[..., None]) ** 2) / (2 * CORE_PX**2)
            )
            for profile in (edges.sum(axis=-1), edges.sum(axis=-2))
        )
        weights = rows[..., None] * columns[:, :, None] * (1 if free is None else free)
        return np.asarray((self.leaning * weights).sum(axis=(-2, -1)) / (weights.sum(axis=(-2, -1)) + 1e-6))


def slopes(surface: Surface) -> Image:
    """Relative to the board's contrast, which glare and the camera's tone curve change as they do a piece's."""
    across, down = (cv2.Sobel(surface.tones, cv2.CV_32F, *order, ksize=1, scale=0.5) for order in ((1, 0), (0, 1)))
    products = [cv2.transform(a * b, np.ones((1, 3))) for a, b in ((across, across), (down, down), (across, down))]
    inner = np.array([by_square(product)[:, :, _INNER, _INNER] for product in products])
    steepness = np.sqrt(np.abs(np.tensordot(_ALONG, inner, axes=1)))
    return np.asarray(steepness / np.maximum(surface.contrast, 0.05)[:, :, None, None])


def fill(pixels: Image, free: Image | None = None) -> Image:
    """[y, x]: the largest share of a patch that the pixels fill; -1 where no patch is free enough to tell."""
    if free is None:
        return np.asarray(_patches(pixels).max(axis=(-2, -1)))
    seen = _patches(free)
    return np.asarray(np.where(seen >= MIN_FREE, _patches(pixels * free) / (seen + 1e-6), -1).max(axis=(-2, -1)))


def unrest(slopes: Image, free: Image | None = None) -> Image:
    """[y, x]: the logarithm of the mean slope in the calmest direction. Grain and a shadow's edge have a calm one."""
    if free is None:
        return np.asarray(np.log(slopes.mean(axis=(-2, -1)).min(axis=0) + 1e-3))
    inner = free[:, :, _INNER, _INNER]
    mean = (slopes * inner).sum(axis=(-2, -1)) / (inner.sum(axis=(-2, -1)) + 1)
    return np.asarray(np.log(mean.min(axis=0) + 1e-3))


def _patches(pixels: Image) -> Image:
    return np.asarray(_WINDOWS @ pixels.astype(np.float32, copy=False) @ _WINDOWS.T)
