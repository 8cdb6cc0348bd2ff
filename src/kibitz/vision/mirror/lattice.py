"""Joins crossings into lattices: a board's, but also a tablecloth's or a floor's."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import cv2
import numpy as np

from kibitz.vision.mirror.crossings import Crossings
from kibitz.vision.photo import Image

MIN_PITCH_PX = 10  # closer crossings are texture
MAX_SKEW = np.radians(28)  # how far perspective turns a square's side from 45° to its diagonal
MAX_STRETCH = 1.8  # a square's long side over its short one, seen from 55° off the vertical
SNAP = 0.14  # squares; how far a crossing may lie from its place in the lattice
REACH = 2  # squares; the lattice grows past one hidden crossing at a time
MAX_SEEDS = 12  # bounds the time spent on a patterned table
MAX_GROWTH_STEPS = 12
MAX_STRAY = 5  # times the usual miss of a crossing
BEND_SQUARES = 3.0  # lenses and curled mats bend the lattice over about this distance
BEND_STIFFNESS = 0.03  # a crossing's own error over the bend, as variances

UNIT_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)


def projected(homography: Image, points: Image) -> Image:
    return cv2.perspectiveTransform(np.asarray(points, np.float64).reshape(-1, 1, 2), homography).reshape(points.shape)


def grid(xs: Image, ys: Image) -> Image:
    """Every (x, y), row by row."""
    return np.stack(np.meshgrid(xs, ys), axis=-1).astype(np.float64)


@dataclass(frozen=True)
class Lattice:
    """Maps (x, y) in squares to pixels."""

    homography: Image
    nodes: Image  # n × 2, whole squares
    points: Image  # n × 2, where those were seen

    def pixels(self, places: Image) -> Image:
        flat: Image = projected(self.homography, places)
        return np.asarray(flat + (self._nearness(places.reshape(-1, 2)) @ self._bend).reshape(places.shape))

    def renumbered(self, old_from_new: Image) -> Lattice:
        return Lattice(self.homography @ old_from_new, projected(np.linalg.inv(old_from_new), self.nodes), self.points)

    def within(self, size: tuple[int, int]) -> Lattice:
        """Fitted to a board's inner crossings alone: what passes for one on its rim lies a little off."""
        inner = ((self.nodes > 0.5) & (self.nodes < np.array(size) - 0.5)).all(axis=1)
        nodes, points = self.nodes[inner], self.points[inner]
        spread = len(nodes) >= len(UNIT_SQUARE) and np.linalg.matrix_rank(nodes - nodes[0], tol=0.1) == 2
        fitted = cv2.findHomography(nodes, points)[0] if spread else None
        return self if fitted is None else Lattice(fitted, nodes, points)

    def without_strays(self) -> Lattice:
        """Drops the crossings that lie off where the others put them: a piece's edge has pulled at those."""
        inverse = np.linalg.inv(self._stiffness())
        misses = np.linalg.norm(self._bend, axis=1) / np.diag(inverse)
        kept = misses <= MAX_STRAY * np.median(misses)
        return Lattice(self.homography, self.nodes[kept], self.points[kept])

    def scaled(self, factor: float) -> Lattice:
        """For the same picture at another size."""
        shift = (factor - 1) / 2
        zoom = np.array([[factor, 0, shift], [0, factor, shift], [0, 0, 1]])
        return Lattice(zoom @ self.homography, self.nodes, projected(zoom, self.points))

    def _nearness(self, places: Image) -> Image:
        across, down = (places[:, None, axis] - self.nodes[:, axis] for axis in (0, 1))
        nearness: Image = np.exp((across**2 + down**2) / (-2 * BEND_SQUARES**2))
        return nearness

    def _stiffness(self) -> Image:
        return np.asarray(self._nearness(self.nodes) + BEND_STIFFNESS * np.eye(len(self.nodes)))

    @cached_property
    def _bend(self) -> Image:
        """Kernel regression on what the homography leaves unexplained."""
        return np.linalg.solve(self._stiffness(), self.points - projected(self.homography, self.nodes))


