"""Notices the reveal, the order in which tokens land, and the next round."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import partial

from kibitz.referee.camera.watch import PATIENCE, CardInPlay, Watch, whole_frame
from kibitz.referee.effects import Effects, Proposal, proposing
from kibitz.referee.games.reflection.facts import ReflectionFacts
from kibitz.referee.games.reflection.middle import Landing, Middle
from kibitz.referee.games.reflection.prompts import side_prompt
from kibitz.referee.games.reflection.stay import Seen, Stay, differs, shifted, shows
from kibitz.referee.matches.so_far import MatchSoFar
from kibitz.referee.texts.prompt import PUT_RIGHT, Choice, Prompt, lit, yes_or_no
from kibitz.rules.match import Action, Seat
from kibitz.rules.message import Refusal, say
from kibitz.rules.reflection.card import Card, Colour
from kibitz.rules.reflection.match import Choose, Correct, CorrectCard, Count, Place, Reflection, Reveal
from kibitz.vision.photo import Quad
from kibitz.vision.reflection.lesson import ReflectionCard
from kibitz.vision.reflection.reading import ReflectionReading
from kibitz.vision.taught_card import TaughtCard

LANDED = 0.3  # seconds on a number; a token that is being pushed along stays for less
LANDED_BY_HAND = 1.5  # the same while a hand is over the card, which may only be holding it there
HIDDEN_FOR = 3.0  # seconds for which later tokens wait behind one that is under a hand
UNREADABLE_FOR = 3.0  # seconds with no hand on a doubtful card, after which the table is asked about it
OVERLAID_FOR = 12.0  # the same where something seems to lie on it: that may be its own artwork
ASK_AFTER = 2.0  # seconds for which a token is astray before the table is asked
ASK_AGAIN = 30.0  # seconds for entering a missing score, after which 0 is offered again


class ReflectionWatch(Watch[Reflection, ReflectionReading, ReflectionFacts]):
    def __init__(self, match: MatchSoFar[Reflection], facts: ReflectionFacts) -> None:
        super().__init__(match, facts)
        self._middle = Middle([player.token or "" for player in match.record.setup.players])
        self._round_corners: Quad | None = None
        self._round_as_read: Card | None = None  # where it was read for sure
        self._plain_since: float | None = None
        # Tokens left over from the last match or a round scored by hand must not open a round.
        self._may_open = self._round_card is not None
        self._first_seen: float | None = None
        self._fixed_at = -math.inf  # when the round's last token landed
        self._declined_at = -math.inf
        # The table's answers about the card that lies there.
        self._vouched: dict[Seat, Landing] = {}
        self._denied: set[tuple[Seat, int]] = set()
        self._cuts: dict[tuple[int, Colour], bool] = {}

    def accepts(self, action: Action) -> Effects[bool]:
        """Whoever chooses a side has put their token down, so nothing is waited for any longer."""
        if isinstance(action, Choose) and self.latest and not self.state.over:
            self._may_open |= not self.state.rounds
            missing, hidden = self._missing(), self._hidden_numbers()
            if len(missing) == len(hidden) == 1:
                self._vouch(missing[0], hidden[0], self._middle.hidden[hidden[0]])
            yield from self._record(self.latest, hurry=True)
        return True

    def heard(self, action: Action) -> None:
        if isinstance(action, Count):
            self._may_open = False

    def card_in_play(self) -> CardInPlay | None:
        stay = self._middle.stay
        if stay is None or (seen := stay.best.reading.in_play) is None:
            return None
        return CardInPlay(stay.best.frame, seen, self._stays_in_doubt(stay), stay.since)

    def card_confirmed(self, card: TaughtCard) -> Effects[None]:
        stay = self._middle.stay
        if stay is None or not isinstance(card, ReflectionCard):
            raise Refusal("no_card_in_play")
        confirmed = stay.best.reading.as_confirmed(card)
        confirmed.require_possible()
        if stay.round is not None:
            ruled = self._as_ruled(replace(stay, confirmed=confirmed))
            yield Proposal(CorrectCard(stay.round, ruled), "table", whole_frame(stay.best))
        stay.confirmed = confirmed

    def _doubt(self, sighting: Seen) -> Prompt | None:
        """What the camera still doubts in a card that the table has confirmed is in nobody's way."""
        stay = self._middle.stay
        return None if stay and stay.confirmed and self._plain_since is not None else super()._doubt(sighting)

    def _stays_in_doubt(self, stay: Stay) -> bool:
        needed = self.state.more_rounds and not self.state.over
        if stay.card or not needed or self.latest is None or self.latest.reading.corners is None:
            return False
        unreadable = self._plain_since is not None and self._lasted(self._plain_since, UNREADABLE_FOR)
        return unreadable or self._lasted(stay.since, OVERLAID_FOR)

    def _is_rounds_card(self, stay: Stay) -> bool:
        """It may have been lifted, or the referee restarted."""
        reading, own = stay.last.reading, self._round_card
        is_twin = reading.card and self._round_as_read and differs(reading.card, self._round_as_read, own)
        return bool(own and shows(reading.spheres, own.spheres) and not is_twin)

    def _note(self, sighting: Seen) -> None:
        reading, middle = sighting.reading, self._middle
        if middle.note(sighting):
            self._vouched, self._denied, self._cuts = {}, set(), {}
            self._plain_since = None
        plain = middle.is_plain(reading)
        if not plain or self._plain_since is None:
            self._plain_since = sighting.at if plain else None
        if plain and self._first_seen is None:
            self._first_seen = sighting.at
        if (stay := middle.stay) and stay.round is None and self._is_rounds_card(stay):
            stay.round, stay.confirmed = len(self.state.rounds), None if stay.card else self._round_card
        if plain and self._round_in_view:
            self._round_corners, self._may_open = reading.corners, False
        elif middle.bare(reading) and (plain or reading.status == "empty" or not self.state.rounds):
            self._may_open = True
        elif not self.state.rounds and self._first_seen is not None:
            # A token that joins the others shows that they are not left over.
            self._may_open |= any(one.sure and one.since > self._first_seen for one in middle.landings.values())

    def _look(self, sighting: Seen) -> Effects[Prompt | None]:
        if self.state.over:
            return None
        yield from self._record(sighting)
        state = self.state
        if (
            question := self._ask_about_card()
            or self._about_moved(sighting)
            or self._about_unplaced(sighting)
            or self._about_cut(sighting)
        ):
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
        stay = self._middle.stay
        return bool(stay and self._middle.card and stay.round == len(self.state.rounds))

    @property
    def _new_card(self) -> Card | None:
        """The card on the table, if the next token opens a round with it."""
        stay = self._middle.stay
        if stay is None or self._round_in_view or not self.state.more_rounds:
            return None
        return self._middle.card if self._may_open or shifted(stay.last.reading.corners, self._round_corners) else None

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
        hidden = [number for number in self._free_axes if number in self._middle.hidden and number not in claimed]
        return sorted(hidden, key=self._middle.hidden.__getitem__)

    def _last_card_gone(self, sighting: Seen) -> bool:
        return sighting.reading.status == "empty" or bool(self._middle.card and not self._round_in_view)

    def _record(self, sighting: Seen, hurry: bool = False) -> Effects[None]:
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
            if self._new_card and self._middle.stay:
                yield from self._open(self._middle.stay)
            yield Proposal(Place(seat, landing.axes[0]), "table" if vouched else "camera", whole_frame(sighting))
            self._vouched.pop(seat, None)
            self._fixed_at = max(self._fixed_at, landing.since)

    def _settled(self, landing: Landing) -> bool:
        """A number that was covered earlier keeps its turn until its token is named, or everyone has denied it."""
        earlier = (number for number in self._hidden_numbers() if self._middle.hidden[number] < landing.since)
        overtakes = any((seat, number) not in self._denied for number in earlier for seat in self._missing())
        return not overtakes and self._lasted(landing.since, LANDED if landing.plain else LANDED_BY_HAND)

    def _open(self, stay: Stay) -> Effects[None]:
        yield Proposal(Reveal(self._as_ruled(stay)), "camera", whole_frame(stay.last))
        stay.round, self._round_as_read = len(self.state.rounds), stay.last.reading.card
        self._round_corners, self._may_open = stay.last.reading.corners, False

    def _as_ruled(self, stay: Stay) -> Card:
        card = stay.card
        assert card is not None
        for axis, index in stay.close_calls:
            if (cut := self._cuts.get((axis, card.spheres[index].colour))) is not None:
                card = card.ruled(axis, index, cut)
        return card

    def _vouch(self, seat: Seat, axis: int, since: float) -> None:
        self._vouched[seat] = Landing((axis,), True, since, True)

    def _close_calls(self) -> list[tuple[int, Colour]]:
        stay, card = self._middle.stay, self._new_card
        return [(axis, card.spheres[n].colour) for axis, n in stay.close_calls] if stay and card else []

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
                move = proposing(Correct(len(self.state.rounds), seat, new))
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
        zero = proposing(Correct(number, turn.player, score=0))
        return yes_or_no(message, turn.player, zero, self._decline)

    def _decline(self) -> None:
        self._declined_at = self.now
