"""Finds round things of a known size by their outline alone, whatever their colour and the light."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from kibitz.vision.photo import Image
from kibitz.vision.reflection.view import Array, directions, sampled

BLACK_LEVEL = 16  # grey levels added before a logarithm, so that noise in the dark does not grow without bound
FAINT_EDGE = 0.02  # change of log brightness for each pixel; an edge this faint counts half
RING_WIDTH = 0.8  # px, the standard deviation of the ring that edges are gathered on
SPOKES = directions(np.linspace(0, 2 * np.pi, 40, endpoint=False))
RIM_SEARCH = np.linspace(0.6, 1.4, 25)  # radii along each spoke
RIM_TOLERANCE = 0.1  # radii by which a point of the rim may miss the circle
OTHER_COLOUR = 0.3  # change of log colour that is certainly more than shading
RIM_STEP = 0.04  # change of log colour across the faintest rim that is told from noise

_LOGARITHMS = np.log(np.arange(256) + BLACK_LEVEL).astype(np.float32)
_SUNFLOWER = directions(np.arange(60) * np.pi * (3 - np.sqrt(5))) * np.sqrt(np.arange(0.5, 60) / 60)[:, None]


@dataclass(frozen=True)
class Circle:
    centre: Array
    radius: float
    rim: float  # the share of the outline that is seen

    def holds(self, point: Array) -> bool:
        return bool(np.linalg.norm(point - self.centre) < self.radius)

    def inside(self, image: Image, share: float = 0.7) -> Array:
        """Evenly spread samples from within `share` of the radius."""
        return sampled(image, self.centre + share * self.radius * _SUNFLOWER)

    def colour(self, image: Image) -> Array:
        return np.asarray(np.median(self.inside(image), axis=0))

    def around(self, share: float) -> Array:
        """Points on a circle of `share` times the radius."""
        return np.asarray(self.centre + share * self.radius * SPOKES)

    def paint(self, mask: Image, wider: float = 0) -> None:
        cv2.circle(mask, np.round(self.centre).astype(int).tolist(), round(self.radius + wider), 1, cv2.FILLED)


def logarithm(image: Image) -> Array:
    """In it a shadow shifts all values alike, and contrasts stay what they are."""
    return cv2.LUT(image, _LOGARITHMS)


class Edges:
    """The direction of the edge at each pixel, as a doubled angle: dark on light and light on dark are the same."""

    def __init__(self, image: Image) -> None:
        logs = logarithm(image)
        dx, dy = (cv2.Sobel(logs, cv2.CV_32F, *order, scale=1 / 8) for order in ((1, 0), (0, 1)))
        xx, yy, xy = (cv2.transform(p, np.ones((1, 3))) if p.ndim == 3 else p for p in (dx * dx, dy * dy, dx * dy))
        strength = xx + yy + FAINT_EDGE**2
        self._cosine, self._sine = (xx - yy) / strength, 2 * xy / strength

    def roundness(self, radius: float) -> Array:
        """For each pixel, how well edges follow a circle around it: 1 at best, 0 for clutter."""
        reach = int(radius + 2 * RING_WIDTH)
        y, x = np.mgrid[-reach : reach + 1, -reach : reach + 1]
        ring = np.exp(-0.5 * ((np.hypot(x, y) - radius) / RING_WIDTH) ** 2)
        kernel = ring / ring.sum() * np.exp(2j * np.arctan2(y, x))
        return np.asarray(cv2.filter2D(self._cosine, -1, kernel.real) + cv2.filter2D(self._sine, -1, kernel.imag))


def summits(heights: Array, x: Array, y: Array) -> Array:
    """The tops of the hills around these pixels, to a fraction of a pixel."""
    steps = np.array([(-1, 0), (0, -1), (0, 0), (0, 0), (1, 0), (0, 1)])
    near = sampled(heights, np.stack([x, y], axis=-1)[:, None] + steps)
    before, top, after = near[:, :2], near[:, 2:4], near[:, 4:]
    shift = (after - before) / np.maximum(2 * (2 * top - before - after), 1e-6)
    return np.asarray(np.stack([x, y], axis=-1) + np.clip(shift, -0.5, 0.5))


def peaks(heights: Array, least: float, apart: float, most: int) -> Array:
    """The highest local maxima, the highest first."""
    highest = cv2.dilate(heights, np.ones((2 * int(apart) + 1,) * 2, np.uint8))
    y, x = np.divmod(np.flatnonzero((heights >= highest) & (heights > least)), heights.shape[1])
    best = np.argsort(-heights[y, x], kind="stable")[:most]
    return summits(heights, x[best], y[best])


def any_steps(logs: Array) -> Array:
    """Every change of colour along the spokes; `logs` is [circle, spoke, radius, channel]."""
    return np.asarray(np.linalg.norm(logs[:, :, 4:] - logs[:, :, :-4], axis=-1))


def steps_out(logs: Array) -> Array:
    """Only the step out of the colour inside, not a stronger one from a line nearby to the paper."""
    apart = np.linalg.norm(logs - np.median(logs[:, :, :1], axis=1, keepdims=True), axis=-1)
    apart = np.minimum(apart, np.maximum(np.median(apart[:, :, -1:], axis=1, keepdims=True), OTHER_COLOUR))
    return np.asarray(apart[:, :, 4:] - apart[:, :, :-4])


def traced(image: Image, centres: Array, radius: float, steps_of: Callable[[Array], Array] = any_steps) -> list[Circle]:
    """Fits a circle of about that radius to the steps in colour around each centre."""
    if not len(centres):
        return []
    spokes = sampled(image, centres[:, None, None] + radius * SPOKES[:, None] * RIM_SEARCH[:, None])
    logs = np.log(spokes.astype(np.float32) + BLACK_LEVEL)
    steps = steps_of(logs)
    along, basis = RIM_SEARCH[2:-2], np.c_[SPOKES, np.ones(len(SPOKES))]
    fit = np.tile([0.0, 0.0, 1.0], (len(centres), 1))  # shift and radius, in radii
    for leeway in (0.25, 0.15, 0.15):
        expected = fit @ basis.T
        nearness = np.exp(-0.5 * ((along - expected[..., None]) / leeway) ** 2)
        padded = np.pad(steps, ((0, 0), (0, 0), (1, 1)), constant_values=np.inf)
        crests = steps * ((steps >= padded[..., :-2]) & (steps >= padded[..., 2:]) & (steps > RIM_STEP)) * nearness
        rims, found = along[crests.argmax(axis=-1)], crests.max(axis=-1) > 0
        weights = found / (1 + ((rims - expected) / (leeway / 2)) ** 2) ** 2
        normal = np.einsum("cs,si,sj->cij", weights, basis, basis) + 0.1 * np.eye(3)
        fit += np.linalg.solve(normal, ((weights * (rims - expected)) @ basis)[..., None])[..., 0]
    shares = (found & (np.abs(rims - fit @ basis.T) < RIM_TOLERANCE)).mean(axis=-1)
    return [Circle(c + radius * f[:2], radius * f[2], share) for c, f, share in zip(centres, fit, shares, strict=True)]
