"""The picture of a checkered board without its pieces, made up from its empty squares."""

from __future__ import annotations

import numpy as np

from kibitz.vision.base.geometry import Array
from kibitz.vision.mirror.pose import MARGIN_PX, by_square
from kibitz.vision.photo import Image


def made_up(view: Image, vacant: Array) -> Image:
    """Each square is the median of the vacant ones of its shade, and each border is the same all along."""
    bare, shades = view.copy(), np.indices(vacant.shape).sum(axis=0) % 2
    for shade in (shades == 0, shades == 1):
        examples = by_square(view)[shade & vacant] if (shade & vacant).any() else _corners_spread(view, shade)
        by_square(bare)[shade] = np.median(examples, axis=0)
    for turn in range(4):
        border = np.rot90(bare, turn)[:MARGIN_PX, MARGIN_PX:-MARGIN_PX]
        border[:] = np.median(border, axis=1, keepdims=True)
    return bare


def _corners_spread(view: Image, shade: Array) -> Array:
    """Where every square of a shade holds a piece, only their corners show it."""
    corners = by_square(view)[shade][:, [3, -4]][:, :, [3, -4]]
    return np.asarray(corners.reshape(-1, 1, 1, 3))
