"""Measures the round things that the owner tapped, a few pixels off, in a lesson's photo."""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np

from kibitz.vision.photo import Image
from kibitz.vision.quantiles import nearest_rank
from kibitz.vision.reflection.circles import SPOKES, SUNFLOWER, Edges, logarithm, summits
from kibitz.vision.reflection.colours import same_surface
from kibitz.vision.reflection.view import Array, Box, moved, ringed, sampled, window

FILLED = 0.75  # share of a token that has one colour, the rest being highlight and shade


@dataclass(frozen=True)
class Rounds:
    """The best circle of each radius near each tap."""

    radii: Array
    roundness: Array  # [radius, tap]
    centres: Array  # [radius, tap]

    @classmethod
    def near(cls, photo: Image, pose: Array, taps: Array, radii: Array, reach: float) -> Rounds:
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

    def filled(self, photo: Image, pose: Array, taps: Array) -> Rounds:
        """Counts each circle by how much of it has the tapped colour: a checked cloth is half round too."""
        tapped = nearest_rank(sampled(photo, moved(pose, ringed(taps, self.radii[0] / 2, SUNFLOWER))), axis=1) / 255
        shares = [
            same_surface(sampled(photo, moved(pose, ringed(centres, 0.85 * radius, SUNFLOWER))) / 255, tapped[:, None])
            for centres, radius in zip(self.centres, self.radii, strict=True)
        ]
        return replace(self, roundness=self.roundness * np.minimum(np.mean(shares, axis=-1) / FILLED, 1) ** 2)

    def outermost(self) -> int:
        """The index of their common radius: the largest that fits well, as a highlight or a head is round too."""
        mean = np.r_[0, self.roundness.mean(axis=1), 0]
        crests = np.flatnonzero((mean[1:-1] >= np.maximum(mean[:-2], mean[2:])) & (mean[1:-1] >= 0.75 * mean.max()))
        return int(crests[-1])


def disc_shape(view: Image, centres: Array, radius: float) -> tuple[float, float]:
    """The discs' true radius in this view, and their height over their width."""
    along = np.linspace(0.75, 1.3, 23) * radius
    logs = sampled(logarithm(view), centres[:, None, None] + SPOKES[:, None] * along[:, None])
    energy = np.median((np.gradient(logs, axis=2) ** 2).sum(axis=-1), axis=0) + 1e-12
    rims = energy @ along / energy.sum(axis=1)
    oval = 2 * (rims * (SPOKES**2 @ (-1, 1))).mean()
    return float(rims.mean()), float((rims.mean() + oval) / (rims.mean() - oval))
