"""Notices the reveal, the order in which tokens land, and the next round."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import partial

from kibitz.referee.events import Sighting
from kibitz.referee.match import Match
from kibitz.referee.prompt import PUT_RIGHT, Choice, Prompt, lit, yes_or_no
from kibitz.referee.reflection.prompts import side_prompt
from kibitz.referee.watch import Watch, whole_frame
from kibitz.rules.match import Action, Seat
from kibitz.rules.message import Json, say
from kibitz.rules.reflection.card import Card
from kibitz.rules.reflection.match import Choose, Correct, Count, Place, Reflection, Reveal
from kibitz.vision.photo import Quad
from kibitz.vision.reflection.reading import ReflectionReading

LANDED = 0.3  # seconds on a number; a token that is being pushed along stays for less
HIDDEN_FOR = 3.0  # seconds for which later tokens wait behind one that a hand has covered again
ASK_AFTER = 2.0  # seconds for which a token is astray before the table is asked
SHIFTED = 0.03  # of the card's diagonal; nobody turns a card over and lays it down more exactly
SAME_SHARE = 0.7  # of two cards' spheres agree when it is the same card; on different cards hardly any do

Seen = Sighting[ReflectionReading]


@dataclass(frozen=True)
class _Landing:
    axes: tuple[int, ...]
    sure: bool  # on its one number, and not merely near these
    since: float


class ReflectionWatch(Watch[Reflection, ReflectionReading]):
    def __init__(self, match: Match[Reflection], facts: Json) -> None:
        super().__init__(match, facts)
        self._clear: Seen | None = None  # the last clear view of the card that lies there now
        self._landings: dict[Seat, _Landing] = {}
        self._corners: Quad | None = None
        self._round_corners: Quad | None = None
        # Tokens left over from the last match or a round scored by hand must not open a round.
        self._may_open = bool(self.state.rounds and self.state.rounds[-1].card)
        self._dismissed: set[tuple[int, Seat, tuple[int, ...]]] = set()

    def accepts(self, action: Action) -> bool:
        if isinstance(action, Choose) and self.latest and not self.state.over:
            self._record(self.latest, hurry=True)
        return True

    def heard(self, action: Action) -> None:
        if isinstance(action, Count):
            self._may_open = False

    def _note(self, sighting: Seen) -> None:
        reading = sighting.reading
        if reading.status == "empty" or _shifted(reading.corners, self._corners):
            self._landings = {seat: old for seat, old in self._landings.items() if self._on(seat, reading) == old.axes}
        if reading.status == "empty" or (self._clear and _shifted(reading.corners, self._clear.reading.corners)):
            self._clear = None
        self._corners = reading.corners or self._corners
        if reading.card:
            self._clear = sighting
        for seat in range(self.state.seats):
            axes, old = self._on(seat, reading), self._landings.get(seat)
            sure = self._token(seat) in reading.tokens
            if axes and (old is None or old.axes != axes or (sure and not old.sure)):
                self._landings[seat] = _Landing(axes, sure, sighting.at)
            elif not axes and reading.status == "ok":
                self._landings.pop(seat, None)
        bare = not any(self._on(seat, reading) for seat in range(self.state.seats))
        if reading.card and not self._is_new(reading.card):
            self._round_corners = reading.corners
            self._may_open = False
        elif bare and (reading.status != "unsure" or not self.state.rounds):
            self._may_open = True

    def _look(self, sighting: Seen) -> Prompt | None:
        if self.state.over:
            return None
        self._record(sighting)
        state = self.state
        new_card = self._new_card() is not None and state.more_rounds
        placing = state.playing if new_card else state.unplaced
        if placing:
            question = self._ask(sighting, new_card) or self._doubt(sighting)
            return question or Prompt(say("reflection_place", players=list(placing)), lit(placing, "slow"))
        for number, turn in state.open_turns:
            if turn.axis is not None and (number == len(state.rounds) or not state.more_rounds):
                return side_prompt(state, number, turn)
        if not state.more_rounds:
            number, turn = state.open_turns[0]
            nothing = partial(self.match.do, Correct(number, turn.player, score=0))
            if (number, turn.player, ()) in self._dismissed:
                return None
            message = say("reflection_never_placed", player=turn.player, round=number)
            return yes_or_no(message, turn.player, nothing, partial(self._dismissed.add, (number, turn.player, ())))
        if state.open_turns and state.open_turns[0][0] == len(state.rounds):
            return None
        turner = state.turner(len(state.rounds) + 1)
        waiting = Prompt(say("reflection_turn", player=turner, round=len(state.rounds) + 1), lit([turner], "slow"))
        return self._doubt(sighting) or waiting

    def _record(self, sighting: Seen, hurry: bool = False) -> None:
        """Opens the round at the first token, and places the tokens in the order in which they were first seen."""
        new = self._new_card() if self.state.more_rounds else None
        turner = self.state.turner(len(self.state.rounds) + bool(new))
        order = sorted(self._landings.items(), key=lambda item: (item[1].since, (item[0] - turner) % self.state.seats))
        for seat, landing in order:
            if not landing.sure or seat not in (self.state.playing if new else self.state.unplaced):
                continue
            if not new and (not self._round_in_view() or landing.axes[0] not in self._free_axes()):
                continue
            if self._token(seat) not in sighting.reading.tokens:
                if hurry or self._lasted(landing.since, HIDDEN_FOR):
                    continue
                return
            if not (hurry or self._lasted(landing.since, LANDED)):
                return
            if new:
                self._open()
                new = None
            self.match.do(Place(seat, landing.axes[0]), "camera", whole_frame(sighting))

    def _open(self) -> None:
        assert self._clear and self._clear.reading.card
        self.match.do(Reveal(self._clear.reading.card), "camera", whole_frame(self._clear))
        self._round_corners, self._may_open = self._clear.reading.corners, False

    def _ask(self, sighting: Seen, new_card: bool) -> Prompt | None:
        """A token between numbers, moved, or on a taken number gets one question."""
        if not (new_card or self._round_in_view()):
            return None
        number = len(self.state.rounds) + new_card
        for seat, landing in self._landings.items():
            turn = None if new_card else self.state.rounds[-1].turn(seat)
            if seat not in self.state.playing or (key := (number, seat, landing.axes)) in self._dismissed:
                continue
            if (turn and turn.axis in landing.axes) or not self._lasted(landing.since, ASK_AFTER):
                continue
            free = self._free_axes(new_card)
            if turn is None:
                near = [axis for axis in landing.axes if axis in free]
                message = (
                    say("reflection_which_number", player=seat)
                    if near
                    else say("reflection_number_taken", player=seat, axis=landing.axes[0])
                )
                choices = {
                    str(axis): Choice(say("number", number=axis), partial(self._place, seat, axis, new_card))
                    for axis in near or free
                }
                return Prompt(message, lit([seat]), PUT_RIGHT, choices, whole_frame(sighting))
            if landing.sure and landing.axes[0] in free and turn.axis is not None:
                message = say("reflection_token_moved", player=seat, old=turn.axis, new=landing.axes[0])
                move = partial(self.match.do, Correct(number, seat, landing.axes[0]))
                return yes_or_no(message, seat, move, partial(self._dismissed.add, key), whole_frame(sighting))
        return None

    def _place(self, seat: Seat, axis: int, new_card: bool) -> None:
        if new_card:
            self._open()
        self.match.do(Place(seat, axis))

    def _new_card(self) -> Card | None:
        """The card on the table, if it is not the last round's."""
        card = self._clear.reading.card if self._clear else None
        if card is None or self._clear is None or not self._is_new(card):
            return None
        return card if self._may_open or _shifted(self._clear.reading.corners, self._round_corners) else None

    def _is_new(self, card: Card) -> bool:
        last = self.state.rounds[-1].card if self.state.rounds else None
        return last is None or not _same_card(card, last)

    def _round_in_view(self) -> bool:
        return bool(self._clear and self._clear.reading.card and not self._is_new(self._clear.reading.card))

    def _free_axes(self, new_card: bool = False) -> list[int]:
        assert self._clear and self._clear.reading.card
        taken = set() if new_card else {turn.axis for turn in self.state.rounds[-1].turns}
        return [axis.number for axis in self._clear.reading.card.axes if axis.number not in taken]

    def _token(self, seat: Seat) -> str:
        return self.match.record.setup.players[seat].token or ""

    def _on(self, seat: Seat, reading: ReflectionReading) -> tuple[int, ...]:
        token = self._token(seat)
        return (reading.tokens[token],) if token in reading.tokens else reading.strays.get(token, ())


def _shifted(corners: Quad | None, earlier: Quad | None) -> bool:
    if corners is None or earlier is None:
        return False
    return max(map(math.dist, corners, earlier)) > SHIFTED * math.dist(corners[0], corners[2])


def _same_card(one: Card, other: Card) -> bool:
    agreeing = sum(
        any(a.colour == b.colour and math.dist(a.centre, b.centre) < a.radius for b in other.spheres)
        for a in one.spheres
    )
    return agreeing >= SAME_SHARE * max(len(one.spheres), len(other.spheres))
