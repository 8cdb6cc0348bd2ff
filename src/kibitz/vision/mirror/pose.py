"""Where the board lies in a frame, the view of it from straight above, and where the camera hangs."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import cv2
import numpy as np
from numpy.typing import ArrayLike

from kibitz.vision.base.geometry import Array, Size, area_of, as_quad, distances, grid, pose_between
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.mirror.mesh import UNIT_SQUARE, Mesh
from kibitz.vision.photo import Image, Point, Quad

SQUARE_PX = 32  # in the view; the base of a small pawn is still 14 pixels wide
MARGIN_PX = SQUARE_PX // 2  # of the view, round the squares: the border's print, and what leans over it
SAME_PLACE = 0.45  # squares; corners that lie closer than this are the same corners
USUAL_FOCAL = 0.9  # of the frame's long side; Pi cameras, webcams and phones lie between 0.6 and 1.4
FOCAL_DOUBT = 0.03  # skew and stretch of the squares that is worth a focal length e times the usual

SQUARES = (slice(MARGIN_PX, -MARGIN_PX),) * 2  # the part of a view that is not margin


@dataclass(frozen=True, eq=False)
class Pose:
    """Once the ends are known, x runs along the files from a, and y along the ranks from the last."""

    mesh: Mesh
    size: Size  # in squares

    @classmethod
    def at(cls, corners: ArrayLike, size: Size) -> Pose:
        return cls(Mesh(pose_between(UNIT_SQUARE * size, corners)), size)

    @cached_property
    def corners(self) -> Quad:
        return as_quad(self.mesh.pixels(UNIT_SQUARE * self.size))

    @cached_property
    def pitch(self) -> float:
        """A square's side in the frame's pixels."""
        return math.sqrt(abs(area_of(self.corners)) / math.prod(self.size))

    @cached_property
    def nodes(self) -> Array:
        """[y, x]: the places of the squares' corners."""
        return grid(np.arange(self.size[0] + 1.0), np.arange(self.size[1] + 1.0))

    @cached_property
    def middles(self) -> Array:
        return np.asarray(self.nodes[1:, 1:] - 0.5)

    def turned(self, quarters: int) -> Pose:
        """The same place, counted from a later corner. Its view is this one's after `np.rot90`."""
        if not quarters:
            return self
        width, height = self.size
        mesh = self.mesh.renumbered(np.array([[0, -1, width], [1, 0, 0], [0, 0, 1]]))
        return Pose(mesh, (height, width)).turned(quarters - 1)

    def counted_from(self, corner: Point) -> Pose:
        return self.turned(min(range(4), key=lambda turn: math.dist(self.corners[turn], corner)))

    def lies_at(self, corners: ArrayLike) -> bool:
        apart = distances(np.array(self.corners), np.asarray(corners))
        return bool(apart.min(axis=1).max() < SAME_PLACE * self.pitch)

    def view(self, frame: Pyramid) -> Image:
        """The board from straight above, with its margin."""
        return frame.sampled(self._view_points, SQUARE_PX / self.pitch)

    def in_frame(self, frame: Pyramid) -> Array:
        """A mask of the view at half its size."""
        return frame.holds(self._view_points[::2, ::2], self.pitch / 16)

    def patch(self, frame: Pyramid, middle: Array, side_px: int, square_px: int) -> Image:
        """A part of the table from straight above."""
        corners = self.mesh.pixels(middle + (UNIT_SQUARE - 0.5) * side_px / square_px)
        return frame.straightened(pose_between(UNIT_SQUARE * side_px - 0.5, corners), (side_px, side_px))

    def leans(self, frame: Pyramid) -> Array:
        """[y, x]: where a point one square above that square's middle appears, from that middle, in squares."""
        camera = _camera(self, *frame.size)
        return np.asarray((self.middles - camera[:2]) / max(abs(camera[2]) - 1, 1))

    @cached_property
    def _view_points(self) -> Array:
        """Exact at every half square, and interpolated between."""
        step = SQUARE_PX // 2
        xs, ys = (np.arange(-1.5, 2 * side + 2) / 2 for side in self.size)
        exact = self.mesh.pixels(grid(xs, ys)).astype(np.float32)
        return cv2.resize(exact, None, fx=step, fy=step)[step:-step, step:-step].copy()


@lru_cache(maxsize=1)  # the board keeps its pose from frame to frame
def _camera(pose: Pose, width: int, height: int) -> Array:
    """Where it hangs, in squares."""
    centred = np.array([[1, 0, -width / 2], [0, 1, -height / 2], [0, 0, 1]]) @ pose.mesh.homography
    focals = USUAL_FOCAL * max(width, height) * np.exp(strays := np.linspace(-0.7, 0.9, 17))
    rays = centred / np.stack([focals, focals, np.ones_like(focals)], axis=1)[:, :, None]
    # With the right focal length the board's axes are equally long and at right angles.
    across, down = (np.linalg.norm(rays[:, :, axis], axis=1) for axis in (0, 1))
    skew = (rays[:, :, 0] * rays[:, :, 1]).sum(axis=1) / (across * down)
    best = np.argmin(skew**2 + np.log(across / down) ** 2 + (FOCAL_DOUBT * strays) ** 2)
    x, y, origin = rays[best].T / np.sqrt(across[best] * down[best])
    return np.linalg.solve(np.stack([x, y, np.cross(x, y)], axis=1), -origin)


def by_square(view: Array) -> Array:
    """[y, x, row, column]: each square's pixels of a view."""
    board = view[SQUARES]
    ranks, files = board.shape[0] // SQUARE_PX, board.shape[1] // SQUARE_PX
    return board.reshape(ranks, SQUARE_PX, files, SQUARE_PX, *board.shape[2:]).swapaxes(1, 2)


def in_view(places: Array) -> Array:
    """From places, in squares, to a view's pixels."""
    return np.asarray(places * SQUARE_PX + (MARGIN_PX - 0.5), np.float32)
