"""Compares a frame with the last clear one: where nothing has changed, what was certain still is."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array
from kibitz.vision.base.light import log_levels
from kibitz.vision.base.sampling import halved
from kibitz.vision.mirror.bases import base_outlines
from kibitz.vision.mirror.cover import GLARE_LEVELS
from kibitz.vision.mirror.lines import share_lost
from kibitz.vision.mirror.marks import palest
from kibitz.vision.mirror.pieces import BASE, RADIUS_PX, Pieces
from kibitz.vision.mirror.pose import MARGIN_PX, SQUARE_PX, by_square
from kibitz.vision.mirror.signs import faintest_outlines, noise_in
from kibitz.vision.mirror.verdicts import Verdicts
from kibitz.vision.photo import Image

PLAIN_CHANGE = 15  # grey levels over the middle of a square, from which a new verdict needs no second look
PATCH_PX = 4  # of a view; two halvings take the noise out
SAME_PICTURE = 0.04  # log levels; less than the faintest piece changes anywhere on its square
SAME_THING = 0.15  # log levels; noise and a flickering lamp change less
CHANGED_MARGIN = 0.7  # of its length, that fingers and their shadows seldom reach
ENGULFED = 0.7  # of the lines round a square; a piece that leans in and one that leans out hide less
MIN_ENGULFED = 2  # squares


@dataclass(frozen=True, eq=False)
class ClearView:
    """The board as it last lay with no hand over it."""

    view: Image
    verdicts: Verdicts
    gain: Array  # [y, x]: the light on each square
    lines: Array  # those that showed, as `Lines` gives them

    def engulfed(self, view: Image, lines: Array) -> Array:
        """[y, x]: the squares that have lost their lines under something that is not white, as glare would be."""
        engulfed = share_lost(self.lines, lines) > ENGULFED
        if engulfed.any():
            engulfed &= by_square(palest(view))[:, :, ::4, ::4].max(axis=(2, 3)) < GLARE_LEVELS[1]
        return np.asarray(engulfed & (engulfed.sum() >= MIN_ENGULFED))

    def is_unshifted(self, view: Image) -> bool:
        """A shift by whole squares changes the margin at both ends of its way, and an arm only where it comes in."""
        changed, depth = self._change(view) > SAME_THING, MARGIN_PX // PATCH_PX + 1
        for rows in (changed, changed.swapaxes(0, 1)):
            if min(margin.any(axis=(0, 2)).mean() for margin in (rows[:depth], rows[-depth:])) > CHANGED_MARGIN:
                return False
        return True

    def under_hand(self, view: Image, engulfed: Array) -> Verdicts:
        return self.verdicts.allowing(engulfed | self._looks_different(view))

    def settling(self, view: Image, verdicts: Verdicts, hidden: Array, pieces: Pieces) -> Verdicts:
        """A piece that came, went or was replaced leaves an outline between the views. A change of light does not."""
        before = self.verdicts
        agreed = (verdicts.possible & before.possible).any(axis=0)
        middles = by_square(cv2.absdiff(view, self.view))[:, :, 8:-8:2, 8:-8:2]
        plainly_changed = middles.mean(axis=(2, 3, 4)) > PLAIN_CHANGE
        in_question = ~hidden & ~before.doubtful & (verdicts.doubtful | ~agreed & ~plainly_changed)
        if not in_question.any():
            return verdicts
        changed = in_question & self._looks_different(view)
        if changed.any():
            marks = pieces.backdrop(self.view).marks_on(view)
            changed &= base_outlines(marks, BASE * RADIUS_PX[0]).max(axis=2) > faintest_outlines(marks, noise_in(marks))
        unchanged = in_question & ~changed
        # Where the two frames contradict each other and nothing has changed, one of them is wrong.
        possible = np.where(unchanged, before.possible | verdicts.possible & ~agreed, verdicts.possible)
        return Verdicts(possible, np.where(unchanged, before.likeliest, verdicts.likeliest))

    def _looks_different(self, view: Image) -> Array:
        """[y, x]: whether anything on that square does."""
        margin, (ranks, files) = MARGIN_PX // PATCH_PX, self.verdicts.likeliest.shape
        changed = self._change(view)[margin:-margin, margin:-margin] > SAME_PICTURE
        return np.asarray(changed.reshape(ranks, SQUARE_PX // PATCH_PX, files, -1).any(axis=(1, 3)))

    def _change(self, view: Image) -> Array:
        """In log levels, for each patch and colour."""
        return cv2.absdiff(*(log_levels(halved(halved(one))) for one in (view, self.view)))
