"""What can be done in a match of Mirror, Mirror."""

from __future__ import annotations

from dataclasses import dataclass
from types import MappingProxyType
from typing import Literal

from kibitz.rules.match import Action, Seat
from kibitz.rules.mirror.board import Square

Seal = Literal["yellow", "blue", "red"]
SEALS: tuple[Seal, ...] = ("yellow", "blue", "red")


@dataclass(frozen=True)
class Move(Action):
    do = "move"
    keywords = ("from", "to")
    spelt = MappingProxyType({"origin": "from", "target": "to"})  # `from` cannot be a field's name
    origin: Square
    target: Square


@dataclass(frozen=True)
class Guess(Action):
    do = "guess"
    keywords = ("seal",)
    role = "part"
    seal: Seal


@dataclass(frozen=True)
class Show(Action):
    """The defender's seal or the lost piece's; by default the one that is lacking. No seal means "not red"."""

    do = "show"
    keywords = ("seal", "of")
    role = "part"
    corrects = True
    seal: Seal | None
    of: Literal["defender", "lost"] | None = None


@dataclass(frozen=True)
class Settle(Action):
    """The players settled the attack between themselves."""

    do = "settle"
    role = "part"
    captured: bool


@dataclass(frozen=True)
class Register(Action):
    do = "seals"
    keywords = ("seals",)
    role = "aside"
    simultaneous = True
    player: Seat
    seals: dict[Square, Seal]


@dataclass(frozen=True)
class Note(Action):
    """What a player thinks that one of the opponent's pieces could carry, and what they call it."""

    do = "note"
    keywords = ("seals",)
    unlisted = True
    role = "aside"
    simultaneous = True
    player: Seat
    piece: str
    seals: tuple[Seal, ...] = ()
    text: str = ""
    name: str | None = None  # the courtier's


@dataclass(frozen=True)
class SetPosition(Action):
    do = "position"
    corrects = True
    rows: tuple[str, ...]
    player: Seat  # to move
    pieces: dict[Square, str] | None = None  # which piece stands there, by its id, where the players have said


@dataclass(frozen=True)
class Foul(Action):
    """An illegal position was announced. It is counted and changes nothing."""

    do = "foul"
    role = "aside"
    simultaneous = True
