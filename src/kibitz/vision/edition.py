"""An edition holds what the owner taught: lessons with their photos, and cards.

The reader is made from them whenever the edition is opened, so better vision needs no migration.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, cast

from pydantic import Field, field_validator

from kibitz.inputs import (
    MEGABYTE,
    Invalid,
    Model,
    Name,
    Word,
    bad_value,
    blaming,
    check_version,
    parse_json,
    read_bytes,
    validated,
)
from kibitz.rules import GAMES
from kibitz.rules.message import Json, Refusal, say
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.card_transfer import transferred
from kibitz.vision.deck_file import MAX_CARDS, cut_out_cards
from kibitz.vision.lesson import Lesson
from kibitz.vision.reading import DeckReader, Reader, sight_of
from kibitz.vision.taught_card import TaughtCard

FORMAT = "kibitz-edition"
VERSION = 2
TEACH_FILE_VERSION = 1
EDITION_GAMES = (*GAMES, "cards")
MAX_EDITION_BYTES = 48 * MEGABYTE
MAX_LESSONS = 8


class _Heading(Model):
    game: Word
    name: Name

    @field_validator("game")
    @classmethod
    def _known(cls, game: str) -> str:
        if game not in EDITION_GAMES:
            raise Invalid("value_not_among", choices=list(EDITION_GAMES))
        return game


class _Stored(_Heading):
    lessons: Annotated[list[Json], Field(max_length=MAX_LESSONS)]
    cards: Annotated[list[Json], Field(max_length=MAX_CARDS)] = Field(default=[])


@dataclass(frozen=True)
class Edition:
    game: str
    name: str
    lessons: tuple[Lesson, ...]
    cards: tuple[TaughtCard, ...] = ()

    @cached_property
    def reader(self) -> Reader[Any]:
        return sight_of(self.game).learn(self.lessons, self.cards)

    def checked(self) -> Edition:
        """Learns now, so that lessons which cannot work are refused now."""
        _ = self.reader
        return self

    def renamed(self, name: str) -> Edition:
        return replace(self, name=name)

    @property
    def deck_reader(self) -> DeckReader[Any]:
        card_kind(self.game)
        return cast("DeckReader[Any]", self.reader)

    def with_lesson(self, lesson: Lesson) -> Edition:
        if len(self.lessons) >= MAX_LESSONS:
            raise Refusal("too_many_lessons", most=MAX_LESSONS)
        edition = replace(self, lessons=(*self.lessons, lesson)).checked()
        if check := sight_of(self.game).check:
            check(edition.reader, lesson)
        return edition

    def with_cards(self, cards: Sequence[TaughtCard]) -> Edition:
        """A card that has the id of a learnt one takes its place."""
        by_id = {card.id: card for card in (*self.cards, *cards)}
        if len(by_id) > MAX_CARDS:
            raise Refusal("too_many_cards", most=MAX_CARDS)
        edition = replace(self, cards=tuple(by_id.values()))
        edition.deck_reader.check_cards(cards)
        return edition

    def card(self, identity: str | None) -> TaughtCard:
        for card in self.cards:
            if card.id == identity:
                return card
        raise Refusal("no_such_card")

    def identified(self, cards: Sequence[TaughtCard]) -> list[TaughtCard]:
        """Gives each card that is known by its picture the id of the learnt one, so that it is not learnt twice."""
        learnt = {card.id for card in self.cards}

        def identity(card: TaughtCard) -> str | None:
            if not learnt or card.id in learnt:
                return card.id
            seen = self.deck_reader.cards_in(card.photo.decoded(), [card.corners])
            return next((one.known for one in seen if one.known), card.id)

        return [card.model_copy(update={"id": identity(card)}) for card in cards]

    def with_card_edited(self, identity: str, fields: Json) -> Edition:
        """The fields' points are pixels of the card's own picture."""
        old = self.card(identity)
        given = {"corners": old.corners, **old.content(), **fields, "photo": old.photo, "id": old.id}
        new = validated(card_kind(self.game), given)
        return self.with_cards([new if new.corners == old.corners else new.cut_out(Pyramid(old.photo.decoded()))])

    def with_content_of(self, card: TaughtCard) -> Edition:
        """The learnt card of that id keeps its picture."""
        old = self.card(card.id)
        return self.with_card_edited(str(old.id), _fields(transferred(card, Pyramid(old.photo.decoded()), old.corners)))

    def without_card(self, identity: str) -> Edition:
        gone = self.card(identity)
        return replace(self, cards=tuple(card for card in self.cards if card is not gone))

    def encoded(self) -> bytes:
        heading = {"format": FORMAT, "version": VERSION, "game": self.game, "name": self.name}
        data = json.dumps(heading | {"lessons": _as_json(self.lessons), "cards": _as_json(self.cards)}).encode()
        if len(data) > MAX_EDITION_BYTES:
            raise Refusal("file_too_large", megabytes=MAX_EDITION_BYTES // MEGABYTE)
        return data


def _fields(card: TaughtCard) -> Json:
    return {"corners": card.corners, **card.content()}


def _as_json(parts: Sequence[Model]) -> list[Json]:
    return [part.model_dump(mode="json", by_alias=True, exclude_none=True) for part in parts]


def teach(document: Any, folder: Path | None = None, onto: Edition | None = None) -> Edition:
    """Learns from the contents of a teach file or a deck file; with `onto`, as an addition to that edition."""
    check_version(document, TEACH_FILE_VERSION)
    heading = validated(_Heading, document)
    if onto and onto.game != heading.game:
        raise Refusal("edition_of_other_game", edition=onto.game, game=heading.game)
    edition, lesson = onto or Edition(heading.game, heading.name, ()), sight_of(heading.game).lesson
    # Unknown keys are ignored, so a lesson may have a note that is called `cards`.
    is_deck = isinstance(document.get("cards"), list) and "corners" not in document and "backs_photo" not in document
    if lesson and not is_deck:
        return edition.with_lesson(validated(lesson, document, folder))
    kind = card_kind(heading.game)
    if lesson and not edition.lessons:
        raise Refusal("deck_before_lesson")
    return edition.with_cards(cut_out_cards(kind, document, folder))


def decode_edition(data: bytes) -> Edition:
    document = parse_json(data)
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise Refusal("not_an_edition")
    check_version(document, VERSION)
    stored = validated(_Stored, document)
    kind = sight_of(stored.game).lesson
    if kind and not stored.lessons:
        raise bad_value("lessons", say("value_too_few", limit=1))
    lessons = tuple(validated(kind, lesson) for lesson in stored.lessons) if kind else ()
    cards = tuple(validated(card_kind(stored.game), card) for card in stored.cards)
    if len({card.id for card in cards} - {None}) < len(cards):
        raise bad_value("cards", say("value_id_twice"))
    return Edition(stored.game, stored.name, lessons, cards).checked()


def card_kind(game: str) -> type[TaughtCard]:
    kind = sight_of(game).card
    if kind is None:
        raise Refusal("game_without_cards", game=game)
    return kind


def teach_from_file(path: Path, onto: Edition | None = None) -> Edition:
    with blaming(path):
        return teach(parse_json(read_bytes(path, MAX_EDITION_BYTES)), path.parent, onto)


def load_edition(path: Path) -> Edition:
    with blaming(path):
        return decode_edition(read_bytes(path, MAX_EDITION_BYTES))
