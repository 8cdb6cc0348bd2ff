"""Matches and people. Every method that writes has committed when it returns."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from sqlite3 import Connection

from kibitz.rules.message import Json, Message, Refusal
from kibitz.scorebook.database import DamagedRow, Database
from kibitz.scorebook.records import Person, Record, new_id
from kibitz.scorebook.spares import Spares

NEWEST = 2**62
MAX_PEOPLE = 5000


class Scorebook:
    """With no folder, nothing is kept beyond the process."""

    def __init__(self, folder: Path | None = None) -> None:
        self._spares = Spares(folder and folder / "spares")
        self._database = Database(folder and folder / "scorebook.sqlite", self._refill)

    @property
    def repair(self) -> Message | None:
        return self._database.repair

    def close(self) -> None:
        self._database.close()

    def save(self, record: Record) -> None:
        """Writes the match's sheet together with those of its entries that are new."""
        with self._database.lock:
            number = self._database.run(lambda db: _store(db, record))
            self._spares.keep_match(number, record)

    def adopt(self, record: Record) -> bool:
        """Adds a match from a backup as the oldest, unless it is here already."""

        def add(db: Connection) -> int | None:
            if db.execute("SELECT 1 FROM matches WHERE id = ?", (record.id,)).fetchone():
                return None
            oldest = db.execute("SELECT min(0, coalesce(min(number), 0)) FROM matches").fetchone()[0]
            return _store(db, record, oldest - 1)

        with self._database.lock:
            if (number := self._database.run(add)) is not None:
                self._spares.keep_match(number, record)
        return number is not None

    def match(self, match: str) -> Record:
        def load(db: Connection) -> Record:
            row = db.execute("SELECT heading FROM matches WHERE id = ?", (match,)).fetchone()
            if row is None:
                raise Refusal("no_such_match")
            entries = db.execute("SELECT entry FROM entries WHERE match = ? ORDER BY seq", (match,))
            return _record(db, row[0], [entry for (entry,) in entries])

        return self._database.run(load)

    def latest(self) -> Record | None:
        """The match last started at this table; restored ones do not count."""
        newest = self.history(limit=1)
        return self.match(newest[0][1].id) if newest and newest[0][0] > 0 else None

    def history(self, before: int = NEWEST, limit: int = 20) -> list[tuple[int, Record]]:
        """Numbered matches without their entries, the newest first. The order does not depend on the clock."""
        query = "SELECT number, heading FROM matches WHERE number < ? ORDER BY number DESC LIMIT ?"
        return self._database.run(
            lambda db: [(n, _record(db, heading)) for n, heading in db.execute(query, (before, limit)).fetchall()]
        )

    def headings(self) -> Iterable[Record]:
        """The whole history, a page at a time, so that a long export never holds up a press."""
        page = self.history()
        while page:
            yield from (record for _, record in page)
            page = self.history(before=page[-1][0])

    def delete(self, match: str) -> None:
        with self._database.lock:
            if not self._database.run(lambda db: db.execute("DELETE FROM matches WHERE id = ?", (match,)).rowcount):
                raise Refusal("no_such_match")
            self._spares.drop_match(match)

    def people(self) -> list[Person]:
        rows = self._database.run(lambda db: db.execute("SELECT id, name FROM people").fetchall())
        return sorted(
            (Person.model_construct(id=id_, name=name) for id_, name in rows), key=lambda p: p.name.casefold()
        )

    def person(self, person: str) -> Person:
        row = self._database.run(lambda db: db.execute("SELECT name FROM people WHERE id = ?", (person,)).fetchone())
        if row is None:
            raise Refusal("no_such_person")
        return Person(id=person, name=row[0])

    def person_named(self, name: str) -> Person:
        """The person of that name, in any letter case, or else a new one."""
        with self._database.lock:
            person = self._named(name)
            if person is None:
                self.add_people([person := Person(id=new_id(), name=name)])
            return person

    def add_people(self, people: Sequence[Person]) -> None:
        if len({person.id for person in (*self.people(), *people)}) > MAX_PEOPLE:
            raise Refusal("too_many_people", most=MAX_PEOPLE)
        self._change_people("INSERT OR IGNORE INTO people VALUES (?, ?)", [(p.id, p.name) for p in people])

    def rename(self, person: str, name: str) -> None:
        with self._database.lock:
            self.person(person)
            if (namesake := self._named(name)) and namesake.id != person:
                raise Refusal("name_taken", name=name)
            self._change_people("UPDATE people SET name = ? WHERE id = ?", [(name, person)])

    def forget(self, person: str) -> None:
        """Their sheets stay, under the name that they played by."""
        self.person(person)
        self._change_people("DELETE FROM people WHERE id = ?", [(person,)])

    def records_of(self, person: str) -> list[Json]:
        query = "SELECT game, count(*), sum(won), max(total) FROM results WHERE person = ? GROUP BY game"
        rows = self._database.run(lambda db: db.execute(query, (person,)).fetchall())
        return [dict(zip(("game", "played", "won", "best"), row, strict=True)) for row in rows]

    def _named(self, name: str) -> Person | None:
        return next((person for person in self.people() if person.name.casefold() == name.casefold()), None)

    def _change_people(self, statement: str, rows: Sequence[tuple[str, ...]]) -> None:
        with self._database.lock:
            self._database.run(lambda db: db.executemany(statement, rows))
            self._spares.keep_people(self.people())

    def _refill(self, db: Connection) -> int:
        db.executemany("INSERT OR IGNORE INTO people VALUES (?, ?)", [(p.id, p.name) for p in self._spares.people()])
        return len([_store(db, record, number) for number, record in self._spares.matches()])


