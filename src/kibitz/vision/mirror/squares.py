"""Says what each square could hold, and what hides it. A content is ruled out only when it is very unlikely."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array
from kibitz.vision.mirror.marks import Marks, flat, palest
from kibitz.vision.mirror.network import chances
from kibitz.vision.mirror.pieces import like_the_others, paler_side
from kibitz.vision.mirror.planes import planes_of
from kibitz.vision.mirror.verdicts import VACANT, Verdicts
from kibitz.vision.quantiles import ranked

POSSIBLE = 0.1  # the chance from which a content is left open
HAND, NEAR_HAND = 0.5, 0.1  # the chance from which a hand is over the board, and then over that square
MAX_BETWEEN = 2  # pieces of doubtful side that a portrait or a neighbour's shadow explains
GLARE_LEVELS = (200, 240)  # grey levels from which white is glare if it outshines the board, and in any case
OUTSHINES = 1.05  # times the board's lighter parts


@dataclass(frozen=True, eq=False)
class Judgement:
    verdicts: Verdicts
    hand: Array  # [y, x]: whether a hand or an arm is over that square


def judged(marks: Marks, sides: Array | None, leans: Array, known: Array | None = None) -> Judgement:
    """The arguments are those of `planes_of`."""
    contents, hand = chances(planes_of(marks, sides, leans, known))
    verdicts, under_hand = (
        Verdicts(contents > POSSIBLE, contents.argmax(axis=0)),
        (hand > NEAR_HAND) & (hand.max() > HAND),
    )
    return Judgement(verdicts if sides is None else _with_sides_checked(verdicts, marks, sides, under_hand), under_hand)


def _with_sides_checked(verdicts: Verdicts, marks: Marks, sides: Array, under_hand: Array) -> Verdicts:
    """A piece or two of doubtful side get a second opinion. More of them show that the light misleads."""
    possible = verdicts.possible.copy()
    between_sides = possible[0] & possible[1] & ~possible[VACANT] & ~under_hand
    if between_sides.sum() <= MAX_BETWEEN:
        for y, x in np.argwhere(between_sides).tolist():
            if like_the_others(marks, verdicts.standing & ~under_hand, (y, x)) == (side := verdicts.likeliest[y, x]):
                possible[1 - side, y, x] = False
    elif (paler := paler_side(sides)) is not None:
        # When someone blocks the lamp, pale pieces lose more light than the board, and the darkest pass for the others.
        possible[paler] |= possible[1 - paler]
    return Verdicts(possible, verdicts.likeliest)


def shining(marks: Marks) -> Array:
    """[y, x]: the share of that square that lies at the reflection of a lamp: it is white, and outshines the board."""
    whites = palest(marks.levels)
    least = np.clip(OUTSHINES * ranked(whites[::4, ::4].ravel(), 0.8), *GLARE_LEVELS)
    return np.asarray(flat(cv2.dilate(whites, np.ones((5, 5), np.uint8)) > least).mean(axis=2))
