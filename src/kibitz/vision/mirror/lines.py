"""The lines between the squares, which tell at little cost whether the board has moved and where a hand lies."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array
from kibitz.vision.base.light import log_levels
from kibitz.vision.mirror.pose import MARGIN_PX, SQUARE_PX
from kibitz.vision.photo import Image
from kibitz.vision.quantiles import ranked

PARTS = 4  # of a square's side, each judged by itself
MIN_PARTS = 6  # of the sixteen round a square
ACROSS_PX = np.arange(-3, 3)  # of a view, from a line
FAINTEST = 0.14  # the length of a profile, in log levels; a fainter line is not missed
SAME_SHAPE = 0.6  # correlation with the printed line
LEAST_LEFT = 0.15  # of a line's contrast, under a shadow or a sheen
MIN_SHOWN = 0.3  # of the lines of one way; an arm may hide the rest
IN_PLACE_PX = 0.6  # of a view, for three quarters of them; the comparison allows for a whole pixel


@dataclass(frozen=True, eq=False)
class SeenLines:
    shown: Array  # [side, y, x, part], where the sides of a square are top, bottom, left and right
    in_place: bool  # they lie as in the board's picture, as they also would after a shift by whole squares


class Lines:
    def __init__(self, bare: Image) -> None:
        self._ways = _Parallels(bare), _Parallels(cv2.transpose(bare))
        self.printed = self.seen_in(bare).shown

    def seen_in(self, view: Image) -> SeenLines:
        level, level_in_place = self._ways[0].seen_in(view)
        upright, upright_in_place = self._ways[1].seen_in(cv2.transpose(view))
        upright = upright.swapaxes(0, 1)
        shown = np.array([level[:-1], level[1:], upright[:, :-1], upright[:, 1:]])
        return SeenLines(shown, level_in_place and upright_in_place)


def share_lost(expected: Array, shown: Array) -> Array:
    """[y, x]: of the lines that are `expected` round that square; 0 where those are too few to go by."""
    count, lost = (one.sum(axis=(0, 3)) for one in (expected, expected & ~shown))
    return np.asarray(lost / np.maximum(count, 1) * (count > MIN_PARTS))


class _Parallels:
    """The level lines of a picture."""

    def __init__(self, bare: Image) -> None:
        self._printed = _profiles(bare)
        self._energy = _dot(self._printed, self._printed) + 1e-6
        slope = (_profiles(bare, 1) - _profiles(bare, -1)) / 2
        slope -= self._printed * (_dot(slope, self._printed) / self._energy)[:, None]
        self._to_slip = slope / (_dot(slope, slope) + 1e-6)[:, None]

    def seen_in(self, view: Image) -> tuple[Array, bool]:
        """[line, square, part]: whether it shows; and whether those that do are in place."""
        seen = _profiles(view)
        contrast = _dot(seen, self._printed) / self._energy
        least = np.maximum(SAME_SHAPE * np.sqrt(_dot(seen, seen) / self._energy), LEAST_LEFT)
        shown = (contrast > least) & (self._energy > FAINTEST**2)
        slips = np.abs(_dot(seen, self._to_slip)[shown]) / contrast[shown]
        in_place = shown.mean() > MIN_SHOWN and ranked(slips, 0.75) < IN_PLACE_PX
        return shown.reshape(len(view) // SQUARE_PX, -1, PARTS), bool(in_place)


def _profiles(view: Image, off_px: int = 0) -> Array:
    """[part, value]: the log colours across each part of each level line, less their mean."""
    rows = np.add.outer(ACROSS_PX + off_px, np.arange(MARGIN_PX, len(view), SQUARE_PX))
    strips = view[rows.ravel(), MARGIN_PX:-MARGIN_PX]
    parts = cv2.resize(strips, None, fx=PARTS / SQUARE_PX, fy=1, interpolation=cv2.INTER_AREA)
    across = log_levels(parts).reshape(len(ACROSS_PX), -1, 3)
    return np.asarray(np.concatenate(across - across.mean(axis=0), axis=1))


def _dot(one: Array, other: Array) -> Array:
    return np.asarray(np.einsum("pv,pv->p", one, other))
