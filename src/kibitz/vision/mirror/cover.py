"""Finds what hides the board. A hand may have any colour, but it breaks the lines between the squares."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from kibitz.vision.mirror.pose import MARGIN_PX, SQUARE_PX, by_square, over_view
from kibitz.vision.mirror.tones import SHADE, Surface, tones, unlikeness
from kibitz.vision.photo import Image
from kibitz.vision.quantiles import ranked

GAP_PX = 3  # between the two samples that measure the step across a line
SLIP_PX = (-1, 0, 1)  # a line may lie this far from its place
BORDER_SLIP_PX = (-3, -1, 1, 3)  # and the outer lines, whose place is extrapolated, this far
MIN_STEP = 0.3  # of a line's usual step, for it to count as seen
STEP_WEIGHTS = np.array([0.5, 1, 1], np.float32)  # a shadow's edge changes the brightness
MIN_BORDER_STEP = 0.2  # in weighted tone; a border more like the squares than this draws no line
SAME_SQUARE = 0.08  # in tone; skin is seldom this near to both kinds of square
MIN_RUN_PX = 5  # shorter breaks are noise
ARM_PX = 8  # a crossing is gone when more than three of its lines are broken this far
HAND_SQUARES = 3  # the side of the window in which breaks are added up
MIN_BREAKS = 0.6  # squares of broken line in that window: two fingers. A crossing that is gone counts 1
MAX_LOST_OUTLINE = 2.1  # squares of broken line round one square; a piece leans in over one side and out over another
REACH_PX = 25  # the side of the patch round a break that counts as hidden
GLARE = 0.97  # of a light square's level; a line whose two sides are both brighter is lost in glare


@dataclass(frozen=True)
class Cover:
    """[y, x]: whether that square is hidden."""

    hand: Image
    glare: Image


def find_cover(view: Image, surface: Surface, pieces: Image, outside: Image) -> Cover:
    """`pieces` and `outside` are masks of the view: where pieces hide the board, and where the picture has ended."""
    view, white = cv2.blur(view, (3, 3)), surface.usual_white
    broken = _broken_uprights(view, white, surface.light)
    broken |= _broken_uprights(view.swapaxes(0, 1), white, surface.light.T).T
    if np.count_nonzero(broken & ~pieces) > MIN_RUN_PX:
        broken[broken] = ~_bare(view, surface, np.argwhere(broken))
    breaks = broken / np.float32(SQUARE_PX)
    excused = (pieces & ~_engulfed(breaks)) | outside
    crossings = (slice(MARGIN_PX + SQUARE_PX, -MARGIN_PX - 1, SQUARE_PX),) * 2
    arms = _sums(breaks, 2 * ARM_PX)[crossings] * SQUARE_PX / (ARM_PX - GAP_PX)
    breaks[crossings] += arms > 3
    if breaks[~excused].sum() <= MIN_BREAKS:
        return Cover(*np.zeros((2, *surface.light.shape), bool))
    darkest = cv2.erode(cv2.cvtColor(view, cv2.COLOR_BGR2GRAY), np.ones((2 * GAP_PX + 1,) * 2, np.uint8))
    dazzled = _sums(broken & (darkest > GLARE * white.mean()), SQUARE_PX) > MIN_RUN_PX
    return Cover(_hidden(breaks * ~dazzled, excused), _hidden(breaks * dazzled, excused))


def _engulfed(breaks: Image) -> Image:
    """A mask of the view: round the squares that have lost more of their outline than leaning pieces can hide.

    Skin can have a side's colour, and then a hand passes for pieces.
    """
    middle = MARGIN_PX + SQUARE_PX // 2
    lost = _sums(breaks, SQUARE_PX)[middle:-MARGIN_PX:SQUARE_PX, middle:-MARGIN_PX:SQUARE_PX] > MAX_LOST_OUTLINE
    return cv2.dilate(over_view(lost).astype(np.uint8), np.ones((2 * GAP_PX + 1,) * 2, np.uint8)) > 0


def _bare(view: Image, surface: Surface, pixels: Image) -> Image:
    """Whether the squares show all round these (row, column): then it is a shadow that has wiped out the line."""
    around = pixels[:, None] + GAP_PX * np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)]) - MARGIN_PX
    rows, columns = np.clip(around, GAP_PX, np.array(surface.light.shape) * SQUARE_PX - 1 - GAP_PX).T
    ys, xs = rows // SQUARE_PX, columns // SQUARE_PX
    seen = tones(np.moveaxis(view[rows + MARGIN_PX, columns + MARGIN_PX], -1, 0), surface.white[:, ys, xs])
    return np.asarray((unlikeness(seen - surface.bare[:, ys, xs], SHADE) < SAME_SQUARE).all(axis=0))


def _sums(values: Image, side: int) -> Image:
    return cv2.boxFilter(values.astype(np.float32, copy=False), -1, (side + 1, side + 1), normalize=False)


def _hidden(breaks: Image, excused: Image) -> Image:
    nearby = _sums(breaks * ~excused, HAND_SQUARES * SQUARE_PX)
    hiding = ((breaks > 0) & (nearby > MIN_BREAKS / 2) & (nearby.max() > MIN_BREAKS)).astype(np.uint8)
    return np.asarray(by_square(cv2.dilate(hiding, np.ones((REACH_PX, REACH_PX), np.uint8))).any(axis=(-2, -1)))


def _broken_uprights(view: Image, white: Image, light: Image) -> Image:
    """A mask of the view: the pixels on those parts of the lines from top to bottom that do not show."""
    files, rows = light.shape[1], slice(MARGIN_PX, -MARGIN_PX)
    light_after = np.repeat(np.c_[light, ~light[:, -1]], SQUARE_PX, axis=0)
    within = np.arange(len(light_after))[:, None] % SQUARE_PX
    off_crossings = (within >= GAP_PX) & (within < SQUARE_PX - GAP_PX)  # there the colours swap
    mask = np.zeros(view.shape[:2], bool)
    for lines, slips, least in (
        ([0], BORDER_SLIP_PX, MIN_BORDER_STEP),
        ([files], BORDER_SLIP_PX, MIN_BORDER_STEP),
        (list(range(1, files)), SLIP_PX, 0),
    ):
        columns = MARGIN_PX + SQUARE_PX * np.array(lines)
        beyond = columns[:, None] + np.array(slips) + GAP_PX // 2
        levels = np.moveaxis(view[rows, np.array([beyond - GAP_PX, beyond])], -1, 0)
        before, after = tones(levels, white[:, None, None, None, None]).transpose(2, 1, 3, 4, 0)
        steps = (after - before) * STEP_WEIGHTS  # [row, line, slip, tone]
        broken = np.zeros(steps.shape[:2], np.uint8)
        for kind in (light_after[:, lines], ~light_after[:, lines]):
            usual = max(ranked(steps[kind][::3], axis=0), key=np.linalg.norm)
            if np.linalg.norm(usual) > least:
                broken[kind] = (steps[kind] @ usual).max(axis=1) < MIN_STEP * usual @ usual
        runs = cv2.morphologyEx(broken, cv2.MORPH_OPEN, np.ones((MIN_RUN_PX, 1), np.uint8))
        mask[rows, columns] = (runs > 0) & off_crossings
    return mask
