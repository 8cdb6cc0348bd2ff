"""Lays out any moment of a game of Reflection."""

from __future__ import annotations

from collections.abc import Mapping

from kibitz.rules.reflection.card import Card
from kibitz.simulator import things
from kibitz.simulator.paint import rotated
from kibitz.simulator.reflection.art import CORNER_MM, card_picture, token
from kibitz.simulator.reflection.design import Design
from kibitz.simulator.things import CARD_MM, MIDDLE, Pose, Thing
from kibitz.vision.photo import Point


def home(design: Design, name: str) -> Pose:
    """Where a token waits: the first at the picture's bottom, the others clockwise."""
    x, y = rotated((0, 0.39 * design.span), 90 * list(dict(design.tokens)).index(name) + 8)
    return Pose((x, y))


def lying_card(design: Design, card: Card, pose: Pose, cards: int = 1) -> Thing:
    return things.card(card_picture(design, card), design.size, CORNER_MM, cards * CARD_MM).placed(pose)


def pack(design: Design, top: Card, bearing: float = 215, turn: float = 8) -> Thing:
    x, y = rotated((1.75 * max(design.size), 0), bearing)
    return lying_card(design, top, Pose((x, y), turn), cards=20)


def standing_token(design: Design, name: str, pose: Pose) -> Thing:
    return token(design, dict(design.tokens)[name]).placed(pose, CARD_MM)


def stage(
    design: Design, card: Card | None, tokens: Mapping[str, int | Point] | None = None, pose: Pose = MIDDLE
) -> list[Thing]:
    """A token stands on a number, or at a point in mm from the card's centre. The others wait at home."""
    staged = [lying_card(design, card, pose)] if card else []
    for name, _ in design.tokens:
        place = (tokens or {}).get(name)
        on_card = design.number_at(place) if isinstance(place, int) else place
        staged.append(standing_token(design, name, home(design, name) if on_card is None else pose.then(on_card)))
    return staged
