"""Settles doubtful squares by the frame before: where nothing has changed, what was certain still is."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array
from kibitz.vision.mirror.bases import base_outlines
from kibitz.vision.mirror.pieces import BASE, RADIUS_PX, Pieces
from kibitz.vision.mirror.pose import by_square
from kibitz.vision.mirror.squares import faintest_outlines, noise_in
from kibitz.vision.mirror.verdicts import Verdicts
from kibitz.vision.photo import Image

PLAIN_CHANGE = 15  # grey levels over the middle of a square, from which a new verdict needs no second look


@dataclass(frozen=True, eq=False)
class ClearView:
    """The board as it last lay with no hand over it."""

    view: Image
    verdicts: Verdicts

    def settling(self, view: Image, verdicts: Verdicts, hidden: Array, pieces: Pieces) -> Verdicts:
        """A piece that came, went or was replaced leaves an outline between the views. A change of light does not."""
        before = self.verdicts
        agreed = (verdicts.possible & before.possible).any(axis=0)
        plainly_changed = (
            by_square(cv2.absdiff(view, self.view))[:, :, 8:-8:2, 8:-8:2].mean(axis=(2, 3, 4)) > PLAIN_CHANGE
        )
        in_question = ~hidden & ~before.doubtful & (verdicts.doubtful | ~agreed & ~plainly_changed)
        if not in_question.any():
            return verdicts
        marks = pieces.backdrop(self.view).marks_on(view)
        changed = base_outlines(marks, BASE * RADIUS_PX[0]).max(axis=2) > faintest_outlines(marks, noise_in(marks))
        unchanged = in_question & ~changed
        # Where the two frames contradict each other and nothing has changed, one of them is wrong.
        possible = np.where(unchanged, before.possible | verdicts.possible & ~agreed, verdicts.possible)
        return Verdicts(possible, np.where(unchanged, before.likeliest, verdicts.likeliest))
