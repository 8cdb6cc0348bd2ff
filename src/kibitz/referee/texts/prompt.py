"""What the referee tells the table: news as it happens, and always what it is waiting for."""

from __future__ import annotations

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from kibitz.referee.effects import Picture, Reply
from kibitz.referee.ports import Light
from kibitz.rules.match import Seat
from kibitz.rules.message import Message, say

YES_NO: Mapping[str, Light] = {"blue": "slow", "red": "slow"}
PUT_RIGHT: Mapping[str, Light] = {"yellow": "fast"}  # "clear the table and I look again"


@dataclass(frozen=True)
class Choice:
    label: Message
    take: Reply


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
    yes: Reply,
    no: Reply,
    picture: Picture | None = None,
) -> Prompt:
    choices = {"yes": Choice(say("yes"), yes), "no": Choice(say("no"), no)}
    return Prompt(message, lit([] if seat is None else [seat]), YES_NO, choices, picture)
