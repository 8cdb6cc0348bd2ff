"""Matches and people. Every method that writes has committed when it returns, or has changed nothing."""

from __future__ import annotations

import json
import logging
import tempfile
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from sqlite3 import Connection
from typing import IO

from kibitz.inputs import writing
from kibitz.rules.message import Json, Message, Refusal, say
from kibitz.scorebook import tables
from kibitz.scorebook.database import Database
from kibitz.scorebook.mender import Mender
from kibitz.scorebook.records import Person, Record, new_id
from kibitz.scorebook.steps import step_between
from kibitz.scorebook.tables import PEOPLE, Kept, Rows

NEWEST = 2**62
MAX_PEOPLE = 5000

log = logging.getLogger(__name__)


class NoSuchMatch(Refusal):
    def __init__(self) -> None:
        super().__init__("no_such_match")


class Scorebook:
    """With no folder, nothing is kept beyond the process."""

    def __init__(self, folder: Path | None = None, make_room: Callable[[], None] = lambda: None) -> None:
        self._folder, self._mender = folder, Mender(folder) if folder else None
        self._database = Database(folder and folder / "scorebook.sqlite", self._refill, make_room)
        self._saved: Record | None = None  # the last one, which the next may be a mere step from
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
                        taken, self._saved = taken + 1, None
            except Refusal as refusal:
                if refusal.message.code != "about_file":
                    raise
                self._unchecked = refusal.message
        if taken:
            self._database.repair = say("scorebook_repaired", matches=taken)
        self._database.run(mender.mend_last)

    def close(self) -> None:
        """A running match is left whole, so that an earlier kibitz, which knows no steps, shows its sheet too."""
        with self._database.lock:
            if self._saved and not self._saved.standing.over:
                try:
                    self.save(self._saved)
                except Refusal as refusal:
                    log.warning("The running match stays stored in steps: %s", refusal)
            self._saved = None
            self._database.close()

    def save(self, record: Record) -> None:
        """Writes what is new: a step of a running match, or else its sheet and the entries that are lacking."""
        with self._database.lock:
            step = step_between(self._saved, record) if self._saved else None
            if step and self._database.run(lambda db: self._put_step(db, record, step)):
                if self._mender and record.id not in self._mender.match_copies.unwritten:
                    self._mender.match_copies.keep_step(record.id, step)
            else:
                self._save_whole(record)
            self._saved = record
            if self._mender:
                self._mender.match_copies.note_last(record.id)
                # One a save, so that catching up after a full disk never holds up a press.
                self._copy(sorted(self._mender.match_copies.unwritten, key=lambda name: name != record.id)[:1])

    def make_latest(self, match: str) -> None:
        """It becomes the match that the next start resumes."""
        with self._database.lock:
            self._saved = None
            self._save_whole(self.match(match), self._database.run(tables.next_number))
            if self._mender:
                self._mender.match_copies.note_last(match)

    def restore(self, people: Sequence[Person], records: Iterable[Record]) -> int:
        """Adds a backup's people and matches in one commit, and completes the matches that it has more of.

        `records` come the newest first, and count as older than all that is here. Returns how many were written.
        """
        ids, newcomers = self._recognised(people)
        # They wait in a file, ready to be written, so that the commit holds up play as briefly as it can.
        with writing(), tempfile.TemporaryFile(dir=self._folder) as waiting:
            for record in records:
                players = (
                    p.model_copy(update={"person": ids.get(p.person or "", p.person)}) for p in record.setup.players
                )
                wanted = self._database.run(partial(_addition, record=record.with_players(tuple(players))))
                if wanted:
                    entries_here, addition = wanted
                    waiting.write(
                        json.dumps([entries_here, tables.rows_of(addition, entries_here or 0)]).encode() + b"\n"
                    )
            waiting.flush()
            with self._database.lock:
                written = self._database.run(lambda db: _put_waiting(db, newcomers, waiting))
                self._saved = None
                if self._mender:
                    self._mender.found_again(written)
        self._copy([PEOPLE, *written])
        return len(written)

    def match(self, match: str) -> Record:
        if (kept := self._database.run(lambda db: tables.whole(db, match))) is None:
            raise NoSuchMatch
        return kept.record

    def latest(self) -> Record | None:
        """The match last started or continued at this table; those that were only restored do not count."""
        kept = self._database.run(lambda db: tables.whole(db, match) if (match := tables.latest_id(db)) else None)
        return kept.record if kept else None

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
            if self._database.run(lambda db: tables.progress(db, match)) is None:
                raise NoSuchMatch
            # The spare goes first, or a cut in between would pass for damage.
            with self._mender.match_copies.deleting(match) if self._mender else nullcontext():
                self._database.run(lambda db: tables.delete(db, match))
            self._saved = None
            if self._mender:
                self._mender.forget(match)

    def people(self) -> list[Person]:
        return self._database.run(tables.people)

    def person(self, person: str) -> Person:
        row = self._database.run(lambda db: db.execute("SELECT name FROM people WHERE id = ?", (person,)).fetchone())
        if row is None:
            raise Refusal("no_such_person")
        return Person(id=person, name=row[0])

    def person_named(self, name: str) -> Person:
        """The person of that name, in any letter case; or else a new one, who is kept once a match names them."""
        with self._database.lock:
            if person := self._named(name) or self._newcomers.get(name.casefold()):
                return person
            _require_room(len(self.people()) + len(self._newcomers) + 1)
            return self._newcomers.setdefault(name.casefold(), Person(id=new_id(), name=name))

    def rename(self, person: str, name: str) -> None:
        with self._database.lock:
            self.person(person)
            if (namesake := self._named(name)) and namesake.id != person:
                raise Refusal("name_taken", name=name)
            self._change_people("UPDATE people SET name = ? WHERE id = ?", name, person)

    def forget(self, person: str) -> None:
        """Their sheets stay, under the name that they had last."""
        query = "SELECT id FROM matches WHERE instr(heading, ?) AND NOT instr(heading, ?)"
        with self._database.lock:
            played_as = f'"person":"{person}","name":{json.dumps(self.person(person).name, ensure_ascii=False)}'
            for (match,) in self._database.run(lambda db: db.execute(query, (person, played_as)).fetchall()):
                self.save(self.match(match))
            self._change_people("DELETE FROM people WHERE id = ?", person)

    def records_of(self, person: str) -> list[Json]:
        query = "SELECT game, count(*), sum(won), max(total) FROM results WHERE person = ? GROUP BY game"
        rows = self._database.run(lambda db: db.execute(query, (person,)).fetchall())
        return [dict(zip(("game", "played", "won", "best"), row, strict=True)) for row in rows]

    def _put_step(self, db: Connection, record: Record, step: str) -> bool:
        """False if the database has been rebuilt since the last save, so that the step may not fit."""
        if self._saved:
            tables.put_step(db, record.id, len(record.entries), step)
        return self._saved is not None

    def _save_whole(self, record: Record, number: int | None = None) -> None:
        players = {player.person for player in record.setup.players}
        newcomers = [person for person in self._newcomers.values() if person.id in players]
        self._newcomers = {name: person for name, person in self._newcomers.items() if person.id not in players}

        def put(db: Connection) -> Kept:
            stored = tables.progress(db, record.id)
            entries_stored = stored.entries if stored else 0
            if not tables.leads_to(db, record, entries_stored):  # a backup has completed it this instant
                raise Refusal("page_outdated")
            _put_people(db, newcomers)
            return Kept(*tables.put(db, tables.rows_of(record, entries_stored), number), record)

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
        return next((person for person in self.people() if person.name.casefold() == name.casefold()), None)

    def _recognised(self, people: Sequence[Person]) -> tuple[dict[str, str], list[Person]]:
        """Each one's id in this book, a namesake being the same person; and those who are new to it."""
        here = self.people()
        ids, by_name, new = {p.id: p.id for p in here}, {p.name.casefold(): p.id for p in here}, []
        for person in people:
            if person.id not in ids:
                ids[person.id] = by_name.setdefault(person.name.casefold(), person.id)
                new += [person] if ids[person.id] == person.id else []
        _require_room(len(here) + len(new))
        return ids, new

    def _change_people(self, statement: str, *values: str) -> None:
        def change(db: Connection) -> None:
            db.execute(statement, values)
            tables.revise(db, PEOPLE)

        self._database.run(change)
        self._copy([PEOPLE])

    def _refill(self, db: Connection, damaged: Path | None) -> int | None:
        self._saved = None
        return self._mender.refill(db, damaged) if self._mender else None


