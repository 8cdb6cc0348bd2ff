"""Sorts the puzzle cards' leaves into finished layouts and loose cards."""

from __future__ import annotations

import numpy as np

from kibitz.rules.leaves.pattern import SIZE
from kibitz.vision.leaves.lattice import CELLS, blocks, lattices
from kibitz.vision.leaves.reading import LooseCard
from kibitz.vision.leaves.search import Patch, Print, completed
from kibitz.vision.leaves.spots import Array, Pyramid, Spots, as_point
from kibitz.vision.leaves.table import Table

MIN_IN_VIEW = 6  # leaves; fewer are one card and chance
NEARLY_WHOLE = 12  # leaves that a heap does not line up, and that a layout keeps if one card is out of place
MAX_SCATTER = 0.17  # short pitches, the root mean square from leaf to place; chance gives 0.24
MAX_BARE = 1  # cells of a layout that may be taken for table, as under a hand of the table's colour


def find_layouts(pyramid: Pyramid, style: Print, leaves: Spots, table: Table) -> tuple[list[Patch], Spots]:
    """The layouts, whole or partly hidden, and the leaves outside them."""
    layouts: list[Patch] = []
    free = np.ones(len(leaves), bool)
    for lattice in lattices(leaves.at, style.pitch, MIN_IN_VIEW, table.hides, free):
        if lattice.found.sum() >= NEARLY_WHOLE - 2 or table.hides(lattice.pixels(CELLS)).sum() > SIZE:
            patch = completed(pyramid, style, lattice, leaves)
            covered = patch.lattice.covers(leaves.at)
            if _is_layout(patch, style, leaves.at[covered], table):
                layouts.append(patch)
                free &= ~covered
    return layouts, leaves[free]


def _is_layout(patch: Patch, style: Print, covered: Array, table: Table) -> bool:
    """Whether the patch is a layout or, for all that can be seen, may be one."""
    places, found = patch.lattice.pixels(CELLS), patch.lattice.found
    if patch.whole:
        return True
    if np.sqrt(np.mean(np.abs(patch.leaves.at - places[found]) ** 2)) > MAX_SCATTER * style.pitch[0]:
        return False
    lacking = places[~found]
    if found.sum() >= NEARLY_WHOLE:
        return bool(table.is_bare(lacking).sum() <= MAX_BARE)
    strays = (np.abs(covered[:, None] - patch.leaves.at).min(1) > style.radius).sum()
    return bool(
        strays <= 1 and (~table.hides(lacking)).sum() <= MAX_BARE + 1 and table.is_bare(lacking).sum() <= MAX_BARE
    )


def loose_cards(style: Print, leaves: Spots) -> tuple[LooseCard, ...]:
    kinds = [style.palette.names[kind] for kind in style.palette.resemblance(leaves).argmin(1)]
    return tuple(
        LooseCard(
            as_point(leaves.at[block].mean()), tuple((kinds[left], kinds[right]) for left, right in block.reshape(2, 2))
        )
        for block in blocks(leaves.at, style.pitch)
    )
