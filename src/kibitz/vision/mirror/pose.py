"""Where the board lies in a frame, the view of it from straight above, and where the camera hangs."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import cast

import cv2
import numpy as np

from kibitz.vision.mirror.crossings import sampled
from kibitz.vision.mirror.lattice import UNIT_SQUARE, Lattice, grid, projected
from kibitz.vision.photo import Image, Point, Quad

Size = tuple[int, int]  # squares along x and y

SQUARE_PX = 32  # in the view; the base of a small pawn is still 14 pixels wide
MARGIN_PX = SQUARE_PX  # of the view, round the squares: the border's print, and what leans over it
MESH_PX = 8  # the view is mapped exactly at this spacing, and interpolated between
SAME_PLACE = 0.45  # squares; corners that lie closer than this are the same corners
USUAL_FOCAL = 0.9  # of the frame's long side; Pi cameras, webcams and phones lie between 0.6 and 1.4
FOCAL_DOUBT = 0.03  # skew and stretch of the squares that is worth a focal length e times the usual


@dataclass(frozen=True, eq=False)
class Pose:
    """Once the ends are known, x runs along the files from a, and y along the ranks from the last."""

    lattice: Lattice
    size: Size
    first_light: bool  # the square at (0, 0)

    @cached_property
    def corners(self) -> Quad:
        corners = self.lattice.pixels(UNIT_SQUARE * self.size)
        return cast(Quad, tuple((round(float(x), 1), round(float(y), 1)) for x, y in corners))

    @cached_property
    def pitch(self) -> float:
        """A square's side in the frame's pixels."""
        return side_length(self.corners, self.size)

    @cached_property
    def light(self) -> Image:
        """[y, x]: whether that square is a light one."""
        return np.asarray(np.indices(self.size[::-1]).sum(axis=0) % 2 != self.first_light)

    def turns(self) -> list[Pose]:
        """The same place, counted from each corner in turn."""
        poses = [self]
        for _ in range(3):
            width, height = poses[-1].size
            lattice = poses[-1].lattice.renumbered(np.array([[0, -1, width], [1, 0, 0], [0, 0, 1]]))
            poses.append(Pose(lattice, (height, width), poses[-1].first_light == (width % 2 == 1)))
        return poses

    def counted_from(self, corner: Point) -> Pose:
        return min(self.turns(), key=lambda pose: math.dist(pose.corners[0], corner))

    def is_like(self, other: Pose) -> bool:
        return (self.size, self.first_light) == (other.size, other.first_light)

    def lies_at(self, corners: Quad) -> bool:
        apart = np.linalg.norm(np.array(self.corners)[:, None] - np.array(corners), axis=2)
        return bool(apart.min(axis=1).max() < SAME_PLACE * self.pitch)

    def view(self, frame: Image) -> Image:
        """The board from straight above, with its margin."""
        margin = MARGIN_PX / SQUARE_PX
        return self.patch(frame, np.full(2, -margin), np.add(self.size, 2 * margin), SQUARE_PX)

    def patch(self, frame: Image, corner: Image, extent: Image, square_px: int) -> Image:
        """A part of the table from straight above; `corner` and `extent` are in squares."""
        part, shrink, points = _warp(self, frame.shape[1::-1], tuple(corner), tuple(extent), square_px)
        return sampled(reduced(frame[part], shrink), points)

    def in_frame(self, frame: Image, places: Image) -> Image:
        pixels = self.lattice.pixels(places)
        return np.asarray(((pixels >= 0) & (pixels < frame.shape[1::-1])).all(axis=-1))

    @cached_property
    def middles(self) -> Image:
        return grid(np.arange(self.size[0]), np.arange(self.size[1])) + 0.5

    def leans(self, frame: Image) -> Image:
        """[y, x]: where a point one square above that square's middle appears from it, as x + iy."""
        camera = _camera(self, *frame.shape[1::-1])
        return np.asarray((self.middles - camera[:2]) @ (1, 1j) / max(abs(camera[2]) - 1, 1))

    def place(self, point: Point) -> Image:
        """Where a pixel lies, in squares."""
        inverse, pixel = np.linalg.inv(self.lattice.homography), np.array([point], float)
        rough = projected(inverse, pixel)
        return np.ravel(2 * rough - projected(inverse, self.lattice.pixels(rough)))


