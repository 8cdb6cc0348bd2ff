"""What can be said of puzzle cards that make no layout."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from kibitz.rules.leaves.pattern import SIZE
from kibitz.vision.base.geometry import Array, distances
from kibitz.vision.leaves.lattice import LAST, Pitch, blocks, placings
from kibitz.vision.leaves.search import Print, beyond_doubt
from kibitz.vision.leaves.spots import Spots, compass
from kibitz.vision.leaves.table import TableView

ALONE = 2.0  # long pitches around a card's centre that hold no other card, if it lies on its own
MOST_ALONE = 6  # leaves within that: its own four, and two that are none
MOST_COUNTED = 24  # leaves; a player has twenty
MOST_SHOWING = 6  # leaves; with more, either a layout is found or the cards are none
MOST_BARE = 1  # cells of a hidden layout that may look like table, as skin can
# Cells under an arm. Fingers are too thin to count as arm, so they and half-covered leaves fill the others.
HIDDEN_BY_SURE, HIDDEN_AT_EDGE, HIDDEN_BY_CUT = 3, 8, 13  # the last with up to three leaves that show
NEXT_CELLS = 1.5 * compass(8)  # pitches from a leaf
CUT_RESEMBLANCE, CUT_SIZE = 20, 0.75  # the cost, and the share of its radius, of a leaf that an arm cuts into


def loose_cards(at: Array, pitch: Pitch) -> list[Array]:
    """The centres of the cards that lie on their own."""
    cards = blocks(at, pitch)
    if not cards:
        return []
    centres = at[np.array(cards)].mean(1)
    return list(centres[(distances(centres, at) < ALONE * pitch[1]).sum(1) <= MOST_ALONE])


def most_lined_up(at: Array, pitch: Pitch) -> int:
    """How many of the leaves could at best belong to one layout."""
    return placings(at[:MOST_COUNTED], pitch)[0]


def hidden_layout(strays: Spots, style: Print, table: TableView) -> Array | None:
    """Where a few leaves, whole or cut into, may be all that an arm leaves of a layout."""
    sure = strays.at[beyond_doubt(strays, style)]
    for at, bare, hidden in _completions(sure, 2, style.pitch, table):
        # Where less than a card shows, whatever lies there hides the rest, arm or not.
        if ((bare <= MOST_BARE) & (hidden >= HIDDEN_BY_SURE) | (bare == 0) & (len(at) < SIZE)).any():
            return np.asarray(at.mean(0))
    if not table.arm.any():
        return None
    # A heap beside the layout spoils its group of leaves, so those at an arm's edge are tried alone.
    at_arm = table.is_arm(sure[:, None] + NEXT_CELLS * style.pitch[1]).any(1)
    for at, bare, hidden in _completions(sure[at_arm], 3, style.pitch, table):
        if ((bare == 0) & (hidden >= HIDDEN_AT_EDGE)).any():
            return np.asarray(at.mean(0))
    cut = (strays.costs.min(1) < CUT_RESEMBLANCE) & (strays.radius > CUT_SIZE * style.radius)
    for at, bare, hidden in _completions(strays.at[cut], 1, style.pitch, table):
        if ((bare <= MOST_BARE) & (hidden + min(len(at), 3) >= HIDDEN_BY_CUT)).any():
            return np.asarray(at.mean(0))
    return None


def _completions(at: Array, fewest: int, pitch: Pitch, table: TableView) -> Iterator[tuple[Array, Array, Array]]:
    """Each small group of leaves; and of each layout that it could be part of, the bare cells and the hidden ones."""
    if len(at) < fewest:
        return
    near = distances(at, at) < LAST * np.hypot(*pitch)
    showing = near.sum(1)
    for group in {row.tobytes(): row for row in near[(showing >= fewest) & (showing <= MOST_SHOWING)]}.values():
        lined_up, cells = placings(at[group], pitch)
        if lined_up == group.sum():
            yield at[group], table.is_bare(cells).sum(1), table.is_arm(cells).sum(1)
