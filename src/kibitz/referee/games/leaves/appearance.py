"""One card's time at the middle: its clearest view, and what the table has said that it shows."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from kibitz.referee.games.leaves.comparison import ANOTHER_CARD, compare, unlike
from kibitz.rules.leaves.pattern import Pattern, turned
from kibitz.vision.leaves.card import as_rows
from kibitz.vision.leaves.reading import Leaves
from kibitz.vision.photo import Image, Quad
from kibitz.vision.taught_card import SeenCard

ANOTHER_GUESS = 6  # leaves in which two guesses differ; for two cards it is about nine


@dataclass(frozen=True)
class View:
    frame: Image
    card: SeenCard
    leaves: Leaves  # as they were read, or guessed


class Appearance:
    def __init__(self, since: float, view: View) -> None:
        self.since, self.view = since, view
        self.confirmed: Leaves | None = None  # lying as in the view

    @property
    def card(self) -> SeenCard:
        if self.confirmed is None:
            return self.view.card
        return replace(self.view.card, content={"rows": as_rows(self.confirmed.rows)}, doubts=())

    def is_replaced_by(self, seen: View, played: bool) -> bool:
        """Once it is `played`, the next card may come at any time, and may be its near twin."""
        own, leaves = self.view, seen.leaves
        is_clear = leaves.certain and not seen.card.covered
        fewest = 1 if played and is_clear else ANOTHER_CARD
        if self.confirmed and unlike(self.confirmed.rows, leaves.rows) < fewest:
            return False
        if len(compare(own.leaves, leaves).differing) >= fewest:
            return True
        return not (own.card.covered or seen.card.covered) and unlike(own.leaves.rows, leaves.rows) >= ANOTHER_GUESS

    def see(self, seen: View) -> None:
        if (seen.card.covered, seen.leaves.doubts) <= (self.view.card.covered, self.view.leaves.doubts):
            before, self.view = self.view, seen
            if self.confirmed:
                self.confirm(self.confirmed.rows, before.card.corners)

    def confirm(self, rows: Pattern, corners: Quad) -> None:
        """The rows are read from the first of these corners, which need not be the view's first."""
        own = self.view.leaves
        apart = [np.abs(np.roll(corners, quarters, axis=0) - own.corners).sum() for quarters in range(4)]
        kinds = tuple(tuple((kind,) for kind in row) for row in turned(rows, int(np.argmin(apart))))
        self.confirmed = replace(own, kinds=kinds)
