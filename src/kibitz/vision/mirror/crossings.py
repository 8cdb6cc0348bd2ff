"""Finds the points where four squares meet. Pieces stand in the squares' middles, so most of these stay in view."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array, directions
from kibitz.vision.base.sampling import sampled

BLUR_PX = 1.6  # wide enough to bridge a printed line between the squares
RING_PX = 4.5  # inside the smallest square that can be read
RING_SAMPLES = 16
MIN_SADDLE = 0.03  # curvature of a crossing whose squares differ by about a tenth in brightness, in Sobel's units
MAX_LOPSIDEDNESS = 0.75  # opposite squares are alike; a lone corner scores 1.4, and so does gingham
MAX_CANDIDATES = 1500
MAX_CROSSINGS = 400  # the largest board has 225


@dataclass(frozen=True)
class Crossings:
    """Clearest first."""

    points: Array  # n × 2, pixels
    diagonals: Array  # n unit complex numbers, at twice the angle of the diagonal through the two light squares


def find_crossings(levels: Array) -> Crossings:
    smooth = cv2.GaussianBlur(levels, (9, 9), BLUR_PX)
    points = _saddles(smooth)
    if not len(points):
        return Crossings(points, np.zeros(0, complex))
    angles = np.arange(RING_SAMPLES) * 2 * np.pi / RING_SAMPLES
    ring = sampled(smooth, points[:, None] + RING_PX * directions(angles))
    harmonics = ring @ np.exp(1j * np.outer(angles, (1, 2, 3)))
    once, twice, thrice = np.abs(harmonics).T
    clarity = MAX_LOPSIDEDNESS * twice - np.hypot(once, thrice)
    best = np.argsort(-clarity)[: min(MAX_CROSSINGS, int((clarity > 0).sum()))]
    return Crossings(points[best], harmonics[best, 1] / twice[best])


def _saddles(smooth: Array) -> Array:
    xx, yy, xy = (cv2.Sobel(smooth, cv2.CV_32F, *order) for order in ((2, 0), (0, 2), (1, 1)))
    saddle = xy * xy - xx * yy
    peaks = (saddle >= cv2.dilate(saddle, np.ones((5, 5), np.uint8))) & (saddle > MIN_SADDLE**2)
    y, x = (axis + 1 for axis in np.divmod(np.flatnonzero(peaks[1:-1, 1:-1]), max(1, peaks.shape[1] - 2)))
    strongest = np.argsort(-saddle[y, x])[:MAX_CANDIDATES]
    y, x = y[strongest], x[strongest]

    def summit(before: Array, after: Array) -> Array:
        offset: Array = (after - before) / (2 * (2 * saddle[y, x] - before - after) + 1e-9)
        return offset

    return np.stack(
        [x + summit(saddle[y, x - 1], saddle[y, x + 1]), y + summit(saddle[y - 1, x], saddle[y + 1, x])], axis=1
    )
