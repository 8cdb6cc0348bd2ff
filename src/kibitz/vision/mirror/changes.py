"""Compares a frame with the last clear one: where nothing has changed, what was certain still is."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array
from kibitz.vision.base.light import log_levels
from kibitz.vision.base.sampling import halved
from kibitz.vision.mirror.lines import share_lost
from kibitz.vision.mirror.marks import Marks, palest
from kibitz.vision.mirror.pose import MARGIN_PX, SQUARE_PX, by_square
from kibitz.vision.mirror.squares import GLARE_LEVELS, judged
from kibitz.vision.mirror.verdicts import VACANT, Verdicts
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

    marks: Marks
    verdicts: Verdicts
    lines: Array  # those that showed, as `Lines` gives them

    @property
    def view(self) -> Image:
        return self.marks.views[1]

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

    def settling(self, view: Image, verdicts: Verdicts, hidden: Array, sides: Array, leans: Array) -> Verdicts:
        """With one view taken for the bare board, a piece that came or went shows in the other. New light does not."""
        before = self.verdicts
        agreed = (verdicts.possible & before.possible).any(axis=0)
        middles = by_square(cv2.absdiff(view, self.view))[:, :, 8:-8:2, 8:-8:2]
        plainly_changed = middles.mean(axis=(2, 3, 4)) > PLAIN_CHANGE
        in_question = ~hidden & ~before.doubtful & (verdicts.doubtful | ~agreed & ~plainly_changed)
        if not in_question.any():
            return verdicts
        changed = in_question & self._looks_different(view)
        was_vacant = before.likeliest == VACANT
        for squares, views in ((was_vacant, (self.view, view)), (~was_vacant, (view, self.view))):
            if (changed & squares).any():
                may_stand = judged(Marks.between(*views), sides, leans).verdicts.possible[:VACANT].any(axis=0)
                changed &= may_stand | ~squares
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
