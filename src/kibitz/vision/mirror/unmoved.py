"""Whether the board still lies where it lay, which is much quicker to tell than to find it again."""

from __future__ import annotations

from typing import Literal

import cv2
import numpy as np

from kibitz.vision.mirror.crossings import log_levels
from kibitz.vision.mirror.outline import MIN_USUAL_STEP
from kibitz.vision.mirror.pose import MARGIN_PX, SQUARE_PX
from kibitz.vision.photo import Image
from kibitz.vision.quantiles import ranked

SLIPS_PX = np.arange(-3, 4)  # across a line, where its step is looked for
MAX_SLIP_PX = 0.6  # of the view; the reader's margins allow for twice this
MIN_LINE_STEP = 0.4  # of the usual step; a board that was moved by whole squares lacks a line
MIN_IN_PLACE = 0.3  # of the lines, where a hand hides the others
MIN_SHOWN_IN_PLACE = 0.55  # of the lines that show, so that a knock does not pass for a hand
MORE_SQUARES = 1.5  # usual steps at an edge; a board that was moved by whole squares goes on there, and has two

InPlace = Literal["no", "partly", "wholly"]


def in_place(view: Image, light: Image) -> InPlace:
    """`view` is taken in the board's last pose."""
    levels = log_levels(cv2.cvtColor(view, cv2.COLOR_BGR2GRAY))
    ways = {_uprights_in_place(levels, light), _uprights_in_place(levels.T, light.T)}
    return "no" if "no" in ways else "partly" if "partly" in ways else "wholly"


def _uprights_in_place(levels: Image, light: Image) -> InPlace:
    ranks, files = light.shape
    columns = MARGIN_PX + SQUARE_PX * np.arange(files + 1)[:, None] + SLIPS_PX
    board = levels[MARGIN_PX:-MARGIN_PX]
    slopes = (board[:, columns] - board[:, columns - 1]).reshape(ranks, SQUARE_PX, *columns.shape).mean(axis=1)
    slopes *= np.where(np.c_[light, ~light[:, -1]][..., None], 1, -1)  # [rank, line, slip], from dark to light
    edges, slopes = slopes[:, [0, -1]].sum(axis=2), slopes[:, 1:-1]
    steps = slopes.sum(axis=2)
    usual = float(ranked(steps.ravel()))
    # A dark border draws every other part of a line as well as dark squares do.
    weakest = min(ranked(steps[first::2], axis=0).min() for first in (0, 1))
    if usual < MIN_USUAL_STEP:
        return "no"
    # Pieces pull at single lines, while a knock moves at least a quarter of the board.
    slips = np.where(steps > MIN_LINE_STEP * usual, slopes @ SLIPS_PX / np.maximum(steps, 1e-3), SLIPS_PX[-1])
    quarters = (part for half in np.array_split(slips, 2) for part in np.array_split(half, 2, axis=1))
    if weakest >= MIN_LINE_STEP * usual and all(abs(ranked(one.ravel())) < MAX_SLIP_PX for one in quarters):
        return "wholly"
    shown = steps > MIN_LINE_STEP * ranked(steps.ravel(), 0.75)  # under a large hand the usual line is a hidden one
    # Whatever the border's tone, its steps to a light and to a dark square add up to one step between squares.
    goes_on = (ranked(edges[::2], axis=0) + ranked(edges[1::2], axis=0)).max() > MORE_SQUARES * ranked(steps[shown])
    placed = np.abs(slips) < MAX_SLIP_PX
    enough = placed.mean() >= MIN_IN_PLACE and placed[shown].mean() >= MIN_SHOWN_IN_PLACE
    return "partly" if enough and not goes_on else "no"
