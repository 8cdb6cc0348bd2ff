"""Says what each square could hold, and what hides it. A content is ruled out only when it is unlikely."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array
from kibitz.vision.base.light import BURNT_LEVEL
from kibitz.vision.mirror.lines import share_lost
from kibitz.vision.mirror.marks import Marks, flat, palest
from kibitz.vision.mirror.network import answer_from_other_end, answer_to, chances
from kibitz.vision.mirror.planes import planes_of
from kibitz.vision.mirror.sides import with_sides_checked
from kibitz.vision.mirror.verdicts import VACANT, Verdicts
from kibitz.vision.quantiles import ranked

POSSIBLE = 0.1  # the chance from which a content is left open; the network learnt on harder views than tables give
WORTH_A_SECOND_LOOK = 0.04  # the chance of another content, on any square
HAND, NEAR_HAND = 0.5, 0.1  # the chance from which a hand is over the board, and then over that square
BLOTTED = 0.5  # of the lines between a square and its empty neighbours; the top of a tall piece hides less
DAZZLED = 0.5  # of a square, from which glare lies on it
GLARE_LEVELS = (200, 240)  # grey levels from which white is glare if it outshines the board, and in any case
OUTSHINES = 1.05  # times the board's lighter parts, and its own print at that place


@dataclass(frozen=True, eq=False)
class Judgement:
    verdicts: Verdicts
    hand: Array  # [y, x]: whether a hand or an arm is over that square


def judged(marks: Marks, sides: Array | None, leans: Array, known: Array | None = None) -> Judgement:
    """The arguments are those of `planes_of`."""
    planes = planes_of(marks, sides, leans, known)
    contents, hand = chances(answer := answer_to(planes))
    if hand.max() < HAND and contents.max(axis=0).min() < 1 - WORTH_A_SECOND_LOOK:
        contents, hand = chances((answer + answer_from_other_end(planes)) / 2)
    verdicts = Verdicts(contents > POSSIBLE, contents.argmax(axis=0))
    under_hand = (hand > NEAR_HAND) & (hand.max() > HAND)
    return Judgement(verdicts if sides is None else with_sides_checked(verdicts, marks, sides, under_hand), under_hand)


def blotted(marks: Marks, verdicts: Verdicts, printed_lines: Array, shown_lines: Array) -> Array:
    """[y, x]: the squares that seem empty but have lost their lines. A blurred hand leaves the network no edge to see.

    A piece would break a lamp's reflection, so that hides one only where it is burnt out.
    """
    vacant = verdicts.likeliest == VACANT
    if (lost := _lost_lines_between(vacant, printed_lines, shown_lines)).any():
        is_burnt = flat(palest(marks.levels) >= BURNT_LEVEL).mean(axis=2) > DAZZLED
        lost &= is_burnt | _lost_lines_between(vacant & (shining(marks) < DAZZLED), printed_lines, shown_lines)
    return lost


def _lost_lines_between(squares: Array, printed: Array, shown: Array) -> Array:
    """The board's own edge does not count, since a raised border shades it."""
    padded = np.pad(squares, 1)
    neighbours = np.array([padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:]])
    return np.asarray(squares & (share_lost(printed & neighbours[..., None], shown) >= BLOTTED))


def shining(marks: Marks) -> Array:
    """[y, x]: the share of that square that lies at the reflection of a lamp: it is white, and outshines the board."""
    whites, around = palest(marks.levels), np.ones((5, 5), np.uint8)
    printed = cv2.dilate(palest(marks.bare * marks.usual_gain), around)
    least = np.clip(OUTSHINES * np.maximum(printed, ranked(whites[::4, ::4].ravel(), 0.8)), *GLARE_LEVELS)
    return np.asarray(flat(cv2.dilate(whites, around) > least).mean(axis=2))
