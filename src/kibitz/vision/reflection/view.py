"""The view: a card seen from straight above, always at the same size. Lengths in this package are its pixels.

A pose is the homography from the view to a frame.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike

from kibitz.vision.base.geometry import Array, pose_between, shift
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.photo import Image

CARD_SIDE = 380  # px, the mean of width and height: a printed line is then about 2 px wide
MARGIN = 30  # px of table around the card, for tokens that overhang its edge


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def card(cls, aspect: float) -> Box:
        """Where a card lies in its view, `aspect` being its height over its width."""
        return cls(MARGIN, MARGIN, MARGIN + CARD_SIDE / math.sqrt(aspect), MARGIN + CARD_SIDE * math.sqrt(aspect))

    @cached_property
    def corners(self) -> Array:
        return np.array(
            [(self.left, self.top), (self.right, self.top), (self.right, self.bottom), (self.left, self.bottom)]
        )

    @cached_property
    def centre(self) -> Array:
        return np.array([(self.left + self.right) / 2, (self.top + self.bottom) / 2])

    @cached_property
    def size(self) -> Array:
        return np.array([self.right - self.left, self.bottom - self.top])

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(round(self.top), round(self.bottom)), slice(round(self.left), round(self.right))

    @property
    def aspect(self) -> float:
        return float(self.size[1] / self.size[0])

    def pose_at(self, corners: ArrayLike) -> Array:
        return pose_between(self.corners, corners)

    def inset(self, by: float) -> Box:
        return Box(self.left + by, self.top + by, self.right - by, self.bottom - by)

    def depth(self, points: Array) -> Array:
        """How far each point lies inside; negative outside."""
        inside = self.size / 2 - np.abs(points - self.centre)
        return np.asarray(np.minimum(inside[..., 0], inside[..., 1]))


def window(frame: Pyramid, pose: Array, box: Box) -> Image:
    """That part of the view, its top left corner at (0, 0)."""
    width, height = np.round(box.size).astype(int).tolist()
    return frame.straightened(pose @ shift(box.left, box.top), (width, height))


def view_of(frame: Pyramid, pose: Array, card: Box) -> Image:
    return window(frame, pose, card.inset(-MARGIN))


def widened(image: Array, by: int) -> Array:
    return cv2.dilate(image, np.ones((2 * by + 1, 2 * by + 1), np.uint8))
