"""Finds patches of one colour on a card's stock, and measures their colour and outline."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Protocol

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array, along, directions, projected, ringed
from kibitz.vision.base.light import log_levels
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.quantiles import nearest_rank

SEARCH_RADIUS_PX = 3.0  # a leaf's radius in the picture that is searched; veins and dividers vanish at this size
MEASURE_RADIUS_PX = 8.0  # the least radius at which lobes and points still show
MIN_PEAK = 0.07  # share of a taught leaf's contrast; low enough for a leaf under a veil of glare
MAX_PEAKS = 700  # bounds the time spent on a patterned cloth
HARMONICS = slice(2, 10)  # lobes around the outline; 0 is the size and 1 only says that the centre is off
# Along a ray, in leaf radii:
CORE = 0.5  # inside every leaf, even a narrow one
RING = 1.35  # outside most of a leaf, and short of its neighbours
REACH = 1.9  # beyond the tip of the longest leaf
FAR = 3.2  # well into the next cell
RIMS = np.array([0.22, 0.42], np.float32)  # from the outline to stock: short of a divider, and clear of blur
VEINS_REACH = 0.9  # within it a narrow gap is a vein; farther out it ends the leaf
VEIN = 0.2  # share of its colour by which a vein may differ from a leaf, however faint the leaf is on its stock
OTHER_INK = 1.4  # times as far from a leaf's colour as the stock has to be, for a third colour to end the leaf
GREY_WEIGHT = 0.5  # of a change in brightness against one in hue: painted leaves are shaded, and keep their hue
ROUND_SHADING = 1.35  # the factor by which a finger is lighter or darker than its tip
RIM_TOLERANCE = 0.35  # share of the leaf's contrast by which stock may differ from itself

_XX, _XY = np.outer((1, 2, 1), (1, -2, 1)), np.outer((-1, 0, 1), (-1, 0, 1))  # Sobel's second derivatives
_CURVATURES = np.array([_XX + _XX.T, _XX - _XX.T, 2 * _XY], np.float32) * (-(SEARCH_RADIUS_PX**2) / 8)


class View(Protocol):
    def sampled(self, points: Array, factor: float = 1) -> Array: ...


@dataclass(frozen=True, eq=False)
class Spots:
    """What may be leaves, one a row."""

    at: Array
    radius: Array  # pixels, the mean over the outline
    colour: Array  # BGR
    stock: Array  # BGR of what surrounds it
    shape: Array  # the depth of each of HARMONICS as a share of the radius: the same however the leaf is turned
    framed: Array  # the share of the outline that borders on stock
    costs: Array  # as each kind, once a palette has rated it

    def __len__(self) -> int:
        return len(self.at)

    def __getitem__(self, which: Array | slice) -> Spots:
        rows = np.arange(len(self.at))[which]
        return Spots(*[column.take(rows, 0) for column in vars(self).values()])

    def __add__(self, other: Spots) -> Spots:
        return Spots(*map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True)))


def compass(count: int) -> Array:
    """So many directions, evenly spread."""
    return directions(2 * np.pi * np.arange(count, dtype=np.float32) / count)


def channels(view: View, points: Array, factor: float) -> Array:
    """The colours at the points, with the channel as the first axis: numpy is slow along a short last one."""
    seen = view.sampled(points.reshape(len(points), -1, 2), factor)
    return np.array(cv2.split(seen), np.float32).reshape(3, *points.shape[:-1])


def peaks(pyramid: Pyramid, radius: float, contrasts: Array, around: Array | None = None, reach: float = 0) -> Array:
    """Where the picture differs from all that surrounds it as some leaf does from stock, strongest first.

    `contrasts` are differences of `log_levels`, which neither the colour of the light nor its strength changes.
    """
    picture, pose = pyramid.zoomed(SEARCH_RADIUS_PX / radius, around, reach)
    smooth = cv2.GaussianBlur(log_levels(picture), (0, 0), 0.5 * SEARCH_RADIUS_PX)
    strength: Array = np.zeros(picture.shape[:2], np.float32)
    for contrast in contrasts:
        likeness = cv2.transform(smooth, contrast[None] / max(contrast @ contrast, 1e-3))
        strength = cv2.max(strength, _bulge(likeness))
    is_peak = (strength >= cv2.dilate(strength, np.ones((5, 5), np.uint8))) & (strength > MIN_PEAK)
    y, x = np.divmod(np.flatnonzero(is_peak), is_peak.shape[1])
    strongest = np.argsort(-strength[y, x], kind="stable")[:MAX_PEAKS]
    return projected(pose, np.column_stack([x, y])[strongest])


def _bulge(height: Array) -> Array:
    """The fall from each pixel in the direction where it is least, so that edges and lines count for nothing."""
    mean, stretch, shear = (cv2.filter2D(height, -1, kernel) for kernel in _CURVATURES)
    return cv2.subtract(mean, cv2.magnitude(stretch, shear))


def measure(view: View, at: Array, radius: float | Array, rays: int = 32, steps: int = 12) -> Spots:
    """Walks outwards from each point until its colour ends. The result is centred on the outline so found."""
    if not len(at):
        none, colours = np.zeros(0), np.zeros((0, 3), np.float32)
        return Spots(
            at, none, colours, colours, np.zeros((0, HARMONICS.stop - HARMONICS.start)), none, np.zeros((0, 0))
        )
    radii, star = np.full(len(at), radius, np.float32), _star(rays, steps)
    zoom = MEASURE_RADIUS_PX * len(at) / float(radii.sum())
    centres, spokes = np.repeat(at[:, None].astype(np.float32), rays, axis=1), radii[:, None, None] * star.turns
    seen = channels(view, centres + spokes * star.stops[:, None, None, None], zoom)  # channel, stop, spot, ray

    colour = nearest_rank(np.concatenate(seen[:, : star.core].swapaxes(0, 1), axis=2), axis=2)
    to_stock = _muted(nearest_rank(seen[:, star.ring], axis=2) - colour)
    contrast, change = _length(to_stock) + 1, _muted(seen[:, 1:] - _on_rays(colour, rays))
    faded = _dot(change, _on_rays(to_stock / contrast**2, rays))  # from 0 in the leaf to 1 in its stock
    unlike = _length(change) / _on_rays(OTHER_INK * np.maximum(contrast, VEIN * _length(colour)), rays)
    away = np.maximum(faded, unlike)
    inner = int((star.stops[1:] < VEINS_REACH).sum())
    away[:inner] = np.minimum(away[:inner], away[1 : inner + 1])
    outline = star.stops[1] + (star.stops[1] - star.stops[0]) * (crossing := _first_crossing(away, 0.5))

    rim = channels(view, centres + spokes * (outline + RIMS[:, None, None])[..., None], zoom)
    stock = nearest_rank(np.concatenate(rim.swapaxes(0, 1), axis=2), axis=2)
    astray = np.minimum(*_length(rim - _on_rays(stock, rays)))
    on_stock = (astray < RIM_TOLERANCE * _length(colour - stock)[:, None]) & (crossing < steps - 2)
    # Where the colour runs on into a neighbour or a divider, the leaf is no longer than it is anywhere else.
    outline = np.minimum(outline, np.maximum((outline * on_stock).max(1), nearest_rank(outline, axis=1))[:, None])
    squared = outline * outline
    centroid = ((squared * outline) @ star.turns) * (2 / 3 * radii / squared.sum(1))[:, None]
    reach = outline @ star.mean
    shape = np.abs(outline @ star.waves) / reach[:, None]
    framed = on_stock.sum(1) / rays
    return Spots(at + centroid, reach * radii, colour.T, stock.T, shape, framed, np.zeros((len(at), 0)))


@dataclass(frozen=True)
class _Star:
    """The rays along which a spot is measured."""

    turns: Array
    stops: Array  # in leaf radii
    core: int  # so many stops lie within CORE
    ring: int  # the stop at RING
    mean: Array  # takes a value on each ray to their mean
    waves: Array  # and to the depth of each of HARMONICS


@cache
def _star(rays: int, steps: int) -> _Star:
    turns = compass(rays)
    stops = np.linspace(CORE / 2, REACH, steps, dtype=np.float32)
    waves = 2 / rays * np.vander(turns @ (1, 1j), HARMONICS.stop, increasing=True)[:, HARMONICS].astype(np.complex64)
    mean = np.full(rays, 1 / rays, np.float32)
    return _Star(turns, stops, int((stops <= CORE).sum()), int(np.abs(stops - RING).argmin()), mean, waves)


def _on_rays(values: Array, rays: int) -> Array:
    """A value for each spot, spread over one stop of all its rays: numpy broadcasts slowly along a short last axis."""
    return values[..., None, :, None].repeat(rays, -1)


def runs_on(view: View, spots: Spots) -> Array:
    """Whether each spot's colour goes on in some direction, farther than any leaf does."""
    rays = along(np.zeros(2), compass(24), np.linspace(1, FAR, 10))
    seen = channels(view, ringed(spots.at, spots.radius, rays), MEASURE_RADIUS_PX / spots.radius.mean())
    own = spots.colour.T[..., None, None]
    shading = np.clip(own.sum(axis=0) / (seen.sum(axis=0) + 1), 1 / ROUND_SHADING, ROUND_SHADING)
    alike = _length(seen * shading - own) < RIM_TOLERANCE * _length((spots.colour - spots.stock).T)[:, None, None]
    return np.asarray(np.any(np.all(alike, axis=2), axis=1))


def _first_crossing(values: Array, level: float) -> Array:
    """The fractional index along axis 0 at which the values first pass the level; the last index if they never do."""
    highest = values.copy()
    for before, row in pairwise(highest):
        np.maximum(before, row, out=row)
    shares = (level - highest[:-1]) / (highest[1:] - highest[:-1] + 1e-9)
    return np.asarray(np.add.reduce(shares.clip(0, 1, out=shares)))


def _muted(changes: Array) -> Array:
    return np.asarray(changes - np.add.reduce(changes) * ((1 - GREY_WEIGHT) / 3))


def _dot(colours: Array, others: Array) -> Array:
    return np.asarray(np.einsum("c...,c...->...", colours, others))


def _length(colours: Array) -> Array:
    return np.sqrt(_dot(colours, colours))
