"""A match as games and watches see it: they can read it, and cannot change it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from kibitz.rules.match import Action, State
from kibitz.scorebook.records import Record

S = TypeVar("S", bound=State)


@dataclass(frozen=True)
class Done(Generic[S]):
    seq: int
    action: Action
    before: S


class MatchSoFar(Protocol[S]):
    @property
    def state(self) -> S: ...

    @property
    def record(self) -> Record: ...

    @property
    def t(self) -> float:
        """Seconds into the match."""

    def last_step(self) -> list[Done[S]]:
        """What an undo would take back, the step itself first."""
