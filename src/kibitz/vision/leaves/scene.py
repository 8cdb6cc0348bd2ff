"""What lies on the table, given where the middle is and how large the cards are."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from kibitz.rules.leaves.pattern import SIZE
from kibitz.vision.base.geometry import Array, lengths, outline_of, pose_between, projected
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.leaves.box import Box
from kibitz.vision.leaves.changes import Changes
from kibitz.vision.leaves.design import Design
from kibitz.vision.leaves.heaps import loose_cards
from kibitz.vision.leaves.lattice import LAST, MIDDLE, MISSING, Lattice, nearest
from kibitz.vision.leaves.layouts import find_layouts
from kibitz.vision.leaves.middle import MIDDLE_REACH, PatternCard, is_bare, pattern_card_by_outline, pattern_card_near
from kibitz.vision.leaves.naming import named_grid
from kibitz.vision.leaves.reading import Leaves
from kibitz.vision.leaves.recognition import settled_layout, shows_fifth_card
from kibitz.vision.leaves.search import PLAIN, Patch, Print, beyond_doubt, leaves_among, spots_at
from kibitz.vision.leaves.spots import REACH, Spots, compass, peaks
from kibitz.vision.leaves.table import TableView, survey_table

NEAREST = 1.4  # times its taught size: a pattern card close to a tilted camera, which could pass for a layout
MIN_UNMOVED = 4  # leaves, to show that it is still the same card
BEYOND_EDGE = MIDDLE + 3.5 * compass(20)  # cells: a ring around a pattern card
LOOSE_REACH = 1.2  # layouts from one, within which a loose card may be taken for its fifth


@dataclass(frozen=True, eq=False)
class Outlook:
    """Where to look."""

    middle: Array  # pixels
    scale: float  # the size of cards here against the taught photo


@dataclass(frozen=True, eq=False)
class Layout:
    lattice: Lattice
    leaves: Leaves


@dataclass(frozen=True, eq=False)
class Scene:
    box: Box
    outlook: Outlook
    changes: Changes
    card: PatternCard | None  # at the middle
    middle_bare: bool
    layouts: list[Layout]
    spots: Spots  # everything of the size of a puzzle card's leaf
    strays: Spots  # the leaves among them that are part of no layout
    loose: list[Array]
    table: TableView
    scale_known: bool = False  # cards have borne it out, in this frame or an earlier one
    last_clear: Scene | None = None  # of the frames before, unless this one is clear itself

    @cached_property
    def is_clear(self) -> bool:
        """Whether no arm is in view, and all that was found was read without doubt."""
        middle_clear = self.card.leaves.certain and not self.card.reached_into if self.card else self.middle_bare
        return middle_clear and all(one.leaves.certain for one in self.layouts) and not self.table.arm.any()

    @property
    def pattern(self) -> PatternCard | None:
        return None if self.card is None or self.card.guessed else self.card

    @cached_property
    def style(self) -> Print:
        """Of the puzzle cards."""
        return self.box.design.puzzle.scaled(self.outlook.scale)


def scene_at(frame: Pyramid, box: Box, outlook: Outlook, changes: Changes, before: Scene | None) -> Scene:
    """What `before`, a scene with the same outlook, found is kept wherever nothing has changed since."""
    if before and changes.nowhere and before.is_clear:
        return replace(before, changes=changes)
    small, large = box.design.pattern.scaled(outlook.scale), box.design.puzzle.scaled(outlook.scale)
    kept = None if changes.everywhere else before
    spots = _spots(frame, large, changes, kept)
    leaves = leaves_among(spots, large)

    def beside(card: PatternCard | None) -> Spots:
        return leaves[~card.covers(leaves.at)] if card and not card.guessed else leaves

    def surveyed(card: PatternCard | None) -> TableView:
        on_cards = beside(card) + card.spots if card and card.spots else beside(card)
        return survey_table(frame, large.side, on_cards, before.table.brightness if before else None)

    clear = kept.card if kept and kept.card and kept.card.leaves.certain else None
    if kept and _middle_stays(kept, changes, small):
        card, table = kept.card, surveyed(kept.card)
    elif clear and not clear.reached_into and _is_reached_into(clear, changes, small):
        card = replace(clear, reached_into=True)  # it is the same card, and there is nothing new to read
        table = surveyed(card)
    else:
        card = pattern_card_near(frame, box, outlook.middle, small)
        table = surveyed(card)
        if not (card.leaves.anchored if card else is_bare(table, outlook.middle, small)):
            card = pattern_card_by_outline(frame, box, outlook.middle, small, card)
    bare = card is None and is_bare(table, outlook.middle, small)
    leaves = beside(card)

    layouts = [one for one in (kept.layouts if kept else ()) if _is_untouched(one, changes, large)]
    for layout in layouts:
        leaves = leaves[~layout.lattice.covers(leaves.at)]
    # Leaves that were part of no layout still are, unless something has changed within a layout's reach.
    settled = np.zeros(len(leaves), bool)
    if kept:
        was_stray = nearest(leaves.at, kept.strays.at, large.radius) != MISSING
        settled = was_stray & ~changes.near(leaves.at, LAST * large.pitch[1])
    patches, strays = find_layouts(frame, large, leaves[~settled], table)
    strays += leaves[settled]
    for patch in patches:
        if not _is_pattern_card(frame, patch, box.design, outlook.scale):
            read = named_grid(frame, patch, large)
            layouts.append(Layout(patch.lattice, settled_layout(frame, read, box.puzzles, large, table)))
    loose = loose_cards(strays.at[beyond_doubt(strays, large)], large.pitch)
    layouts = [_with_fifth_card(frame, one, box, loose) for one in layouts]
    return Scene(box, outlook, changes, card, bare, layouts, spots, strays, loose, table)


def _middle_stays(before: Scene, changes: Changes, style: Print) -> bool:
    if before.card:
        return not changes.near(before.card.places, style.pitch[1]).any()
    return not changes.near(before.outlook.middle[None], MIDDLE_REACH * style.card[1]).any()


def _is_reached_into(card: PatternCard, changes: Changes, style: Print) -> bool:
    """Whether some of its leaves have not moved by a pixel, while a change runs on past its edge, as a hand's does."""
    unmoved = ~changes.near(card.places, style.radius)
    beyond = projected(pose_between(outline_of((SIZE, SIZE)), card.corners), BEYOND_EDGE)
    return bool(unmoved.sum() >= MIN_UNMOVED and changes.near(beyond, style.radius).any())


