"""A plain file for each match and one for the people, from which a damaged database is rebuilt."""

from __future__ import annotations

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import ValidationError

from kibitz.inputs import Model
from kibitz.scorebook.records import Id, Person, Record

PEOPLE = "people"
LAST = "last"
M = TypeVar("M", bound=Model)

log = logging.getLogger(__name__)


class _Match(Model):
    version: Literal[1] = 1
    number: int
    match: Record


class _People(Model):
    version: Literal[1] = 1
    people: tuple[Person, ...]


class _Last(Model):
    version: Literal[1] = 1
    match: Id


class Spares:
    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._last: str | None = None

    def keep_match(self, number: int, record: Record) -> None:
        self._write(record.id, _Match(number=number, match=record))
        if record.id != self._last:
            self._write(LAST, _Last(match=record.id))
            self._last = record.id

    def last(self) -> Record | None:
        """The match that was written last, found without going through them all."""
        spares = (spare for last in self._read(LAST, _Last) for spare in self._read(last.match, _Match))
        return next((spare.match for spare in spares), None)

    def keep_people(self, people: Sequence[Person]) -> None:
        self._write(PEOPLE, _People(people=tuple(people)))

    def drop_match(self, match: str) -> None:
        if self._folder:
            (self._folder / f"{match}.json").unlink(missing_ok=True)

    def matches(self) -> Iterator[tuple[int, Record]]:
        return ((spare.number, spare.match) for spare in self._read("?" * 16, _Match))

    def people(self) -> list[Person]:
        return [person for spare in self._read(PEOPLE, _People) for person in spare.people]

    def _write(self, name: str, spare: Model) -> None:
        """Not synced, since the database is what outlasts a power cut; and a failure here must not fail a commit."""
        if self._folder is None:
            return
        try:
            self._folder.mkdir(exist_ok=True)
            (draft := self._folder / "draft").write_text(spare.model_dump_json(), encoding="utf-8")
            draft.replace(self._folder / f"{name}.json")
        except OSError as error:
            log.warning("The spare copy %s was not written: %s", name, error)

    def _read(self, pattern: str, kind: type[M]) -> Iterator[M]:
        for path in self._folder.glob(f"{pattern}.json") if self._folder else ():
            try:
                yield kind.model_validate_json(path.read_bytes())
            except (OSError, ValidationError) as error:
                log.error("The spare copy %s cannot be read: %s", path, error)
