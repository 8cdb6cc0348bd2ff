"""Maps places on a board, in squares, to a frame's pixels. Lenses and curled mats bend what a homography keeps flat."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from kibitz.vision.base.geometry import Array, distances, lengths, projected

BEND_SQUARES = 3.0  # the distance over which a board bends
BEND_STIFFNESS = 0.03  # a point's own error over the bend, as variances
MAX_STRAY = 4  # times the usual miss of a point

UNIT_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)


@dataclass(frozen=True, eq=False)
class Mesh:
    homography: Array
    nodes: Array = field(default_factory=lambda: np.zeros((0, 2)))  # places where squares meet
    points: Array = field(default_factory=lambda: np.zeros((0, 2)))  # the pixels at which those were seen
    doubts: Array | None = None  # each point's error over the usual one

    def pixels(self, places: Array) -> Array:
        bend = self._nearness(places.reshape(-1, 2)) @ self._bend
        return np.asarray(projected(self.homography, places) + bend.reshape(places.shape))

    def places(self, pixels: Array) -> Array:
        inverse = np.linalg.inv(self.homography)
        flat = projected(inverse, pixels)
        return np.asarray(2 * flat - projected(inverse, self.pixels(flat)))

    def renumbered(self, old_from_new: Array) -> Mesh:
        nodes = projected(np.linalg.inv(old_from_new), self.nodes)
        return replace(self, homography=self.homography @ old_from_new, nodes=nodes)

    def without_strays(self) -> Mesh:
        """Drops the points that lie off where the others put them: a piece's edge has pulled at those."""
        misses = lengths(self._bend) / np.diag(self._flexibility)
        kept = misses <= MAX_STRAY * np.median(misses)
        return Mesh(
            self.homography, self.nodes[kept], self.points[kept], None if self.doubts is None else self.doubts[kept]
        )

    def _nearness(self, places: Array) -> Array:
        return np.asarray(np.exp(distances(places, self.nodes) ** 2 / (-2 * BEND_SQUARES**2)))

    @cached_property
    def _flexibility(self) -> Array:
        variances = np.ones(len(self.nodes)) if self.doubts is None else self.doubts**2
        return np.linalg.inv(self._nearness(self.nodes) + BEND_STIFFNESS * np.diag(variances))

    @cached_property
    def _bend(self) -> Array:
        """Kernel regression on what the homography leaves unexplained."""
        return np.asarray(self._flexibility @ (self.points - projected(self.homography, self.nodes)))
