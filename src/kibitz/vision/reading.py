"""What every game's vision offers."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, Protocol, TypeVar

from kibitz.rules.message import Json, Message
from kibitz.vision.lesson import Lesson
from kibitz.vision.photo import Image

Status = Literal["ok", "empty", "unsure"]


@dataclass(frozen=True, kw_only=True)
class Reading:
    status: Status
    doubt: Message | None = None  # what and where, when unsure

    def findings(self) -> Json:
        """The game's own keys in the output of `kibitz read`, for a reading that is ok."""
        raise NotImplementedError


R = TypeVar("R", bound=Reading)


class Reader(Protocol[R]):
    """Holds what was learnt and never changes, so that threads can share it."""

    def read(self, frame: Image, previous: R | None = None) -> R:
        """`previous` is the reading of the camera's frame before this one: where to look first."""

    def draw(self, frame: Image, reading: R) -> Image:
        """A copy of the frame with what was found drawn on it."""

    def facts(self) -> Json:
        """What the referee and the page need to know about the edition, such as its tokens."""


@dataclass(frozen=True)
class Sight(Generic[R]):
    lesson: type[Lesson]
    learn: Callable[[Sequence[Any]], Reader[R]]  # refuses, with advice, lessons that cannot work
    propose: Callable[[Image, Json], Json]  # adds what it can find to a lesson's points so far


def sight_of(game: str) -> Sight[Any]:
    sight: Sight[Any] = importlib.import_module(f"kibitz.vision.{game}").SIGHT
    return sight
