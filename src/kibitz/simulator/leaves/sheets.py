"""Bunte Blätter's pages of the practice kit."""

from __future__ import annotations

from collections.abc import Iterator

from kibitz.rules.message import say
from kibitz.simulator.leaves.art import pattern_picture, puzzle_picture
from kibitz.simulator.leaves.design import DIVIDERS, Design
from kibitz.simulator.sheet import PRINT_PX_PER_MM, Cutout, Sheet, folded

PATTERN_CARDS = 10  # four players can need nine


def _pattern_card(design: Design, index: int) -> Cutout:
    return folded(*(pattern_picture(design, design.pattern(2 * index + side), PRINT_PX_PER_MM) for side in (1, 2)))


def sheets(design: Design) -> Iterator[Sheet]:
    for seat, divider in enumerate(DIVIDERS):
        own = [
            folded(*(puzzle_picture(design, side, divider, PRINT_PX_PER_MM) for side in card)) for card in design.cards
        ]
        yield Sheet(say("kit_leaves_set", number=seat + 1), [*own, _pattern_card(design, seat)])
    yield Sheet(say("kit_leaves_patterns"), [_pattern_card(design, n) for n in range(len(DIVIDERS), PATTERN_CARDS)])
