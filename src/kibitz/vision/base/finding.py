"""Where are the cards in this photo, and which are they? For cards that lie uncovered, anywhere and at any size."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from kibitz.vision.base.deck import Deck
from kibitz.vision.base.features import features_of
from kibitz.vision.base.geometry import Array, area_of, overlap, projected
from kibitz.vision.base.identity import unlikeness
from kibitz.vision.base.light import log_levels
from kibitz.vision.base.outlines import SEARCH_PX, each_outline
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.photo import Image

ALIKE = 0.45  # likeness of thumbnails from which an outline is compared with a card
OF_THE_DECK = 0.6  # and from which it is taken for a card, even if none is found to be the same
CANDIDATES = 3  # compared for each outline at the most
RIVAL = 0.03  # of likeness; a card so close behind one that fits is compared too
HOPELESS = 0.15  # of likeness; a card so far behind the best is not compared at all
CLEARLY_BETTER = 0.75  # where two cards fit, the better one's unlikeness is at most this share of the other's
SAME_PLACE = 0.6  # share of an outline that lies within another
SIZE_RANGE = 2.0  # the factor between the areas of cards in one photo
SEARCH_FEATURES = 900
FEATURE_TRIES = 6
BUSY_STEP = 0.2  # log brightness, within
BUSY_REACH = 5  # px
MIN_BUSY = 0.15  # of a card's area: less print than that has too few features


@dataclass(frozen=True, eq=False)
class Found:
    corners: Array  # from the card's own top left, if it is known
    index: int | None = None  # in the deck
    likeness: float = 0  # to the deck's most similar card

    @cached_property
    def outline(self) -> Array:
        return self.corners.astype(np.float32)


def find_cards(deck: Deck, photo: Pyramid) -> list[Found]:
    """By their outlines first, and then by their features those that touch or have no edge to be seen."""
    cards: list[Found] = []
    others: list[Found] = []

    def is_taken(point: Array) -> bool:
        place = point.tolist()
        return any(cv2.pointPolygonTest(card.outline, place, False) > 0 for card in cards)

    for corners in each_outline(photo, is_taken=is_taken):
        found = identify(deck, photo, corners)
        is_card = found.index is not None or found.likeness >= OF_THE_DECK
        (cards if is_card else others).append(found)
    cards += _by_features(deck, photo, cards)
    return _apart([*sorted(cards, key=lambda card: card.index is None), *_of_a_size(others, cards)])


def identify(deck: Deck, photo: Pyramid, corners: Array) -> Found:
    """The card within a rough outline. It is named only if its pixels say so, and no other card's do as well."""
    shortlist = deck.shortlist(photo, corners, 1)
    if not shortlist or shortlist[0][2] < ALIKE:
        return Found(corners, None, shortlist[0][2] if shortlist else 0)
    first, turned, _ = shortlist[0]
    if first_fit := fitted(deck, photo, first, turned):
        corners = first_fit[1]  # twins are ranked better within the exact outline
    shortlist = deck.shortlist(photo, corners, CANDIDATES, each_turn=True) or shortlist
    best_likeness = shortlist[0][2]
    least = best_likeness - HOPELESS
    fits: dict[int, tuple[float, Array]] = {}
    for index, turned, likeness in shortlist:
        if likeness < least or index in fits:
            continue
        is_first = index == first and np.array_equal(turned, corners)
        if (fit := first_fit if is_first else fitted(deck, photo, index, turned)) and fit[0] <= 1:
            fits[index], least = fit, max(least, likeness - RIVAL)
    ranked = sorted(fits, key=lambda index: fits[index][0])
    rivals = [index for index in ranked if not deck.are_copies(index, ranked[0])]
    if not ranked or (rivals and fits[ranked[0]][0] > CLEARLY_BETTER * fits[rivals[0]][0]):
        return Found(corners, None, best_likeness)
    return Found(fits[ranked[0]][1], ranked[0], best_likeness)


def fitted(deck: Deck, photo: Pyramid, index: int, corners: Array) -> tuple[float, Array] | None:
    """How unlike that card is to what lies about at these corners, 1 being the limit; and its exact corners."""
    reference = deck.reference(index)
    pose = reference.follow(photo, reference.pose_at(corners))
    if pose is None:
        return None
    return unlikeness(reference.picture, photo.averaged(pose, reference.size)).worst, reference.corners_at(pose)


def _by_features(deck: Deck, photo: Pyramid, known: list[Found]) -> list[Found]:
    if not len(deck):
        return []
    card_px = np.sqrt(np.prod(deck.reference(0).size))
    if known:  # the others are about as large
        factor, levels = 1.1 * card_px / np.sqrt(np.median([area_of(card.corners) for card in known])), 3
    else:
        factor, levels = SEARCH_PX / max(photo.size), 6
    part, pose = photo.zoomed(min(factor, 1.5 * SEARCH_PX / max(photo.size)))
    free = _busy_parts(part)
    for card in known:
        outline = projected(np.linalg.inv(pose), card.corners).round().astype(np.int32)
        cv2.fillConvexPoly(free, outline, 0)
        cv2.polylines(free, [outline], True, 0, 3 * BUSY_REACH)
    found: list[Found] = []
    if cv2.countNonZero(free) < MIN_BUSY * card_px**2:
        return found
    for corners in deck.outlines_by_features(features_of(part, SEARCH_FEATURES, levels, free), FEATURE_TRIES):
        card = identify(deck, photo, projected(pose, corners))
        if card.index is not None or card.likeness >= ALIKE:
            found.append(card)
    return found


def _busy_parts(picture: Image) -> Image:
    """Marks what lies near an edge. A plain table has nothing else to find, and is not searched."""
    logs, square = log_levels(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)), np.ones((BUSY_REACH,) * 2, np.uint8)
    steps = cv2.morphologyEx(cv2.blur(logs, (3, 3)), cv2.MORPH_GRADIENT, square)
    return (steps > BUSY_STEP).astype(np.uint8) * 255


def _of_a_size(outlines: list[Found], cards: list[Found]) -> list[Found]:
    """An outline with an unknown print is a card if it is as large as the known ones, or else as most outlines."""
    areas = [area_of(one.corners) for one in cards or _apart(outlines)]
    usual = float(np.median(areas)) if areas else 1.0
    return [one for one in outlines if 1 / SIZE_RANGE < area_of(one.corners) / usual < SIZE_RANGE]


def _apart(cards: list[Found]) -> list[Found]:
    """Of several in one place, the first."""
    kept: list[Found] = []
    for card in cards:
        if all(overlap(card.corners, other.corners) < SAME_PLACE for other in kept):
            kept.append(card)
    return kept
