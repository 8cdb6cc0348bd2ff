"""Reads a single card whose outline is known, and finds the cards that are laid out in a photo."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from kibitz.rules.leaves.pattern import SIZE
from kibitz.vision.base.geometry import (
    Array,
    area_of,
    extent_of,
    grid,
    lengths,
    outline_of,
    overlap,
    pose_between,
    projected,
    size_of,
)
from kibitz.vision.base.outlines import find_outlines
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.leaves.card import PUZZLE_SIZE
from kibitz.vision.leaves.design import IN_CELL, Design
from kibitz.vision.leaves.lattice import (
    BEYOND_CHANCE,
    MAX_STRETCH,
    MIDDLE,
    MISSING,
    Lattice,
    block_sides,
    blocks,
    lattices,
    nearest,
)
from kibitz.vision.leaves.layouts import MAX_SCATTER
from kibitz.vision.leaves.search import MIN_LEAF_RADIUS_PX, Print, find_leaves, leaves_among, spots_at
from kibitz.vision.leaves.spots import Spots, compass, measure
from kibitz.vision.photo import Image

CARD_PX = 160  # the mean side of a straightened card: a pattern card's leaves still show their lobes
SURELY_FOUND, MIN_FOUND = 0.85, 0.7  # of a card's leaves: for an outline to be a card, and to be one if no other is
MIN_SIZE = 0.75  # of a leaf's radius; two pattern cards side by side have the shape of a puzzle card
MAX_TAPER = 0.1  # of a side: what perspective does to a card; more is a crack in the table beside it
SAME_CARD = 0.3  # of their area, that two outlines share
SCALES = (1, 1.4, 1 / 1.4, 2, 1 / 2, 2.8, 4)  # a phone is held closer than the table's camera hangs
NEAR_PLACE = 0.2 * np.vstack([(0, 0), compass(4)])  # short pitches; a narrow leaf is found only from its very middle


@dataclass(frozen=True, eq=False)
class Straightened:
    """A card's own picture, with a spot for each of its leaves, row by row."""

    picture: Pyramid
    style: Print  # at the picture's size
    leaves: Spots
    found: Array  # which spots are leaves; the others are whatever lies where a leaf should
    scatter: float  # short pitches, the root mean square from those leaves to their places


@dataclass(frozen=True, eq=False)
class LaidOut:
    corners: Array
    card: Straightened

    @property
    def is_plainly_a_card(self) -> bool:
        taper = lengths(self.corners.T @ (1, -1, 1, -1)) / np.sqrt(area_of(self.corners))
        return bool(self.card.found.mean() >= SURELY_FOUND and self.card.scatter < MAX_SCATTER and taper < MAX_TAPER)

    def in_photo(self, points: Array) -> Array:
        return projected(pose_between(outline_of(self.card.picture.size), self.corners), points)


def straightened(frame: Pyramid, corners: Array, style: Print) -> Image:
    """In the taught card's shape, whatever the camera's slant."""
    short, long = (style.card * CARD_PX / style.side).round().astype(int).tolist()
    width, height = extent_of(corners)
    size = (short, long) if width <= height else (long, short)
    return frame.straightened(pose_between(outline_of(size), corners), size)


def with_leaves(picture: Image, style: Print) -> Straightened:
    card, style = Pyramid(picture), style.scaled(CARD_PX / style.side)
    width, height = size_of(picture)
    steps = np.arange(style.across) - (style.across - 1) / 2
    pitch = style.pitch if width <= height else style.pitch[::-1]
    places = grid(steps, steps).reshape(-1, 2) * pitch + (width / 2, height / 2)
    starts = (places[:, None] + NEAR_PLACE * style.pitch[0]).reshape(-1, 2)
    leaves = leaves_among(spots_at(card, style, starts), style)
    leaves = (
        leaves[leaves.radius > MIN_SIZE * style.radius * style.palette.sizes[leaves.costs.argmin(1)]]
        if len(leaves)
        else leaves
    )
    members = nearest(places, leaves.at, IN_CELL * style.pitch[0])
    found = members != MISSING
    members[~found] = len(leaves) + np.flatnonzero(~found)
    forced = style.palette.rated(measure(card, places, style.radius))
    leaves = (leaves + forced)[members]
    scatter = np.sqrt((lengths(leaves.at - places)[found] ** 2).sum() / max(found.sum(), 1)) / style.pitch[0]
    return Straightened(card, style, leaves, found, float(scatter))


