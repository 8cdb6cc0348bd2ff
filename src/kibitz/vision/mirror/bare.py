"""The picture of a checkered board without its pieces, made up from its empty squares."""

from __future__ import annotations

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array
from kibitz.vision.base.light import brightness, log_levels
from kibitz.vision.mirror.marks import Marks, spread_over
from kibitz.vision.mirror.pose import MARGIN_PX, SQUARE_PX, by_square
from kibitz.vision.photo import Image

CALM_SHARE = 1 / 3  # of the vacant squares; a low lamp throws a shadow onto most of the others
FEWEST_EXAMPLES = 5  # whose median is free of one square's grain

_INSIDE = slice(SQUARE_PX // 8, -SQUARE_PX // 8)  # of a square, clear of its blurred sides


def made_up(view: Image, vacant: Array) -> Image:
    """Each square is the median of the calmest vacant ones of its shade, and each border is the same all along."""
    bare, shades = view.copy(), np.indices(vacant.shape).sum(axis=0) % 2
    unrest = unrest_in(view)
    for shade in (shades == 0, shades == 1):
        if (chosen := shade & vacant).any():
            calmest = np.argsort(unrest[chosen])[: max(round(CALM_SHARE * chosen.sum()), FEWEST_EXAMPLES)]
            examples = _in_one_light(by_square(view)[chosen][calmest], by_square(view)[chosen])
        else:
            examples = _corners_spread(view, shade)
        by_square(bare)[shade] = np.median(examples, axis=0).clip(max=255)
    for turn in range(4):
        border = np.rot90(bare, turn)[:MARGIN_PX, MARGIN_PX:-MARGIN_PX]
        border[:] = np.median(border, axis=1, keepdims=True)
    return bare


def with_reflections(bare: Image, view: Image) -> Image:
    """Brightened as in the view. Varnish mirrors the lamp, which would otherwise pass for more light on the pieces."""
    marks = Marks.between(bare, view)
    gain, veil = (spread_over(one, bare) for one in (marks.gain, marks.veil))
    lit = (bare * gain + veil) / marks.usual_gain
    return np.asarray(lit.clip(bare, 255), np.uint8)


def unrest_in(view: Image) -> Array:
    """[y, x]: how much the brightness varies on each square."""
    logs = cv2.GaussianBlur(log_levels(brightness(view)), (5, 5), 0)
    return np.asarray(by_square(logs)[:, :, _INSIDE, _INSIDE].std(axis=(2, 3)))


def _in_one_light(examples: Array, squares: Array) -> Array:
    """In that of most `squares`. Otherwise the median would be the one example that is of middling brightness."""
    own, usual = (np.median(one, axis=(1, 2), keepdims=True) for one in (examples, squares))
    return np.asarray(examples * (np.median(usual, axis=0) + 1) / (own + 1))


def _corners_spread(view: Image, shade: Array) -> Array:
    """Where every square of a shade holds a piece, only their corners show it."""
    corners = by_square(view)[shade][:, [3, -4]][:, :, [3, -4]]
    return np.asarray(corners.reshape(-1, 1, 1, 3))
