"""Sorts the puzzle cards' leaves into finished layouts and loose cards."""

from __future__ import annotations

import numpy as np

from kibitz.rules.leaves.pattern import SIZE
from kibitz.vision.leaves.lattice import CELLS, Lattice, blocks, lattices, lattices_around
from kibitz.vision.leaves.reading import LooseCard
from kibitz.vision.leaves.search import Patch, Print, completed, usual_radius
from kibitz.vision.leaves.spots import Pyramid, Spots, as_point
from kibitz.vision.leaves.table import Table

MIN_LINED_UP = 6  # leaves, for a lattice to be worth fitting
BEYOND_CHANCE = 14  # leaves that no heap lines up
NEARLY_WHOLE = 12  # leaves that a layout keeps if one card is out of place
MAX_SCATTER = 0.17  # short pitches, the root mean square from leaf to place; chance gives 0.24
MAX_MISFIT = 1.16  # either way, between the size of a lattice and that of its leaves; gaps widen it by a tenth
SURROUNDINGS = 0.8  # cells around a layout in which a leaf says that this is a heap


def find_layouts(pyramid: Pyramid, style: Print, leaves: Spots, table: Table) -> tuple[list[Patch], Spots]:
    """The layouts, whole or partly hidden, and the leaves outside them."""
    layouts: list[Patch] = []
    free = np.ones(len(leaves), bool)

    def consider(lattice: Lattice) -> None:
        bare = table.is_bare(lattice.pixels(CELLS[~lattice.found])).sum()
        strays = (free & lattice.covers(leaves.at, SURROUNDINGS)).sum() - lattice.found.sum()
        if free[lattice.members[lattice.found]].all() and _could_be_layout(lattice.found.sum(), bare, strays):
            patch = completed(pyramid, style, lattice, leaves)
            if len(patch.leaves) >= BEYOND_CHANCE or _is_regular(patch, style):
                layouts.append(patch)
                free[patch.lattice.covers(leaves.at)] = False

    for lattice in lattices(leaves.at, style.pitch, MIN_LINED_UP, table.hides, free):
        consider(lattice)
    # An arm may leave no whole row or column in view.
    rest = np.flatnonzero(free)
    for block in blocks(leaves.at[rest], style.pitch):
        for lattice in lattices_around(rest[block], leaves.at, style.pitch):
            consider(lattice)
    return layouts, leaves[free]


def _could_be_layout(found: int, bare: int, strays: int) -> bool:
    """By its cells with a leaf, its cells that look like table, and the leaves in and around it that are on no cell."""
    if found >= BEYOND_CHANCE:
        return True
    if found >= NEARLY_WHOLE:
        return bare <= 1 and strays <= SIZE * SIZE - found
    return bare <= (found > MIN_LINED_UP) and strays <= (found > MIN_LINED_UP)


def _is_regular(patch: Patch, style: Print) -> bool:
    misses = np.abs(patch.leaves.at - patch.lattice.pixels(CELLS[patch.lattice.found]))
    scale = patch.lattice.scale(style.pitch)
    misfit = scale * style.radius / usual_radius(patch.leaves, style.palette)
    return bool(
        np.sqrt(np.mean(misses**2)) < MAX_SCATTER * style.pitch[0] * scale and 1 / MAX_MISFIT < misfit < MAX_MISFIT
    )


def loose_cards(style: Print, leaves: Spots) -> tuple[LooseCard, ...]:
    kinds = [style.palette.names[kind] for kind in style.palette.resemblance(leaves).argmin(1)]
    return tuple(
        LooseCard(
            as_point(leaves.at[block].mean()), tuple((kinds[left], kinds[right]) for left, right in block.reshape(2, 2))
        )
        for block in blocks(leaves.at, style.pitch)
    )
