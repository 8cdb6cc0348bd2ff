"""What one frame shows of a game of Reflection."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from kibitz.rules.message import Json
from kibitz.rules.reflection.card import SIDES, Card, Sphere
from kibitz.vision.photo import Quad
from kibitz.vision.reading import Reading


@dataclass(frozen=True, kw_only=True)
class ReflectionReading(Reading):
    """An unsure reading still holds whatever is certain: a token lands while a hand hides some spheres."""

    corners: Quad | None = None  # pixels, clockwise from the card's own top left
    card: Card | None = None  # only when every sphere and line was made out
    tokens: Mapping[str, int] = field(default_factory=dict)  # those that certainly stand on a number
    strays: Mapping[str, tuple[int, ...]] = field(default_factory=dict)  # those near numbers, the nearest first
    spheres: tuple[Sphere, ...] = ()  # those in view: enough to know a card again under a hand
    hidden: tuple[int, ...] = ()  # numbers under something that is no known token
    close_calls: tuple[tuple[int, int], ...] = ()  # an axis, and the index of a sphere that it may or may not cut
    layout: int = 0  # which of the edition's lessons the card is like

    def findings(self) -> Json:
        assert self.card is not None
        scores = {str(a.number): {side: self.card.score(a.number, side) for side in SIDES} for a in self.card.axes}
        return {"scores": scores, "tokens": dict(self.tokens)}
