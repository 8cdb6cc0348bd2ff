"""A play as either kind of file gives it."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass

from kibitz.rules.match import Points
from kibitz.rules.message import Json, Message

MAX_PLAYS = 50_000  # in one file


@dataclass(frozen=True, slots=True)
class Participant:
    name: str | None  # None for a guest
    scores: tuple[Points | None, ...] = ()  # by round
    winner: bool = False
    team: str | None = None
    resigned: bool = False


@dataclass(frozen=True, slots=True)
class Play:
    id: str
    started_at: float
    options: Json  # a pad's, but for the teams
    seats: tuple[Participant, ...]
    seconds: float = 0
    note: str = ""
    abandoned: bool = False
    changes: tuple[Message, ...] = ()  # what did not fit as it was


@dataclass(frozen=True, slots=True)
class Found:
    """One of a file's plays, or else why it is left out."""

    label: Message  # by which the owner finds it in the file
    play: Play | Message


def id_for(key: str) -> str:
    """The same in every import, which is how a play is known again."""
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()[:16]
