"""A match of Reflection: rounds of tokens placed and sides chosen."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from kibitz.rules.match import Action, Seat, State, require_round, require_score
from kibitz.rules.message import Refusal
from kibitz.rules.reflection.card import COLOURS, MAX_SPHERES, Card, Colour, Side, score

DEFAULT_ROUNDS = 10


@dataclass(frozen=True)
class Reveal(Action):
    """Opens a round with this card."""

    do = "card"
    role = "aside"
    simultaneous = True
    card: Card


@dataclass(frozen=True)
class Place(Action):
    do = "place"
    role = "aside"
    simultaneous = True
    player: Seat
    axis: int


@dataclass(frozen=True)
class Choose(Action):
    """With an `axis` it places the token too, so that one undo takes back both. That is for play by hand."""

    do = "side"
    keywords = ("side",)
    simultaneous = True
    player: Seat
    side: Side
    round: int | None = None
    axis: int | None = None
    cuts: dict[int, bool] | None = None  # with an axis: by a sphere's index, whether the table rules that it is cut


@dataclass(frozen=True)
class Count(Action):
    """Play without a camera: the spheres in front of the mirror, and those that it cuts."""

    do = "count"
    keywords = ("front", "cut")
    simultaneous = True
    player: Seat
    front: dict[Colour, int]
    cut: dict[Colour, int] = field(default_factory=dict)
    round: int | None = None


@dataclass(frozen=True)
class Correct(Action):
    """Another axis or side, which is scored anew, or the score itself."""

    do = "correct"
    keywords = ("side",)
    corrects = True
    round: int
    player: Seat
    axis: int | None = None
    side: Side | None = None
    score: int | None = None


@dataclass(frozen=True)
class CorrectCard(Action):
    """The round's card was another than was read. Scores that were entered by hand stand."""

    do = "correct_card"
    role = "aside"
    corrects = True
    round: int
    card: Card


@dataclass(frozen=True)
class Turn:
    player: Seat
    axis: int | None = None
    side: Side | None = None
    seen: Mapping[Colour, int] | None = None
    score: int | None = None
    corrected: bool = False


@dataclass(frozen=True)
class Round:
    card: Card | None = None
    turns: tuple[Turn, ...] = ()  # in the order of placing

    def turn(self, player: Seat) -> Turn | None:
        return next((turn for turn in self.turns if turn.player == player), None)

    def scored(self, player: Seat) -> bool:
        turn = self.turn(player)
        return turn is not None and turn.score is not None

    def with_turn(self, new: Turn) -> Round:
        if self.turn(new.player) is None:
            return replace(self, turns=(*self.turns, new))
        return replace(self, turns=tuple(new if turn.player == new.player else turn for turn in self.turns))


