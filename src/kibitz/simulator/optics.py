"""A pinhole camera with a lens's distortion.

The table's coordinates are millimetres from its middle: x to the right, y towards the picture's bottom, z up.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import cv2
import numpy as np
from numpy.typing import ArrayLike

from kibitz.simulator.paint import Points, rotated
from kibitz.vision.photo import Image, Point

PI_CAMERA = (1640, 1232)


def in_space(points: ArrayLike, z: float = 0.0) -> Points:
    """Gives points on the table a height. Points that have one stay as they are."""
    given = np.asarray(points, float)
    return given if given.shape[-1] == 3 else np.concatenate([given, np.full((*given.shape[:-1], 1), z)], axis=-1)


@dataclass(frozen=True)
class Optics:
    span: float  # mm of table from the picture's top to its bottom
    size: tuple[int, int] = PI_CAMERA
    field: float = 42.0  # degrees from the picture's top to its bottom
    tilt: float = 0.0  # degrees away from straight down
    bearing: float = 90.0  # degrees clockwise from x: the side on which the tilted camera hangs
    roll: float = 0.0
    aim: Point = (0.0, 0.0)
    barrel: float = 0.0  # how much more the corners are squeezed than the middle; below 0 is pincushion

    @property
    def px_per_mm(self) -> float:
        return self.size[1] / self.span

    @property
    def _distance(self) -> float:
        return self.span / 2 / math.tan(math.radians(self.field / 2))

    @cached_property
    def _axes(self) -> Points:
        """Rows: the picture's right, its down, and the way from the table to the camera."""
        hinge = rotated((0, math.radians(self.tilt), 0), self.bearing)
        return np.asarray(rotated(np.eye(3), self.roll) @ cv2.Rodrigues(hinge)[0].T)

    @cached_property
    def position(self) -> Points:
        return np.asarray(in_space(self.aim) + self._axes[2] * self._distance)

    @cached_property
    def _centre(self) -> Points:
        return np.array([(side - 1) / 2 for side in self.size])

    def pinhole(self, points: ArrayLike) -> Points:
        """Pixels before the lens distorts them."""
        seen = (in_space(points) - self.position) @ self._axes.T
        return np.asarray(self._centre - seen[..., :2] / seen[..., 2:] * self._distance * self.px_per_mm)

    def pixels(self, points: ArrayLike) -> Points:
        """Where points that are in view lie in the photo."""
        ideal = offsets = self.pinhole(points) - self._centre
        for _ in range(6):
            offsets = ideal / _stretch(offsets[..., :1], offsets[..., 1:], self.size, self.barrel)
        return np.asarray(self._centre + offsets)

    def distorted(self, image: Image) -> Image:
        return cv2.remap(image, *_sources(self.size, self.barrel), cv2.INTER_LINEAR) if self.barrel else image


def _stretch(x: Points, y: Points, size: tuple[int, int], barrel: float) -> Points:
    """From offsets in the photo to the pinhole's. Never above 1, so that no corner stays undrawn."""
    per_square_pixel = barrel * 4 / (size[0] ** 2 + size[1] ** 2)
    return np.asarray((1 + per_square_pixel * x**2 + per_square_pixel * y**2) / (1 + max(barrel, 0)))


@lru_cache(maxsize=1)
def _sources(size: tuple[int, int], barrel: float) -> tuple[Image, Image]:
    """For each pixel of the photo, the pinhole's x and y."""
    middle_x, middle_y = (size[0] - 1) / 2, (size[1] - 1) / 2
    x, y = np.arange(size[0], dtype=np.float32) - middle_x, np.arange(size[1], dtype=np.float32)[:, None] - middle_y
    stretch = _stretch(x, y, size, barrel)
    return middle_x + x * stretch, middle_y + y * stretch
