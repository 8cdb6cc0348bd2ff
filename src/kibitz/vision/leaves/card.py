"""A pattern card or a puzzle card as the owner confirmed it, and the five puzzle cards that follow from them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from math import gcd
from typing import Annotated

from pydantic import BeforeValidator, Field, field_validator

from kibitz.inputs import MAX_NAME_LENGTH, Invalid, fold
from kibitz.rules.leaves.pattern import SIZE, Pattern, turned
from kibitz.rules.leaves.solver import PuzzleCard
from kibitz.vision.base.geometry import extent_of
from kibitz.vision.taught_card import ID_LENGTH, TaughtCard

Puzzle = tuple[PuzzleCard, ...]

PUZZLE_SIZE = 2  # leaves across a puzzle card
PUZZLE_CARDS = 5  # of one player


def _tidy(row: object) -> object:
    return " ".join(fold(row).split()) if isinstance(row, str) else row


Row = Annotated[str, Field(max_length=SIZE * (MAX_NAME_LENGTH + 1)), BeforeValidator(_tidy)]


class LeavesCard(TaughtCard):
    rows: tuple[Row, ...]  # read from the first corner towards the second
    back_of: Annotated[str, Field(max_length=ID_LENGTH)] | None = None  # the id of the face on its other side

    @field_validator("rows")
    @classmethod
    def _of_a_card(cls, rows: tuple[str, ...]) -> tuple[str, ...]:
        if len(rows) not in (SIZE, PUZZLE_SIZE):
            raise Invalid("value_rows_of_leaves")
        return rows

    def grid(self, kinds: Sequence[str]) -> Pattern | None:
        """Its leaves, if each row names just enough of these kinds. A kind's name may be several words."""
        one_leaf = f"({'|'.join(map(re.escape, kinds))})"
        found = [re.fullmatch(" ".join([one_leaf] * len(self.rows)), row) for row in self.rows]
        return tuple(row.groups() for row in found if row) if all(found) else None


def as_rows(grid: Pattern) -> list[str]:
    return [" ".join(row) for row in grid]


def puzzle_of(cards: Sequence[LeavesCard], kinds: Sequence[str], square: bool) -> Puzzle | None:
    """One player's five cards, if the faces that are paired make up whole sets of them."""
    faces = {}
    for card in cards:
        if len(card.rows) == PUZZLE_SIZE and (grid := card.grid(kinds)):
            width, height = extent_of(card.corners)
            upright = turned(grid, width > height)
            faces[card.id] = min(turned(upright, quarters) for quarters in range(0, 4, 1 if square else 2))
    pairs = {frozenset((card.id, card.back_of)) for card in cards if card.back_of and card.back_of != card.id}
    sides = [[faces[face] for face in pair] for pair in pairs if pair <= faces.keys()]
    counts = Counter((min(pair), max(pair)) for pair in sides)
    if len(counts) == PUZZLE_CARDS:
        return tuple(sorted(counts))
    sets, rest = divmod(counts.total(), PUZZLE_CARDS)  # two of a player's cards may be alike
    if rest or not sets or gcd(*counts.values()) % sets:
        return None
    return tuple(card for card in sorted(counts) for _ in range(counts[card] // sets))
