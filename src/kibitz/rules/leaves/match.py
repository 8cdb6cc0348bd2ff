"""A match of Bunte Blätter: claims queue up, are judged in order, and win cards."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Self

from kibitz.rules.match import Action, Seat, State, require_round
from kibitz.rules.message import Refusal

DEFAULT_TARGET = 3


@dataclass(frozen=True)
class Stop(Action):
    do = "stop"
    simultaneous = True
    player: Seat
    round: int | None = None
    pressed_at: float = 0.0  # seconds into the match; it orders the queue


@dataclass(frozen=True)
class Judge(Action):
    do = "judge"
    correct: bool


@dataclass(frozen=True)
class Overrule(Action):
    """Turns a verdict round: the last one, or claim number `claim` of the match, from 1."""

    do = "overrule"
    corrects = True
    claim: int | None = None


@dataclass(frozen=True)
class Skip(Action):
    do = "skip"


@dataclass(frozen=True)
class Correct(Action):
    """Gives a past round's card to another player, or to nobody."""

    do = "correct"
    corrects = True
    round: int
    player: Seat | None = None


@dataclass(frozen=True)
class Claim:
    player: Seat
    correct: bool
    overruled: bool = False


@dataclass(frozen=True)
class Round:
    claims: tuple[Claim, ...] = ()
    queue: tuple[Stop, ...] = ()  # kept when the round is done, since an overruled verdict reopens it
    done: bool = False
    taker: Seat | None = None
    corrected: bool = False

    @property
    def out(self) -> tuple[Seat, ...]:
        return tuple(claim.player for claim in self.claims if not claim.correct)


@dataclass(frozen=True, kw_only=True)
class Leaves(State):
    target: int = DEFAULT_TARGET
    rounds: tuple[Round, ...] = ()

    @property
    def totals(self) -> tuple[int, ...]:
        return tuple(sum(one.taker == seat for one in self.rounds) for seat in range(self.seats))

    @property
    def round(self) -> int:
        return sum(one.done for one in self.rounds) + 1

    @property
    def current(self) -> Round:
        return self.rounds[-1] if self.rounds and not self.rounds[-1].done else Round()

    @property
    def queue(self) -> tuple[Seat, ...]:
        return () if self.over else tuple(stop.player for stop in self.current.queue)

    @property
    def claims(self) -> tuple[Claim, ...]:
        return tuple(claim for one in self.rounds for claim in one.claims)

    @property
    def turner(self) -> Seat:
        """Who turns the next card."""
        takers = (one.taker for one in reversed(self.rounds) if one.taker is not None)
        return next((taker for taker in takers if taker in self.playing), self.playing[0])

    @property
    def _decided(self) -> bool:
        return any(self.totals[seat] >= self.target for seat in self.playing)

    def _after(self, action: Action) -> Self:
        match action:
            case Stop():
                return self._stopped(action)
            case Judge(correct):
                if not self.queue:
                    raise Refusal("nobody_queued")
                claims = (*self.current.claims, Claim(self.queue[0], correct))
                return self._with(self.round, self._settled(Round(claims, self.current.queue[1:])))
            case Overrule(claim):
                return self._overruled(len(self.claims) if claim is None else claim)
            case Skip():
                return self._with(self.round, replace(self.current, done=True))
            case Correct(number, player):
                if player not in (None, *range(self.seats)):
                    raise Refusal("not_playing", player=player)
                one = self.rounds[require_round(number, self.round - 1)]
                return self._with(number, replace(one, taker=player, corrected=True))
        raise Refusal("not_in_this_game", do=action.do)

    def _after_resigning(self, player: Seat) -> Self:
        state = super()._after_resigning(player)
        if state.over or state.current == Round():
            return state
        queue = tuple(stop for stop in state.current.queue if stop.player != player)
        return state._with(state.round, state._settled(replace(state.current, queue=queue)))

    def _stopped(self, stop: Stop) -> Self:
        self._require_playing(stop.player)
        if stop.round not in (None, self.round):
            raise Refusal("round_is_over", round=stop.round)
        if stop.player in self.current.out:
            raise Refusal("out_of_round", player=stop.player)
        if stop.player in self.queue:
            raise Refusal("already_queued", player=stop.player)
        queue = sorted((*self.current.queue, stop), key=lambda one: one.pressed_at)
        return self._with(self.round, replace(self.current, queue=tuple(queue)))

    def _overruled(self, claim: int) -> Self:
        places = [(number, index) for number, one in enumerate(self.rounds, 1) for index in range(len(one.claims))]
        if not 1 <= claim <= len(places):
            raise Refusal("no_such_verdict")
        number, index = places[claim - 1]
        one = self.rounds[number - 1]
        turned = Claim(one.claims[index].player, not one.claims[index].correct, overruled=True)
        overtaken = tuple(Stop(later.player) for later in one.claims[index + 1 :])
        queue = tuple(stop for stop in overtaken + one.queue if stop.player in self.playing)
        settled = self._settled(Round((*one.claims[:index], turned), queue))
        if not settled.done and number < len(self.rounds):
            settled = replace(settled, done=True)  # play has moved on, so the card goes to nobody
        return self._with(number, settled)

    def _settled(self, one: Round) -> Round:
        if one.claims and one.claims[-1].correct:
            return replace(one, done=True, taker=one.claims[-1].player)
        left = [seat for seat in self.playing if seat not in one.out]
        return replace(one, done=True, taker=next(iter(left), None)) if len(left) <= 1 else one

    def _with(self, number: int, one: Round) -> Self:
        return replace(self, rounds=(*self.rounds[: number - 1], one, *self.rounds[number:]))
