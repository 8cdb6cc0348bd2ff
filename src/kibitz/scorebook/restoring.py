"""Adding matches from elsewhere. They wait in a file, ready to be written, so that the commit holds up play briefly."""

from __future__ import annotations

import json
from sqlite3 import Connection
from typing import IO

from kibitz.scorebook import people, tables
from kibitz.scorebook.plays import Measurer
from kibitz.scorebook.records import Record
from kibitz.scorebook.sums import changing_sums
from kibitz.scorebook.tables import Rows


def waiting_line(db: Connection, record: Record, measure: Measurer) -> bytes:
    """Empty if the record adds nothing."""
    if (wanted := _addition(db, record)) is None:
        return b""
    entries_here, addition = wanted
    return json.dumps([entries_here, tables.rows_of(addition, measure, entries_here or 0)]).encode() + b"\n"


def put_waiting(db: Connection, found: people.Recognised, waiting: IO[bytes], measure: Measurer) -> list[str]:
    tables.put_people(db, found.people, found.spellings)
    tables.follow_merges(db, measure)
    waiting.seek(0)
    written = []
    with changing_sums(db) as sums:
        for entries_expected, fields in map(json.loads, waiting):
            rows = Rows.from_json(fields)
            stored = tables.progress(db, rows.match)
            if entries_expected == (stored.entries if stored else None):  # or else it has been played on meanwhile
                tables.put(db, sums, rows, None if stored else tables.number_before_all(db))
                written.append(rows.match)
    return written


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
