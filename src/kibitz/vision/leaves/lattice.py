"""Finds 4×4 lattices and 2×2 blocks among points. Pure geometry: it knows nothing of colours."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from kibitz.rules.leaves.pattern import SIZE
from kibitz.vision.leaves.spots import Array, as_point
from kibitz.vision.photo import Quad

Pitch = tuple[float, float]  # from leaf to leaf across and along an upright card; the first is never the longer

LAST = SIZE - 1
CELLS = (np.arange(SIZE) + 1j * np.arange(SIZE)[:, None]).ravel()  # column + i·row, row by row
CROSSINGS = CELLS[(CELLS.real < LAST) & (CELLS.imag < LAST)] + (0.5 + 0.5j)  # where four cells meet
MIDDLE = LAST / 2 * (1 + 1j)
CLOCKWISE = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j])
MISSING = -1
_TERMS = np.column_stack([CELLS.real, CELLS.imag, np.ones(len(CELLS))])  # of an affine view

SLACK = 0.34  # short pitches from a leaf to its place: the print's own scatter, gaps, and a crooked fifth card
MAX_SCALE = 1.5  # either way: nearer to a tilted camera, or farther from it
MAX_STRETCH = 1.3  # of one side against the other: foreshortening here and in the taught photo, and gaps
MAX_SKEW = 0.24  # cosine of the angle between rows and columns
BEYOND_CHANCE = 14  # points that no heap lines up
LEEWAY = 1.7  # on stretch and skew, for so many: a steep camera shortens the taught card one way and a layout the other
MAX_TRIES = 12  # lattices refined in one search: four layouts, and what heaps suggest
HIDDEN_WORTH = 0.3  # of a leaf: puts the unseen part of a lattice under the arm and not beside it
SETTLE_FROM = 9  # points around a block; with fewer, a fit would follow chance
PERSPECTIVE_FROM = 13  # leaves; fewer do not pin down a homography


@dataclass(frozen=True)
class Lattice:
    view: Array  # the homography from (column, row) to pixels
    members: Array  # for each of CELLS the index of its point, or MISSING

    @cached_property
    def found(self) -> Array:
        return np.asarray(self.members != MISSING)

    @property
    def centre(self) -> complex:
        return complex(self.pixels(np.array([MIDDLE]))[0])

    @property
    def corners(self) -> Quad:
        first, second, third, fourth = map(as_point, self.pixels(MIDDLE + SIZE / 2 * CLOCKWISE))
        return first, second, third, fourth

    @cached_property
    def sides(self) -> tuple[complex, complex]:
        """One step along a row and one down a column, in the middle."""
        left, right, top, bottom = self.pixels(MIDDLE + np.array([-0.5, 0.5, -0.5j, 0.5j]))
        return right - left, bottom - top

    def scale(self, pitch: Pitch) -> float:
        across, down = self.sides
        return float(np.sqrt(abs(across * down) / (pitch[0] * pitch[1])))

    def pixels(self, cells: Array) -> Array:
        return projected(self.view, cells)

    def covers(self, points: Array, margin: float = 0) -> Array:
        """Whether the points lie on its cells, or within so many cells of them."""
        cells = projected(cv2.invert(self.view)[1], points) - MIDDLE
        return np.asarray(np.maximum(np.abs(cells.real), np.abs(cells.imag)) < SIZE / 2 + margin)


def projected(view: Array, points: Array) -> Array:
    if not len(points):
        return np.zeros(0, complex)
    flat = np.ascontiguousarray(points, complex).view(float).reshape(-1, 1, 2)
    return np.asarray(cv2.perspectiveTransform(flat, view).view(complex).ravel())


def pairs(points: Array) -> Array:
    return np.column_stack([points.real, points.imag]).astype(np.float32)


def fitted(members: Array, at: Array) -> Lattice:
    found = members != MISSING
    cells, points = CELLS[found], at[members[found]]
    view = cv2.findHomography(pairs(cells), pairs(points))[0] if len(cells) >= PERSPECTIVE_FROM else None
    if view is None:
        view = np.eye(3)
        view[:2] = cv2.solve(_TERMS[found], points.astype(complex).view(float).reshape(-1, 2), flags=cv2.DECOMP_SVD)[
            1
        ].T
    return Lattice(view, members)


def lattices(at: Array, pitch: Pitch, fewest: int, hidden: Callable[[Array], Array], free: Array) -> Iterator[Lattice]:
    """Lattices of at least `fewest` points, the fullest first. The caller clears `free` for those that it keeps."""
    ends, places, worth = _seeds(at, pitch, hidden)
    for _ in range(MAX_TRIES):
        worth[~free[ends].all(1)] = 0
        if worth.max(initial=0) < 0.7 * fewest:
            return
        best = worth.argmax()
        lattice = _settled(places[best], np.where(free, at, np.inf), pitch, fewest)
        spent = np.zeros(len(at), bool)
        spent[ends[best]] = True
        if lattice:
            spent[lattice.members[lattice.found]] = True
            yield lattice
        worth[spent[ends].all(1)] = 0


def lattices_around(block: Array, at: Array, pitch: Pitch, bare: Callable[[Array], Array]) -> Iterator[Lattice]:
    """Of the nine lattices that a 2×2 block can be part of, those with room, and whichever other points lie on them."""
    centre, (across, down) = at[block].mean(), _block_sides(at[block])
    origins = centre - across * CROSSINGS.real - down * CROSSINGS.imag
    places = origins[:, None] + across * CELLS.real + down * CELLS.imag
    members = _nearest(places.ravel(), at, slack(places[0])).reshape(places.shape)
    counts = (members != MISSING).sum(1)
    if counts.max() >= SETTLE_FROM and (settled := _settled(places[counts.argmax()], at, pitch, SETTLE_FROM)):
        yield settled
    room = (bare(places) & (members == MISSING)).sum(1) <= np.maximum(counts - SIZE, 1)
    for origin, found in zip(origins[room], members[room], strict=True):
        affine = np.array([across, down, origin])
        yield Lattice(np.array([affine.real, affine.imag, (0, 0, 1)]), found)


def _block_sides(corners: Array) -> tuple[Array, Array]:
    first, second, third, fourth = corners
    return (second - first + fourth - third) / 2, (third - first + fourth - second) / 2


def _seeds(at: Array, pitch: Pitch, hidden: Callable[[Array], Array]) -> tuple[Array, Array, Array]:
    """Takes any two points a whole row or column apart for its ends, and says how well the others then fit."""
    apart = np.triu(np.abs(at[:, None] - at))
    ends, aspects = [], []
    for along, across in {pitch, pitch[::-1]}:
        ends.append(np.argwhere((apart > LAST * along / MAX_SCALE) & (apart < LAST * along * MAX_SCALE)))
        aspects.append(np.full(len(ends[-1]), across / along))
    end, aspect = np.concatenate(ends), np.concatenate(aspects)[:, None]
    start = at[end[:, :1]]
    step = (at[end[:, 1:]] - start) / LAST

    local = (at.astype(np.complex64) - start.astype(np.complex64)) * (1 / step).astype(np.complex64)
    seed, point = np.nonzero((np.abs(local.real - LAST / 2) < SIZE / 2) & (np.abs(local.imag) < (LAST + 0.49) * aspect))
    inside = local[seed, point]
    column, row = np.rint(inside.real), np.rint(inside.imag / aspect[seed, 0])
    miss = np.abs(inside - column - 1j * row * aspect[seed, 0]) / np.minimum(aspect[seed, 0], 1)
    rows = np.arange(-LAST, LAST + 1)
    places = start[..., None] + step[..., None] * (np.arange(SIZE) + 1j * (rows * aspect)[..., None])
    fits = HIDDEN_WORTH * hidden(places)
    np.maximum.at(fits, (seed, row.astype(int) + LAST, column.astype(int)), 1 - (miss / (1.5 * SLACK)) ** 2)

    worth = np.lib.stride_tricks.sliding_window_view(fits.sum(2), SIZE, axis=1).sum(2)
    window = worth.argmax(1)[:, None] + np.arange(SIZE)
    return end, places[np.arange(len(end))[:, None], window].reshape(-1, SIZE * SIZE), worth.max(1)


def _settled(places: Array, at: Array, pitch: Pitch, fewest: int) -> Lattice | None:
    """Matches points to places and places to points in turn, until neither changes."""
    lattice = None
    for _ in range(SIZE):
        members = _nearest(places, at, slack(places))
        if lattice and (members == lattice.members).all():
            break
        if (members != MISSING).sum() <= SIZE:
            return None
        lattice = fitted(members, at)
        places = lattice.pixels(CELLS)
    if lattice is None or lattice.found.sum() < fewest:
        return None
    across, down = sorted(lattice.sides, key=abs)
    leeway = LEEWAY if lattice.found.sum() >= BEYOND_CHANCE else 1
    return lattice if _is_cell(np.array(across), np.array(down), pitch, leeway) else None


def slack(places: Array) -> float:
    """How far in pixels a leaf may lie from its place among these 4×4."""
    grid = places.reshape(SIZE, SIZE)
    return float(SLACK * min(abs(grid[1, 2] - grid[1, 1]), abs(grid[2, 1] - grid[1, 1])))


def _nearest(places: Array, at: Array, within: float) -> Array:
    apart = np.abs(places[:, None] - at)
    return np.where(apart.min(1) < within, apart.argmin(1), MISSING)


def _is_cell(across: Array, down: Array, pitch: Pitch, leeway: float = 1) -> Array:
    """Whether the two sides make a cell of this pitch, as some camera could see it."""
    width, height = np.log(np.abs(across) / pitch[0] + 1e-9), np.log(np.abs(down) / pitch[1] + 1e-9)
    upright = np.abs((across * down.conj()).real) < leeway * MAX_SKEW * np.abs(across * down)
    sized = np.abs(width + height) / 2 < np.log(MAX_SCALE)
    return np.asarray(upright & sized & (np.abs(width - height) < leeway * np.log(MAX_STRETCH)))


def blocks(at: Array, pitch: Pitch) -> list[Array]:
    """Those of `all_blocks` that share no point with a more regular one."""
    chosen: list[Array] = []
    taken = np.zeros(len(at), bool)
    for one in all_blocks(at, pitch):
        if not taken[one].any():
            taken[one] = True
            chosen.append(one)
    return chosen


def all_blocks(at: Array, pitch: Pitch) -> list[Array]:
    """The indexes of 2×2 blocks of points, each row by row and upright, the most regular first."""
    if len(at) < 4:
        return []
    block, _ = _blocks_begun(at, pitch)
    block = block[(block != MISSING).all(1)]
    across, down = _block_sides(at[block].T)
    twist = np.abs(at[block] @ np.array([1, -1, -1, 1])) / 2
    misfit = twist + np.abs(down - 1j * across * pitch[1] / pitch[0])
    fair = _is_cell(across, down, pitch) & (twist < SLACK * pitch[0] * 0.6)
    first: dict[frozenset[int], Array] = {}
    for one in block[fair][np.argsort(misfit[fair], kind="stable")]:
        first.setdefault(frozenset(one.tolist()), one)
    return list(first.values())


def fourth_corners(at: Array, pitch: Pitch) -> Array:
    """Where a point would make a 2×2 block of three others."""
    if len(at) < 3:
        return at[:0]
    block, places = _blocks_begun(at, pitch)
    lacking = block[:, 2:] == MISSING
    return np.asarray(places[lacking & ~lacking[:, ::-1]])


def _blocks_begun(at: Array, pitch: Pitch) -> tuple[Array, Array]:
    """For any two points that could be a block's top row: its four members, and the places of the lower two."""
    apart = np.abs(at[:, None] - at)
    top = np.argwhere((apart > pitch[0] / MAX_SCALE) & (apart < pitch[0] * MAX_SCALE))
    across = np.diff(at[top])
    places = at[top] + 1j * across / np.abs(across) * pitch[1]
    below = _nearest(places.ravel(), at, 1.5 * SLACK * pitch[0]).reshape(-1, 2)
    return np.hstack([top, below]), places
