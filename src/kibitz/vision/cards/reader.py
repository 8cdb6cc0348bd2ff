"""Lists the cards that a photo shows, by the names that they were taught under."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from kibitz.inputs import Name
from kibitz.rules.message import Json, Refusal, say
from kibitz.vision.base.deck import Deck
from kibitz.vision.base.drawing import SURE, UNSURE, draw_label, draw_outline
from kibitz.vision.base.finding import Found, find_cards, fitted, identify
from kibitz.vision.base.geometry import as_point, as_quad
from kibitz.vision.base.light import too_dark
from kibitz.vision.base.reference import Reference, size_for
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.photo import Image, Quad
from kibitz.vision.reading import Reading
from kibitz.vision.taught_card import SeenCard, TaughtCard

CARD_PX = 104  # the mean side that cards are compared at; a corner's numeral is then some 10 px high
MAX_POINTS = 1_000_000
TWINS_CHECKED = 4
USUAL_UNLIKENESS = 0.5  # of a card to itself in another photo; a twin that is no further off could be taken for it


class NamedCard(TaughtCard):
    """Several may have one name: two faces of a card, or one card in two lights."""

    name: Name
    points: Annotated[int | float, Field(ge=-MAX_POINTS, le=MAX_POINTS)] | None = None


@dataclass(frozen=True, kw_only=True)
class CardsReading(Reading):
    cards: tuple[SeenCard, ...] = ()

    def findings(self) -> Json:
        return {"cards": [{"centre": _centre(card), "corners": card.corners, **card.content} for card in self.cards]}


class CardsReader:
    def __init__(self, cards: Sequence[NamedCard]) -> None:
        self._cards = tuple(cards)
        self._deck = Deck(len(cards), lambda index: _picture(cards[index]), [card.content() for card in cards])

    def read(self, frame: Image, previous: CardsReading | None = None) -> CardsReading:
        if too_dark(frame):
            return CardsReading(status="unsure", doubt=say("cards_too_dark"))
        cards = tuple(self.cards_in(frame))
        return CardsReading(status="ok" if cards else "empty", cards=cards)

    def cards_in(self, photo: Image, outlines: Sequence[Quad] | None = None) -> list[SeenCard]:
        pyramid = Pyramid(photo)
        if outlines is None:
            return list(map(self._seen, find_cards(self._deck, pyramid)))
        return [self._seen(identify(self._deck, pyramid, np.array(corners))) for corners in outlines]

    def check_cards(self, cards: Sequence[NamedCard]) -> None:
        ids = [card.id for card in self._cards]
        for card in cards:
            index, photo, corners = ids.index(card.id), Pyramid(card.photo.decoded()), np.array(card.corners)
            if card.content() != self._cards[index].content():  # the same picture was given twice
                raise Refusal("cards_alike", one=card.name, other=self._cards[index].name)
            if not (own := fitted(self._deck, photo, index, corners)) or own[0] > 1:
                raise Refusal("cards_no_print", name=card.name)
            for other, turned, _ in self._deck.shortlist(photo, corners, TWINS_CHECKED):
                fit = None if self._deck.are_copies(index, other) else fitted(self._deck, photo, other, turned)
                if fit and fit[0] <= USUAL_UNLIKENESS:
                    raise Refusal("cards_alike", one=card.name, other=self._cards[other].name)

    def draw(self, frame: Image, reading: CardsReading) -> Image:
        picture = frame.copy()
        for card in reading.cards:
            draw_outline(picture, np.array(card.corners), SURE if card.known else UNSURE)
            draw_label(picture, card.content["name"] or "?", np.mean(card.corners, axis=0))
        return picture

    def facts(self) -> Json:
        return {}

    def _seen(self, found: Found) -> SeenCard:
        if found.index is None:
            return SeenCard(as_quad(found.corners), {"name": None}, doubts=(as_point(found.corners.mean(axis=0)),))
        card = self._cards[found.index]
        return SeenCard(as_quad(found.corners), card.content(), card.id)


def _picture(card: NamedCard) -> Image:
    return Reference.cut_from(Pyramid(card.photo.decoded()), card.corners, size_for(card.corners, CARD_PX)).picture


def _centre(card: SeenCard) -> list[int]:
    return [round(value) for value in as_point(np.mean(card.corners, axis=0))]
