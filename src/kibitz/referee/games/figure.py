"""A figure of a game's own, for the pages of its title and its players."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from kibitz.rules.match import Seat
from kibitz.scorebook.records import Record

Reached = tuple[float, float]  # a value, and what it is out of; for a time that is 1


@dataclass(frozen=True)
class Figure:
    """A `share` adds up the values of all matches and what they are out of. `quickest` is the least, in seconds.

    `measure` gets a finished match as it is stored, perhaps by an earlier kibitz or in a backup, and raises a Refusal
    if that cannot be read. The texts `figure_NAME` and `figure_NAME_how` name and explain it.
    """

    name: str
    kind: Literal["share", "quickest"]
    measure: Callable[[Record], Mapping[Seat, Reached]]


def added_by_seat(tries: Iterable[tuple[Seat, float, float]]) -> dict[Seat, Reached]:
    """Each try is a seat, what it has reached, and what it could have."""
    sums: dict[Seat, Reached] = {}
    for seat, reached, possible in tries:
        value, out_of = sums.get(seat, (0, 0))
        sums[seat] = value + reached, out_of + possible
    return sums
