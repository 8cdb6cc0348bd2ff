"""Reflection's pages of the practice kit."""

from __future__ import annotations

from collections.abc import Iterator

from kibitz.rules.message import say
from kibitz.simulator.paint import WHITE, Canvas, Colour
from kibitz.simulator.reflection.art import card_picture
from kibitz.simulator.reflection.design import Design
from kibitz.simulator.sheet import PRINT_PX_PER_MM, Cutout, Sheet, folded

FACES = 12  # enough for a match of ten rounds; number 0 is the one that was taught


def _token(design: Design, colour: Colour) -> Cutout:
    canvas = Canvas((2 * design.token_radius + 2,) * 2, PRINT_PX_PER_MM, WHITE)
    canvas.disc((0, 0), design.token_radius, colour)
    return Cutout(canvas.image)


def sheets(design: Design) -> Iterator[Sheet]:
    for index, front in enumerate(range(1, FACES, 2)):
        card = folded(*(card_picture(design, design.card(number), PRINT_PX_PER_MM) for number in (front, front + 1)))
        tokens = [_token(design, colour) for _, colour in design.tokens[index : index + 1] for _ in range(2)]
        yield Sheet(say("kit_reflection_card", number=index + 1), [card, *tokens])
