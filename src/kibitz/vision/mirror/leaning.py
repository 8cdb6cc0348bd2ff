"""Tells a piece from the top of a tall neighbour that leans over its square. Lengths are in squares."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from kibitz.vision.base.geometry import Array, lengths
from kibitz.vision.base.sampling import sampled
from kibitz.vision.mirror.marks import MAP_PX, Marks, in_map
from kibitz.vision.quantiles import ranked

MAX_HEIGHT = 1.8  # a king's
USUAL_HEIGHT = (0.3, 0.8)  # at the least, since a lean may be guessed twice too strong; and where none can be measured
HALF_WIDTH = 0.33  # of what leans over a neighbour
TOP_DEPTH = 0.25  # by which a piece's top reaches beyond its axis, with the blur
OFF_MIDDLE = 0.2  # by which a piece may stand short of its square's middle
SAME_COLOUR = 1.6  # spreads between a piece and the board, below which it may not show

_WAY = np.arange(-TOP_DEPTH, MAX_HEIGHT, 1 / MAP_PX)  # from a square's middle, the way that its piece leans
_ACROSS = np.linspace(-0.12, 0.12, 5)


@dataclass(frozen=True, eq=False)
class Things:
    """What shows on some of the squares. Each array has one row for each."""

    middles: Array  # of their squares
    offsets: Array  # of their feet from those
    leans: Array
    votes: Array  # from 1 for gold to -1 for blue
    colours: Array  # of their sides
    whole: Array  # whether they fill a base, as the edge of a slab does not


def leant_over(marks: Marks, things: Things, faintest: float, radius: float) -> tuple[Array, Array, Array]:
    """For each thing: whether it may be a neighbour's top, whether it is too short to be anything else, and whether
    such a top lies over its base, so that its colour may be the neighbour's."""
    slants = lengths(things.leans)
    headings = things.leans / (slants[:, None] + 1e-6)
    sideways = headings[:, ::-1] * (-1, 1)
    starts = things.middles + sideways * (things.offsets * sideways).sum(axis=1, keepdims=True)
    axes = starts[:, None] + headings[:, None] * _WAY[:, None]
    places = (axes[:, :, None] + sideways[:, None, None] * _ACROSS[:, None]).reshape(len(starts), -1, 2)
    points, beyond_squares = in_map(places), ((places < 0) | (places > marks.gain.shape[1::-1])).any(axis=-1)
    over_border = beyond_squares & (lengths(sampled(marks.difference, points)) > SAME_COLOUR)
    shows = (sampled(marks.outline, points) > faintest) | over_border
    unseen = lengths(things.colours[:, None] - sampled(marks.expected, points)) < SAME_COLOUR
    seen_ends, possible_ends = _ends(shows), _ends(shows | unseen)

    apart = starts[:, None] - starts  # [leant over, leaning], as are the next
    ahead, aside = (apart * headings).sum(axis=2), np.abs((apart * sideways).sum(axis=2))
    in_line = (ahead > 0.5) & (aside < HALF_WIDTH + radius / 2) & (things.votes[:, None] * things.votes > -1 / 3)
    touches, may_touch = (in_line & (ends > ahead - radius) for ends in (seen_ends, possible_ends))

    alone = ~may_touch.any(axis=0) & ~may_touch.any(axis=1) & (seen_ends >= possible_ends)
    heights = (seen_ends - TOP_DEPTH)[alone] / np.maximum(slants[alone], 0.1)
    height = np.clip(ranked(heights, 0.3), USUAL_HEIGHT[0], MAX_HEIGHT) if len(heights) > 2 else USUAL_HEIGHT[1]
    within_reach = ahead + seen_ends[:, None] < MAX_HEIGHT * slants + HALF_WIDTH + 2 * OFF_MIDDLE
    short = np.minimum(seen_ends + OFF_MIDDLE, possible_ends) < height * slants + TOP_DEPTH - OFF_MIDDLE
    too_short = possible_ends < min(height, USUAL_HEIGHT[1]) * slants - OFF_MIDDLE / 2
    thin = (touches & (ahead < MAX_HEIGHT * slants + HALF_WIDTH)).any(axis=1) & ~things.whole
    doubtful = (may_touch & within_reach).any(axis=1) & short | thin | _clings_to_a_neighbour(things)
    behind = (touches & (aside < radius) & (ahead - radius / 2 < height * slants + TOP_DEPTH)).any(axis=1)
    return doubtful, (touches & within_reach).any(axis=1) & too_short, behind


def _clings_to_a_neighbour(things: Things) -> Array:
    """Whether it fills no base, and lies off its square's middle towards a piece of its colour, as its tip would."""
    towards = things.middles - things.middles[:, None]  # [thing, neighbour]
    apart, off_middle = lengths(towards), lengths(things.offsets)[:, None]
    straightness = (towards * things.offsets[:, None]).sum(axis=2) / (apart * off_middle + 1e-6)
    is_beside = (apart < 1.5) & (straightness > 0.6) & (things.votes[:, None] * things.votes > 0)  # within about 50°
    return np.asarray((is_beside & (off_middle > 0.85 * OFF_MIDDLE)).any(axis=1) & ~things.whole)


def _ends(shows: Array) -> Array:
    """How far along its way each thing goes on without a gap."""
    slices = np.asarray(shows.reshape(len(shows), len(_WAY), -1).any(axis=2))
    slices[:, 1:-1] |= slices[:, :-2] & slices[:, 2:]
    begun = np.logical_or.accumulate(slices, axis=1) | (_WAY > TOP_DEPTH)
    return np.asarray(_WAY[0] + np.logical_and.accumulate(slices | ~begun, axis=1).sum(axis=1) / MAP_PX)
