"""Finds where in a lattice the board's squares begin and end."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from kibitz.rules.mirror.board import MAX_SIDE, MIN_SIDE
from kibitz.vision.mirror.crossings import find_crossings, log_levels, sampled
from kibitz.vision.mirror.lattice import MIN_PITCH_PX, Lattice, grid, lattices, projected
from kibitz.vision.mirror.pose import Pose, Size, reduced
from kibitz.vision.photo import Image, Quad

SEARCH_PX = 820  # the long side of the picture that is searched first
MIN_CROSSINGS = 0.25  # share of a board's crossings that must be found
RIVALS = 4  # places compared for each way that the board can lie
BESIDE = 0.1  # squares; how far to each side of a line its two colours are sampled
ALONG = (0.12, 0.25, 0.5, 0.75, 0.88)  # where on a square's side; mostly near its ends, which pieces leave free
MIN_STEP = 0.35  # of the usual step from dark to light, for a line to count as seen
MIN_USUAL_STEP = 0.15  # in logarithms; a fainter pattern is the table's grain
MIN_SEEN = 0.45  # share of the lines between the squares that a board shows even from under an arm
MIN_LEAD = 0.3  # lines seen for each square of a side, by which the board must beat itself shifted by a square
MAX_BEYOND = 0.6  # share of lines seen just outside a side, above which the pattern goes on
PLAIN_SEEN = 0.8  # a board that shows this share of its lines ends the search


@dataclass(frozen=True)
class Outline:
    pose: Pose  # from any corner of the board
    seen: float  # share of the lines between its squares
    certain: bool  # whether it can only lie here


def find_outline(frame: Image, size: Size | None, expected: Quad | None = None) -> Outline | None:
    """The likeliest board, lying either way. Where an arm leaves two places open, the `expected` one counts."""
    found: list[Outline] = []
    for shrink in _shrinks(frame):
        levels = log_levels(cv2.cvtColor(reduced(frame, shrink), cv2.COLOR_BGR2GRAY))
        for lattice in lattices(find_crossings(levels)):
            lines = Lines.of(levels, lattice, shrink, max(size) if size else MAX_SIDE)
            outline = lines.outline(size or lines.likeliest_size(), expected)
            if outline.seen > MIN_SEEN and len(lattice.nodes) >= MIN_CROSSINGS * np.prod(
                np.subtract(outline.pose.size, 1)
            ):
                found.append(outline)
                if size and outline.certain and outline.seen > PLAIN_SEEN:
                    return outline
        if any(outline.certain for outline in found):
            break
    return max(found, key=lambda one: (one.certain, one.seen * len(one.pose.lattice.nodes)), default=None)


def _lines_in(width: int, height: int) -> int:
    return 2 * width * height - width - height


def _shrinks(frame: Image) -> list[int]:
    """The usual size first, then larger for a distant board and smaller for a blurred one."""
    usual = max(1, round(max(frame.shape[:2]) / SEARCH_PX))
    shrinks = dict.fromkeys((usual, max(1, usual // 2), usual * 2))
    return [shrink for shrink in shrinks if min(frame.shape[:2]) >= shrink * MIN_SIDE * MIN_PITCH_PX]


@dataclass(frozen=True)
class Lines:
    """How much of each line between two of a lattice's squares is seen, from 0 to 1."""

    lattice: Lattice
    shrink: int  # frame pixels to one of the lattice's
    origin: Image  # the lattice's (x, y) of the first square
    upright: Image  # [row, column]: between that square and the next to the right
    level: Image  # between that square and the next below

    @classmethod
    def of(cls, levels: Image, lattice: Lattice, shrink: int, side: int) -> Lines:
        """Covers every place where a board of up to `side` squares could lie around the lattice's middle."""
        origin = np.median(lattice.nodes, axis=0).round() - side - 1
        squares = grid(*(origin[:, None] + np.arange(2 * side + 2)))
        sign = 1 - 2 * (squares.sum(axis=2, keepdims=True) % 2)
        steps = []
        for order in (1, -1):
            before, after = (
                projected(lattice.homography, squares[:, :, None] + np.array([(x, y)[::order] for y in ALONG]))
                for x in (1 - BESIDE, 1 + BESIDE)
            )
            step = sampled(levels, before.reshape(len(squares), -1, 2)) - sampled(
                levels, after.reshape(len(squares), -1, 2)
            )
            steps.append(sign * step.reshape(*squares.shape[:2], -1))
        columns, rows = np.clip(lattice.nodes - origin, 1, len(squares) - 1).astype(int).T
        usual = max(float(np.median(steps[0][rows, columns - 1, 0])), MIN_USUAL_STEP)
        upright, level = ((step > MIN_STEP * usual).mean(axis=2) for step in steps)
        return cls(lattice, shrink, origin, upright, level)

    def outline(self, size: Size, expected: Quad | None) -> Outline:
        places = sorted(
            (
                (float(counts.flat[index]), (width, height), divmod(int(index), counts.shape[1]))
                for width, height in {size, size[::-1]}
                for counts in [self._counts(width, height)]
                for index in np.argsort(-counts, axis=None)[:RIVALS]
            ),
            reverse=True,
        )
        close = [place for place in places if place[0] >= places[0][0] - MIN_LEAD * min(size)]
        if expected and len(close) > 1:
            close = [place for place in close if self._pose(*place[1:]).lies_at(expected)] or close
        count, (width, height), (top, left) = close[0]
        seen = count / _lines_in(width, height)
        certain = len(close) == 1 and not self._goes_on(top, left, width, height)
        return Outline(self._pose((width, height), (top, left)), seen, certain)

    def likeliest_size(self) -> Size:
        """The size whose best place has the most lines seen beyond what a plain border would show."""
        sides = range(MIN_SIDE, MAX_SIDE + 1)

        def surplus(size: Size) -> float:
            return float(self._counts(*size).max()) - MAX_BEYOND * _lines_in(*size)

        return max(((width, height) for width in sides for height in sides), key=surplus)

    def _pose(self, size: Size, corner: tuple[int, int]) -> Pose:
        x, y = self.origin + corner[::-1]
        lattice = self.lattice.renumbered(np.array([[1, 0, x], [0, 1, y], [0, 0, 1]])).within(size).without_strays()
        return Pose(lattice.scaled(self.shrink), size, first_light=bool((x + y) % 2 == 0))

    def _counts(self, width: int, height: int) -> Image:
        """[top, left]: the lines seen inside a board of this size that begins there."""

        def sums(lines: Image, across: int, down: int) -> Image:
            return cv2.boxFilter(
                lines, -1, (across, down), anchor=(0, 0), normalize=False, borderType=cv2.BORDER_CONSTANT
            )

        return np.asarray(sums(self.upright, width - 1, height) + sums(self.level, width, height - 1))

    def _goes_on(self, top: int, left: int, width: int, height: int) -> bool:
        upright, level = np.pad(self.upright, (1, height + width)), np.pad(self.level, (1, height + width))
        beyond = [upright[row, left + 1 : left + width] for row in (top, top + height + 1)]
        beyond += [level[top + 1 : top + height, column] for column in (left, left + width + 1)]
        return any(side.mean() > MAX_BEYOND for side in beyond)
