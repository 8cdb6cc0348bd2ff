"""The printed numbers, as the lesson shows them. They place the card and tell which way it is turned.

A number's mark is all that is printed for it: the numeral, and its badge if it has one.
"""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array, directions, grid, lengths, ringed
from kibitz.vision.base.sampling import sampled
from kibitz.vision.photo import Image
from kibitz.vision.quantiles import nearest_rank
from kibitz.vision.reflection.circles import summits
from kibitz.vision.reflection.colours import tone
from kibitz.vision.reflection.view import Box

INNER = 0.74  # mark radii: the numeral without the badge's outline
SOFTNESS = 0.07  # mark radii of blur, so that a sharp lesson matches a soft frame
SHIFT = 0.4  # mark radii by which a numeral is sought around its place
LEGIBLE = 0.75  # correlation with the taught numeral
SMUDGED = 0.12  # correlation below the best numeral's, once the card is placed
TRACE = 0.8  # correlation of a numeral that glare has nearly washed out
FADED = 0.3  # of the other numerals' contrast
DISCOLOURED = 0.35  # change of tone against the other marks
DISTINCT = (1.3, 0.01)  # times and plus its own misfit, by which a numeral must beat another: small ones are all alike

_GRID = np.array([(x, y) for y in np.linspace(-1, 1, 17) for x in np.linspace(-1, 1, 17) if x * x + y * y <= 1]) * INNER
_SLOPES = np.linalg.qr(np.c_[_GRID, np.ones(len(_GRID))])[0]


def _softened(grey: Image, radius: float) -> Array:
    return cv2.GaussianBlur(grey.astype(np.float32), (0, 0), SOFTNESS * radius)


def _patterns(soft: Array, centres: Array, radius: float, turn: Array | float = 0.0) -> Array:
    """What is printed at each centre, turned by `turn`, as unit vectors that are free of the light and its slope."""
    cosine, sine = np.moveaxis(directions(np.asarray(turn))[..., None], -2, 0)
    x, y = _GRID.T * radius
    values = sampled(soft, centres[..., None, :] + np.stack([cosine * x + sine * y, cosine * y - sine * x], axis=-1))
    values = values - values @ _SLOPES @ _SLOPES.T
    return np.asarray(values / (lengths(values)[..., None] + 1), np.float32)


@dataclass(frozen=True)
class Sighting:
    """Each taught numeral in one view."""

    places: Array
    legible: Array
    clean: Array  # legible, and as like the lesson as the others: the edges of a cube can resemble a 4
    traces: Array  # of the numeral, at its place, however faint
    confirming: Array  # legible, and not what a turned card would show there
    contradicting: Array  # another numeral stands there


class Numerals:
    def __init__(self, view: Image, card: Box, centres: Array, radius: float) -> None:
        self.centres, self.radius = centres, radius
        self._half = round(0.6 * radius)  # the largest square that stays clear of the outline
        self._shift = round(SHIFT * radius)
        reach = round(INNER * radius) + self._shift + 3
        steps = np.arange(-reach, reach + 1)
        self._points = ringed(centres, 1, grid(steps, steps))
        self._middles = reach + np.outer(np.arange(len(centres)), (0, len(steps)))
        soft = self._strip(view)
        bearings = np.arctan2(*(centres - card.centre).T[::-1])
        self._brought = _patterns(soft, self._middles, radius, bearings[:, None] - bearings)  # [to this place, numeral]
        self._looks = _looks(view, centres, radius)
        self._stamps = [_square(soft, middle, self._half) for middle in self._middles]

    def _strip(self, view: Image) -> Array:
        """The numbers' places, one below the other."""
        squares = sampled(view, self._points.reshape(-1, *self._points.shape[2:]))
        return _softened(cv2.cvtColor(squares, cv2.COLOR_BGR2GRAY), self.radius)

    def sight(self, view: Image) -> Sighting:
        soft = self._strip(view)
        shifts = self._shifts(soft)
        places = self.centres + shifts
        likeness = (self._brought @ _patterns(soft, self._middles + shifts, self.radius)[..., None])[..., 0]
        own = likeness.diagonal()
        rival = np.where(np.eye(len(own), dtype=bool), -1, likeness).max(axis=1)
        legible = (own > LEGIBLE) & ~_beats(rival, own)
        legible &= self._printed(view, places, legible)
        clean = legible & (own > own.max() - SMUDGED)
        traces = (own > TRACE) & (lengths(shifts) < SHIFT * self.radius / 3)
        return Sighting(
            places, legible, clean, traces, legible & _beats(own, rival), (rival > TRACE) & _beats(rival, own)
        )

    def _printed(self, view: Image, places: Array, legible: Array) -> Array:
        """Whether each has the others' colour and contrast: the shading of a pawn can have the shape of an 8."""
        if not legible.any():
            return legible
        change = _looks(view, places, self.radius) - self._looks
        change -= nearest_rank(change[legible])
        return np.asarray((change[:, 0] > np.log(FADED)) & (np.hypot(change[:, 1], change[:, 2]) < DISCOLOURED))

    def _shifts(self, soft: Array) -> Array:
        """From each numeral's place to where it fits best."""
        squares = (_square(soft, middle, self._half + self._shift) for middle in self._middles)
        pairs = zip(squares, self._stamps, strict=True)
        likeness = np.array([cv2.matchTemplate(square, stamp, cv2.TM_CCOEFF_NORMED) for square, stamp in pairs])
        count, side, _ = likeness.shape
        y, x = np.divmod(likeness.reshape(count, -1).argmax(axis=1), side)
        tops = side * np.arange(count)
        return np.asarray(summits(likeness.reshape(-1, side), x, y + tops) - np.outer(tops, (0, 1)) - self._shift)


def _beats(likeness: Array, other: Array) -> Array:
    return np.asarray(1 - other > DISTINCT[0] * (1 - likeness) + DISTINCT[1])


def _looks(view: Image, centres: Array, radius: float) -> Array:
    """The tone of each mark, with its log contrast in place of its brightness."""
    tones = tone(sampled(view, ringed(centres, radius, _GRID)) / np.float32(255))
    return np.asarray(np.c_[np.log(tones[..., 0].std(axis=1) + 1e-3), tones[..., 1:].mean(axis=1)])


def _square(image: Array, middle: Array, half: int) -> Array:
    x, y = middle.tolist()
    return image[y - half : y + half + 1, x - half : x + half + 1]