def _store(db: Connection, record: Record, number: int | None = None) -> int:
    known = db.execute("SELECT number FROM matches WHERE id = ?", (record.id,)).fetchone()
    heading = record.model_dump_json(exclude={"entries"})
    if known:
        number = known[0]
        db.execute("UPDATE matches SET heading = ? WHERE id = ?", (heading, record.id))
    else:
        if number is None or db.execute("SELECT 1 FROM matches WHERE number = ?", (number,)).fetchone():
            number = db.execute("SELECT max(0, coalesce(max(number), 0)) + 1 FROM matches").fetchone()[0]
        db.execute("INSERT INTO matches VALUES (?, ?, ?)", (number, record.id, heading))
    stored = db.execute("SELECT count(*) FROM entries WHERE match = ?", (record.id,)).fetchone()[0]
    new = [(record.id, entry.seq, entry.model_dump_json()) for entry in record.entries[stored:]]
    db.executemany("INSERT INTO entries VALUES (?, ?, ?)", new)
    db.execute("DELETE FROM results WHERE match = ?", (record.id,))
    standing = record.standing
    if standing.over and not standing.abandoned:
        # A record score means nothing on the pad, where every match may be another game.
        totals = standing.totals if record.setup.game != "pad" else None
        results = [
            (record.id, player.person, record.setup.game, seat in standing.winners, totals[seat] if totals else None)
            for seat, player in enumerate(record.setup.players)
            if player.person
        ]
        db.executemany("INSERT INTO results VALUES (?, ?, ?, ?, ?)", results)
    assert number is not None
    return number


def _record(db: Connection, heading: str, entries: Sequence[str] = ()) -> Record:
    """Players carry the names that they have now."""
    try:
        record = Record.model_validate({**json.loads(heading), "entries": [json.loads(entry) for entry in entries]})
    except (ValueError, TypeError) as error:
        raise DamagedRow(str(error)) from error
    names = (db.execute("SELECT name FROM people WHERE id = ?", (p.person,)).fetchone() for p in record.setup.players)
    players = zip(record.setup.players, names, strict=True)
    return record.with_players(tuple(p.model_copy(update={"name": row[0]}) if row else p for p, row in players))
