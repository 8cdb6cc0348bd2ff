"""Says what each square could hold.

A piece shows a base with an outline all round it. A square is empty only if the bare board shows wherever a base could
stand, and a piece of either side would have shown there. Between the two it is in doubt.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array, lengths
from kibitz.vision.base.light import BURNT_LEVEL
from kibitz.vision.mirror.bases import FEET, base_outlines, bases, largest_share
from kibitz.vision.mirror.leaning import Things, leant_over
from kibitz.vision.mirror.marks import MAP_PX, OTHER_HUE, SPREAD, Marks, flat, palest, squares_of
from kibitz.vision.mirror.pieces import Pieces, contrasts, steps
from kibitz.vision.mirror.sides import CLEAR_VOTE, possible_sides, shaded_apart, votes
from kibitz.vision.mirror.verdicts import VACANT, Verdicts
from kibitz.vision.quantiles import ranked

# Outlines are in tone.
FAINTEST_OUTLINE = (0.05, 0.07)  # of black on black, and of white on white, where a piece's own shadow shows more
BLACK_AND_WHITE = (70, 130)  # grey levels of the squares that those two are for
OVER_NOISE = 2.0  # times the outline that noise and grain draw on a calm square
PRINT_NOISE = 0.2  # of the edges in a square's print, that another focus leaves over
OUTLINE_SHARE = 0.33  # of what the taught pieces show, that another lamp leaves of it
STRONG_OUTLINE = 0.13  # is enough whatever the colours
SURE = 1.4  # times the least outline, from which something certainly stands there
FACET_EDGE = 0.19  # between the faces of a piece; no soft shadow or sheen leaves as much
FACET_OVER_NOISE = 2.7  # times the outline that stands out from noise
FACET_SHARE = 0.15  # of a square's middle, that such edges take up
MIN_PRINT = 0.15  # of the print's edges on a base, for their absence to count; thrice that with no outline
BROAD_PX = 4.5  # of a map; the radius of a base that covers most of an ornament
ORNAMENT = 0.22  # of the print's edges on such a base; a sheen can wash out lettering, which has less
SAME_LOOK = 0.7  # spreads from the bare board, within which a pixel looks like it
PAINT_RADII_PX = (0, 4.5, 5.3, 6.2)  # of a map
CLEARER = 0.05  # of a vote, that the least clear pieces must gain by a wider radius
MOST, SOME = 0.7, 0.3  # of a base


@dataclass(frozen=True, eq=False)
class Judgement:
    verdicts: Verdicts
    offsets: Array  # [y, x]: where a piece on that square would stand, in squares from its middle
    dazzled: Array  # [y, x]: whether glare may hide a piece there


@dataclass(frozen=True, eq=False)
class _Signs:
    outline: Array  # [y, x]: round the likeliest base
    usual: Array  # [side, y, x], as are the next six: the outline that a piece would show
    least: Array  # and that it would show at the least
    outlined: Array  # it may be there
    clearly: Array  # it certainly is, or else the other side
    filled: Array  # some base is covered all over, going by its hue or else by its outline
    drowned: Array  # it would not show in this frame's noise
    smooth: Array  # it would have a stronger outline, and faces
    unlike_board: Array  # [y, x]: some base has another hue than the board, or lacks its print
    noise: float


def faintest_outlines(marks: Marks, noise: float) -> Array:
    """[y, x]: what a piece in the very colour of that square shows, or else what stands out from noise and print."""
    level = np.exp(flat(marks.expected[..., 0])[..., ::5].mean(axis=2) * SPREAD[0])
    from_print = PRINT_NOISE * flat(marks.printed) @ bases(MAP_PX / 4)[:, len(FEET) // 2]
    return np.asarray(np.maximum(np.interp(level, BLACK_AND_WHITE, FAINTEST_OUTLINE), np.maximum(noise, from_print)))


def judged(marks: Marks, pieces: Pieces, leans: Array) -> Judgement:
    sides = marks.lit(pieces.colours)
    signs = _signs(marks, pieces, sides)
    something = signs.outlined.any(axis=0) | signs.unlike_board
    offsets, vote = np.zeros((*something.shape, 2)), np.zeros(something.shape)
    suspect, spilt, greyed = np.zeros((3, *something.shape), bool)
    if something.any():
        offsets[something], on_piece = _bodies(marks, something, signs.least.min(axis=0), pieces)
        vote[something], greyed[something] = votes(marks, sides, something, on_piece, pieces.hue_say)
        middles, colours = np.argwhere(something)[:, ::-1] + 0.5, np.where(vote[..., None] > 0, sides[0], sides[1])
        whole = np.where(vote > 0, signs.filled[0], signs.filled[1])
        things = Things(middles, *(one[something] for one in (offsets, leans, vote, colours, whole)))
        clear_outline = SURE * max(FAINTEST_OUTLINE[1], signs.noise)
        suspect[something], spilt[something] = leant_over(marks, things, clear_outline, pieces.radius_px / MAP_PX)

    may_be, nearer = possible_sides(marks, sides, vote), np.array([vote >= 0, vote < 0])
    # A faint outline round a colour that is not that side's is a fingertip, or grain that a sheen brings out.
    is_telling = (signs.outline > STRONG_OUTLINE) | ~may_be.all(axis=0)
    fits = may_be & ((signs.outline > OUTLINE_SHARE * signs.usual) | (np.array([vote, -vote]) > 2 * CLEAR_VOTE))
    occupied = (signs.clearly & fits).any(axis=0) & is_telling & ~suspect
    may_be &= nearer | ~(greyed & occupied)
    if shaded_apart(may_be, occupied, pieces):
        # Any dark piece may then be a pale one, and a faint outline the grain that this light brings out.
        may_be |= sides[..., 0] > sides[::-1, ..., 0]
        occupied &= signs.outline > SURE * STRONG_OUTLINE
    sheen = signs.smooth & (np.abs(vote) < CLEAR_VOTE)
    something &= (signs.outlined & nearer & ~sheen | signs.clearly | signs.unlike_board).any(axis=0) & ~spilt

    burnt = largest_share(flat(palest(marks.levels)) >= BURNT_LEVEL, pieces.base_px) > MOST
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
    if pieces.hue_say == 1:
        return pieces
    sides, occupied = marks.lit(pieces.colours), standing[0] | standing[1]
    least, way = _signs(marks, pieces, sides).least.min(axis=0), np.where(standing[0], 1, -1)[occupied]
    best, best_margin = pieces, -np.inf
    for radius in PAINT_RADII_PX:
        tried = replace(pieces, paint_px=radius)
        vote, _ = votes(marks, sides, occupied, _bodies(marks, occupied, least, tried)[1], pieces.hue_say)
        leads = np.sort(vote * way)
        if (margin := leads[: len(leads) // 4 + 1].mean()) > best_margin + CLEARER:
            best, best_margin = replace(tried, unclear=int((leads < CLEAR_VOTE).sum())), margin
    return best


def _signs(marks: Marks, pieces: Pieces, sides: Array) -> _Signs:
    radius, noise = pieces.base_px, noise_in(marks)
    outline, faintest = base_outlines(marks, radius).max(axis=2), faintest_outlines(marks, noise)
    contrast = _contrast_shown(marks)
    usual = pieces.sharpness[:, None, None] * steps(marks, sides) * contrast
    in_this_frame = ranked(np.r_[outline[outline > STRONG_OUTLINE], 1])
    least = np.maximum(
        np.minimum(OUTLINE_SHARE * np.minimum(usual, in_this_frame), STRONG_OUTLINE * contrast), faintest
    )

    differs = largest_share(flat(marks.unlikeness) > SAME_LOOK, radius) > MOST
    conspicuous = lengths(contrasts(marks, sides)[..., 1:]).mean(axis=-1) > OTHER_HUE
    lacks_hue, has_hue = (conspicuous & one for one in _hues(marks, sides, radius))
    print_hidden = _print_hidden(marks, radius, np.where(outline > FAINTEST_OUTLINE[0] / 2, MIN_PRINT, 3 * MIN_PRINT))
    outlined = (outline > least) & (differs | ~lacks_hue)
    # Where the base does not look bare either, less of an outline will do.
    lowered = np.minimum(np.where(lacks_hue, STRONG_OUTLINE, least), STRONG_OUTLINE) / SURE
    outlined |= differs & (outline > np.maximum(np.maximum(lowered, faintest), usual * OUTLINE_SHARE * 0.6))
    outlined |= print_hidden & (outline > faintest / 2)
    # On an ornament the print's own edges drown an outline, but then a broad piece hides much of that print.
    ornament_hidden = differs & _print_hidden(marks, BROAD_PX, np.full(outline.shape, ORNAMENT))
    print_hidden |= ornament_hidden
    outlined |= ornament_hidden & (outline > FAINTEST_OUTLINE[0] / 2)
    enough = np.where(differs, np.minimum(SURE * least, np.maximum(STRONG_OUTLINE, SURE * faintest)), SURE * least)
    inner_edges = _inner_edges(marks)
    faceted = differs & (inner_edges > max(FACET_EDGE, FACET_OVER_NOISE * noise))
    smooth = (inner_edges < STRONG_OUTLINE * contrast) & (outline < least)
    clearly = outlined & ((outline > enough) | print_hidden | faceted) | has_hue & (outline > least / 2)
    foreign = largest_share(flat(marks.foreign), radius) > MOST
    unlike_board = print_hidden | has_hue.any(axis=0) | foreign
    filled = has_hue | foreign | (pieces.hue_say < 1) | ~conspicuous & (outline > MOST * usual)
    drowned = usual < np.where(contrast < 1 / 2, faintest, noise)
    return _Signs(outline, usual, least, outlined, clearly, filled, drowned, smooth, unlike_board, noise)


def _inner_edges(marks: Marks) -> Array:
    """[y, x]: in tone, the new edges in the square's middle. A piece has faces; a shadow or a sheen is smooth."""
    middles = squares_of(marks.sharpest)[:, :, 3:-3, 3:-3]
    return ranked(middles.reshape(*middles.shape[:2], -1), 1 - FACET_SHARE, axis=2)


