"""Where a card has its numbers, and that card placed in a frame by them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array, correction, lengths, projected, ringed, size_of, zoom
from kibitz.vision.base.sampling import Pyramid, halved, sampled
from kibitz.vision.photo import Image
from kibitz.vision.quantiles import nearest_rank
from kibitz.vision.reflection.circles import SUNFLOWER
from kibitz.vision.reflection.numerals import Numerals, Sighting
from kibitz.vision.reflection.view import Box, view_of

MIN_CONFIRMING = 3  # numerals that must tell the card's turn
ROUGH_REACH = 20  # px by which rough corners may misplace a mark
ROUGH_FIT = 0.55  # correlation at which a mark may lie there
ROUGH_MISS = 5  # px by which a mark may then disagree with the others
ROUGH_TRUST = 0.2  # of a mark that is found so, against one that is found in the whole view
TURNS_TRIED = 2
SETTLED = 1.0  # px: a pose that moves the numerals less than this needs no new view
ASTRAY = 0.15  # mark radii by which a numeral may miss its place once the pose is fitted
PALEST = 0.03  # of a card: the part that is taken for its white


@dataclass(frozen=True, eq=False)
class Layout:
    view: Image  # of one such card, with nothing on it
    card: Box
    field: Box  # the part of the card that holds the lines and spheres
    numbers: tuple[int, ...]
    centres: Array  # of their marks
    radius: float  # likewise
    white: Array  # in `view`

    @cached_property
    def numerals(self) -> Numerals:
        return Numerals(self.view, self.card, self.centres, self.radius)

    @cached_property
    def fills(self) -> Array:
        """[number]: the colour behind each numeral."""
        return nearest_rank(self.printed_at(ringed(self.centres, 0.85 * self.radius, SUNFLOWER)), axis=1)

    @cached_property
    def half_size(self) -> tuple[Image, list[Image]]:
        """The view in grey, and each mark in it."""
        small, side = halved(cv2.cvtColor(self.view, cv2.COLOR_BGR2GRAY)), 2 * round(self.radius / 2) + 1
        return small, [cv2.getRectSubPix(small, (side, side), at) for at in projected(zoom(0.5), self.centres).tolist()]

    def by_nearness(self, point: Array) -> list[int]:
        return [self.numbers[n] for n in np.argsort(lengths(self.centres - point))]

    def printed_at(self, points: Array) -> Array:
        """The colours there, white being 1."""
        return np.asarray(sampled(self.view, points) / self.white)

    def whites_in(self, view: Image) -> Array:
        """[number]: the colour that white has there, told by the mark's lighter parts."""
        points, weights, own = self._marks
        return np.asarray(self.white * ((weights @ sampled(view, points))[:, 0] + 1) / (own + 1), np.float32)

    @cached_property
    def _marks(self) -> tuple[Array, Array, Array]:
        points = ringed(self.centres, 0.9 * self.radius, np.vstack([SUNFLOWER, -SUNFLOWER]))
        weights = sampled(cv2.blur(self.view, (5, 5)), points).mean(axis=-1)[:, None] ** 2 + 1
        weights /= weights.sum(axis=-1, keepdims=True)
        return points, weights, (weights @ sampled(self.view, points))[:, 0]


def white_of(view: Image, card: Box) -> Array:
    colours = view[card.inset(5).slices][::3, ::3].reshape(-1, 3)
    palest = colours.min(axis=1)
    return np.asarray(colours[palest >= nearest_rank(palest, 1 - PALEST)].mean(axis=0).clip(1), np.float32)


