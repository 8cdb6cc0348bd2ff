"""Matches and people. Every method that writes has committed when it returns."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Sequence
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

    def __init__(self, folder: Path | None = None, make_room: Callable[[], None] = lambda: None) -> None:
        self._spares = Spares(folder and folder / "spares")
        self._database = Database(folder and folder / "scorebook.sqlite", self._refill, make_room)

    @property
    def faults(self) -> list[Message]:
        return [fault for fault in (self._database.failure, self._database.repair) if fault]

    def check(self) -> None:
        self._database.check()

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
            if _entries_of(db, record.id) is not None:
                return None
            oldest = db.execute("SELECT min(0, coalesce(min(number), 0)) FROM matches").fetchone()[0]
            return _store(db, record, oldest - 1)

        with self._database.lock:
            if (number := self._database.run(add)) is not None:
                self._spares.keep_match(number, record)
        return number is not None

    def make_latest(self, match: str) -> None:
        """It becomes the match that the next start resumes."""
        query = "UPDATE matches SET number = (SELECT max(0, max(number)) + 1 FROM matches) WHERE id = ?"
        with self._database.lock:
            self._database.run(lambda db: db.execute(query, (match,)))
            self.save(self.match(match))

    def match(self, match: str) -> Record:
        if (record := self._database.run(lambda db: _whole(db, "id = ?", match))) is None:
            raise Refusal("no_such_match")
        return record

    def latest(self) -> Record | None:
        """The match last started at this table; restored ones do not count."""
        return self._database.run(lambda db: _whole(db, "number > 0 ORDER BY number DESC LIMIT 1"))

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
            if self._database.run(lambda db: _entries_of(db, match)) is None:
                raise Refusal("no_such_match")
            self._spares.drop_match(match)  # first, or a cut in between would pass for damage
            self._database.run(lambda db: db.execute("DELETE FROM matches WHERE id = ?", (match,)))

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
                self._add_people([person := Person(id=new_id(), name=name)])
            return person

    def adopt_people(self, people: Sequence[Person]) -> dict[str, str]:
        """Adds people from a backup, a namesake being the same person. Returns each one's id in this book."""
        with self._database.lock:
            here = self.people()
            ids, by_name, new = {p.id: p.id for p in here}, {p.name.casefold(): p.id for p in here}, []
            for person in people:
                if person.id not in ids:
                    ids[person.id] = by_name.setdefault(person.name.casefold(), person.id)
                    new += [person] if ids[person.id] == person.id else []
            self._add_people(new)
            return ids

    def rename(self, person: str, name: str) -> None:
        with self._database.lock:
            self.person(person)
            if (namesake := self._named(name)) and namesake.id != person:
                raise Refusal("name_taken", name=name)
            self._change_people("UPDATE people SET name = ? WHERE id = ?", [(name, person)])

    def forget(self, person: str) -> None:
        """Their sheets stay, under the name that they had last."""
        query = "SELECT id FROM matches WHERE instr(heading, ?) AND NOT instr(heading, ?)"
        with self._database.lock:
            played_as = f'"person":"{person}","name":{json.dumps(self.person(person).name, ensure_ascii=False)}'
            for (match,) in self._database.run(lambda db: db.execute(query, (person, played_as)).fetchall()):
                self.save(self.match(match))
            self._change_people("DELETE FROM people WHERE id = ?", [(person,)])

    def records_of(self, person: str) -> list[Json]:
        query = "SELECT game, count(*), sum(won), max(total) FROM results WHERE person = ? GROUP BY game"
        rows = self._database.run(lambda db: db.execute(query, (person,)).fetchall())
        return [dict(zip(("game", "played", "won", "best"), row, strict=True)) for row in rows]

    def _named(self, name: str) -> Person | None:
        return next((person for person in self.people() if person.name.casefold() == name.casefold()), None)

    def _add_people(self, people: Sequence[Person]) -> None:
        if len({person.id for person in (*self.people(), *people)}) > MAX_PEOPLE:
            raise Refusal("too_many_people", most=MAX_PEOPLE)
        self._change_people("INSERT OR IGNORE INTO people VALUES (?, ?)", [(p.id, p.name) for p in people])

    def _change_people(self, statement: str, rows: Sequence[tuple[str, ...]]) -> None:
        with self._database.lock:
            self._database.run(lambda db: db.executemany(statement, rows))
            self._spares.keep_people(self.people())

    def _refill(self, db: Connection) -> int:
        """SQLite drops the commits behind a damaged spot of its write-ahead log in silence; the last spare tells."""

        def lacks(record: Record) -> bool:
            stored = _whole(db, "id = ?", record.id)
            return stored is None or len(stored.entries) < len(record.entries)

        filled = db.execute("SELECT 1 FROM matches UNION ALL SELECT 1 FROM people LIMIT 1").fetchone()
        if filled and not ((last := self._spares.last()) and lacks(last)):
            return 0
        db.executemany("REPLACE INTO people VALUES (?, ?)", [(p.id, p.name) for p in self._spares.people()])
        return len([_store(db, record, number) for number, record in self._spares.matches() if lacks(record)])


def _entries_of(db: Connection, match: str) -> int | None:
    """How many are stored, or None if the match is not."""
    query = "SELECT (SELECT count(*) FROM entries WHERE match = id) FROM matches WHERE id = ?"
    row = db.execute(query, (match,)).fetchone()
    return None if row is None else int(row[0])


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
    new = [(record.id, entry.seq, entry.model_dump_json()) for entry in record.entries[_entries_of(db, record.id) :]]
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


def _whole(db: Connection, where: str, *values: str) -> Record | None:
    row = db.execute(f"SELECT id, heading FROM matches WHERE {where}", values).fetchone()
    if row is None:
        return None
    entries = db.execute("SELECT entry FROM entries WHERE match = ? ORDER BY seq", (row[0],)).fetchall()
    return _record(db, row[1], [entry for (entry,) in entries])


def _record(db: Connection, heading: str, entries: Sequence[str] = ()) -> Record:
    """Players carry the names that they have now."""
    try:
        record = Record.model_validate({**json.loads(heading), "entries": [json.loads(entry) for entry in entries]})
    except (ValueError, TypeError) as error:
        raise DamagedRow(str(error)) from error
    names = (db.execute("SELECT name FROM people WHERE id = ?", (p.person,)).fetchone() for p in record.setup.players)
    players = zip(record.setup.players, names, strict=True)
    return record.with_players(tuple(p.model_copy(update={"name": row[0]}) if row else p for p, row in players))
