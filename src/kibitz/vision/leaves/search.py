"""Finds the leaves of one size in a frame, and the grids that they form."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from kibitz.rules.leaves.pattern import SIZE
from kibitz.vision.leaves.lattice import CELLS, CROSSINGS, MISSING, Lattice, Pitch, fitted, slack
from kibitz.vision.leaves.palette import LUMA, MAX_SHAPE_COST, OPPONENTS, Palette
from kibitz.vision.leaves.reading import Leaf, Leaves
from kibitz.vision.leaves.shade import Shadeless, relit
from kibitz.vision.leaves.spots import Array, Pyramid, Spots, View, as_point, log_levels, measure, peaks, runs_on
from kibitz.vision.quantiles import median

MIN_LEAF_RADIUS_PX = 3.0  # smaller leaves have no colour of their own left
MIN_CONTRAST = 14  # levels between a leaf and its stock; less is the mottle of paper or wood
MIN_FRAMED = 0.35  # of the outline; the rest may touch a divider, a neighbour or the card's edge
FRAMED_IN_SHADE = 0.55  # with brightness left out, skin between a sleeve and a card has an outline too
OPEN_SIDED = 0.85  # of the outline; a fingertip has less stock around it
FINGER_SIZE = 1.25  # times the radius of the leaves beside it
UNFRAMED_COST = 10  # of an outline with no stock around it at all
MAX_SIZE_RATIO = 1.8  # either way, against the radius of an average leaf
SIZE_SCATTER = 0.16  # of the logarithm of a leaf's radius, over the picture of a tilted camera
MAX_RESEMBLANCE = 30  # cost; generous, since a grid and its shared light judge each leaf again
# Nineteen leaves in twenty keep within these, and hardly any gap between fingers or pattern card's leaf:
SURE_RESEMBLANCE, SURE_SIZE, SURE_FRAMED = 17, 0.28, 0.75
MOST_OF_A_KIND = 48  # on a table of four players; more are the dots of a tablecloth
WITNESSES = 3  # the best leaves of each kind, which say how the stock looks in this frame
STOCK_RANGE = np.array([1.0, 0.2, 0.3])  # along OPPONENTS: shadows and a second lamp change the stock this much
BLEEDING = 10  # levels of a leaf's colour that JPEG smears over the stock around it; much, if that is dark
CROSSING_RING = 0.13 * np.exp(2j * np.pi * np.arange(16) / 16)  # pitches; no leaf reaches so far into a corner
PLAIN, DIVIDED = 0.11, 0.25  # clutter below which there is surely no divider, and above which there surely is
CELL_PX = 40  # a pitch at which dividers still show


@dataclass(frozen=True)
class Print:
    """How leaves are printed on one type of card, in pixels."""

    palette: Palette
    radius: float
    pitch: Pitch

    def scaled(self, scale: float) -> Print:
        return replace(self, radius=self.radius * scale, pitch=(self.pitch[0] * scale, self.pitch[1] * scale))


@dataclass(frozen=True)
class Patch:
    """A lattice with the leaves that were found on it."""

    lattice: Lattice
    leaves: Spots  # in the order of the cells that have one

    @property
    def whole(self) -> bool:
        return len(self.leaves) == SIZE * SIZE

    def without(self, cells: Array) -> Patch:
        members = self.lattice.members.copy()
        members[cells] = MISSING
        return Patch(Lattice(self.lattice.view, members), self.leaves[(members != MISSING)[self.lattice.found]])

    def clutter(self, pyramid: Pyramid) -> float:
        """How uneven the stock is where four cells meet, against the leaves' contrast. Dividers make it so."""
        crossings = self.lattice.pixels(CROSSINGS)
        pitch = min(map(abs, self.lattice.sides))
        rings = pyramid.colours(crossings[:, None] + pitch * CROSSING_RING, CELL_PX / pitch)
        contrast = median(np.linalg.norm(self.leaves.colour - self.leaves.stock, axis=1))
        return float(median(np.ptp(np.tensordot(LUMA, rings, 1), axis=1)) / contrast)

    def shows_several_kinds(self, palette: Palette) -> bool:
        """The checks of a cloth and the shadows between fingers line up too, but they do not."""
        return len(self.leaves) > 1 and len({kinds for kinds in palette.candidates(self.leaves) if len(kinds) == 1}) > 1

    def sure(self, style: Print) -> Array:
        """Which leaves are beyond doubt, at this lattice's size."""
        return beyond_doubt(self.leaves, style.scaled(self.lattice.scale(style.pitch)))

    def named(self, style: Print) -> Leaves:
        sure = self.sure(style).tolist()
        leaves = map(Leaf, map(as_point, self.leaves.at), style.palette.candidates(self.leaves), sure)
        seen = dict(zip((divmod(int(cell), SIZE) for cell in np.flatnonzero(self.lattice.found)), leaves, strict=True))
        kinds = tuple(
            tuple(seen[row, column].kinds if (row, column) in seen else style.palette.names for column in range(SIZE))
            for row in range(SIZE)
        )
        return Leaves(kinds, self.lattice.corners, as_point(self.lattice.centre), seen)


def usual_radius(leaves: Spots, palette: Palette) -> float:
    """The radius of an average leaf among these, whichever kinds they happen to be."""
    return float(median(leaves.radius / palette.sizes[leaves.costs.argmin(1)]))


