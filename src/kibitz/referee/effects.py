"""What a watch or an answer hands back to the referee: actions to commit, and news to tell."""

from __future__ import annotations

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Literal, TypeVar

from kibitz.referee.ports import Signal
from kibitz.rules.match import Action, Seat
from kibitz.rules.message import Message
from kibitz.vision.photo import Image

T = TypeVar("T")
Picture = Callable[[], Image]  # drawn later and on another thread, so it closes over values that never change
Author = Literal["table", "camera"]


@dataclass(frozen=True)
class News:
    message: Message
    signal: Signal = "tick"
    seat: Seat | None = None
    keeps_lights: bool = False  # it belongs to what the LEDs are blinking out, so it does not cut that short


@dataclass(frozen=True)
class Proposal:
    """An action for the referee to commit."""

    action: Action
    by: Author = "table"
    picture: Picture | None = None  # kept with the entry
    why: News | None = None
    replaces_last_step: bool = False


Effect = Proposal | News
# The referee commits each proposal before it asks for the next effect, so the code after a `yield` sees the new
# state. If a proposal is refused or cannot be saved, that code never runs.
Effects = Generator[Effect, None, T]
Reply = Callable[[], Effects[None] | None]  # what follows from an answer; None where that is nothing in the match


def nothing(result: T) -> Effects[T]:
    yield from ()
    return result


def proposing(action: Action, picture: Picture | None = None) -> Reply:
    def reply() -> Effects[None]:
        yield Proposal(action, picture=picture)

    return reply
