"""Matches and people as rows. Each function is a part of its caller's transaction."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from sqlite3 import Connection
from typing import NamedTuple

from kibitz.scorebook.database import DamagedRow
from kibitz.scorebook.records import Entry, Person, Record, stands_for_any_game
from kibitz.scorebook.steps import take_steps, to_json

PEOPLE = "people"  # beside the matches' ids, wherever something is kept for each


class Progress(NamedTuple):
    """Of two copies of a match, the one with more is the later."""

    entries: int
    revision: int  # counts the writes that are no mere step


class Kept(NamedTuple):
    number: int
    revision: int
    record: Record

    @property
    def progress(self) -> Progress:
        return Progress(len(self.record.entries), self.revision)


class Rows(NamedTuple):
    """A match that is ready to be written. Making this takes longer than writing it."""

    match: str
    heading: str
    entries: list[tuple[int, str]]
    results: list[tuple[str, str, bool, int | None]]


def rows_of(record: Record, entries_stored: int = 0) -> Rows:
    standing, game = record.standing, record.setup.game
    heading = {key: value for key, value in record if key != "entries"}
    if not standing.over:
        heading["steps_after"] = len(record.entries)
    totals = None if stands_for_any_game(record.setup.options) else standing.totals  # their scores do not compare
    results = [
        (player.person, game, seat in standing.winners, totals[seat] if totals else None)
        for seat, player in enumerate(record.setup.players)
        if player.person and standing.over and not standing.abandoned
    ]
    entries = [(entry.seq, entry.model_dump_json()) for entry in record.entries[entries_stored:]]
    return Rows(record.id, to_json(heading), entries, results)


def put(db: Connection, rows: Rows, number: int | None = None, revision: int | None = None) -> tuple[int, int]:
    """Returns its number and revision. It gets `number` if that is free; else it keeps its own, or is the newest."""
    match = rows.match
    if number is None or db.execute("SELECT 1 FROM matches WHERE number = ?", (number,)).fetchone():
        known = db.execute("SELECT number FROM matches WHERE id = ?", (match,)).fetchone()
        number = int(known[0]) if known else next_number(db)
    db.execute(
        "INSERT INTO matches VALUES (?, ?, ?)"
        " ON CONFLICT (id) DO UPDATE SET number = excluded.number, heading = excluded.heading",
        (number, match, rows.heading),
    )
    db.executemany("REPLACE INTO entries VALUES (?, ?, ?)", [(match, *entry) for entry in rows.entries])
    db.execute("DELETE FROM results WHERE match = ?", (match,))
    db.executemany("INSERT INTO results VALUES (?, ?, ?, ?, ?)", [(match, *result) for result in rows.results])
    return number, revise(db, match, revision)


def put_step(db: Connection, match: str, seq: int, step: str) -> None:
    db.execute("INSERT INTO entries VALUES (?, ?, ?)", (match, seq, step))


def delete(db: Connection, match: str) -> None:
    db.execute("DELETE FROM matches WHERE id = ?", (match,))
    db.execute("DELETE FROM revisions WHERE subject = ?", (match,))


def next_number(db: Connection) -> int:
    return int(db.execute("SELECT max(0, coalesce(max(number), 0)) + 1 FROM matches").fetchone()[0])


def number_before_all(db: Connection) -> int:
    return int(db.execute("SELECT min(0, coalesce(min(number), 0)) - 1 FROM matches").fetchone()[0])


def ids(db: Connection) -> list[str]:
    return [match for (match,) in db.execute("SELECT id FROM matches ORDER BY number DESC")]


def latest_id(db: Connection) -> str | None:
    row = db.execute("SELECT id FROM matches WHERE number > 0 ORDER BY number DESC LIMIT 1").fetchone()
    return row[0] if row else None


def progress(db: Connection, match: str) -> Progress | None:
    """None if the match is not stored."""
    query = "SELECT (SELECT max(seq) FROM entries WHERE match = id) FROM matches WHERE id = ?"
    row = db.execute(query, (match,)).fetchone()
    return None if row is None else Progress(row[0] or 0, revision_of(db, match))


def leads_to(db: Connection, record: Record, entries_stored: int) -> bool:
    """Whether the stored log is the start of this one."""
    if not 0 < entries_stored <= len(record.entries):
        return entries_stored == 0
    row = db.execute("SELECT entry FROM entries WHERE match = ? AND seq = ?", (record.id, entries_stored)).fetchone()
    try:
        return Entry.model_validate_json(row[0]).mark == record.entries[entries_stored - 1].mark
    except (ValueError, TypeError) as error:
        raise DamagedRow(str(error)) from error


def revision_of(db: Connection, subject: str) -> int:
    row = db.execute("SELECT revision FROM revisions WHERE subject = ?", (subject,)).fetchone()
    return int(row[0]) if row else 0


def revise(db: Connection, subject: str, revision: int | None = None) -> int:
    revision = revision_of(db, subject) + 1 if revision is None else revision
    db.execute("REPLACE INTO revisions VALUES (?, ?)", (subject, revision))
    return revision


def whole(db: Connection, match: str) -> Kept | None:
    row = db.execute("SELECT number, heading FROM matches WHERE id = ?", (match,)).fetchone()
    if row is None:
        return None
    return Kept(row[0], revision_of(db, match), _record(db, row[1], _entries(db, match)))


def headings(db: Connection, before: int, limit: int) -> list[tuple[int, Record]]:
    query = "SELECT number, heading FROM matches WHERE number < ? ORDER BY number DESC LIMIT ?"
    return [(number, _record(db, heading)) for number, heading in db.execute(query, (before, limit)).fetchall()]


def people(db: Connection) -> list[Person]:
    rows = db.execute("SELECT id, name FROM people").fetchall()
    return sorted((Person.model_construct(id=id_, name=name) for id_, name in rows), key=lambda p: p.name.casefold())


def add_people(db: Connection, new: Iterable[Person]) -> None:
    db.executemany("INSERT OR IGNORE INTO people VALUES (?, ?)", [(person.id, person.name) for person in new])


def _entries(db: Connection, match: str, after: int = 0) -> list[str]:
    query = "SELECT entry FROM entries WHERE match = ? AND seq > ? ORDER BY seq"
    return [entry for (entry,) in db.execute(query, (match, after))]


def _record(db: Connection, heading: str, entries: Sequence[str] = ()) -> Record:
    """Players carry the names that they have now."""
    try:
        document = {**json.loads(heading), "entries": list(map(json.loads, entries))}
        if (written := document.get("steps_after")) is not None:
            take_steps(document["standing"], map(json.loads, _entries(db, document["id"], after=written)))
        record = Record.model_validate(document)
    except (ValueError, TypeError, LookupError) as error:
        raise DamagedRow(str(error)) from error
    names = (db.execute("SELECT name FROM people WHERE id = ?", (p.person,)).fetchone() for p in record.setup.players)
    players = zip(record.setup.players, names, strict=True)
    return record.with_players(tuple(p.model_copy(update={"name": row[0]}) if row else p for p, row in players))
