"""The places on a square at which a piece may stand, and the disc that it covers there."""

from __future__ import annotations

from functools import cache
from itertools import pairwise

import numpy as np

from kibitz.vision.base.geometry import Array, grid, lengths
from kibitz.vision.mirror.marks import MAP_PX, SPREAD, Marks, flat, squares_of

OFF_MIDDLE_PX = 3.2  # of a map; how far from its square's middle a piece is looked for
OUTLINED_SHARE = 0.7  # of a base, round which its outline has to close
CAST_EDGE = 0.08  # of the depth of a neighbour's shadow, that is left of its edges
FADING_EDGE = 0.15  # and of what that shadow fades by across the base

_OFFSETS = grid(*[np.linspace(-1, 1, 7) * OFF_MIDDLE_PX] * 2).reshape(-1, 2)
FEET = _OFFSETS[lengths(_OFFSETS) < 1.1 * OFF_MIDDLE_PX]  # in a map's pixels from the square's middle
_FROM_FEET = lengths(grid(*[np.arange(MAP_PX) - (MAP_PX - 1) / 2] * 2).reshape(-1, 1, 2) - FEET)  # [pixel, foot]


@cache
def bases(radius: float) -> Array:
    """[pixel, foot]: each pixel's share of the disc about that foot."""
    discs = np.clip(radius + 0.5 - _FROM_FEET, 0, 1).astype(np.float32)
    return np.asarray(discs / discs.sum(axis=0))


def largest_share(pixels: Array, radius: float) -> Array:
    """Of any base on each square, that the pixels fill. A square's pixels are the last axis."""
    shares = pixels.reshape(-1, MAP_PX**2).astype(np.float32) @ bases(radius)
    return np.asarray(shares.max(axis=1).reshape(pixels.shape[:-1]))


def base_outlines(marks: Marks, radius: float) -> Array:
    """[y, x, foot]: in tone, the outline that closes round most of that base, less what a shadow on it explains."""
    on_bases = np.sort(flat(marks.outline).take(_pixels_of_bases(radius), axis=2))
    closed = on_bases[..., int((1 - OUTLINED_SHARE) * on_bases.shape[-1])]
    cast = np.sort(_cast_shadows(marks).take(_pixels_of_bases(radius), axis=2))
    fading = cast[..., 3 * cast.shape[-1] // 4] - cast[..., cast.shape[-1] // 8]
    return np.asarray(closed - CAST_EDGE * cast.mean(axis=-1) - FADING_EDGE * fading)


@cache
def _pixels_of_bases(radius: float) -> Array:
    return np.argsort(_FROM_FEET.T, axis=1, kind="stable")[:, : int(np.pi * radius**2)]


def _cast_shadows(marks: Marks) -> Array:
    """[y, x, pixel]: the darkness that reaches in from the square's rim unbroken, as a neighbour's shadow does."""
    darker = squares_of(marks.difference[..., 0])[:, :, 1:-1, 1:-1].transpose(2, 3, 0, 1) * -SPREAD[0]
    across = darker.swapaxes(0, 1)
    inwards = np.stack([darker, darker[::-1], across, across[::-1]], axis=1)  # [step, way, ray, y, x]
    for last, step in pairwise(inwards):  # several times as fast as numpy's accumulate
        np.minimum(last, step, out=step)
    from_ends, from_sides = (np.maximum(inwards[:, way], inwards[::-1, way + 1]) for way in (0, 2))
    cast = np.zeros((MAP_PX, MAP_PX, *darker.shape[2:]), np.float32)
    cast[1:-1, 1:-1] = np.maximum(from_ends, from_sides.swapaxes(0, 1)).clip(min=0)
    return cast.reshape(MAP_PX**2, *darker.shape[2:]).transpose(1, 2, 0)
