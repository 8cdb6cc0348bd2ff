"""What one frame shows of a game of Reflection."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import median

import numpy as np

from kibitz.rules.message import Json
from kibitz.rules.reflection.card import COLOURS, CUT_WITHIN, SIDES, Axis, Card, Sphere
from kibitz.vision.base.geometry import Array, pose_between, projected
from kibitz.vision.photo import Point, Quad
from kibitz.vision.reading import Reading
from kibitz.vision.reflection.faces import Lying
from kibitz.vision.reflection.lesson import ReflectionCard

CUT_DOUBT = 0.12  # sphere radii to either side of the cut's limit, within which a measurement cannot decide
UNSEEN_DOUBT = 0.14  # more for a sphere of whose outline only half was seen, or less
USUAL_RADIUS = 0.033  # of a card's width, for the spheres of a card on which none was seen

CloseCalls = tuple[tuple[int, int], ...]  # each an axis, and the index of a sphere that it may or may not cut


@dataclass(frozen=True, kw_only=True)
class ReflectionReading(Reading):
    """An unsure reading still holds whatever is certain: a token lands while a hand hides some spheres."""

    corners: Quad | None = None  # pixels, clockwise from the card's own top left
    card: Card | None = None  # only when every sphere and line was made out
    guess: Card | None = None  # the same, with the best guess at what was not
    recognised: bool = False  # by its own picture, as far as that shows
    overlaid: bool = False  # something larger than a token lies on the card
    tokens: Mapping[str, int] = field(default_factory=dict)  # those that certainly stand on a number
    strays: Mapping[str, tuple[int, ...]] = field(default_factory=dict)  # those near numbers, the nearest first
    spheres: tuple[Sphere, ...] = ()  # those in view: enough to know a card again under a hand
    hidden: tuple[int, ...] = ()  # numbers under something that is no known token
    close_calls: CloseCalls = ()
    lying: Lying | None = field(default=None, compare=False, repr=False)  # the last card that was known for sure

    def findings(self) -> Json:
        assert self.card is not None
        scores = {str(a.number): {side: self.card.score(a.number, side) for side in SIDES} for a in self.card.axes}
        return {"scores": scores, "tokens": dict(self.tokens)}

    @property
    def card_pose(self) -> Array:
        """From the card's own coordinates to the frame."""
        assert self.guess is not None and self.corners is not None
        height = self.guess.height
        return pose_between([(0, 0), (1, 0), (1, height), (0, height)], self.corners)

    def as_confirmed(self, taught: ReflectionCard) -> Card:
        """The card as the table has it in this reading's frame. A tap on a sphere that was seen means that sphere."""
        assert self.guess is not None
        height, seen, onto_card = self.guess.height, self.guess.spheres, np.linalg.inv(self.card_pose)
        usual_radius = median([sphere.radius for sphere in seen] or [USUAL_RADIUS])

        def on_card(point: Point) -> Point:
            x, y = projected(onto_card, point).tolist()
            return x, y

        def place_of(tap: Point) -> tuple[Point, float]:
            hit = (one for one in seen if math.dist(one.centre, tap) < one.radius)
            return next(((one.centre, one.radius) for one in hit), (tap, usual_radius))

        axes = tuple(Axis(axis.number, on_card(axis.start), on_card(axis.end)) for axis in taught.axes)
        taps = ((colour, on_card(tap)) for colour in COLOURS for tap in taught.spheres.get(colour, ()))
        return Card(height, axes, tuple(Sphere(colour, *place_of(tap)) for colour, tap in taps))


def close_calls_of(card: Card, rims: Sequence[float] = ()) -> CloseCalls:
    """A sphere that is cut counts once and not twice or never, so each one at the limit puts a score in doubt.

    `rims` are the shares of the spheres' outlines that their places were measured by.
    """
    if not card.spheres:
        return ()
    starts, ends = np.array([(axis.start, axis.end) for axis in card.axes]).swapaxes(0, 1) @ (1, 1j)
    centres, radii = np.array([one.centre for one in card.spheres]) @ (1, 1j), [one.radius for one in card.spheres]
    offsets = np.abs(((centres - starts[:, None]) * np.exp(-1j * np.angle(ends - starts))[:, None]).imag) / radii
    doubts = CUT_DOUBT + UNSEEN_DOUBT * np.minimum(1, 2 - 2 * np.array(rims or [1]))
    close = np.abs(offsets - CUT_WITHIN) < doubts  # [axis, sphere]
    return tuple((card.axes[axis].number, sphere) for axis, sphere in np.argwhere(close).tolist())
