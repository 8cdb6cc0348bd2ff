"""Reads a photo taken from the hand: each grid of leaves is turned to face the camera, and then read as usual."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from kibitz.rules.leaves.pattern import SIZE
from kibitz.rules.message import Message, say
from kibitz.vision.base.geometry import Array, area_of, as_point, as_quad, lengths, pose_between, projected
from kibitz.vision.base.light import too_dark
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.leaves.box import Box
from kibitz.vision.leaves.heaps import loose_cards
from kibitz.vision.leaves.lattice import CELLS, MIDDLE, MISSING, Lattice
from kibitz.vision.leaves.layouts import without_suspects
from kibitz.vision.leaves.middle import pattern_card_near
from kibitz.vision.leaves.naming import named_grid
from kibitz.vision.leaves.reading import Leaves, LeavesReading
from kibitz.vision.leaves.recognition import settled_layout, shows_fifth_card
from kibitz.vision.leaves.search import Print, beyond_doubt, completed, find_leaves
from kibitz.vision.leaves.slanted import grids_in
from kibitz.vision.leaves.spots import measure
from kibitz.vision.leaves.table import survey_table
from kibitz.vision.photo import Point

LEAF_RADIUS_PX = 15  # in the straightened picture; lobes show well at it
PATTERN_MARGIN, LAYOUT_MARGIN = 1.0, 3.0  # long pitches of table that are kept around a grid; a loose card lies there
SIZE_TOLERANCE = 1.35  # either way, of a layout's size against the pattern's: gaps, and a slant that is judged roughly


@dataclass(frozen=True, eq=False)
class _FromAbove:
    picture: Pyramid
    pose: Array  # from the picture to the photo
    lattice: Lattice  # in the picture, with no leaves yet
    style: Print

    def in_photo(self, leaves: Leaves) -> Leaves:
        seen = {cell: replace(leaf, at=self.point(leaf.at)) for cell, leaf in leaves.seen.items()}
        corners = as_quad(projected(self.pose, leaves.corners))
        return replace(leaves, corners=corners, centre=self.point(leaves.centre), seen=seen)

    def point(self, at: Point | Array) -> Point:
        return as_point(projected(self.pose, at))


def read_handheld(photo: Pyramid, box: Box) -> LeavesReading:
    """A pattern card is told from a layout by its size beside it, so the photo has to show both."""
    unread = LeavesReading(status="unsure", frame_size=photo.size)
    if too_dark(photo.frame):
        return replace(unread, doubt=say("leaves_too_dark"))
    grids = [one for one in grids_in(photo, box.design.pattern) if photo.holds(one.places).all()]
    pairs = [(small, large) for small in grids for large in grids if _is_pattern_beside(small, large, box)]
    patterns, layouts = (list(dict.fromkeys(pair[side] for pair in pairs)) for side in (0, 1))
    if not pairs:
        return replace(unread, doubt=say("leaves_hold_both" if grids else "leaves_hold_closer"))
    if len(patterns) > 1:
        return replace(unread, doubt=say("leaves_hold_one_pattern"))

    view = _from_above(photo, patterns[0], box.design.pattern, PATTERN_MARGIN)
    card = pattern_card_near(view.picture, box, view.lattice.centre, view.style)
    reading = replace(unread, pattern=view.in_photo(card.leaves) if card else None)
    for lattice in layouts:
        reading = _with_layout(reading, _from_above(photo, lattice, box.design.puzzle, LAYOUT_MARGIN), box)
    short, long = sorted(lengths(layouts[0].sides).tolist())
    doubt = _doubt(reading)
    return replace(reading, status="unsure" if doubt else "ok", doubt=doubt, pitch=(short, long))


def _is_pattern_beside(small: Lattice, large: Lattice, box: Box) -> bool:
    """Measured in the large one's cells, so that it does not matter which lies nearer to the phone."""
    with np.errstate(all="ignore"):
        share = area_of(projected(np.linalg.inv(large.pose), small.corners)) / SIZE**2
    taught = float(np.prod(box.design.pattern.pitch) / np.prod(box.design.puzzle.pitch))
    return small is not large and SIZE_TOLERANCE**-2 < share / taught < SIZE_TOLERANCE**2


def _from_above(photo: Pyramid, lattice: Lattice, style: Print, margin: float) -> _FromAbove:
    """A slant can make a cell's long side look the shorter. Seen the right way, the leaves have their taught shapes."""
    style = style.scaled(LEAF_RADIUS_PX / style.radius)

    def seen(pitch: tuple[float, float], margin: float) -> _FromAbove:
        size = (SIZE * np.array(pitch) + 2 * margin * style.pitch[1]).round()
        (across, down), (left, top) = pitch, size / 2 - MIDDLE * pitch
        upright = Lattice(np.array([(across, 0, left), (0, down, top), (0, 0, 1)]), np.full(len(CELLS), MISSING))
        pose = pose_between(upright.corners, lattice.corners)
        return _FromAbove(Pyramid(photo.straightened(pose, (int(size[0]), int(size[1])))), pose, upright, style)

    def misshapenness(pitch: tuple[float, float]) -> float:
        view = seen(pitch, 0.2)
        spots = measure(view.picture, measure(view.picture, view.lattice.places, style.radius).at, style.radius)
        return float(style.palette.resemblance(spots).min(1).mean())

    return seen(min(style.pitch, style.pitch[::-1], key=misshapenness), margin)


def _with_layout(reading: LeavesReading, view: _FromAbove, box: Box) -> LeavesReading:
    picture, style = view.picture, view.style
    leaves = find_leaves(picture, style)
    patch = completed(picture, style, view.lattice.among(leaves.at), leaves)
    if len(patch.leaves) < len(CELLS) // 2:
        return reading  # a heap, whose leaves lined up only under some slant
    table = survey_table(picture, style.side, leaves, None)
    patch = without_suspects(patch, leaves[beyond_doubt(leaves, style) & patch.lattice.covers(leaves.at)], style, table)
    layout = settled_layout(picture, named_grid(picture, patch, style), box.puzzles, style, table)
    strays = leaves[beyond_doubt(leaves, style) & ~patch.lattice.covers(leaves.at)]
    loose = loose_cards(strays.at, style.pitch)
    if loose and layout.certain:
        layout = replace(layout, fifth_card=shows_fifth_card(picture, layout, box.puzzles))
    return replace(
        reading,
        layouts=(*reading.layouts, view.in_photo(layout)),
        loose=(*reading.loose, *map(view.point, loose)),
        arms=(*reading.arms, *(tuple(map(view.point, arm)) for arm in table.arms)),
    )


def _doubt(reading: LeavesReading) -> Message | None:
    if reading.pattern is None or not reading.layouts:
        return say("leaves_hold_closer")
    if not all(one.certain for one in (reading.pattern, *reading.layouts)):
        return say("leaves_hold_above")
    return None