@dataclass(frozen=True, eq=False)
class Placed:
    layout: Layout
    pose: Array
    view: Image
    legible: Array  # for each of the layout's numbers
    traces: Array  # the same, for numerals that show at all

    @classmethod
    def on_itself(cls, layout: Layout, pose: Array) -> Placed:
        return cls(layout, pose, layout.view, *np.ones((2, len(layout.numbers)), bool))

    @property
    def corners(self) -> Array:
        return projected(self.pose, self.layout.card.corners)

    @cached_property
    def white(self) -> Array:
        return nearest_rank(self._whites[1])

    def white_at(self, points: Array) -> Array:
        places, whites = self._whites
        weights = 1 / (lengths(points[..., None, :] - places) + 1) ** 2
        return np.asarray(weights @ whites / weights.sum(axis=-1, keepdims=True), np.float32)

    @cached_property
    def _whites(self) -> tuple[Array, Array]:
        telling = self.legible | ~self.legible.any()
        return self.layout.centres[telling], self.layout.whites_in(self.view)[telling]


def likely_poses(frame: Pyramid, layout: Layout, turns: Iterable[Array]) -> list[Array]:
    """Of these rough corners, those that the marks bear out; the likeliest first."""
    rough = filter(None, (_nearer(frame, layout, layout.card.pose_at(corners)) for corners in turns))
    return [pose for _, pose in sorted(rough, key=lambda one: one[0], reverse=True)[:TURNS_TRIED]]


def _nearer(frame: Pyramid, layout: Layout, pose: Array) -> tuple[float, Array] | None:
    """How well the marks fit in a view of half the size, where they are sought farther off; and the pose by them."""
    small, stamps = layout.half_size
    half, likeness = len(stamps[0]) // 2, 0.0
    for _ in range(2):
        seen = cv2.cvtColor(frame.straightened(pose @ zoom(2), size_of(small)), cv2.COLOR_BGR2GRAY)
        centres = projected(zoom(0.5), layout.centres)
        side = 2 * (half + ROUGH_REACH // 2) + 1
        squares = (cv2.getRectSubPix(seen, (side, side), centre) for centre in centres.tolist())
        pairs = zip(squares, stamps, strict=True)
        bests = [cv2.minMaxLoc(cv2.matchTemplate(square, stamp, cv2.TM_CCOEFF_NORMED)) for square, stamp in pairs]
        fits, shifts = np.array([best[1] for best in bests]), 2 * np.array([best[3] for best in bests]) - ROUGH_REACH
        likely = fits > ROUGH_FIT
        if likely.sum() < MIN_CONFIRMING:
            return None
        own, places = layout.centres[likely], (layout.centres + shifts)[likely]
        rough, near = cv2.estimateAffine2D(own, places, ransacReprojThreshold=ROUGH_MISS, maxIters=60)
        if rough is None:
            return None
        agreeing = near.ravel() > 0
        step = correction(layout.card.corners, own[agreeing], places[agreeing], np.full(agreeing.sum(), ROUGH_TRUST))
        pose, likeness = pose @ step, float((fits[likely][agreeing] ** 3).sum())
        if np.abs(places - own)[agreeing].max() < ROUGH_REACH / 2 or agreeing.mean() * likely.mean() > 0.7:
            break
    return likeness, pose


def place(frame: Pyramid, layout: Layout, pose: Array, least: int = MIN_CONFIRMING) -> Placed | None:
    """Fits a pose to the numerals, if at least `least` of them confirm it."""
    for _ in range(4):
        view = view_of(frame, pose, layout.card)
        seen = layout.numerals.sight(view)
        if seen.confirming.sum() < least or 2 * seen.contradicting.sum() > seen.confirming.sum():
            return None
        step, legible = _fitted(layout, seen)
        if np.abs(projected(step, layout.centres) - layout.centres)[legible].max(initial=0) < SETTLED:
            confirmed = (legible & seen.confirming).sum() >= least
            return Placed(layout, pose, view, legible & seen.clean, seen.traces) if confirmed else None
        pose = pose @ step
    return None


def _fitted(layout: Layout, seen: Sighting) -> tuple[Array, Array]:
    """The correction that fits the legible numerals, and which of them agree with it."""
    agreeing = seen.legible.copy()
    while True:
        step = correction(layout.card.corners, layout.centres[agreeing], seen.places[agreeing])
        misses = agreeing * lengths(projected(step, layout.centres) - seen.places)
        if misses.max() <= ASTRAY * layout.radius:
            return step, agreeing
        agreeing[misses.argmax()] = False
