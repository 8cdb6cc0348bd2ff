"""Pictures for people: a verdict's evidence, and what was read drawn on the frame."""

from __future__ import annotations

from collections.abc import Collection

import cv2
import numpy as np

from kibitz.rules.leaves.pattern import SIZE
from kibitz.vision.leaves.reading import Leaves
from kibitz.vision.photo import Image

PANEL_PX = 440  # the longer side of 4×4 leaves; two panels fill a phone's width
MARGIN_PX = 28  # room for a ring at the edge, and for a crooked card
GUTTER_PX = 12
BLACK, WHITE = (0, 0, 0), (255, 255, 255)


def side_by_side(
    pattern_frame: Image,
    pattern: Leaves,
    layout_frame: Image,
    layout: Leaves,
    quarters: int,
    ringed: Collection[tuple[int, int]],
) -> Image:
    """The pattern, and to its right the layout after so many quarter turns clockwise, with (row, column)s ringed."""
    left = _panel(pattern_frame, np.array(pattern.corners), ringed)
    right = _panel(layout_frame, np.roll(layout.corners, quarters, axis=0), ringed)
    height = max(len(left), len(right))
    gutter = np.full((height, GUTTER_PX, 3), WHITE, np.uint8)
    return np.hstack([_padded(left, height), gutter, _padded(right, height)])


def _panel(frame: Image, corners: Image, ringed: Collection[tuple[int, int]]) -> Image:
    top, right, bottom, left = np.linalg.norm(np.roll(corners, -1, axis=0) - corners, axis=1)
    size = np.array([top + bottom, left + right])
    size *= PANEL_PX / size.max()
    upright = MARGIN_PX + size * [(0, 0), (1, 0), (1, 1), (0, 1)]
    view = cv2.getPerspectiveTransform(corners.astype(np.float32), upright.astype(np.float32))
    width, height = (round(side) + 2 * MARGIN_PX for side in size)
    panel = cv2.warpPerspective(frame, view, (width, height), flags=cv2.INTER_CUBIC)
    cell = size / SIZE
    for row, column in ringed:
        x, y = MARGIN_PX + cell * (column + 0.5, row + 0.5)
        # White inside black shows on any stock, and to any eye.
        for colour, thickness in ((BLACK, 11), (WHITE, 5)):
            cv2.circle(panel, (round(x), round(y)), round(0.52 * cell.mean()), colour, thickness, cv2.LINE_AA)
    return panel


def _padded(panel: Image, height: int) -> Image:
    above = (height - len(panel)) // 2
    return cv2.copyMakeBorder(panel, above, height - len(panel) - above, 0, 0, cv2.BORDER_CONSTANT, value=WHITE)
