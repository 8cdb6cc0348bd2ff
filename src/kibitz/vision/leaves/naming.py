"""Says which kinds the leaves that were found can be: by colour, and where that leaves doubt by a close look."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import compress

import numpy as np

from kibitz.rules.leaves.pattern import SIZE, Cell
from kibitz.vision.base.geometry import Array, as_point, as_quad
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.leaves.palette import MARGIN
from kibitz.vision.leaves.reading import Leaf, Leaves
from kibitz.vision.leaves.search import Patch, Print, beyond_doubt
from kibitz.vision.leaves.silhouettes import centred_outlines, not_ruled_out
from kibitz.vision.leaves.spots import Spots

MIN_UNCUT = 0.85  # of a kind's radius


def named(frame: Pyramid, spots: Spots, style: Print) -> list[Leaf]:
    """Leaves that lie under one light, and have the size of the style."""
    candidates = style.palette.candidates(spots)
    doubtful = [leaf for leaf, kinds in enumerate(candidates) if len(kinds) > 1]
    if doubtful:
        outlines = centred_outlines(frame, spots.at[doubtful], np.full(len(doubtful), style.radius))
        sizes = outlines.reach.mean(1) / style.radius
        for leaf, size, misfits in zip(doubtful, sizes, style.silhouettes.misfits(outlines), strict=True):
            left = not_ruled_out(candidates[leaf], misfits)
            # A finger that cuts into a leaf can give it another kind's outline, but hardly its size and colour too.
            has_colour = style.palette.of_one_colour[candidates[leaf][0], left[0]]
            if has_colour and size > MIN_UNCUT * style.palette.sizes[left[0]]:
                candidates[leaf] = left
    return _leaves(
        spots, [kinds or costs.argsort().tolist() for kinds, costs in zip(candidates, spots.costs, strict=True)], style
    )


def roughly_named(spots: Spots, style: Print) -> list[Leaf]:
    """Each on its own: enough to tell whether it is still there."""
    possible = (spots.costs < spots.costs.min(1, keepdims=True) + MARGIN) @ style.palette.of_one_colour
    return _leaves(spots, [list(compress(range(len(kinds)), kinds)) for kinds in possible.tolist()], style)


def _leaves(spots: Spots, candidates: list[list[int]], style: Print) -> list[Leaf]:
    kinds = (tuple([style.palette.names[kind] for kind in kinds]) for kinds in candidates)
    return list(map(Leaf, map(tuple, spots.at.tolist()), kinds, beyond_doubt(spots, style).tolist()))


def named_grid(frame: Pyramid, patch: Patch, style: Print) -> Leaves:
    lattice = patch.lattice
    leaves = named(frame, patch.leaves, style.scaled(lattice.scale(style.pitch)))
    cells = (divmod(cell, SIZE) for cell in np.flatnonzero(lattice.found).tolist())
    return as_grid(dict(zip(cells, leaves, strict=True)), lattice.corners, style)


def as_grid(seen: Mapping[Cell, Leaf], corners: Array, style: Print) -> Leaves:
    kinds = tuple(
        tuple(seen[row, column].kinds if (row, column) in seen else style.palette.names for column in range(SIZE))
        for row in range(SIZE)
    )
    return Leaves(kinds, as_quad(corners), as_point(corners.mean(0)), seen)
