"""What the referee needs to know of a game, camera aside."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from kibitz.referee.texts.prompt import News, Prompt
from kibitz.rules.match import Action, Seat, State
from kibitz.rules.message import Json, Message
from kibitz.scorebook.records import Player

if TYPE_CHECKING:
    from kibitz.referee.camera.watch import Watch
    from kibitz.referee.matches.match import Match

S = TypeVar("S", bound=State)


class Game(ABC, Generic[S]):
    seats: ClassVar[range] = range(2, 5)
    actions: ClassVar[tuple[type[Action], ...]]
    secret: ClassVar[bool] = False  # the camera can see what the players must not
    required: ClassVar[tuple[str, ...]] = ()  # options that a recording without an edition has to give
    under_camera: ClassVar[str | None] = None  # what each player of a filmed recording has to give

    @abstractmethod
    def options(self, given: Json, facts: Json | None) -> Json:
        """The given options, checked and completed, so that the log does not depend on later defaults."""

    def seated(self, players: Sequence[Player], facts: Json) -> tuple[Player, ...]:
        """The players, checked and completed for this edition."""
        return tuple(players)

    @abstractmethod
    def begin(self, seats: int, options: Json) -> S: ...

    @abstractmethod
    def about(self, state: S) -> dict[str, int]:
        """The round, claim or move that an entry which led to this state belongs to."""

    @abstractmethod
    def sheet(self, state: S) -> Json:
        """What everyone may know."""

    def private(self, state: S, seat: Seat) -> Json | None:
        """What only this seat's phone may know."""
        return None

    def points(self, state: S) -> list[list[int | None]]:
        """By round, then by seat."""
        return []

    @abstractmethod
    def result(self, state: S, names: Sequence[str]) -> Json:
        """The game's own keys in the output of `kibitz replay`."""

    @abstractmethod
    def announce(self, before: S, action: Action, after: S) -> list[News]: ...

    @abstractmethod
    def prompt(self, match: Match[S]) -> Prompt:
        """What is awaited when the camera has nothing to add."""

    def undo_needs_all(self, before: S, action: Action) -> bool:
        return False

    def seat_pressed(self, state: S, seat: Seat, at: float) -> Action | None:
        return None

    def colour_tapped(self, state: S, colour: str, seat: Seat | None) -> Action | None:
        """`seat` is the one whose button was pressed just before, if any."""
        return None

    def confirmation(self, match: Match[S], action: Action) -> Message | None:
        """What the panel asks before a tap that may have been a slip."""
        return None

    def watch(self, match: Match[S], facts: Json) -> Watch[S, Any] | None:
        return None
