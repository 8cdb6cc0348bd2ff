"""Random numbers, colours and textures."""

from __future__ import annotations

import colorsys
import math
from random import Random

import cv2
import numpy as np

from kibitz.simulator.paint import mottle
from kibitz.vision.base.geometry import Array
from training import VIEW_PX

GAMMA = 2.2


class Chance(Random):
    def maybe(self, share: float) -> bool:
        return self.random() < share

    def log_uniform(self, low: float, high: float) -> float:
        return math.exp(self.uniform(math.log(low), math.log(high)))

    def normal(self, *shape: int) -> Array:
        return np.random.default_rng(self.getrandbits(32)).standard_normal(shape, np.float32)

    def heading(self) -> Array:
        angle = self.uniform(0, 2 * math.pi)
        return np.array([math.cos(angle), math.sin(angle)], np.float32)

    def blotches(self, across: int, down: int | None = None, size: int = VIEW_PX) -> Array:
        return mottle(self.getrandbits(32), (size, size), (across, down or across))

    def tint(self, spread: float) -> Array:
        """A factor for each channel. Lamps differ most from warm to cool."""
        return np.exp(spread * (self.gauss(0, 1) * np.array([-1, 0, 0.7], np.float32) + 0.3 * self.normal(3)))

    def colour(self, saturation: tuple[float, float] = (0, 0.9), value: tuple[float, float] = (0.1, 0.95)) -> Array:
        """In grey levels, as are the next two."""
        return self._of_hue(self.random(), saturation, value)

    def pale(self) -> Array:
        """Ivory, pale wood, or a pastel."""
        hue = self.uniform(0.06, 0.16) if self.maybe(0.85) else self.random()
        return self._of_hue(hue, (0, self.choice((0.2, 0.5))), (0.5 if self.maybe(0.2) else 0.72, 0.98))

    def dark(self) -> Array:
        """Black, dark wood, or a deep colour."""
        if self.maybe(0.45):
            return self.colour((0, 0.25), (0.06, 0.3))
        return self._of_hue(self.uniform(0, 0.11) if self.maybe(0.6) else self.random(), (0.2, 0.8), (0.12, 0.6))

    def _of_hue(self, hue: float, saturation: tuple[float, float], value: tuple[float, float]) -> Array:
        return np.array(colorsys.hsv_to_rgb(hue, self.uniform(*saturation), 255 * self.uniform(*value))[::-1], "f")


def linear(levels: Array) -> Array:
    return np.asarray((np.maximum(levels, 0, dtype=np.float32) / 255) ** np.float32(GAMMA))


def blurred(picture: Array, sigma: float) -> Array:
    """Broad blurs are done at a smaller size."""
    if sigma < 4:
        return cv2.GaussianBlur(picture, (0, 0), sigma)
    small = cv2.resize(picture, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    return cv2.resize(cv2.GaussianBlur(small, (0, 0), sigma / 4), picture.shape[1::-1])
