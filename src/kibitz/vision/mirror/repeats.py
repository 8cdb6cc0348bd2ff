"""Finds the turn and the size of a board's squares from how its edges repeat, whatever is printed on it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array, Size, directions, grid, shift
from kibitz.vision.base.light import log_levels
from kibitz.vision.base.sampling import Pyramid, sampled
from kibitz.vision.mirror.mesh import Mesh

SQUARE_PX = 16  # at which the table is searched
ZOOMS = np.geomspace(0.72, 1.38, 45)  # of the expected size; at √2 a square's diagonal would pass for its side
TURNS = np.radians(np.arange(-45, 45))
GUESSES = 2  # the diagonals between ornaments may repeat better than the squares
MIN_REPEAT = 0.06  # of the likeness with no shift; grain and clutter mostly give less
STRONG_EDGE = 0.1  # log brightness a pixel; stronger edges count no more, so that pieces do not drown thin lines

_STEPS = np.array([(1, 0), (0, 1), (1, 1), (1, -1), (2, 0), (0, 2)])  # in squares, at which the print repeats


class Repeat(NamedTuple):
    mesh: Mesh
    is_plain: bool


def repeating(frame: Pyramid, table: Array, size: Size) -> Iterator[Repeat]:
    """Squares that may be turned and sized as those in the frame, at any place. The likeliest come first.

    `table` is the pose of a plane on which the board lies about flat, with squares of about one unit. It is searched
    over `size` squares about its origin.
    """
    width, height = (side * SQUARE_PX for side in size)
    middle = np.array([width // 2, height // 2])
    pose = table @ np.diag([1 / SQUARE_PX, 1 / SQUARE_PX, 1]) @ shift(*-middle)
    likeness = _self_likeness(_edges(frame.straightened(pose, (width, height))))
    no_shift = np.array(likeness.shape[::-1]) // 2

    across = SQUARE_PX * ZOOMS[:, None, None] * directions(TURNS)  # [zoom, turn]
    sides = np.stack([across, across[..., ::-1] * (-1, 1)], axis=-2).reshape(-1, 2, 2)  # [guess, across or down]
    repeats = sampled(likeness, no_shift + _STEPS @ sides).mean(axis=1)
    nudges = grid(*[np.linspace(-1, 1, 9)] * 2).reshape(-1, 2)
    for peak in _peaks(repeats.reshape(len(ZOOMS), len(TURNS)))[:GUESSES]:
        for side in sides[peak]:  # a camera that has been moved shortens one side more than the other
            side += nudges[sampled(likeness, no_shift + (side + nudges)[:, None] * [[1], [2]]).sum(axis=1).argmax()]
        to_plane = np.eye(3)
        to_plane[:2] = np.c_[sides[peak].T, middle]
        yield Repeat(Mesh(pose @ to_plane), bool(repeats[peak] > MIN_REPEAT * likeness.max()))


def _peaks(repeats: Array) -> Array:
    """The flat indexes in [zoom, turn], highest first. The last turn lies next to the first."""
    highest_near = cv2.dilate(np.tile(repeats, 3), np.ones((11, 11), np.uint8))[:, len(TURNS) : -len(TURNS)]
    peaks = np.flatnonzero(repeats == highest_near)
    return peaks[np.argsort(-repeats.flat[peaks], kind="stable")]


def _edges(picture: Array) -> Array:
    logs = log_levels(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY))
    slopes = cv2.magnitude(*(cv2.Sobel(logs, cv2.CV_32F, *order, scale=1 / 8) for order in ((1, 0), (0, 1))))
    edges = slopes / (slopes + STRONG_EDGE)
    return np.asarray(edges - cv2.blur(edges, (SQUARE_PX // 2 + 1,) * 2))


def _self_likeness(edges: Array) -> Array:
    """How like itself the picture is after each shift. No shift is in the middle."""
    beyond = 3 * SQUARE_PX  # or else what leaves at one side would come in at the other
    rows, columns = (cv2.getOptimalDFTSize(side + beyond) - side for side in edges.shape)
    spectrum = cv2.dft(np.pad(edges, ((0, rows), (0, columns))))
    power = cv2.mulSpectrums(spectrum, spectrum, 0, conjB=True)
    return np.asarray(np.fft.fftshift(cv2.idft(power, flags=cv2.DFT_REAL_OUTPUT | cv2.DFT_SCALE)))