def outline_around(lattice: Lattice, style: Print) -> Array:
    """The corners of the pattern card whose leaves these are."""
    along_row, down_column = lengths(lattice.sides)
    border = style.border if along_row <= down_column else style.border[::-1]
    return projected(lattice.pose, MIDDLE + (outline_of((SIZE, SIZE)) - MIDDLE) * border)


def has_shape_of(corners: Array, style: Print) -> bool:
    (short, long), (width, height) = sorted(extent_of(corners)), style.card
    return bool(1 / MAX_STRETCH < short / long * height / width < MAX_STRETCH)


def card_within(frame: Pyramid, corners: Array, design: Design) -> LaidOut:
    """As a pattern card or as a puzzle card, whichever more of its leaves speak for."""
    ways = [with_leaves(straightened(frame, corners, style), style) for style in (design.puzzle, design.pattern)]
    return LaidOut(corners, max(ways, key=lambda card: card.found.mean() + card.found.sum() / SIZE**3))


def cards_laid_out(frame: Pyramid, design: Design) -> list[LaidOut]:
    """By their outlines, and then by their leaves: a card may touch another, or have the table's colour."""
    cards: list[LaidOut] = []
    second_best: list[LaidOut] = []

    def is_new(corners: Array) -> bool:
        return all(overlap(corners, other.corners) < SAME_CARD for other in cards)

    def try_out(corners: Array) -> None:
        is_shaped = has_shape_of(corners, design.pattern) or has_shape_of(corners, design.puzzle)
        if is_shaped and frame.holds(corners).all() and is_new(corners):
            laid = card_within(frame, corners, design)
            if laid.is_plainly_a_card:
                cards.append(laid)
            elif laid.card.found.mean() >= MIN_FOUND:
                second_best.append(laid)

    for corners in find_outlines(frame):
        try_out(corners)
    for scale in _scales(frame, design, cards):
        for style in (design.pattern.scaled(scale), design.puzzle.scaled(scale)):
            for corners in _outlines_by_leaves(frame, style, cards):
                try_out(corners)
        if cards:
            break
    for laid in sorted(second_best, key=lambda laid: laid.card.scatter):
        if is_new(laid.corners):
            cards.append(laid)
    return cards


def _scales(frame: Pyramid, design: Design, cards: list[LaidOut]) -> list[float]:
    """The size of cards in this photo against the taught one, or else the sizes to try."""
    sides = {style.across: style.side for style in (design.pattern, design.puzzle)}
    if cards:
        return [float(np.median([np.sqrt(area_of(laid.corners)) / sides[laid.card.style.across] for laid in cards]))]
    return [scale * max(frame.size) / design.photo_px for scale in SCALES]


def _outlines_by_leaves(frame: Pyramid, style: Print, cards: list[LaidOut]) -> Iterator[Array]:
    if style.radius < MIN_LEAF_RADIUS_PX or style.card[1] > min(frame.size):
        return
    leaves = find_leaves(frame, style)
    for laid in cards:
        on_card = projected(pose_between(laid.corners, outline_of((1, 1))), leaves.at)
        leaves = leaves[np.abs(on_card).max(1) > 0.5]
    if style.across == SIZE:
        free = np.ones(len(leaves), bool)
        for lattice in lattices(leaves.at, style.pitch, BEYOND_CHANCE, free):
            free &= ~lattice.covers(leaves.at)
            yield outline_around(lattice, style)
        return
    for block in blocks(leaves.at, style.pitch):
        if np.ptp(leaves.costs[block].argmin(1)):  # the checks of a cloth make blocks too, but all of one kind
            sides = PUZZLE_SIZE * np.array(block_sides(leaves.at[block]))
            yield leaves.at[block].mean(0) + outline_of((1, 1)) @ sides
