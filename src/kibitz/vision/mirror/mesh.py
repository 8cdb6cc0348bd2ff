"""Maps places on a board, in squares, to a frame's pixels. Lenses and curled mats bend what a homography keeps flat."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from kibitz.vision.base.geometry import Array, distances, lengths, projected

BEND_SQUARES = 3.0  # the distance over which a board bends
BEND_STIFFNESS = 0.03  # a point's own error over the bend, as variances
LENS_STIFFNESS = 10  # as much as a dozen points tell, which could otherwise make up a wide lens
LENS_EASING = 3  # the squeeze grows by the square of the distance at first, and then less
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
        return np.asarray(self._through_lens(places) + bend.reshape(places.shape))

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

    def _through_lens(self, places: Array) -> Array:
        """A bend fades beyond the last point, but a wide lens squeezes the outer squares most."""
        flat = projected(self.homography, places)
        if not self._barrel:
            return flat
        away, outside = self._from_middle(flat)
        return np.asarray(flat - away * self._barrel * outside / (1 + LENS_EASING * self._barrel * np.abs(outside)))

    def _from_middle(self, flat: Array) -> tuple[Array, Array]:
        """The way from the points' middle, and by how much its square exceeds that at which the homography fits."""
        middle, unit = self.points.mean(axis=0), BEND_SQUARES * self._pitch
        of_points, of_these = (np.square(lengths(one - middle) / unit) for one in (self.points, flat))
        return flat - middle, (of_these - np.average(of_points, weights=of_points))[..., None]

    @cached_property
    def _pitch(self) -> float:
        return float(np.sqrt(self.points.var(axis=0).sum() / self.nodes.var(axis=0).sum()))

    @cached_property
    def _barrel(self) -> float:
        """By least squares, given that the rest is a bend. What goes the other way is a mat's curl."""
        if len(self.nodes) <= len(UNIT_SQUARE):
            return 0
        flat = projected(self.homography, self.nodes)
        outwards = np.multiply(*self._from_middle(flat))
        weights = self._flexibility @ outwards
        evidence = (weights * outwards).sum() + LENS_STIFFNESS * self._pitch**2
        return max(float((weights * (flat - self.points)).sum() / evidence), 0)

    def _nearness(self, places: Array) -> Array:
        return np.asarray(np.exp(distances(places, self.nodes) ** 2 / (-2 * BEND_SQUARES**2)))

    @cached_property
    def _flexibility(self) -> Array:
        variances = np.ones(len(self.nodes)) if self.doubts is None else self.doubts**2
        return np.linalg.inv(self._nearness(self.nodes) + BEND_STIFFNESS * np.diag(variances))

    @cached_property
    def _bend(self) -> Array:
        """Kernel regression on what the homography and the lens leave unexplained."""
        return np.asarray(self._flexibility @ (self.points - self._through_lens(self.nodes)))
