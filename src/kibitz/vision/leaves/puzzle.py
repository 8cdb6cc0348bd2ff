"""Learns the five puzzle cards from a photo of their fronts and one of their backs."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import permutations

import numpy as np

from kibitz.rules.leaves.pattern import Pattern, turned
from kibitz.rules.message import Refusal
from kibitz.vision.base.geometry import Array, distances, extent_of, lengths
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.leaves.card import PUZZLE_CARDS, PUZZLE_SIZE, Puzzle
from kibitz.vision.leaves.cards import cards_laid_out
from kibitz.vision.leaves.design import Design
from kibitz.vision.leaves.naming import named
from kibitz.vision.lesson import Photo

MAX_SHIFT = 0.5  # of the distance between the two closest cards; any farther, and a back could be another card's


@dataclass(frozen=True, eq=False)
class _Sides:
    """The puzzle cards in one photo, from left to right."""

    at: Array  # in units of the photo's longer side
    faces: list[Pattern]  # upright
    clear: bool


class TurnedOver:
    """The same cards in two photos."""

    def __init__(self, design: Design, fronts: Photo, backs: Photo) -> None:
        self._fronts, self._backs = _sides_in(fronts, design), _sides_in(backs, design)
        self._order: list[int] = []  # for each front, its back
        if len(self._fronts.faces) == len(self._backs.faces) == PUZZLE_CARDS:
            orders = map(list, permutations(range(PUZZLE_CARDS)))
            self._order = min(orders, key=lambda order: float((self._shifts(order) ** 2).sum()))

    @property
    def puzzle(self) -> Puzzle:
        return tuple((self._fronts.faces[front], self._backs.faces[back]) for front, back in enumerate(self._order))

    def check(self) -> None:
        for what, sides in (("photo", self._fronts), ("backs_photo", self._backs)):
            if len(sides.faces) != PUZZLE_CARDS:
                raise Refusal("leaves_puzzle_count", what=what, found=len(sides.faces))
            if not sides.clear:
                raise Refusal("leaves_puzzle_unclear", what=what)
        closest = distances(self._fronts.at, self._fronts.at)[np.triu_indices(PUZZLE_CARDS, 1)].min()
        if self._shifts(self._order).max() > MAX_SHIFT * closest:
            raise Refusal("leaves_puzzle_moved")
        if all(front in (back, turned(back, 2)) for front, back in self.puzzle):
            raise Refusal("leaves_puzzle_not_turned")

    def _shifts(self, order: list[int]) -> Array:
        return lengths(self._backs.at[order] - self._fronts.at)


def _sides_in(photo: Photo, design: Design) -> _Sides:
    frame = Pyramid(photo.decoded())
    cards = [laid for laid in cards_laid_out(frame, design) if laid.card.style.across == PUZZLE_SIZE]
    cards.sort(key=lambda laid: laid.corners[:, 0].mean())
    faces, clear = [], True
    for laid in cards:
        first, second, third, fourth = leaves = named(laid.card.picture, laid.card.leaves, laid.card.style)
        width, height = extent_of(laid.corners)
        grid = ((first.kinds[0], second.kinds[0]), (third.kinds[0], fourth.kinds[0]))
        faces.append(turned(grid, width > height and design.aspect < 1))
        clear &= all(len(leaf.kinds) == 1 for leaf in leaves)
    return _Sides(np.array([laid.corners.mean(0) for laid in cards]) / max(frame.size), faces, clear)
