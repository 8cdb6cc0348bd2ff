"""Takes values out of a picture: at points, at another size, or straightened."""

from __future__ import annotations

import math

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array, Size, outline_of, projected, scale_at, shift, size_of, zoom
from kibitz.vision.photo import Image

MAX_REMAP_ROWS = 32_000  # OpenCV counts them in 16 bits


def sampled(image: Image, points: Array) -> Array:
    """The image's values at `points`, which have any shape that ends in (x, y). Beyond its edge the edge goes on."""
    if not points.size:
        return np.zeros(points.shape[:-1] + image.shape[2:], image.dtype)
    table = np.ascontiguousarray(points, np.float32).reshape(-1, points.shape[-2] if points.ndim > 1 else 1, 2)
    if len(table) > MAX_REMAP_ROWS:
        values = np.concatenate([sampled(image, half) for half in np.array_split(table, 2)])
    else:
        values = cv2.remap(image, table, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return values.reshape(points.shape[:-1] + image.shape[2:])


def halved(image: Image) -> Image:
    """OpenCV halves several times as fast as it shrinks by any other factor."""
    even = image[: image.shape[0] // 2 * 2, : image.shape[1] // 2 * 2]
    return cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def resized(image: Image, size: Size) -> Image:
    """Averages where it shrinks, so that thin lines grow fainter and do not vanish."""
    shrinks = size[0] <= image.shape[1] and size[1] <= image.shape[0]
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR)


class Pyramid:
    """A frame and its halvings, each made when it is first needed. All points are the frame's own pixels."""

    def __init__(self, frame: Image) -> None:
        self.frame = frame
        self.width, self.height = self.size = size_of(frame)
        self._levels = [frame]

    def at_least(self, factor: float) -> tuple[Image, float]:
        """The smallest level that is no smaller than `factor` times the frame, and its own factor."""
        depth = self._depth(factor)
        while len(self._levels) <= depth:
            self._levels.append(halved(self._levels[-1]))
        return self._levels[depth], 0.5**depth

    def zoomed(self, factor: float, around: Array | None = None, reach: float = 0) -> tuple[Image, Array]:
        """The frame, or the square of it within `reach` of a point, resized; and the pose of that picture."""
        level, own = self.at_least(factor)
        left = top = 0
        if around is not None:
            (left, top), (right, bottom) = _span(level, np.array([around - reach, around + reach]) * own)
            level = level[top:bottom, left:right]
        width, height = size_of(level)
        size = max(1, round(width * factor / own)), max(1, round(height * factor / own))
        picture = cv2.resize(level, size, interpolation=cv2.INTER_LINEAR)
        return picture, zoom(1 / own) @ shift(left, top) @ zoom(width / size[0], height / size[1])

    def sampled(self, points: Array, factor: float = 1) -> Array:
        """The colours at `points`, averaged as in the frame resized by about that factor."""
        level, own = self.at_least(factor)
        return sampled(level, points * np.float32(own) + np.float32((own - 1) / 2))

    def straightened(self, pose: Array, size: Size) -> Image:
        """The picture of that size which lies in the frame at that pose."""
        depth = self._depth(1 / max(scale_at(pose, (size[0] / 2, size[1] / 2)), 1e-9))
        made = min(depth, len(self._levels) - 1)
        level, pose = self._levels[made], zoom(0.5**made) @ pose
        if made < depth:  # halving only the part that is needed is quicker than making the level
            step = 2 ** (depth - made)
            (left, top), (right, bottom) = _span(level, projected(pose, outline_of(size)), step)
            level, pose = level[top:bottom, left:right], shift(-left, -top) @ pose
            while made < depth and min(level.shape[:2]) > 1:
                level, pose, made = halved(level), zoom(0.5) @ pose, made + 1
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpPerspective(level, pose, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)

    def averaged(self, pose: Array, size: Size) -> Image:
        """Like `straightened`, at four times the cost and free of the moiré that fine hatching gives."""
        return halved(self.straightened(pose @ zoom(0.5), (2 * size[0], 2 * size[1])))

    def holds(self, points: Array, margin: float = 0.0) -> Array:
        x, y = points[..., 0], points[..., 1]
        return np.asarray((x >= margin) & (x < self.width - margin) & (y >= margin) & (y < self.height - margin))

    def _depth(self, factor: float) -> int:
        return int(min(max(-math.log2(factor) + 1e-9, 0), math.log2(min(self.size))))


def _span(image: Image, points: Array, margin: int = 0) -> tuple[list[int], list[int]]:
    """The top left and the bottom right of the box around the points. It holds at least one pixel of the image."""
    low, high = [], []
    for values, length in zip(points.T.tolist(), size_of(image), strict=True):
        low.append(int(min(max(0, min(values) - margin), length - 1)))
        high.append(int(min(max(low[-1], max(values) + margin), length - 1)) + 1)
    return low, high
