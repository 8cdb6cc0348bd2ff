"""Finds the leaves of one size in a frame, and the grids that they form."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from kibitz.rules.leaves.pattern import SIZE
from kibitz.vision.base.geometry import Array, distances, lengths, projected
from kibitz.vision.base.light import log_levels
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.leaves.lattice import CROSSINGS, MISSING, Lattice, Pitch, fitted, slack
from kibitz.vision.leaves.palette import LUMA, MAX_SHAPE_COST, OPPONENTS, Palette
from kibitz.vision.leaves.shade import Shadeless, relit
from kibitz.vision.leaves.silhouettes import Silhouettes
from kibitz.vision.leaves.spots import Spots, View, compass, measure, peaks, runs_on
from kibitz.vision.quantiles import median

MIN_LEAF_RADIUS_PX = 3.0  # smaller leaves have no colour of their own left
MIN_CONTRAST = 14  # levels between a leaf and its stock; less is the mottle of paper or wood
MIN_FRAMED = 0.35  # of the outline; the rest may touch a divider, a neighbour or the card's edge
FRAMED_IN_SHADE = 0.55  # with brightness left out, skin between a sleeve and a card has an outline too
OPEN_SIDED = 0.85  # of the outline; a fingertip has less stock around it
FINGER_SIZE = 1.15  # times the radius of the leaves beside it
UNFRAMED_COST = 10  # of an outline with no stock around it at all
MAX_SIZE_RATIO = 1.8  # either way, against the radius of an average leaf
SIZE_SCATTER = 0.16  # of the logarithm of a leaf's radius, over the picture of a tilted camera
MAX_RESEMBLANCE = 30  # cost; generous, since a grid and its shared light judge each leaf again
# Nineteen leaves in twenty keep within these, and hardly any gap between fingers or pattern card's leaf:
SURE_RESEMBLANCE, SURE_SIZE, SURE_FRAMED = 17, 0.28, 0.75
MOST_OF_A_KIND = 48  # on a table of four players; more are the dots of a tablecloth
WITNESSES = 3  # the best leaves of each kind, which say how the stock looks in this frame
STOCK_RANGE = np.array([1.0, 0.2, 0.3])  # along OPPONENTS: shadows and a second lamp change the stock this much
BLEEDING = 0.3  # share of a small leaf's hue that JPEG smears over the stock around it
CROSSING_RING = 0.13 * compass(16)  # pitches; no leaf reaches so far into a corner
PLAIN, DIVIDED = 0.11, 0.25  # clutter below which there is surely no divider, and above which there surely is
CELL_PX = 40  # a pitch at which dividers still show


@dataclass(frozen=True, eq=False)
class Print:
    """How leaves are printed on one type of card, in pixels."""

    across: int  # leaves
    palette: Palette
    silhouettes: Silhouettes
    radius: float
    pitch: Pitch
    border: Pitch  # the card's size against that of its cells

    def scaled(self, scale: float) -> Print:
        pitch = self.pitch[0] * scale, self.pitch[1] * scale
        return Print(self.across, self.palette, self.silhouettes, self.radius * scale, pitch, self.border)

    @property
    def card(self) -> Array:
        """An upright card's width and height."""
        return np.asarray(self.across * np.multiply(self.pitch, self.border))

    @property
    def side(self) -> float:
        """Of a square as large as the card."""
        return float(np.sqrt(self.card.prod()))


@dataclass(frozen=True, eq=False)
class Patch:
    """A lattice with the leaves that were found on it."""

    lattice: Lattice
    leaves: Spots  # in the order of the cells that have one

    @property
    def whole(self) -> bool:
        return len(self.leaves) == SIZE * SIZE

    def without(self, cells: Array) -> Patch:
        if not len(cells):
            return self
        members = self.lattice.members.copy()
        members[cells] = MISSING
        return Patch(Lattice(self.lattice.pose, members), self.leaves[(members != MISSING)[self.lattice.found]])

    def clutter(self, pyramid: Pyramid) -> float:
        """How uneven the stock is where four cells meet, against the leaves' contrast. Dividers make it so."""
        crossings = projected(self.lattice.pose, CROSSINGS)
        pitch = lengths(self.lattice.sides).min()
        rings = pyramid.sampled(crossings[:, None] + pitch * CROSSING_RING, CELL_PX / pitch)
        contrast = median(np.linalg.norm(self.leaves.colour - self.leaves.stock, axis=1))
        return float(median(np.ptp(rings @ LUMA, axis=1)) / contrast)

    def shows_several_kinds(self, palette: Palette) -> bool:
        """The checks of a cloth and the shadows between fingers line up too, but they do not."""
        if len(self.leaves) < 2:
            return False
        candidates = filter(None, palette.candidates(self.leaves))
        named = [kinds[0] for kinds in candidates if palette.of_one_colour[kinds[0], kinds].all()]
        return not palette.of_one_colour[named][:, named].all()

    def sure(self, style: Print) -> Array:
        """Which leaves are beyond doubt, at this lattice's size."""
        return beyond_doubt(self.leaves, style.scaled(self.lattice.scale(style.pitch)))


