"""The owner's own picture of a thing: find it in a frame, follow it, and compare the frame with it."""

from __future__ import annotations

from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike

from kibitz.vision.base.anchors import Anchors
from kibitz.vision.base.comparison import Comparison, compare
from kibitz.vision.base.features import Features, features_of, is_plausible, pose_by_features
from kibitz.vision.base.geometry import (
    Array,
    Size,
    extent_of,
    grid,
    lengths,
    outline_of,
    pose_between,
    projected,
    size_of,
)
from kibitz.vision.base.sampling import Pyramid, sampled
from kibitz.vision.photo import Image

OWN_FEATURES = 250
FEATURES_PER_PIXEL = 1 / 150  # of the part of a frame that is searched
UNCHANGED = 0.03  # of the picture's brightness, by which two frames of a still scene differ
STILL_ANCHORS = 0.2  # of the anchors; a hand and its shadow may change the rest
AROUND_ANCHOR = grid(range(-2, 3), range(-2, 3)).reshape(-1, 2).astype(np.float32)  # px, where that is looked at
SETTLED_PX = 1.5  # a pose that moved less is not refined again
RIM_PX = 3  # of the picture, where loose corners may have let the table in


def size_for(corners: ArrayLike, mean_side: float) -> Size:
    """The size of a straightened picture that has this outline's shape."""
    width, height = extent_of(corners)
    factor = mean_side / np.sqrt(width * height)
    return round(width * factor), round(height * factor)


class Reference:
    """One straightened picture. It never changes, so threads can share it."""

    def __init__(self, picture: Image) -> None:
        self.picture = picture
        self.size = size_of(picture)
        self.corners = outline_of(self.size)

    @classmethod
    def cut_from(cls, photo: Pyramid, corners: ArrayLike, size: Size) -> Reference:
        return cls(photo.averaged(pose_between(outline_of(size), corners), size))

    def pose_at(self, corners: ArrayLike) -> Array:
        return pose_between(self.corners, corners)

    def corners_at(self, pose: Array) -> Array:
        return projected(pose, self.corners)

    @cached_property
    def features(self) -> Features:
        return features_of(self.picture, OWN_FEATURES)

    def find(self, frame: Pyramid, scale: float, around: Array | None = None, reach: float = 0) -> Array | None:
        """Its pose, in any turn, where a pixel of it takes about `scale` pixels of the frame, give or take a third."""
        part, part_pose = frame.zoomed(1 / scale, around, reach)
        seen = features_of(part, max(OWN_FEATURES, round(part.shape[0] * part.shape[1] * FEATURES_PER_PIXEL)))
        rough = pose_by_features(self.features, seen, self.size)
        return None if rough is None else self.follow(frame, part_pose @ rough)

    def follow(self, frame: Pyramid, pose: Array) -> Array | None:
        """The exact pose, from one that is off by up to about a tenth of the picture; None if it does not lie there."""
        for levels in (2, 1):
            step = self._anchors.correction(frame.straightened(pose, self.size), levels)
            if step is None or not is_plausible(pose := pose @ step, self.size):
                return None
            if lengths(projected(step, self.corners) - self.corners).max() < SETTLED_PX:
                break
        return pose

    def compare(self, frame: Pyramid, pose: Array) -> Comparison:
        return compare(self.picture, frame.straightened(pose, self.size), self._in_frame(frame, pose))

    def compare_again(self, frame: Pyramid, pose: Array, earlier: Comparison) -> Comparison | None:
        """Quicker than following and comparing. None unless some of its print is where it was, and lit as it was."""
        seen = frame.straightened(pose, self.size)
        around_anchors = self._anchors.points.reshape(-1, 1, 2) + AROUND_ANCHOR
        at_anchors = sampled(cv2.absdiff(seen, earlier.seen), around_anchors).mean(axis=(1, 2))
        noise = UNCHANGED * sum(cv2.mean(earlier.seen)) / 3 + 2
        if (at_anchors < noise).sum() <= STILL_ANCHORS * len(at_anchors):
            return None
        return compare(self.picture, seen, self._in_frame(frame, pose), earlier)

    def _in_frame(self, frame: Pyramid, pose: Array) -> Array | None:
        if frame.holds(self.corners_at(pose)).all():
            return None
        whole = np.ones(frame.frame.shape[:2], np.uint8)
        return cv2.warpPerspective(whole, pose, self.size, flags=cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP)

    @cached_property
    def _anchors(self) -> Anchors:
        return Anchors(self.picture)
