"""Points, outlines and poses."""

from __future__ import annotations

import math
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from kibitz.vision.photo import Point, Quad

Array = NDArray[Any]
Size = tuple[int, int]  # width, height

GUESS_WEIGHT = 0.02  # of a guessed corner against a seen point: it only decides what the points leave open


def size_of(picture: Array) -> Size:
    return picture.shape[1], picture.shape[0]


def outline_of(size: Size) -> Array:
    """The outer corners of a picture, clockwise from its top left."""
    width, height = size
    return np.asarray(np.array([(0, 0), (width, 0), (width, height), (0, height)]) - 0.5)


def as_point(point: ArrayLike) -> Point:
    x, y = np.asarray(point).tolist()
    return round(x, 2), round(y, 2)


def as_quad(corners: ArrayLike) -> Quad:
    first, second, third, fourth = map(as_point, np.asarray(corners))
    return first, second, third, fourth


def grid(xs: ArrayLike, ys: ArrayLike) -> Array:
    """[y, x]: every point with one of these xs and one of these ys."""
    return np.stack(np.meshgrid(np.asarray(xs), np.asarray(ys)), axis=-1)


def lengths(vectors: Array) -> Array:
    return np.asarray(np.sqrt(np.einsum("...i,...i->...", vectors, vectors)))


def distances(some: Array, others: Array) -> Array:
    """From each of `some` (rows) to each of `others` (columns)."""
    return np.asarray(np.hypot(some[:, :1] - others[:, 0], some[:, 1:] - others[:, 1]))


def directions(angles: Array) -> Array:
    return np.stack([np.cos(angles), np.sin(angles)], axis=-1)


def along(starts: Array, headings: Array, reaches: Array) -> Array:
    """[ray, reach]: the points that far along each ray. Worked out in complex numbers, which broadcast faster."""
    start, heading = (np.asarray(points @ (1, 1j), np.complex64)[..., None] for points in (starts, headings))
    points = np.ascontiguousarray(start + heading * np.asarray(reaches, np.float32))
    return points.view(np.float32).reshape(*points.shape, 2)


def ringed(centres: Array, radii: Array | float, offsets: Array) -> Array:
    """[centre, ...]: the `offsets`, scaled by each radius, around each centre."""
    middles, steps = (np.asarray(points @ (1, 1j), np.complex64) for points in (centres, offsets))
    points = middles[:, None] + np.asarray(radii, np.float32).reshape(-1, 1) * steps.ravel()
    return points.view(np.float32).reshape(len(centres), *offsets.shape)


def side_lengths(corners: ArrayLike) -> Array:
    """From each corner to the next."""
    points = np.asarray(corners, float).tolist()
    return np.array(list(map(math.dist, points, points[1:] + points[:1])))


def extent_of(corners: ArrayLike) -> tuple[float, float]:
    """The mean width and height of a quadrilateral whose first side is its top."""
    top, right, bottom, left = side_lengths(corners).tolist()
    return (top + bottom) / 2, (left + right) / 2


def area_of(corners: ArrayLike) -> float:
    """Positive if the corners go clockwise."""
    return float(cv2.contourArea(np.asarray(corners, np.float32), oriented=True))


def is_convex_clockwise(corners: ArrayLike) -> bool:
    outline = np.asarray(corners, np.float32)
    return bool(np.isfinite(outline).all() and cv2.isContourConvex(outline) and area_of(outline) > 0)


def overlap(one: ArrayLike, other: ArrayLike) -> float:
    """The area that two convex outlines share, over the smaller one's."""
    shared, _ = cv2.intersectConvexConvex(np.asarray(one, np.float32), np.asarray(other, np.float32))
    return float(shared) / max(min(abs(area_of(one)), abs(area_of(other))), 1e-9)


def projected(pose: Array, points: ArrayLike) -> Array:
    given = np.asarray(points, np.float64)
    return cv2.perspectiveTransform(given.reshape(1, -1, 2), pose).reshape(given.shape) if given.size else given


def pose_between(corners: ArrayLike, seen: ArrayLike) -> Array:
    """The pose that takes four corners to where they were seen."""
    return cv2.getPerspectiveTransform(np.asarray(corners, np.float32), np.asarray(seen, np.float32))


def shift(x: float, y: float) -> Array:
    return np.array([(1.0, 0, x), (0, 1, y), (0, 0, 1)])


def zoom(x: float, y: float | None = None) -> Array:
    """The pose from a picture to the same one resized by these factors."""
    y = x if y is None else y
    return np.array([(x, 0, (x - 1) / 2), (0, y, (y - 1) / 2), (0, 0, 1)])


def scale_at(pose: Array, point: ArrayLike) -> float:
    """Frame pixels for one pixel of the picture."""
    x, y = np.asarray(point).tolist()
    (a, b, c), (d, e, f), (g, h, i) = pose.tolist()
    determinant = a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g)
    return math.sqrt(abs(determinant) / max(abs(g * x + h * y + i) ** 3, 1e-30))


def correction(corners: Array, expected: Array, seen: Array, weights: Array | None = None) -> Array:
    """The homography that takes `expected` to `seen`, from any number of points.

    What they leave open, as points along one line do, is settled by moving the `corners` as little as possible.
    """
    centre, span = corners.mean(axis=0), float(side_lengths(corners).mean())
    source = (np.vstack([expected, corners]) - centre) / span
    target = (np.vstack([seen, corners]) - centre) / span
    trust = np.r_[np.ones(len(seen)) if weights is None else weights, np.full(len(corners), GUESS_WEIGHT)]
    rows = np.zeros((2, len(source), 8))  # [x or y, point, entry of the homography]
    rows[0, :, :2] = rows[1, :, 3:5] = source
    rows[0, :, 2] = rows[1, :, 5] = 1
    rows[:, :, 6:] = -source * target.T[..., None]
    weighted = (rows * trust[:, None]).reshape(-1, 8)
    entries = np.linalg.solve(weighted.T @ weighted, weighted.T @ (target.T * trust).ravel())
    to_unit = np.diag([1 / span, 1 / span, 1]) @ shift(*-centre)
    return np.asarray(np.linalg.inv(to_unit) @ np.r_[entries, 1].reshape(3, 3) @ to_unit)
