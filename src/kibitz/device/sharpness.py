"""How sharp a frame is, whatever it shows."""

from __future__ import annotations

import math

import cv2
import numpy as np

from kibitz.vision.photo import Image, shrunk

JUDGED_WIDTH_PX = 1640  # blur is measured at this size, so that more megapixels do not count as more blur
FINE_PX, COARSE_PX = 1.0, 3.0  # the two smoothings that are compared; the finer one is there to quieten noise
EDGE_SHARE = 0.002  # of the pixels: the strongest edges, about one card's outline
MIN_EDGE_SLOPE = 1.0  # grey levels per pixel after coarse smoothing; a bare table has no edge this steep
SOFT_PX, BLURRED_PX = 2.0, 3.5  # an edge's spread (sigma) at which fine print fades, and at which it is gone


def edge_spread(image: Image) -> float | None:
    """The blur of the strongest edges as a Gaussian's sigma in pixels, whatever their contrast.

    An edge of spread s that is smoothed by t has a slope proportional to 1 / sqrt(s² + t²). The ratio of its slopes
    under two smoothings therefore gives s.
    """
    grey = cv2.cvtColor(shrunk(image, JUDGED_WIDTH_PX), cv2.COLOR_BGR2GRAY).astype(np.float32)
    fine, coarse = _slopes(grey, FINE_PX), _slopes(grey, COARSE_PX)
    steep = np.quantile(coarse, 1 - EDGE_SHARE)
    if steep < MIN_EDGE_SLOPE:
        return None
    edges = coarse >= steep
    crests = cv2.dilate(fine, np.ones((3, 3), np.uint8))  # the two smoothings may peak a pixel apart
    ratio = max(float(np.median(crests[edges] / coarse[edges])), 1.01)
    return math.sqrt(max(0.0, (COARSE_PX**2 - (ratio * FINE_PX) ** 2) / (ratio**2 - 1)))


def _slopes(grey: Image, smoothing: float) -> Image:
    down, across = np.gradient(cv2.GaussianBlur(grey, (0, 0), smoothing))
    return np.asarray(np.hypot(across, down))
