"""What the network is shown of a view: how it differs from the taught board, and from each side's taught colour.

The network was trained on exactly these planes. If they change, here or in `marks.py`, train it again.
"""

from __future__ import annotations

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array
from kibitz.vision.base.light import brightness, log_levels
from kibitz.vision.base.sampling import halved
from kibitz.vision.mirror.marks import MAP_SQUARES, SPREAD, Marks, palest, spread_over
from kibitz.vision.photo import Image

PLANES = 16
GOLD, BLUE, TOWARDS_GOLD, LEANS = slice(0, 2), slice(2, 4), slice(4, 6), slice(6, 8)  # of the planes
DIFFERENCE, EDGES, PRINT, WHITENESS, AREA = slice(8, 11), slice(11, 13), 13, 14, 15
FAINT_EDGE = 0.03  # log levels over two pixels of a view; stronger edges count by their logarithm
MAX_PRINT_GAIN = 1.7  # of its own contrast, that another lamp or tone curve gives the print
MAX_LEAD = 2  # of the way from between the sides to one of them; a highlight or a black corner counts no more

_DIFFERENCE_SCALE, _HUE_SCALE = np.diag([2.5, 8, 8]), 4  # these bring the tones to about unit size


def planes_of(marks: Marks, sides: Array | None, leans: Array, known: Array | None = None) -> Array:
    """[plane, y, x]. `sides` are gold's and blue's colours, if they are learnt yet.

    `known` is a mask of the maps: the part that both the frame and the board's picture hold.
    """
    planes = np.empty((PLANES, *marks.found.shape[:2]), np.float32)
    both_like_the_board = [np.array(cv2.mean(marks.bare[MAP_SQUARES])[:3])] * 2
    gold, blue = (spread_over(marks.lit(one), marks.found) for one in (both_like_the_board if sides is None else sides))
    for side, colour in ((GOLD, gold), (BLUE, blue)):
        lighter, *hue = cv2.split(marks.found - colour)
        planes[side] = lighter, _HUE_SCALE * cv2.magnitude(*hue)
    planes[TOWARDS_GOLD] = _towards_gold(marks.found - (gold + blue) / 2, (gold - blue) / 2)
    planes[LEANS] = cv2.split(spread_over(2 * leans.astype(np.float32), marks.found))
    planes[DIFFERENCE] = cv2.split(cv2.transform(marks.difference, _DIFFERENCE_SCALE))
    planes[EDGES] = _edges(*marks.views)
    printed = log_levels(brightness(marks.bare))
    planes[PRINT], planes[WHITENESS] = printed - printed[MAP_SQUARES].mean(), palest(marks.levels) / np.float32(128) - 1
    planes[AREA] = 1
    planes[AREA][MAP_SQUARES] = 2
    return planes if known is None else np.multiply(planes, known, out=planes)


def _towards_gold(off_middle: Array, half_way: Array) -> list[Array]:
    """By brightness and by hue: from -1 at blue's to 1 at gold's. It fades where the sides differ little."""
    along, squared = (cv2.split(one * half_way) for one in (off_middle, half_way))
    by_brightness = along[0] / (squared[0] + SPREAD[0] ** 2 / 2)
    by_hue = (along[1] + along[2]) / (squared[1] + squared[2] + 2 * SPREAD[1] ** 2)
    return [np.clip(one, -MAX_LEAD, MAX_LEAD) for one in (by_brightness, by_hue)]


def _edges(bare_view: Image, view: Image) -> list[Array]:
    """Those that the print does not explain, and how much stronger all are than in the print.

    They are taken at the full size, because a thin rim is all that shows of a piece in its square's own colour.
    """
    (print_x, print_y), (x, y) = (_slopes(one) for one in (bare_view, view))
    printed, seen = cv2.magnitude(print_x, print_y), cv2.magnitude(x, y)
    shown = np.clip((x * print_x + y * print_y) / (printed * printed + 0.1), 0, MAX_PRINT_GAIN)
    new = cv2.magnitude(x - shown * print_x, y - shown * print_y)
    printed, new, seen = (halved(cv2.log(one + 1)) for one in (printed, new, seen))
    return [new - 0.5, seen - printed]


def _slopes(view: Image) -> list[Array]:
    """Across and down, in faint edges."""
    logs = log_levels(brightness(view))
    return [cv2.Sobel(logs, cv2.CV_32F, *order, scale=1 / 4 / FAINT_EDGE) for order in ((1, 0), (0, 1))]
