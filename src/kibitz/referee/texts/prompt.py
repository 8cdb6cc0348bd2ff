"""What the referee tells the table: news as it happens, and always what it is waiting for."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from kibitz.referee.ports import Light, Signal
from kibitz.rules.match import Seat
from kibitz.rules.message import Message, say
from kibitz.vision.photo import Image

Picture = Callable[[], Image]  # drawn later and on another thread, so it closes over values that never change
YES_NO: Mapping[str, Light] = {"blue": "slow", "red": "slow"}
PUT_RIGHT: Mapping[str, Light] = {"yellow": "fast"}  # "clear the table and I look again"


@dataclass(frozen=True)
class News:
    message: Message
    signal: Signal = "tick"
    seat: Seat | None = None


@dataclass(frozen=True)
class Choice:
    label: Message
    take: Callable[[], object]


@dataclass(frozen=True)
class Prompt:
    """With choices it is a question. The panel can answer `yes` and `no`."""

    message: Message
    seats: Mapping[Seat, Light] = field(default_factory=dict)
    answers: Mapping[str, Light] = field(default_factory=dict)
    choices: Mapping[str, Choice] = field(default_factory=dict)
    picture: Picture | None = None
    only: Seat | None = None  # the one player who can answer

    def id(self, step: int) -> str:
        return f"{step}-{zlib.crc32(repr((self.message, list(self.choices))).encode()):08x}"


def lit(seats: Sequence[Seat], light: Light = "on") -> dict[Seat, Light]:
    return dict.fromkeys(seats, light)


def yes_or_no(
    message: Message,
    seat: Seat | None,
    yes: Callable[[], object],
    no: Callable[[], object],
    picture: Picture | None = None,
) -> Prompt:
    choices = {"yes": Choice(say("yes"), yes), "no": Choice(say("no"), no)}
    return Prompt(message, lit([] if seat is None else [seat]), YES_NO, choices, picture)


def named(message: Message, names: Sequence[str | None]) -> Message:
    """Inside kibitz the values `player`, `other` and `players` are seats; people are told names."""

    def name(seat: Any) -> Any:
        if type(seat) is not int or not 0 <= seat < len(names):
            return seat
        return names[seat] or say("player_number", number=seat + 1).as_json()

    def value(key: str, given: Any) -> Any:
        if key == "players" and isinstance(given, list | tuple):
            return [name(seat) for seat in given]
        if isinstance(given, dict) and isinstance(given.get("values"), dict):
            return named(Message(given.get("code", ""), given["values"]), names).as_json()
        return name(given) if key in ("player", "other") else given

    return Message(message.code, {key: value(key, given) for key, given in message.values.items()})
