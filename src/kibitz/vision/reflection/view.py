"""The view: a card seen from straight above, always at the same size. Lengths in this package are its pixels.

A pose is the homography from the view to a frame.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from kibitz.vision.photo import Image

Array = NDArray[Any]

CARD_SIDE = 380  # px, the mean of width and height: a printed line is then about 2 px wide
MARGIN = 30  # px of table around the card, for tokens that overhang its edge
PRIOR_WEIGHT = 0.02  # of a guessed corner against a seen point: it only decides what the points leave open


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

    def inset(self, by: float) -> Box:
        return Box(self.left + by, self.top + by, self.right - by, self.bottom - by)

    def depth(self, points: Array) -> Array:
        """How far each point lies inside; negative outside."""
        inside = self.size / 2 - np.abs(points - self.centre)
        return np.asarray(np.minimum(inside[..., 0], inside[..., 1]))


def moved(pose: Array, points: Array) -> Array:
    mapped = points @ pose[:, :2].T + pose[:, 2]
    return np.asarray(mapped[..., :2] / mapped[..., 2:])


def scale_at(pose: Array, point: Array) -> float:
    """Frame pixels for one pixel of the view."""
    here, right, below = moved(pose, point + np.array([(0, 0), (1, 0), (0, 1)]))
    return math.sqrt(abs(np.linalg.det([right - here, below - here])))


def pose_of(card: Box, corners: Array) -> Array:
    return cv2.getPerspectiveTransform(card.corners.astype(np.float32), corners.astype(np.float32))


def corrected(pose: Array, card: Box, expected: Array, seen: Array) -> Array:
    """The pose that brings what was `seen` in its view to where it was `expected`, from any number of points."""
    source = (np.vstack([expected, card.corners]) - card.centre) / CARD_SIDE
    target = (np.vstack([seen, card.corners]) - card.centre) / CARD_SIDE
    weights = np.tile(np.r_[np.ones(len(seen)), np.full(4, PRIOR_WEIGHT)], 2)
    plain = np.c_[source, np.ones(len(source))]
    rows = np.block([[plain, 0 * plain, -source * target[:, :1]], [0 * plain, plain, -source * target[:, 1:]]])
    solution = np.linalg.lstsq(rows * weights[:, None], target.T.ravel() * weights, rcond=None)[0]
    return pose_of(card, moved(pose, moved(np.r_[solution, 1].reshape(3, 3), source[-4:]) * CARD_SIDE + card.centre))


def window(frame: Image, pose: Array, box: Box) -> Image:
    """That part of the view, its top left corner at (0, 0)."""
    pose = pose @ np.array([(1, 0, box.left), (0, 1, box.top), (0, 0, 1)])
    if scale_at(pose, box.size / 2) > 2:  # sampling a much finer frame would skip thin lines
        outline = moved(pose, box.corners - box.corners[0])
        left, top = np.clip(outline.min(axis=0), 0, np.array(frame.shape[1::-1]) - 1).astype(int)
        right, bottom = np.maximum(outline.max(axis=0), (left, top)).astype(int) + 1
        frame, pose = frame[top:bottom, left:right], np.array([(1, 0, -left), (0, 1, -top), (0, 0, 1)]) @ pose
        while scale_at(pose, box.size / 2) > 2 and min(frame.shape[:2]) > 1:
            frame, pose = cv2.pyrDown(frame), np.diag([0.5, 0.5, 1]) @ pose
    width, height = np.round(box.size).astype(int).tolist()
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(frame, pose, (width, height), flags=flags, borderMode=cv2.BORDER_REPLICATE)


def view_of(frame: Image, pose: Array, card: Box) -> Image:
    return window(frame, pose, card.inset(-MARGIN))


def sampled(image: Image, points: Array) -> Array:
    """The image's values at `points`, which have any shape that ends in (x, y)."""
    if not points.size:
        return np.zeros(points.shape[:-1] + image.shape[2:], image.dtype)
    grid = np.ascontiguousarray(points, np.float32).reshape(-1, points.shape[-2], 2)
    values = cv2.remap(image, grid, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return values.reshape(points.shape[:-1] + image.shape[2:])


def directions(angles: Array) -> Array:
    return np.stack([np.cos(angles), np.sin(angles)], axis=-1)


def distances(some: Array, others: Array) -> Array:
    """From each of `some` (rows) to each of `others` (columns)."""
    return np.asarray(np.hypot(some[:, :1] - others[:, 0], some[:, 1:] - others[:, 1]))


def lengths(vectors: Array) -> Array:
    return np.asarray(np.sqrt(np.einsum("...i,...i->...", vectors, vectors)))


def along(starts: Array, headings: Array, reaches: Array) -> Array:
    """[ray, reach]: the points that far along each ray. As complex numbers, which numpy broadcasts much faster."""
    start, heading = (np.asarray(points @ (1, 1j), np.complex64)[..., None] for points in (starts, headings))
    points = np.ascontiguousarray(start + heading * np.asarray(reaches, np.float32))
    return points.view(np.float32).reshape(*points.shape, 2)


def ringed(centres: Array, radii: Array | float, offsets: Array) -> Array:
    """[centre, ...]: the `offsets`, scaled by each radius, around each centre."""
    middles, steps = (np.asarray(points @ (1, 1j), np.complex64) for points in (centres, offsets))
    points = middles[:, None] + np.asarray(radii, np.float32).reshape(-1, 1) * steps.ravel()
    return points.view(np.float32).reshape(len(centres), *offsets.shape)
