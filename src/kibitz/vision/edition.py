"""An edition is its lessons, photos included. It is learnt anew when opened, so better vision needs no migration."""

from __future__ import annotations

import json
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, field_validator

from kibitz.inputs import MEGABYTE, Model, Name, Word, blaming, check_version, parse_json, read_bytes, validated
from kibitz.rules import GAMES
from kibitz.rules.message import Json, Refusal
from kibitz.vision.lesson import Lesson
from kibitz.vision.reading import Reader, sight_of

FORMAT = "kibitz-edition"
VERSION = 1
MAX_EDITION_BYTES = 48 * MEGABYTE
MAX_LESSONS = 8


class _Heading(Model):
    game: Word
    name: Name

    @field_validator("game")
    @classmethod
    def _known(cls, game: str) -> str:
        if game not in GAMES:
            raise ValueError(f"should be one of {', '.join(GAMES)}")
        return game


class _Stored(_Heading):
    lessons: Annotated[list[Json], Field(min_length=1, max_length=MAX_LESSONS)]


@dataclass(frozen=True)
class Edition:
    game: str
    name: str
    lessons: tuple[Lesson, ...]

    @cached_property
    def reader(self) -> Reader[Any]:
        return sight_of(self.game).learn(self.lessons)

    def checked(self) -> Edition:
        """Learns now, so that lessons which cannot work are refused now."""
        _ = self.reader
        return self

    def renamed(self, name: str) -> Edition:
        return replace(self, name=name)

    def encoded(self) -> bytes:
        lessons = [lesson.model_dump(mode="json", by_alias=True, exclude_none=True) for lesson in self.lessons]
        document = {"format": FORMAT, "version": VERSION, "game": self.game, "name": self.name, "lessons": lessons}
        data = json.dumps(document).encode()
        if len(data) > MAX_EDITION_BYTES:
            raise Refusal("file_too_large", megabytes=MAX_EDITION_BYTES // MEGABYTE)
        return data


def teach(document: Any, folder: Path | None = None, onto: Edition | None = None) -> Edition:
    """Learns from the contents of a teach file; with `onto`, as a further lesson of that edition."""
    check_version(document, VERSION)
    heading = validated(_Heading, document)
    lesson = validated(sight_of(heading.game).lesson, document, folder)
    if onto is None:
        return Edition(heading.game, heading.name, (lesson,)).checked()
    if onto.game != heading.game:
        raise Refusal("edition_of_other_game", edition=onto.game, game=heading.game)
    if len(onto.lessons) >= MAX_LESSONS:
        raise Refusal("too_many_lessons", most=MAX_LESSONS)
    return replace(onto, lessons=(*onto.lessons, lesson)).checked()


def decode_edition(data: bytes) -> Edition:
    document = parse_json(data)
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise Refusal("not_an_edition")
    check_version(document, VERSION)
    stored = validated(_Stored, document)
    lessons = tuple(validated(sight_of(stored.game).lesson, lesson) for lesson in stored.lessons)
    return Edition(stored.game, stored.name, lessons).checked()


def teach_from_file(path: Path, onto: Edition | None = None) -> Edition:
    with blaming(path):
        return teach(parse_json(read_bytes(path, MAX_EDITION_BYTES)), path.parent, onto)


def load_edition(path: Path) -> Edition:
    with blaming(path):
        return decode_edition(read_bytes(path, MAX_EDITION_BYTES))
