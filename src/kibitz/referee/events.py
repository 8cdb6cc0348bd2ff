"""What reaches the referee, besides the panel's edges."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic

from kibitz.referee.ports import Edge
from kibitz.referee.texts.prompt import News
from kibitz.rules.message import Json, Message
from kibitz.vision.photo import Image
from kibitz.vision.reading import R
from kibitz.vision.taught_card import TaughtCard


@dataclass(frozen=True)
class Viewer:
    phone: str | None = None
    admitted: bool = False


@dataclass(frozen=True)
class Order:
    """A command. One with no viewer comes from a recording, and may speak for every seat."""

    command: Json
    at: float
    viewer: Viewer | None = None


@dataclass(frozen=True)
class Aim:
    """What the camera's frames are to be read for."""

    match: str
    edition: str  # its id
    hash: str = field(default="", compare=False)  # a new one changes the reader, and leaves the frames and the watch


@dataclass(frozen=True)
class Stirred:
    """A frame differs from the one before, and its reading will follow."""

    at: float


@dataclass(frozen=True)
class Sighting(Generic[R]):
    at: float
    frame: Image
    reading: R
    aim: Aim | None = None


@dataclass(frozen=True)
class CameraNews:
    """The camera works, or else why not."""

    fault: Message | None = None


@dataclass(frozen=True)
class Knock:
    """A phone asks to be let in by a press on the panel."""

    phone: str
    admit: Callable[[], None]


@dataclass(frozen=True)
class Refiled:
    """People, editions or past matches have changed in the store."""

    news: News | None = None


@dataclass(frozen=True)
class CardFixed:
    """A phone has confirmed or fixed the card that it was shown."""

    appearance: str
    card: TaughtCard  # cut out of the frame that was shown
    known: str | None  # the id of the learnt card that it was taken for
    covered: bool


@dataclass(frozen=True)
class Tick:
    """Time has passed, and no other event is waiting."""


Event = Order | Edge | Stirred | Sighting[Any] | CameraNews | Knock | Refiled | CardFixed | Tick
