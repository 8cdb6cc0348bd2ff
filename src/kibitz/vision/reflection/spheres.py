"""Finds the spheres, which may have several sizes, and names their colours."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from kibitz.rules.reflection.card import Colour
from kibitz.vision.base.geometry import Array, lengths
from kibitz.vision.base.light import BURNT_LEVEL, log_levels
from kibitz.vision.base.sampling import sampled
from kibitz.vision.photo import Image
from kibitz.vision.quantiles import nearest_rank
from kibitz.vision.reflection.backdrop import Backdrop
from kibitz.vision.reflection.circles import (
    Circle,
    Edges,
    arounds,
    centres_of,
    colour_change,
    insides,
    peaks,
    radii_of,
    steps_out,
    traced,
)
from kibitz.vision.reflection.colours import FAR, Palette, tone
from kibitz.vision.reflection.layout import Placed
from kibitz.vision.reflection.view import Box

SIZE_STEP = 1.25  # between the radii that are tried; a sphere is still found half a step off
SIZE_TOLERANCE = 1.25  # times smaller or larger than any taught sphere
ROUND_ENOUGH = 0.3  # roundness worth tracing
PLAINLY_ROUND = 0.5
MAX_CIRCLES = 80
# Shares of an outline that are seen. Lines, a token and a picture of the sphere's own colour take the rest.
SOME_RIM, MOST_RIM, WHOLE_RIM = 0.45, 0.7, 0.85
TRUE_COLOUR = 0.25  # unlikeness within which a sphere has its taught colour
CONTRAST = 0.15  # change of tone from a sphere to what is around it; paper that lines enclose has none
FAINT_SPHERE = 0.5  # of the contrast that the card's spheres usually have; a highlight or a round ornament has less
AROUND = 1.35  # radii
WASHED_OUT = 0.05  # the contrast that glare may leave to a sphere


@dataclass(frozen=True)
class Ball:
    """A sphere as it was seen, or something that may be one."""

    colour: Colour
    circle: Circle
    sure: bool = True


@dataclass(frozen=True)
class Sizes:
    smallest: float
    largest: float

    @property
    def usual(self) -> float:
        return math.sqrt(self.smallest * self.largest)

    @property
    def radii(self) -> Array:
        steps = round(math.log(self.largest / self.smallest, SIZE_STEP))
        return np.geomspace(self.smallest, self.largest, steps + 1) if steps else np.array([self.usual])

    def allow(self, radius: float) -> bool:
        return self.smallest / SIZE_TOLERANCE < radius < self.largest * SIZE_TOLERANCE

    def circles(
        self, field: Box, plain: Image, edges: Edges, is_telling: Callable[[Array], Array] | None = None
    ) -> list[Circle]:
        """Whatever in the field has a sphere's outline. `edges` are those of `plain` at half its size.

        A picture has many faintly round spots, so those are traced only if their colour `is_telling`.
        """
        roundness = np.max([edges.roundness(radius / 2) for radius in self.radii], axis=0)
        spots = 2 * peaks(roundness, ROUND_ENOUGH, self.smallest / 2, MAX_CIRCLES)
        spots = spots[field.depth(spots) > 0]
        if is_telling and len(spots):
            spots = spots[is_telling(spots) | (sampled(roundness, spots / 2) > PLAINLY_ROUND)]
        if not (circles := self.at(plain, spots)):
            return []
        found: list[Circle] = []
        for circle in (circles[index] for index in np.argsort(-self._merits(plain, circles, spots))):
            apart = all(math.dist(circle.centre, one.centre) > 0.75 * (circle.radius + one.radius) for one in found)
            if circle.rim >= SOME_RIM and apart:
                found.append(circle)
        return found

    def at(self, plain: Image, spots: Array) -> list[Circle]:
        """The sphere at each spot. Where none can be made out, the spot stands."""
        if not len(spots):
            return []
        starts = spots.repeat(len(self.radii), axis=0)
        rough = traced(plain, starts, np.tile(self.radii, len(spots)), steps_out)
        merits = self._merits(plain, rough, starts).reshape(len(spots), -1)  # [spot, size]
        best = [rough[index * len(self.radii) + size] for index, size in enumerate(merits.argmax(axis=1).tolist())]
        exact = retraced(plain, best)
        tries = zip(spots, best, merits.max(axis=1), exact, self._merits(plain, exact, spots), strict=True)
        return [
            Circle(spot, self.usual, 0) if max(first, second) <= 0 else again if second > 0.9 * first else circle
            for spot, circle, first, again, second in tries
        ]

    def _merits(self, plain: Image, circles: Sequence[Circle], spots: Array) -> Array:
        """How much the colour changes across each outline, if it may be a sphere's.

        A highlight is round too, and so is paper between lines, but they end in far less of a change.
        """
        inner, outer = (log_levels(sampled(plain, arounds(circles, share))) for share in (0.75, 1.25))
        possible = [
            c.rim >= SOME_RIM and self.allow(c.radius) and c.holds(at) for c, at in zip(circles, spots, strict=True)
        ]
        return np.asarray(colour_change(inner, outer).mean(axis=1) * np.sqrt([c.rim for c in circles]) * possible)


def retraced(plain: Image, circles: Sequence[Circle]) -> list[Circle]:
    """Tracing leans towards the circle that it starts from."""
    return traced(plain, centres_of(circles), radii_of(circles), steps_out)


def colours_of(circles: Sequence[Circle], plain: Image, placed: Placed) -> Array:
    return np.asarray(nearest_rank(insides(plain, circles), axis=1) / placed.white_at(centres_of(circles)))


def contrasts_of(circles: Sequence[Circle], plain: Image, placed: Placed) -> Array:
    """How far each differs in tone from most of what is around it."""
    around = sampled(plain, arounds(circles, AROUND)) / placed.white_at(centres_of(circles))[:, None]
    return nearest_rank(lengths(tone(around) - tone(colours_of(circles, plain, placed))[:, None]), 0.3, axis=1)


def named(
    circles: Sequence[Circle], plain: Image, placed: Placed, palette: Palette[Colour], backdrop: Backdrop
) -> list[Ball]:
    """Leaves out what is certainly a part of the backdrop."""
    if not circles:
        return []
    colours, contrasts = colours_of(circles, plain, placed), contrasts_of(circles, plain, placed)
    strange = backdrop.strangeness(colours) > 1
    papers = nearest_rank(sampled(plain, arounds(circles, AROUND)), axis=1)
    in_glare = backdrop.is_outshone(papers / placed.white) | (papers.min(axis=1) >= BURNT_LEVEL)
    faint = FAINT_SPHERE * nearest_rank(contrasts[strange]) if strange.any() else CONTRAST
    balls = []
    for n, (circle, (name, gap)) in enumerate(zip(circles, palette.names(colours), strict=True)):
        whole, most = circle.rim >= WHOLE_RIM, circle.rim >= MOST_RIM
        stands_out, true_colour = contrasts[n] >= CONTRAST, name is not None and gap < TRUE_COLOUR
        if most and not name:
            name = palette.by_hue(colours[n], papers[n] / placed.white)
        signs = int(whole) + int(most) + int(true_colour) + int(contrasts[n] >= faint)
        is_sphere = stands_out and signs >= (2 if strange[n] else 4)
        # Where lines cross, their ink makes a knot that has a part of an outline, and no sphere's colour.
        is_knot = not most and gap > FAR
        may_be_one = stands_out and ((strange[n] and not is_knot) or (name and signs >= 2) or (whole and signs >= 3))
        if name and is_sphere:
            balls.append(Ball(name, circle))
        elif may_be_one or (most and in_glare[n] and contrasts[n] > WASHED_OUT):
            balls.append(Ball(name or palette.nearest(colours[n]), circle, sure=False))
    return balls
