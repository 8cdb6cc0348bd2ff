"""The signs of a piece on each square: an outline, faces, another hue, and print that is hidden."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array, lengths
from kibitz.vision.mirror.bases import FEET, base_outlines, bases, largest_share
from kibitz.vision.mirror.marks import MAP_PX, OTHER_HUE, SHADOW_TINT, SPREAD, Marks, flat, squares_of
from kibitz.vision.mirror.pieces import Pieces, contrasts, steps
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
FAINT_TINT = 0.2  # spreads beyond the frame's noise; nine of ten bare squares stay under it
TINTED_PX = 3.5  # of a map; the radius over which a faint tint shows above the noise
ORNAMENT = 0.22  # of the print's edges on such a base; a sheen can wash out lettering, which has less
SAME_LOOK = 0.7  # spreads from the bare board, within which a pixel looks like it
NEARLY = 0.6  # of the least outline, that counts with other signs; and of the print, that a bare square shows
CALM = 2.7  # times the outline that stands out from noise, which grain under a sheen does not reach
VERY_CALM = 8  # likewise; on so clean a picture the outline needs no second sign
SHARP_FACES = 4  # times the faintest outline; only a piece or its top has such edges inside
MOST, SOME = 0.7, 0.3  # of a base


@dataclass(frozen=True, eq=False)
class Signs:
    outline: Array  # [y, x]: round the likeliest base
    usual: Array  # [side, y, x], as are the next six: the outline that a piece would show
    least: Array  # and that it would show at the least
    outlined: Array  # it may be there
    clearly: Array  # it certainly is, or else the other side
    filled: Array  # some base is covered all over, going by its hue or else by its outline
    drowned: Array  # it would not show in this frame's noise
    smooth: Array  # it would have a stronger outline, and faces
    unlike_board: Array  # [y, x]: some base has another hue than the board, or lacks its print
    washed_out: Array  # [y, x]: most of the square's print is gone
    noise: float


def faintest_outlines(marks: Marks, noise: float) -> Array:
    """[y, x]: what a piece in the very colour of that square shows, or else what stands out from noise and print."""
    level = np.exp(flat(marks.expected[..., 0])[..., ::5].mean(axis=2) * SPREAD[0])
    from_print = PRINT_NOISE * flat(marks.printed) @ bases(MAP_PX / 4)[:, len(FEET) // 2]
    return np.asarray(np.maximum(np.interp(level, BLACK_AND_WHITE, FAINTEST_OUTLINE), np.maximum(noise, from_print)))


def signs_in(marks: Marks, pieces: Pieces, sides: Array) -> Signs:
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
    inner_edges, (middle_print, middle_shown) = _inner_edges(marks), _print_in_middle(marks)
    # A square whose own print shows is not covered, though that print may lie a little off and leave edges.
    shows_print = middle_shown > NEARLY
    print_hidden = _print_hidden(marks, radius, outline > FAINTEST_OUTLINE[0] / 2) & ~shows_print
    outlined = (outline > least) & (differs | ~lacks_hue)
    # Where the base does not look bare either, less of an outline will do.
    lowered = np.minimum(np.where(lacks_hue, STRONG_OUTLINE, least), STRONG_OUTLINE) / SURE
    outlined |= differs & (outline > np.maximum(np.maximum(lowered, faintest), usual * OUTLINE_SHARE * 0.6))
    outlined |= print_hidden & (outline > faintest / 2)
    # Signs that are each too weak add up: another look, most of an outline, and a tint, faces or lost print.
    half_outlined = differs & (outline > NEARLY * least.min(axis=0))
    stands_out = half_outlined & (outline > CALM * noise)
    tint = _own_tint(marks)
    tinted = tint > FAINT_TINT + OVER_NOISE * ranked(tint.ravel(), 0.3)
    sharp = (inner_edges > SHARP_FACES * faintest) | (outline > VERY_CALM * noise)
    nearly_outlined = outline > (1 + NEARLY) / 2 * least.min(axis=0)
    faint_piece = stands_out & (tinted & nearly_outlined | (middle_shown < NEARLY)) | half_outlined & sharp
    # On an ornament the print's own edges drown an outline, but then a piece hides that print.
    washed_out = contrast < 1 / 2
    on_ornament = differs & (middle_print > ORNAMENT) & (~washed_out | (outline > FAINTEST_OUTLINE[0] / 2))
    covers_print = (middle_shown < SOME) & (stands_out | on_ornament)
    outlined |= covers_print

    enough = np.where(differs, np.minimum(SURE * least, np.maximum(STRONG_OUTLINE, SURE * faintest)), SURE * least)
    faceted = differs & (inner_edges > max(FACET_EDGE, FACET_OVER_NOISE * noise))
    smooth = (inner_edges < STRONG_OUTLINE * contrast) & (outline < least)
    clearly = outlined & ((outline > enough) | print_hidden & differs | covers_print | faceted)
    clearly &= (outline > STRONG_OUTLINE) | ~shows_print | tinted
    clearly |= has_hue & (outline > least / 2)
    foreign = largest_share(flat(marks.foreign), radius) > MOST
    unlike_board = print_hidden | covers_print | has_hue.any(axis=0) | foreign | faint_piece
    filled = has_hue | foreign | (pieces.hue_say < 1) | ~conspicuous & (outline > MOST * usual)
    drowned = usual < np.where(washed_out, faintest, noise)
    return Signs(outline, usual, least, outlined, clearly, filled, drowned, smooth, unlike_board, washed_out, noise)


def _own_tint(marks: Marks) -> Array:
    """[y, x]: in spreads, the most by which a base differs in hue from its square's corners, beyond what shade does."""
    corners = squares_of(marks.difference)[:, :, [1, 1, -2, -2], [1, -2, 1, -2]]
    on_bases = bases(TINTED_PX).T @ flat(marks.difference)  # [y, x, foot, tone]
    own = on_bases - ranked(corners, axis=2)[:, :, None]
    tint = np.minimum(lengths(own[..., 1:]), lengths(on_bases[..., 1:]))
    return np.asarray((tint - SHADOW_TINT * np.abs(own[..., 0])).max(axis=2))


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


def _print_hidden(marks: Marks, radius: float, is_outlined: Array) -> Array:
    """[y, x]: whether some base lacks the print that it should show, and that others show in this frame."""
    printed, shown = (flat(one) @ bases(radius) for one in (marks.print_energy, marks.shown_energy))
    telling = printed > np.where(is_outlined, MIN_PRINT, 3 * MIN_PRINT)[..., None] ** 2
    if not telling.any():
        return np.zeros(telling.shape[:2], bool)
    shares = shown / np.maximum(printed, MIN_PRINT**2)
    return np.asarray((telling & (shares < SOME * np.minimum(ranked(shares[telling], 0.75), 1))).any(axis=2))


def _print_in_middle(marks: Marks) -> tuple[Array, Array]:
    """[y, x]: its edges in tone, and the share of them that shows against other squares', which is NaN if blank."""
    middle = bases(BROAD_PX)[:, len(FEET) // 2]
    printed, shown = (flat(one) @ middle for one in (marks.print_energy, marks.shown_energy))
    telling = printed > (MIN_PRINT / 2) ** 2
    shares = shown / np.where(telling, printed, np.nan)
    usual = np.clip(ranked(shares[telling], 0.75), SOME, 1) if telling.any() else 1
    return np.sqrt(printed), shares / usual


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
