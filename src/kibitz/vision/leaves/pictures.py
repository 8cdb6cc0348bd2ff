"""Pictures for people: a verdict's evidence, and what was read drawn on the frame."""

from __future__ import annotations

from collections.abc import Collection, Mapping

import cv2
import numpy as np

from kibitz.rules.leaves.pattern import SIZE
from kibitz.vision.leaves.reading import Leaves, LeavesReading
from kibitz.vision.photo import Image, Point

PANEL_PX = 440  # the longer side of 4×4 leaves; two panels fill a phone's width
MARGIN_PX = 28  # room for a ring at the edge, and for a crooked card
GUTTER_PX = 12
UNIT_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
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
    upright = MARGIN_PX + size * UNIT_SQUARE
    view = cv2.getPerspectiveTransform(corners.astype(np.float32), upright.astype(np.float32))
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


def annotated(frame: Image, reading: LeavesReading, colours: Mapping[str, tuple[int, ...]]) -> Image:
    """Outlines what was found, and tags each leaf with its kind's colour and first letters, or a question mark."""
    picture = frame.copy()
    unit = max(frame.shape[:2]) / 1600
    for arm in reading.arms:
        _outline(picture, np.array(arm), unit)
    for leaf in reading.strays:
        if leaf.sure:
            _tag(picture, leaf.at, 5 * unit, WHITE, "")
    for centre in reading.loose:
        cv2.drawMarker(picture, _pixel(centre), BLACK, cv2.MARKER_DIAMOND, round(30 * unit), round(6 * unit) + 1)
    for leaves in filter(None, (reading.pattern, *reading.layouts)):
        corners = np.array(leaves.corners)
        _outline(picture, corners, unit)
        view = cv2.getPerspectiveTransform((SIZE * UNIT_SQUARE).astype(np.float32), corners.astype(np.float32))
        radius = np.sqrt(cv2.contourArea(corners.astype(np.float32))) / SIZE / 4
        for row, column in np.ndindex(SIZE, SIZE):
            x, y, w = view @ (column + 0.75, row + 0.75, 1)
            kind, *others = leaves.kinds[row][column]
            text = "?" if others else kind[:2].encode("ascii", "ignore").decode()
            _tag(picture, (x / w, y / w), radius, WHITE if others else colours[kind], text)
    return picture


def _outline(picture: Image, points: Image, unit: float) -> None:
    for colour, thickness in ((BLACK, 6), (WHITE, 2)):
        cv2.polylines(
            picture, [points.round().astype(np.int32)], True, colour, round(thickness * unit) + 1, cv2.LINE_AA
        )


def _tag(picture: Image, at: Point, radius: float, colour: tuple[int, ...], text: str) -> None:
    cv2.circle(picture, _pixel(at), round(radius) + 1, BLACK, -1, cv2.LINE_AA)
    cv2.circle(picture, _pixel(at), round(radius), colour, -1, cv2.LINE_AA)
    size = radius / 28
    (width, height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, size, 1)
    start = _pixel((at[0] - width / 2, at[1] + height / 3))
    cv2.putText(
        picture, text, start, cv2.FONT_HERSHEY_SIMPLEX, size, BLACK if sum(colour) > 380 else WHITE, 1, cv2.LINE_AA
    )


def _pixel(point: Point) -> tuple[int, int]:
    return round(point[0]), round(point[1])
