"""Says what each square could hold.

A piece shows a base with an outline all round it. A square is empty only if the bare board shows wherever a base could
stand, and a piece of either side would have shown there. Between the two it is in doubt.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from kibitz.vision.base.geometry import Array, lengths
from kibitz.vision.base.light import BURNT_LEVEL
from kibitz.vision.mirror.bases import FEET, bases, largest_share
from kibitz.vision.mirror.leaning import Things, leant_over
from kibitz.vision.mirror.marks import MAP_PX, Marks, flat, palest
from kibitz.vision.mirror.pieces import Pieces
from kibitz.vision.mirror.sides import CLEAR_VOTE, possible_sides, shaded_apart, votes
from kibitz.vision.mirror.signs import FAINTEST_OUTLINE, MOST, OUTLINE_SHARE, SOME, STRONG_OUTLINE, SURE, signs_in
from kibitz.vision.mirror.verdicts import VACANT, Verdicts

PAINT_RADII_PX = (6.2, 5.3, 4.5, 0)  # of a map
CLEARER = 0.05  # of a vote, that the least clear pieces must gain by a smaller radius


@dataclass(frozen=True, eq=False)
class Judgement:
    verdicts: Verdicts
    offsets: Array  # [y, x]: where a piece on that square would stand, in squares from its middle
    dazzled: Array  # [y, x]: whether glare may hide a piece there


def judged(marks: Marks, pieces: Pieces, leans: Array) -> Judgement:
    sides = marks.lit(pieces.colours)
    signs = signs_in(marks, pieces, sides)
    something = signs.outlined.any(axis=0) | signs.unlike_board
    offsets, vote = np.zeros((*something.shape, 2)), np.zeros(something.shape)
    suspect, spilt, behind, greyed = np.zeros((4, *something.shape), bool)
    if something.any():
        offsets[something], on_piece = _bodies(marks, something, signs.least.min(axis=0), pieces)
        vote[something], greyed[something] = votes(marks, sides, something, on_piece, pieces.hue_say)
        middles, colours = np.argwhere(something)[:, ::-1] + 0.5, np.where(vote[..., None] > 0, sides[0], sides[1])
        whole = np.where(vote > 0, signs.filled[0], signs.filled[1])
        things = Things(middles, *(one[something] for one in (offsets, leans, vote, colours, whole)))
        clear_outline = SURE * max(FAINTEST_OUTLINE[1], signs.noise)
        leant = leant_over(marks, things, clear_outline, pieces.radius_px / MAP_PX)
        suspect[something], spilt[something], behind[something] = leant

    may_be, nearer = possible_sides(marks, sides, vote), np.array([vote >= 0, vote < 0])
    # A faint outline round a colour that is not that side's is a fingertip, or grain that a sheen brings out.
    is_telling = (signs.outline > STRONG_OUTLINE) | ~may_be.all(axis=0)
    fits = may_be & ((signs.outline > OUTLINE_SHARE * signs.usual) | (np.array([vote, -vote]) > 2 * CLEAR_VOTE))
    occupied = (signs.clearly & fits).any(axis=0) & is_telling & ~suspect
    may_be &= nearer | ~(greyed & occupied)
    is_paler, white = sides[..., 0] > sides[::-1, ..., 0], flat(palest(marks.levels)) >= BURNT_LEVEL
    if pieces.hue_say < 1:
        in_glare = signs.washed_out & (white.mean(axis=2) > SOME / 2)
        may_be |= behind & (np.abs(vote) < 2 * CLEAR_VOTE) | in_glare & ~is_paler
    if shaded_apart(vote, occupied, pieces):
        # Any dark piece may then be a pale one, and a faint outline the grain that this light brings out.
        may_be |= is_paler
        occupied &= signs.outline > SURE * STRONG_OUTLINE
    sheen = signs.smooth & (np.abs(vote) < CLEAR_VOTE)
    something &= (signs.outlined & nearer & ~sheen | signs.clearly | signs.unlike_board).any(axis=0) & ~spilt

    burnt = largest_share(white, pieces.base_px) > MOST
    pale = pieces.colours.min(axis=1)[:, None, None] > MOST * flat(palest(marks.bare)).mean(axis=2)
    dazzled = burnt & pale & ~occupied
    possible = np.array([*(may_be & something | dazzled | signs.drowned & ~occupied), ~occupied])
    likeliest = np.where(something & signs.outlined.any(axis=0) | occupied, vote < 0, VACANT)
    likeliest = np.where(np.take_along_axis(possible, likeliest[None], 0)[0], likeliest, possible.argmax(axis=0))
    return Judgement(Verdicts(possible, likeliest), offsets, dazzled.any(axis=0))


def with_clearest_paint(pieces: Pieces, marks: Marks, standing: Array) -> Pieces:
    """Learns from the start position how much of a piece tells its side best.

    The middle of a broad piece may be all portrait, while round a slim one lies its shadow.
    """
    sides, occupied = marks.lit(pieces.colours), standing[0] | standing[1]
    least, way = signs_in(marks, pieces, sides).least.min(axis=0), np.where(standing[0], 1, -1)[occupied]
    best, best_margin = pieces, -np.inf
    for radius in PAINT_RADII_PX:
        tried = replace(pieces, paint_px=radius)
        vote, _ = votes(marks, sides, occupied, _bodies(marks, occupied, least, tried)[1], pieces.hue_say)
        leads = np.sort(vote * way)
        if (margin := leads[: len(leads) // 4 + 1].mean()) > best_margin + CLEARER:
            best, best_margin = replace(tried, unclear=int((leads < CLEAR_VOTE).sum())), margin
    return best


def _bodies(marks: Marks, squares: Array, least: Array, pieces: Pieces) -> tuple[Array, Array]:
    """For each of the chosen squares: how far from its middle the piece stands, and each pixel's part in it."""
    strength = flat(marks.outline)[squares] / least[squares, None]
    solid = (strength > 1) | flat(marks.foreign)[squares]
    covered = (np.minimum(strength, 4) / 2 + solid) @ bases(pieces.base_px + 1)
    good = covered >= 0.85 * covered.max(axis=1, keepdims=True)
    middles = good @ FEET / good.sum(axis=1, keepdims=True)
    feet = lengths(middles[:, None] - FEET).argmin(axis=1)
    painted = bases(max(pieces.base_px + 0.7, MAP_PX / 5, pieces.paint_px))
    return FEET[feet] / MAP_PX, painted.T[feet] * (solid + np.float32(0.1))