def lattices(crossings: Crossings) -> Iterator[Lattice]:
    """Clearest first. In each, the square from (0, 0) to (1, 1) is light."""
    used = np.zeros(len(crossings.points), bool)
    unused = ((seed, nodes) for seed, nodes in _whole_squares(crossings) if used[seed].sum() <= 2)
    for seed, nodes in islice(unused, MAX_SEEDS):
        lattice, members = _grown(crossings, seed, nodes)
        used[seed] = used[members] = True
        yield lattice


def _whole_squares(crossings: Crossings) -> Iterator[tuple[Image, Image]]:
    """The squares with a crossing at all four corners: which crossings, clockwise, and their places in a lattice."""
    if len(crossings.points) < len(UNIT_SQUARE):
        return
    at = (crossings.points @ (1, 1j)).astype(np.complex64)
    steps = at - at[:, None]
    length = np.abs(steps)
    opposed = (crossings.diagonals * crossings.diagonals[:, None].conj()).real < -0.5
    length[~opposed | (length < MIN_PITCH_PX)] = np.inf
    heading = steps * np.sqrt(crossings.diagonals).astype(np.complex64)[:, None].conj() / np.minimum(length, 1e9)

    def nearest(angle: float) -> Image:
        ahead = (heading * np.complex64(np.exp(-1j * angle))).real > np.cos(MAX_SKEW)
        return np.asarray(np.where(ahead, length, np.inf).argmin(axis=1))

    for dark in (0, 1):
        second, fourth = nearest((2 * dark - 1) * np.pi / 4), nearest((2 * dark + 1) * np.pi / 4)
        across, down = at[second] - at, at[fourth] - at
        misses = np.abs(at - (at + across + down)[:, None])
        short, long = np.sort(np.abs([across, down]), axis=0)
        closed = (misses.min(axis=1) < SNAP * short) & (long < MAX_STRETCH * short)
        clockwise = (down * across.conj()).imag > short * long / 2
        squares = np.stack([np.arange(len(at)), second, misses.argmin(axis=1), fourth], axis=1)[closed & clockwise]
        for square in squares[np.argsort(squares.max(axis=1), kind="stable")]:
            yield square, UNIT_SQUARE + np.array([dark, 0])


def _grown(crossings: Crossings, seed: Image, nodes: Image) -> tuple[Lattice, Image]:
    points, members = crossings.points, seed
    affine = np.linalg.lstsq(np.c_[nodes, np.ones(4)], points[seed], rcond=None)[0]
    homography = np.vstack([affine.T, (0, 0, 1)])
    for step in range(MAX_GROWTH_STEPS):
        places = projected(np.linalg.inv(homography), points)
        snapped = places.round()
        miss = np.hypot(*(places - snapped).T)
        near = np.flatnonzero(miss < SNAP)
        near = near[np.abs(snapped[near, None] - nodes).max(axis=2).min(axis=1) <= min(REACH, step + 1)]
        near = near[_shaded_as_expected(homography, snapped[near], crossings.diagonals[near])]
        near = near[np.argsort(miss[near])]
        near = near[np.unique(snapped[near] @ (1, 1j), return_index=True)[1]]
        if len(near) < len(UNIT_SQUARE) or (step > 1 and len(near) <= len(members)):
            break
        fitted = cv2.findHomography(snapped[near], points[near])[0]
        if fitted is None or abs(np.linalg.det(fitted)) < 1:
            break
        members, nodes, homography = near, snapped[near], fitted
    return Lattice(homography, nodes, points[members]), members


def _shaded_as_expected(homography: Image, nodes: Image, diagonals: Image) -> Image:
    if not len(nodes):
        return np.zeros(0, bool)
    falling = (projected(homography, nodes + 0.1) - projected(homography, nodes)) @ (1, 1j)
    sign = 1 - 2 * (nodes.sum(axis=1) % 2)
    return np.asarray(sign * (diagonals * falling.conj() ** 2).real > np.abs(falling) ** 2 / 2)
