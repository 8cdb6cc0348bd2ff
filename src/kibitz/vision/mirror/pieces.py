"""The colours of an edition's two sides, learnt from the taught start position and compared within a frame."""

from __future__ import annotations

import numpy as np

from kibitz.vision.base.geometry import Array, grid, lengths
from kibitz.vision.mirror.marks import MAP_PX, SPREAD, Marks, flat, in_spreads
from kibitz.vision.quantiles import ranked

REACH_PX = 6.5  # of a map, from a square's middle; further out lie shadows and neighbours
MIDDLE_PX = 3.0  # likewise; a piece covers most of this, even where it has its square's colour
HUE_WEIGHT = 2.5  # against brightness, which a shadow changes too
SAME_PAINT = 1.5  # spreads between two pixels of one colour
HUES_APART = 4.0  # spreads, from which no shadow turns one side's hue into the other's
CLEAR_LEAD = 0.4  # of the way from between the sides to one of them
FEWEST_OTHERS = 2  # pieces of each side to compare with
CANDIDATES = 120  # pixels that are tried as a side's colour

_FROM_MIDDLE = lengths(grid(*[np.arange(MAP_PX) - (MAP_PX - 1) / 2] * 2)).ravel()


def side_colours(marks: Marks, standing: Array) -> Array:
    """Gold's and blue's, in the light of the board's picture. `standing` is [side, y, x]: where their pieces stand."""
    colours, on_piece = marks.relit(), _on_piece(marks)
    return _own_colours([colours[on_piece & squares[..., None]] for squares in standing])


def like_the_others(marks: Marks, standing: Array, square: tuple[int, int]) -> int | None:
    """The side whose certain pieces have that one's colour in this very frame; None unless it is clearly one side."""
    if standing.sum(axis=(1, 2)).min() < FEWEST_OTHERS:
        return None
    tones, on_piece = flat(marks.found) / SPREAD, _on_piece(marks)
    gold, blue = (ranked(tones[on_piece & squares[..., None]], axis=0) for squares in standing)
    leads = (2 * tones[square][on_piece[square]] - gold - blue) @ (gold - blue) / (lengths(gold - blue) ** 2 + 1)
    lead = float(ranked(leads))
    return None if abs(lead) < CLEAR_LEAD else int(lead < 0)


def spreads_apart(sides: Array) -> float:
    gold, blue = in_spreads(sides)
    return float(lengths(gold - blue))


def paler_side(sides: Array) -> int | None:
    """None where their hues tell them apart."""
    gold, blue = in_spreads(sides)
    return None if lengths((gold - blue)[1:]) > HUES_APART else int(blue[0] > gold[0])


def _on_piece(marks: Marks) -> Array:
    """[y, x, pixel]: whether it would belong to a piece on that square."""
    unlike = lengths(flat(marks.difference) * (1, HUE_WEIGHT, HUE_WEIGHT))
    in_middle, in_reach = _FROM_MIDDLE < MIDDLE_PX, _FROM_MIDDLE < REACH_PX
    return np.asarray(in_middle | in_reach & (unlike > ranked(unlike[..., in_reach], 0.75, axis=2)[..., None] / 2))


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
