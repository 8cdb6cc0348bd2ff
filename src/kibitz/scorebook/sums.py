"""The sums behind the pages of people and titles. They change with each match, so that no page counts the plays."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import permutations
from operator import add
from sqlite3 import Connection
from typing import NamedTuple

from kibitz.scorebook.plays import Play, Seated

ALL = ""  # in place of a person, a title or a month

Key = tuple[str, str, str]


class _Table(NamedTuple):
    name: str
    keys: Key
    sums: tuple[str, ...]  # the first is `count`, and a row goes when that is 0


_TALLIES = _Table("tallies", ("person", "month", "title"), ("count", "wins"))
_DUELS = _Table("duels", ("title", "person", "opponent"), ("count", "ahead", "behind"))
_TOTALS = _Table("totals", ("person", "title", "figure"), ("count", "value", "out_of"))


class Sums:
    """Changes that are gathered, so that thousands of plays write each sum once."""

    def __init__(self) -> None:
        self._changes: dict[_Table, dict[Key, tuple[float, ...]]] = {_TALLIES: {}, _DUELS: {}, _TOTALS: {}}

    def count(self, play: Play, times: int) -> None:
        """`times` is 1 for a play that comes, and -1 for one that goes."""
        if play.status != "finished":
            return
        title, month = play.title, play.month
        for key in ((ALL, ALL, title), (ALL, month, title)):
            self._add(_TALLIES, key, times, times * play.won)
        for one in play.seats:
            for key in ((one.person, ALL, title), (one.person, month, ALL)):
                self._add(_TALLIES, key, times, times * one.won)
        for one, other in permutations(play.seats, 2):
            if one.side != other.side:
                duel = times, times * _is_ahead(one, other), times * _is_ahead(other, one)
                self._add(_DUELS, (ALL, one.person, other.person), *duel)
                if one.person < other.person:  # a title's page lists each pair once
                    self._add(_DUELS, (title, one.person, other.person), *duel)
        people = {one.seat: [one.person] for one in play.seats}
        for measure in play.measures:
            for person in (ALL, *people.get(measure.seat, ())):
                self._add(
                    _TOTALS, (person, title, measure.figure), times, times * measure.value, times * measure.out_of
                )

    def write(self, db: Connection) -> None:
        for table, changes in self._changes.items():
            places = ", ".join("?" * len(table.keys + table.sums))
            added = ", ".join(f"{name} = {name} + excluded.{name}" for name in table.sums)
            db.executemany(
                f"INSERT INTO {table.name} VALUES ({places})"
                f" ON CONFLICT ({', '.join(table.keys)}) DO UPDATE SET {added}",
                (key + change for key, change in sorted(changes.items()) if any(change)),
            )
            db.executemany(
                f"DELETE FROM {table.name} WHERE ({', '.join(table.keys)}) = (?, ?, ?) AND count = 0",
                (key for key, change in changes.items() if change[0] < 0),
            )

    def _add(self, table: _Table, key: Key, *change: float) -> None:
        changes = self._changes[table]
        changes[key] = tuple(map(add, changes[key], change)) if key in changes else change


@contextmanager
def changing_sums(db: Connection) -> Iterator[Sums]:
    yield (sums := Sums())
    sums.write(db)


def _is_ahead(one: Seated, other: Seated) -> bool:
    """A win counts whatever the scores say. Among the others, playing on counts, and then the score."""
    if one.won or other.won:
        return not other.won
    if one.resigned or other.resigned:
        return not one.resigned
    return one.merit is not None and other.merit is not None and one.merit > other.merit