@lru_cache(maxsize=2)  # the board and the spot, in the same places from frame to frame
def _warp(pose: Pose, size: Size, corner: Point, extent: Point, square_px: int) -> tuple[tuple[slice, ...], int, Image]:
    """The part of the frame that a patch lies in, how much to shrink that, and where to sample it then."""
    xs, ys = (
        start + (np.arange(-1, round(length * square_px / MESH_PX) + 1) + 0.5) * MESH_PX / square_px
        for start, length in zip(corner, extent, strict=True)
    )
    shrink = 2 ** int(math.log2(max(1, pose.pitch / square_px)))  # OpenCV halves several times as fast
    mesh = ((pose.lattice.pixels(grid(xs, ys)) + 0.5) / shrink - 0.5).astype(np.float32)
    last = np.array(size) // shrink - 1
    left, top = low = np.clip(mesh.min(axis=(0, 1)), 0, last).astype(int)
    right, bottom = np.clip(mesh.max(axis=(0, 1)) + 1, 0, last).astype(int) + 1
    points = cv2.resize(mesh - low.astype(np.float32), None, fx=MESH_PX, fy=MESH_PX)[MESH_PX:-MESH_PX, MESH_PX:-MESH_PX]
    return np.s_[top * shrink : bottom * shrink, left * shrink : right * shrink], shrink, points.copy()


@lru_cache(maxsize=1)
def _camera(pose: Pose, width: int, height: int) -> Image:
    """Where it hangs, in squares."""
    centred = np.array([[1, 0, -width / 2], [0, 1, -height / 2], [0, 0, 1]]) @ pose.lattice.homography
    focals = USUAL_FOCAL * max(width, height) * np.exp(strays := np.linspace(-0.7, 0.9, 17))
    rays = centred / np.stack([focals, focals, np.ones_like(focals)], axis=1)[:, :, None]
    # With the right focal length the board's axes are equally long and at right angles.
    across, down = (np.linalg.norm(rays[:, :, axis], axis=1) for axis in (0, 1))
    skew = (rays[:, :, 0] * rays[:, :, 1]).sum(axis=1) / (across * down)
    best = np.argmin(skew**2 + np.log(across / down) ** 2 + (FOCAL_DOUBT * strays) ** 2)
    x, y, origin = rays[best].T / np.sqrt(across[best] * down[best])
    return np.linalg.solve(np.stack([x, y, np.cross(x, y)], axis=1), -origin)


def side_length(corners: Quad, size: Size) -> float:
    return float(np.sqrt(cv2.contourArea(np.array(corners, np.float32)) / (size[0] * size[1])))


def reduced(image: Image, shrink: int) -> Image:
    if shrink == 1:
        return image
    if shrink > 2 and shrink % 2 == 0:
        return reduced(reduced(image, 2), shrink // 2)
    height, width = image.shape[0] // shrink, image.shape[1] // shrink
    return cv2.resize(image[: height * shrink, : width * shrink], (width, height), interpolation=cv2.INTER_AREA)


def by_square(view: Image) -> Image:
    """[y, x]: that square's pixels of a view."""
    board = view[MARGIN_PX:-MARGIN_PX, MARGIN_PX:-MARGIN_PX]
    ranks, files = board.shape[0] // SQUARE_PX, board.shape[1] // SQUARE_PX
    return board.reshape(ranks, SQUARE_PX, files, SQUARE_PX, *board.shape[2:]).swapaxes(1, 2)


def over_view(squares: Image) -> Image:
    """A mask of the view from one of the squares. The margin goes with the outer squares."""
    padded = np.pad(squares, MARGIN_PX // SQUARE_PX, mode="edge")
    return np.asarray(padded.repeat(SQUARE_PX, axis=1).repeat(SQUARE_PX, axis=0))