@dataclass(frozen=True, kw_only=True)
class Reflection(State):
    last_round: int = DEFAULT_ROUNDS
    target: int | None = None
    best_side: bool = False
    rounds: tuple[Round, ...] = ()

    @property
    def totals(self) -> tuple[int, ...]:
        turns = [turn for one in self.rounds for turn in one.turns]
        return tuple(sum(turn.score or 0 for turn in turns if turn.player == seat) for seat in range(self.seats))

    @property
    def unplaced(self) -> tuple[Seat, ...]:
        """Whose token is still awaited in the latest round."""
        return tuple(seat for seat in self.playing if self.rounds and self.rounds[-1].turn(seat) is None)

    @property
    def open_turns(self) -> tuple[tuple[int, Turn], ...]:
        """Each turn without a score, with its round: the latest round first, and there in the order of placing."""
        return tuple(
            (number, turn)
            for number, one in reversed(list(enumerate(self.rounds, 1)))
            for turn in (*one.turns, *(Turn(seat) for seat in self.playing if one.turn(seat) is None))
            if turn.score is None and turn.player in self.playing
        )

    @property
    def round(self) -> int:
        """The round being played, or the next once the latest is scored."""
        complete = not self.rounds or all(self.rounds[-1].scored(seat) for seat in self.playing)
        return len(self.rounds) + (complete and self.more_rounds)

    @property
    def more_rounds(self) -> bool:
        reached = self.target is not None and any(self.totals[seat] >= self.target for seat in self.playing)
        return len(self.rounds) < self.last_round and not reached

    def turner(self, number: int) -> Seat:
        """Who turns that round's card."""
        return min(self.playing, key=lambda seat: (seat - (number - 1)) % self.seats)

    @property
    def _decided(self) -> bool:
        return not self.more_rounds and not self.open_turns

    def _after(self, action: Action) -> Self:
        match action:
            case Reveal(card):
                card.require_possible()
                return self._opened(Round(card))
            case Place():
                return self._placed(action)
            case Choose():
                return self._chosen(action)
            case Count():
                return self._counted(action)
            case Correct():
                return self._corrected(action)
            case CorrectCard():
                return self._scored_anew(action)
        raise Refusal("not_in_this_game", do=action.do)

    def _opened(self, new: Round) -> Self:
        if self.rounds and not self.rounds[-1].turns:
            return replace(self, rounds=(*self.rounds[:-1], new))
        if not self.more_rounds:
            raise Refusal("no_more_rounds")
        return replace(self, rounds=(*self.rounds, new))

    def _placed(self, place: Place) -> Self:
        self._require_playing(place.player)
        if not self.rounds or self.rounds[-1].card is None:
            raise Refusal("no_card_yet")
        if self.rounds[-1].turn(place.player):
            raise Refusal("already_placed", player=place.player)
        return self._with(len(self.rounds), self._on_axis(len(self.rounds), place.player, place.axis, None))

    def _chosen(self, choose: Choose) -> Self:
        self._require_playing(choose.player)
        if choose.axis is not None:
            return self._placed_and_chosen(choose, choose.axis)
        for number, turn in self.open_turns:
            if turn.player == choose.player and turn.axis is not None and choose.round in (None, number):
                return self._with(number, self._on_axis(number, turn.player, turn.axis, choose.side))
        if not self.rounds or choose.player in self.unplaced:
            raise Refusal("token_not_placed", player=choose.player)
        raise Refusal("already_scored", player=choose.player)

    def _placed_and_chosen(self, choose: Choose, axis: int) -> Self:
        number = self.round if choose.round is None else choose.round
        if number > len(self.rounds):
            raise Refusal("no_card_yet")
        one = self.rounds[require_round(number, len(self.rounds))]
        if one.scored(choose.player):
            raise Refusal("already_scored", player=choose.player)
        for index, is_cut in (choose.cuts or {}).items():
            if one.card is None or index not in range(len(one.card.spheres)):
                raise Refusal("impossible_card")
            one = replace(one, card=one.card.ruled(axis, index, is_cut))
        side = None if self.best_side else choose.side
        state = replace(self, rounds=(*self.rounds[: number - 1], one, *self.rounds[number:]))
        return state._with(number, state._on_axis(number, choose.player, axis, side))

    def _counted(self, count: Count) -> Self:
        self._require_playing(count.player)
        if not all(0 <= spheres <= MAX_SPHERES for spheres in (*count.front.values(), *count.cut.values())):
            raise Refusal("impossible_count", most=MAX_SPHERES)
        number = self.round if count.round is None else count.round
        state = self._opened(Round()) if number == len(self.rounds) + 1 == self.round else self
        one = state.rounds[require_round(number, len(state.rounds))]
        if one.scored(count.player):
            raise Refusal("already_scored", player=count.player)
        seen = {colour: 2 * count.front.get(colour, 0) + count.cut.get(colour, 0) for colour in COLOURS}
        return state._with(number, replace(one.turn(count.player) or Turn(count.player), seen=seen, score=score(seen)))

    def _corrected(self, fix: Correct) -> Self:
        turn = self.rounds[require_round(fix.round, len(self.rounds))].turn(fix.player) or Turn(fix.player)
        axis = turn.axis if fix.axis is None else fix.axis
        if (fix.axis is not None or fix.side) and axis is not None:
            turn = self._on_axis(fix.round, fix.player, axis, fix.side or (None if self.best_side else turn.side))
        elif fix.score is None:
            raise Refusal("nothing_to_correct")
        if fix.score is not None:
            require_score(fix.score)
            turn = replace(turn, seen=None, score=fix.score)
        return self._with(fix.round, replace(turn, corrected=True))

    def _scored_anew(self, fix: CorrectCard) -> Self:
        fix.card.require_possible()
        old = self.rounds[require_round(fix.round, len(self.rounds))]
        rounds = (replace(one, card=fix.card) if n == fix.round else one for n, one in enumerate(self.rounds, 1))
        state = replace(self, rounds=tuple(rounds))
        for turn in old.turns:
            by_hand = turn.score is not None and (turn.side is None or turn.seen is None)
            if turn.axis is not None and not by_hand:
                side = None if self.best_side and not turn.corrected else turn.side
                anew = state._on_axis(fix.round, turn.player, turn.axis, side)
                state = state._with(fix.round, replace(anew, corrected=turn.corrected))
        return state

    def _on_axis(self, number: int, player: Seat, axis: int, side: Side | None) -> Turn:
        one = self.rounds[number - 1]
        if one.card is None:
            raise Refusal("no_card_yet")
        one.card.axis(axis)
        if any(turn.axis == axis and turn.player != player for turn in one.turns):
            raise Refusal("axis_taken", axis=axis)
        side = side or (one.card.best_side(axis) if self.best_side else None)
        if side is None:
            return Turn(player, axis)
        return Turn(player, axis, side, one.card.seen(axis, side), one.card.score(axis, side))

    def _with(self, number: int, turn: Turn) -> Self:
        rounds = (one.with_turn(turn) if n == number else one for n, one in enumerate(self.rounds, 1))
        return replace(self, rounds=tuple(rounds))
