"""Keeps the database and its spare copies alike: the later copy mends the other, and what both lack is named."""

from __future__ import annotations

import logging
import sqlite3
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from sqlite3 import Connection
from typing import TypeVar

from kibitz.rules.message import Message, say
from kibitz.scorebook import people, tables
from kibitz.scorebook.database import DamagedRow
from kibitz.scorebook.match_copies import MatchCopies, SparePeople
from kibitz.scorebook.plays import Measurer
from kibitz.scorebook.records import Person
from kibitz.scorebook.roll import Roll
from kibitz.scorebook.schema import make_readable
from kibitz.scorebook.sums import changing_sums
from kibitz.scorebook.tables import PEOPLE, Kept

T = TypeVar("T")

MOST_NAMED = 50  # matches in one fault on the page; the log names them all

log = logging.getLogger(__name__)


class Mender:
    """Its caller holds the database's lock."""

    def __init__(self, folder: Path, measure: Measurer) -> None:
        self._measure = measure
        self.match_copies, self.roll = MatchCopies(folder / "spares"), Roll(folder / "roll")
        self._deleted: set[str] = set()  # since the start; the check may have listed them before
        self._lost: dict[str, Message] = {}
        self._cut_short: dict[str, Message] = {}

    @property
    def faults(self) -> list[Message]:
        losses = {"matches_lost": list(self._lost.values()), "matches_cut_short": list(self._cut_short.values())}
        return [
            say(code, count=len(names), matches=[name.as_json() for name in names[:MOST_NAMED]])
            for code, names in losses.items()
            if names
        ]

    def refill(self, db: Connection, damaged: Path | None) -> int | None:
        """For a database that has just been opened. Returns how many matches it lacked; None if it lacked nothing.

        SQLite drops the commits behind a damaged spot of its write-ahead log in silence. They include the last one,
        so a start need not read every spare before play goes on.
        """
        was_empty = not db.execute("SELECT 1 FROM matches UNION ALL SELECT 1 FROM people LIMIT 1").fetchone()
        took_people = self._take_people(db, was_empty)
        last = self.match_copies.last()
        recent = filter(None, {last, tables.latest_id(db)})
        if not (was_empty or took_people) and last and all(self._is_up_to_date(db, match) for match in recent):
            return None
        known = self.ids() | set(_salvaged(damaged, tables.ids) or ())
        taken = sum(self._take_match(db, match, self._best_copy(match, damaged)) for match in sorted(known))
        if was_empty and (self.match_copies.people() is None or self.match_copies.is_behind(PEOPLE)):
            _add_strangers(db, _salvaged(damaged, people.everyone) or _players(db))
            people.add(db, (), _salvaged(damaged, people.spellings) or ())
            tables.follow_merges(db, self._measure)
        return taken if taken or took_people else None

    def ids(self) -> set[str]:
        return self.match_copies.ids() | self.roll.ids()

    def compare(self, db: Connection, match: str) -> bool:
        """Mends whichever copy of the match lags. True if that was the database's."""
        stored, spare = tables.progress(db, match), self.match_copies.match(match)
        if self._take_match(db, match, spare):
            return True
        if stored is None:
            self._close_case(match)
        elif spare and spare.progress == stored and not self.match_copies.is_behind(match):
            self.roll.add(spare.record)
        else:
            self.copy(db, match)
        return False

    def compare_people(self, db: Connection) -> None:
        spare, stored = self.match_copies.people(), _stored_people(db)
        is_alike = spare and {*spare.people, *spare.spellings} == {*stored.people, *stored.spellings}
        if not is_alike or self.match_copies.is_behind(PEOPLE):
            self.copy(db, PEOPLE)

    def mend_last(self, db: Connection) -> None:
        """Without a last write to look at, every start would read all spares."""
        last = self.match_copies.last()
        if (last is None or tables.progress(db, last) is None) and (matches := tables.ids(db)):
            self.match_copies.note_last(matches[0])

    def copy(self, db: Connection, name: str) -> None:
        """Writes the spare of a match, or of the people, from the database."""
        if name == PEOPLE:
            self.match_copies.keep_people(_stored_people(db))
        elif kept := tables.whole(db, name):
            self.keep(kept)

    def keep(self, kept: Kept) -> None:
        self.roll.add(kept.record)
        self.match_copies.keep_match(kept)

    def found_again(self, matches: list[str]) -> None:
        for match in matches:
            self._deleted.discard(match)
            self._lost.pop(match, None)
            self._cut_short.pop(match, None)

    def forget(self, match: str) -> None:
        """For a match that the owner has deleted. What cannot be removed now goes at the next start."""
        self._deleted.add(match)
        try:
            self.roll.strike(match)
            self.match_copies.drop(match)
        except OSError as error:
            log.warning("Traces of the deleted match %s stay: %s", match, error)

    def _was_deleted(self, match: str) -> bool:
        return match in self._deleted or self.match_copies.is_deleted(match)

    def _close_case(self, match: str) -> None:
        """A loss is named until the next start, and not for ever."""
        if not self._was_deleted(match):
            self.match_copies.set_aside(match)
        self.forget(match)

    def _is_up_to_date(self, db: Connection, match: str) -> bool:
        spare, stored = self.match_copies.match(match), tables.progress(db, match)
        return spare is not None and stored is not None and stored >= spare.progress

    def _best_copy(self, match: str, damaged: Path | None) -> Kept | None:
        """The damaged file is trusted only with what the spares lack."""
        spare = self.match_copies.match(match)
        if (spare and not self.match_copies.is_behind(match)) or self.match_copies.is_deleted(match):
            return spare
        salvaged = _salvaged(damaged, partial(tables.whole, match=match))
        if salvaged is None or (spare and spare.progress >= salvaged.progress):
            return spare
        self.keep(salvaged)
        return salvaged

    def _take_match(self, db: Connection, match: str, copy: Kept | None) -> bool:
        stored = tables.progress(db, match)
        if copy is None and stored is None and not self._was_deleted(match):
            self._note(self._lost, match, "is lost")
        if copy is None or (stored and stored >= copy.progress):
            return False
        with changing_sums(db) as sums:
            tables.put(db, sums, tables.rows_of(copy.record, self._measure), copy.number, copy.revision)
        if self.match_copies.is_behind(match):
            self._note(self._cut_short, match, "may lack its last entries")
        return True

    def _note(self, losses: dict[str, Message], match: str, how: str) -> None:
        if match not in losses:
            losses[match] = self.roll.describe(match)
            log.error("The match %s %s", losses[match].values, how)

    def _take_people(self, db: Connection, was_empty: bool) -> bool:
        spare = self.match_copies.people()
        if spare is None or not (spare.revision > tables.revision_of(db, PEOPLE) or (was_empty and spare.people)):
            return False
        db.execute("DELETE FROM people")
        db.execute("DELETE FROM spellings")
        people.add(db, spare.people, spare.spellings)
        tables.follow_merges(db, self._measure)
        tables.revise(db, PEOPLE, spare.revision)
        return True


