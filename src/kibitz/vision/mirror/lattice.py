"""Joins crossings into lattices: a board's, but also a tablecloth's or a floor's."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

import cv2
import numpy as np

from kibitz.rules.mirror.board import MIN_SIDE
from kibitz.vision.base.geometry import Array, projected
from kibitz.vision.base.light import log_levels
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.mirror.crossings import Crossings, find_crossings
from kibitz.vision.mirror.mesh import UNIT_SQUARE, Mesh

MIN_PITCH_PX = 10  # closer crossings are texture
MAX_SKEW = np.radians(28)  # how far perspective turns a square's side from 45° to its diagonal
MAX_STRETCH = 1.8  # a square's long side over its short one, seen from 55° off the vertical
SNAP = 0.14  # squares; how far a crossing may lie from its place in the lattice
REACH = 2  # squares; the lattice grows past one hidden crossing at a time
MAX_SEEDS = 12  # bounds the time spent on a patterned table
MAX_GROWTH_STEPS = 12
SEARCH_PX = 820  # the long side of the picture that is searched first
MIN_CROSSINGS = 4  # one whole square


def checkerings(frame: Pyramid) -> Iterator[Mesh]:
    """At the usual size first, then larger for a distant board and smaller for a blurred one."""
    usual = 1 / max(1, round(max(frame.size) / SEARCH_PX))
    for factor in dict.fromkeys((usual, min(1, 2 * usual), usual / 2)):
        if min(frame.size) * factor >= MIN_SIDE * MIN_PITCH_PX:
            picture, pose = frame.zoomed(factor)
            for mesh in _lattices(find_crossings(log_levels(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)))):
                yield Mesh(pose @ mesh.homography, mesh.nodes, projected(pose, mesh.points))


def _lattices(crossings: Crossings) -> Iterator[Mesh]:
    """Clearest first. In each, the square from (0, 0) to (1, 1) is light."""
    used = np.zeros(len(crossings.points), bool)
    unused = ((seed, nodes) for seed, nodes in _whole_squares(crossings) if used[seed].sum() <= 2)
    for seed, nodes in islice(unused, MAX_SEEDS):
        lattice, members = _grown(crossings, seed, nodes)
        used[seed] = used[members] = True
        yield lattice


def _whole_squares(crossings: Crossings) -> Iterator[tuple[Array, Array]]:
    """The squares with a crossing at all four corners: which crossings, clockwise, and their places in a lattice."""
    if len(crossings.points) < MIN_CROSSINGS:
        return
    at = (crossings.points @ (1, 1j)).astype(np.complex64)
    steps = at - at[:, None]
    length = np.abs(steps)
    opposed = (crossings.diagonals * crossings.diagonals[:, None].conj()).real < -0.5
    length[~opposed | (length < MIN_PITCH_PX)] = np.inf
    heading = steps * np.sqrt(crossings.diagonals).astype(np.complex64)[:, None].conj() / np.minimum(length, 1e9)

    def nearest(angle: float) -> Array:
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


def _grown(crossings: Crossings, seed: Array, nodes: Array) -> tuple[Mesh, Array]:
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
        if len(near) < MIN_CROSSINGS or (step > 1 and len(near) <= len(members)):
            break
        fitted = cv2.findHomography(snapped[near], points[near])[0]
        if fitted is None or abs(np.linalg.det(fitted)) < 1:
            break
        members, nodes, homography = near, snapped[near], fitted
    return Mesh(homography, nodes, points[members]), members


def _shaded_as_expected(homography: Array, nodes: Array, diagonals: Array) -> Array:
    if not len(nodes):
        return np.zeros(0, bool)
    falling = (projected(homography, nodes + 0.1) - projected(homography, nodes)) @ (1, 1j)
    sign = 1 - 2 * (nodes.sum(axis=1) % 2)
    return np.asarray(sign * (diagonals * falling.conj() ** 2).real > np.abs(falling) ** 2 / 2)
