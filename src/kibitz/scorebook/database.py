"""The SQLite file: durable commits, and what happens when the disk is full or the file is damaged."""

from __future__ import annotations

import logging
import sqlite3
import threading
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import TypeVar

from kibitz.rules.message import Message, Refusal, say

T = TypeVar("T")
Work = Callable[[sqlite3.Connection], T]

VERSION = 1
SCHEMA = f"""
BEGIN;
CREATE TABLE people (id TEXT PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE matches (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, heading TEXT NOT NULL);
CREATE TABLE entries (
    match TEXT NOT NULL REFERENCES matches (id) ON DELETE CASCADE, seq INTEGER NOT NULL, entry TEXT NOT NULL,
    PRIMARY KEY (match, seq)
);
CREATE TABLE results (
    match TEXT NOT NULL REFERENCES matches (id) ON DELETE CASCADE, person TEXT NOT NULL, game TEXT NOT NULL,
    won INTEGER NOT NULL, total INTEGER
);
CREATE INDEX results_of_match ON results (match);
CREATE INDEX results_of_person ON results (person, game, won, total);
PRAGMA user_version = {VERSION};
COMMIT;
"""

log = logging.getLogger(__name__)


class DamagedRow(Exception):
    """SQLite read a row without complaint, but it is not what was written."""


class Database:
    """One connection behind a lock. A damaged file is set aside, and a new one is filled by `refill`."""

    def __init__(self, path: Path | None, refill: Work[int]) -> None:
        self._path, self._refill = path, refill
        self._connection: sqlite3.Connection | None = None
        self.lock = threading.RLock()
        self.repair: Message | None = None

    def run(self, work: Work[T]) -> T:
        """Runs `work` as one transaction, which is on the disk when this returns."""
        with self.lock:
            try:
                try:
                    return self._transact(work)
                except (sqlite3.DatabaseError, DamagedRow) as error:
                    if not _is_damage(error):
                        raise
                    self._set_aside(error)
                    return self._transact(work)
            except (sqlite3.DatabaseError, DamagedRow, OSError) as error:
                if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
                    raise Refusal("disk_full") from error
                raise Refusal("scorebook_failed", cause=str(error)) from error

    def close(self) -> None:
        with self.lock:
            if self._connection:
                self._connection.close()
                self._connection = None

    def _transact(self, work: Work[T]) -> T:
        self._connection = self._connection or self._open()
        with self._connection:
            return work(self._connection)

    def _open(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self._path or ":memory:", check_same_thread=False)
        try:
            version = connection.execute("PRAGMA user_version").fetchone()[0]
            if version > VERSION:
                cause = say("newer_format", version=version, newest=VERSION)
                raise Refusal("about_file", file=str(self._path), cause=cause.as_json())
            connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;")
            if version == 0:
                connection.executescript(SCHEMA)
            # Also after a cut between creating the tables and filling them.
            if not connection.execute("SELECT 1 FROM matches UNION ALL SELECT 1 FROM people LIMIT 1").fetchone():
                with connection:
                    if (matches := self._refill(connection)) or self.repair:
                        self.repair = say("scorebook_repaired", matches=matches)
        except BaseException:
            connection.close()
            raise
        return connection

    def _set_aside(self, error: Exception) -> None:
        assert self._path is not None
        self.close()
        names = (self._path.with_name(f"damaged-{n}.sqlite") for n in count(1))
        target = next(name for name in names if not name.exists())
        log.error("%s is damaged (%s); it is kept as %s", self._path, error, target.name)
        for suffix in ("-shm", "-wal", ""):
            if (part := Path(f"{self._path}{suffix}")).exists():
                part.rename(f"{target}{suffix}")
        self.repair = say("scorebook_repaired", matches=0)


def _is_damage(error: Exception) -> bool:
    primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return isinstance(error, DamagedRow) or primary_code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
