"""Notices the reveal, the order in which tokens land, and the next round."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import partial

from kibitz.referee.match import Match
from kibitz.referee.prompt import PUT_RIGHT, Choice, Prompt, lit, yes_or_no
from kibitz.referee.reflection.middle import Landing, Middle, Seen, shifted, shows
from kibitz.referee.reflection.prompts import side_prompt
from kibitz.referee.watch import PATIENCE, Watch, whole_frame
from kibitz.rules.match import Action, Seat
from kibitz.rules.message import Json, say
from kibitz.rules.reflection.card import Card, Colour
from kibitz.rules.reflection.match import Choose, Correct, Count, Place, Reflection, Reveal
from kibitz.vision.photo import Quad
from kibitz.vision.reflection.reading import ReflectionReading

LANDED = 0.3  # seconds on a number; a token that is being pushed along stays for less
LANDED_BY_HAND = 1.5  # the same while a hand is over the card, which may only be holding it there
HIDDEN_FOR = 3.0  # seconds for which later tokens wait behind one that cannot be made out
ASK_AFTER = 2.0  # seconds for which a token is astray before the table is asked
ASK_AGAIN = 30.0  # seconds for entering a missing score, after which 0 is offered again


class ReflectionWatch(Watch[Reflection, ReflectionReading]):
    def __init__(self, match: Match[Reflection], facts: Json) -> None:
        super().__init__(match, facts)
        self._middle = Middle([player.token or "" for player in match.record.setup.players])
        self._round_corners: Quad | None = None
        # Tokens left over from the last match or a round scored by hand must not open a round.
        self._may_open = self._round_card is not None
        self._first_seen: float | None = None
        self._fixed_at = -math.inf  # when the round's last token landed
        self._declined_at = -math.inf
        # The table's answers about the card that lies there.
        self._vouched: dict[Seat, Landing] = {}
        self._denied: set[tuple[Seat, int]] = set()
        self._cuts: dict[tuple[int, Colour], bool] = {}

    def accepts(self, action: Action) -> bool:
        """Whoever chooses a side has put their token down, so nothing is waited for any longer."""
        if isinstance(action, Choose) and self.latest and not self.state.over:
            self._may_open |= not self.state.rounds
            missing, hidden = self._missing(), self._hidden_numbers()
            if len(missing) == len(hidden) == 1:
                self._vouch(missing[0], hidden[0], self._middle.hidden[hidden[0]])
            self._record(self.latest, hurry=True)
        return True

    def heard(self, action: Action) -> None:
        if isinstance(action, Count):
            self._may_open = False

    def _note(self, sighting: Seen) -> None:
        reading, middle = sighting.reading, self._middle
        if middle.note(sighting):
            self._vouched, self._denied, self._cuts = {}, set(), {}
        if reading.card and self._first_seen is None:
            self._first_seen = sighting.at
        if reading.card and self._round_in_view:
            self._round_corners, self._may_open = reading.corners, False
        elif middle.bare(reading) and (reading.card or reading.status == "empty" or not self.state.rounds):
            self._may_open = True
        elif not self.state.rounds and self._first_seen is not None:
            # A token that joins the others shows that they are not left over.
            self._may_open |= any(one.sure and one.since > self._first_seen for one in middle.landings.values())

    def _look(self, sighting: Seen) -> Prompt | None:
        if self.state.over:
            return None
        self._record(sighting)
        state = self.state
        if question := self._about_moved(sighting) or self._about_unplaced(sighting) or self._about_cut(sighting):
            return question
        if self._awaited and (state.more_rounds or not self._last_card_gone(sighting)):
            players = [seat for seat in self._awaited if seat not in self._down] or self._awaited
            return self._doubt(sighting) or Prompt(say("reflection_place", players=players), lit(players, "slow"))
        for number, turn in state.open_turns:
            if turn.axis is not None and (number == len(state.rounds) or not state.more_rounds):
                return side_prompt(state, number, turn)
        if not state.more_rounds:
            return self._about_unscored()
        if state.open_turns and state.open_turns[0][0] == len(state.rounds):
            return None
        turner = state.turner(len(state.rounds) + 1)
        waiting = Prompt(say("reflection_turn", player=turner, round=len(state.rounds) + 1), lit([turner], "slow"))
        return waiting if self._round_in_view else self._doubt(sighting) or waiting

    @property
    def _round_card(self) -> Card | None:
        return self.state.rounds[-1].card if self.state.rounds else None

    @property
    def _round_in_view(self) -> bool:
        card, last = self._middle.card, self._round_card
        return bool(card and last and shows(card.spheres, last))

    @property
    def _new_card(self) -> Card | None:
        """The card on the table, if the next token opens a round with it."""
        clear = self._middle.clear
        if clear is None or self._round_in_view or not self.state.more_rounds:
            return None
        return self._middle.card if self._may_open or shifted(clear.reading.corners, self._round_corners) else None

    @property
    def _awaited(self) -> list[Seat]:
        return list(self.state.playing if self._new_card else self.state.unplaced if self._round_card else ())

    @property
    def _free_axes(self) -> list[int]:
        if card := self._new_card:
            return [axis.number for axis in card.axes]
        if self._round_card is None or not self._round_in_view:
            return []
        taken = {turn.axis for turn in self.state.rounds[-1].turns}
        return [axis.number for axis in self._round_card.axes if axis.number not in taken]

    @property
    def _down(self) -> dict[Seat, Landing]:
        """The awaited tokens that stand on free numbers, in the order in which they were first seen."""
        turner = self.state.turner(len(self.state.rounds) + bool(self._new_card))
        landings, awaited, free = self._middle.landings | self._vouched, self._awaited, self._free_axes
        seats = [seat for seat, one in landings.items() if seat in awaited and one.sure and one.axes[0] in free]
        seats.sort(key=lambda seat: (landings[seat].since, (seat - turner) % self.state.seats))
        return {seat: landings[seat] for seat in seats}

    def _missing(self) -> list[Seat]:
        return [seat for seat in self._awaited if seat not in self._middle.landings | self._vouched]

    def _hidden_numbers(self) -> list[int]:
        claimed = {one.axes[0] for one in (self._middle.landings | self._vouched).values()}
        return [number for number in self._free_axes if number in self._middle.hidden and number not in claimed]

    def _last_card_gone(self, sighting: Seen) -> bool:
        return sighting.reading.status == "empty" or bool(self._middle.card and not self._round_in_view)

    def _record(self, sighting: Seen, hurry: bool = False) -> None:
        """Opens the round at the first token, and places the tokens in their order."""
        if self._new_card and self._close_calls() and (self._open_call() or len(self._down) < len(self._awaited)):
            return
        for seat, landing in self._down.items():
            if landing.axes[0] not in self._free_axes:
                continue
            vouched = seat in self._vouched
            if not (vouched or self._middle.in_view(seat, sighting.reading) or (hurry and landing.plain)):
                if hurry or self._lasted(landing.since, HIDDEN_FOR):
                    continue
                return
            if not (vouched or hurry or self._settled(landing)):
                return
            if card := self._new_card:
                self._open(card)
            self.match.do(Place(seat, landing.axes[0]), "table" if vouched else "camera", whole_frame(sighting))
            self._vouched.pop(seat, None)
            self._fixed_at = max(self._fixed_at, landing.since)

    def _settled(self, landing: Landing) -> bool:
        earlier = (since for number in self._hidden_numbers() if (since := self._middle.hidden[number]) < landing.since)
        overtakes = not all(self._lasted(since, HIDDEN_FOR) for since in earlier)
        return not overtakes and self._lasted(landing.since, LANDED if landing.plain else LANDED_BY_HAND)

    def _open(self, card: Card) -> None:
        clear = self._middle.clear
        assert clear is not None
        for axis, index in clear.reading.close_calls:
            if (cut := self._cuts.get((axis, card.spheres[index].colour))) is not None:
                card = card.ruled(axis, index, cut)
        self.match.do(Reveal(card), "camera", whole_frame(clear))
        self._round_corners, self._may_open = clear.reading.corners, False

    def _vouch(self, seat: Seat, axis: int, since: float) -> None:
        self._vouched[seat] = Landing((axis,), True, since, True)

    def _close_calls(self) -> list[tuple[int, Colour]]:
        clear, card = self._middle.clear, self._new_card
        return [(axis, card.spheres[n].colour) for axis, n in clear.reading.close_calls] if clear and card else []

    def _open_call(self) -> tuple[int, Colour] | None:
        """Whether a line cuts a sphere only matters on the axes that were taken."""
        taken = {landing.axes[0] for landing in self._down.values()}
        return next((call for call in self._close_calls() if call[0] in taken and call not in self._cuts), None)

    def _about_cut(self, sighting: Seen) -> Prompt | None:
        if (call := self._open_call()) is None or len(self._down) < len(self._awaited):
            return None
        message = say("reflection_is_cut", axis=call[0], colour=call[1])
        yes, no = (partial(self._cuts.__setitem__, call, cut) for cut in (True, False))
        return yes_or_no(message, None, yes, no, whole_frame(sighting))

    def _about_moved(self, sighting: Seen) -> Prompt | None:
        """Only a move before the last token has landed is one."""
        if not self._round_in_view:
            return None
        for turn in self.state.rounds[-1].turns:
            seat, landing = turn.player, self._middle.landings.get(turn.player)
            if landing is None or not landing.sure or turn.axis is None or seat not in self.state.playing:
                continue
            new, in_time = landing.axes[0], self.state.unplaced or landing.since <= self._fixed_at
            open_to_doubt = in_time and not turn.corrected and (seat, new) not in self._denied
            if open_to_doubt and new in self._free_axes and self._lasted(landing.since, ASK_AFTER):
                message = say("reflection_token_moved", player=seat, old=turn.axis, new=new)
                move = partial(self.match.do, Correct(len(self.state.rounds), seat, new))
                return yes_or_no(message, seat, move, partial(self._denied.add, (seat, new)), whole_frame(sighting))
        return None

    def _about_unplaced(self, sighting: Seen) -> Prompt | None:
        """A token between numbers, on a taken number, or too like the card to be made out."""
        free, down = self._free_axes, self._down
        for seat in self._awaited if free else ():
            landing = self._middle.landings.get(seat)
            if seat not in down and landing and self._lasted(landing.since, ASK_AFTER):
                return self._which_number(seat, landing, sighting)
        for number in self._hidden_numbers():
            seats = [seat for seat in self._missing() if (seat, number) not in self._denied]
            if seats and self._lasted(since := self._middle.hidden[number], PATIENCE):
                return self._which_number(seats[0], Landing((number,), False, since, True), sighting)
        return None

    def _which_number(self, seat: Seat, landing: Landing, sighting: Seen) -> Prompt:
        """The panel can say yes to the nearest number, and else the token has to be set squarely."""
        near, picture = [axis for axis in landing.axes if axis in self._free_axes], whole_frame(sighting)
        numbers = {
            str(axis): Choice(say("number", number=axis), partial(self._vouch, seat, axis, landing.since))
            for axis in near or self._free_axes
        }
        if not near:
            message = say("reflection_number_taken", player=seat, axis=landing.axes[0])
        elif (seat, near[0]) in self._denied:
            message = say("reflection_which_number", player=seat)
        else:
            message = say("reflection_is_on_number", player=seat, axis=near[0])
            no = partial(self._denied.add, (seat, near[0]))
            question = yes_or_no(message, seat, numbers[str(near[0])].take, no, picture)
            return replace(question, choices={**question.choices, **(numbers if len(numbers) > 1 else {})})
        return Prompt(message, lit([seat]), PUT_RIGHT, numbers, picture)

    def _about_unscored(self) -> Prompt | None:
        """After the last round. A table that says no can enter the score on a page meanwhile."""
        if not self.state.open_turns or not self._lasted(self._declined_at, ASK_AGAIN):
            return None
        number, turn = self.state.open_turns[0]
        message = say("reflection_never_placed", player=turn.player, round=number)
        nothing = partial(self.match.do, Correct(number, turn.player, score=0))
        return yes_or_no(message, turn.player, nothing, self._decline)

    def _decline(self) -> None:
        self._declined_at = self.now
