"""Each match's `Play` as rows, under the match's number. Each function is a part of its caller's transaction."""

from __future__ import annotations

from sqlite3 import Connection

from kibitz.scorebook.database import DamagedRow
from kibitz.scorebook.people import present_ids
from kibitz.scorebook.plays import Measure, Play, Seated
from kibitz.scorebook.sums import Sums


def add(db: Connection, sums: Sums, number: int, play: Play) -> None:
    people = present_ids(db, [one.person for one in play.seats])
    seats = [one._replace(person=person) for one, person in zip(play.seats, people, strict=True) if person]
    person_at = {one.seat: one.person for one in seats}
    db.execute("INSERT INTO plays VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", (number, *play[:-2]))
    db.executemany(
        "INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, ?, ?)", [(number, *one, play.played_at) for one in seats]
    )
    db.executemany(
        "INSERT INTO measures VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        [(number, *one, play.title, person_at.get(one.seat), play.played_at) for one in play.measures],
    )
    sums.count(play._replace(seats=seats), 1)


def remove(db: Connection, sums: Sums, number: int) -> None:
    """Takes from the sums just what the match has added to them."""
    row = db.execute("SELECT * FROM plays WHERE number = ?", (number,)).fetchone()
    seats = db.execute("SELECT seat, person, side, won, resigned, merit FROM seats WHERE number = ?", (number,))
    measures = db.execute("SELECT seat, figure, value, out_of FROM measures WHERE number = ?", (number,))
    try:
        sums.count(Play._make([*row[1:], list(map(Seated._make, seats)), list(map(Measure._make, measures))]), -1)
    except TypeError as error:
        raise DamagedRow(str(error)) from error
    for table in ("plays", "seats", "measures"):
        db.execute(f"DELETE FROM {table} WHERE number = ?", (number,))


def matches_of(db: Connection, person: str) -> list[str]:
    query = "SELECT id FROM seats JOIN matches USING (number) WHERE person = ?"
    return [match for (match,) in db.execute(query, (person,))]


def matches_of_spellings(db: Connection) -> list[str]:
    """Those that still count for someone who has been merged into another."""
    query = "SELECT DISTINCT id FROM seats JOIN matches USING (number) WHERE person IN (SELECT id FROM spellings)"
    return [match for (match,) in db.execute(query)]


def last_together(db: Connection, person: str, other: str) -> float | None:
    """The date of the last play in which both have a seat."""
    query = """
        SELECT max(one.played_at) FROM seats AS one CROSS JOIN seats AS other USING (number)
        WHERE one.person = ? AND +other.person = ?
    """
    date: float | None = db.execute(query, (person, other)).fetchone()[0]
    return date
