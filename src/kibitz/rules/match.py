"""What all games share: seats, resigning, abandoning, and how an action takes part in undo."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Literal, Self

from kibitz.rules.message import Refusal

Seat = int  # from 0, clockwise
Points = int | float  # a float only where it is not whole, which happens on the score pad alone
MAX_SCORE = 1_000_000  # either way; beyond it a number is a slip of the finger


class Action:
    do: ClassVar[str]
    # Undo takes back the last "step" with the "part"s that belong to it. An "aside" is never taken back.
    role: ClassVar[Literal["step", "part", "aside"]] = "step"
    # Several players may do this in one instant, so one of them does not make the others' stale.
    simultaneous: ClassVar[bool] = False
    # Allowed after the end.
    corrects: ClassVar[bool] = False
    # Left out of the log that people see, and of recordings.
    unlisted: ClassVar[bool] = False
    # The keys of its command whose values are keywords, in which letter case does not count.
    keywords: ClassVar[tuple[str, ...]] = ()
    # The keys of its command that list players, by seat or by name.
    seat_lists: ClassVar[tuple[str, ...]] = ()
    # The keys of its command that take a score as text too, such as "7,5" or "12+7-3".
    typed: ClassVar[tuple[str, ...]] = ()
    # The fields whose key in a command is another word, with that word.
    spelt: ClassVar[Mapping[str, str]] = {}


@dataclass(frozen=True)
class Resign(Action):
    do = "resign"
    player: Seat


@dataclass(frozen=True)
class Abandon(Action):
    do = "abandon"


@dataclass(frozen=True, kw_only=True)
class State(ABC):
    seats: int
    resigned: frozenset[Seat] = frozenset()
    abandoned: bool = False

    @property
    def playing(self) -> tuple[Seat, ...]:
        return tuple(seat for seat in range(self.seats) if seat not in self.resigned)

    @property
    def over(self) -> bool:
        return self.abandoned or self._walkover or self._decided

    @property
    def winners(self) -> tuple[Seat, ...]:
        """Empty before the end, in a draw and in an abandoned match."""
        if self.abandoned or not self.over:
            return ()
        return self.playing if self._walkover else self._leaders

    @property
    def totals(self) -> tuple[Points, ...] | None:
        """None in a game without points."""
        return None

    def after(self, action: Action) -> Self:
        if self.over and not action.corrects:
            raise Refusal("match_over")
        match action:
            case Abandon():
                return replace(self, abandoned=True)
            case Resign(player):
                self._require_playing(player)
                return self._after_resigning(player)
        return self._after(action)

    def prepares(self, action: Action) -> bool:
        """Whether a "part" done now belongs to the next step and not to the last."""
        return False

    @property
    def _walkover(self) -> bool:
        return bool(self.resigned) and len(self.playing) <= 1

    @property
    def _leaders(self) -> tuple[Seat, ...]:
        return best_of(self.playing, self.totals or ())

    @property
    @abstractmethod
    def _decided(self) -> bool: ...

    @abstractmethod
    def _after(self, action: Action) -> Self: ...

    def _after_resigning(self, player: Seat) -> Self:
        return replace(self, resigned=self.resigned | {player})

    def _require_playing(self, player: Seat) -> None:
        if player not in self.playing:
            raise Refusal("not_playing", player=player)


def best_of(seats: Sequence[Seat], totals: Sequence[Points]) -> tuple[Seat, ...]:
    best = max(totals[seat] for seat in seats)
    return tuple(seat for seat in seats if totals[seat] == best)


def require_score(score: Points) -> None:
    if not abs(score) <= MAX_SCORE:  # put so that it refuses a NaN too
        raise Refusal("score_too_large", most=MAX_SCORE)


def require_round(number: int, rounds: int) -> int:
    """Rounds are named from 1; returns the index."""
    if not 1 <= number <= rounds:
        raise Refusal("no_such_round", round=number)
    return number - 1
