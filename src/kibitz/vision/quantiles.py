"""Medians and quantiles of small arrays, on which numpy's own spend nine tenths of their time preparing."""

from __future__ import annotations

import numpy as np

from kibitz.vision.photo import Image


def ranked(values: Image, share: float = 0.5, axis: int = -1) -> Image:
    """The value that this share of the others lie below, between the nearest two."""
    ordered, (below, part) = np.sort(values, axis=axis), divmod(share * (values.shape[axis] - 1), 1)
    low = ordered.take(int(below), axis=axis)
    return np.asarray(low * (1 - part) + ordered.take(int(below) + (part > 0), axis=axis) * part)


def nearest_rank(values: Image, share: float = 0.5, axis: int = 0) -> Image:
    """Like `ranked`, but one of the values themselves."""
    return np.asarray(np.sort(values, axis=axis).take(round(share * (values.shape[axis] - 1)), axis=axis))


def median(values: Image, axis: int | None = None) -> Image:
    if not values.size:
        return np.asarray(np.median(values, axis=axis))
    return ranked(values.ravel()) if axis is None else ranked(values, axis=axis)
