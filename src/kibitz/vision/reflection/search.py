"""Where to look for a card. Whether one lies there, and which, is for the reader to say."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from kibitz.vision.base.features import features_of
from kibitz.vision.base.geometry import Array, area_of, extent_of, grid, lengths, projected, size_of
from kibitz.vision.base.outlines import find_outlines
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.reflection.backdrop import Backdrop
from kibitz.vision.reflection.circles import SPOKES, Edges, peaks
from kibitz.vision.reflection.landmarks import Landmarks
from kibitz.vision.reflection.view import CARD_SIDE, Box

COARSE, FINE = 220, 300  # px that a card has where its features are sought
FEATURES_PER_CARD = 280  # for each card's area that is searched
REACH = 0.8  # card sides from the middle to a card's centre; the pack cannot lie nearer than one side
# Each a detail, a size against the expected one, and a reach.
LOOKS = ((COARSE, 1, 0.1), (FINE, 1, 0.2), (COARSE, 1, REACH), (COARSE, 1.4, 0.1), (COARSE, 0.65, 0.3))
HALF_DIAGONAL = 0.7  # card sides
MAX_STRETCH = 1.25  # of a card's shape, by a slanted view
SPHERES_WITHIN = 0.45  # card sides from the middle
PLAINLY_ROUND = 0.6  # roundness; the squares of a checked cloth reach it only at their own size
TABLE_AROUND = (0.9, 1.4)  # card sides from the middle
TABLE_COLOUR = 0.01  # of that ring, which a colour needs to be the table's
NOT_TABLE = 0.12  # of the middle; all tokens together take half as much
HEAP = 4  # round things in the middle that may all be tokens


@dataclass(frozen=True)
class Lead:
    """Rough corners at which a card may lie."""

    corners: Array
    layout: int | None = None  # whose features gave them, and so told which corner is the first

    def turns(self, card: Box) -> Iterator[Array]:
        """The corners in each order that suits a card of that shape."""
        for turn in range(4 if self.layout is None else 1):
            corners = np.roll(self.corners, turn, axis=0)
            width, height = extent_of(corners)
            if abs(math.log(height / width / card.aspect)) < math.log(MAX_STRETCH):
                yield corners


class Search:
    """Around one point of a frame, for a card whose mean side is about `side` pixels."""

    def __init__(self, frame: Pyramid, middle: Array, side: float) -> None:
        self._frame, self._middle, self._side = frame, middle, side

    def leads(self, landmarks: Sequence[Landmarks]) -> Iterator[Lead]:
        """The likeliest and cheapest first. An edge vanishes on a table of its colour, and small numbers blur."""
        yield from self._by_features(landmarks, *LOOKS[0])
        yield from map(Lead, self._outlines)
        for look in LOOKS[1:]:
            yield from self._by_features(landmarks, *look)

    def _by_features(self, landmarks: Sequence[Landmarks], detail: int, size: float, reach: float) -> Iterator[Lead]:
        side = size * self._side
        part, pose = self._frame.zoomed(detail / side, self._middle, (reach + HALF_DIAGONAL) * side)
        seen = features_of(part, round(FEATURES_PER_CARD * max(1, part[..., 0].size / detail**2)), levels=1)
        middle = projected(np.linalg.inv(pose), self._middle)
        for index, own in enumerate(landmarks):
            for corners in own.corners_among(seen, detail, middle, REACH * detail):
                if self._is_near(corners := projected(pose, corners)):
                    yield Lead(corners, index)

    def shows_something(self, sphere_radius: float) -> bool:
        """Whether a card seems to lie there, even if it is no known one. Tokens and sweets are seldom heaped there."""
        if any(math.dist(one.mean(axis=0), self._middle) < SPHERES_WITHIN * self._side for one in self._outlines):
            return True
        around, within = (
            self._frame.sampled(
                self._middle + self._side * np.sqrt(np.linspace(*radii, 40))[:, None, None] * SPOKES, 40 / self._side
            )
            / 255
            for radii in np.square([TABLE_AROUND, (0, SPHERES_WITHIN)])
        )
        if (Backdrop([around.reshape(-1, 3)], TABLE_COLOUR).strangeness(within) > 1).mean() > NOT_TABLE:
            return True
        factor = CARD_SIDE / self._side / 2
        part, pose = self._frame.zoomed(factor, self._middle, SPHERES_WITHIN * self._side)
        radius = sphere_radius / 2
        spots = peaks(Edges(part, radius).roundness(radius), PLAINLY_ROUND, radius, 4 * HEAP)
        return bool((lengths(projected(pose, spots) - self._middle) < SPHERES_WITHIN * self._side).sum() > HEAP)

    @cached_property
    def _outlines(self) -> list[Array]:
        found = find_outlines(self._frame, self._middle, (REACH + HALF_DIAGONAL) * self._side, self._side)
        return [corners for corners in found if self._is_near(corners)]

    def _is_near(self, corners: Array) -> bool:
        return math.dist(corners.mean(axis=0), self._middle) < REACH * side_of(corners)


def leads_all_over(photo: Pyramid, side: float, landmarks: Sequence[Landmarks]) -> Iterator[Lead]:
    """For cards of that mean side, anywhere in the photo."""
    part, pose = photo.zoomed(COARSE / side)
    seen = features_of(part, round(FEATURES_PER_CARD * max(1, part[..., 0].size / COARSE**2)), levels=1)
    for middle in grid(*(np.arange(0.4 * COARSE, length, 0.5 * COARSE) for length in size_of(part))).reshape(-1, 2):
        near = seen[lengths(seen.points - middle) < 0.9 * COARSE]
        for index, own in enumerate(landmarks):
            for corners in islice(own.corners_among(near, COARSE, middle, 0.4 * COARSE), 1):
                yield Lead(projected(pose, corners), index)


def side_of(corners: Array) -> float:
    return math.sqrt(abs(area_of(corners)))
