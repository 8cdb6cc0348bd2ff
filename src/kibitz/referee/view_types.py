"""The shape of the view, as docs/api.md describes it. A message is its `as_json()`."""

from __future__ import annotations

from typing import TypedDict

from kibitz.referee.ports import Light, Signal
from kibitz.referee.texts.words import Equipment
from kibitz.rules.match import Seat
from kibitz.rules.message import Json


class You(TypedDict):
    admitted: bool
    seat: Seat | None
    knocking: bool
    private: Json | None


class OpenQuestion(TypedDict):
    id: str
    choices: list[Json]
    only: Seat | None
    picture: bool


class CardToCheck(TypedDict):
    appearance: str
    in_doubt: bool


class NewsItem(TypedDict):
    number: int
    batch: int
    message: Json
    signal: Signal
    seat: Seat | None


class CameraState(TypedDict):
    present: bool
    fault: Json | None
    secret: bool
    visible: bool
    size: tuple[int, int] | None  # of its frames, across and down


class View(TypedDict):
    you: You
    waiting: Json
    question: OpenQuestion | None
    card: CardToCheck | None
    news: list[NewsItem]
    lights: dict[str, Light]
    chosen: str | None
    seats: tuple[int, int] | None  # the fewest and the most players of the chosen game
    joined: tuple[int, ...]
    form: Json | None
    camera: CameraState
    lacks: tuple[Equipment, ...]
    faults: list[Json]
    refiled: int
    pad_changes: dict[str, int]
    match: Json | None
    demo: Json | None