def find_leaves(pyramid: Pyramid, style: Print, around: complex = 0j, reach: float | None = None) -> Spots:
    """The leaves in the frame, or within `reach` of a point."""
    at = peaks(pyramid, style.radius, style.palette.contrasts, around, reach)
    spots = style.palette.rated(centred(pyramid, at, style.radius))
    costs = _costs(spots, style.palette, style.radius)
    cost = costs.min(1)
    order = np.argsort(cost, kind="stable")
    order = order[cost[order] < MAX_RESEMBLANCE]
    if not len(order):
        return spots[order]
    spots, kind = spots[order], costs.argmin(1)[order]
    place_in_kind = np.tril(kind[:, None] == kind, -1).sum(1)
    witnesses = spots[place_in_kind < WITNESSES]
    # Glare can make dark stock many times as bright.
    veiled = _sure(spots, style, costs[order]) & (spots.stock > median(witnesses.stock, axis=0)).all(1)
    return distinct(spots[(_on_stock(spots, witnesses) | veiled) & (place_in_kind < MOST_OF_A_KIND)])


def _on_stock(spots: Spots, witnesses: Spots) -> Array:
    stock, usual = (log_levels(one.stock) @ OPPONENTS.T for one in (spots, witnesses))
    bleeding = BLEEDING / (median(witnesses.stock @ LUMA) + BLEEDING)
    return np.asarray((np.abs(stock - median(usual, axis=0)) < STOCK_RANGE + bleeding).all(1))


def beyond_doubt(spots: Spots, style: Print) -> Array:
    """Which spots are whole leaves of this size, with no grid to speak for them."""
    return _sure(spots, style, _costs(spots, style.palette, style.radius))


def _sure(spots: Spots, style: Print, costs: Array) -> Array:
    oversize = np.log(spots.radius / style.radius / style.palette.sizes[costs.argmin(1)])
    return np.asarray((costs.min(1) < SURE_RESEMBLANCE) & (oversize > -SURE_SIZE) & (spots.framed > SURE_FRAMED))


def _costs(spots: Spots, palette: Palette, radius: float) -> Array:
    oversize = np.log(spots.radius[:, None] / radius / palette.sizes) / SIZE_SCATTER
    return np.asarray(spots.costs + oversize**2 + UNFRAMED_COST * (1 - spots.framed[:, None]))


def centred(view: View, at: Array, radius: float) -> Spots:
    """The leaf-sized spots at or beside the points. A rough look first saves measuring most of what is none."""
    rough = measure(view, at, radius, rays=16, steps=8)
    likely = _leaf_sized(rough, radius, leeway=1.15)
    spots = measure(view, rough.at[likely], np.sqrt(rough.radius[likely] * radius))
    return spots[_leaf_sized(spots, radius)] if len(spots) else spots


def _leaf_sized(spots: Spots, radius: float, leeway: float = 1) -> Array:
    most = MAX_SIZE_RATIO * leeway
    clear = np.square(spots.colour - spots.stock).sum(1) > MIN_CONTRAST**2
    sized = (spots.radius > radius / most) & (spots.radius < radius * most)
    return np.asarray(clear & sized & (spots.framed > MIN_FRAMED / leeway))


def distinct(spots: Spots) -> Spots:
    """Of spots that are the same leaf, the first."""
    return spots[~np.tril(np.abs(spots.at[:, None] - spots.at) < spots.radius, -1).any(1)]


def completed(pyramid: Pyramid, style: Print, lattice: Lattice, leaves: Spots) -> Patch:
    """Looks again where the lattice lacks a leaf: one that touches its like, or lies half in shade, has no peak."""
    for shaded in (False, True):
        members = lattice.members.copy()
        lacking = np.flatnonzero(members == MISSING)
        if not len(lacking):
            break
        places = lattice.pixels(CELLS[lacking])
        radius = style.radius * lattice.scale(style.pitch)
        more = centred(Shadeless(pyramid) if shaded else pyramid, places, radius)
        if not len(more):
            continue
        if shaded:
            more = relit(pyramid, more[more.framed > FRAMED_IN_SHADE])
            more = more[_on_stock(more, leaves[members[lattice.found]])]
        more = style.palette.rated(more)
        more = more[_costs(more, style.palette, radius).min(1) < MAX_RESEMBLANCE]
        cell, spot = np.nonzero(np.abs(places[:, None] - more.at) < slack(lattice.pixels(CELLS)))
        members[lacking[cell]] = len(leaves) + spot
        leaves += more
        lattice = fitted(members, leaves.at) if len(cell) else lattice
    patch = Patch(lattice, leaves[lattice.members[lattice.found]])
    return patch.without(np.flatnonzero(lattice.found)[_fingers(pyramid, patch.leaves, style)])


def _fingers(pyramid: Pyramid, spots: Spots, style: Print) -> Array:
    """Which spots are poor leaves whose colour runs on and on: the tip of a finger, or the gap between two."""
    unlike = _costs(spots, style.palette, style.radius).min(1) > MAX_SHAPE_COST
    poor = np.flatnonzero(unlike & (spots.framed < OPEN_SIDED))
    if not len(poor):
        return poor
    poor = poor[runs_on(pyramid, spots[poor])]
    # So does a brown leaf at the card's edge on a brown table, but it is alone and of a leaf's size and colour.
    oversize = spots.radius[poor] > FINGER_SIZE * median(spots.radius)
    return np.asarray(poor[(len(poor) > 1) | oversize | (spots.costs[poor].min(1) > SURE_RESEMBLANCE)])
