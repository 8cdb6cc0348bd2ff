"""Upright pieces lean away from the camera's foot, over their neighbours.

Places are complex numbers here, x + iy in squares.
"""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from kibitz.vision.mirror.evidence import Evidence
from kibitz.vision.mirror.lattice import grid
from kibitz.vision.mirror.pose import MARGIN_PX, SQUARE_PX, by_square
from kibitz.vision.photo import Image

# Lengths are in squares.
MAX_HEIGHT = 1.8  # a chess king
MIN_HEIGHT = 0.6  # a pawn's body
HALF_WIDTH = 0.38  # of a piece that stands a little off the middle
MAX_RADIUS = 0.7  # of a wide base that stands far off the middle
TOP_DEPTH = 0.15  # how far a piece's top reaches past its axis
STEP = 0.06  # a leaning piece is followed in slices this thick
MIN_SOLID = 0.06  # share of a slice that shows a piece, even where it is all portrait within a thin frame
MIN_GAP = 4  # slices; a shorter gap may be the fringe between two squares
MIN_TRUST = 0.5  # only where a side's colour shows can its end be seen
BLUR_PX = 13  # the side of the patch round a piece's pixel in which it may disturb a line

_PIXELS = (grid(np.arange(SQUARE_PX), np.arange(SQUARE_PX)) + 0.5) / SQUARE_PX @ (1, 1j)
_ACROSS = 1j * np.linspace(-HALF_WIDTH, HALF_WIDTH, round(2 * HALF_WIDTH * SQUARE_PX))


@dataclass(frozen=True)
class Overhang:
    evidence: Evidence
    trust: Image  # [side, y, x]: colour's say on that square
    leans: Image  # [y, x]: where a point one square above the square's middle appears, from that middle

    def free(self, standing: Image) -> Image:
        """[y, x, row, column]: the pixels that no piece from another square may cover. `standing` is [side, y, x]."""
        free, files = np.ones(self.evidence.solid.shape, bool), self.leans.shape[1]
        for y, x in np.argwhere(standing.any(axis=0)).tolist():
            lean, foot = self.leans[y, x], complex(x + 0.5, y + 0.5)
            distances = np.arange(HALF_WIDTH, abs(lean) * MAX_HEIGHT + TOP_DEPTH, STEP)
            if not len(distances) or distances[-1] < 0.5 + STEP:
                continue
            bare, squares = self._slices(y, x, distances, standing[:, y, x])
            length = int(bare.argmax()) if bare.any() else len(distances)
            for other in set(squares[:length].flat) - {y * files + x}:
                other_y, other_x = divmod(other, files)
                along = (_PIXELS + complex(other_x, other_y) - foot) * abs(lean) / lean
                free[other_y, other_x] &= (abs(along.imag) > HALF_WIDTH) | (along.real > distances[length - 1] + STEP)
        return free

    def is_clear(self, y: int, x: int) -> bool:
        """Whether the bare board shows somewhere along the way that any piece on this square would lean."""
        distances = np.arange(-MIN_GAP * STEP, min(abs(self.leans[y, x]) * MIN_HEIGHT + TOP_DEPTH, 0.5), STEP)
        return bool(self._slices(y, x, distances, np.ones(2, bool))[0].any())

    def _slices(self, y: int, x: int, distances: Image, sides: Image) -> tuple[Image, Image]:
        """Whether a gap begins at each slice across the way of a piece, and the squares that it passes."""
        ranks, files = self.leans.shape
        places = complex(x + 0.5, y + 0.5) + np.exp(1j * np.angle(self.leans[y, x])) * (distances[:, None] + _ACROSS)
        ys, rows = np.divmod(np.clip(places.imag * SQUARE_PX, 0, ranks * SQUARE_PX - 1).astype(int), SQUARE_PX)
        xs, columns = np.divmod(np.clip(places.real * SQUARE_PX, 0, files * SQUARE_PX - 1).astype(int), SQUARE_PX)
        unseen = self.trust[sides].min(axis=0) < MIN_TRUST
        bare = (self.evidence.solid[ys, xs, rows, columns] | unseen[ys, xs]).mean(axis=1) < MIN_SOLID
        return np.convolve(bare, np.ones(MIN_GAP))[MIN_GAP - 1 :] == MIN_GAP, ys * files + xs


def footprints(standing: Image, evidence: Evidence, leans: Image) -> Image:
    """A mask of the view: what the pieces cover, going by their places and colours. `standing` is [side, y, x]."""
    covered = np.zeros(np.array(leans.shape) * SQUARE_PX + 2 * MARGIN_PX, np.uint8)
    for squares, pixels in zip(standing, evidence.bodies, strict=True):
        coloured, reached = np.zeros_like(covered), np.zeros_like(covered)
        by_square(coloured)[:] = pixels > 0.5
        for y, x in np.argwhere(squares):
            places = (complex(x + 0.5, y + 0.5) + np.array([0, MAX_HEIGHT]) * leans[y, x]) * SQUARE_PX
            foot, top = ((int(place.real) + MARGIN_PX, int(place.imag) + MARGIN_PX) for place in places)
            cv2.line(reached, foot, top, (1,), round(2 * (HALF_WIDTH + STEP) * SQUARE_PX))
            cv2.circle(reached, foot, round(MAX_RADIUS * SQUARE_PX), (1,), -1)
        covered |= reached & cv2.dilate(coloured, np.ones((BLUR_PX, BLUR_PX), np.uint8))
    return covered.astype(bool)
