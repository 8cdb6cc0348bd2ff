"""A close look at a leaf's outline, against the owner's own leaves. It tells apart what colour leaves open."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kibitz.vision.base.geometry import Array, lengths, ringed
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.leaves.spots import CORE, VEINS_REACH, compass
from kibitz.vision.quantiles import median

RAYS = compass(48)
STOPS = np.linspace(0.2, 2.1, 20, dtype=np.float32)  # along a ray, in leaf radii
TRACE_RADIUS_PX = 10.0  # the least at which small lobes show
AROUND = 1.45  # leaf radii beyond which there is mostly stock
NOISE_SHARE = 0.15  # of a leaf's contrast: the least that its colour or its stock is taken to vary by
OFF_CENTRE = 0.1  # leaf radii; from farther off its middle an outline looks different

_STAR = STOPS[:, None, None] * RAYS
_LOBES = np.arange(len(RAYS) // 2 + 1)
# An outline that is off centre has one lobe, and a foreshortened one has two.
_WEIGHTS = np.select([_LOBES < 2, _LOBES == 2], [0, 0.6], 1)
# Squared blurs in leaf radii, by which a picture may be softer than the taught one, or if negative sharper.
_SOFTER = np.array([-0.024, -0.01, 0, 0.008, 0.02, 0.04, 0.08])
_FILTERS = _WEIGHTS * np.exp(-np.outer(_SOFTER, np.minimum(_LOBES, 8) ** 2) / 2)  # [blur, lobes]

# Misfits are root mean squares, in leaf radii.
LEAST_MISFIT = 0.02  # what pixels leave of a perfect fit
SAME_SHAPE = 0.06  # what two taps on leaves of one kind lead to at the most
MAX_MISFIT = 0.11  # beyond it the leaf is cut into, or runs on into something else
CLEARLY_WORSE = 1.35  # times the best misfit, to rule a kind out


@dataclass(frozen=True, eq=False)
class Outlines:
    reach: Array  # [leaf, ray], in pixels
    blur: Array  # of each leaf's edge, in its radii

    def __getitem__(self, which: Array | list[int]) -> Outlines:
        return Outlines(self.reach[which], self.blur[which])


def centred_outlines(frame: Pyramid, at: Array, radius: Array) -> Outlines:
    """Of the leaves at or beside these points, each from its own middle."""
    outlines = traced(frame, at, radius)
    shifts = 2 / 3 * (outlines.reach**3 @ RAYS) / (outlines.reach**2).sum(1, keepdims=True)
    if (astray := lengths(shifts) > OFF_CENTRE * radius).any():
        again = traced(frame, (at + shifts)[astray], radius[astray])
        outlines.reach[astray], outlines.blur[astray] = again.reach, again.blur
    return outlines


def traced(frame: Pyramid, at: Array, radius: Array) -> Outlines:
    """Of the leaves at these points."""
    points = ringed(at, radius, _STAR)
    seen = frame.sampled(points, TRACE_RADIUS_PX / float(radius.mean())).astype(np.float32)  # [leaf, stop, ray, BGR]
    share = _leaf_share(seen) - 0.5
    gain = np.where((share < 0) & (STOPS[:, None] > VEINS_REACH), -np.inf, share).cumsum(axis=1)
    last = np.minimum(gain.argmax(axis=1), len(STOPS) - 2)[:, None]
    inside, outside = (np.take_along_axis(share, stop, 1)[:, 0] for stop in (last, last + 1))
    step, fall = STOPS[1] - STOPS[0], np.maximum(inside - outside, 1e-3)
    outline = STOPS[last[:, 0]] + np.clip(inside / fall, 0, 1) * step
    # Where the colour runs on into the next leaf or the table, the rays beside say where the leaf ends.
    rays = np.arange(len(RAYS))
    for leaf in np.flatnonzero((outside > 0).any(1) & (outside <= 0).any(1)):
        ended = outside[leaf] <= 0
        outline[leaf] = np.interp(rays, rays[ended], outline[leaf, ended], period=len(RAYS))
    # A stalk, or a vein that runs along one ray, is no part of the shape.
    outline = median(np.array([np.roll(outline, turn, axis=1) for turn in (-1, 0, 1)]), axis=0)
    return Outlines(outline * radius[:, None], step / median(fall, axis=1) / np.sqrt(2 * np.pi))


def _leaf_share(seen: Array) -> Array:
    """From 0 for stock to 1 for leaf, by the mix of channels in which veins and the picture behind matter least."""
    core, around = (seen[:, stops].reshape(len(seen), -1, 3) for stops in (STOPS <= CORE, STOPS >= AROUND))
    colour, stock = median(core[:, ::3], axis=1), median(around[:, ::3], axis=1)
    contrast = colour - stock
    size = np.linalg.norm(contrast, axis=1)[:, None, None] + 1
    scatter = NOISE_SHARE**2 * np.eye(3, dtype=np.float32)
    for samples, usual in ((core, colour), (around, stock)):
        strays = (samples[:, ::3] - usual[:, None]) / size
        strays = strays * (np.linalg.norm(strays - contrast[:, None] / size, axis=2, keepdims=True) > 0.5)
        scatter = scatter + strays.transpose(0, 2, 1) @ strays / strays.shape[1]
    mix = np.linalg.solve(scatter, contrast[..., None])
    mix /= np.maximum(contrast[:, None] @ mix, 1e-3)
    share = seen.reshape(len(seen), -1, 3) @ mix - stock[:, None] @ mix
    return np.asarray(share.reshape(seen.shape[:-1]).clip(0, 1))


def _shapes(outlines: Array, filters: Array = _WEIGHTS) -> Array:
    """The outlines at one size, with each number of lobes counting as the filters say."""
    lobes = np.fft.rfft(outlines / outlines.mean(axis=-1, keepdims=True))
    return np.fft.irfft(lobes * filters).astype(np.float32)


def _turns(shapes: Array) -> Array:
    """[..., turn, ray]"""
    rays = np.arange(len(RAYS))
    return shapes[..., (rays[:, None] + rays) % len(RAYS)]


def _least_misfit(shapes: Array, known: Array) -> Array:
    """Of [leaf, ray] against [..., way, ray], for the way that fits best."""
    flat = known.reshape(-1, len(RAYS))
    squares = (shapes**2).sum(1, keepdims=True) - 2 * shapes @ flat.T + (flat**2).sum(1)
    least = squares.reshape(len(shapes), *known.shape[:-1]).min(axis=-1)
    return np.asarray(np.sqrt(np.maximum(least, 0) / len(RAYS)))


def _at_its_blur(misfits: Array, outlines: Outlines) -> Array:
    """The least over the last axis, which goes by _SOFTER. Lobes cannot be lost to more blur than the edge shows."""
    too_soft = outlines.blur[:, None, None] ** 2 < np.r_[-1, _SOFTER[:-1]]
    return np.asarray(np.where(too_soft, np.inf, misfits).min(axis=-1))


def misfits_between(seen: Outlines, learnt: Outlines) -> Array:
    """Of each leaf as it is seen and as it was learnt, lying the same way."""
    misfits = _least_misfit(_shapes(seen.reach), _shapes(learnt.reach[:, None], _FILTERS)[:, :, None])
    return _at_its_blur(misfits, seen).diagonal()


def another_shape(outlines: Outlines, first: int) -> int | None:
    """One of at least two leaves that are like each other, and unlike the first. One alone may be badly traced."""
    shapes = _shapes(outlines.reach)
    misfits = _least_misfit(shapes, _turns(shapes))
    np.fill_diagonal(misfits, np.inf)
    unlike_first = np.where(np.isfinite(misfits[first]), misfits[first], 0)
    apart = np.minimum(unlike_first[:, None], unlike_first)  # [leaf, leaf]
    pairs = np.argwhere((apart > SAME_SHAPE) & (misfits < apart / 2))
    return int(pairs[0, 0]) if len(pairs) else None


def not_ruled_out(kinds: list[int], misfits: Array) -> list[int]:
    """The best fit first. An outline that fits none of the kinds says nothing."""
    best = misfits[kinds].min()
    if best > MAX_MISFIT:
        return kinds
    limit = CLEARLY_WORSE * np.hypot(best, LEAST_MISFIT)
    return sorted((kind for kind in kinds if misfits[kind] < limit), key=lambda kind: misfits[kind])


@dataclass(frozen=True, eq=False)
class Silhouettes:
    outlines: Array  # [kind, ray]

    @classmethod
    def learnt(cls, examples: list[Array]) -> Silhouettes:
        """From the outlines of each kind's leaves: their median, once they point the way of the most typical."""
        usual = []
        for outlines in examples:
            shapes = _shapes(outlines, _LOBES != 1)
            turns = _turns(shapes)
            typical = shapes[_least_misfit(shapes, turns).sum(1).argmin()]
            best_turn = np.abs(turns - typical).sum(2).argmin(1)
            usual.append(np.median(turns[np.arange(len(shapes)), best_turn], axis=0))
        return cls(np.array(usual))

    def misfits(self, outlines: Outlines) -> Array:
        """[leaf, kind], however the leaf is turned."""
        return _at_its_blur(_least_misfit(_shapes(outlines.reach), self._ways), outlines)

    @cached_property
    def alike(self) -> Array:
        """[kind, kind]: whether they have one shape."""
        misfits = _least_misfit(shapes := _shapes(self.outlines), _turns(shapes))
        return np.asarray(misfits < SAME_SHAPE)

    @cached_property
    def _ways(self) -> Array:
        """[kind, blur, turn, ray]"""
        return _turns(_shapes(self.outlines[:, None], _FILTERS))
