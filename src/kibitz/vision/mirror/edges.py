"""The edges that a view has and the board's print has not, and how far they close round each pixel.

Shadows and sheen change the brightness as much as a piece does, but only a piece has a sharp outline all round it.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, cached_property

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array
from kibitz.vision.base.light import log_levels, tones

UNIT = 1 / 200  # in tone; edges are kept in bytes, which is several times as fast
MAX_PRINT_GAIN = 1.7  # of its own contrast, that another lamp or tone curve gives the print
PRINT_SLACK = 0.35  # of an edge of the print, which may be left over where it lies a little off
SOFT_SHARE = 0.35  # of a shadow's depth, that its blurred edge shows in one step
FAINT_SHADE = 0.15  # log brightness; a piece's own shading is no deeper, and is not taken off its outline
RAY_PX = 8  # at half the size, which makes half a square; longer rays would meet the neighbours
COUNTED_RAYS = slice(1, 4)  # of eight, from the weakest; one may find nothing, where a piece touches its neighbour

_WAYS = ((1, 0), (0, 1), (1, 1), (1, -1))
_PALER = (0.75 * np.eye(3) + 0.25 / 3).astype(np.float32)
_SUM = np.ones((1, 3), np.float32)
_NEIGHBOURS = np.ones((3, 3), np.uint8)


def soft_tones(levels: Array) -> Array:
    """Of a picture that is made paler first: the weakest channel of a strong colour is mostly noise."""
    return tones(log_levels(cv2.transform(levels, _PALER)))


@dataclass(frozen=True, eq=False)
class Edges:
    """For each pixel of a picture, the change of its tones over about three pixels, in units."""

    across: Array
    down: Array

    @classmethod
    def of(cls, picture: Array, hue_weight: float) -> Edges:
        weighted = (tones(np.eye(3)) * (1, hue_weight, hue_weight)).T
        values, scale = cv2.transform(log_levels(cv2.transform(picture, _PALER)), weighted), np.sqrt(2) / UNIT
        return cls(*(cv2.Sobel(values, cv2.CV_32F, *order, ksize=1, scale=scale) for order in ((1, 0), (0, 1))))

    @cached_property
    def energy(self) -> Array:
        return self.product(self)

    @cached_property
    def nearby(self) -> Array:
        """The strongest edge within a pixel, in bytes."""
        return cv2.dilate(_root(self.energy), _NEIGHBOURS)

    def beyond(self, printed: Edges, shared: Array) -> list[Array]:
        """For each of four ways, at half the size: the edges that the print does not explain, however faint it is."""
        shown = cv2.merge([np.clip(shared / (printed.energy + 4), 0, MAX_PRINT_GAIN)] * 3)
        across, down = self.across - shown * printed.across, self.down - shown * printed.down
        level, upright, mixed = _dot(across, across), _dot(down, down), _dot(across, down)
        slack = cv2.min(self.nearby, printed.nearby)
        energies = (level, upright, *(np.abs((level + upright) / 2 + sign * mixed) for sign in (1, -1)))
        return [pooled(cv2.addWeighted(_root(energy), 1, slack, -PRINT_SLACK, 0)) for energy in energies]

    def product(self, other: Edges) -> Array:
        return np.asarray(_dot(self.across, other.across) + _dot(self.down, other.down))


def sharp_edges(new_edges: list[Array], lighter: Array) -> list[Array]:
    """For each way: less the soft edges of shadows. `lighter` is log brightness."""
    shade = np.minimum(lighter, -FAINT_SHADE)
    soft = (cv2.convertScaleAbs(cv2.filter2D(shade, -1, _long_step(*way)), alpha=SOFT_SHARE / UNIT) for way in _WAYS)
    return list(map(cv2.subtract, new_edges, soft))


def outlines(by_way: list[Array]) -> Array:
    """In tone, the edge that rays from each pixel meet in nearly all directions."""
    weakest: list[Array] = [np.full(by_way[0].shape, 255, np.uint8)] * COUNTED_RAYS.stop
    for sharp, (x, y) in zip(by_way, _WAYS, strict=True):
        for way in (1, -1):
            met = cv2.dilate(sharp, _ray(way * x, way * y))
            for rank, known in enumerate(weakest):
                weakest[rank], met = cv2.min(known, met), cv2.max(known, met)
    return np.asarray(np.mean(weakest[COUNTED_RAYS], axis=0, dtype=np.float32) * np.float32(UNIT))


def pooled(edges: Array) -> Array:
    """At half the size, keeping the strongest."""
    return np.ascontiguousarray(cv2.dilate(edges, np.ones((2, 2), np.uint8), anchor=(0, 0))[::2, ::2])


def _dot(one: Array, other: Array) -> Array:
    return cv2.transform(cv2.multiply(one, other), _SUM)


def _root(energy: Array) -> Array:
    return cv2.convertScaleAbs(cv2.sqrt(energy))


@cache
def _ray(x: int, y: int) -> Array:
    steps = np.arange(1, round(RAY_PX / np.hypot(x, y)) + 1)
    ray = np.zeros((2 * len(steps) + 1,) * 2, np.uint8)
    ray[len(steps) + y * steps, len(steps) + x * steps] = 1
    return ray


@cache
def _long_step(x: int, y: int) -> Array:
    """A kernel for the change from two pixels behind to two ahead."""
    kernel, near = np.zeros((5, 5), np.float32), 0.6 * abs(x * y)
    for way in (1, -1):
        kernel[2 + way * y, 2 + way * x], kernel[2 + 2 * way * y, 2 + 2 * way * x] = way * near, way * (1 - near)
    return kernel
