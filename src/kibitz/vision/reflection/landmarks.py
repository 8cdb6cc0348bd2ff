"""Finds where a layout's numbers may lie in a picture. They are the only print that every card is sure to have."""

from __future__ import annotations

from collections.abc import Iterator

import cv2
import numpy as np

from kibitz.vision.base.features import MAX_BITS_APART, Features, features_of
from kibitz.vision.base.geometry import Array, correction, distances, projected, size_of, zoom
from kibitz.vision.base.sampling import resized
from kibitz.vision.reflection.layout import MIN_CONFIRMING, Layout
from kibitz.vision.reflection.view import CARD_SIDE

OWN_SIDE = 300  # px of the card at the largest of the sizes at which its features are kept
LEVELS = 3
OWN_FEATURES = 300
PAIRED = 60  # of the best matches: any two of them give a pose
MAX_POSES = 300  # that are weighed
SIZE_RANGE = 1.4  # times smaller or larger than expected
NEAR = 0.05  # card sides by which a slanted view moves a feature from where a pose puts it
POSES_GIVEN = 2
RUNNER_UP = 0.7  # of the best pose's support


class Landmarks:
    def __init__(self, layout: Layout) -> None:
        width, height = size_of(layout.view)
        size = round(width * OWN_SIDE / CARD_SIDE), round(height * OWN_SIDE / CARD_SIDE)
        shrink, marks = zoom(size[0] / width, size[1] / height), np.zeros(size[::-1], np.uint8)
        centres = projected(shrink, layout.centres)
        for centre in np.round(centres).astype(int).tolist():
            cv2.circle(marks, centre, round(0.8 * layout.radius * OWN_SIDE / CARD_SIDE), 255, cv2.FILLED)
        self._features = features_of(resized(layout.view, size), OWN_FEATURES, LEVELS, marks)
        self._marks = distances(self._features.points, centres).argmin(axis=1)  # [feature]
        self._corners = projected(shrink, layout.card.corners)

    def corners_among(self, seen: Features, side: float, middle: Array, reach: float) -> Iterator[Array]:
        """The likeliest first, for a card of about that side with its centre within `reach` of `middle`.

        Badges are all alike, so most matches are wrong. A pose counts by how many numbers agree with it.
        """
        if not len(seen) or not len(self._features):
            return
        matches = cv2.BFMatcher(cv2.NORM_HAMMING).match(self._features.descriptors, seen.descriptors)
        merits = np.array([MAX_BITS_APART - match.distance for match in matches], np.float32)
        order = np.argsort(-merits, kind="stable")[: (merits > 0).sum()]
        own, found = self._features.points[order], seen.points[[matches[n].trainIdx for n in order]]
        sources, targets, marks = _complex(own), _complex(found), self._marks[order]

        one, other = np.nonzero(np.tril(distances(own[:PAIRED], own[:PAIRED]) > OWN_SIDE / 5))
        spin = (targets[one] - targets[other]) / (sources[one] - sources[other])  # z → spin · z + shift
        shift = targets[one] - spin * sources[one]
        near = np.abs(spin * _complex(self._corners).mean() + shift - _complex(middle)) < reach
        size = np.abs(spin) * OWN_SIDE / side
        possible = np.flatnonzero(near & (size < SIZE_RANGE) & (size > 1 / SIZE_RANGE))[:MAX_POSES]
        spin, shift = spin[possible], shift[possible]
        agreeing = np.abs(spin[:, None] * sources + shift[:, None] - targets) < NEAR * side  # [pose, match]
        by_mark = agreeing @ ((marks[:, None] == np.unique(marks)) * merits[order, None])  # [pose, mark]
        support = np.sqrt(by_mark).sum(axis=1) * ((by_mark > 0).sum(axis=1) >= MIN_CONFIRMING)
        for _ in range(POSES_GIVEN):
            if not support.any():
                return
            best = support.argmax()
            rough = np.array(
                [
                    (spin[best].real, -spin[best].imag, shift[best].real),
                    (spin[best].imag, spin[best].real, shift[best].imag),
                    (0, 0, 1),
                ]
            )
            corners, kept = projected(rough, self._corners), agreeing[best]
            trust = np.full(kept.sum(), 0.1)
            yield projected(correction(corners, projected(rough, own[kept]), found[kept], trust), corners)
            is_same = (agreeing & kept).sum(axis=1) > kept.sum() / 3
            support[is_same | (support < RUNNER_UP * support[best])] = 0


def _complex(points: Array) -> Array:
    return np.asarray(points @ (1, 1j), np.complex64)