def usual_radius(leaves: Spots, palette: Palette) -> float:
    """The radius of an average leaf among these, whichever kinds they happen to be."""
    return float(median(leaves.radius / palette.sizes[leaves.costs.argmin(1)]))


def find_leaves(pyramid: Pyramid, style: Print, around: Array | None = None, reach: float = 0) -> Spots:
    """The leaves in the frame, or within `reach` of a point."""
    at = peaks(pyramid, style.radius, style.palette.contrasts, around, reach)
    return leaves_among(spots_at(pyramid, style, at), style)


def spots_at(pyramid: Pyramid, style: Print, at: Array) -> Spots:
    return style.palette.rated(centred(pyramid, at, style.radius))


def leaves_among(spots: Spots, style: Print) -> Spots:
    costs = _costs(spots, style.palette, style.radius)
    cost = costs.min(1)
    order = cost.argsort(kind="stable")
    order = order[cost[order] < MAX_RESEMBLANCE]
    if not len(order):
        return spots[order]
    spots, kind = spots[order], costs.argmin(1)[order]
    place_in_kind = (kind == np.arange(costs.shape[1])[:, None]).cumsum(1)[kind, np.arange(len(kind))] - 1
    witnesses = spots[place_in_kind < WITNESSES]
    # Glare can make dark stock many times as bright.
    veiled = _sure(spots, style, costs[order]) & (spots.stock > median(witnesses.stock, axis=0)).all(1)
    return distinct(spots[(_on_stock(spots, witnesses) | veiled) & (place_in_kind < MOST_OF_A_KIND)])


def _on_stock(spots: Spots, witnesses: Spots) -> Array:
    stock, colour, usual = (log_levels(one) @ OPPONENTS.T for one in (spots.stock, spots.colour, witnesses.stock))
    usual = median(usual, axis=0)
    smeared = BLEEDING * np.abs(colour - usual) * (0, 1, 1)
    return np.asarray((np.abs(stock - usual) < STOCK_RANGE + smeared).all(1))


def beyond_doubt(spots: Spots, style: Print) -> Array:
    """Which spots are whole leaves of this size, with no grid to speak for them."""
    return _sure(spots, style, _costs(spots, style.palette, style.radius))


def least_costs(spots: Spots, style: Print) -> Array:
    """Of each spot as the kind of leaf that it is most like."""
    return np.asarray(_costs(spots, style.palette, style.radius).min(1))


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
    """Of spots that are the same leaf, the first. Each lies within its own radius."""
    if not len(spots):
        return spots
    x, y = spots.at.T.astype(np.float32)
    within = (x[:, None] - x) ** 2 + (y[:, None] - y) ** 2 < spots.radius**2
    return spots[within.argmax(1) == np.arange(len(spots))]


def completed(pyramid: Pyramid, style: Print, lattice: Lattice, leaves: Spots) -> Patch:
    """Looks again where the lattice lacks a leaf: one that touches its like, or lies half in shade, has no peak."""
    for shaded in (False, True):
        members = lattice.members.copy()
        lacking = np.flatnonzero(members == MISSING)
        if not len(lacking):
            break
        places = lattice.places[lacking]
        radius = style.radius * lattice.scale(style.pitch)
        more = centred(Shadeless(pyramid) if shaded else pyramid, places, radius)
        if not len(more):
            continue
        if shaded:
            more = relit(pyramid, more[more.framed > FRAMED_IN_SHADE])
            more = more[_on_stock(more, leaves[members[lattice.found]])]
        more = style.palette.rated(more)
        more = more[_costs(more, style.palette, radius).min(1) < MAX_RESEMBLANCE]
        cell, spot = np.nonzero(distances(places, more.at) < slack(lattice.places))
        members[lacking[cell]] = len(leaves) + spot
        leaves += more
        lattice = fitted(members, leaves.at) if len(cell) else lattice
    patch = Patch(lattice, leaves[lattice.members[lattice.found]])
    return patch.without(np.flatnonzero(lattice.found)[_fingers(pyramid, patch.leaves, style)])


def _fingers(pyramid: Pyramid, spots: Spots, style: Print) -> Array:
    """Which spots are poor leaves whose colour runs on and on: the tip of a finger, or the gap between two."""
    poor = np.flatnonzero(spots.framed < OPEN_SIDED)
    if len(poor):
        poor = poor[least_costs(spots, style)[poor] > MAX_SHAPE_COST]
    if not len(poor):
        return poor
    poor = poor[runs_on(pyramid, spots[poor])]
    # So does a brown leaf at the card's edge on a brown table, but it is alone and of a leaf's size and colour.
    oversize = spots.radius[poor] > FINGER_SIZE * median(spots.radius)
    return np.asarray(poor[(len(poor) > 1) | oversize | (spots.costs[poor].min(1) > SURE_RESEMBLANCE)])
