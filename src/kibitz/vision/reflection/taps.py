"""Measures the things that the owner tapped, a few pixels off, in a lesson's photo."""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array, grid, lengths, projected, ringed
from kibitz.vision.base.light import log_levels
from kibitz.vision.base.sampling import Pyramid, sampled
from kibitz.vision.photo import Image
from kibitz.vision.quantiles import nearest_rank
from kibitz.vision.reflection.circles import SPOKES, SUNFLOWER, Circle, Edges, centres_of, summits
from kibitz.vision.reflection.colours import same_surface
from kibitz.vision.reflection.view import Box, window

TAP_SLOP = 5  # px by which a finger misses
MARK_RADII = (13, 30)  # px
MARK_EDGE = 0.35  # of the strongest edges in a mark, with which it ends
FILLED = 0.75  # share of a token that has one colour, the rest being highlight and shade


@dataclass(frozen=True)
class Rounds:
    """The best circle of each radius near each tap."""

    radii: Array
    roundness: Array  # [radius, tap]
    centres: Array  # [radius, tap]

    @classmethod
    def near(cls, photo: Pyramid, pose: Array, taps: Array, radii: Array, reach: float) -> Rounds:
        """`taps` are in the view; a centre lies within `reach` radii of its tap."""
        half = 2 * int((1 + reach) * radii.max() / 2 + 2)
        strip = np.hstack([window(photo, pose, Box(*(tap - half), *(tap + half))) for tap in taps])
        edges = Edges(cv2.GaussianBlur(strip, (0, 0), 1), radii.max())
        away, lefts = np.hypot(*np.mgrid[-half:half, -half:half]), 2 * half * np.arange(len(taps))
        heights, centres = [], []
        for radius in radii:
            roundness = edges.roundness(radius)
            tiles = np.array(np.hsplit(roundness, len(taps))) * (away < reach * radius)
            y, x = np.divmod(tiles.reshape(len(taps), -1).argmax(axis=1), 2 * half)
            heights.append(tiles.max(axis=(1, 2)))
            centres.append(taps - half + summits(roundness, x + lefts, y) - np.outer(lefts, (1, 0)))
        return cls(radii, np.array(heights), np.array(centres))

    def filled(self, photo: Pyramid, pose: Array, taps: Array) -> Rounds:
        """Counts each circle by how much of it has the tapped colour: a checked cloth is half round too."""
        tapped = nearest_rank(photo.sampled(projected(pose, ringed(taps, self.radii[0] / 2, SUNFLOWER))), axis=1) / 255
        shares = [
            same_surface(
                photo.sampled(projected(pose, ringed(centres, 0.85 * radius, SUNFLOWER))) / 255, tapped[:, None]
            )
            for centres, radius in zip(self.centres, self.radii, strict=True)
        ]
        return replace(self, roundness=self.roundness * np.minimum(np.mean(shares, axis=-1) / FILLED, 1) ** 2)

    def outermost(self) -> int:
        """The index of their common radius: the largest that fits well, as a highlight or a head is round too."""
        mean = np.r_[0, self.roundness.mean(axis=1), 0]
        crests = np.flatnonzero((mean[1:-1] >= np.maximum(mean[:-2], mean[2:])) & (mean[1:-1] >= 0.75 * mean.max()))
        return int(crests[-1])


def marks_at(view: Image, taps: Array) -> tuple[Array, float, Array]:
    """The centres of the numbers' marks, their radius, and how much print each has. They need no badge.

    Marks are what has edges all round, and at every number: lines and a picture have not.
    """
    grey = cv2.GaussianBlur(cv2.cvtColor(view, cv2.COLOR_BGR2GRAY), (0, 0), 1.2).astype(np.float32)
    slopes = cv2.magnitude(cv2.Sobel(grey, cv2.CV_32F, 1, 0), cv2.Sobel(grey, cv2.CV_32F, 0, 1))
    radii, centres = np.arange(MARK_RADII[1] + TAP_SLOP), taps
    for _ in range(2):
        rings = sampled(slopes, ringed(centres, 1, radii[:, None, None] * SPOKES))  # [number, radius, spoke]
        profile = nearest_rank(nearest_rank(rings, axis=2))
        profile -= profile[MARK_RADII[0] :].min()
        outermost = int(np.flatnonzero(profile >= MARK_EDGE * profile.max())[-1])
        steps = np.arange(-outermost - 2, outermost + 3)
        mark = np.interp(lengths(grid(steps, steps)), radii, profile).astype(np.float32)
        steps = np.arange(steps[0] - TAP_SLOP, steps[-1] + TAP_SLOP + 1)
        squares = [sampled(slopes, tap + grid(steps, steps)) for tap in taps]
        fits = [cv2.matchTemplate(square, mark, cv2.TM_CCOEFF) for square in squares]
        centres = taps + np.array([cv2.minMaxLoc(fit)[3] for fit in fits]) - TAP_SLOP
    radius = float(np.clip(outermost - 1, *MARK_RADII))
    return centres, radius, sampled(slopes, ringed(centres, radius / 2, SUNFLOWER)).mean(axis=1)


def stretch_of(view: Image, spheres: list[Circle]) -> float:
    """The spheres' height over their width. A slanted card looks shorter than it is, and only they tell by how much."""
    shares = np.linspace(0.7, 1.3, 25)
    rays = ringed(centres_of(spheres), np.array([one.radius for one in spheres]), SPOKES[:, None] * shares[:, None])
    logs = log_levels(sampled(view, rays))  # [sphere, spoke, share, channel]
    energy = np.median((np.gradient(logs, axis=2) ** 2).sum(axis=-1), axis=0) ** 2 + 1e-12
    rims = energy @ shares / energy.sum(axis=1)
    oval = 2 * (rims * (SPOKES**2 @ (-1, 1))).mean()
    return float((rims.mean() + oval) / (rims.mean() - oval))
