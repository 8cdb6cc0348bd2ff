"""Matches and people. Every method that writes has committed when it returns, or has changed nothing."""

from __future__ import annotations

import logging
import tempfile
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from datetime import datetime
from functools import partial
from pathlib import Path
from sqlite3 import Connection
from typing import TypeVar

from kibitz.inputs import writing
from kibitz.rules.message import Message, Refusal, say
from kibitz.scorebook import people, play_index, tables
from kibitz.scorebook.database import Database, Work
from kibitz.scorebook.mender import Mender
from kibitz.scorebook.plays import Measurer, no_measures
from kibitz.scorebook.records import Person, Record, Spelling, new_id
from kibitz.scorebook.restoring import put_waiting, waiting_line
from kibitz.scorebook.steps import step_between
from kibitz.scorebook.sums import changing_sums
from kibitz.scorebook.tables import PEOPLE, Kept

T = TypeVar("T")

NEWEST = 2**62
MAX_PEOPLE = 5000
MOST_IN_STEPS = 32  # matches whose last save is held in memory; any other is written whole once more

log = logging.getLogger(__name__)


class NoSuchMatch(Refusal):
    def __init__(self) -> None:
        super().__init__("no_such_match")


class Scorebook:
    """With no folder, nothing is kept beyond the process."""

    def __init__(
        self, folder: Path | None = None, make_room: Callable[[], None] = lambda: None, measure: Measurer = no_measures
    ) -> None:
        self._folder, self._measure = folder, measure
        self._mender = Mender(folder, measure) if folder else None
        index_matches = partial(tables.index_all, measure=measure)
        self._database = Database(folder and folder / "scorebook.sqlite", self._refill, index_matches, make_room)
        self._saved: dict[str, Record] = {}  # running matches as last saved, from which the next save may be a step
        self._newcomers: dict[str, Person] = {}  # by name in lower case; they are written with their first match
        self._unchecked: Message | None = None

    @property
    def faults(self) -> list[Message]:
        faults = [fault for fault in (self._database.failure, self._database.repair, self._unchecked) if fault]
        return faults + (self._mender.faults if self._mender else [])

    def check(self) -> None:
        """Reads the whole database and every spare copy, and mends each from the other. Play goes on meanwhile."""
        self._database.check()
        if (mender := self._mender) is None:
            return
        self._database.run(mender.compare_people)
        taken = 0
        for match in sorted(self._database.run(lambda db: mender.ids() | set(tables.ids(db)))):
            try:
                with self._database.lock:
                    if self._database.run(partial(mender.compare, match=match)):
                        taken += 1
                        self._saved.pop(match, None)
            except Refusal as refusal:
                if refusal.message.code != "about_file":
                    raise
                self._unchecked = refusal.message
        if taken:
            self._database.repair = say("scorebook_repaired", matches=taken)
        self._database.run(mender.mend_last)

    def close(self) -> None:
        """The running matches are left whole, so that each is in one piece in the database and in its spare."""
        with self._database.lock:
            for record in list(self._saved.values()):
                try:
                    self.save(record)
                except Refusal as refusal:
                    log.warning("A running match stays stored in steps: %s", refusal)
            self._saved.clear()
            self._database.close()

    def save(self, record: Record) -> None:
        """Writes what is new: a step of a running match, or else its sheet and the entries that are lacking."""
        with self._database.lock:
            step = step_between(self._saved[record.id], record) if record.id in self._saved else None
            if step and self._database.run(lambda db: self._put_step(db, record, step)):
                if self._mender and record.id not in self._mender.match_copies.unwritten:
                    self._mender.match_copies.keep_step(record.id, step)
            else:
                self._save_whole(record)
            self._remember(record)
            if self._mender:
                self._mender.match_copies.note_last(record.id)
                # One a save, so that catching up after a full disk never holds up a press.
                self._copy(sorted(self._mender.match_copies.unwritten, key=lambda name: name != record.id)[:1])

    def make_latest(self, match: str) -> None:
        """It becomes the match that the next start resumes."""
        with self._database.lock:
            self._saved.clear()
            self._save_whole(self.match(match), self._database.run(tables.next_number))
            if self._mender:
                self._mender.match_copies.note_last(match)

    def restore(self, listed: Sequence[Person], records: Iterable[Record], merged: Sequence[Spelling] = ()) -> int:
        """Adds a backup's people and matches in one commit, and completes the matches that it has more of.

        `records` come the newest first, and count as older than all that is here. Returns how many were written.
        """
        found = self._database.run(lambda db: people.recognise(db, listed, merged))
        _require_room(len(self.people()) + len(found.people))
        with writing(), tempfile.TemporaryFile(dir=self._folder) as waiting:
            for record in records:
                ours = record.with_players(people.with_ids(record.setup.players, found.ids))
                waiting.write(self._database.run(partial(waiting_line, record=ours, measure=self._measure)))
            waiting.flush()
            with self._database.lock:
                written = self._database.run(lambda db: put_waiting(db, found, waiting, self._measure))
                self._saved.clear()
                if self._mender:
                    self._mender.found_again(written)
        self._copy([PEOPLE, *written])
        return len(written)

    def has(self, match: str) -> bool:
        return self._database.run(lambda db: tables.progress(db, match)) is not None

    def match(self, match: str) -> Record:
        if (kept := self._database.run(lambda db: tables.whole(db, match))) is None:
            raise NoSuchMatch
        return kept.record

    def latest(self) -> Record | None:
        """The match last started or continued at this table; restored and parallel ones do not count."""
        kept = self._database.run(lambda db: tables.whole(db, match) if (match := tables.latest_id(db)) else None)
        return kept.record if kept else None

    def open_pads(self, before: int = NEWEST, limit: int = 20) -> list[tuple[int, Record]]:
        """Like `history`, but only the unfinished matches that are played beside the table."""
        return self._database.run(lambda db: tables.open_parallel(db, before, limit))

    def read(self, query: Work[T]) -> T:
        """For the questions of statistics.py and search.py."""
        return self._database.run(query)

    def history(self, before: int = NEWEST, limit: int = 20) -> list[tuple[int, Record]]:
        """Numbered matches without their entries, the newest first. The order does not depend on the clock."""
        return self._database.run(lambda db: tables.headings(db, before, limit))

    def headings(self) -> Iterable[Record]:
        """The whole history, a page at a time, so that a long export never holds up a press."""
        page = self.history()
        while page:
            yield from (record for _, record in page)
            page = self.history(before=page[-1][0])

    def delete(self, match: str) -> None:
        with self._database.lock:
            if not self.has(match):
                raise NoSuchMatch
            # The spare goes first, or a cut in between would pass for damage.
            with self._mender.match_copies.deleting(match) if self._mender else nullcontext():
                self._database.run(lambda db: tables.delete(db, match))
            self._saved.clear()
            if self._mender:
                self._mender.forget(match)

    def people(self) -> list[Person]:
        return self._database.run(people.everyone)

    def spellings(self) -> list[Spelling]:
        return self._database.run(people.spellings)

    def person(self, person: str) -> Person:
        """An id that has been merged gives the person that it has become."""
        if (found := self._database.run(lambda db: people.with_id(db, person))) is None:
            raise Refusal("no_such_person")
        return found

    def person_named(self, name: str) -> Person:
        """The person of that name, in any letter case; or else a new one, who is kept once a match names them."""
        with self._database.lock:
            if person := self._named(name) or self._newcomers.get(name.casefold()):
                return person
            _require_room(len(self.people()) + len(self._newcomers) + 1)
            return self._newcomers.setdefault(name.casefold(), Person(id=new_id(), name=name))

    def present_name(self, name: str) -> str:
        """A spelling that has been merged stands for the person's name."""
        person = self._named(name)
        return person.name if person and person.name.casefold() != name.casefold() else name

    def rename(self, person: str, name: str) -> None:
        with self._database.lock:
            self._unmerged(person)
            namesake = self._named(name)
            if namesake and namesake.id != person and namesake.name.casefold() == name.casefold():
                raise Refusal("name_taken", name=name, person=namesake.id)
            self._change_people(lambda db: people.rename(db, person, name))

    def merge(self, person: str, into: str) -> None:
        """The first one's plays, id and name go to the second. Two who have sat in one match are two people."""

        def change(db: Connection) -> None:
            if (together := play_index.last_together(db, gone.id, kept.id)) is not None:
                date = f"{datetime.fromtimestamp(together):%Y-%m-%d}"
                raise Refusal("merge_sat_together", name=gone.name, other=kept.name, date=date)
            people.merge(db, gone, kept.id)
            tables.follow_merges(db, self._measure)

        with self._database.lock:
            gone, kept = self.person(person), self.person(into)
            if gone == kept:  # as when the request is repeated
                return
            self._unmerged(person)
            self._change_people(change)

    def forget(self, person: str) -> None:
        """Their sheets stay, under the name that they had last."""

        def change(db: Connection) -> list[str]:
            written = tables.settle_names(db, person, self._measure)
            people.delete(db, person)
            return written

        with self._database.lock:
            self._unmerged(person)
            written = self._change_people(change)
            self._saved.clear()
        self._copy(written)

    def _put_step(self, db: Connection, record: Record, step: str) -> bool:
        """False if the database has been rebuilt since the last save, so that the step may not fit."""
        if fits := record.id in self._saved:
            tables.put_step(db, record.id, len(record.entries), step)
        return fits

    def _remember(self, record: Record) -> None:
        self._saved.pop(record.id, None)
        if not record.standing.over:
            self._saved[record.id] = record
        if len(self._saved) > MOST_IN_STEPS:
            del self._saved[next(iter(self._saved))]

    def _save_whole(self, record: Record, number: int | None = None) -> None:
        players = {player.person for player in record.setup.players}
        newcomers = [person for person in self._newcomers.values() if person.id in players]
        self._newcomers = {name: person for name, person in self._newcomers.items() if person.id not in players}

        def put(db: Connection) -> Kept:
            stored = tables.progress(db, record.id)
            entries_stored = stored.entries if stored else 0
            if not tables.leads_to(db, record, entries_stored):  # a backup has completed it this instant
                raise Refusal("page_outdated")
            tables.put_people(db, newcomers)
            with changing_sums(db) as sums:
                return Kept(
                    *tables.put(db, sums, tables.rows_of(record, self._measure, entries_stored), number), record
                )

        kept = self._database.run(put)
        self._copy([PEOPLE] if newcomers else [])
        if self._mender:
            self._mender.keep(kept)

    def _copy(self, names: Iterable[str]) -> None:
        """Brings spares up to a commit, which stands even if that fails."""
        for name in names:
            try:
                if self._mender:
                    self._database.run(partial(self._mender.copy, name=name))
            except Refusal as refusal:
                log.warning("The spare copy %s waits for the next start: %s", name, refusal)

    def _named(self, name: str) -> Person | None:
        return self._database.run(people.by_name).get(name.casefold())

    def _unmerged(self, person: str) -> None:
        """A page from before a merge must not change the person that the id has become."""
        if self.person(person).id != person:
            raise Refusal("no_such_person")

    def _change_people(self, change: Work[T]) -> T:
        def revised(db: Connection) -> T:
            tables.revise(db, PEOPLE)
            return change(db)

        result = self._database.run(revised)
        self._copy([PEOPLE])
        return result

    def _refill(self, db: Connection, damaged: Path | None) -> int | None:
        self._saved.clear()
        return self._mender.refill(db, damaged) if self._mender else None


def _require_room(count: int) -> None:
    if count > MAX_PEOPLE:
        raise Refusal("too_many_people", most=MAX_PEOPLE)
