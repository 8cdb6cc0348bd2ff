"""Everything of the game that one frame shows, given how large its cards are."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kibitz.rules.leaves.pattern import SIZE
from kibitz.vision.leaves.lattice import blocks, lattices
from kibitz.vision.leaves.layouts import find_layouts
from kibitz.vision.leaves.lesson import Design
from kibitz.vision.leaves.search import (
    DIVIDED,
    MIN_LEAF_RADIUS_PX,
    PLAIN,
    Patch,
    Print,
    completed,
    find_leaves,
    usual_radius,
)
from kibitz.vision.leaves.spots import Array, Pyramid, Spots
from kibitz.vision.leaves.table import Table, survey_table

# From the taught middle, in long sides of a pattern card:
MIDDLE_REACH = 0.85  # to the centre of a card that lies there, carelessly put down and under a bumped camera
SEARCH_REACH = MIDDLE_REACH + 0.7  # to the far corner of that card
FIRST_REACH = 0.8  # to the far corner of a card that lies about where it should; searched first, as it is quick
MIN_PATTERN_LEAVES = 9  # fewer could be chance among the ends of dividers
NEAREST = 1.4  # times its taught size: a pattern card close to a tilted camera, which could pass for a layout

SIZE_TOLERANCE = 1.15  # leaves that differ more from their expected size are looked for again at their own
CORRECTIONS = 2  # the first is too small, since only the leaves nearest to the expected size were found
OTHER_SCALES = (1.45, 1 / 1.45, 2.1, 1 / 2.1)  # tried where no card is found: the camera may hang elsewhere now
MIN_WITNESSES = 8  # leaves in cards, to believe a scale


@dataclass(frozen=True)
class Scene:
    scale: float  # against the taught photo
    middle: complex
    card_px: float  # a pattern card's long side
    pattern: Patch | None
    layouts: list[Patch]
    strays: Spots  # on puzzle cards that are part of no layout
    style: Print  # of the puzzle cards, at this scale
    table: Table
    size: float  # of the leaves that were found, against those that were looked for

    @cached_property
    def witnesses(self) -> int:
        """How many leaves speak for this scale. A layout on the middle is a pattern card seen from closer."""
        apart = [one for one in self.layouts if not one.lattice.covers(np.array([self.middle]))[0]]
        cards = 3 * len(self.pattern.leaves) if self.pattern else 4 * len(blocks(self.strays.at, self.style.pitch))
        return cards + sum(len(one.leaves) for one in apart)


def find_scene(pyramid: Pyramid, design: Design, scale: float, before: Array | None) -> Scene | None:
    """Starts from the given scale. There is no scene in a frame too small to show leaves."""

    def look(scale: float) -> Scene | None:
        too_small = design.pattern.radius * scale < MIN_LEAF_RADIUS_PX
        too_large = design.puzzle.pitch[1] * scale * 2 > min(pyramid.width, pyramid.height)
        return None if too_small or too_large else _scene(pyramid, design, scale, before)

    scene = look(scale)
    if scene is None or scene.witnesses < MIN_WITNESSES or _crowds_middle(scene):
        others = [one for factor in OTHER_SCALES if (one := look(scale * factor)) and one.witnesses >= MIN_WITNESSES]
        scene = max(filter(None, [scene, *others]), key=lambda one: one.witnesses, default=None)
    for _ in range(CORRECTIONS):
        if scene and scene.witnesses >= MIN_WITNESSES and not 1 / SIZE_TOLERANCE < scene.size < SIZE_TOLERANCE:
            scene = look(scene.scale * scene.size)
    return scene


def _crowds_middle(scene: Scene) -> bool:
    return any(one.lattice.covers(np.array([scene.middle]))[0] for one in scene.layouts)


def _scene(pyramid: Pyramid, design: Design, scale: float, before: Array | None) -> Scene:
    small, large = design.pattern.scaled(scale), design.puzzle.scaled(scale)
    middle = complex(design.middle[0] * pyramid.width, design.middle[1] * pyramid.height)
    card_px = SIZE * small.pitch[1]
    pattern = _pattern(pyramid, small, middle, card_px, FIRST_REACH)
    if not (pattern and pattern.whole):
        pattern = _pattern(pyramid, small, middle, card_px, SEARCH_REACH)
    if pattern and design.plain and pattern.clutter(pyramid) > DIVIDED and pattern.whole:
        pattern = None
    leaves = find_leaves(pyramid, large)
    if pattern:
        leaves = leaves[~pattern.lattice.covers(leaves.at)]
    known = leaves + pattern.leaves if pattern else leaves
    table = survey_table(pyramid, 2 * np.sqrt(large.pitch[0] * large.pitch[1]), known, before)
    layouts, rest = find_layouts(pyramid, large, leaves, table)
    if design.plain:
        layouts = [one for one in layouts if one.lattice.scale(small.pitch) > NEAREST or one.clutter(pyramid) > PLAIN]
    size = pattern.lattice.scale(small.pitch) if pattern else _size(leaves, large)
    return Scene(scale, middle, card_px, pattern, layouts, rest, large, table, size)


def _size(leaves: Spots, style: Print) -> float:
    return usual_radius(leaves, style.palette) / style.radius if len(leaves) else 1.0


def _pattern(pyramid: Pyramid, style: Print, middle: complex, card_px: float, reach: float) -> Patch | None:
    """The card nearest to the middle; the deck and won cards show patterns too."""
    leaves = find_leaves(pyramid, style, middle, reach * card_px)
    free = np.ones(len(leaves), bool)
    cards = []
    for lattice in lattices(leaves.at, style.pitch, MIN_PATTERN_LEAVES, lambda at: ~pyramid.holds(at), free):
        cards.append(completed(pyramid, style, lattice, leaves))
        free &= ~lattice.covers(leaves.at)
    nearest = min(cards, key=lambda card: abs(card.lattice.centre - middle), default=None)
    if nearest is None or abs(nearest.lattice.centre - middle) >= MIDDLE_REACH * card_px:
        return None
    return nearest if nearest.whole or nearest.shows_several_kinds(style.palette) else None
