"""Tells whose a piece is, by its hue or by its brightness alone."""

from __future__ import annotations

import numpy as np

from kibitz.vision.base.geometry import Array, lengths
from kibitz.vision.mirror.marks import SPREAD, Marks, flat, squares_of
from kibitz.vision.mirror.pieces import Pieces
from kibitz.vision.quantiles import ranked

CLEAR_VOTE = 0.3  # of the way from the middle to a side, from which a piece is that side's
MAX_LEAD = 1.3  # of that way; a highlight or a black corner counts no more
OTHER_PAINT = 4.0  # spreads from the line through the sides' colours, beyond which a pixel is a portrait's
WELL_APART = 3.0  # spreads between the sides; where they are closer, a vote has to be clearer
ON_PIECE = 0.5  # of a shadow or a sheen on a square, that the top of its piece gets too
MAX_BETWEEN = 2  # pieces of doubtful side that a portrait or a neighbour's shadow explains
MAX_GREY = 0.7  # of the way from the middle to a side; where grey lies nearer to it, that side has no hue to lose
STRAY_SHARE = 0.05  # of a piece, that noise gives another hue
BARE_SAY = 0.3  # of a pixel that looks like the board, which may or may not be the piece's


def possible_sides(marks: Marks, sides: Array, vote: Array) -> Array:
    """[side, y, x]. As far as brightness tells them apart, a shadow or a sheen on the square leaves it open."""
    seen, bare = (
        squares_of(one[..., 0])[:, :, [1, 1, -2, -2], [1, -2, 1, -2]] for one in (marks.found, marks.expected)
    )
    darker_side = _level(sides[..., 0].min(axis=0))
    # A sheen adds light, which tells far more on a black square than on a piece.
    added = np.maximum(_level(seen) ** 2 - _level(bare) ** 2, 0) / darker_side[..., None] ** 2
    lighter = np.minimum(seen - bare, np.log1p(added) / 2 / SPREAD[0])
    sheen = np.minimum(marks.veil.mean(axis=2) / darker_side / SPREAD[0], 1)
    darkened = ON_PIECE * np.maximum((bare - seen).min(axis=2), 0)  # in spreads, going by what all four corners show
    lightened = ON_PIECE * (np.maximum(lighter.min(axis=2), 0) + sheen * 2 / 3)
    axis = sides[0] - sides[1]
    brighter = 2 * axis[..., 0] / (lengths(axis) ** 2 + 1e-3)  # the vote for one spread of brightness
    shifts = brighter * np.array([darkened - lightened / 2, darkened / 2 - lightened])  # from half of each to all
    # What may have happened to the light can confirm a vote, and cannot stand in for one.
    lowest, highest = np.minimum(shifts.min(axis=0), np.abs(vote)), np.maximum(shifts.max(axis=0), -np.abs(vote))
    return np.array([vote + highest > -CLEAR_VOTE, vote + lowest < CLEAR_VOTE])


def shaded_apart(vote: Array, occupied: Array, pieces: Pieces) -> bool:
    """Whether the pieces are darkened more than the board, as when someone blocks the lamp that lights their sides.

    Where brightness tells the sides apart, several pieces between the two show that.
    """
    return pieces.hue_say < 1 and int(((np.abs(vote) < CLEAR_VOTE) & occupied).sum()) > pieces.unclear + MAX_BETWEEN


def votes(marks: Marks, sides: Array, squares: Array, on_piece: Array, hue_say: float) -> tuple[Array, Array]:
    """For each of the chosen squares: from 1 for gold to -1 for blue, and whether it is that side's hue gone grey.

    `on_piece` is [square, pixel].
    """
    found, (gold, blue) = flat(marks.found)[squares], sides[:, squares, None]
    weights = on_piece * np.clip(flat(marks.unlikeness)[squares] / 2, BARE_SAY, 1)
    axis = (gold - blue) * np.array([1 - 0.6 * hue_say, hue_say, hue_say], np.float32)
    axis /= lengths(axis)[..., None] + 1e-6
    half_way, off_middle = np.maximum(((gold - blue) * axis).sum(axis=-1) / 2, 1e-3), found - (gold + blue) / 2
    along = (off_middle @ axis.swapaxes(1, 2))[..., 0]
    voters = weights * (lengths(off_middle) ** 2 - along**2 < np.maximum(OTHER_PAINT, half_way) ** 2)
    voters *= 1 - hue_say * (np.abs(along) < CLEAR_VOTE * half_way)
    leads = (voters * np.clip(along / half_way, -MAX_LEAD, MAX_LEAD)).sum(axis=1) / (voters.sum(axis=1) + 1e-6)
    # The lamp of this frame shifts both sides, so each is taken anew from its pieces.
    usual_gold, usual_blue = (ranked(np.r_[leads[leads * way > CLEAR_VOTE], way, way]) for way in (1, -1))
    turnout = np.minimum(3 * voters.sum(axis=1) / (weights.sum(axis=1) + 1e-6), 1)
    trust = turnout * np.minimum(2 * half_way[:, 0] / WELL_APART, 1)
    vote = trust * (2 * leads - usual_gold - usual_blue) / (usual_gold - usual_blue)
    grey = -((gold + blue) / 2 * axis)[..., 1:].sum(axis=-1) / half_way
    return vote, _greyed(along / half_way, grey, weights, vote) & (hue_say == 1)


def _level(brightness: Array) -> Array:
    """From spreads to grey levels."""
    return np.asarray(np.exp(brightness * SPREAD[0]))


def _greyed(along: Array, grey: Array, weights: Array, vote: Array) -> Array:
    """Shade and sheen take a hue towards grey, and never past it. Places run from -1 for blue to 1 for gold."""
    way = np.sign(vote)[:, None]
    grey_lies_between = (way * grey > -MAX_GREY) & (way * grey < 0)
    past_grey = (weights * (way * along < way * grey)).sum(axis=1)
    return np.asarray(grey_lies_between[:, 0] & (past_grey < STRAY_SHARE * weights.sum(axis=1)))
