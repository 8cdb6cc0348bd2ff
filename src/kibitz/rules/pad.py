"""The plain score pad, for any other game."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Self

from kibitz.rules.match import Action, Seat, State, best_of, require_round, require_score
from kibitz.rules.message import Refusal

MAX_ROUNDS = 200


@dataclass(frozen=True)
class Score(Action):
    """Enters or corrects one cell."""

    do = "score"
    simultaneous = True
    corrects = True
    player: Seat
    round: int
    score: int


@dataclass(frozen=True)
class Finish(Action):
    do = "finish"


@dataclass(frozen=True, kw_only=True)
class Pad(State):
    highest_wins: bool = True
    last_round: int = MAX_ROUNDS
    rounds: tuple[tuple[int | None, ...], ...] = ()
    finished: bool = False

    @property
    def totals(self) -> tuple[int, ...]:
        return tuple(sum(row[seat] or 0 for row in self.rounds) for seat in range(self.seats))

    @property
    def round(self) -> int:
        """The first round in which a score is lacking."""
        lacking = (n for n, row in enumerate(self.rounds, 1) if any(row[seat] is None for seat in self.playing))
        return next(lacking, len(self.rounds) + 1)

    @property
    def _decided(self) -> bool:
        return self.finished or self.round > self.last_round

    @property
    def _leaders(self) -> tuple[Seat, ...]:
        return best_of(self.playing, [total if self.highest_wins else -total for total in self.totals])

    def _after(self, action: Action) -> Self:
        match action:
            case Finish():
                return replace(self, finished=True)
            case Score(player, number, score):
                require_score(score)
                index = require_round(number, len(self.rounds) + (not self.over and len(self.rounds) < self.last_round))
                rows = [list(row) for row in self.rounds] + [[None] * self.seats] * (index == len(self.rounds))
                rows[index][player] = score
                return replace(self, rounds=tuple(map(tuple, rows)))
        raise Refusal("not_in_this_game", do=action.do)