def noise_in(marks: Marks) -> float:
    """The outline that stands out from what noise and grain draw on the calmer squares."""
    return OVER_NOISE * float(ranked(ranked(flat(marks.outline)[..., ::5]).ravel(), 0.3))


def _contrast_shown(marks: Marks) -> Array:
    """[y, x]: the share of each square's print that shows. A sheen takes as much from a piece on it."""
    printed, shown = (flat(one).mean(axis=2) + MIN_PRINT**2 / 9 for one in (marks.print_energy, marks.shown_energy))
    shares = shown / printed
    return np.asarray(np.clip(shares / np.minimum(ranked(shares.ravel(), 0.75), 1) / MOST, 0.1, 1))


def _print_hidden(marks: Marks, radius: float, least_print: Array) -> Array:
    """[y, x]: whether some base lacks the print that it should show, and that others show in this frame."""
    printed, shown = (flat(one) @ bases(radius) for one in (marks.print_energy, marks.shown_energy))
    telling = printed > least_print[..., None] ** 2
    if not telling.any():
        return np.zeros(telling.shape[:2], bool)
    shares = shown / np.maximum(printed, MIN_PRINT**2)
    return np.asarray((telling & (shares < SOME * np.minimum(ranked(shares[telling], 0.75), 1))).any(axis=2))


def _hues(marks: Marks, sides: Array, radius: float) -> tuple[Array, Array]:
    """[side, y, x]: whether each base lacks that side's hue, and whether one has it."""
    # Hues are complex numbers here, which makes the way from the board's to the side's one division.
    side = sides[..., 1] + 1j * sides[..., 2]
    found, expected = (flat(_hue_map(one)) for one in (marks.found, marks.expected))
    way = side[..., None] - expected
    squared = way.real**2 + way.imag**2
    tinge = ((found - expected) * way.conj()).real / (squared + 1e-3) * (squared > (OTHER_HUE / 2) ** 2)
    return largest_share(tinge > 1 / 3, radius) < SOME, largest_share(tinge > 2 / 3, radius) > MOST


def _hue_map(colours: Array) -> Array:
    return cv2.merge(cv2.split(colours)[1:]).view(np.complex64)[..., 0]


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
