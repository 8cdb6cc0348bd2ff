"""Reads a deck file: cards that the owner has laid out, photographed and confirmed."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from kibitz.inputs import Model, validated
from kibitz.rules.message import Json, Refusal
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.lesson import LessonPhoto
from kibitz.vision.taught_card import TaughtCard

MAX_CARDS = 200


class _Deck(Model):
    cards: Annotated[list[Json], Field(min_length=1)]
    photo: Any = None  # of the cards that name none of their own


class _Photographed(Model):
    photo: LessonPhoto


def cut_out_cards(kind: type[TaughtCard], document: Json, folder: Path | None) -> list[TaughtCard]:
    """In the file's order. Only one photo is held decoded at a time, and each is decoded for all its cards."""
    deck = validated(_Deck, document)
    if len(deck.cards) > MAX_CARDS:
        raise Refusal("too_many_cards", most=MAX_CARDS)
    sources = [card.get("photo", deck.photo) for card in deck.cards]
    done: dict[int, TaughtCard] = {}
    photo = pyramid = None
    for index in sorted(range(len(sources)), key=lambda index: sources.index(sources[index])):
        try:
            if photo is None or pyramid is None or sources.index(sources[index]) == index:
                named = {} if sources[index] is None else {"photo": sources[index]}
                photo = validated(_Photographed, named, folder).photo
                pyramid = Pyramid(photo.decoded())
            done[index] = validated(kind, deck.cards[index] | {"photo": photo}).cut_out(pyramid)
        except Refusal as refusal:
            raise Refusal("about_card", number=index + 1, cause=refusal.message.as_json()) from refusal
    return [done[index] for index in range(len(sources))]
