"""Tells gold's end of the board from blue's. A checkered board looks the same from both, or nearly."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array
from kibitz.vision.base.light import log_levels
from kibitz.vision.mirror.pose import MARGIN_PX, SQUARE_PX, Pose
from kibitz.vision.photo import Image

MAX_TURN = np.radians(60)  # a board turned further since it was last seen could have gone either way
# These five are in standard deviations of what chance would give.
SET_UP = 4.3  # the sides stand apart as they do only near the start of a game
APART = 3.0  # they stand apart clearly
SAME_PRINT = 3.3  # print and grain fit one way better than any other
TURNED = 4.5  # print and pieces together speak against the way that it lay; labels alike from both ends give less
PERHAPS_TURNED = 2.2
PRINT_BLURS_PX = (1.0, 2.5)  # the sizes of detail that are compared
RIM_PX = 6  # of each square, where the lines between the squares drown the print
BORDER_PX = 13  # of the margin; beyond it lies the table
FAINT = 0.004  # detail in log levels below which a square counts as blank


def bearing(pose: Pose) -> float:
    """The direction in the frame from gold's end to blue's."""
    corners = np.array(pose.corners) @ (1, 1j)
    return float(np.angle(corners[:2].sum() - corners[2:].sum()))


@dataclass(frozen=True)
class Ends:
    bearing: float  # as taught
    details: Array  # of the taught view; blank under pieces
    towards_gold: Array  # the unit (y, x) from blue's start squares to gold's
    has_print: bool  # its bare photo was taught; otherwise its details are only grain

    @classmethod
    def learnt(cls, pose: Pose, view: Image, hidden: Array, standing: Array) -> Ends:
        details = _details(view)
        details[1:-1, 1:-1][hidden] = 0
        gap = np.argwhere(standing[0]).mean(axis=0) - np.argwhere(standing[1]).mean(axis=0)
        return cls(bearing(pose), details, gap / max(float(np.linalg.norm(gap)), 1), not hidden.any())

    def nearest(self, poses: Sequence[Pose], last_bearing: float | None) -> tuple[int, bool]:
        """Which pose is turned least, and whether that is little enough to go by."""
        since = self.bearing if last_bearing is None else last_bearing
        turns = [abs(np.angle(np.exp(1j * (bearing(pose) - since)))) for pose in poses]
        return int(np.argmin(turns)), min(turns) < MAX_TURN

    def quarter_turns(
        self, options: Sequence[int], view: Image, standing: Array, near: bool, followed: bool
    ) -> int | None:
        """By how many of the `options` a view must be turned so that gold's end is at the bottom; None if unclear.

        It is `near` if it lies much as it was taught or, where the board is being `followed`, as it last lay.
        """
        if len(options) == 1:
            return options[0]
        apart = {turn: self._apart(np.rot90(standing, turn, axes=(1, 2))) for turn in options}
        by_pieces = max(options, key=apart.__getitem__)
        if apart[by_pieces] > SET_UP:
            return by_pieces
        if near and followed:
            return 0
        by_print, lead = self._by_print(options, view, standing[0] | standing[1])
        if not near:
            return by_print if lead > SAME_PRINT else by_pieces if apart[by_pieces] > APART else None
        turned = lead + apart[by_print] / 2 if by_print else 0
        if turned > TURNED:
            return by_print
        print_says_unturned = not by_print and lead > SAME_PRINT
        if by_pieces and apart[by_pieces] > APART:
            # Players set a plain checkering up from either end, whatever its grain.
            return None if print_says_unturned and self.has_print else by_pieces
        pieces_hint_at_turn = by_pieces and apart[by_pieces] > PERHAPS_TURNED and not print_says_unturned
        return None if turned > PERHAPS_TURNED or pieces_hint_at_turn else 0

    def _apart(self, standing: Array) -> float:
        """How much further towards gold's end gold stands than blue."""
        if not standing.any(axis=(1, 2)).all():
            return 0
        gold, blue = (np.argwhere(side) @ self.towards_gold for side in standing)
        spread = np.std(np.argwhere(np.ones_like(standing[0])) @ self.towards_gold) + 1e-6
        return float((gold.mean() - blue.mean()) / (spread * np.sqrt(1 / len(gold) + 1 / len(blue))))

    def _by_print(self, options: Sequence[int], view: Image, hidden: Array) -> tuple[int, float]:
        """The turn that fits best, and its lead over the next."""
        details = _details(view)
        details[1:-1, 1:-1][hidden] = 0
        fits = {
            turn: (np.rot90(np.rot90(details, turn), turn, axes=(2, 3)) * self.details).sum(axis=(2, 3))
            for turn in options
        }
        best = max(options, key=lambda turn: fits[turn].sum())
        leads = [fits[best] - fits[turn] for turn in options if turn != best]
        return best, min(float(lead.sum() / (np.linalg.norm(lead) + 1e-6)) for lead in leads)


def _details(view: Image) -> Array:
    """[y, x, row, column]: the fine print of each square, and of the margin round them, at no more than unit length."""
    levels = log_levels(cv2.cvtColor(view, cv2.COLOR_BGR2GRAY))
    fine, coarse = (cv2.GaussianBlur(levels, (0, 0), blur) for blur in PRINT_BLURS_PX)
    board = (slice(MARGIN_PX - BORDER_PX, BORDER_PX - MARGIN_PX),) * 2
    detail = np.pad((fine - coarse)[board], SQUARE_PX - BORDER_PX)
    squares = detail.reshape(len(detail) // SQUARE_PX, SQUARE_PX, -1, SQUARE_PX).swapaxes(1, 2)
    squares = squares[:, :, RIM_PX:-RIM_PX, RIM_PX:-RIM_PX]
    # What is the same all along a row or a column is a line, and those look alike from both ends.
    squares = squares - squares.mean(axis=2, keepdims=True)
    squares -= squares.mean(axis=3, keepdims=True)
    length = np.linalg.norm(squares, axis=(2, 3), keepdims=True)
    return np.asarray(squares / np.maximum(length, FAINT * squares.shape[-1]))
