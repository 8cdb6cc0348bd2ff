"""The printed numbers, as the lesson shows them. They place the card and tell which way it is turned."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from kibitz.vision.photo import Image
from kibitz.vision.reflection.circles import summits
from kibitz.vision.reflection.colours import tone
from kibitz.vision.reflection.view import Array, Box, directions, sampled

TURNS = np.linspace(0, 2 * np.pi, 36, endpoint=False)
INNER = 0.74  # disc radii: the numeral without the disc's outline
SOFTNESS = 0.07  # disc radii of blur, so that a sharp lesson matches a soft frame
SHIFT = 0.4  # disc radii by which a numeral is sought around its place
LEGIBLE = 0.75  # correlation with the taught numeral
FADED = 0.3  # of the other numerals' contrast
DISCOLOURED = 0.35  # change of tone against the other discs
DISTINCT = 0.04  # correlation by which one numeral must beat another

_GRID = np.array([(x, y) for y in np.linspace(-1, 1, 17) for x in np.linspace(-1, 1, 17) if x * x + y * y <= 1]) * INNER
_SLOPES = np.linalg.qr(np.c_[_GRID, np.ones(len(_GRID))])[0]


def softened(grey: Image, radius: float) -> Array:
    return cv2.GaussianBlur(grey.astype(np.float32), (0, 0), SOFTNESS * radius)


def patterns(soft: Array, centres: Array, radius: float, turn: Array | float = 0.0) -> Array:
    """What is printed at each centre, turned by `turn`, as unit vectors that are free of the light and its slope."""
    cosine, sine = np.moveaxis(directions(np.asarray(turn))[..., None], -2, 0)
    x, y = _GRID.T * radius
    values = sampled(soft, centres[..., None, :] + np.stack([cosine * x + sine * y, cosine * y - sine * x], axis=-1))
    values = values - values @ _SLOPES @ _SLOPES.T
    return np.asarray(values / (np.linalg.norm(values, axis=-1, keepdims=True) + 1), np.float32)


@dataclass(frozen=True)
class Sighting:
    """Each taught numeral in one view."""

    places: Array
    legible: Array
    confirming: Array  # legible, and not what a turned card would show there
    contradicting: Array  # another numeral stands there


class Numerals:
    def __init__(self, view: Image, card: Box, centres: Array, radius: float) -> None:
        self.centres, self.radius = centres, radius
        soft = softened(cv2.cvtColor(view, cv2.COLOR_BGR2GRAY), radius)
        self.turned = patterns(soft, centres[:, None], radius, TURNS)  # [numeral, turn]
        bearings = np.arctan2(*(centres - card.centre).T[::-1])
        self._brought = patterns(soft, centres, radius, bearings[:, None] - bearings)  # [to this place, numeral]
        self._looks = _looks(view, centres, radius)
        self._half = round(0.6 * radius)  # the largest square that stays clear of the outline
        self._stamps = [_square(soft, centre, self._half) for centre in centres]

    def sight(self, view: Image) -> Sighting:
        soft = softened(cv2.cvtColor(view, cv2.COLOR_BGR2GRAY), self.radius)
        places = np.array([self._place(soft, *taught) for taught in zip(self.centres, self._stamps, strict=True)])
        likeness = np.einsum("pnv,pv->pn", self._brought, patterns(soft, places, self.radius))
        own = likeness.diagonal()
        rival = np.where(np.eye(len(own), dtype=bool), -1, likeness).max(axis=1)
        legible = (own > LEGIBLE) & (own > rival - DISTINCT)
        legible &= self._printed(view, places, legible)
        return Sighting(places, legible, legible & (own > rival + DISTINCT), (rival > LEGIBLE) & ~legible)

    def _printed(self, view: Image, places: Array, legible: Array) -> Array:
        """Whether each has the others' colour and contrast: the shading of a pawn can have the shape of an 8."""
        if not legible.any():
            return legible
        change = _looks(view, places, self.radius) - self._looks
        change -= np.median(change[legible], axis=0)
        return np.asarray((change[:, 0] > np.log(FADED)) & (np.hypot(change[:, 1], change[:, 2]) < DISCOLOURED))

    def _place(self, soft: Array, centre: Array, stamp: Array) -> Array:
        shift = round(SHIFT * self.radius)
        likeness = cv2.matchTemplate(_square(soft, centre, self._half + shift), stamp, cv2.TM_CCOEFF_NORMED)
        y, x = np.divmod([likeness.argmax()], likeness.shape[1])
        return np.asarray(centre + summits(likeness, x, y)[0] - shift)


def _looks(view: Image, centres: Array, radius: float) -> Array:
    """The tone of each disc, with its log contrast in place of its brightness."""
    tones = tone(sampled(view, centres[:, None] + radius * _GRID) / np.float32(255))
    return np.asarray(np.c_[np.log(tones[..., 0].std(axis=1) + 1e-3), tones[..., 1:].mean(axis=1)])


def _square(image: Array, centre: Array, half: int) -> Array:
    return cv2.getRectSubPix(image, (2 * half + 1, 2 * half + 1), centre.tolist())
