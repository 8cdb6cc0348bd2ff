"""Remembers through hands and bumps which card lies in the middle, and since when each token stands on it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from kibitz.referee.games.reflection.stay import Seen, Stay, shifted
from kibitz.rules.match import Seat
from kibitz.rules.reflection.card import Card
from kibitz.vision.reflection.reading import ReflectionReading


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
        self.stay: Stay | None = None  # of the card that lies there, or that lay there last
        self.known = False  # that card has been recognised since it could last have been turned
        self.landings: dict[Seat, Landing] = {}
        self.hidden: dict[int, float] = {}  # since when each number has been under something unknown
        self._known_at = -math.inf

    @property
    def card(self) -> Card | None:
        return self.stay.card if self.stay and self.known else None

    def is_plain(self, reading: ReflectionReading) -> bool:
        """Whether nothing but tokens lies on the card. Doubts say so only of a card that can be read."""
        unreadable = self.stay is not None and self.stay.last.reading.card is None and reading.guess is not None
        return not reading.overlaid and (reading.card is not None or unreadable)

    def in_view(self, seat: Seat, reading: ReflectionReading) -> bool:
        return self._tokens[seat] in reading.tokens

    def bare(self, reading: ReflectionReading) -> bool:
        return not any(self._axes(seat, reading) for seat in range(len(self._tokens)))

    def note(self, sighting: Seen) -> bool:
        """Returns whether another card has come."""
        other = self._note_card(sighting)
        reading = sighting.reading
        for seat in range(len(self._tokens)):
            axes, old = self._axes(seat, reading), self.landings.get(seat)
            sure, plain = self.in_view(seat, reading), self.is_plain(reading)
            if old and old.axes == axes and (old.sure or not sure):
                self.landings[seat] = replace(old, plain=old.plain or plain)
            elif axes:
                since = self.hidden.get(axes[0], sighting.at) if sure else sighting.at
                self.landings[seat] = Landing(axes, sure, since, plain)
            elif old and plain and old.axes[0] not in reading.hidden:
                del self.landings[seat]
        if self.is_plain(reading):
            self.hidden = {number: self.hidden.get(number, sighting.at) for number in reading.hidden}
        elif reading.guess:
            self.hidden = {number: since for number, since in self.hidden.items() if number in reading.hidden}
        return other

    def _note_card(self, sighting: Seen) -> bool:
        reading, stay = sighting.reading, self.stay
        if reading.status == "empty":
            self.landings, self.hidden, self.known = {}, {}, False
            return False
        same = stay.is_shown_by(reading) if stay else None
        moved = stay is None or reading.corners is None or shifted(reading.corners, stay.last.reading.corners)
        # A card that lies where another lay, with hardly a sphere to be seen, is taken for that one under a hand.
        other = same is False or (
            same is None and bool(reading.card or (moved and reading.guess and not reading.overlaid))
        )
        other |= stay is None and reading.corners is not None
        if other:
            self.landings = {seat: one for seat, one in self.landings.items() if one.since > self._known_at}
            self.stay, self.hidden = Stay(sighting.at, sighting, sighting), {}
        elif stay and (same or (stay.card is None and reading.guess)):
            stay.add(sighting)
        if other or same:
            self.known, self._known_at = True, sighting.at
        elif moved:
            self.known = False
        return other

    def _axes(self, seat: Seat, reading: ReflectionReading) -> tuple[int, ...]:
        token = self._tokens[seat]
        return (reading.tokens[token],) if token in reading.tokens else reading.strays.get(token, ())
