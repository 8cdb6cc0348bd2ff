"""Finds grids of 4×4 leaves in a photo, at any size and slant."""

from __future__ import annotations

from functools import reduce
from itertools import permutations
from operator import add

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array, distances, grid, is_convex_clockwise, lengths, projected
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.leaves.lattice import CELLS, MISSING, Lattice, fitted, nearest, slack
from kibitz.vision.leaves.layouts import NEARLY_WHOLE
from kibitz.vision.leaves.search import MIN_LEAF_RADIUS_PX, Print, distinct, find_leaves
from kibitz.vision.leaves.spots import Spots

RADII = (1 / 190, 1 / 14)  # of the photo's longer side: a far pattern card's leaf, and a near layout's
RADIUS_STEP = 1.6  # between the sizes that are looked for
NEIGHBOURS = 8  # of a leaf, among which those in its row and its column are
LIKE_SIZE = 1.7  # either way, between the radii of neighbours
MIN_SINE = 0.5  # of the angle between rows and columns
NEAR_PLACE = 0.3  # of the shorter step, from a neighbour to where even steps would put it
MIN_AROUND = 7  # of the 3×3 places about an inner leaf
MOST_TRIED = 40  # such blocks

_AROUND = grid((-1, 0, 1), (-1, 0, 1)).reshape(-1, 2).astype(float)
_INNER_CELLS = grid((1, 2), (1, 2)).reshape(-1, 2)


def grids_in(photo: Pyramid, style: Print) -> list[Lattice]:
    leaves = _leaves_of_any_size(photo, style)
    if leaves is None or len(leaves) < NEARLY_WHOLE:
        return []
    kinds = leaves.costs.argmin(1)
    found: list[Lattice] = []
    for block in _blocks_of_nine(leaves):
        taken = {member for lattice in found if lattice.found.all() for member in lattice.members.tolist()}
        if taken.isdisjoint(block.tolist()) and (lattice := _grown(block, leaves)):
            own = kinds[lattice.members[lattice.found]]
            if not style.palette.of_one_colour[own[0], own].all():  # as the checks of a cloth are
                found.append(lattice)
    best: list[Lattice] = []
    for lattice in sorted(found, key=lambda one: -one.found.sum()):
        if not any(other.covers(lattice.places).any() for other in best):
            best.append(lattice)
    return best


def _leaves_of_any_size(photo: Pyramid, style: Print) -> Spots | None:
    least, most = np.log(np.maximum(np.multiply(RADII, max(photo.size)), MIN_LEAF_RADIUS_PX))
    radii = np.exp(np.arange(least, min(most, np.log(min(photo.size) / 8)), np.log(RADIUS_STEP)))
    found = [leaves for radius in radii if len(leaves := find_leaves(photo, style.scaled(radius / style.radius)))]
    if not found:
        return None
    leaves = reduce(add, found)
    return distinct(leaves[np.argsort(leaves.costs.min(1) / leaves.framed**2 / leaves.radius)])


def _blocks_of_nine(leaves: Spots) -> Array:
    """[block, place]: the indexes of leaves that lie 3×3, clockwise and row by row, the fullest and tightest first."""
    at, sizes = leaves.at, np.log(leaves.radius)
    apart = np.where(np.abs(sizes[:, None] - sizes) < np.log(LIKE_SIZE), distances(at, at), np.inf)
    near = apart.argsort(1)[:, : 2 * NEIGHBOURS]  # [leaf, neighbour], itself first
    offsets = at[near] - at[:, None]
    sides = offsets[:, list(permutations(range(1, NEIGHBOURS + 1), 2))]  # [leaf, pair, along a row or down a column]
    steps = lengths(sides)
    cell_area = sides[..., 0, 0] * sides[..., 1, 1] - sides[..., 0, 1] * sides[..., 1, 0]
    leaf, pair = np.nonzero((cell_area > MIN_SINE * steps.prod(-1)) & (sides[..., 0, 0] >= 0))
    places, candidates = (_AROUND @ sides[leaf, pair]) @ (1, 1j), offsets[leaf] @ (1, 1j)
    misses = np.abs(places[..., None] - candidates[:, None])  # [block, place, neighbour]
    fits = misses.min(2) < NEAR_PLACE * steps[leaf, pair].min(1, keepdims=True)
    members = np.where(fits, np.take_along_axis(near[leaf], misses.argmin(2), 1), MISSING)
    # Rows and diagonals make blocks too, but with longer steps.
    stride = steps[leaf, pair].sum(1) / np.sqrt(cell_area[leaf, pair])
    order = np.argsort(stride - fits.sum(1))
    return np.asarray(members[order[fits.sum(1)[order] >= MIN_AROUND][:MOST_TRIED]])


def _grown(block: Array, leaves: Spots) -> Lattice | None:
    """The fullest of the four grids that the block can be part of."""
    own = block != MISSING
    pose = cv2.findHomography(_AROUND[own], leaves.at[block[own]].astype(float))[0]
    if pose is None:
        return None
    oversize = np.abs(np.log(leaves.radius / np.median(leaves.radius[block[own]])))
    at = np.where(oversize[:, None] < np.log(LIKE_SIZE), leaves.at, np.inf)
    ways = [projected(pose, CELLS - cell) for cell in _INNER_CELLS]
    members = max((nearest(places, at, slack(places)) for places in ways), key=lambda way: (way != MISSING).sum())
    if (members != MISSING).sum() < NEARLY_WHOLE:
        return None
    places = fitted(members, leaves.at).places
    members = nearest(places, at, slack(places))
    if len(set(members.tolist()) - {MISSING}) < NEARLY_WHOLE:
        return None
    lattice = fitted(members, leaves.at)
    return lattice if is_convex_clockwise(lattice.corners) else None
