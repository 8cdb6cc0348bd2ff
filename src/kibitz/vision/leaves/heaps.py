"""What can be said of puzzle cards that make no layout."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from kibitz.rules.leaves.pattern import SIZE
from kibitz.vision.leaves.lattice import CELLS, LAST, Pitch, blocks
from kibitz.vision.leaves.search import Print, beyond_doubt
from kibitz.vision.leaves.spots import Array, Spots
from kibitz.vision.leaves.table import Table

ALONE = 2.0  # long pitches around a card's centre that hold no other card, if it lies on its own
MOST_ALONE = 6  # leaves within that: its own four, and two that are none
SCALES = (0.8, 1.28)  # of the pitch: a tilted camera changes it either way, and gaps widen it
IN_LINE = 0.25  # short pitches from a cell's middle; with more, chance lines up most of a heap
MOST_COUNTED = 24  # leaves; a player has twenty
MOST_SHOWING = 6  # leaves; with more, either a layout is found or the cards are none
MOST_BARE = 1  # cells of a hidden layout that may look like table, as skin can
# Cells under an arm. Fingers are too thin to count as arm, so they and half-covered leaves fill the others.
HIDDEN_BY_SURE, HIDDEN_AT_EDGE, HIDDEN_BY_CUT = 3, 8, 10
NEXT_CELLS = 1.5 * np.exp(2j * np.pi * np.arange(8) / 8)  # pitches from a leaf
CUT_RESEMBLANCE, CUT_SIZE = 20, 0.75  # the cost, and the share of its radius, of a leaf that an arm cuts into


def loose_cards(at: Array, pitch: Pitch) -> list[complex]:
    """The centres of the cards that lie on their own."""
    centres = [complex(at[block].mean()) for block in blocks(at, pitch)]
    return [centre for centre in centres if (np.abs(at - centre) < ALONE * pitch[1]).sum() <= MOST_ALONE]


def most_lined_up(at: Array, pitch: Pitch) -> int:
    """How many of the leaves could at best belong to one layout."""
    return int(_placings(at[:MOST_COUNTED], pitch)[0].max(initial=min(len(at), 1)))


def hidden_layout(strays: Spots, style: Print, table: Table) -> complex | None:
    """Where a few leaves, whole or cut into, may be all that an arm leaves of a layout."""
    sure = strays.at[beyond_doubt(strays, style)]
    for at, bare, hidden in _completions(sure, 2, style.pitch, table):
        # Where less than a card shows, whatever lies there hides the rest, arm or not.
        if ((bare <= MOST_BARE) & (hidden >= HIDDEN_BY_SURE) | (bare == 0) & (len(at) < SIZE)).any():
            return complex(at.mean())
    # A heap beside the layout spoils its group of leaves, so those at an arm's edge are tried alone.
    at_arm = table.is_arm(sure[:, None] + NEXT_CELLS * style.pitch[1]).any(1)
    for at, bare, hidden in _completions(sure[at_arm], 3, style.pitch, table):
        if ((bare == 0) & (hidden >= HIDDEN_AT_EDGE)).any():
            return complex(at.mean())
    cut = (strays.costs.min(1) < CUT_RESEMBLANCE) & (strays.radius > CUT_SIZE * style.radius)
    for at, bare, hidden in _completions(strays.at[cut], 3, style.pitch, table):
        if ((bare <= MOST_BARE) & (hidden >= HIDDEN_BY_CUT)).any():
            return complex(at.mean())
    return None


def _completions(at: Array, fewest: int, pitch: Pitch, table: Table) -> Iterator[tuple[Array, Array, Array]]:
    """Each small group of leaves; and of each layout that it could be part of, the bare cells and the hidden ones."""
    near = np.abs(at[:, None] - at) < LAST * np.hypot(*pitch)
    showing = near.sum(1)
    for group in {row.tobytes(): row for row in near[(showing >= fewest) & (showing <= MOST_SHOWING)]}.values():
        counts, origins, poses = _placings(at[group], pitch)
        fitting = counts == group.sum()
        cells = origins[fitting, None] + poses[fitting, None] * (CELLS.real * pitch[0] + 1j * CELLS.imag * pitch[1])
        yield at[group], table.is_bare(cells).sum(1), table.is_arm(cells).sum(1)


def _placings(at: Array, pitch: Pitch) -> tuple[Array, Array, Array]:
    """Ways for a layout to lie: how many of the leaves are on its cells, its first cell, and its turn and scale."""
    first, second = np.triu_indices(len(at), 1)
    columns, rows = np.mgrid[-LAST:SIZE, :SIZE].reshape(2, -1)
    steps = (columns * pitch[0] + 1j * rows * pitch[1])[(rows > 0) | (columns > 0)]
    # Any two leaves, taken to be any number of cells apart, say how the layout is turned and scaled.
    poses = (at[second] - at[first])[:, None] / steps
    pair, step = np.nonzero((np.abs(poses) > SCALES[0]) & (np.abs(poses) < SCALES[1]))
    anchors, poses = at[first[pair], None], poses[pair, step, None]
    local = (at - anchors) / poses
    column, row = np.rint(local.real / pitch[0]), np.rint(local.imag / pitch[1])
    fits = np.abs(local - column * pitch[0] - 1j * row * pitch[1]) < IN_LINE * pitch[0]
    across, down = column[:, None] + CELLS.real[:, None], row[:, None] + CELLS.imag[:, None]
    counts = (fits[:, None] & (across >= 0) & (across < SIZE) & (down >= 0) & (down < SIZE)).sum(2)
    origins = anchors - poses * (CELLS.real * pitch[0] + 1j * CELLS.imag * pitch[1])
    return counts.ravel(), origins.ravel(), np.broadcast_to(poses, origins.shape).ravel()
