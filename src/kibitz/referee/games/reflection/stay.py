"""One card's stay in the middle: the best views of it, and what the table has said of it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from kibitz.referee.camera.sighting import Sighting
from kibitz.rules.reflection.card import Card, Sphere
from kibitz.vision.photo import Quad
from kibitz.vision.reflection.reading import CloseCalls, ReflectionReading, close_calls_of

SHIFTED = 0.03  # of the card's diagonal; nobody turns a card over and lays it down more exactly
TELLING = 3  # spheres in view, with which one card can be told from another
SAME_SHARE, OTHER_SHARE = 0.6, 0.4  # of those lie where a card has them; on another card hardly any do

Seen = Sighting[ReflectionReading]


@dataclass
class Stay:
    since: float
    best: Seen  # the view to show the table, and to learn the card from
    last: Seen  # the last view in which the card was read, or until there is one, the last in which it was seen
    confirmed: Card | None = None
    round: int | None = None  # that is played on it

    @property
    def card(self) -> Card | None:
        """None while it is in doubt."""
        return self.confirmed or self.last.reading.card

    @property
    def close_calls(self) -> CloseCalls:
        return close_calls_of(self.confirmed) if self.confirmed else self.last.reading.close_calls

    def is_shown_by(self, reading: ReflectionReading) -> bool | None:
        """None where the reading cannot tell."""
        own = self.last.reading
        if reading.card and own.card and differs(reading.card, own.card, self.confirmed):
            return False
        if self.card:
            return shows(reading.spheres, self.card.spheres + (own.spheres if self.confirmed else ()))
        # Either view may lack many of the other's spheres.
        return shows(*sorted((reading.spheres, self.best.reading.spheres), key=len))

    def add(self, sighting: Seen) -> None:
        if sighting.reading.card or not self.last.reading.card:
            self.last = sighting
        if _clearness(sighting.reading) >= _clearness(self.best.reading):
            self.best = sighting


def _clearness(reading: ReflectionReading) -> tuple[bool, bool, bool, int]:
    seen = reading.in_play
    bare, doubts = (not seen.covered, len(seen.doubts)) if seen else (False, 0)
    return bare, reading.card is not None, not reading.overlaid, -doubts


def shifted(corners: Quad | None, earlier: Quad | None) -> bool:
    if corners is None or earlier is None:
        return False
    return max(map(math.dist, corners, earlier)) > SHIFTED * math.dist(corners[0], corners[2])


def shows(spheres: Sequence[Sphere], own: Sequence[Sphere]) -> bool | None:
    """Whether these spheres are among a card's `own`; None where they cannot tell."""
    if len(spheres) < min(TELLING, len(own)) or not spheres:
        return None
    share = _agreeing(spheres, own) / len(spheres)
    return True if share >= SAME_SHARE else False if share < OTHER_SHARE else None


def differs(card: Card, *versions: Card | None) -> bool:
    """Whether a card that was read for sure differs, if only in one sphere, from each version of another."""
    return all(
        not len(card.spheres) == len(other.spheres) == _agreeing(card.spheres, other.spheres)
        for other in filter(None, versions)
    )


def _agreeing(spheres: Sequence[Sphere], own: Sequence[Sphere]) -> int:
    return sum(any(a.colour == b.colour and math.dist(a.centre, b.centre) < a.radius for b in own) for a in spheres)