def _stored_people(db: Connection) -> SparePeople:
    revision = tables.revision_of(db, PEOPLE)
    return SparePeople(revision=revision, people=tuple(people.everyone(db)), spellings=tuple(people.spellings(db)))


def _players(db: Connection) -> list[Person]:
    """Everybody who is on a sheet, under their latest name."""
    records = (kept.record for match in tables.ids(db) if (kept := tables.whole(db, match)))
    return [Person(id=p.person, name=p.name) for record in records for p in record.setup.players if p.person and p.name]


def _add_strangers(db: Connection, strangers: list[Person]) -> None:
    names = {person.name.casefold() for person in people.everyone(db)}
    for person in strangers:
        if person.name.casefold() not in names:
            names.add(person.name.casefold())
            people.add(db, [person])


def _salvaged(damaged: Path | None, read: Callable[[Connection], T]) -> T | None:
    if damaged is None:
        return None
    try:
        with closing(sqlite3.connect(f"{damaged.absolute().as_uri()}?mode=ro", uri=True)) as db:
            db.text_factory = bytes.decode  # as in the database: no row is quoted in an error
            make_readable(db)
            return read(db)
    except (sqlite3.DatabaseError, DamagedRow, ValueError, TypeError) as error:
        log.warning("%s does not give back what was asked of it: %s", damaged.name, error)
        return None
