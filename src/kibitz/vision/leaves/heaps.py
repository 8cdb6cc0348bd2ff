"""What can be said of puzzle cards that make no layout."""

from __future__ import annotations

import numpy as np

from kibitz.rules.leaves.pattern import SIZE
from kibitz.vision.leaves.lattice import CELLS, LAST, MIDDLE, Pitch, blocks
from kibitz.vision.leaves.spots import Array
from kibitz.vision.leaves.table import Table

ALONE = 2.0  # long pitches around a card's centre that hold no other card, if it lies on its own
MOST_ALONE = 6  # leaves within that: its own four, and two that are none
SCALES = (0.8, 1.28)  # of the pitch: a tilted camera changes it either way, and gaps widen it
IN_LINE = 0.25  # short pitches from a cell's middle; with more, chance lines up most of a heap
MOST_SHOWING = 6  # leaves; with more, either a layout is found or the cards are none
PART_OF_A_CARD = (2, 3)  # leaves; a single one may be a sweet
MIN_HIDDEN = 0.15  # share of a layout-sized square around a leaf
MOST_COUNTED = 24  # leaves; a player has twenty


def loose_cards(at: Array, pitch: Pitch) -> list[complex]:
    """The centres of the cards that lie on their own."""
    centres = [complex(at[block].mean()) for block in blocks(at, pitch)]
    return [centre for centre in centres if (np.abs(at - centre) < ALONE * pitch[1]).sum() <= MOST_ALONE]


def hidden_cards(at: Array, pitch: Pitch, table: Table) -> list[complex]:
    """The leaves that may be all that shows of a layout: a few beside an arm, or fewer than even one card has."""
    around = (CELLS - MIDDLE) * sum(pitch) / 2
    showing = (np.abs(at[:, None] - at) < LAST * np.hypot(*pitch)).sum(1)
    few = showing <= MOST_SHOWING
    return [
        leaf
        for leaf, count in zip(at[few].tolist(), showing[few], strict=True)
        if table.is_arm(leaf + around).mean() >= MIN_HIDDEN or count in PART_OF_A_CARD
    ]


def most_lined_up(at: Array, pitch: Pitch) -> int:
    """How many of the leaves could at best belong to one layout."""
    at = at[:MOST_COUNTED]
    first, second = np.triu_indices(len(at), 1)
    columns, rows = np.mgrid[-LAST:SIZE, :SIZE].reshape(2, -1)
    steps = (columns * pitch[0] + 1j * rows * pitch[1])[(rows > 0) | (columns > 0)]
    # Any two leaves, taken to be any number of cells apart, say how the layout is turned and scaled.
    poses = (at[second] - at[first])[:, None] / steps
    pair, step = np.nonzero((np.abs(poses) > SCALES[0]) & (np.abs(poses) < SCALES[1]))
    local = (at - at[first[pair], None]) / poses[pair, step, None]
    column, row = np.rint(local.real / pitch[0]), np.rint(local.imag / pitch[1])
    fits = np.abs(local - column * pitch[0] - 1j * row * pitch[1]) < IN_LINE * pitch[0]
    starts = np.arange(-LAST, 1)[:, None]
    across, down = (
        fits[:, None] & (line[:, None] >= starts) & (line[:, None] < starts + SIZE) for line in (column, row)
    )
    return int((across[:, None] & down[:, :, None]).sum(3).max(initial=min(len(at), 1)))
