"""A card's spheres and axes, and what the mirror shows.

Coordinates are the card's own, seen from above: x to the right, y down, the top left corner at (0, 0), the width 1.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from kibitz.rules.message import Refusal

Side = Literal["left", "right"]
Colour = Literal["red", "blue", "green", "yellow"]
Point = tuple[float, float]

SIDES: tuple[Side, ...] = ("left", "right")
COLOURS: tuple[Colour, ...] = ("red", "blue", "green", "yellow")
MAX_AXES = 40
MAX_SPHERES = 200
CUT_WITHIN = 0.5  # radii: a sphere whose centre is this near the line is cut by the mirror


@dataclass(frozen=True)
class Sphere:
    colour: Colour
    centre: Point
    radius: float


@dataclass(frozen=True)
class Axis:
    number: int
    start: Point  # the numbered end
    end: Point

    def leftwards(self, point: Point) -> float:
        """How far `point` lies to the left of the line, for someone who stands at the number."""
        dx, dy = self.end[0] - self.start[0], self.end[1] - self.start[1]
        return ((point[0] - self.start[0]) * dy - (point[1] - self.start[1]) * dx) / math.hypot(dx, dy)

    def sightings(self, sphere: Sphere, side: Side) -> int:
        """How often the sphere is seen, itself and its reflection, when the mirror faces `side`."""
        offset = self.leftwards(sphere.centre)
        if abs(offset) <= CUT_WITHIN * sphere.radius:
            return 1
        return 2 if (offset > 0) == (side == "left") else 0


def score(seen: Mapping[Colour, int]) -> int:
    return abs(seen.get("red", 0) - seen.get("blue", 0)) + seen.get("green", 0) - seen.get("yellow", 0)


@dataclass(frozen=True)
class Card:
    height: float
    axes: tuple[Axis, ...]
    spheres: tuple[Sphere, ...]

    def require_possible(self) -> None:
        """For a card that comes from a file or a request."""
        points = [s.centre for s in self.spheres] + [end for axis in self.axes for end in (axis.start, axis.end)]
        lengths = [self.height, *(s.radius for s in self.spheres), *(math.dist(a.start, a.end) for a in self.axes)]
        if not (
            0 < len(self.axes) == len({axis.number for axis in self.axes}) <= MAX_AXES
            and len(self.spheres) <= MAX_SPHERES
            and all(math.isfinite(value) for point in points for value in point)
            and all(0 < length < math.inf for length in lengths)
        ):
            raise Refusal("impossible_card")

    def axis(self, number: int) -> Axis:
        for axis in self.axes:
            if axis.number == number:
                return axis
        raise Refusal("no_such_axis", axis=number)

    def ruled(self, number: int, index: int, cut: bool) -> Card:
        """The card with that sphere moved just far enough for the axis to cut it, or not to, as the table ruled."""
        axis, sphere = self.axis(number), self.spheres[index]
        if (axis.sightings(sphere, "left") == 1) == cut:
            return self
        offset = axis.leftwards(sphere.centre)
        wanted = math.copysign(CUT_WITHIN * sphere.radius * (0.99 if cut else 1.01), offset)
        step = (wanted - offset) / math.dist(axis.start, axis.end)
        x, y = sphere.centre
        centre = x + step * (axis.end[1] - axis.start[1]), y - step * (axis.end[0] - axis.start[0])
        return replace(
            self, spheres=(*self.spheres[:index], replace(sphere, centre=centre), *self.spheres[index + 1 :])
        )

    def seen(self, number: int, side: Side) -> dict[Colour, int]:
        axis = self.axis(number)
        return {c: sum(axis.sightings(s, side) for s in self.spheres if s.colour == c) for c in COLOURS}

    def score(self, number: int, side: Side) -> int:
        return score(self.seen(number, side))

    def best_side(self, number: int) -> Side:
        return max(SIDES, key=lambda side: self.score(number, side))

    def best_axis(self) -> int:
        return max((axis.number for axis in self.axes), key=lambda n: self.score(n, self.best_side(n)))

    def towards(self, number: int, side: Side) -> int | None:
        """The nearest number on that side of the axis: how people are told a side."""
        axis, sign = self.axis(number), 1 if side == "left" else -1
        beside = [other for other in self.axes if other is not axis and sign * axis.leftwards(other.start) > 0]
        return min(beside, key=lambda other: math.dist(other.start, axis.start)).number if beside else None
