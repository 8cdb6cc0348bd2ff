"""Reflection from one photo of the card, with the tokens on it."""

from __future__ import annotations

from functools import partial

from kibitz.referee.effects import Effects, Proposal
from kibitz.referee.games.reflection.stay import differs
from kibitz.referee.matches.so_far import MatchSoFar
from kibitz.referee.photos.judge import Check, PhotoJudge, Ruling, Subject, Verdict, unclear
from kibitz.referee.texts.prompt import Choice, Prompt, lit, yes_or_no
from kibitz.rules.match import Seat
from kibitz.rules.message import Json, Refusal, say
from kibitz.rules.reflection.card import SIDES, Card, Side
from kibitz.rules.reflection.match import CorrectCard, Place, Reflection, Reveal, Round
from kibitz.vision.photo import Image
from kibitz.vision.reflection.evidence import straightened
from kibitz.vision.reflection.reading import ReflectionReading


class ReflectionPhotos(PhotoJudge[Reflection, ReflectionReading]):
    def check(self, photo: Image, reading: ReflectionReading) -> Check:
        card = _card_in(reading)
        standing = {number: token for token, number in reading.tokens.items()}
        close = [card.spheres[index] for _, index in reading.close_calls]

        def half(axis: int, side: Side) -> Json:
            return {"towards": card.towards(axis, side), "scores": _possible_scores(card, reading, axis, side)}

        axes = [
            {"number": number, "token": standing.get(number), **{side: half(number, side) for side in SIDES}}
            for number in sorted(axis.number for axis in card.axes)
        ]
        best = card.best_axis()
        told = say("reflection_best", axis=best, score=card.score(best, card.best_side(best)))
        message = say("reflection_close_calls") if close else told
        return Check([Verdict(message, partial(straightened, photo, reading, close))], {"axes": axes})

    def subject(self, state: Reflection) -> Subject | None:
        return Subject(round=state.round) if _unplaced(state) else None

    def ruling(self, match: MatchSoFar[Reflection], photo: Image, reading: ReflectionReading) -> Ruling:
        return _RoundFromPhoto(match, photo, reading).look


class _RoundFromPhoto:
    """Asks all its questions first, so that a photo which is given up leaves nothing in the log."""

    def __init__(self, match: MatchSoFar[Reflection], photo: Image, reading: ReflectionReading) -> None:
        self._match, self._card, self._reading = match, _card_in(reading), reading
        self._picture = partial(straightened, photo, reading)
        self._tokens = [player.token or "" for player in match.record.setup.players]
        self._axes = {seat: reading.tokens[name] for seat, name in enumerate(self._tokens) if name in reading.tokens}
        self._cuts: dict[tuple[int, int], bool] = {}  # by axis and sphere, as the table has ruled
        self._is_new_round: bool | None = None
        playing = _round_in_play(match.state)
        if playing.turns and playing.card and differs(self._card, playing.card):
            raise Refusal("reflection_other_card", round=match.state.round)

    def look(self) -> Effects[Prompt | None]:
        if self._is_new_round is False:
            return None
        state, card = self._match.state, self._card
        if question := self._about_repeat(state) or self._about_token(state) or self._about_cut(state):
            return question
        for (axis, index), cut in self._cuts.items():
            card = card.ruled(axis, index, cut)
        begun = _round_in_play(state).turns
        yield Proposal(CorrectCard(state.round, card) if begun else Reveal(card), "camera", self._picture)
        for seat in _unplaced(state):
            yield Proposal(Place(seat, self._axes[seat]), "camera")
        return None

    def _about_repeat(self, state: Reflection) -> Prompt | None:
        """Two people may photograph one card, one after the other."""
        last = state.rounds[state.round - 2].card if state.round > 1 else None
        if self._is_new_round or last is None or differs(self._card, last):
            return None
        message = say("reflection_same_card", last=state.round - 1, round=state.round)
        yes, no = (partial(setattr, self, "_is_new_round", answer) for answer in (True, False))
        return yes_or_no(message, None, yes, no, self._picture)

    def _about_token(self, state: Reflection) -> Prompt | None:
        placed, unplaced = {turn.axis for turn in _round_in_play(state).turns}, _unplaced(state)
        known = {seat: self._axes[seat] for seat in unplaced if seat in self._axes and self._axes[seat] not in placed}
        if (seat := next((seat for seat in unplaced if seat not in known), None)) is None:
            return None
        free = sorted({axis.number for axis in self._card.axes} - placed - set(known.values()))
        choices = {
            str(n): Choice(say("reflection_on_axis", axis=n), partial(self._axes.__setitem__, seat, n)) for n in free
        }
        return Prompt(say("reflection_token_not_in_photo", player=seat), lit([seat]), {}, choices, self._picture)

    def _about_cut(self, state: Reflection) -> Prompt | None:
        """Whether a line cuts a sphere only matters on the axes that were taken."""
        taken = {turn.axis for turn in _round_in_play(state).turns} | {self._axes[seat] for seat in _unplaced(state)}
        open_calls = (call for call in self._reading.close_calls if call[0] in taken and call not in self._cuts)
        if (call := next(open_calls, None)) is None:
            return None
        axis, index = call
        sphere = self._card.spheres[index]
        message = say("reflection_is_cut", axis=axis, colour=sphere.colour, sphere=index)
        yes, no = (partial(self._cuts.__setitem__, call, cut) for cut in (True, False))
        return yes_or_no(message, None, yes, no, partial(self._picture, [sphere]))


def _card_in(reading: ReflectionReading) -> Card:
    if reading.card is None:
        raise unclear(reading, say("reflection_no_card_in_photo"))
    return reading.card


def _round_in_play(state: Reflection) -> Round:
    return state.rounds[-1] if state.round == len(state.rounds) else Round()


def _unplaced(state: Reflection) -> list[Seat]:
    """Clockwise from the player who turned the card, since a photo cannot show who placed first."""
    first, playing = state.turner(state.round), _round_in_play(state)
    clockwise = sorted(state.playing, key=lambda seat: (seat - first) % state.seats)
    return [seat for seat in clockwise if playing.turn(seat) is None]


def _possible_scores(card: Card, reading: ReflectionReading, axis: int, side: Side) -> list[int]:
    """More than one where it is too close to say whether the mirror cuts a sphere."""
    versions = [card]
    for index in (index for number, index in reading.close_calls if number == axis):
        versions = [version.ruled(axis, index, cut) for version in versions for cut in (True, False)]
    return sorted({version.score(axis, side) for version in versions})
