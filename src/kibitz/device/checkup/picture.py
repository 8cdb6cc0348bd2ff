"""Focus, exposure and glare, judged from one frame of whatever lies on the table."""

from __future__ import annotations

import cv2
import numpy as np

from kibitz.device.checkup.finding import Finding
from kibitz.device.sharpness import BLURRED_PX, JUDGED_WIDTH_PX, SOFT_PX, edge_spread
from kibitz.rules.message import say
from kibitz.vision.photo import Image, shrunk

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


def _burnt(image: Image) -> Image:
    return np.asarray(image.min(axis=2) >= BURNT_LEVEL)
