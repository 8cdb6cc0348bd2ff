"""Matches as rows. Each function is a part of its caller's transaction."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence
from sqlite3 import Connection
from typing import Any, NamedTuple

from kibitz.scorebook import people, play_index
from kibitz.scorebook.database import DamagedRow
from kibitz.scorebook.plays import Measurer, Play, play_of
from kibitz.scorebook.records import Entry, Person, Record, Spelling
from kibitz.scorebook.steps import take_steps, to_json
from kibitz.scorebook.sums import Sums, changing_sums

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
    play: Play

    @classmethod
    def from_json(cls, fields: list[Any]) -> Rows:
        match, heading, entries, play = fields
        return cls(match, heading, entries, Play.from_json(play))


def rows_of(record: Record, measure: Measurer, entries_stored: int = 0) -> Rows:
    heading = {key: value for key, value in record if key != "entries"}
    if not record.standing.over:
        heading["steps_after"] = len(record.entries)
    entries = [(entry.seq, entry.model_dump_json()) for entry in record.entries[entries_stored:]]
    return Rows(record.id, to_json(heading), entries, play_of(record, measure))


def put(
    db: Connection, sums: Sums, rows: Rows, number: int | None = None, revision: int | None = None
) -> tuple[int, int]:
    """Returns its number and revision. It gets `number` if that is free; else it keeps its own, or is the newest."""
    match, known = rows.match, _number_of(db, rows.match)
    if number is None or db.execute("SELECT 1 FROM matches WHERE number = ?", (number,)).fetchone():
        number = next_number(db) if known is None else known
    db.execute(
        "INSERT INTO matches VALUES (?, ?, ?)"
        " ON CONFLICT (id) DO UPDATE SET number = excluded.number, heading = excluded.heading",
        (number, match, rows.heading),
    )
    db.executemany("REPLACE INTO entries VALUES (?, ?, ?)", [(match, *entry) for entry in rows.entries])
    if known is not None:
        play_index.remove(db, sums, known)
    play_index.add(db, sums, number, rows.play)
    return number, revise(db, match, revision)


def index_all(db: Connection, measure: Measurer) -> None:
    """For an index that is empty."""
    with changing_sums(db) as sums:
        for kept in _wholes(db, ids(db)):
            play_index.add(db, sums, kept.number, play_of(kept.record, measure))


def follow_merges(db: Connection, measure: Measurer) -> None:
    """Moves the plays of those who have been merged to the people that they have become."""
    with changing_sums(db) as sums:
        for kept in _wholes(db, play_index.matches_of_spellings(db)):
            play_index.remove(db, sums, kept.number)
            play_index.add(db, sums, kept.number, play_of(kept.record, measure))


def settle_names(db: Connection, person: str, measure: Measurer) -> list[str]:
    """Writes the present names and ids into those of the person's matches that hold others, and lists these."""
    written = []
    with changing_sums(db) as sums:
        for kept in _wholes(db, play_index.matches_of(db, person)):
            [(heading,)] = db.execute("SELECT heading FROM matches WHERE number = ?", (kept.number,))
            if _as_stored(db, heading).setup.players != kept.record.setup.players:
                put(db, sums, rows_of(kept.record, measure, len(kept.record.entries)))
                written.append(kept.record.id)
    return written


def put_people(db: Connection, new: Sequence[Person], merged: Sequence[Spelling] = ()) -> None:
    if new or merged:
        people.add(db, new, merged)
        revise(db, PEOPLE)


def put_step(db: Connection, match: str, seq: int, step: str) -> None:
    db.execute("INSERT INTO entries VALUES (?, ?, ?)", (match, seq, step))


def delete(db: Connection, match: str) -> None:
    if (number := _number_of(db, match)) is not None:
        with changing_sums(db) as sums:
            play_index.remove(db, sums, number)
    db.execute("DELETE FROM matches WHERE id = ?", (match,))
    db.execute("DELETE FROM revisions WHERE subject = ?", (match,))


def next_number(db: Connection) -> int:
    return int(db.execute("SELECT max(0, coalesce(max(number), 0)) + 1 FROM matches").fetchone()[0])


def number_before_all(db: Connection) -> int:
    return int(db.execute("SELECT min(0, coalesce(min(number), 0)) - 1 FROM matches").fetchone()[0])


def ids(db: Connection) -> list[str]:
    return [match for (match,) in db.execute("SELECT id FROM matches ORDER BY number DESC")]


def latest_id(db: Connection) -> str | None:
    query = "SELECT id FROM plays JOIN matches USING (number) WHERE number > 0 AND NOT parallel ORDER BY number DESC"
    row = db.execute(f"{query} LIMIT 1").fetchone()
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


def heading(db: Connection, number: int) -> Record:
    """For a number that the index has given."""
    row = db.execute("SELECT heading FROM matches WHERE number = ?", (number,)).fetchone()
    if row is None:
        raise DamagedRow(f"the index names a match {number}")
    return _record(db, row[0])


def open_parallel(db: Connection, before: int, limit: int) -> list[tuple[int, Record]]:
    query = "SELECT number FROM plays WHERE parallel AND status = 'unfinished' AND number < ? ORDER BY 1 DESC LIMIT ?"
    return [(number, heading(db, number)) for (number,) in db.execute(query, (before, limit)).fetchall()]


def _number_of(db: Connection, match: str) -> int | None:
    row = db.execute("SELECT number FROM matches WHERE id = ?", (match,)).fetchone()
    return int(row[0]) if row else None


def _wholes(db: Connection, matches: Iterable[str]) -> Iterator[Kept]:
    return (kept for match in matches if (kept := whole(db, match)))


def _entries(db: Connection, match: str, after: int = 0) -> list[str]:
    query = "SELECT entry FROM entries WHERE match = ? AND seq > ? ORDER BY seq"
    return [entry for (entry,) in db.execute(query, (match, after))]


def _record(db: Connection, heading: str, entries: Sequence[str] = ()) -> Record:
    record = _as_stored(db, heading, entries)
    return record.with_players(people.as_they_are_now(db, record.setup.players))


def _as_stored(db: Connection, heading: str, entries: Sequence[str] = ()) -> Record:
    try:
        document = {**json.loads(heading), "entries": list(map(json.loads, entries))}
        if (written := document.get("steps_after")) is not None:
            take_steps(document["standing"], map(json.loads, _entries(db, document["id"], after=written)))
        return Record.model_validate(document)
    except (ValueError, TypeError, LookupError) as error:
        raise DamagedRow(str(error)) from error
