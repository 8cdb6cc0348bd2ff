"""Sorts the puzzle cards' leaves into finished layouts and the rest."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from kibitz.rules.leaves.pattern import SIZE
from kibitz.vision.base.geometry import Array, distances, lengths
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.leaves.lattice import (
    BEYOND_CHANCE,
    LAST,
    MISSING,
    Lattice,
    Pitch,
    blocks,
    lattices,
    lattices_around,
    only,
)
from kibitz.vision.leaves.search import Patch, Print, beyond_doubt, completed, usual_radius
from kibitz.vision.leaves.spots import Spots
from kibitz.vision.leaves.table import TableView

MIN_LINED_UP = 6  # leaves, for a lattice to be worth fitting
FEWEST = 4  # leaves that make a layout, when one card is all that an arm leaves in view
HALF = 8
NEARLY_WHOLE = 12  # leaves that a layout keeps if one card is out of place
MAX_SCATTER = 0.17  # short pitches, the root mean square from leaf to place; chance gives 0.24
MAX_MISFIT = 1.16  # either way, between the size of a lattice and that of its leaves; gaps widen it by a tenth
CLEARLY_FRAMED = 0.65  # share of the outline; stock between two fingers can pass for a leaf, but not so well
FINGER_GAPS = 2  # that pass for leaves on one hand
RESTRETCH = 1.12  # of each side: a steep camera may have shortened the taught card one way and a layout the other
SURROUNDINGS = 0.8  # cells around a layout in which a leaf says that this is a heap


def find_layouts(pyramid: Pyramid, style: Print, leaves: Spots, table: TableView) -> tuple[list[Patch], Spots]:
    """The layouts, whole or partly hidden, and the leaves outside them."""
    if not len(leaves):
        return [], leaves
    layouts: list[Patch] = []
    partial: list[Lattice] = []
    patches: dict[bytes, Patch] = {}
    free = np.ones(len(leaves), bool)
    sure, kinds = beyond_doubt(leaves, style), leaves.costs.argmin(1)

    def is_free(lattice: Lattice) -> bool:
        return bool(free[lattice.members[lattice.found]].all())

    def complete(lattice: Lattice) -> Patch:
        """Several searches come upon the same lattice."""
        key = lattice.members.tobytes()
        if key not in patches:
            patches[key] = completed(pyramid, style, lattice, leaves)
        return patches[key]

    def keep(patch: Patch) -> None:
        inside = free & patch.lattice.covers(leaves.at)
        if len(set(kinds[inside & sure])) > 1 or patch.shows_several_kinds(style.palette):
            layouts.append(without_suspects(patch, leaves[inside & sure], style, table))
        free[inside] = False

    in_view = ~table.hides(leaves.at)
    for lattice in _all_lattices(leaves, style, table, free, sure & in_view):
        promising = lattice.found.sum() >= NEARLY_WHOLE and is_free(lattice)
        if promising and _is_settled(patch := complete(lattice), table):
            keep(patch)
        else:
            partial.append(lattice)

    telling = (leaves.framed > CLEARLY_FRAMED) & in_view
    for lattice in sorted(partial, key=lambda one: -one.found.sum()):
        # So many sure leaves in line outweigh what may only be the gaps between a hand's fingers beside them.
        against = telling & sure if sure[lattice.members[lattice.found]].sum() >= MIN_LINED_UP else telling
        if not is_free(lattice):
            continue
        around = free & lattice.covers(leaves.at, SURROUNDINGS)
        if _strays(lattice, around & against) > 0 or _strays(lattice, around & telling) > FINGER_GAPS:
            continue
        # Glare can hide half a layout from the search, and pass for table.
        if lattice.found.sum() >= HALF or not _lacks_a_card(lattice, table):
            patch = complete(lattice)
            if len(patch.leaves) >= BEYOND_CHANCE or (
                _is_regular(patch, style) and not _lacks_a_card(patch.lattice, table)
            ):
                keep(patch)
    return layouts, leaves[free]


def _is_settled(patch: Patch, table: TableView) -> bool:
    """Whether no further search could find a better lattice for these leaves."""
    lacking = patch.lattice.places[~patch.lattice.found]
    return patch.whole or (len(patch.leaves) >= BEYOND_CHANCE and bool(table.hides(lacking).all()))


def without_suspects(patch: Patch, sure: Spots, style: Print, table: TableView) -> Patch:
    """`sure` are the leaves within it that are beyond doubt, whether they lie on a cell or not."""
    return _without_fingertips(_uncontested(patch, sure), style, table)


def _uncontested(patch: Patch, sure: Spots) -> Patch:
    """A crooked fifth card can bare a leaf that lies nearer to the cell's middle than its own. Then neither counts."""
    rivals = sure.at[distances(sure.at, patch.leaves.at).min(1) > sure.radius]
    return patch.without(distances(rivals, patch.lattice.places).argmin(1))


