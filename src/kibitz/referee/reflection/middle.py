"""Remembers through hands and bumps which card lies in the middle, and since when each token stands on it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from kibitz.referee.events import Sighting
from kibitz.rules.match import Seat
from kibitz.rules.reflection.card import Card, Sphere
from kibitz.vision.photo import Quad
from kibitz.vision.reflection.reading import ReflectionReading

SHIFTED = 0.03  # of the card's diagonal; nobody turns a card over and lays it down more exactly
TELLING = 3  # spheres in view, with which one card can be told from another
SAME_SHARE, OTHER_SHARE = 0.6, 0.4  # of those lie where a card has them; on another card hardly any do

Seen = Sighting[ReflectionReading]


@dataclass(frozen=True)
class Landing:
    axes: tuple[int, ...]
    sure: bool  # on its one number, and not merely near these
    since: float
    plain: bool  # seen with nothing else on the card: a fingertip can pass for a token


class Middle:
    def __init__(self, tokens: Sequence[str]) -> None:
        """`tokens` are the seats'."""
        self._tokens = tokens
        self.clear: Seen | None = None  # the last clear view of the card that lies there now
        self.known = False  # that card has been recognised since it could last have been turned
        self.landings: dict[Seat, Landing] = {}
        self.hidden: dict[int, float] = {}  # since when each number has been under something unknown
        self._known_at = -math.inf

    @property
    def card(self) -> Card | None:
        return self.clear.reading.card if self.clear and self.known else None

    def in_view(self, seat: Seat, reading: ReflectionReading) -> bool:
        return self._tokens[seat] in reading.tokens

    def bare(self, reading: ReflectionReading) -> bool:
        return not any(self._axes(seat, reading) for seat in range(len(self._tokens)))

    def note(self, sighting: Seen) -> bool:
        """Returns whether the card that lay there has gone."""
        gone = self._note_card(sighting)
        reading = sighting.reading
        for seat in range(len(self._tokens)):
            axes, old = self._axes(seat, reading), self.landings.get(seat)
            sure, plain = self.in_view(seat, reading), reading.card is not None
            if old and old.axes == axes and (old.sure or not sure):
                self.landings[seat] = replace(old, plain=old.plain or plain)
            elif axes:
                since = self.hidden.get(axes[0], sighting.at) if sure else sighting.at
                self.landings[seat] = Landing(axes, sure, since, plain)
            elif old and plain and old.axes[0] not in reading.hidden:
                del self.landings[seat]
        if reading.card:
            self.hidden = {number: self.hidden.get(number, sighting.at) for number in reading.hidden}
        return gone

    def _note_card(self, sighting: Seen) -> bool:
        reading, old = sighting.reading, self.clear.reading if self.clear else None
        same = shows(reading.card.spheres if reading.card else reading.spheres, old.card) if old and old.card else None
        gone = reading.status == "empty" or same is False
        if gone:
            until = math.inf if reading.status == "empty" else self._known_at
            self.landings = {seat: one for seat, one in self.landings.items() if one.since > until}
            self.clear, self.hidden = None, {}
        if reading.card:
            self.clear = sighting
        if reading.card or same:
            self.known, self._known_at = True, sighting.at
        elif old is None or reading.corners is None or shifted(reading.corners, old.corners):
            self.known = False
        return gone

    def _axes(self, seat: Seat, reading: ReflectionReading) -> tuple[int, ...]:
        token = self._tokens[seat]
        return (reading.tokens[token],) if token in reading.tokens else reading.strays.get(token, ())


def shifted(corners: Quad | None, earlier: Quad | None) -> bool:
    if corners is None or earlier is None:
        return False
    return max(map(math.dist, corners, earlier)) > SHIFTED * math.dist(corners[0], corners[2])


def shows(spheres: Sequence[Sphere], card: Card) -> bool | None:
    """Whether these spheres are that card's; None where they cannot tell."""
    if len(spheres) < min(TELLING, len(card.spheres)) or not spheres:
        return None
    agreeing = sum(
        any(a.colour == b.colour and math.dist(a.centre, b.centre) < a.radius for b in card.spheres) for a in spheres
    )
    share = agreeing / len(spheres)
    return True if share >= SAME_SHARE else False if share < OTHER_SHARE else None
