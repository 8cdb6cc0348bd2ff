"""What the finished matches add up to, as docs/api.md describes it.

Every answer is read from sums.py's tables or from one end of an index, so none takes longer for more plays.
"""

from __future__ import annotations

from collections.abc import Mapping
from sqlite3 import Connection
from typing import Literal

from kibitz.rules.match import Points
from kibitz.rules.message import Json, Refusal
from kibitz.scorebook import tables
from kibitz.scorebook.plays import SCORE, TOTAL, UNIT, title_name
from kibitz.scorebook.sums import ALL

MOST_PEOPLE = 100  # on a title's page and on the ladder
MOST_DUELS = 30  # on a page
MOST_MONTHS = 12  # the latest that have plays

FigureKind = Literal["share", "quickest"]
Figures = Mapping[str, Mapping[str, FigureKind]]  # by game, then by name


def titles(db: Connection) -> list[Json]:
    """Every title that has a match, finished or not, the last played first."""
    # It leaps along the index from each title to the next, where GROUP BY would walk through every play.
    query = """
        WITH RECURSIVE listed (id) AS (
            SELECT min(title) FROM plays
            UNION ALL SELECT (SELECT min(title) FROM plays WHERE title > id) FROM listed WHERE id IS NOT NULL
        )
        SELECT id, (SELECT max(played_at) FROM plays WHERE title = id) FROM listed WHERE id IS NOT NULL ORDER BY 2 DESC
    """
    played = db.execute(query).fetchall()
    return [_described(db, title) | {"plays": _tally(db, title)[0], "last_played": date} for title, date in played]


def title_page(db: Connection, title: str, figures: Figures) -> Json:
    described, (plays, wins) = _described(db, title), _tally(db, title)
    query = """
        SELECT id, name, count, wins FROM tallies JOIN people ON id = person WHERE title = ? AND month = ''
        ORDER BY count DESC, wins DESC, name LIMIT ?
    """
    people = [
        {"id": person, "name": name} | _wins(count, won) | _scores(db, person, described, figures)
        for person, name, count, won in db.execute(query, (title, MOST_PEOPLE)).fetchall()
    ]
    page = described | _wins(plays, wins) | _scores(db, ALL, described, figures)
    page["record_play"] = _record_play(db, title, page["record"])
    return page | {"people": people, "duels": _pairs(db, title), "months": _months(db, ALL, title)}


def person_page(db: Connection, person: str, figures: Figures) -> Json:
    query = "SELECT title, count, wins FROM tallies WHERE person = ? AND month = '' ORDER BY count DESC, wins DESC"
    played = []
    for title, count, won in db.execute(query, (person,)).fetchall():
        described = _described(db, title)
        del described["options"]
        played.append(described | _wins(count, won) | _scores(db, person, described, figures))
    spellings = db.execute("SELECT name FROM spellings WHERE person = ? AND name IS NOT NULL ORDER BY name", (person,))
    return _wins(sum(one["plays"] for one in played), sum(one["wins"] for one in played)) | {
        "games": [_game(db, person, game, played) for game in sorted({one["game"] for one in played})],
        "titles": played,
        "duels": _opponents(db, person),
        "months": _months(db, person, ALL),
        "spellings": [name for (name,) in spellings],
    }


def ladder(db: Connection, month: str) -> list[Json]:
    """The most wins first, and of those the fewest plays. Those who are level share a rank."""
    query = """
        SELECT rank() OVER (ORDER BY wins DESC, count), id, name, count, wins FROM tallies JOIN people ON id = person
        WHERE title = '' AND month = ? ORDER BY 1, name LIMIT ?
    """
    rows = db.execute(query, (month, MOST_PEOPLE))
    return [{"rank": rank, "id": person, "name": name} | _wins(count, won) for rank, person, name, count, won in rows]


def _described(db: Connection, title: str) -> Json:
    """The match that was entered last gives the spelling and the settings, unless it was abandoned."""
    query = "SELECT max(number) FROM plays WHERE title = ? AND status = ?"

    def last(*statuses: str) -> int | None:
        numbers = (db.execute(query, (title, status)).fetchone()[0] for status in statuses)
        return max((number for number in numbers if number is not None), default=None)

    if (number := last("finished", "unfinished") or last("abandoned")) is None:
        raise Refusal("no_such_title")
    record = tables.heading(db, number)
    return {
        "id": title,
        "game": record.setup.game,
        "name": title_name(record.setup.options),
        "highest_wins": record.standing.highest_wins,
        "options": record.setup.options,
    }


