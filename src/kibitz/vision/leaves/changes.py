"""Where a frame differs from the one that was last read there. The rest need not be read again."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array, grid, ringed
from kibitz.vision.base.light import log_levels
from kibitz.vision.base.sampling import Pyramid, sampled
from kibitz.vision.photo import Image

LEAF_RADIUS_PX = 2.0  # the least for a pattern card's leaf in the picture that is compared
CHANGED = 0.09  # in the logarithm of any channel: above the noise, and below what tells any two kinds apart
DARK_LEVELS = 30  # added first, since JPEG's noise is strong in the dark channel of a bright leaf
LEAST_CHANGED = 3  # px of that picture; fewer are noise, since the smallest leaf has a dozen
MOST_OF_IT = 0.5  # of the picture; when more has changed, the camera or the light has
SAME_PRINT = 0.3  # of a leaf's contrast; a shift by a fifth of its radius changes more

_SQUARE = grid(*[np.linspace(-1, 1, 7)] * 2).reshape(-1, 2)
_SLOPES = np.c_[_SQUARE, np.ones(len(_SQUARE))]
_EVEN_LIGHT = (_SLOPES @ np.linalg.pinv(_SLOPES)).astype(np.float32)  # takes a square's levels to their best plane
_STEPS_PER_LOG = 44  # fits the logarithms into a byte
_LOG_BYTES = (_STEPS_PER_LOG * log_levels(np.arange(256) + DARK_LEVELS)).round().astype(np.uint8)


@dataclass(frozen=True, eq=False)
class Changes:
    factor: float
    picture: Image  # each part as it was when it last changed, so that a slow drift adds up
    changed: Array | None  # none if there was no frame to compare with

    @cached_property
    def share(self) -> float:
        """Of the picture."""
        return 1 if self.changed is None else cv2.countNonZero(self.changed) / self.changed.size

    @property
    def everywhere(self) -> bool:
        return self.share > MOST_OF_IT

    @property
    def nowhere(self) -> bool:
        return not self.share

    def square(self, margin: float) -> tuple[Array, float]:
        """The centre and reach of one that holds all changes."""
        assert self.changed is not None
        left, top, width, height = cv2.boundingRect(self.changed)
        return np.array([left + width / 2, top + height / 2]) / self.factor, max(
            width, height
        ) / 2 / self.factor + margin

    def near(self, points: Array, reach: Array | float) -> Array:
        """Whether anything has changed in the square within `reach` of each point."""
        if self.changed is None or self.everywhere:
            return np.ones(points.shape[:-1], bool)
        sums, size = self._sums, np.array(self.changed.shape[::-1], float)
        corners = np.array([(points - reach) * self.factor, np.ceil((points + reach) * self.factor)])
        (left, right), (top, bottom) = np.minimum(np.maximum(corners, 0), size).astype(int).transpose(2, 0, 1)
        return np.asarray(sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left] > 0)

    def same_print(self, earlier: Changes, points: Array, reach: float) -> Array:
        """Whether the print within `reach` of each point has not moved, though a shadow may have come over it."""
        squares = ringed((points + 0.5) * self.factor - 0.5, reach * self.factor, _SQUARE)
        then, now = (sampled(one.picture, squares).astype(np.float32) for one in (earlier, self))
        # In logarithms a shadow adds the same to all of a square, and its soft edge a slope.
        own, change = (levels - _EVEN_LIGHT @ levels for levels in (then, now - then))  # [point, place, channel]
        return np.asarray(np.square(change).sum((1, 2)) < SAME_PRINT**2 * np.square(own).sum((1, 2)))

    @cached_property
    def _sums(self) -> Array:
        assert self.changed is not None
        return cv2.integral(self.changed)


def all_new(frame: Pyramid, leaf_radius: float) -> Changes:
    """With no earlier frame to go by."""
    level, factor = frame.at_least(LEAF_RADIUS_PX / leaf_radius)
    return Changes(factor, cv2.LUT(level, _LOG_BYTES), None)


def changes_since(before: Changes, now: Changes) -> Changes:
    factor, picture = now.factor, now.picture
    if before.picture.shape != picture.shape:
        return now
    blue, green, red = cv2.split(cv2.blur(cv2.absdiff(picture, before.picture), (3, 3)))
    _, changed = cv2.threshold(cv2.max(cv2.max(blue, green), red), CHANGED * _STEPS_PER_LOG, 1, cv2.THRESH_BINARY)
    if cv2.countNonZero(changed) < LEAST_CHANGED:
        return Changes(factor, before.picture, np.zeros_like(changed))
    changes = Changes(factor, picture, changed)
    if changes.everywhere:
        return changes
    return Changes(factor, cv2.copyTo(picture, changed, before.picture.copy()), changed)
