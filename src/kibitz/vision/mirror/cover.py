"""Finds what hides the board. A hand may have any colour, but it hides print where no piece can reach."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array
from kibitz.vision.mirror.leaning import HALF_WIDTH, MAX_HEIGHT
from kibitz.vision.mirror.marks import MAP_PX, Marks, in_map, palest, squares_of
from kibitz.vision.mirror.squares import Judgement
from kibitz.vision.mirror.verdicts import VACANT
from kibitz.vision.quantiles import ranked

MIN_PRINT = 0.12  # in tone; a fainter edge of the print is not missed
LOST_PRINT = 0.25  # of such an edge; a shadow leaves more of it, and so does a sheen
OWN_EDGE = 0.2  # in tone; a hand has an edge, and a coloured shadow has none
ENGULFED = 0.6  # of the lines round a square; a piece leans in over one side and out over another
BURIED = 0.85  # of them; even in a crowd, pieces leave a corner of the square free
STRAY_PX = 3  # of a map, by which a piece reaches beyond its place, with the blur
BORDER_PX = 3  # of a map's margin; beyond it may lie the table
MIN_HIDDEN = 0.12  # squares of area, within two squares each way: two fingertips
GLARE_LEVELS = (
    200,
    240,
)  # grey levels from which white is glare if it outshines the board, and in any case

_RIM = np.pad(np.zeros((MAP_PX - 2,) * 2, bool), 1, constant_values=True)
_NEAR = np.ones((5, 5), np.uint8)


@dataclass(frozen=True, eq=False)
class Cover:
    """[y, x]: whether that square is hidden."""

    hand: Array
    glare: Array


def find_cover(
    marks: Marks, judgement: Judgement, leans: Array, radius_px: float, known: Array, lines_lost: Array
) -> Cover:
    """`known` is a mask of the maps: the part that both the frame and the board's picture hold.

    `lines_lost` is [y, x]: the share of the lines round that square which do not show.
    """
    on_board, on_squares = np.zeros((2, *known.shape), bool)
    on_board[(slice(MAP_PX // 2 - BORDER_PX, BORDER_PX - MAP_PX // 2),) * 2] = True
    squares_of(on_squares)[:] = True
    least_print = max(MIN_PRINT, LOST_PRINT * float(ranked(marks.printed[::3, ::3].ravel(), 0.9)))  # the rest is noise
    printed = (marks.printed > least_print) & known & on_board
    lost = printed & (marks.seen_edge < LOST_PRINT * marks.printed)
    edged = cv2.dilate(marks.seen_edge - marks.printed, _NEAR) > OWN_EDGE
    whites = palest(marks.levels)
    shines = cv2.dilate(whites, _NEAR) > np.clip(1.05 * ranked(whites[::4, ::4].ravel(), 0.8), *GLARE_LEVELS)

    lines, lost_lines, shining = (squares_of(one)[:, :, _RIM].sum(axis=2) for one in (printed, lost, lost & shines))
    engulfed = (lost_lines > ENGULFED * lines) & (lines > MAP_PX)
    # A square base reaches √2 times as far as its sides, but not with enough of it to hide a line.
    near, far = (_footprints(judgement, leans, reach * radius_px, known.shape) for reach in (1, np.sqrt(2)))
    squares_of(near)[engulfed] = False  # skin can have a side's colour, and then a hand passes for pieces
    strange = (lost & ~near | marks.foreign & edged & on_squares & known & ~far) & ~shines
    # Fingers have edges of their own where the lines should be, but not of their shape.
    buried = (lines_lost > BURIED) & squares_of(known).all(axis=(2, 3)) & (squares_of(shines).mean(axis=(2, 3)) < 1 / 2)
    return Cover(_hidden(strange) | _with_neighbours(buried), judgement.dazzled | engulfed & (shining > lost_lines / 2))


def _with_neighbours(squares: Array) -> Array:
    return cv2.dilate(squares.view(np.uint8), np.ones((3, 3), np.uint8)).view(bool)


def _footprints(judgement: Judgement, leans: Array, radius_px: float, shape: tuple[int, ...]) -> Array:
    """A mask of the maps: all that the pieces can cover."""
    covered, squares = np.zeros(shape, np.uint8), judgement.verdicts.likeliest != VACANT
    feet = np.argwhere(squares)[:, ::-1] + 0.5 + judgement.offsets[squares]
    tops = feet + MAX_HEIGHT * leans[squares]
    for foot, top in zip(*(in_map(one).round().astype(int).tolist() for one in (feet, tops)), strict=True):
        cv2.circle(covered, foot, round(radius_px + STRAY_PX), 1, cv2.FILLED)
        cv2.line(covered, foot, top, 1, round(2 * HALF_WIDTH * MAP_PX))
    return covered.view(bool)


def _hidden(strange: Array) -> Array:
    """The squares near which enough is strange, specks aside."""
    patches = cv2.morphologyEx(strange.view(np.uint8), cv2.MORPH_OPEN, np.ones((2, 2), np.uint8))
    window = (2 * MAP_PX + 1,) * 2
    nearby = cv2.boxFilter(patches, cv2.CV_32F, window, normalize=False, borderType=cv2.BORDER_CONSTANT) / MAP_PX**2
    hiding = (patches > 0) & (nearby > MIN_HIDDEN / 2) & (nearby.max() > MIN_HIDDEN)
    reached = cv2.dilate(hiding.view(np.uint8), np.ones((MAP_PX + 1,) * 2, np.uint8))
    return np.asarray(squares_of(reached).any(axis=(2, 3)))
