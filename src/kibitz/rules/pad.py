"""The plain score pad, for any other game."""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Self

from kibitz.rules.match import Action, Points, Seat, State, require_round, require_score
from kibitz.rules.message import Refusal, say

MAX_ROUNDS = 200
MAX_NOTE_LENGTH = 2000  # characters
LAST_DATE = 32_000_000_000  # seconds since 1970: some way before the calendar runs out

Row = tuple[Points | None, ...]  # by seat


@dataclass(frozen=True)
class Score(Action):
    """Enters or corrects one cell, or with None blanks it."""

    do = "score"
    simultaneous = True
    corrects = True
    typed = ("score",)
    player: Seat
    round: int
    score: Points | None


@dataclass(frozen=True)
class Finish(Action):
    """Without `winners` the totals decide. With them it also corrects a pad that has ended."""

    do = "finish"
    corrects = True
    seat_lists = ("winners",)
    winners: tuple[Seat, ...] | None = None


@dataclass(frozen=True)
class Describe(Action):
    """Sets the play's date, its note, or both. What is None stays as it is."""

    do = "describe"
    role = "aside"
    simultaneous = True
    corrects = True
    played_at: float | None = None  # seconds since 1970
    note: str | None = None


@dataclass(frozen=True, kw_only=True)
class Pad(State):
    highest_wins: bool = True
    last_round: int = MAX_ROUNDS
    named_rows: bool = False  # then `rounds` holds them all from the start, and they are filled in any order
    target: Points | None = None
    no_points: bool = False
    cooperative: bool = False
    skip_blank: bool = False  # a side without any score cannot win by its total of 0
    teams: tuple[str | None, ...] = ()  # by seat, or empty
    rounds: tuple[Row, ...] = ()
    finished: bool = False
    named_winners: tuple[Seat, ...] | None = None
    played_at: float | None = None
    note: str = ""

    @property
    def totals(self) -> tuple[Points, ...] | None:
        return None if self.no_points else tuple(exact_sum(self._scores_of([seat])) for seat in range(self.seats))

    @property
    def round(self) -> int:
        """The first round in which a score is lacking."""
        return next((n for n, row in enumerate(self.rounds, 1) if not self._is_full(row)), len(self.rounds) + 1)

    @property
    def sides(self) -> tuple[tuple[Seat, ...], ...]:
        """Those who win or lose together: everyone, a team, or a player alone."""
        if self.cooperative:
            return (self.playing,)
        together: dict[str | Seat, list[Seat]] = {}
        for seat in self.playing:
            together.setdefault((self.teams[seat] if self.teams else None) or seat, []).append(seat)
        return tuple(map(tuple, together.values()))

    @property
    def winners(self) -> tuple[Seat, ...]:
        return super().winners if self.named_winners is None else self.named_winners

    @property
    def leaders(self) -> tuple[Seat, ...]:
        """The best of the sides that have a score."""
        return self._best_of(self._side_totals)

    @property
    def at_target(self) -> tuple[Seat, ...]:
        """The seats whose side has reached the target. One below zero is reached from above."""
        if (target := self.target) is None:
            return ()
        reached = (side for side, total in self._side_totals.items() if total / target >= 1)
        return tuple(sorted(seat for side in reached for seat in side))

    @property
    def _side_totals(self) -> dict[tuple[Seat, ...], Points]:
        return {side: exact_sum(scores) for side in self.sides if (scores := self._scores_of(side))}

    @property
    def _decided(self) -> bool:
        # Elsewhere a full sheet is not yet the result: people check the totals, or say who won.
        ends_by_itself = not (self.named_rows or self.cooperative or any(self.teams))
        is_last_round_begun = len(self.rounds) >= self.last_round
        return self.finished or (ends_by_itself and is_last_round_begun and self.round > self.last_round)

    @property
    def _walkover(self) -> bool:
        return not self.playing if self.cooperative else bool(self.resigned) and len(self.sides) <= 1

    @property
    def _leaders(self) -> tuple[Seat, ...]:
        if self.skip_blank or self.no_points:
            return self.leaders
        return self._best_of(dict.fromkeys(self.sides, 0) | self._side_totals)

    def _best_of(self, totals: Mapping[tuple[Seat, ...], Points]) -> tuple[Seat, ...]:
        if self.cooperative:  # no total says whether it was won
            return ()
        best = (max if self.highest_wins else min)(totals.values(), default=None)
        return tuple(sorted(seat for side, total in totals.items() if total == best for seat in side))

    def _scores_of(self, seats: Sequence[Seat]) -> list[Points]:
        return [score for row in self.rounds for seat in seats if (score := row[seat]) is not None]

    def _is_full(self, row: Row) -> bool:
        """A team's score may stand with any one of its members."""
        return all(any(row[seat] is not None for seat in side) for side in self.sides)

    def _after(self, action: Action) -> Self:
        match action:
            case Finish(winners):
                return self._finished(winners)
            case Score(player, number, score):
                return self._scored(player, number, score)
            case Describe(played_at, note):
                return self._described(played_at, note)
        raise Refusal("not_in_this_game", do=action.do)

    def _finished(self, winners: tuple[Seat, ...] | None) -> Self:
        if self.abandoned or (self.over and winners is None):
            raise Refusal("match_over")
        for seat in winners or ():
            self._require_playing(seat)
        return replace(self, finished=True, named_winners=None if winners is None else tuple(sorted(set(winners))))

    def _scored(self, player: Seat, number: int, score: Points | None) -> Self:
        if self.no_points:
            raise Refusal("pad_has_no_points")
        if score is not None:
            require_score(score)
            score = exact_sum([score])
        ended_without_scores = self.skip_blank and not self.rounds  # they may be handed in later
        may_grow = len(self.rounds) < self.last_round and (not self.over or ended_without_scores)
        index = require_round(number, len(self.rounds) + may_grow)
        row: list[Points | None] = list(self.rounds[index]) if index < len(self.rounds) else [None] * self.seats
        row[player] = score
        rounds = [*self.rounds[:index], tuple(row), *self.rounds[index + 1 :]]
        while rounds and not (self.named_rows or self.over) and all(cell is None for cell in rounds[-1]):
            rounds.pop()
        # Blanking a cell does not reopen a pad that its last round has ended.
        return replace(self, rounds=tuple(rounds), finished=self._decided)

    def _described(self, played_at: float | None, note: str | None) -> Self:
        if played_at is None and note is None:
            raise Refusal("bad_value", where="describe", cause=say("value_date_or_note").as_json())
        if played_at is not None and not 0 <= played_at <= LAST_DATE:
            raise Refusal("bad_value", where="played_at", cause=say("value_not_a_date").as_json())
        return replace(
            self,
            played_at=self.played_at if played_at is None else played_at,
            note=self.note if note is None else _tidy_note(note),
        )


def exact_sum(scores: Iterable[Points]) -> Points:
    """Adds the decimals as they are written, so that 0.1 and 0.2 make 0.3. What is whole comes back as an int."""
    total = sum(score if isinstance(score, int) else Decimal(repr(score)) for score in scores)
    return int(total) if total == math.floor(total) else float(total)


def _tidy_note(text: str) -> str:
    note = "\n".join(unicodedata.normalize("NFC", text).splitlines()).strip()
    if len(note) > MAX_NOTE_LENGTH:
        raise Refusal("pad_note_too_long", most=MAX_NOTE_LENGTH)
    if any(unicodedata.category(letter) in ("Cc", "Cs") and letter not in "\n\t" for letter in note):
        raise Refusal("bad_value", where="note", cause=say("value_control_characters").as_json())
    return note
