"""Learns the five puzzle cards from a photo of their fronts and one of their backs."""

from __future__ import annotations

from itertools import combinations, permutations

import numpy as np

from kibitz.rules.leaves.pattern import Pattern, turned
from kibitz.rules.message import Refusal
from kibitz.vision.leaves.lattice import all_blocks, blocks, fourth_corners
from kibitz.vision.leaves.lesson import Design
from kibitz.vision.leaves.search import MIN_LEAF_RADIUS_PX, Print, beyond_doubt, centred, distinct, find_leaves
from kibitz.vision.leaves.spots import Array, Pyramid, Spots
from kibitz.vision.lesson import Photo

Puzzle = tuple[tuple[Pattern, Pattern], ...]  # each card's front and back, upright

CARDS = 5
SCALES = (1, 1.4, 1 / 1.4, 2, 1 / 2, 2.8, 4)  # a phone is held closer than the table's camera hangs
MOST_TRIED = 14  # blocks of four leaves, to find five separate ones among
WIDTH_COST = 10  # for each pitch of a block's diagonal, against its leaves' costs
MAX_SHIFT = 0.5  # of the distance between the two closest cards; any farther, and a back could be another card's


def learn_puzzle(design: Design, fronts_photo: Photo, backs_photo: Photo) -> Puzzle:
    fronts, backs = _faces(design, fronts_photo, "photo"), _faces(design, backs_photo, "backs_photo")
    front_at, back_at = np.array(list(fronts)), np.array(list(backs))
    order = min(permutations(range(CARDS)), key=lambda order: (np.abs(back_at[list(order)] - front_at) ** 2).sum())
    back_at = back_at[list(order)]
    closest = np.abs(front_at[:, None] - front_at)[np.triu_indices(CARDS, 1)].min()
    if np.abs(back_at - front_at).max() > MAX_SHIFT * closest:
        raise Refusal("leaves_puzzle_moved")
    cards = tuple((fronts[front], backs[back]) for front, back in zip(front_at, back_at, strict=True))
    if all(front in (back, turned(back, 2)) for front, back in cards):
        raise Refusal("leaves_puzzle_not_turned")
    return cards


def _faces(design: Design, photo: Photo, what: str) -> dict[complex, Pattern]:
    """The five faces from left to right, by their places in units of the photo's longer side."""
    pyramid = Pyramid(photo.decoded())
    longer = max(photo.width, photo.height)
    most = 0
    for scale in SCALES:
        style = design.puzzle.scaled(scale * longer / design.photo_px)
        if style.radius < MIN_LEAF_RADIUS_PX:
            continue
        leaves, cards = _cards(pyramid, style)
        cards.sort(key=lambda card: leaves.at[card].mean().real)
        most = max(most, len(cards))
        if len(cards) != CARDS:
            continue
        kinds = style.palette.candidates(leaves[np.concatenate(cards)])
        if any(len(one) > 1 for one in kinds):
            raise Refusal("leaves_puzzle_unclear", what=what)
        faces = np.reshape(kinds, (CARDS, 2, 2)).tolist()
        return {
            leaves.at[card].mean() / longer: tuple(map(tuple, face)) for card, face in zip(cards, faces, strict=True)
        }
    raise Refusal("leaves_puzzle_count", what=what, found=most)


def _cards(pyramid: Pyramid, style: Print) -> tuple[Spots, list[Array]]:
    """The leaves, and the indexes of each card's. Table between two cards can pass for a leaf, seldom a sure one."""
    found = find_leaves(pyramid, style)
    sure = found[beyond_doubt(found, style)]
    more = style.palette.rated(centred(pyramid, fourth_corners(sure.at, style.pitch), style.radius))
    for leaves in (sure, distinct(sure + more[beyond_doubt(more, style)]), found):
        # The checks of a cloth make cards too, but all of one kind.
        cards = [card for card in blocks(leaves.at, style.pitch) if np.ptp(leaves.costs[card].argmin(1))]
        if len(cards) > CARDS:
            break
        if five := _best_five(leaves, style):
            return leaves, five
    return leaves, cards


def _best_five(leaves: Spots, style: Print) -> list[Array]:
    """Two cards that lie side by side make further blocks between them, which are wider or leave too few."""

    def cost(card: Array) -> float:
        return float(
            leaves.costs[card].min(1).sum() + WIDTH_COST * abs(leaves.at[card[0]] - leaves.at[card[3]]) / style.pitch[1]
        )

    fives = combinations(sorted(all_blocks(leaves.at, style.pitch), key=cost)[:MOST_TRIED], CARDS)
    apart = (list(five) for five in fives if len(set(np.concatenate(five).tolist())) == 4 * CARDS)
    return min(apart, key=lambda five: sum(map(cost, five)), default=[])
