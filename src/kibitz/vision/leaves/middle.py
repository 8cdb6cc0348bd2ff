"""Finds and reads the pattern card that lies near a point."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kibitz.rules.leaves.pattern import SIZE
from kibitz.vision.base.geometry import Array, area_of, as_point, lengths, outline_of, pose_between, projected
from kibitz.vision.base.outlines import each_outline
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.leaves.box import Box
from kibitz.vision.leaves.cards import LaidOut, has_shape_of, outline_around, straightened, with_leaves
from kibitz.vision.leaves.lattice import BEYOND_CHANCE, CELLS, MIDDLE, lattices
from kibitz.vision.leaves.naming import as_grid, named, named_grid
from kibitz.vision.leaves.reading import Leaf, Leaves
from kibitz.vision.leaves.recognition import best_face, pattern_with_face
from kibitz.vision.leaves.search import DIVIDED, Patch, Print, completed, find_leaves
from kibitz.vision.leaves.spots import Spots
from kibitz.vision.leaves.table import TableView

# From the middle, in long sides of a pattern card:
MIDDLE_REACH = 0.85  # to the centre of a card that lies there, carelessly put down and under a bumped camera
SEARCH_REACH = MIDDLE_REACH + 0.7  # to the far corner of that card
FIRST_REACH = 0.8  # to the far corner of a card that lies about where it should; searched first, as it is quick
OUTLINE_REACH = 1.0  # the same for an outline, which has to be whole

MAX_COVERED = 0.2  # share of the middle that may differ from the table while it still counts as empty
HAND_REACH = 2  # times as far from the middle as the points that must be bare: to about the edge of a card
MIN_PATTERN_LEAVES = 9  # fewer could be chance among the ends of dividers
SIZE_TOLERANCE = 1.15  # either way, of a card that has the size which was looked for


@dataclass(frozen=True, eq=False)
class PatternCard:
    leaves: Leaves
    corners: Array  # the card's own, in the order of its leaves' corners
    known: str | None = None  # the id of the learnt face that it is
    spots: Spots | None = None
    guessed: bool = False  # only its outline was made out, and it may be no card at all
    reached_into: bool = False  # a hand or its shadow has come over it since it was read

    def covers(self, points: Array) -> Array:
        on_card = projected(pose_between(self.corners, outline_of((1, 1))), points)
        return np.asarray(np.abs(on_card).max(axis=-1) < 0.5)

    @cached_property
    def places(self) -> Array:
        return projected(pose_between(outline_of((SIZE, SIZE)), self.leaves.corners), CELLS)

    def size(self, style: Print) -> float:
        return float(np.sqrt(abs(area_of(self.corners))) / style.side)


def pattern_card_near(
    frame: Pyramid, box: Box, middle: Array, style: Print, can_wait: Callable[[], bool] = lambda: False
) -> PatternCard | None:
    """By its grid of leaves. `style` has the size to look for. One that is hard to find is left if it `can_wait`."""
    patch = _grid_near(frame, style, middle, FIRST_REACH)
    if not (patch and (patch.whole or _is_placed(patch, middle))):
        patch = None if can_wait() else _grid_near(frame, style, middle, SEARCH_REACH)
    if patch is None or (patch.whole and box.design.plain and patch.clutter(frame) > DIVIDED):
        return None
    leaves = named_grid(frame, patch, style)
    known = box.patterns.showing(leaves.rows) if leaves.certain else None
    read = PatternCard(leaves, outline_around(patch.lattice, style), known, patch.leaves)
    return read if known else _recognised(frame, box, read.corners, read) or read


def pattern_card_by_outline(
    frame: Pyramid, box: Box, middle: Array, style: Print, read: PatternCard | None
) -> PatternCard | None:
    """Where glare or the artwork leaves too few leaves to say how the card lies."""
    outlines = each_outline(frame, middle, OUTLINE_REACH * style.card[1], style.side)
    corners = next((one for one in outlines if _could_be_the_card(one, middle, style)), None)
    if corners is None:
        return read
    return _recognised(frame, box, corners, read) or _guessed(frame, corners, style)


def _recognised(frame: Pyramid, box: Box, corners: Array, read: PatternCard | None) -> PatternCard | None:
    """A face settles the leaves that agree with it. Only if all do is it that card, and not its near twin."""
    face = best_face(frame, corners, box.patterns)
    if face is None:
        return None
    leaves = pattern_with_face(face, read.leaves if read else None, box.design.pattern)
    is_that_face = leaves.certain and leaves.rows == face.grid
    return PatternCard(leaves, face.corners, face.id if is_that_face else None, read.spots if read else None)


def _guessed(frame: Pyramid, corners: Array, style: Print) -> PatternCard:
    """Each leaf could be any kind, and the likeliest comes first."""
    laid = LaidOut(corners, with_leaves(straightened(frame, corners, style), style))
    guesses = named(laid.card.picture, laid.card.leaves, laid.card.style)
    seen = {
        divmod(cell, SIZE): Leaf(as_point(at), tuple(dict.fromkeys(guess.kinds + style.palette.names)), False)
        for cell, (guess, at) in enumerate(zip(guesses, laid.in_photo(laid.card.leaves.at), strict=True))
    }
    return PatternCard(as_grid(seen, corners, style), corners, guessed=True)


def _could_be_the_card(corners: Array, middle: Array, style: Print) -> bool:
    is_sized = 1 / SIZE_TOLERANCE < np.sqrt(area_of(corners)) / style.side < SIZE_TOLERANCE
    return is_sized and has_shape_of(corners, style) and _lies_in_middle(corners.mean(0), middle, style)


def _inner_half(style: Print) -> Array:
    """Points from the middle."""
    return np.asarray((CELLS - MIDDLE) * SIZE * style.pitch[1] / 6)


def is_under_arm(table: TableView, middle: Array, style: Print) -> bool:
    return bool(table.is_arm(middle + _inner_half(style)).mean() > MAX_COVERED)


def is_bare(table: TableView, middle: Array, style: Print) -> bool:
    inner_half = _inner_half(style)
    is_taken = (~table.is_bare(middle + inner_half)).mean() > MAX_COVERED
    # The back of a hand can be just the colour of the table, while its fingers or its shadow show.
    return not is_taken and not table.is_arm(middle + HAND_REACH * inner_half).any()


def _is_placed(patch: Patch, middle: Array) -> bool:
    """Whether it lies so near the middle that a wider search would find no more of it."""
    return len(patch.leaves) >= BEYOND_CHANCE and bool(patch.lattice.covers(middle, margin=-1))


def _lies_in_middle(centre: Array, middle: Array, style: Print) -> bool:
    return bool(lengths(centre - middle) < MIDDLE_REACH * SIZE * style.pitch[1])


def _grid_near(frame: Pyramid, style: Print, middle: Array, reach: float) -> Patch | None:
    """The one nearest to the middle; the deck and won cards show patterns too."""
    leaves = find_leaves(frame, style, middle, reach * SIZE * style.pitch[1])
    free = np.ones(len(leaves), bool)
    cards = []
    for fewest, hidden in ((BEYOND_CHANCE, None), (MIN_PATTERN_LEAVES, lambda at: ~frame.holds(at))):
        for lattice in lattices(leaves.at, style.pitch, fewest, free, hidden):
            free &= ~lattice.covers(leaves.at)
            if lengths(lattice.centre - middle) > (MIDDLE_REACH * SIZE + 1) * style.pitch[1]:
                continue  # more leaves would not move it by a whole cell
            cards.append(completed(frame, style, lattice, leaves))
            if cards[-1].whole and lattice.covers(middle):
                return cards[-1]
    nearest = min(cards, key=lambda card: float(lengths(card.lattice.centre - middle)), default=None)
    if nearest is None or not _lies_in_middle(nearest.lattice.centre, middle, style):
        return None
    return nearest if nearest.whole or nearest.shows_several_kinds(style.palette) else None