def _without_fingertips(patch: Patch, style: Print, table: TableView) -> Patch:
    """Skin can have a kind's colour, so under an arm's edge only a leaf that is beyond doubt counts."""
    under_arm = table.is_arm(patch.leaves.at)
    if not under_arm.any():
        return patch
    return patch.without(np.flatnonzero(patch.lattice.found)[under_arm & ~patch.sure(style)])


def _all_lattices(leaves: Spots, style: Print, table: TableView, free: Array, sure: Array) -> Iterator[Lattice]:
    """By their rows and columns, and then by their cards: an arm may leave no whole row or column in view."""
    yield from lattices(leaves.at, style.pitch, BEYOND_CHANCE, free)
    yield from lattices(leaves.at, style.pitch, MIN_LINED_UP, free, table.hides, sure)
    if _crowded(leaves.at[free], style.pitch):
        short, long = style.pitch
        for stretch in (RESTRETCH, 1 / RESTRETCH):
            across, down = sorted((short * stretch, long / stretch))
            yield from lattices(leaves.at, (across, down), BEYOND_CHANCE, free)
    rest = np.flatnonzero(free)
    for block in blocks(leaves.at[rest], style.pitch):
        if free[rest[block]].all():
            yield from lattices_around(rest[block], only(leaves.at, free), style.pitch, table.is_bare)


def _crowded(at: Array, pitch: Pitch) -> bool:
    """Whether a whole layout's leaves lie within its reach of one of them. A heap shows fewer."""
    return len(at) >= SIZE * SIZE and bool(((distances(at, at) < LAST * pitch[1]).sum(1) >= SIZE * SIZE).any())


def _strays(lattice: Lattice, around: Array) -> int:
    """How many of the leaves in and around it lie on no cell, beyond those that a layout may have."""
    found = int(np.count_nonzero(lattice.found))
    strays = np.count_nonzero(around) - np.count_nonzero(around[list(set(lattice.members.tolist()) - {MISSING})])
    # One card out of place leaves its own leaves astray.
    excused = SIZE * SIZE - found if found >= NEARLY_WHOLE else found > MIN_LINED_UP
    return int(strays) - excused if found < BEYOND_CHANCE else 0


def _lacks_a_card(lattice: Lattice, table: TableView) -> bool:
    """Whether table shows where a card should lie."""
    lacking = lattice.places[~lattice.found & ~_flanked(lattice.found)]
    return bool(table.is_bare(lacking).sum() > (lattice.found.sum() > MIN_LINED_UP))


def _flanked(found: Array) -> Array:
    """The cells between two leaves of their row or column, which are card even if it looks like the table."""
    grid = found.reshape(SIZE, SIZE)
    before = [grid.cumsum(axis) for axis in (0, 1)]
    rows, columns = ((count > 0) & (count < grid.sum(axis, keepdims=True)) for axis, count in enumerate(before))
    return np.asarray((rows | columns).ravel())


def _is_regular(patch: Patch, style: Print) -> bool:
    if len(patch.leaves) < FEWEST:
        return False
    misses = lengths(patch.leaves.at - patch.lattice.places[patch.lattice.found])
    scale = patch.lattice.scale(style.pitch)
    misfit = scale * style.radius / usual_radius(patch.leaves, style.palette)
    return bool(
        np.sqrt(np.mean(misses**2)) < MAX_SCATTER * style.pitch[0] * scale and 1 / MAX_MISFIT < misfit < MAX_MISFIT
    )
