"""The colours of an edition's two sides, learnt from the taught start position."""

from __future__ import annotations

import numpy as np

from kibitz.vision.base.geometry import Array, grid, lengths
from kibitz.vision.mirror.marks import MAP_PX, Marks, flat, in_spreads
from kibitz.vision.quantiles import ranked

REACH_PX = 6.5  # of a map, from a square's middle; further out lie shadows and neighbours
MIDDLE_PX = 3.0  # likewise; a piece covers most of this, even where it has its square's colour
HUE_WEIGHT = 2.5  # against brightness, which a shadow changes too
SAME_PAINT = 1.5  # spreads between two pixels of one colour
CANDIDATES = 120  # pixels that are tried as a side's colour

_FROM_MIDDLE = lengths(grid(*[np.arange(MAP_PX) - (MAP_PX - 1) / 2] * 2)).ravel()
IN_MIDDLE, _IN_REACH = _FROM_MIDDLE < MIDDLE_PX, _FROM_MIDDLE < REACH_PX


def side_colours(marks: Marks, standing: Array) -> Array:
    """Gold's and blue's, in the light of the board's picture. `standing` is [side, y, x]: where their pieces stand."""
    colours, on_piece = marks.relit(), piece_pixels(marks)
    return _own_colours([colours[on_piece & squares[..., None]] for squares in standing])


def spreads_apart(sides: Array) -> float:
    gold, blue = in_spreads(sides)
    return float(lengths(gold - blue))


def piece_pixels(marks: Marks) -> Array:
    """[y, x, pixel]: whether it would belong to a piece on that square."""
    unlike = lengths(flat(marks.difference) * (1, HUE_WEIGHT, HUE_WEIGHT))
    return np.asarray(IN_MIDDLE | _IN_REACH & (unlike > ranked(unlike[..., _IN_REACH], 0.75, axis=2)[..., None] / 2))


def _own_colours(sides: list[Array]) -> Array:
    """For each side, a common colour that the other has not. Both have portraits, mirrors and the board."""
    tones, own = [in_spreads(colours) for colours in sides], []
    for colours, mine, theirs in zip(sides, tones, tones[::-1], strict=True):
        candidates = mine[:: len(mine) // CANDIDATES + 1, None]
        like_mine, like_theirs = (lengths(candidates - one) < SAME_PAINT for one in (mine, theirs))
        shares = like_mine.mean(axis=1)
        best = np.where(shares > shares.max() / 2, shares - like_theirs.mean(axis=1), -1).argmax()
        own.append(np.median(colours[like_mine[best]], axis=0))
    return np.array(own)
