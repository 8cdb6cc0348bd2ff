"""What every game's vision offers."""

from __future__ import annotations

import importlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, Protocol, TypeVar, runtime_checkable

from kibitz.rules.message import Json, Message
from kibitz.vision.lesson import Lesson
from kibitz.vision.photo import Image, Quad
from kibitz.vision.taught_card import SeenCard, TaughtCard

Status = Literal["ok", "empty", "unsure"]


@dataclass(frozen=True, kw_only=True)
class Reading:
    status: Status
    doubt: Message | None = None  # what and where, when unsure
    in_play: SeenCard | None = field(default=None, compare=False, repr=False)  # the card in the middle

    def findings(self) -> Json:
        """The game's own keys in the output of `kibitz read`, for a reading that is ok."""
        raise NotImplementedError

    def agrees_with(self, findings: Json) -> bool:
        """Whether an earlier reading of the same picture found the same, for a reading that is ok."""
        return all(findings.get(key) == value for key, value in json.loads(json.dumps(self.findings())).items())


R = TypeVar("R", bound=Reading)


class Reader(Protocol[R]):
    """Holds what was learnt and never changes, so that threads can share it."""

    def read(self, frame: Image, previous: R | None = None) -> R:
        """`previous` is the reading of the camera's frame before this one: where to look first."""

    def draw(self, frame: Image, reading: R) -> Image:
        """A copy of the frame with what was found drawn on it."""

    def facts(self) -> Json:
        """What the referee and the page need to know about the edition, such as its tokens."""


class DeckReader(Reader[R], Protocol[R]):
    """The reader of a game whose sight has a `card`."""

    def cards_in(self, photo: Image, outlines: Sequence[Quad] | None = None) -> list[SeenCard]:
        """The cards that are laid out in a photo, or those within the outlines that the owner tapped."""

    def check_cards(self, cards: Sequence[Any]) -> None:
        """Refuses those of its newly learnt cards that cannot be told from one of another content."""


@runtime_checkable
class _ReadsFromTheHand(Protocol):
    def read_handheld(self, photo: Image) -> Any: ...


def read_handheld(reader: Reader[R], photo: Image) -> R:
    """For a photo taken from anywhere. A reader that expects its game in no particular place just reads it."""
    reading: R = reader.read_handheld(photo) if isinstance(reader, _ReadsFromTheHand) else reader.read(photo)
    return reading


@dataclass(frozen=True)
class Sight(Generic[R]):
    """A game's vision. `learn` also opens stored editions, so what only teaching should refuse goes in `check`."""

    lesson: type[Lesson] | None  # none where the cards are all there is to teach
    learn: Callable[[Sequence[Any], Sequence[Any]], Reader[R]]  # from the lessons and the cards
    propose: Callable[[Image, Json], Json] | None = None  # adds what it can find to a lesson's points so far
    check: Callable[[Any, Any], None] | None = None  # reads a new lesson's own photo, and refuses it with advice
    card: type[TaughtCard] | None = None


def sight_of(game: str) -> Sight[Any]:
    sight: Sight[Any] = importlib.import_module(f"kibitz.vision.{game}").SIGHT
    return sight
