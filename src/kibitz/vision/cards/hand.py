"""A second look at a hand that is to be counted, where a card that is overlooked makes the sum wrong.

A card that peeps out from under another has no outline of its own, but it has the colours of the named cards.
"""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from kibitz.vision.base.geometry import Array, area_of, as_quad
from kibitz.vision.photo import Image, shrunk
from kibitz.vision.taught_card import SeenCard

LOOK_PX = 640  # the longer side that the photo is looked at
LEVELS = 16  # of each colour channel
CARD_ODDS = 2.0  # how much more of the named cards than of the table has a colour, for it to be a card's
TABLE_ODDS = 10.0  # and the reverse; higher, since it lets an outline go unasked
COMMON = 0.002  # of the table: a rarer colour says nothing about what the table looks like
BARE = 0.95  # of an outline's area in the table's colours: then it is a gap between cards, or the wood's grain
RIM = 0.04  # of a card's mean side: around its outline, where its own edge and shadow may lie
GRAIN = 0.1  # of a card's mean side: what is thinner is a glint or a seam
LEAST_SEEN = 0.04  # of a card's area


def whole_hand(photo: Image, cards: Sequence[SeenCard]) -> list[SeenCard]:
    """The cards, without outlines of bare table, and with a nameless one wherever something else looks like a card."""
    named = [card for card in cards if card.known]
    if not named:
        return list(cards)
    picture = shrunk(photo, LOOK_PX)
    scale = picture.shape[1] / photo.shape[1]
    side = scale * float(np.sqrt(np.median([area_of(np.array(card.corners)) for card in named])))

    def covered_by(some: Sequence[SeenCard], rim: float = 0) -> Array:
        mask = np.zeros(picture.shape[:2], np.uint8)
        for card in some:
            cv2.fillConvexPoly(mask, (np.array(card.corners) * scale).round().astype(np.int32), (1,))
        return cv2.dilate(mask, _square(2 * rim * side)) > 0

    # A colour's number, by row and column.
    colours = (picture // (256 // LEVELS)).astype(np.int32) @ np.array([LEVELS**2, LEVELS, 1])
    outside = ~covered_by(cards, RIM)
    of_cards, of_table = (_shares(colours[where]) for where in (covered_by(named), outside))
    is_table = ((of_table > TABLE_ODDS * of_cards) & (of_table > COMMON))[colours]
    is_card = (of_cards > CARD_ODDS * _with_neighbours(of_table))[colours]

    def is_bare(card: SeenCard) -> bool:
        within = is_table[covered_by([card]) & ~covered_by(named, RIM)]
        return within.size > 0 and float(within.mean()) >= BARE

    kept = [card for card in cards if card.known or not is_bare(card)]
    patches = _patches(is_card & ~covered_by(kept, RIM), side)
    return kept + [SeenCard(as_quad(corners / scale), {"name": None}) for corners in patches]


def _shares(colours: Array) -> Array:
    """By colour's number."""
    shares: Array = np.bincount(colours, minlength=LEVELS**3) / max(1, colours.size)
    return shares


def _with_neighbours(shares: Array) -> Array:
    """For each colour, the largest share among those a level away, since a table shades off into them."""
    cube = np.pad(shares.reshape((LEVELS,) * 3), 1)  # [blue, green, red]
    largest: Array = sliding_window_view(cube, (3, 3, 3)).max(axis=(3, 4, 5)).ravel()
    return largest


def _patches(mask: Array, side: float) -> list[Array]:
    """The corners of a box around each patch that is large enough to be part of a card."""
    grain = _square(GRAIN * side)
    filled = cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_CLOSE, grain)  # its print may have other colours
    contours, _ = cv2.findContours(
        cv2.morphologyEx(filled, cv2.MORPH_OPEN, grain), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )
    return [cv2.boxPoints(cv2.minAreaRect(one)) for one in contours if cv2.contourArea(one) >= LEAST_SEEN * side**2]


def _square(pixels: float) -> Array:
    return np.ones((round(pixels) | 1,) * 2, np.uint8)
