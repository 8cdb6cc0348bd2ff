"""Finds 4×4 lattices and 2×2 blocks among points. Pure geometry: it knows nothing of colours.

Within a function, points may become complex numbers, in which turning and scaling are one multiplication.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from kibitz.rules.leaves.pattern import SIZE
from kibitz.vision.base.geometry import Array, distances, grid, outline_of, projected

Pitch = tuple[float, float]  # from leaf to leaf across and along an upright card; the first is never the longer

LAST = SIZE - 1
CELLS = grid(range(SIZE), range(SIZE)).reshape(-1, 2).astype(float)  # (column, row), row by row
CROSSINGS = CELLS[(CELLS < LAST).all(1)] + 0.5  # where four cells meet
MIDDLE = CELLS.mean(0)
MISSING = -1
_HALF_STEPS = MIDDLE + np.array([-np.eye(2), np.eye(2)]) / 2  # [before or after, along a row or a column]
_CELL_TERMS = np.column_stack([CELLS, np.ones(len(CELLS))])  # of an affine pose
# Sums each four neighbouring rows of seven.
_WINDOWS = np.sum([np.eye(SIZE, 2 * LAST + 1, row) for row in range(SIZE)], axis=0)

SLACK = 0.34  # short pitches from a leaf to its place: the print's own scatter, gaps, and a crooked fifth card
MAX_SCALE = 1.5  # either way: nearer to a tilted camera, or farther from it
MAX_STRETCH = 1.3  # of one side against the other: foreshortening here and in the taught photo, and gaps
MAX_SKEW = 0.24  # cosine of the angle between rows and columns
BEYOND_CHANCE = 14  # points that no heap lines up
LEEWAY = 1.7  # on stretch and skew, for so many: a steep camera shortens the taught card one way and a layout the other
MAX_TRIES = 12  # lattices refined in one search: four layouts, and what heaps suggest
MIN_SEED_WORTH = 3  # points in view that fit a first guess at a lattice, less those that speak against it
HIDDEN_WORTH = 0.3  # of a leaf: puts the unseen part of a lattice under the arm and not beside it
SETTLE_FROM = 9  # points around a block; with fewer, a fit would follow chance
PERSPECTIVE_FROM = 13  # leaves; fewer do not pin down a homography
GAP_SCALES = (0.8, 1.28)  # of the pitch: a tilted camera changes it either way, and gaps widen it
IN_LINE = 0.25  # short pitches from a cell's middle; with more, chance lines up most of a heap


@dataclass(frozen=True, eq=False)
class Lattice:
    pose: Array  # from (column, row) to pixels
    members: Array  # for each of CELLS the index of its point, or MISSING

    @cached_property
    def found(self) -> Array:
        return np.asarray(self.members != MISSING)

    @cached_property
    def places(self) -> Array:
        return cv2.perspectiveTransform(CELLS[None], self.pose).reshape(-1, 2)

    @cached_property
    def centre(self) -> Array:
        return projected(self.pose, MIDDLE)

    @cached_property
    def corners(self) -> Array:
        return projected(self.pose, outline_of((SIZE, SIZE)))

    @cached_property
    def sides(self) -> Array:
        """One step along a row and one down a column, in the middle."""
        before, after = cv2.perspectiveTransform(_HALF_STEPS, self.pose)
        return np.asarray(after - before)

    def scale(self, pitch: Pitch) -> float:
        across, down = self.sides.tolist()
        return math.sqrt(math.hypot(*across) * math.hypot(*down) / (pitch[0] * pitch[1]))

    def among(self, at: Array) -> Lattice:
        """With those of the points for its members that lie at its places."""
        return Lattice(self.pose, nearest(self.places, at, slack(self.places)))

    def covers(self, points: Array, margin: float = 0) -> Array:
        """Whether the points lie on its cells, or within so many cells of them."""
        within = np.abs(projected(cv2.invert(self.pose)[1], points) - MIDDLE) < SIZE / 2 + margin
        return np.asarray(within[..., 0] & within[..., 1])


def fitted(members: Array, at: Array) -> Lattice:
    found = members != MISSING
    points = at.take(members[found], axis=0).astype(float)
    pose = cv2.findHomography(CELLS[found], points)[0] if len(points) >= PERSPECTIVE_FROM else None
    if pose is None:
        pose = _affine(cv2.solve(_CELL_TERMS[found], points, flags=cv2.DECOMP_SVD)[1])
    return Lattice(pose, members)


def _affine(steps: Array) -> Array:
    """The pose with this step along a row, this step down a column, and this first place."""
    pose = np.zeros((3, 3))
    pose[:2], pose[2, 2] = steps.T, 1
    return pose


def lattices(
    at: Array,
    pitch: Pitch,
    fewest: int,
    free: Array,
    hidden: Callable[[Array], Array] | None = None,
    telling: Array | None = None,
) -> Iterator[Lattice]:
    """Lattices of at least `fewest` free points, the fullest first. The caller clears `free` for those that it keeps.

    Without `hidden`, which says where a point could not be seen, only those with a whole row are found: that is quick.
    A `telling` point counts against a lattice in which it lies on no cell.
    """
    among = np.flatnonzero(free)
    if len(among) < fewest:
        return
    ends, places, worth = _seeds(at[among], pitch, hidden, (free & False if telling is None else telling)[among])
    first, last = among[ends.T]
    for _ in range(MAX_TRIES):
        worth *= free[first] & free[last]
        if worth.max(initial=0) < 0.7 * fewest:
            return
        best = worth.argmax()
        lattice = _settled(places[best], only(at, free), pitch, fewest)
        spent = np.zeros(len(at), bool)
        spent[first[best]] = spent[last[best]] = True
        if lattice:
            spent[lattice.members[lattice.found]] = True
            yield lattice
        worth[spent[first] & spent[last]] = 0


def only(at: Array, free: Array) -> Array:
    """The points, with those that are not free out of any reach."""
    return np.where(free[:, None], at, np.inf)


def lattices_around(block: Array, at: Array, pitch: Pitch, bare: Callable[[Array], Array]) -> Iterator[Lattice]:
    """Of the nine lattices that a 2×2 block can be part of, those with room, and whichever other points lie on them."""
    sides = np.array(block_sides(at[block]))
    origins = at[block].mean(0) - CROSSINGS @ sides
    places = origins[:, None] + CELLS @ sides
    members = nearest(places.reshape(-1, 2), at, slack(places[0])).reshape(len(origins), -1)
    counts = (members != MISSING).sum(1)
    if counts.max() >= SETTLE_FROM and (settled := _settled(places[counts.argmax()], at, pitch, SETTLE_FROM)):
        yield settled
    room = (bare(places) & (members == MISSING)).sum(1) <= np.maximum(counts - SIZE, 1)
    for origin, found in zip(origins[room], members[room], strict=True):
        yield Lattice(_affine(np.array([*sides, origin])), found)


def block_sides(corners: Array) -> tuple[Array, Array]:
    first, second, third, fourth = corners
    return (second - first + fourth - third) / 2, (third - first + fourth - second) / 2


def _seeds(
    at: Array, pitch: Pitch, hidden: Callable[[Array], Array] | None, telling: Array
) -> tuple[Array, Array, Array]:
    """Takes any two points a whole row or column apart for its ends, and says how well the others then fit."""
    at = at.astype(np.float32)
    apart = distances(at, at)
    firsts, lasts = np.nonzero((apart > LAST * pitch[0] / MAX_SCALE) & (apart < LAST * pitch[1] * MAX_SCALE))
    pairs = np.column_stack([firsts, lasts])[firsts < lasts]
    if hidden is None:
        for inner in range(1, LAST):
            first, last = at.take(pairs.T, axis=0)
            pairs = pairs[nearest(first + (last - first) * inner / LAST, at, SLACK * pitch[0]) != MISSING]
    if not len(pairs):
        return pairs, np.zeros((0, SIZE * SIZE, 2)), np.zeros(0)
    spans = apart[pairs[:, 0], pairs[:, 1]]
    ends, aspects = [], []
    for along, across in {pitch, pitch[::-1]}:
        ends.append(pairs[(spans > LAST * along / MAX_SCALE) & (spans < LAST * along * MAX_SCALE)])
        aspects.append(np.full(len(ends[-1]), across / along, np.float32))
    end, aspect = np.concatenate(ends), np.concatenate(aspects)[:, None]
    points = _complex(at)
    start = points[end[:, :1]]
    step = (points[end[:, 1:]] - start) / LAST

    local = (points - start) * (1 / step)  # [seed, point]: columns from the start, and rows times the aspect
    in_reach = np.flatnonzero(
        (np.abs(local.real - LAST / 2) < SIZE / 2) & (np.abs(local.imag) < (LAST + 0.49) * aspect)
    )
    seed = in_reach // len(at)
    point, inside, row_step = in_reach - seed * len(at), local.take(in_reach), aspect.take(seed)
    column, row = np.rint(inside.real), np.rint(inside.imag / row_step)
    miss = np.sqrt((inside.real - column) ** 2 + (inside.imag - row * row_step) ** 2) / np.minimum(row_step, 1)
    shape = (len(end), 2 * LAST + 1, SIZE)  # seed, row, column
    cell = seed * (shape[1] * SIZE) + ((row + LAST) * SIZE + column).astype(int)
    fits = np.zeros(math.prod(shape), np.float32)
    np.maximum.at(fits, cell, 1 - (miss / (1.5 * SLACK)) ** 2)
    against = np.bincount(cell[telling[point] & (miss > 1.2 * SLACK)] // SIZE, minlength=len(fits) // SIZE)
    fits, against = fits.reshape(shape), against.reshape(shape[:2])
    promising = np.flatnonzero(_worth(fits, against).max(0) > MIN_SEED_WORTH)
    end, start, step, aspect = end[promising], start[promising], step[promising], aspect[promising]
    fits, against = fits[promising], against[promising]

    rows, columns = np.arange(-LAST, LAST + 1, dtype=np.float32), np.arange(SIZE, dtype=np.float32)
    places = _points(start[..., None] + step[..., None] * (columns + 1j * (rows * aspect)[..., None]))
    if hidden:
        fits = np.maximum(fits, HIDDEN_WORTH * hidden(places))
    worth = _worth(fits, against)
    window = worth.argmax(0)[:, None] + np.arange(SIZE)
    return end, places[np.arange(len(end))[:, None], window].reshape(-1, SIZE * SIZE, 2), worth.max(0)


def _worth(fits: Array, against: Array) -> Array:
    """[first row, seed], of each four neighbouring rows. numpy is slow to reduce along a short last axis."""
    first, second, third, fourth = fits.transpose()
    return np.asarray(_WINDOWS @ (first + second + third + fourth - against.transpose()))


def _settled(places: Array, at: Array, pitch: Pitch, fewest: int) -> Lattice | None:
    """Matches points to places and places to points in turn, until neither changes."""
    lattice = None
    for _ in range(SIZE):
        members = nearest(places, at, slack(places))
        if lattice and members.tobytes() == lattice.members.tobytes():
            break
        if np.count_nonzero(members != MISSING) <= SIZE:
            return None
        lattice = fitted(members, at)
        places = lattice.places
    if lattice is None or lattice.found.sum() < fewest:
        return None
    across, down = sorted(_complex(lattice.sides), key=abs)
    leeway = LEEWAY if lattice.found.sum() >= BEYOND_CHANCE else 1
    return lattice if _is_cell(across, down, pitch, leeway) else None


def slack(places: Array) -> float:
    """How far in pixels a leaf may lie from its place among these 4×4."""
    inner, beside, *_, below = places[SIZE + 1 : 2 * SIZE + 2].tolist()
    return SLACK * min(math.dist(inner, beside), math.dist(inner, below))


def nearest(places: Array, at: Array, within: float) -> Array:
    """For each place the index of the nearest point, or MISSING."""
    if not len(at) or not len(places):
        return np.full(len(places), MISSING)
    squares, closest = cv2.batchDistance(
        places.astype(np.float32), at.astype(np.float32), cv2.CV_32F, normType=cv2.NORM_L2SQR, K=1
    )
    closest[~(squares < within**2)] = MISSING
    return closest.ravel().astype(int)


def _is_cell(across: Array, down: Array, pitch: Pitch, leeway: float = 1) -> Array:
    """Whether two sides, as complex numbers, make a cell of this pitch as some camera could see it."""
    width, height = abs(across) / pitch[0], abs(down) / pitch[1]
    upright = abs((across * down.conjugate()).real) < leeway * MAX_SKEW * abs(across * down)
    sized = (width * height < MAX_SCALE**2) & (width * height > MAX_SCALE**-2)
    stretch = MAX_STRETCH**leeway
    return np.asarray(upright & sized & (width < stretch * height) & (height < stretch * width))


def blocks(at: Array, pitch: Pitch) -> list[Array]:
    """The indexes of 2×2 blocks of points, each row by row and upright. The most regular get their points first."""
    if len(at) < SIZE:
        return []
    apart = distances(at, at)
    top = np.argwhere((apart > pitch[0] / MAX_SCALE) & (apart < pitch[0] * MAX_SCALE))
    points = _complex(at)
    heading = np.diff(points[top]) / apart[top[:, 0], top[:, 1], None]
    below = nearest(_points(points[top] + 1j * heading * pitch[1]).reshape(-1, 2), at, 1.5 * SLACK * pitch[0])
    block = np.hstack([top, below.reshape(-1, 2)])
    block = block[(block != MISSING).all(1)]
    across, down = block_sides(points[block].T)
    twist = np.abs(points[block] @ np.array([1, -1, -1, 1])) / 2
    # Cards that lie side by side make further blocks between them, which are wider.
    misfit = twist + np.abs(down - 1j * across * pitch[1] / pitch[0]) + np.abs(across) + np.abs(down)
    fair = _is_cell(across, down, pitch) & (twist < SLACK * pitch[0] * 0.6)
    chosen: list[Array] = []
    taken: set[int] = set()
    for one in block[fair][np.argsort(misfit[fair], kind="stable")].tolist():
        if taken.isdisjoint(one):
            taken.update(one)
            chosen.append(np.array(one))
    return chosen


def placings(at: Array, pitch: Pitch) -> tuple[int, Array]:
    """How many of the points can be on one layout's cells, and [way, cell] where these cells then are."""
    points, cells = _complex(at), _complex(CELLS * pitch)
    first, second = np.triu_indices(len(at), 1)
    columns, rows = np.mgrid[-LAST:SIZE, :SIZE].reshape(2, -1)
    steps = (columns * pitch[0] + 1j * rows * pitch[1])[(rows > 0) | (columns > 0)]
    # Any two points, taken to be any number of cells apart, say how the layout is turned and scaled.
    turns = (points[second] - points[first])[:, None] / steps
    pair, step = np.nonzero((np.abs(turns) > GAP_SCALES[0]) & (np.abs(turns) < GAP_SCALES[1]))
    anchors, turns = points[first[pair], None], turns[pair, step, None]
    if len(at) == 1:
        turns = np.exp(1j * np.linspace(0, np.pi, 12, endpoint=False))[:, None]
        anchors = np.full(turns.shape, points[0])
    local = (points - anchors) / turns
    column, row = np.rint(local.real / pitch[0]), np.rint(local.imag / pitch[1])
    fits = np.abs(local - column * pitch[0] - 1j * row * pitch[1]) < IN_LINE * pitch[0]
    across, down = column[:, None] + CELLS[:, :1], row[:, None] + CELLS[:, 1:]  # [way, the anchor's cell, point]
    counts = (fits[:, None] & (across >= 0) & (across < SIZE) & (down >= 0) & (down < SIZE)).sum(2)
    most = int(counts.max(initial=min(len(at), 1)))
    way, anchor_cell = np.nonzero(counts == most)
    return most, _points(anchors[way] + turns[way] * (cells - cells[anchor_cell, None]))


def _complex(points: Array) -> Array:
    return np.ascontiguousarray(points, np.float32).view(np.complex64)[..., 0]


def _points(numbers: Array) -> Array:
    return np.ascontiguousarray(numbers, np.complex64)[..., None].view(np.float32)
