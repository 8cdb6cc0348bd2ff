"""Upright pieces lean away from the camera's foot, over their neighbours.

Places are complex numbers here, x + iy in squares.
"""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from kibitz.vision.mirror.crossings import sampled
from kibitz.vision.mirror.evidence import FOREIGN, TINGED, UNFRINGED, Evidence
from kibitz.vision.mirror.lattice import grid
from kibitz.vision.mirror.pose import MARGIN_PX, SQUARE_PX, by_square
from kibitz.vision.mirror.tones import FACETS, SHADE, Surface, tones_of_picture, unlikeness
from kibitz.vision.photo import Image

# Lengths are in squares.
MAX_HEIGHT = 1.8  # a chess king
MIN_HEIGHT = 0.6  # a pawn's body
HALF_WIDTH = 0.38  # of a piece that stands a little off the middle
MAX_RADIUS = 0.7  # of a wide base that stands far off the middle
TOP_DEPTH = 0.15  # how far a piece's top reaches past its axis
SLAB_HEIGHT, SLAB_DEPTH = 1.5, 0.5  # of a flat figure, which may be turned along its lean and stand off the middle
MAX_EDGE_ON = 0.45  # share of a slice that such a figure fills; a base fills more
STEP = 0.06  # a leaning piece is followed in slices this thick
MIN_REACH = HALF_WIDTH + 3 * STEP  # a piece that reaches less far stays on its own square
MIN_SOLID = 0.06  # share of a slice that shows a piece, even where it is all portrait within a thin frame
MIN_GAP = 4  # slices; a shorter gap may be the fringe between two squares
MIN_TRUST = 0.5  # only where a side's colour shows can its end be seen
MIN_JUT = 0.025  # squares of area: a third of a pawn's head
MARGIN_SHIFTS = (-1.5, -0.5, 0.5, 1.5)  # along an edge, to where the margin shows between leaning pieces
BLUR_PX = 13  # the side of the patch round a piece's pixel in which it may disturb a line
PORTRAIT_PX = 23  # the widest gap between the two sides of a piece's frame

_PIXELS = (grid(np.arange(SQUARE_PX), np.arange(SQUARE_PX)) + 0.5) / SQUARE_PX @ (1, 1j)
_ACROSS = 1j * np.linspace(-HALF_WIDTH, HALF_WIDTH, round(2 * HALF_WIDTH * SQUARE_PX))


