"""Lays the board's picture over a mesh of squares, in every place and turn, to tell which of them are the board's."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from kibitz.vision.base.geometry import Array, Size, grid, lengths, shift, size_of
from kibitz.vision.base.light import brightness, evened, log_levels
from kibitz.vision.base.sampling import Pyramid, resized, sampled
from kibitz.vision.mirror.marks import SPREAD, soft_tones
from kibitz.vision.mirror.mesh import Mesh
from kibitz.vision.mirror.pose import MARGIN_PX, SQUARE_PX, Pose, in_view
from kibitz.vision.photo import Image
from kibitz.vision.quantiles import ranked

COARSE_PX = 8  # of a square, at which the whole picture is compared
BORDER_PX = 2  # of the margin there; beyond it may lie the table, which changes
FAINT_DETAIL = 24  # levels of an evened picture, a little over half of its usual detail
WINDOW = grid(*[np.linspace(-0.17, 0.17, 9)] * 2)  # squares about a corner of the squares; pieces mostly leave it free
ALIKE = (0.3, 0.8)  # correlations from which such a window begins to count, and counts fully
OTHER_COLOUR = 2 * SPREAD  # in tone; what a shadow or a sheen seldom makes of a square
RIVALS = 3  # places that are kept for each turn
MIN_LEAD = 0.25  # of one row's share of the fit, by which the board must beat itself shifted by a square
OTHER_TURN = 0.5  # of the best fit; loose taps make even a symmetric print fit one turn much better


@dataclass(frozen=True)
class Find:
    pose: Pose
    fit: float  # correlation with the picture
    certain: bool  # whether it can only lie here
    turns: tuple[int, ...]  # the quarter turns of the pose that the print leaves open
    shown: float = 0  # share of the squares' corners that are in place; one that is half alike counts half

    @property
    def score(self) -> float:
        return self.fit * self.shown


class _Rival(NamedTuple):
    fit: float
    turn: int
    place: tuple[Size, float, float]  # its size in that turn, and its first corner


class Placer:
    def __init__(self, picture: Image, taught: Pose) -> None:
        shrink, (width, height) = SQUARE_PX // COARSE_PX, size_of(picture)
        cut = MARGIN_PX // shrink - BORDER_PX
        coarse = _coarse(resized(picture, (width // shrink, height // shrink)))[cut:-cut, cut:-cut]
        coarse = (coarse - coarse.mean()) / (np.square(coarse).sum() + 1)
        windows = sampled(picture, in_view(taught.nodes[:, :, None, None] + WINDOW))
        self._size = taught.size
        self._pictures = [np.rot90(coarse, -turn).copy() for turn in range(4)]
        turned = [np.rot90(np.rot90(windows, -turn), -turn, (2, 3)).copy() for turn in range(4)]
        self._corners, self._colours = list(map(_at_unit_length, turned)), list(map(_corner_colours, turned))

    def anywhere(self, frame: Pyramid, mesh: Mesh, reach: int) -> Find:
        """Within `reach` squares of the origin of a mesh that has only the right turn and size."""
        table = _table(frame, mesh, reach)
        fits = [cv2.matchTemplate(table, picture, cv2.TM_CCORR) for picture in self._pictures]
        return self._best(mesh, self._rivals(fits, BORDER_PX / COARSE_PX - reach, 1 / COARSE_PX), None)

    def on_squares(self, frame: Pyramid, mesh: Mesh, reach: int, last: Pose | None) -> Find:
        """On a mesh whose squares are exact. Where an arm leaves two places open, the `last` one counts.

        The squares' corners count as much as the whole picture, against which rows of pieces tell.
        """
        table, fits = _table(frame, mesh, reach), []
        nodes = grid(*[np.arange(1.0 - reach, reach)] * 2)
        pixels = mesh.pixels(nodes)
        sides = np.stack([np.gradient(pixels, axis=1), np.gradient(pixels, axis=0)], axis=2)  # [y, x, across or down]
        windows = pixels[:, :, None, None] + WINDOW @ sides[:, :, None]
        shown = frame.sampled(windows, SQUARE_PX / max(float(lengths(sides).mean()), 1))
        seen, colours, first = _at_unit_length(shown), _corner_colours(shown), COARSE_PX - BORDER_PX
        for picture, corners in zip(self._pictures, self._corners, strict=True):
            laid = sliding_window_view(table, picture.shape)[first::COARSE_PX, first::COARSE_PX]
            alike = np.einsum("tlrcyx,yxrc->tlyx", sliding_window_view(seen, corners.shape[:2], (0, 1)), corners)
            by_corners = np.clip((alike - ALIKE[0]) / (ALIKE[1] - ALIKE[0]), 0, 1).mean(axis=(2, 3))
            fits.append((np.einsum("tlyx,yx->tl", laid, picture) + by_corners) / 2)
        rivals = self._rivals(fits, 1 - reach, 1)
        # A border's edge passes for a line, but the table beyond it seldom has the colours of a row of squares.
        shares = [self._share_in_colour(colours, rival, 1 - reach) for rival in rivals]
        best_share = max(shares)
        rivals = [one._replace(fit=one.fit * share / best_share) for one, share in zip(rivals, shares, strict=True)]
        return self._best(mesh, rivals, last)

    def _share_in_colour(self, colours: Array, rival: _Rival, first: int) -> float:
        (files, ranks), x, y = rival.place
        left, top = round(x) - first, round(y) - first
        off = (colours[2 * top :, 2 * left :][: 2 * ranks, : 2 * files] - self._colours[rival.turn]).reshape(-1, 3)
        return float(np.mean(1 / (1 + lengths((off - ranked(off, axis=0)) / OTHER_COLOUR) ** 4)))

    def _rivals(self, fits: list[Array], first: float, step: float) -> list[_Rival]:
        """`fits` has [top, left] for each turn, from the place `first` on in that `step`."""
        rivals = []
        for turn, laid in enumerate(fits):
            size = self._size[::-1] if turn % 2 else self._size
            for index in np.argsort(-laid, axis=None)[:RIVALS] if step == 1 else [laid.argmax()]:
                top, left = divmod(int(index), laid.shape[1])
                rivals.append(_Rival(float(laid[top, left]), turn, (size, first + step * left, first + step * top)))
        return rivals

    def _best(self, mesh: Mesh, rivals: list[_Rival], last: Pose | None) -> Find:
        rivals = sorted(rivals, reverse=True)

        def pose_of(rival: _Rival) -> Pose:
            size, x, y = rival.place
            return Pose(mesh.renumbered(shift(x, y)), size).turned(rival.turn)

        close = [rivals[0], *(one for one in rivals if one.fit >= rivals[0].fit * (1 - MIN_LEAD / max(self._size)))]
        if last and len({one.place for one in close}) > 1:
            close = [one for one in close if pose_of(one).lies_at(last.corners)] or close
        best = close[0]
        others = [one for one in rivals if one.place == best.place and one.fit >= OTHER_TURN * best.fit]
        turns = tuple((one.turn - best.turn) % 4 for one in others or [best])
        return Find(pose_of(best), best.fit, len({one.place for one in close}) == 1, turns)


def _table(frame: Pyramid, mesh: Mesh, reach: int) -> Array:
    to_places = shift(-reach, -reach) @ np.diag([1 / COARSE_PX, 1 / COARSE_PX, 1]) @ shift(0.5, 0.5)
    return _coarse(frame.straightened(mesh.homography @ to_places, (2 * reach * COARSE_PX,) * 2))


def _coarse(picture: Image) -> Array:
    """Strong detail counts no more than faint, or pieces would drown thin lines."""
    return np.asarray(np.clip(evened(picture, COARSE_PX - 1).astype(np.float32) - 128, -FAINT_DETAIL, FAINT_DETAIL))


def _corner_colours(windows: Array) -> Array:
    """From colours [y, x, row, column] about the squares' corners to tones [2 * y, 2 * x] just inside each square."""
    quarters = windows[:, :, 1::6, 1::6].swapaxes(1, 2)
    return soft_tones(quarters.reshape(2 * len(windows), -1, 3)[1:-1, 1:-1].copy())


def _at_unit_length(windows: Array) -> Array:
    """From colours [y, x, row, column] to their brightness, with no mean in each window. A blank one stays short."""
    values = log_levels(brightness(windows.reshape(-1, WINDOW.shape[0] ** 2, 3)))
    values = values - values.mean(axis=1, keepdims=True)
    return np.asarray(values / (lengths(values)[:, None] + 0.05)).reshape(windows.shape[:4])
