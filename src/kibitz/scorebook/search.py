"""The history by the date of play, searched and filtered."""

from __future__ import annotations

from collections.abc import Mapping
from sqlite3 import Connection
from typing import Annotated, NamedTuple

from pydantic import Field

from kibitz.inputs import Model
from kibitz.scorebook import people, tables
from kibitz.scorebook.plays import searchable
from kibitz.scorebook.records import Record

MAX_TEXT_LENGTH = 100  # characters
_PLACE = r"^[0-9]{1,11}(\.[0-9]{1,20})?(e-[0-9]{1,3})?_-?[0-9]{1,18}$"


class Search(Model):
    text: Annotated[str, Field(max_length=MAX_TEXT_LENGTH)] = ""
    title: str | None = None
    person: str | None = None
    since: float | None = None  # seconds since 1970
    until: float | None = None  # the first moment that is left out
    after: Annotated[str, Field(pattern=_PLACE)] | None = None  # a page's `next`


class Page(NamedTuple):
    records: list[Record]  # without their entries
    next: str | None


def find(db: Connection, search: Search, limit: int, game_names: Mapping[str, str]) -> Page:
    """The last played first. `game_names` has, for each game, the words that find its untitled matches."""
    # A person's seats are in the order of play too, so either way the query walks one index and stops when it is full.
    dated = "seats" if search.person else "plays"
    source = "seats CROSS JOIN plays USING (number)" if search.person else "plays"
    person = search.person and people.with_id(db, search.person)
    filters = {
        "seats.person = ?": person.id if person else search.person,
        "plays.title = ?": search.title,
        f"{dated}.played_at >= ?": search.since,
        f"{dated}.played_at < ?": search.until,
    }
    conditions: list[tuple[str, list[object]]] = [
        (text, [value]) for text, value in filters.items() if value not in (None, "")
    ]
    if search.after:
        date, number = search.after.split("_")
        conditions.append((f"({dated}.played_at, {dated}.number) < (?, ?)", [float(date), int(number)]))
    db.create_function("searchable", 1, searchable, deterministic=True)
    conditions += [_holds(db, word, game_names) for word in set(searchable(search.text).split())]
    query = (
        f"SELECT {dated}.played_at, {dated}.number FROM {source}"
        f" WHERE {' AND '.join(text for text, _ in conditions) or 'true'} ORDER BY 1 DESC, 2 DESC LIMIT {limit + 1}"
    )
    found = db.execute(query, [value for _, values in conditions for value in values]).fetchall()
    records = [tables.heading(db, number) for _, number in found[:limit]]
    return Page(records, "{}_{}".format(*found[limit - 1]) if len(found) > limit else None)


def _holds(db: Connection, word: str, game_names: Mapping[str, str]) -> tuple[str, list[object]]:
    """The word is a part of the title, the note or a name: the one on the sheet, or the person's present one."""
    games = [game for game, names in game_names.items() if word in searchable(names)]
    places = ["instr(words, ?)", *["plays.title = ?"] * len(games)]
    namesakes = "SELECT id FROM people WHERE instr(searchable(name), ?)"
    if db.execute(namesakes, (word,)).fetchone() is None:  # that saves looking at every play's seats
        return f"({' OR '.join(places)})", [word, *games]
    seated = f"SELECT 1 FROM seats AS own WHERE own.number = plays.number AND +own.person IN ({namesakes})"
    return f"({' OR '.join(places)} OR EXISTS ({seated}))", [word, *games, word]
