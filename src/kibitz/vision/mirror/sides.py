"""Checks the network's sides against the colours of the pieces in the same frame."""

from __future__ import annotations

import numpy as np

from kibitz.vision.base.geometry import Array, lengths
from kibitz.vision.mirror.marks import SPREAD, Marks, flat, in_spreads
from kibitz.vision.mirror.pieces import IN_MIDDLE, piece_pixels
from kibitz.vision.mirror.verdicts import VACANT, Verdicts
from kibitz.vision.quantiles import ranked

MAX_BETWEEN = 2  # pieces of doubtful side that a portrait or a neighbour's shadow explains
HUES_APART = 4.0  # spreads, from which no shadow turns one side's hue into the other's
CLEAR_LEAD = 0.4  # of the way from between the sides to one of them
MAX_GREY = 0.7  # likewise; where grey lies nearer to a side, that side has no hue to lose
STRAY_SHARE = 0.05  # of a piece, that noise gives another hue
FEWEST_OTHERS = 2  # pieces of each side to compare with
LEAST_GAP = 0.5  # of the taught one, between the brightness of the sides
LIGHTER_PARTS = 0.6  # the share of a side's pixels that are darker, being shaded or a portrait's


def with_sides_checked(verdicts: Verdicts, marks: Marks, sides: Array, under_hand: Array) -> Verdicts:
    """A piece or two of doubtful side get a second opinion. More of them show that the light misleads."""
    possible = verdicts.possible.copy()
    between_sides = possible[0] & possible[1] & ~possible[VACANT] & ~under_hand
    standing, paler = verdicts.standing & ~under_hand, _paler_side(sides)
    misleads, opinions = between_sides.sum() > MAX_BETWEEN, None
    if between_sides.any() and not misleads and standing.sum(axis=(1, 2)).min() >= FEWEST_OTHERS:
        opinions = (
            _by_hue(marks, standing, between_sides)
            if paler is None
            else _by_brightness(marks, sides, standing, between_sides)
        )
        misleads = opinions is None
    if paler is not None and (misleads or _lost_their_light(marks, sides, paler, standing)):
        # When someone blocks the lamp, pale pieces lose more light than the board, and the darkest pass for the others.
        possible[paler] |= possible[1 - paler]
    elif opinions:
        for (y, x), side in zip(np.argwhere(between_sides).tolist(), opinions, strict=True):
            if side is not None and side == verdicts.likeliest[y, x]:
                possible[1 - side, y, x] = False
    return Verdicts(possible, verdicts.likeliest)


def _by_brightness(marks: Marks, sides: Array, standing: Array, squares: Array) -> list[int | None] | None:
    """For each of the `squares`, the side whose certain pieces are clearly as bright in this very frame.

    There is no telling if the sides have come much closer than they were taught.
    """
    levels, on_piece = flat(marks.found[..., 0]) / SPREAD[0], piece_pixels(marks)
    gold, blue, doubtful = (
        np.array([ranked(one[part], LIGHTER_PARTS) for one, part in zip(levels[at], on_piece[at], strict=True)])
        for at in (*standing, squares)
    )
    middle, gap = (np.median(gold) + np.median(blue)) / 2, np.median(gold) - np.median(blue)
    taught_gap = np.subtract(*in_spreads(sides)[:, 0])
    if gap * taught_gap < LEAST_GAP * taught_gap**2:
        return None
    leads = 2 * (doubtful - middle) * gap / (gap**2 + 1)
    return [int(lead < 0) if abs(lead) > CLEAR_LEAD else None for lead in leads]


def _by_hue(marks: Marks, standing: Array, squares: Array) -> list[int | None]:
    """For each of the `squares`, the side whose certain pieces clearly have its hue in this very frame."""
    hues, on_piece = (flat(marks.found) / SPREAD)[..., 1:], piece_pixels(marks)
    gold, blue = (ranked(hues[on_piece & at[..., None]], axis=0) for at in standing)
    towards_gold = 2 * (gold - blue) / (lengths(gold - blue) ** 2 + 1)
    grey = -(gold + blue) / 2 @ towards_gold  # on a scale from -1 at blue's colour to 1 at gold's, as are the leads

    def side_of(leads: Array) -> int | None:
        for side, way in enumerate((1, -1)):
            # Shade and sheen take a hue towards grey, and never past it.
            has_gone_grey = -MAX_GREY < way * grey < 0 and ranked(way * leads, STRAY_SHARE) > way * grey
            if has_gone_grey or ranked(way * leads) > CLEAR_LEAD:
                return side
        return None

    return [
        side_of(one[part] @ towards_gold + grey) for one, part in zip(hues[squares], on_piece[squares], strict=True)
    ]


def _lost_their_light(marks: Marks, sides: Array, paler: int, standing: Array) -> bool:
    """Whether even the lighter parts of the paler side's pieces are no longer clearly as pale as they were taught."""
    if (squares := standing[paler]).sum() < FEWEST_OTHERS:
        return False
    pale, dark = (marks.lit(sides[side])[squares, :1] for side in (paler, 1 - paler))
    seen = flat(marks.found[..., 0])[squares][:, IN_MIDDLE]
    leads = (2 * seen - pale - dark) / np.maximum(pale - dark, SPREAD[0])
    return bool(ranked(leads.ravel(), LIGHTER_PARTS) < CLEAR_LEAD)


def _paler_side(sides: Array) -> int | None:
    """None where their hues tell them apart."""
    gold, blue = in_spreads(sides)
    return None if lengths((gold - blue)[1:]) > HUES_APART else int(blue[0] > gold[0])
