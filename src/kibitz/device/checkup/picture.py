"""Focus, exposure and glare, judged from one frame of whatever lies on the table."""

from __future__ import annotations

import math

import cv2
import numpy as np

from kibitz.device.checkup.finding import Finding
from kibitz.rules.message import say
from kibitz.vision.photo import Image, shrunk

JUDGED_WIDTH_PX = 1640  # blur is measured at this size, so that more megapixels do not count as more blur
FINE_PX, COARSE_PX = 1.0, 3.0  # the two smoothings that are compared; the finer one is there to quieten noise
EDGE_SHARE = 0.002  # of the pixels: the strongest edges, about one card's outline
MIN_EDGE_SLOPE = 1.0  # grey levels per pixel after coarse smoothing; a bare table has no edge this steep
SOFT_PX, BLURRED_PX = 2.0, 3.5  # an edge's spread (sigma) at which fine print fades, and at which it is gone
BRIGHT_PERCENTILE = 99  # the brightest things, since a dark table with a light card is well exposed
DARK_LEVEL, DIM_LEVEL = 50, 90  # of 255, for those brightest things
BURNT_LEVEL = 250  # of 255, in every channel: no colour is left
BURNT_SHARE = 0.25  # of the picture; this much is too much light and no longer a reflection
SPARKLE_PX = 9  # smaller highlights sit on glossy pieces and hide nothing
GLARE_SHARE = 0.001  # of the picture; about one leaf or sphere


def check_exposure(image: Image) -> Finding:
    image = shrunk(image, JUDGED_WIDTH_PX)
    level = round(float(np.percentile(image.max(axis=2), BRIGHT_PERCENTILE)))
    burnt = float(_burnt(image).mean())
    if burnt > BURNT_SHARE:
        return Finding("fault", say("doctor_too_bright", percent=round(100 * burnt)))
    if level < DIM_LEVEL:
        return Finding("fault" if level < DARK_LEVEL else "warning", say("doctor_too_dark", level=level))
    return Finding("ok", say("doctor_exposure_ok", level=level))


def check_glare(image: Image) -> Finding:
    burnt = _burnt(shrunk(image, JUDGED_WIDTH_PX)).astype(np.uint8)
    patches = cv2.morphologyEx(burnt, cv2.MORPH_OPEN, np.ones((SPARKLE_PX, SPARKLE_PX), np.uint8))
    _, _, stats, centres = cv2.connectedComponentsWithStats(patches)
    areas = stats[1:, cv2.CC_STAT_AREA]
    if not areas.size or areas.max() < GLARE_SHARE * burnt.size:
        return Finding("ok", say("doctor_glare_ok"))
    across, down = (round(float(share)) for share in 100 * centres[1 + areas.argmax()] / burnt.shape[::-1])
    return Finding("warning", say("doctor_glare", across=across, down=down))


def check_focus(image: Image) -> Finding:
    spread = edge_spread(image)
    if spread is None:
        return Finding("warning", say("doctor_no_edges"))
    if spread > SOFT_PX:
        return Finding("fault" if spread > BLURRED_PX else "warning", say("doctor_blurred", pixels=round(spread, 1)))
    return Finding("ok", say("doctor_focus_ok", pixels=round(spread, 1)))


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


def _burnt(image: Image) -> Image:
    return np.asarray(image.min(axis=2) >= BURNT_LEVEL)
