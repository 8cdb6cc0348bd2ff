"""The database's tables, and the step from one version to the next."""

from __future__ import annotations

from collections.abc import Callable
from sqlite3 import Connection

VERSION = 2

_VERSION_1 = """
CREATE TABLE people (id TEXT PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE matches (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, heading TEXT NOT NULL);
CREATE TABLE entries (
    match TEXT NOT NULL REFERENCES matches (id) ON DELETE CASCADE, seq INTEGER NOT NULL, entry TEXT NOT NULL,
    PRIMARY KEY (match, seq)
);
"""
# A file of version 1 may lack the first, and does lack the second.
_REVISIONS = "revisions (subject TEXT PRIMARY KEY, revision INTEGER NOT NULL)"
_SPELLINGS = "spellings (id TEXT PRIMARY KEY, name TEXT, person TEXT NOT NULL)"

# All of this follows from the matches: play_index.py writes the first three tables, and sums.py the others.
_INDEX = """
CREATE TABLE plays (
    number INTEGER PRIMARY KEY, title TEXT NOT NULL, game TEXT NOT NULL, played_at REAL NOT NULL, month TEXT NOT NULL,
    status TEXT NOT NULL, parallel INTEGER NOT NULL, won INTEGER NOT NULL, words TEXT NOT NULL
);
CREATE INDEX plays_by_date ON plays (played_at);
CREATE INDEX plays_of_title ON plays (title, played_at);
CREATE INDEX plays_as_entered ON plays (title, status);
CREATE INDEX plays_open ON plays (number) WHERE parallel AND status = 'unfinished';
CREATE INDEX plays_at_table ON plays (number) WHERE NOT parallel;
CREATE TABLE seats (
    number INTEGER NOT NULL, seat INTEGER NOT NULL, person TEXT NOT NULL, side INTEGER NOT NULL,
    won INTEGER NOT NULL, resigned INTEGER NOT NULL, merit REAL, played_at REAL NOT NULL,
    PRIMARY KEY (number, seat)
) WITHOUT ROWID;
CREATE INDEX seats_of_person ON seats (person, played_at, number);
CREATE TABLE measures (
    number INTEGER NOT NULL, seat INTEGER NOT NULL, figure TEXT NOT NULL, value INTEGER NOT NULL,
    out_of INTEGER NOT NULL, title TEXT NOT NULL, person TEXT, played_at REAL NOT NULL,
    PRIMARY KEY (number, seat, figure)
) WITHOUT ROWID;
CREATE INDEX measures_of_title ON measures (title, figure, value, played_at);
CREATE INDEX measures_of_person ON measures (person, title, figure, value, played_at);

CREATE TABLE tallies (
    person TEXT NOT NULL, month TEXT NOT NULL, title TEXT NOT NULL, count INTEGER NOT NULL, wins INTEGER NOT NULL,
    PRIMARY KEY (person, month, title)
) WITHOUT ROWID;
CREATE INDEX tallies_of_title ON tallies (title, month);
CREATE TABLE duels (
    title TEXT NOT NULL, person TEXT NOT NULL, opponent TEXT NOT NULL,
    count INTEGER NOT NULL, ahead INTEGER NOT NULL, behind INTEGER NOT NULL,
    PRIMARY KEY (title, person, opponent)
) WITHOUT ROWID;
CREATE INDEX duels_of_title ON duels (title, count);
CREATE TABLE totals (
    person TEXT NOT NULL, title TEXT NOT NULL, figure TEXT NOT NULL,
    count INTEGER NOT NULL, value INTEGER NOT NULL, out_of INTEGER NOT NULL,
    PRIMARY KEY (person, title, figure)
) WITHOUT ROWID;
"""
_TO_VERSION_2 = f"""
CREATE TABLE IF NOT EXISTS {_REVISIONS};
CREATE TABLE {_SPELLINGS};
DROP TABLE IF EXISTS results;
{_INDEX}
"""


def version_of(db: Connection) -> int:
    """0 for a new file."""
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def migrate(db: Connection, index_matches: Callable[[Connection], None]) -> None:
    """Brings a new or an older file up to date. It is one transaction: if it is cut off, the file is as it was."""
    version = version_of(db)
    if version == VERSION:
        return
    with db:
        db.executescript(f"BEGIN; {'' if version else _VERSION_1} {_TO_VERSION_2}")
        index_matches(db)
        db.execute(f"PRAGMA user_version = {VERSION}")


def make_readable(db: Connection) -> None:
    """Lets the matches and people be read out of a file of any version, without writing to it."""
    present = {name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
    db.execute("PRAGMA temp_store = MEMORY")
    for table in (_REVISIONS, _SPELLINGS):
        if table.split()[0] not in present:
            db.execute(f"CREATE TEMP TABLE {table}")
