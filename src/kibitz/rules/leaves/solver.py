"""How to build a pattern from the five puzzle cards."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from kibitz.rules.leaves.pattern import Cell, Pattern, turned

PuzzleCard = tuple[Pattern, Pattern]  # front and back, 2×2 each, upright

BASE: tuple[Cell, ...] = ((0, 0), (0, 2), (2, 0), (2, 2))
ON_TOP: tuple[Cell, ...] = ((1, 1), (0, 1), (2, 1), (1, 0), (1, 2))
_LEAVES: tuple[Cell, ...] = ((0, 0), (0, 1), (1, 0), (1, 1))


@dataclass(frozen=True)
class Laid:
    card: int
    face: Pattern  # as it lies
    at: Cell  # of its top left leaf


@dataclass(frozen=True)
class Solution:
    """With the cards upright it shows the pattern after `quarters` quarter turns. The last card lies on top."""

    quarters: int
    cards: tuple[Laid, ...]


def built(cards: Sequence[Laid]) -> Pattern:
    leaves = {(laid.at[0] + r, laid.at[1] + c): laid.face[r][c] for laid in cards for r, c in _LEAVES}
    return tuple(tuple(leaves[row, column] for column in range(4)) for row in range(4))


def faces(card: PuzzleCard, square: bool) -> list[Pattern]:
    """Every way in which the card can lie. Oblong cards take half turns only."""
    return [turned(face, quarters) for face in card for quarters in range(0, 4, 1 if square else 2)]


def solve(pattern: Pattern, cards: Sequence[PuzzleCard], square: bool) -> Solution | None:
    ways = [faces(card, square) for card in cards]
    # A half turn of the whole layout is a half turn of each card, so two of the four rotations are enough.
    for quarters, top in product((0, 1), ON_TOP):
        goal = turned(pattern, quarters)
        hidden = {(top[0] + r, top[1] + c) for r, c in _LEAVES}
        fitting = [_fitting(goal, at, hidden, ways) for at in BASE] + [_fitting(goal, top, set(), ways)]
        for choice in product(*fitting):
            if len({laid.card for laid in choice}) == len(choice):
                return Solution(quarters, choice)
    return None


def _fitting(goal: Pattern, at: Cell, hidden: set[Cell], ways: list[list[Pattern]]) -> list[Laid]:
    """One way for each card that can lie at this place."""
    shown = [(r, c, goal[at[0] + r][at[1] + c]) for r, c in _LEAVES if (at[0] + r, at[1] + c) not in hidden]
    first = (next((f for f in card if all(f[r][c] == kind for r, c, kind in shown)), None) for card in ways)
    return [Laid(card, face, at) for card, face in enumerate(first) if face]
