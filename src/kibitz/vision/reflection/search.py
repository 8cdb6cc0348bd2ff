"""Where to look for a card. Whether one lies there, and which, is for the reader to say."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import cv2
import numpy as np

from kibitz.vision.base.features import features_of
from kibitz.vision.base.geometry import Array, area_of, extent_of, grid, lengths, projected, size_of
from kibitz.vision.base.light import log_levels
from kibitz.vision.base.outlines import each_outline, find_outlines
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.reflection.artwork import Artwork
from kibitz.vision.reflection.backdrop import Backdrop
from kibitz.vision.reflection.circles import SPOKES, Edges, peaks
from kibitz.vision.reflection.view import CARD_SIDE, Box

COARSE, FINE = 220, 300  # px that a card has where its features are sought
FEATURES_PER_CARD = 280  # for each card's area that is searched
REACH = 0.8  # card sides from the middle to a card's centre; the pack cannot lie nearer than one side
NEAR = 0.15  # the same, within which a card usually lies
OTHER_SIZES = (1.4, 0.65)  # against the expected one, for a camera that was moved
HAND_SIZES = (0.45, 0.75, 0.27)  # of a photo's shorter side, where no outline tells a card's size
HALF_DIAGONAL = 0.7  # card sides
MAX_STRETCH = 1.25  # of a card's shape, by a table camera's slant
HAND_STRETCH = 1.6  # and by a phone's, which also sees the far side of a photo more flatly
SPHERES_WITHIN = 0.45  # card sides from the middle
PLAINLY_ROUND = 0.6  # roundness; the squares of a checked cloth reach it only at their own size
BARE_SIDE = 100  # px that a card would have where the bare table is looked at
PRINT = 0.08  # log levels by which print differs from what is around it; wood grain is fainter
LEAST_PRINT = 0.012  # of that picture; a card has several times as much
TABLE_AROUND = (0.9, 1.4)  # card sides from the middle
TABLE_COLOUR = 0.01  # of that ring, which a colour needs to be the table's
NOT_TABLE = 0.12  # of the middle; all tokens together take half as much
HEAP = 4  # round things in the middle that may all be tokens


@dataclass(frozen=True)
class Lead:
    """Rough corners at which a card may lie."""

    corners: Array
    turned: bool = False  # it is known which corner is the first
    stretch: float = MAX_STRETCH
    is_earlier: bool = False  # the frame before had a card there

    def turns(self, card: Box) -> Iterator[Array]:
        """The corners in each order that suits a card of that shape."""
        for turn in range(1 if self.turned else 4):
            corners = np.roll(self.corners, turn, axis=0)
            width, height = extent_of(corners)
            if abs(math.log(height / width / card.aspect)) < math.log(self.stretch):
                yield corners


class Search:
    """Around one point of a frame, for a card whose mean side is about `side` pixels."""

    def __init__(self, frame: Pyramid, middle: Array, side: float, size_is_known: bool = False) -> None:
        self._frame, self._middle, self._side, self._size_is_known = frame, middle, side, size_is_known

    def leads(self, artworks: Sequence[Artwork]) -> Iterator[Lead]:
        """The likeliest and cheapest first. An edge vanishes on a table of its colour, and small numbers blur."""
        if self._is_bare:
            return
        yield from self._by_features(artworks, COARSE, 1, NEAR)
        yield from map(Lead, self._outlines)
        if self.shows_something(artworks[0]):
            yield from self._by_features(artworks, FINE, 1, NEAR)
            for size in () if self._size_is_known else OTHER_SIZES:
                yield from self._by_features(artworks, COARSE, size, NEAR / size)
        if not self._size_is_known:
            yield from self._by_features(artworks, COARSE, 1, REACH)

    def _by_features(self, artworks: Sequence[Artwork], detail: int, size: float, reach: float) -> Iterator[Lead]:
        side = size * self._side
        part, pose = self._frame.zoomed(detail / side, self._middle, (reach + HALF_DIAGONAL) * side)
        seen = features_of(part, round(FEATURES_PER_CARD * max(1, part[..., 0].size / detail**2)), levels=1)
        middle = projected(np.linalg.inv(pose), self._middle)
        for artwork in artworks:
            for corners in artwork.landmarks.corners_among(seen, detail, middle, REACH * detail):
                if self._is_near(corners := projected(pose, corners)):
                    yield Lead(corners, turned=True)

    @cached_property
    def _is_bare(self) -> bool:
        """Whether there is no print at all near the middle, so that no card need be sought."""
        part, _ = self._frame.zoomed(BARE_SIDE / self._side, self._middle, REACH * self._side)
        logs = log_levels(cv2.blur(part, (2, 2)))
        return bool((cv2.absdiff(logs, cv2.blur(logs, (7, 7))) > PRINT).mean() < LEAST_PRINT)

    def shows_something(self, artwork: Artwork) -> bool:
        """Whether a card seems to lie there, even if it is no known one. Tokens and sweets are seldom heaped there."""
        table, within = self._colours(*TABLE_AROUND), self._colours(0, SPHERES_WITHIN)
        if (Backdrop([table], TABLE_COLOUR).strangeness(within) > 1).mean() > NOT_TABLE:
            return True
        if self._is_bare:
            return False
        reach, radius = SPHERES_WITHIN * self._side, artwork.sizes.usual / 2
        if any(math.dist(outline.mean(axis=0), self._middle) < reach for outline in self._outlines):
            return True
        part, pose = self._frame.zoomed(CARD_SIDE / self._side / 2, self._middle, reach)
        spots = peaks(Edges(part, radius).roundness(radius), PLAINLY_ROUND, radius, 4 * HEAP)
        return bool((lengths(projected(pose, spots) - self._middle) < reach).sum() > HEAP)

    def _colours(self, nearest: float, farthest: float) -> Array:
        """Spread evenly over a ring whose radii are in card sides."""
        radii = self._side * np.sqrt(np.linspace(nearest**2, farthest**2, len(SPOKES)))
        points = self._middle + radii[:, None, None] * SPOKES
        return np.asarray(self._frame.sampled(points, BARE_SIDE / self._side).reshape(-1, 3) / 255)

    @cached_property
    def _outlines(self) -> list[Array]:
        found = find_outlines(self._frame, self._middle, (REACH + HALF_DIAGONAL) * self._side, self._side)
        return [corners for corners in found if self._is_near(corners)]

    def _is_near(self, corners: Array) -> bool:
        return math.dist(corners.mean(axis=0), self._middle) < REACH * side_of(corners)


def leads_all_over(photo: Pyramid, side: float, artworks: Sequence[Artwork]) -> Iterator[Lead]:
    """For cards of that mean side, anywhere in the photo."""
    part, pose = photo.zoomed(COARSE / side)
    seen = features_of(part, round(FEATURES_PER_CARD * max(1, part[..., 0].size / COARSE**2)), levels=1)
    for middle in grid(*(np.arange(0.4 * COARSE, length, 0.5 * COARSE) for length in size_of(part))).reshape(-1, 2):
        near = seen[lengths(seen.points - middle) < 0.9 * COARSE]
        for artwork in artworks:
            for corners in islice(artwork.landmarks.corners_among(near, COARSE, middle, 0.4 * COARSE), 1):
                yield Lead(projected(pose, corners), turned=True)


def leads_from_the_hand(photo: Pyramid, artworks: Sequence[Artwork]) -> Iterator[Iterator[Lead]]:
    """For a card of any size, anywhere in the photo. Each way to look is costlier than the one before."""
    smallest = min(HAND_SIZES) * min(photo.size) / 2
    yield (Lead(corners, stretch=HAND_STRETCH) for corners in each_outline(photo) if side_of(corners) > smallest)
    for size in HAND_SIZES:
        yield (replace(lead, stretch=HAND_STRETCH) for lead in leads_all_over(photo, size * min(photo.size), artworks))


def side_of(corners: Array) -> float:
    return math.sqrt(abs(area_of(corners)))
