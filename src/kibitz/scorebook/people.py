"""People as rows, and the spellings that have been merged into them. Each function is a part of a transaction.

A merge rewrites no match. A sheet keeps the id that it has, and that id is followed whenever it is read or counted.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from sqlite3 import Connection
from typing import NamedTuple

from kibitz.scorebook.records import Person, Player, Spelling


class Recognised(NamedTuple):
    """People from elsewhere, as this book knows them."""

    ids: dict[str, str]  # here, for each id there
    people: list[Person]  # those who are new
    spellings: list[Spelling]  # likewise


def everyone(db: Connection) -> list[Person]:
    rows = db.execute("SELECT id, name FROM people").fetchall()
    return sorted((Person.model_construct(id=id_, name=name) for id_, name in rows), key=lambda p: p.name.casefold())


def spellings(db: Connection) -> list[Spelling]:
    rows = db.execute("SELECT id, name, person FROM spellings ORDER BY id")
    return [Spelling.model_construct(id=id_, name=name, person=person) for id_, name, person in rows]


def add(db: Connection, people: Iterable[Person], merged: Iterable[Spelling] = ()) -> None:
    db.executemany("INSERT OR IGNORE INTO people VALUES (?, ?)", [(person.id, person.name) for person in people])
    db.executemany(
        "INSERT OR IGNORE INTO spellings SELECT ?1, ?2, id FROM people"
        " WHERE id = ?3 AND NOT EXISTS (SELECT 1 FROM people WHERE id = ?1)",
        [(spelling.id, spelling.name, spelling.person) for spelling in merged],
    )


def with_id(db: Connection, person: str) -> Person | None:
    """An id that has been merged leads to the person that it has become."""
    query = "SELECT id, name FROM people WHERE id = coalesce((SELECT person FROM spellings WHERE id = ?1), ?1)"
    row = db.execute(query, (person,)).fetchone()
    return Person.model_construct(id=row[0], name=row[1]) if row else None


def by_name(db: Connection) -> dict[str, Person]:
    """Under each name and merged spelling, in lower case."""
    people = {person.id: person for person in everyone(db)}
    merged = {one.name.casefold(): people[one.person] for one in spellings(db) if one.name and one.person in people}
    return merged | {person.name.casefold(): person for person in people.values()}


def rename(db: Connection, person: str, name: str) -> None:
    """A merged spelling of that name no longer stands for anyone."""
    db.execute("UPDATE people SET name = ? WHERE id = ?", (name, person))
    given_up = [(one.id,) for one in spellings(db) if one.name and one.name.casefold() == name.casefold()]
    db.executemany("UPDATE spellings SET name = NULL WHERE id = ?", given_up)


def merge(db: Connection, person: Person, into: str) -> None:
    db.execute("DELETE FROM people WHERE id = ?", (person.id,))
    db.execute("UPDATE spellings SET person = ? WHERE person = ?", (into, person.id))
    db.execute("REPLACE INTO spellings VALUES (?, ?, ?)", (person.id, person.name, into))


def delete(db: Connection, person: str) -> None:
    db.execute("DELETE FROM people WHERE id = ?", (person,))
    db.execute("DELETE FROM spellings WHERE person = ?", (person,))


def recognise(db: Connection, people: Sequence[Person], merged: Sequence[Spelling]) -> Recognised:
    """A namesake is the same person, and so is one whose id or name has been merged here."""
    ids = {one.id: one.person for one in spellings(db)} | {person.id: person.id for person in everyone(db)}
    named = {name: person.id for name, person in by_name(db).items()}
    found = Recognised(ids, [], [])
    for person in people:
        if person.id not in ids:
            ids[person.id] = named.setdefault(person.name.casefold(), person.id)
            if ids[person.id] == person.id:
                found.people.append(person)
    for spelling in merged:
        if spelling.id not in ids and spelling.person in ids:
            ids[spelling.id] = ids[spelling.person]
            is_free = spelling.name and spelling.name.casefold() not in named
            found.spellings.append(
                Spelling(id=spelling.id, name=spelling.name if is_free else None, person=ids[spelling.person])
            )
    return found


def present_ids(db: Connection, people: Sequence[str | None]) -> list[str | None]:
    """Whom each seat's id stands for now."""
    query = f"SELECT id, person FROM spellings WHERE id IN ({', '.join('?' * len(people))})"
    return _each_once(people, dict(db.execute(query, people).fetchall()))


def as_they_are_now(db: Connection, players: Sequence[Player]) -> tuple[Player, ...]:
    """With their present ids and names. Someone who has been deleted keeps the name on the sheet."""

    def present(player: Player, person: str | None) -> Player:
        row = db.execute("SELECT name FROM people WHERE id = ?", (person,)).fetchone()
        return player.model_copy(update={"person": person, "name": row[0] if row else player.name})

    return tuple(map(present, players, present_ids(db, [player.person for player in players])))


def with_ids(players: Sequence[Player], ids: Mapping[str, str]) -> tuple[Player, ...]:
    people = _each_once([player.person for player in players], ids)
    return tuple(p.model_copy(update={"person": person}) for p, person in zip(players, people, strict=True))


def _each_once(people: Sequence[str | None], ids: Mapping[str, str]) -> list[str | None]:
    """Nobody has two seats: the one that had their id all along is theirs, or else the first. Others get None."""
    wanted = [person and ids.get(person, person) for person in people]
    seats = {person: (people if person in people else wanted).index(person) for person in wanted}
    return [person if seats[person] == seat else None for seat, person in enumerate(wanted)]
