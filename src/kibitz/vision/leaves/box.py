"""All that was learnt of the owner's box."""

from __future__ import annotations

from collections.abc import Sequence

from kibitz.vision.leaves.card import LeavesCard
from kibitz.vision.leaves.design import Design
from kibitz.vision.leaves.faces import Faces


class Box:
    def __init__(self, design: Design, cards: Sequence[LeavesCard]) -> None:
        self.design = design
        self.patterns, self.puzzles = Faces(cards, design.pattern), Faces(cards, design.puzzle)
