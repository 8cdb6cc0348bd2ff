"""Pictures for people: a verdict's evidence, and what was read drawn on the frame."""

from __future__ import annotations

import re
from collections.abc import Collection

import cv2
import numpy as np

from kibitz.rules.leaves.pattern import SIZE
from kibitz.vision.base.drawing import BLACK, SURE, UNSURE, WHITE, draw_label, draw_outline
from kibitz.vision.base.geometry import extent_of, outline_of, pose_between, projected
from kibitz.vision.leaves.reading import Leaves, LeavesReading
from kibitz.vision.photo import Image, Point

PANEL_PX = 440  # the longer side of 4×4 leaves; two panels fill a phone's width
MARGIN_PX = 28  # room for a ring at the edge, and for a crooked card
GUTTER_PX = 12
UNIT_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])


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
    size = np.array(extent_of(corners))
    size *= PANEL_PX / size.max()
    upright = MARGIN_PX + size * UNIT_SQUARE
    view = pose_between(corners, upright)
    width, height = (round(side) + 2 * MARGIN_PX for side in size)
    panel = cv2.warpPerspective(frame, view, (width, height), flags=cv2.INTER_CUBIC)
    cell = size / SIZE
    axes = _pixel(tuple(cell / 2))
    # White inside black shows on any stock, and to any eye.
    for colour, thickness in ((BLACK, 9), (WHITE, 4)):
        for row, column in ringed:
            centre = _pixel(tuple(MARGIN_PX + cell * (column + 0.5, row + 0.5)))
            cv2.ellipse(panel, centre, axes, 0, 0, 360, colour, thickness, cv2.LINE_AA)
    return panel


def _padded(panel: Image, height: int) -> Image:
    above = (height - len(panel)) // 2
    return cv2.copyMakeBorder(panel, above, height - len(panel) - above, 0, 0, cv2.BORDER_CONSTANT, value=WHITE)


def annotated(frame: Image, reading: LeavesReading) -> Image:
    """Outlines what was found, and labels each leaf with its kind's first letters, or a question mark."""
    picture = frame.copy()
    for arm in reading.arms:
        draw_outline(picture, np.array(arm), WHITE)
    for leaf in reading.strays:
        if leaf.sure:
            draw_label(picture, ".", np.array(leaf.at))
    for centre in reading.loose:
        draw_label(picture, "1", np.array(centre))
    for leaves in filter(None, (reading.pattern or reading.guess, *reading.layouts)):
        draw_outline(picture, np.array(leaves.corners), SURE if leaves.certain else UNSURE)
        pose = pose_between(outline_of((SIZE, SIZE)), leaves.corners)
        for row, column in np.ndindex(SIZE, SIZE):
            kind, *others = leaves.kinds[row][column]
            draw_label(picture, "?" if others else _initials(kind), projected(pose, (column + 0.25, row + 0.3)))
    return picture


def _initials(kind: str) -> str:
    words = re.findall("[a-z0-9]+", kind)
    return "".join(word[0] for word in words[:2]) if len(words) > 1 else "".join(words)[:2]


def _pixel(point: Point) -> tuple[int, int]:
    return round(point[0]), round(point[1])
