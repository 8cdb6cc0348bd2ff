"""The SQLite file: durable commits, and what happens when the disk is full or the file is damaged."""

from __future__ import annotations

import logging
import sqlite3
import threading
from collections.abc import Callable
from contextlib import closing
from itertools import count
from pathlib import Path
from typing import TypeVar

from kibitz.rules.message import Message, Refusal, say
from kibitz.scorebook.schema import VERSION, migrate, version_of

T = TypeVar("T")
Work = Callable[[sqlite3.Connection], T]
Refill = Callable[[sqlite3.Connection, Path | None], int | None]

# The statements are fixed, so an unknown column or a broken constraint also means that the file has changed.
DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT)
NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
NO_ROOM_TO_SHARE = (sqlite3.SQLITE_IOERR_SHMOPEN, sqlite3.SQLITE_IOERR_SHMSIZE)  # for the -shm file

log = logging.getLogger(__name__)


class DamagedRow(Exception):
    """SQLite read a row without complaint, but it is not what was written."""


class Database:
    """One connection behind a lock. A damaged file is set aside for a new one.

    `refill` runs on every opening, and is given the file that has been set aside, if any. It adds what has been
    lost, and returns how many matches that was, or None if nothing was. `index_matches` is a part of a migration.
    """

    def __init__(
        self, path: Path | None, refill: Refill, index_matches: Work[None], make_room: Callable[[], None]
    ) -> None:
        self._path, self._refill, self._index_matches, self._make_room = path, refill, index_matches, make_room
        self._connection: sqlite3.Connection | None = None
        self._damaged: Path | None = None
        self._shared = True  # whether a second connection can read the file
        self._in_memory = False  # the file has no room to be migrated, so a copy is read, and nothing is written
        self.lock = threading.RLock()
        self.repair: Message | None = None
        self.failure: Message | None = None  # stands until something has been written again

    def run(self, work: Work[T]) -> T:
        """Runs `work` as one transaction, which is on the disk when this returns."""
        with self.lock:
            try:
                try:
                    return self._transact(work)
                except (sqlite3.DatabaseError, DamagedRow, UnicodeDecodeError) as error:
                    if _code(error) in DAMAGE:
                        self._set_aside(error)
                    elif _code(error) in NO_ROOM:
                        self._make_room()
                    elif self._awaits_migration(error):
                        self._make_room()
                        self.close()
                    else:
                        raise
                    return self._transact(work)
            except (sqlite3.DatabaseError, DamagedRow, OSError) as error:
                full = _code(error) == sqlite3.SQLITE_FULL or self._awaits_migration(error)
                refusal = Refusal("disk_full") if full else Refusal("scorebook_failed", cause=str(error))
                if refusal.message != self.failure:
                    log.error("%s failed: %s", self._path, error)
                self.failure = refusal.message
                raise refusal from error

    def check(self) -> None:
        """Looks for the damage that no query trips over. It reads the whole file, on a connection of its own."""
        checked = self.run(lambda db: db)
        if not self._shared:
            self.run(_require_intact)
            return
        try:
            with closing(sqlite3.connect(self._path or ":memory:")) as connection:
                connection.text_factory = bytes.decode
                _require_intact(connection)
        except (sqlite3.DatabaseError, DamagedRow, UnicodeDecodeError) as error:
            damage = error

            def trip(db: sqlite3.Connection) -> None:
                if db is checked:
                    raise damage

            self.run(trip)

    def close(self) -> None:
        with self.lock:
            if self._connection:
                self._connection.close()
                self._connection = None

    def _transact(self, work: Work[T]) -> T:
        if self._connection is None:
            self._connection = self._open()
            self.failure = say("disk_full_at_upgrade") if self._in_memory else None
        changes = self._connection.total_changes
        with self._connection:
            result = work(self._connection)
        if self._connection.total_changes != changes:
            self.failure = None
        return result

    def _open(self) -> sqlite3.Connection:
        """A connection that shares the file needs room even to read. A backup has to work without any."""
        try:
            return self._connect(shared=True)
        except sqlite3.OperationalError as error:
            if getattr(error, "sqlite_errorcode", 0) not in NO_ROOM_TO_SHARE:
                raise
        return self._connect(shared=False)

    def _connect(self, shared: bool) -> sqlite3.Connection:
        self._shared, self._in_memory = shared, False
        connection = _connected(self._path or ":memory:")
        try:
            if not shared:
                connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            version = version_of(connection)
            if version > VERSION:
                cause = say("newer_format", version=version, newest=VERSION)
                raise Refusal("about_file", file=str(self._path), cause=cause.as_json())
            connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;")
            try:
                migrate(connection, self._index_matches)
            except sqlite3.OperationalError as error:
                if version == 0 or _code(error) not in NO_ROOM:
                    raise
                log.error("%s has no room to be migrated (%s); it is only read", self._path, error)
                connection, self._in_memory = _moved_to_memory(connection), True
                migrate(connection, self._index_matches)
            with connection:
                if (matches := self._refill(connection, self._damaged)) is not None:
                    self.repair = say("scorebook_repaired", matches=matches)
            connection.execute(f"PRAGMA query_only = {self._in_memory}")
        except BaseException:
            connection.close()
            raise
        return connection

    def _awaits_migration(self, error: Exception) -> bool:
        return self._in_memory and _code(error) == sqlite3.SQLITE_READONLY

    def _set_aside(self, error: Exception) -> None:
        assert self._path is not None
        self.close()
        names = (self._path.with_name(f"damaged-{n}.sqlite") for n in count(1))
        target = next(name for name in names if not name.exists())
        log.error("%s is damaged (%s); it is kept as %s", self._path, error, target.name)
        for suffix in ("-shm", "-wal", ""):
            if (part := Path(f"{self._path}{suffix}")).exists():
                part.rename(f"{target}{suffix}")
        self._damaged, self.repair = target, say("scorebook_repaired", matches=0)


def _connected(path: Path | str) -> sqlite3.Connection:
    connection = sqlite3.connect(path, check_same_thread=False)
    connection.text_factory = bytes.decode  # sqlite3's own error would quote the row, seals and all
    return connection


def _moved_to_memory(connection: sqlite3.Connection) -> sqlite3.Connection:
    with closing(connection):
        connection.backup(copy := _connected(":memory:"))
    copy.execute("PRAGMA temp_store = MEMORY")
    return copy


def _require_intact(connection: sqlite3.Connection) -> None:
    verdict = connection.execute("PRAGMA integrity_check(1)").fetchone()[0]
    if verdict != "ok":
        raise DamagedRow(verdict)


def _code(error: Exception) -> int:
    """SQLite's primary result code."""
    if isinstance(error, DamagedRow | UnicodeDecodeError):
        return sqlite3.SQLITE_CORRUPT
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
