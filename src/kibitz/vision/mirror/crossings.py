"""Finds the points where four squares meet. Pieces stand in the squares' middles, so most of these stay in view."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from kibitz.vision.photo import Image

BLUR_PX = 1.6  # wide enough to bridge a printed line between the squares
RING_PX = 4.5  # inside the smallest square that can be read
RING_SAMPLES = 16
MIN_SADDLE = 0.03  # curvature of a crossing whose squares differ by about a tenth in brightness, in Sobel's units
MAX_LOPSIDEDNESS = 0.75  # opposite squares are alike; a lone corner scores 1.4, and so does gingham
MAX_CANDIDATES = 1500
MAX_CROSSINGS = 400  # the largest board has 225
NOISE_FLOOR = 8  # grey levels added before the logarithm, which would otherwise blow up the noise in black

_LOG = np.log(np.arange(256, dtype=np.float32) + NOISE_FLOOR)


@dataclass(frozen=True)
class Crossings:
    """Clearest first."""

    points: Image  # n × 2, pixels
    diagonals: Image  # n unit complex numbers, at twice the angle of the diagonal through the two light squares


def log_levels(image: Image) -> Image:
    """In logarithms a shadow shifts the levels and keeps the contrast."""
    return cv2.LUT(image, _LOG)


def sampled(image: Image, points: Image) -> Image:
    """The image at a two-dimensional array of points."""
    return cv2.remap(
        image, points.astype(np.float32, copy=False), None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
    )


def find_crossings(levels: Image) -> Crossings:
    smooth = cv2.GaussianBlur(levels, (9, 9), BLUR_PX)
    points = _saddles(smooth)
    if not len(points):
        return Crossings(points, np.zeros(0, complex))
    angles = np.arange(RING_SAMPLES) * 2 * np.pi / RING_SAMPLES
    ring = sampled(smooth, points[:, None] + RING_PX * np.stack([np.cos(angles), np.sin(angles)], axis=1))
    harmonics = ring @ np.exp(1j * np.outer(angles, (1, 2, 3)))
    once, twice, thrice = np.abs(harmonics).T
    clarity = MAX_LOPSIDEDNESS * twice - np.hypot(once, thrice)
    best = np.argsort(-clarity)[: min(MAX_CROSSINGS, int((clarity > 0).sum()))]
    return Crossings(points[best], harmonics[best, 1] / twice[best])


def _saddles(smooth: Image) -> Image:
    xx, yy, xy = (cv2.Sobel(smooth, cv2.CV_32F, *order) for order in ((2, 0), (0, 2), (1, 1)))
    saddle = xy * xy - xx * yy
    peaks = (saddle >= cv2.dilate(saddle, np.ones((5, 5), np.uint8))) & (saddle > MIN_SADDLE**2)
    y, x = (axis + 1 for axis in np.divmod(np.flatnonzero(peaks[1:-1, 1:-1]), max(1, peaks.shape[1] - 2)))
    strongest = np.argsort(-saddle[y, x])[:MAX_CANDIDATES]
    y, x = y[strongest], x[strongest]

    def summit(before: Image, after: Image) -> Image:
        offset: Image = (after - before) / (2 * (2 * saddle[y, x] - before - after) + 1e-9)
        return offset

    return np.stack(
        [x + summit(saddle[y, x - 1], saddle[y, x + 1]), y + summit(saddle[y - 1, x], saddle[y + 1, x])], axis=1
    )
