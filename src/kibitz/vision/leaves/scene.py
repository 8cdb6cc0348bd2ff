"""What lies on the table, given where the middle is and how large the cards are."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from kibitz.rules.leaves.pattern import SIZE
from kibitz.vision.base.geometry import Array, grid, lengths, outline_of, pose_between, projected
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.leaves.box import Box
from kibitz.vision.leaves.changes import Changes
from kibitz.vision.leaves.design import Design
from kibitz.vision.leaves.heaps import loose_cards
from kibitz.vision.leaves.lattice import LAST, MIDDLE, MISSING, Lattice, nearest
from kibitz.vision.leaves.layouts import CLEARLY_FRAMED, find_layouts
from kibitz.vision.leaves.middle import (
    MIDDLE_REACH,
    PatternCard,
    is_bare,
    is_under_arm,
    pattern_card_by_outline,
    pattern_card_near,
)
from kibitz.vision.leaves.naming import named_grid
from kibitz.vision.leaves.reading import Leaves
from kibitz.vision.leaves.recognition import settled_layout, shows_fifth_card
from kibitz.vision.leaves.search import (
    PLAIN,
    SURE_RESEMBLANCE,
    Patch,
    Print,
    beyond_doubt,
    least_costs,
    leaves_among,
    spots_at,
)
from kibitz.vision.leaves.spots import REACH, Spots, compass, peaks
from kibitz.vision.leaves.table import TableView, survey_table

NEAREST = 1.4  # times its taught size: a pattern card close to a tilted camera, which could pass for a layout
MIN_UNMOVED = 4  # leaves, to show that it is still the same card
BEYOND_EDGE = MIDDLE + 3.5 * compass(20)  # cells: a ring around a pattern card
WITH_SURROUNDINGS = grid(range(-1, SIZE + 1), range(-1, SIZE + 1))  # a layout's cells, and those next to them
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
    middle_put_off: bool = False  # an arm was moving over it, so a card there was not looked for closely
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

    @cache
    def surveyed(card: PatternCard | None) -> TableView:
        on_cards = beside(card) + card.spots if card and card.spots else beside(card)
        return survey_table(frame, large.side, on_cards, before.table.brightness if before else None)

    middle_moved = bool(kept and not _middle_stays(kept, changes, small))

    def can_wait() -> bool:
        """Until the arm has gone or come to rest. Not while the card may still have to tell the scale."""
        return bool(kept and kept.scale_known) and middle_moved and is_under_arm(surveyed(None), outlook.middle, small)

    clear, put_off = kept.card if kept and kept.card and kept.card.leaves.certain else None, False
    if kept and not middle_moved and not kept.middle_put_off:
        card, table = kept.card, surveyed(kept.card)
    elif kept and clear and not clear.reached_into and _is_reached_into(clear, kept.changes, changes, small):
        card = replace(clear, reached_into=True)  # it is the same card, and there is nothing new to read
        table = surveyed(card)
    else:
        card = pattern_card_near(frame, box, outlook.middle, small, can_wait)
        table, put_off = surveyed(card), card is None and can_wait()
        if not (card.leaves.anchored if card else put_off or is_bare(table, outlook.middle, small)):
            card = pattern_card_by_outline(frame, box, outlook.middle, small, card)
    bare = card is None and is_bare(table, outlook.middle, small)
    leaves = beside(card)

    layouts = [one for one in (kept.layouts if kept else ()) if _is_untouched(one, changes, large)]
    for layout in layouts:
        leaves = leaves[~layout.lattice.covers(leaves.at)]
    settled = _still_astray(leaves, kept.strays, changes, large) if kept else np.zeros(len(leaves), bool)
    patches, strays = find_layouts(frame, large, leaves[~settled], table)
    strays += leaves[settled]
    for patch in patches:
        if not _is_pattern_card(frame, patch, box.design, outlook.scale):
            read = named_grid(frame, patch, large)
            if not (kept and _is_clear_but_for_arm(patch.lattice, kept, table)):
                read = settled_layout(frame, read, box.puzzles, large, table)
            layouts.append(Layout(patch.lattice, read))
    loose = loose_cards(strays.at[beyond_doubt(strays, large)], large.pitch)
    layouts = [_with_fifth_card(frame, one, box, loose) for one in layouts]
    return Scene(box, outlook, changes, card, bare, layouts, spots, strays, loose, table, put_off)


def _middle_stays(before: Scene, changes: Changes, style: Print) -> bool:
    if before.card:
        return not changes.near(before.card.places, style.pitch[1]).any()
    return not changes.near(before.outlook.middle[None], MIDDLE_REACH * style.card[1]).any()


def _is_reached_into(card: PatternCard, earlier: Changes, changes: Changes, style: Print) -> bool:
    """Whether some of its leaves have not moved by a pixel, while a change runs on past its edge, as a hand's does."""
    unmoved = ~changes.near(card.places, style.radius) | changes.same_print(earlier, card.places, style.pitch[0] / 2)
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


def _still_astray(leaves: Spots, strays: Spots, changes: Changes, style: Print) -> Array:
    """Leaves that were part of no layout still are, unless something has changed within a layout's reach.

    One that is hardly a leaf, as the corners of a cloth's checks are, has to have changed itself. If it is a leaf
    after all, the layout that grows around it looks for it again.
    """
    was_stray = nearest(leaves.at, strays.at, style.radius) != MISSING
    is_poor = (leaves.framed < CLEARLY_FRAMED) & (least_costs(leaves, style) > SURE_RESEMBLANCE)
    reach = np.where(is_poor, style.radius, LAST * style.pitch[1])
    return np.asarray(was_stray & ~changes.near(leaves.at, reach[:, None]))


def _is_clear_but_for_arm(lattice: Lattice, before: Scene, table: TableView) -> bool:
    """Whether an arm has just come to a layout that was beyond doubt. What it makes doubtful, no face will settle."""
    was_clear = any(one.leaves.certain and one.lattice.covers(lattice.centre) for one in before.layouts)
    return was_clear and bool(table.hides(projected(lattice.pose, WITH_SURROUNDINGS)).any())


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
