"""Finds a picture's pose by its features. They do not say that it is this picture: its near twin has them too."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array, Size, is_convex_clockwise, outline_of, projected, side_lengths
from kibitz.vision.base.light import evened
from kibitz.vision.photo import Image

PATCH_PX = 21  # that a feature describes; OpenCV's 31 would leave out a small card's whole rim
LEVEL_STEP = 1.25  # between the sizes at which features are looked for
MAX_BITS_APART = 64  # of 256, for two features to be of the same spot
INLIER_PX = 3.0
MIN_INLIERS = 10  # chance gives up to about 7
MAX_SLANT = 2.0  # how much more one side of the picture may be shortened than another


@dataclass(frozen=True, eq=False)
class Features:
    points: Array
    descriptors: Array

    def __len__(self) -> int:
        return len(self.points)

    def __getitem__(self, which: Array) -> Features:
        return Features(self.points[which], self.descriptors[which])


def features_of(picture: Image, most: int, levels: int = 3, mask: Array | None = None) -> Features:
    margin = PATCH_PX // 2
    finder = cv2.ORB.create(most, LEVEL_STEP, levels, edgeThreshold=margin, patchSize=PATCH_PX, fastThreshold=25)
    if min(picture.shape[:2]) > 2 * margin * LEVEL_STEP**levels:
        spots, descriptors = finder.detectAndCompute(evened(picture, PATCH_PX), mask)
        if spots:
            return Features(np.array([spot.pt for spot in spots], np.float32), np.asarray(descriptors))
    return Features(np.zeros((0, 2), np.float32), np.zeros((0, 32), np.uint8))


def pose_by_features(known: Features, seen: Features, size: Size) -> Array | None:
    """Where the picture of that size, which has the `known` features, lies among the `seen` ones."""
    if min(len(known), len(seen)) < MIN_INLIERS:
        return None
    matches = cv2.BFMatcher(cv2.NORM_HAMMING).match(known.descriptors, seen.descriptors)
    matches = sorted((one for one in matches if one.distance <= MAX_BITS_APART), key=lambda one: one.distance)
    sources, targets = known.points[[one.queryIdx for one in matches]], seen.points[[one.trainIdx for one in matches]]
    return pose_by_pairs(sources, targets, size)


def pose_by_pairs(sources: Array, targets: Array, size: Size) -> Array | None:
    """From pairs of points, most of which may be wrong. Turn, size and place come first, which two pairs settle."""
    if len(sources) < MIN_INLIERS:
        return None
    rough, near = cv2.estimateAffinePartial2D(sources, targets, ransacReprojThreshold=3 * INLIER_PX, maxIters=600)
    if rough is None or near.sum() < MIN_INLIERS:
        return None
    reach = 8 * INLIER_PX  # a slant moves the far corners by more than the rough pose allows
    near = np.linalg.norm(sources @ rough[:, :2].T + rough[:, 2] - targets, axis=1) < reach
    pose, inliers = cv2.findHomography(sources[near], targets[near], cv2.RANSAC, INLIER_PX, maxIters=100)
    if pose is not None and inliers.sum() >= MIN_INLIERS and is_plausible(pose, size):
        return np.asarray(pose)
    pose = np.vstack([rough, (0, 0, 1)])
    return pose if is_plausible(pose, size) else None


def is_plausible(pose: Array, size: Size) -> bool:
    """Whether a flat picture can look so from above."""
    corners = outline_of(size)
    with np.errstate(all="ignore"):
        seen = projected(pose, corners)
    if not is_convex_clockwise(seen):
        return False
    scales = side_lengths(seen) / side_lengths(corners)
    return bool(scales.max() < MAX_SLANT * scales.min())
