"""What reaches the referee, besides the panel's edges."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from kibitz.referee.camera.sighting import Aim, Sighting
from kibitz.referee.commands.order import Order
from kibitz.referee.effects import News
from kibitz.referee.photos.judge import Subject
from kibitz.referee.ports import Edge
from kibitz.rules.message import Message
from kibitz.vision.photo import Image
from kibitz.vision.reading import Reading
from kibitz.vision.taught_card import TaughtCard


@dataclass(frozen=True)
class Stirred:
    """A frame differs from the one before, and its reading will follow."""

    at: float


@dataclass(frozen=True)
class Photographed:
    """A phone has sent a photo from the hand, and it has been read."""

    aim: Aim
    subject: Subject
    image: Image
    reading: Reading
    jpeg: bytes  # of exactly that image, for a report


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


Event = Order | Edge | Stirred | Sighting[Any] | Photographed | CameraNews | Knock | Refiled | CardFixed | Tick