@dataclass(frozen=True)
class Overhang:
    evidence: Evidence
    trust: Image  # [side, y, x]: colour's say on that square
    leans: Image  # [y, x]: where a point one square above the square's middle appears, from that middle

    def free(self, standing: Image) -> Image:
        """[y, x, row, column]: the pixels that no piece from another square may cover. `standing` is [side, y, x]."""
        free, reaches = np.ones(self.evidence.solid.shape, bool), _reach(self.leans)
        ys, xs = np.nonzero(standing.any(axis=0) & (reaches > MIN_REACH))
        if not len(ys):
            return free
        leans, reaches = self.leans[ys, xs], reaches[ys, xs]
        distances = np.arange(HALF_WIDTH, reaches.max(), STEP)
        within = distances < reaches[:, None]  # [piece, slice]
        solid, squares = self._slices(ys, xs, distances, standing[:, ys, xs])
        based = (distances > abs(leans[:, None]) * MAX_HEIGHT + TOP_DEPTH) & (solid > MAX_EDGE_ON)
        followed = np.logical_and.accumulate(within & ~based & ~_gaps(np.where(within, solid, 1)), axis=1)
        passed = np.zeros((len(ys), *self.leans.shape), bool)
        passed.reshape(len(ys), -1)[np.nonzero(followed)[0][:, None], squares[followed]] = True
        passed[np.arange(len(ys)), ys, xs] = False
        ends = HALF_WIDTH + STEP * followed.sum(axis=1)
        for piece, y, x in np.argwhere(passed).tolist():
            along = (_PIXELS + complex(x - xs[piece] - 0.5, y - ys[piece] - 0.5)) * (abs(leans[piece]) / leans[piece])
            free[y, x] &= (abs(along.imag) > HALF_WIDTH) | (along.real > ends[piece])
        return free

    def is_clear(self, y: int, x: int) -> bool:
        """Whether the bare board shows somewhere along the way that any piece on this square would lean."""
        return bool(_gaps(self._own_slices(y, x)).any())

    def has_no_base(self, y: int, x: int) -> bool:
        """Whether it is clear, and all that shows along that way is as narrow as a neighbour seen edge on."""
        return bool(self._own_slices(y, x).max() < MAX_EDGE_ON) and self.is_clear(y, x)

    def _own_slices(self, y: int, x: int) -> Image:
        distances = np.arange(-MIN_GAP * STEP, min(abs(self.leans[y, x]) * MIN_HEIGHT + TOP_DEPTH, 0.5), STEP)
        return np.asarray(self._slices(np.array([y]), np.array([x]), distances, np.ones((2, 1), bool))[0][0])

    def juts_out(self, y: int, x: int, side: int, standing: Image, margin: Margin) -> bool:
        """Whether that side's colour shows on this square's way where no other piece that may be `standing` reaches."""
        ranks, files = self.leans.shape
        places = self._way(y, x, np.arange(0, abs(self.leans[y, x]) * MAX_HEIGHT + TOP_DEPTH, 1 / SQUARE_PX)).ravel()
        reaches = _reach(self.leans) + STEP
        for other_y, other_x in np.argwhere(standing).tolist():
            lean, foot = self.leans[other_y, other_x], complex(other_x + 0.5, other_y + 0.5)
            reach = reaches[other_y, other_x]
            if (other_y, other_x) != (y, x) and abs(foot - complex(x + 0.5, y + 0.5)) < 2 * (reach + MAX_RADIUS):
                along = (places - foot) * np.exp(-1j * np.angle(lean))
                leant_over = (abs(along.imag) < HALF_WIDTH + 2 * STEP) & (along.real > 0) & (along.real < reach)
                places = places[~leant_over & (abs(along) > MAX_RADIUS)]
        on_board = (abs(places.real - files / 2) < files / 2) & (abs(places.imag - ranks / 2) < ranks / 2)
        ys, xs, _, _ = pixels = self._pixels(places[on_board])
        coloured = (self.evidence.sides[side] > 0.5)[pixels] & UNFRINGED[pixels[2:]]
        area = np.count_nonzero(coloured & (self.trust[side, ys, xs] >= MIN_TRUST))
        if not on_board.all():
            area += np.count_nonzero(margin.shows(side, places[~on_board], y, x))
        return bool(area > MIN_JUT * SQUARE_PX**2) and not self.is_clear(y, x)

    def _slices(self, y: Image, x: Image, distances: Image, sides: Image) -> tuple[Image, Image]:
        """[piece, slice]: how solid each slice across a piece's way is, and the squares that it passes."""
        ys, xs, _, _ = pixels = self._pixels(self._way(y, x, distances))
        squares = ys * self.leans.shape[1] + xs
        unseen = (self.trust.reshape(2, -1) < MIN_TRUST).take(squares, axis=1) & sides[..., None, None]
        return (self.evidence.solid[pixels] | unseen[0] | unseen[1]).mean(axis=-1), squares

    def _way(self, y: int | Image, x: int | Image, distances: Image) -> Image:
        """[slice, across]: the places over which a piece on this square leans."""
        feet, heading = np.asarray(x + 0.5 + 1j * (y + 0.5)), np.exp(1j * np.angle(self.leans[y, x]))
        return np.asarray(feet[..., None, None] + np.multiply.outer(heading, distances[:, None] + _ACROSS))

    def _pixels(self, places: Image) -> tuple[Image, Image, Image, Image]:
        ranks, files = self.leans.shape
        ys, rows = np.divmod(np.clip(places.imag * SQUARE_PX, 0, ranks * SQUARE_PX - 1).astype(int), SQUARE_PX)
        xs, columns = np.divmod(np.clip(places.real * SQUARE_PX, 0, files * SQUARE_PX - 1).astype(int), SQUARE_PX)
        return ys, xs, rows, columns