def _require_room(people: int) -> None:
    if people > MAX_PEOPLE:
        raise Refusal("too_many_people", most=MAX_PEOPLE)


def _put_people(db: Connection, people: Sequence[Person]) -> None:
    if people:
        tables.add_people(db, people)
        tables.revise(db, PEOPLE)


def _addition(db: Connection, record: Record) -> tuple[int | None, Record] | None:
    """How many of its entries are here, if the match is; and what it is to become. None if it adds nothing."""
    stored = tables.progress(db, record.id)
    if stored is None:
        return None, record
    here = tables.whole(db, record.id) if stored.entries < len(record.entries) else None
    if here is None or any(a.mark != b.mark for a, b in zip(here.record.entries, record.entries, strict=False)):
        return None
    seats = zip(here.record.setup.players, record.setup.players, strict=False)
    players = tuple(ours if ours.name else theirs for ours, theirs in seats)
    if (len(players), here.record.setup.game) != (len(record.setup.players), record.setup.game):
        return None
    return stored.entries, record.with_players(players).changed(
        phones=here.record.phones, handovers=here.record.handovers
    )


def _put_waiting(db: Connection, newcomers: Sequence[Person], waiting: IO[bytes]) -> list[str]:
    _put_people(db, newcomers)
    waiting.seek(0)
    written = []
    for entries_expected, fields in map(json.loads, waiting):
        rows = Rows(*fields)
        stored = tables.progress(db, rows.match)
        if entries_expected == (stored.entries if stored else None):  # or else it has been played on meanwhile
            tables.put(db, rows, None if stored else tables.number_before_all(db))
            written.append(rows.match)
    return written