def _spots(frame: Pyramid, style: Print, changes: Changes, kept: Scene | None) -> Spots:
    if kept and changes.nowhere:
        return kept.spots
    if kept is None:
        return spots_at(frame, style, peaks(frame, style.radius, style.palette.contrasts))
    at = peaks(frame, style.radius, style.palette.contrasts, *changes.square(2 * REACH * style.radius))
    # A peak lies beside its leaf's middle, so some leaves are both kept and measured again, and none is neither.
    unchanged = kept.spots[~changes.near(kept.spots.at, style.radius)]
    return unchanged + spots_at(frame, style, at[changes.near(at, REACH * style.radius)])


def _is_untouched(layout: Layout, changes: Changes, style: Print) -> bool:
    return layout.leaves.certain and not changes.near(layout.lattice.places, style.pitch[1] / 2).any()


def _is_pattern_card(frame: Pyramid, patch: Patch, design: Design, scale: float) -> bool:
    """The deck or a won card. A picture behind the leaves hides dividers, so then its size has to say more."""
    as_pattern, as_layout = (patch.lattice.scale(style.pitch) / scale for style in (design.pattern, design.puzzle))
    if design.plain:
        return as_pattern <= NEAREST and patch.clutter(frame) <= PLAIN
    return as_pattern * as_layout < 1 and patch.clutter(frame) <= 1.5 * design.clutter


def _with_fifth_card(frame: Pyramid, layout: Layout, box: Box, loose: list[Array]) -> Layout:
    """Only a loose card raises the question."""
    if layout.leaves.fifth_card or not loose or not layout.leaves.certain:
        return layout
    reach = LOOSE_REACH * lengths(layout.lattice.corners[0] - layout.lattice.corners[2]) / np.sqrt(2)
    if not any(lengths(centre - layout.lattice.centre) < reach for centre in loose):
        return layout
    seen = shows_fifth_card(frame, layout.leaves, box.puzzles)
    return replace(layout, leaves=replace(layout.leaves, fifth_card=seen))