def _tally(db: Connection, title: str) -> tuple[int, int]:
    query = "SELECT count, wins FROM tallies WHERE person = '' AND month = '' AND title = ?"
    return db.execute(query, (title,)).fetchone() or (0, 0)


def _wins(plays: int, wins: int) -> Json:
    return {"plays": plays, "wins": wins, "win_rate": wins / plays if plays else None}


def _scores(db: Connection, person: str, described: Json, figures: Figures) -> Json:
    title = described["id"]
    rows = db.execute("SELECT figure, value, out_of FROM totals WHERE person = ? AND title = ?", (person, title))
    means = {figure: value / out_of for figure, value, out_of in rows if out_of}

    def value_of(figure: str, kind: FigureKind) -> float | None:
        return means.get(figure) if kind == "share" else _extreme(db, person, title, figure, highest=False)

    own = figures.get(described["game"], {})
    return {
        "average": means.get(SCORE),
        "record": _extreme(db, person, title, SCORE, described["highest_wins"]),
        "figures": [{"name": name, "kind": kind, "value": value_of(name, kind)} for name, kind in own.items()],
    }


def _extreme(db: Connection, person: str, title: str, figure: str, highest: bool) -> Points | None:
    query = f"SELECT {'max' if highest else 'min'}(value) FROM measures WHERE title = :title AND figure = :figure"
    query += "" if person == ALL else " AND person = :person"
    value: int | None = db.execute(query, {"title": title, "figure": figure, "person": person}).fetchone()[0]
    return None if value is None else value / UNIT if value % UNIT else value // UNIT


def _record_play(db: Connection, title: str, record: Points | None) -> Json | None:
    """The first play in which it was reached."""
    if record is None:
        return None
    query = "SELECT number, seat FROM measures WHERE title = ? AND figure = ? AND value = ? ORDER BY played_at LIMIT 1"
    number, seat = db.execute(query, (title, SCORE, round(record * UNIT))).fetchone()
    match = tables.heading(db, number)
    return {"match": match.id, "seat": seat, "name": match.setup.players[seat].name, "played_at": match.played_at}


def _game(db: Connection, person: str, game: str, played: list[Json]) -> Json:
    """All titles of the score pad are one game here, and their scores do not compare."""
    own = [one for one in played if one["game"] == game]
    best = _extreme(db, person, game, TOTAL, highest=True)
    return {"game": game, "played": sum(o["plays"] for o in own), "won": sum(o["wins"] for o in own), "best": best}


def _opponents(db: Connection, person: str) -> list[Json]:
    query = """
        SELECT id, name, count, ahead, behind FROM duels CROSS JOIN people ON id = opponent
        WHERE title = '' AND person = ? ORDER BY +count DESC, name LIMIT ?
    """
    return [_duel(*row) for row in db.execute(query, (person, MOST_DUELS))]


def _pairs(db: Connection, title: str) -> list[Json]:
    query = """
        SELECT one.id, one.name, other.id, other.name, count, ahead, behind
        FROM duels CROSS JOIN people AS one ON one.id = person CROSS JOIN people AS other ON other.id = opponent
        WHERE title = ? ORDER BY count DESC LIMIT ?
    """
    rows = db.execute(query, (title, MOST_DUELS))
    return [{"person": {"id": person, "name": name}} | _duel(*duel) for person, name, *duel in rows]


def _duel(opponent: str, name: str, plays: int, ahead: int, behind: int) -> Json:
    return {"opponent": {"id": opponent, "name": name}, "plays": plays, "ahead": ahead, "behind": behind}


def _months(db: Connection, person: str, title: str) -> list[Json]:
    """The oldest first."""
    query = """
        SELECT month, count, wins FROM tallies WHERE person = ? AND title = ? AND month > ''
        ORDER BY month DESC LIMIT ?
    """
    rows = db.execute(query, (person, title, MOST_MONTHS)).fetchall()
    return [{"month": month, "plays": plays, "wins": wins} for month, plays, wins in reversed(rows)]
