"""Finds round things of a known size by their outline alone, whatever their colour and the light."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array, directions, lengths, ringed
from kibitz.vision.base.light import log_levels
from kibitz.vision.base.sampling import sampled
from kibitz.vision.photo import Image
from kibitz.vision.quantiles import nearest_rank

FAINT_EDGE = 0.02  # change of log brightness for each pixel; an edge this faint counts half
MAX_KEPT_PIXELS = 300 * 300  # frames are searched at less; larger pictures come once, when an edition is opened
RING_WIDTH = 0.8  # px, the standard deviation of the ring that edges are gathered on
SPOKES = directions(np.linspace(0, 2 * np.pi, 40, endpoint=False))
RIM_SEARCH = np.linspace(0.6, 1.4, 25, dtype=np.float32)  # radii along each spoke
RIM_TOLERANCE = 0.1  # radii by which a point of the rim may miss the circle
OTHER_COLOUR = 0.3  # change of log colour that is certainly more than shading
HALFWAY = 0.7  # of the change from a sphere to what is around it, at which it has ended whatever follows
SHADING = 0.35  # the weight of brightness in a sphere's outline: its highlight and its shadow change little else
RIM_STEP = 0.04  # change of log colour across the faintest rim that is told from noise

_RIM_POINTS = SPOKES[:, None] * RIM_SEARCH[:, None]
_BASIS = np.c_[SPOKES, np.ones(len(SPOKES))].astype(np.float32)
_ONES = np.ones(3, np.float32)
SUNFLOWER = directions(np.arange(60) * np.pi * (3 - np.sqrt(5))) * np.sqrt(np.arange(0.5, 60) / 60)[:, None]


@dataclass(frozen=True)
class Circle:
    centre: Array
    radius: float
    rim: float  # the share of the outline that is seen

    def holds(self, point: Array) -> bool:
        return math.dist(point, self.centre) < self.radius

    def inside(self, image: Image, share: float = 0.7) -> Array:
        """Evenly spread samples from within `share` of the radius."""
        return sampled(image, self.centre + share * self.radius * SUNFLOWER)

    def colour(self, image: Image) -> Array:
        return nearest_rank(self.inside(image))

    def around(self, share: float) -> Array:
        """Points on a circle of `share` times the radius."""
        return np.asarray(self.centre + share * self.radius * SPOKES)

    def paint(self, mask: Image, wider: float = 0) -> None:
        cv2.circle(mask, [round(part) for part in self.centre.tolist()], round(self.radius + wider), 1, cv2.FILLED)


class Edges:
    """The direction of the edge at each pixel, as a doubled angle: dark on light and light on dark are the same."""

    def __init__(self, image: Image, largest: float) -> None:
        """`largest` is the largest radius that will be asked for."""
        logs = log_levels(image)
        dx, dy = (cv2.Sobel(logs, cv2.CV_32F, *order, scale=1 / 8) for order in ((1, 0), (0, 1)))
        xx, yy, xy = (p @ _ONES if p.ndim == 3 else p for p in (dx * dx, dy * dy, dx * dy))
        weight = 1 / (xx + yy + FAINT_EDGE**2)
        self._height, self._width = weight.shape
        height, width = (cv2.getOptimalDFTSize(side + int(largest + 2 * RING_WIDTH)) for side in weight.shape)
        margins = (0, height - self._height, 0, width - self._width)
        self._spectra = [
            cv2.dft(cv2.copyMakeBorder(part * weight, *margins, cv2.BORDER_CONSTANT)) for part in (xx - yy, 2 * xy)
        ]

    def roundness(self, radius: float) -> Array:
        """For each pixel, how well edges follow a circle around it: 1 at best, 0 for clutter."""
        spectra_of = _kept_ring_spectra if self._spectra[0].size <= MAX_KEPT_PIXELS else _ring_spectra
        rings = spectra_of(float(radius), *self._spectra[0].shape)
        cosine, sine = (cv2.mulSpectrums(part, ring, 0) for part, ring in zip(self._spectra, rings, strict=True))
        return cv2.idft(cosine + sine, flags=cv2.DFT_REAL_OUTPUT | cv2.DFT_SCALE)[: self._height, : self._width]


def _ring_spectra(radius: float, height: int, width: int) -> tuple[Array, Array]:
    reach = int(radius + 2 * RING_WIDTH)
    y, x = np.mgrid[-reach : reach + 1, -reach : reach + 1]
    ring = np.exp(-0.5 * ((np.hypot(x, y) - radius) / RING_WIDTH) ** 2)
    kernel = ring / ring.sum() * np.exp(2j * np.arctan2(y, x))
    cosine, sine = np.zeros((2, height, width), np.float32)
    cosine[y % height, x % width], sine[y % height, x % width] = kernel.real, kernel.imag
    return cv2.dft(cosine), cv2.dft(sine)


_kept_ring_spectra = lru_cache(maxsize=12)(_ring_spectra)  # an edition needs about so many, of half a megabyte each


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
    return np.asarray(np.sqrt(np.square(logs[:, :, 4:] - logs[:, :, :-4]) @ _ONES))


def colour_change(inner: Array, outer: Array) -> Array:
    """How far the log colours `outer` are no part of a sphere that has `inner`.

    Brightness counts little, and a more vivid shade of the same hue not at all: that lies beside a highlight.
    """
    gaps, tint = outer - inner, inner - (inner @ _ONES)[..., None] / 3
    lighter = np.square(gaps @ _ONES) / 3
    tinted = np.maximum(np.square(gaps) @ _ONES - lighter, 0)
    more_vivid = np.maximum((gaps * tint) @ _ONES, 0) / ((np.sqrt(tinted) + RIM_STEP) * (lengths(tint) + RIM_STEP))
    return np.asarray(np.sqrt(tinted + SHADING**2 * lighter) * (1 - more_vivid))


def steps_out(logs: Array) -> Array:
    """Only the step out of the colour inside, not a stronger one from a line nearby to the paper."""
    inside = np.tile(nearest_rank(logs[:, :, 0], axis=1), logs.shape[2]).reshape(-1, 1, *logs.shape[2:])
    apart = colour_change(inside, logs)
    apart = np.minimum(apart, np.maximum(HALFWAY * nearest_rank(apart[:, :, -1], axis=1), OTHER_COLOUR)[:, None, None])
    return np.asarray(apart[:, :, 4:] - apart[:, :, :-4])


def traced(
    image: Image, centres: Array, radius: Array | float, steps_of: Callable[[Array], Array] = any_steps
) -> list[Circle]:
    """Fits a circle of about that radius to the steps in colour around each centre."""
    if not len(centres):
        return []
    spokes = sampled(image, ringed(centres, radius, _RIM_POINTS))
    steps = steps_of(log_levels(spokes.reshape(len(centres), -1)).reshape(spokes.shape))
    crests = steps * (steps > RIM_STEP)
    crests[..., 1:] *= steps[..., 1:] >= steps[..., :-1]
    crests[..., :-1] *= steps[..., :-1] >= steps[..., 1:]
    crests[..., [0, -1]] = 0
    along, found = RIM_SEARCH[2:-2], crests.any(axis=-1)
    heights = np.log(crests + 1e-30)
    fit = np.tile(np.array([0, 0, 1], np.float32), (len(centres), 1))  # shift and radius, in radii
    for leeway in (0.25, 0.15, 0.15):
        expected = fit @ _BASIS.T
        rims = along[(heights - np.square(along - expected[..., None]) / (2 * leeway**2)).argmax(axis=-1)]
        weights = found / (1 + ((rims - expected) / (leeway / 2)) ** 2) ** 2
        normal = (weights[:, None] * _BASIS.T) @ _BASIS + 0.1 * np.eye(3)
        fit += np.linalg.solve(normal, ((weights * (rims - expected)) @ _BASIS)[..., None])[..., 0]
    shares = (found & (np.abs(rims - fit @ _BASIS.T) < RIM_TOLERANCE)).mean(axis=-1)
    fit[:, 2] = np.clip(fit[:, 2], *RIM_SEARCH[[0, -1]])
    fit = fit * np.reshape(radius, (-1, 1))
    rows = zip(centres + fit[:, :2], fit[:, 2].tolist(), shares.tolist(), strict=True)
    return [Circle(*row) for row in rows]


def insides(image: Image, circles: Sequence[Circle], share: float = 0.7) -> Array:
    """[circle, sample]: `Circle.inside` for many at once."""
    return sampled(image, ringed(centres_of(circles), share * radii_of(circles), SUNFLOWER))


def arounds(circles: Sequence[Circle], share: float) -> Array:
    """[circle, spoke]: `Circle.around` for many at once."""
    return ringed(centres_of(circles), share * radii_of(circles), SPOKES)


def centres_of(circles: Sequence[Circle]) -> Array:
    return np.array([circle.centre for circle in circles]).reshape(-1, 2)


def radii_of(circles: Sequence[Circle]) -> Array:
    return np.array([circle.radius for circle in circles])