@dataclass(frozen=True)
class Margin:
    """The border and the table round the squares, whose colours are not known beforehand."""

    surface: Surface
    side_tones: Image

    def shows(self, side: int, places: Image, y: int, x: int) -> Image:
        """Whether these places have the side's colour while others along the same edge have not."""
        files = self.surface.light.shape[1]
        along = np.where(np.abs(places.real - files / 2) > files / 2, 1j, 1)
        shifted = places + np.multiply.outer((0, *MARGIN_SHIFTS), along)
        points = np.stack([shifted.real, shifted.imag], axis=-1) * SQUARE_PX + MARGIN_PX - 0.5
        seen = tones_of_picture(sampled(self.surface.view, points), self.surface.white[:, y, x])
        off_side = unlikeness(seen[:, 0] - self.side_tones[side, :, None], FACETS)
        off_margin = unlikeness(seen[:, :1] - seen[:, 1:], SHADE)
        unlike = (off_margin > off_side + TINGED).mean(axis=0) >= 0.5
        in_view = ((points[0] >= 0) & (points[0] < self.surface.view.shape[1::-1])).all(axis=-1)
        return np.asarray(in_view & unlike & (off_side < FOREIGN))


def _reach(leans: Image) -> Image:
    """How far from its square's middle the top of a tall figure can appear, or the corner of a slab seen edge on."""
    return np.asarray(np.maximum(abs(leans) * MAX_HEIGHT + TOP_DEPTH, abs(leans) * SLAB_HEIGHT + SLAB_DEPTH))


def _gaps(solid: Image) -> Image:
    """Whether a gap begins at each slice."""
    ahead = np.arange(solid.shape[-1])[:, None] - np.arange(solid.shape[-1])
    return np.asarray((solid < MIN_SOLID) @ ((ahead >= 0) & (ahead < MIN_GAP)).astype(np.float32) == MIN_GAP)


def beyond_bases(standing: Image) -> Image:
    """[y, x, row, column]: the pixels that the base of no piece beside that square can reach."""
    beside = np.pad(standing, 1)
    ranks, files = standing.shape
    reached = [
        beside[1 + dy : 1 + dy + ranks, 1 + dx : 1 + dx + files, None, None]
        & (abs(_PIXELS - complex(dx + 0.5, dy + 0.5)) < MAX_RADIUS + 2 * STEP)
        for dx, dy in ((-1, 0), (1, 0), (0, -1), (0, 1))
    ]
    return np.asarray(~np.any(reached, axis=0))


def footprints(standing: Image, evidence: Evidence, leans: Image) -> Image:
    """A mask of the view: what the pieces cover, going by their places and colours. `standing` is [side, y, x]."""
    covered = np.zeros(np.array(leans.shape) * SQUARE_PX + 2 * MARGIN_PX, np.uint8)
    over_border = np.zeros_like(covered)
    for squares, pixels in zip(standing, evidence.bodies, strict=True):
        coloured, reached = np.zeros_like(covered), np.zeros_like(covered)
        by_square(coloured)[:] = pixels > 0.5
        for y, x in np.argwhere(squares):
            places = (complex(x + 0.5, y + 0.5) + np.array([0, MAX_HEIGHT]) * leans[y, x]) * SQUARE_PX
            foot, top = ((int(place.real) + MARGIN_PX, int(place.imag) + MARGIN_PX) for place in places)
            cv2.line(reached, foot, top, (1,), round(2 * (HALF_WIDTH + STEP) * SQUARE_PX))
            if abs(leans[y, x]) * SLAB_HEIGHT > 0.5:  # its colours are not known beyond the squares
                cv2.line(over_border, foot, top, (1,), round(2 * HALF_WIDTH * SQUARE_PX))
            cv2.circle(reached, foot, round(MAX_RADIUS * SQUARE_PX), (1,), -1)
        with_portraits = cv2.morphologyEx(coloured, cv2.MORPH_CLOSE, np.ones((PORTRAIT_PX, PORTRAIT_PX), np.uint8))
        covered |= reached & cv2.dilate(with_portraits, np.ones((BLUR_PX, BLUR_PX), np.uint8))
    over_border[MARGIN_PX + 1 : -MARGIN_PX - 1, MARGIN_PX + 1 : -MARGIN_PX - 1] = 0
    return (covered | over_border).astype(bool)
