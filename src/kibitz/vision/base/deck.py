"""Many references: which of them lies here, if any?"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import cv2
import numpy as np

from kibitz.vision.base.comparison import Comparison
from kibitz.vision.base.features import Features, pose_by_features
from kibitz.vision.base.geometry import Array, extent_of, outline_of, pose_between, projected
from kibitz.vision.base.light import log_levels, tones
from kibitz.vision.base.reference import Reference
from kibitz.vision.base.sampling import Pyramid, resized
from kibitz.vision.photo import Image

THUMBNAIL_PX = 32
THUMBNAIL_RIM = 2  # px that are left out, since the corners are rough
COLOUR_WEIGHT = 1.5  # against brightness, which shadows change
MAX_STRETCH = 1.6  # of a card's shape, between two slanted views
MIN_LIKENESS = 0.25  # correlation of thumbnails; a card half under a hand has about 0.4
REFERENCES_KEPT = 80  # ready for use; the others are made again when they are asked for
VOTERS = 2000  # features of the whole deck
VOTING_BITS = 50  # of 256; a feature votes for its card by how much closer than this it is to one that was seen

_FINGERPRINT_PX = THUMBNAIL_PX - 2 * THUMBNAIL_RIM
_PLACES = np.arange(3 * _FINGERPRINT_PX**2).reshape(_FINGERPRINT_PX, _FINGERPRINT_PX, 3)
_TURNS = np.array([np.rot90(_PLACES, turns).ravel() for turns in range(4)])  # [quarter turns, place in a fingerprint]


@dataclass(frozen=True, eq=False)
class Match:
    """A card of the deck, aligned with what lies there. Whether it is that card, its comparison says."""

    index: int
    reference: Reference
    pose: Array
    comparison: Comparison

    @property
    def corners(self) -> Array:
        return self.reference.corners_at(self.pose)


class Deck:
    """Cards are told by their index. A thumbnail of each makes the shortlist, so a large deck costs little more."""

    def __init__(self, count: int, picture_of: Callable[[int], Image], contents: Sequence[object] = ()) -> None:
        self._contents = contents or range(count)
        self.reference = lru_cache(REFERENCES_KEPT)(lambda index: Reference(picture_of(index)))
        shapes, prints = [], []
        for index in range(count):
            picture = self.reference(index).picture
            shapes.append(picture.shape[0] / picture.shape[1])
            prints.append(_fingerprint(picture).ravel())
        self._shapes, self._fingerprints = np.array(shapes), np.array(prints)

    def __len__(self) -> int:
        return len(self._shapes)

    def are_copies(self, one: int, other: int) -> bool:
        """Whether two cards have the same content, so that it does not matter which of them is seen."""
        return self._contents[one] == self._contents[other]

    def shortlist(
        self, frame: Pyramid, corners: Array, most: int, each_turn: bool = False
    ) -> list[tuple[int, Array, float]]:
        """The likeliest cards within an outline, each with the outline turned to suit it, and its likeness.

        With `each_turn` a card may come several times, since one that is nearly symmetric fits only one way round.
        """
        if not len(self):
            return []
        size = (2 * THUMBNAIL_PX,) * 2
        seen = _fingerprint(frame.straightened(pose_between(outline_of(size), corners), size))
        turned = seen.take(_TURNS)
        likeness = self._fingerprints @ turned.T  # [card, quarter turns]
        width, height = extent_of(corners)
        stretch = self._shapes[:, None] * np.array([width / height, height / width] * 2)
        likeness[np.abs(np.log(stretch)) > np.log(MAX_STRETCH)] = -1
        if not each_turn:
            likeness[likeness.argmax(axis=1)[:, None] != np.arange(4)] = -1
        ranked = (divmod(place, 4) for place in np.argsort(-likeness, axis=None)[:most].tolist())
        return [
            (index, corners[(np.arange(4) + turns) % 4], float(likeness[index, turns]))
            for index, turns in ranked
            if likeness[index, turns] >= MIN_LIKENESS
        ]

    def outlines_by_features(self, seen: Features, tries: int) -> Iterator[Array]:
        """Where cards of the deck may lie among these features. The cards with the most votes are tried."""
        owners, descriptors = self._voters
        if not len(seen) or not len(owners):
            return
        matches = cv2.BFMatcher(cv2.NORM_HAMMING).match(descriptors, seen.descriptors)
        spots = np.array([one.trainIdx for one in matches])
        votes = np.array([max(0, VOTING_BITS - one.distance) for one in matches])
        free, tried = np.ones(len(seen), bool), np.zeros(len(self), bool)
        for _ in range(tries):
            tally = np.bincount(owners, votes * free[spots], len(self)) * ~tried
            if not tally.any():
                return
            likeliest = int(tally.argmax())
            tried[likeliest] = True
            reference = self.reference(likeliest)
            if (pose := pose_by_features(reference.features, seen[free], reference.size)) is not None:
                on_card = projected(np.linalg.inv(pose), seen.points)
                free &= ~((on_card > 0) & (on_card < reference.size)).all(axis=1)
                yield reference.corners_at(pose)

    @cached_property
    def _voters(self) -> tuple[Array, Array]:
        """Some features of each card, and whose they are. Their number does not grow with the deck."""
        each = [self.reference(index).features.descriptors for index in range(len(self))]
        each = [own[:: max(1, len(own) * len(self) // VOTERS)] for own in each]
        return np.repeat(np.arange(len(self)), list(map(len, each))), np.concatenate(each)

    def match(self, frame: Pyramid, index: int, corners: Array) -> Match | None:
        """Aligns one card with what lies about at these corners."""
        reference = self.reference(index)
        pose = reference.follow(frame, reference.pose_at(corners))
        return None if pose is None else Match(index, reference, pose, reference.compare(frame, pose))


def _fingerprint(picture: Image) -> Array:
    """The print's tones against their surroundings, at unit length."""
    small = tones(log_levels(resized(picture, (THUMBNAIL_PX,) * 2)))[
        THUMBNAIL_RIM:-THUMBNAIL_RIM, THUMBNAIL_RIM:-THUMBNAIL_RIM
    ]
    detail = cv2.GaussianBlur(small, (5, 5), 0.7) - cv2.GaussianBlur(small, (15, 15), 3)
    detail[..., 1:] *= COLOUR_WEIGHT
    return np.asarray(detail / (np.linalg.norm(detail) + 1e-6))
