"""Finds the card by its numbers. Its outline would not do: that can vanish on a table of the same colour."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from kibitz.vision.photo import Image
from kibitz.vision.reflection.circles import Circle, Edges, peaks
from kibitz.vision.reflection.discs import numbered_fill
from kibitz.vision.reflection.layout import Layout
from kibitz.vision.reflection.numerals import TURNS, Sighting, patterns, softened
from kibitz.vision.reflection.view import CARD_SIDE, Array, corrected, distances, lengths, moved, sampled, view_of

REACH = 0.8  # card sides from the taught middle to a card's centre; the pack cannot lie nearer than one side
USUAL_REACH = 0.2  # the same, for a first quick look
OTHER_REACH = 0.5  # the same, for sizes far from the taught one
NUMBERS_WITHIN, SPHERES_WITHIN = 0.7, 0.45  # card sides from the taught middle
HEAP = 4  # round things in the middle that may all be tokens
MAX_GUESSES = 60  # of numerals at discs
MAX_POSES = 40  # that are weighed, of those that pairs of guesses give
SIZE_STEP = 1.2  # between the card sizes that are tried; discs are still found half a step off
CARD_SHARES = (0.16, 0.95)  # of the frame's shorter side: the smallest and the largest card that is sought
MIN_DISC_PX = 5.0  # radius in the frame, below which no numeral can be read
SEARCH_RADIUS = 6  # px: the frame is shrunk until discs are this small
ROUND_ENOUGH = 0.2  # roundness of the faintest disc that is looked at
DISC_ROUND, PLAINLY_ROUND = 0.65, 0.8  # the squares of a checked cloth reach 0.75
MAX_DISCS = 40
LIKELY = 0.55  # correlation at which a disc may bear a numeral, its size and slant being still unknown
MIN_CONFIRMING = 3  # numerals that must tell the card's turn
SETTLED = 0.7  # px: a pose that moves the numerals less than this needs no new view
ASTRAY = 0.15  # disc radii by which a numeral may miss its place once the pose is fitted


@dataclass(frozen=True)
class Placed:
    layout: Layout
    pose: Array
    view: Image
    legible: Array  # for each of the layout's numbers
    traces: Array  # the same, for numerals that show at all

    @property
    def corners(self) -> Array:
        return moved(self.pose, self.layout.card.corners)


def place(frame: Image, layout: Layout, pose: Array, least: int = MIN_CONFIRMING) -> Placed | None:
    """Fits a rough pose to the numerals, if at least `least` of them confirm it."""
    numerals = layout.numerals
    for _ in range(4):
        view = view_of(frame, pose, layout.card)
        seen = numerals.sight(view)
        if seen.confirming.sum() < least or 2 * seen.contradicting.sum() > seen.confirming.sum():
            return None
        better, legible = _fitted(layout, pose, seen)
        if (
            np.abs(moved(np.linalg.inv(pose) @ better, numerals.centres) - numerals.centres)[legible].max(initial=0)
            < SETTLED
        ):
            return (
                Placed(layout, pose, view, legible & seen.clean, seen.traces)
                if (legible & seen.confirming).sum() >= least
                else None
            )
        pose = better
    return None


def _fitted(layout: Layout, pose: Array, seen: Sighting) -> tuple[Array, Array]:
    """The pose that fits the legible numerals, and which of them agree with it."""
    centres, agreeing = layout.numerals.centres, seen.legible.copy()
    while True:
        better = corrected(pose, layout.card, centres[agreeing], seen.places[agreeing])
        misses = agreeing * np.linalg.norm(moved(np.linalg.inv(pose) @ better, centres) - seen.places, axis=1)
        if misses.max() <= ASTRAY * layout.numerals.radius:
            return better, agreeing
        agreeing[misses.argmax()] = False


class Search:
    """One frame, searched around `middle` (in pixels)."""

    def __init__(self, frame: Image, middle: Array, share: float) -> None:
        """`share` is the likeliest size: the card's side over the frame's shorter side."""
        self._frame, self._middle, self._share = frame, middle, share
        self._side = share * min(frame.shape[:2])
        self._pyramid = [cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY)]
        self.saw_print = False  # a card seems to lie in the middle, even if it is no known one

    def find(self, layouts: tuple[Layout, ...]) -> Placed | None:
        radius = layouts[0].numerals.radius
        for size, reach in self._tries():
            scale = size * self._side / CARD_SIDE
            if scale * radius >= MIN_DISC_PX and (found := self._find_at(layouts, scale, radius, reach)):
                return found
        return None

    def _tries(self) -> Iterator[tuple[float, float]]:
        """Sizes against the taught one, each with its reach: the likeliest and cheapest first."""
        yield 1, USUAL_REACH
        for step in sorted(range(-12, 13), key=abs):
            if step == 0 or CARD_SHARES[0] < self._share * SIZE_STEP**step < CARD_SHARES[1]:
                yield SIZE_STEP**step, REACH if abs(step) <= 1 else OTHER_REACH

    def _find_at(self, layouts: tuple[Layout, ...], scale: float, radius: float, reach: float) -> Placed | None:
        step = scale * radius / SEARCH_RADIUS / 2  # frame pixels for each pixel of `fine`
        half = scale * (reach * CARD_SIDE + np.linalg.norm(layouts[0].card.size) / 2 - radius)
        origin = np.maximum(self._middle - half, 0)
        fine = self._part(origin, np.minimum(self._middle + half, self._frame.shape[1::-1]), step)
        roundness = Edges(cv2.pyrDown(fine), SEARCH_RADIUS).roundness(SEARCH_RADIUS)
        spots = 2 * peaks(roundness, ROUND_ENOUGH, SEARCH_RADIUS, MAX_DISCS)
        if len(spots) < MIN_CONFIRMING:
            return None
        discs = origin + step * spots
        printed = patterns(softened(fine, 2 * SEARCH_RADIUS), spots, 2 * SEARCH_RADIUS)
        found = []
        for layout in layouts:
            turned = layout.numerals.turned
            likeness = (printed @ turned.reshape(-1, turned.shape[-1]).T).reshape(len(discs), *turned.shape[:2])
            for pose in _poses(layout, discs, likeness, scale, self._middle):
                if placed := place(self._frame, layout, pose):
                    found.append(placed)
                    break
        if not found:
            self._note_print(fine, spots, sampled(roundness, spots / 2), lengths(discs - self._middle) / self._side)
        return max(found, key=lambda placed: int(placed.legible.sum()), default=None)

    def _note_print(self, fine: Image, spots: Array, roundness: Array, away: Array) -> None:
        """Tokens and sweets are round too, but they bear no numerals, and are seldom heaped in the very middle."""
        plain, discs = roundness > PLAINLY_ROUND, roundness > DISC_ROUND
        circles = (Circle(spot, 2 * SEARCH_RADIUS, 1) for spot in spots[discs & (away < NUMBERS_WITHIN)])
        numbered = sum(numbered_fill(fine, circle) is not None for circle in circles)
        self.saw_print |= bool(numbered > 1 or (plain & (away < SPHERES_WITHIN)).sum() > HEAP)

    def _part(self, origin: Array, end: Array, step: float) -> Image:
        level = max(0, math.floor(math.log2(step) + 0.25))
        while len(self._pyramid) <= level:
            self._pyramid.append(cv2.pyrDown(self._pyramid[-1]))
        to_level = np.c_[step * np.eye(2), origin] / 2**level
        size = np.maximum((end - origin) / step, 2).astype(int).tolist()
        return cv2.warpAffine(self._pyramid[level], to_level, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)


def _poses(layout: Layout, discs: Array, likeness: Array, scale: float, middle: Array) -> Iterator[Array]:
    """The likeliest poses, given how like each numeral each disc looks in each turn."""
    centres, radius = layout.numerals.centres, layout.numerals.radius
    best_turned = likeness.max(axis=2)
    disc, numeral = np.nonzero(best_turned > np.maximum(LIKELY, best_turned.max(axis=1, keepdims=True) - 0.1))
    order = np.argsort(-best_turned[disc, numeral], kind="stable")[:MAX_GUESSES]
    disc, numeral = disc[order], numeral[order]
    spin, shift = _similarities(discs[disc], centres[numeral], likeness[disc, numeral], scale)
    near = np.abs(spin * complex(*layout.card.centre) + shift - complex(*middle)) < REACH * CARD_SIDE * np.abs(spin)
    spin, shift = spin[near][:MAX_POSES], shift[near][:MAX_POSES]
    if not len(spin):
        return
    gaps = np.abs((spin[:, None] * (centres @ (1, 1j)) + shift[:, None])[..., None] - discs @ (1, 1j))
    nearest = gaps.argmin(axis=2)  # [pose, numeral]
    slanted = np.max([np.roll(likeness, turns, axis=2) for turns in (-1, 0, 1)], axis=0)
    support = slanted[nearest, np.arange(len(centres)), _turn_index(spin)[:, None]]
    support *= (support > LIKELY) & (gaps.min(axis=2) < 2.5 * radius * np.abs(spin)[:, None])
    untried = (support > 0).sum(axis=1) >= MIN_CONFIRMING
    for _ in range(3):
        if not untried.any():
            return
        best = np.argmax(untried * (support**2).sum(axis=1))
        matched = support[best] > 0
        untried &= ((nearest == nearest[best]) & matched).sum(axis=1) < 2
        a, b = spin[best], shift[best]
        pose = np.array([(a.real, -a.imag, b.real), (a.imag, a.real, b.imag), (0, 0, 1)])
        seen = moved(np.linalg.inv(pose), discs[nearest[best, matched]])
        yield corrected(pose, layout.card, centres[matched], seen)


def _similarities(discs: Array, centres: Array, likeness: Array, scale: float) -> tuple[Array, Array]:
    """Any two guesses at a numeral give a pose, z → spin·z + shift. Keeps those in which both stand as they should."""
    seen, taught = discs @ (1, 1j), centres @ (1, 1j)
    one, other = np.nonzero(np.tril(distances(centres, centres) > CARD_SIDE / 5))  # the likeliest pairs first
    spin = (seen[one] - seen[other]) / (taught[one] - taught[other])
    turn = _turn_index(spin)
    upright = np.maximum(likeness, np.maximum(np.roll(likeness, 1, axis=1), np.roll(likeness, -1, axis=1))) > LIKELY
    keep = (np.abs(np.abs(spin) / scale - 1) < 0.3) & upright[one, turn] & upright[other, turn]
    return spin[keep], (seen[one] - spin * taught[one])[keep]


def _turn_index(spin: Array) -> Array:
    return np.asarray(np.round(np.angle(spin) / TURNS[1]).astype(int) % len(TURNS))
