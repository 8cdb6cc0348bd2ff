"""Finds the outlines of cards, whatever is printed on them. Plain cards have no features, but they have edges."""

from __future__ import annotations

from collections.abc import Iterator

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array, area_of, is_convex_clockwise, lengths, projected, side_lengths
from kibitz.vision.base.light import log_levels, tones
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.photo import Image

SEARCH_PX = 640  # the longer side that a photo is searched at
MIN_SIDE_PX = 18  # of a card there
EDGE_STEPS = (0.05, 0.12, 0.28)  # in tone: a plain table shows a card's faintest edge, a grained one only a strong one
LEVELS = 6  # of brightness, at which the picture is cut in two
MIN_FILL = 0.9  # of an outline, that its region has to fill
MAX_ASPECT = 3
MAX_SKEW = 0.6  # cosine of a corner's angle
SAME_OUTLINE = 0.05  # of a side, between the corners of two finds of one outline


def find_outlines(
    photo: Pyramid, around: Array | None = None, reach: float = 0, side: float | None = None
) -> list[Array]:
    """Four-sided things, the largest first, each clockwise. One may lie within another, as a card's frame does.

    With `side`, the length that a card's sides have about, the search is quicker and keeps to that size.
    """
    factor = min(1, 4 * MIN_SIDE_PX / side if side else SEARCH_PX / max(photo.size))
    part, pose = photo.zoomed(factor, around, reach)
    least = (factor * side / 2 if side else MIN_SIDE_PX) ** 2
    found: list[Array] = []
    for mask, grow in _regions(part):
        for contour in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
            if len(contour) < 4 or (area := cv2.contourArea(contour)) < least or area > 0.9 * mask.size:
                continue
            corners = _four_sides(contour, area, grow)
            if corners is not None and not any(is_same_outline(corners, other) for other in found):
                found.append(corners)
    return [projected(pose, corners) for corners in sorted(found, key=area_of, reverse=True)]


def is_same_outline(one: Array, other: Array) -> bool:
    limit = SAME_OUTLINE * float(np.hypot(*(one[0] - one[2]))) / np.sqrt(2)
    if np.abs(one.sum(axis=0) - other.sum(axis=0)).max() > 4 * limit:
        return False
    return bool(lengths(one[:, None] - other).min(axis=1).max() < limit)


def _regions(picture: Image) -> Iterator[tuple[Array, float]]:
    """Masks whose regions may be cards, each with the pixels by which such a region falls short of its card."""
    smooth = cv2.GaussianBlur(picture, (3, 3), 0)
    logs = tones(log_levels(smooth))
    palest = cv2.min(cv2.min(smooth[..., 0], smooth[..., 1]), smooth[..., 2])
    low, high = np.percentile(log_levels(palest[::4, ::4]), (3, 99.5))
    square = np.ones((3, 3), np.uint8)
    for level in np.linspace(low, high, LEVELS + 2)[1:-1]:
        light = (log_levels(palest) > level).view(np.uint8)
        yield cv2.morphologyEx(light, cv2.MORPH_OPEN, square), 0.5
    across, down = (cv2.convertScaleAbs(cv2.Sobel(logs, cv2.CV_32F, *order), alpha=64) for order in ((1, 0), (0, 1)))
    slope = cv2.transform(cv2.addWeighted(across, 0.5, down, 0.5, 0), np.ones((1, 3)))
    for step in EDGE_STEPS:
        flat = (slope < step * 128).view(np.uint8)
        yield cv2.morphologyEx(flat, cv2.MORPH_OPEN, square), 0.0


def _four_sides(contour: Array, area: float, grow: float) -> Array | None:
    """Rounded corners are squared off, and a notch, where print reaches the edge, is bridged."""
    hull = cv2.convexHull(contour)
    hull_area = cv2.contourArea(hull)
    if len(hull) < 4 or area < 0.6 * hull_area:
        return None
    corners = cv2.approxPolyN(hull.astype(np.float32), 4, epsilon_percentage=-1).reshape(-1, 2).astype(float)
    if len(corners) != 4:
        return None
    corners = corners if area_of(corners) > 0 else corners[::-1]
    if not is_convex_clockwise(corners) or hull_area < MIN_FILL * area_of(corners):
        return None
    sides = side_lengths(corners)
    headings = (corners[[1, 2, 3, 0]] - corners) / sides[:, None]
    before = headings[[3, 0, 1, 2]]
    if sides.max() > MAX_ASPECT * sides.min() or np.abs((headings * before).sum(axis=1)).max() > MAX_SKEW:
        return None
    return np.asarray(corners + grow * (before - headings))
