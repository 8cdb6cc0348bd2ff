"""Tells the bare table from what lies on it or reaches over it, with no picture of the table to go by."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array
from kibitz.vision.base.light import log_levels
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.leaves.palette import OPPONENTS
from kibitz.vision.leaves.spots import Spots
from kibitz.vision.photo import Point
from kibitz.vision.quantiles import median

CARD_PX = 14  # the side of a puzzle card in the picture that is judged; a finger is then two or three pixels wide
MAX_SIDE_PX = 240  # of that picture, which bounds the time when cards are tiny
AROUND_LEAF = 1.6  # leaf radii within which there is card for certain
# The least deviations that count as one unit, in logarithms: OPPONENTS, then roughness. Brightness is lax for shadows.
LEAST_SCATTER = np.array([0.09, 0.012, 0.016, 0.22])
FOREIGN = 16  # squared units from the table's look
FOREIGN_IF_CHANGED = 6  # skin may be much like wood, but wood does not change from one frame to the next
CHANGED = 0.08  # in log brightness, against the change of the whole frame
FITTING_ROUNDS = 3
SMOOTH = 0.045  # change of log brightness a pixel: a sleeve stays below it, and printed leaves do not
CARD_RANGE = np.array([0.25, 0.1, 0.14], np.float32)  # along OPPONENTS, from the mean colour of the cards in view
MIN_ARM_CARDS = 0.8  # the least area of a hand, in puzzle cards
GLARE_LEVEL = 246  # in every channel, where nothing can be made out


@dataclass(frozen=True, eq=False)
class TableView:
    """Masks of a small picture of the frame."""

    zoom: float
    brightness: Array  # logarithms
    occupied: Array  # whatever is not table
    arm: Array
    glare: Array  # white throughout, over at least a leaf's cell

    @property
    def arms(self) -> tuple[tuple[Point, ...], ...]:
        contours, _ = cv2.findContours(self.arm, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        outlines = ((cv2.approxPolyDP(contour, 1, True)[:, 0] + 0.5) / self.zoom for contour in contours)
        return tuple(tuple((x, y) for x, y in outline.tolist()) for outline in outlines)

    @property
    def glare_centre(self) -> Array | None:
        return np.argwhere(self.glare).mean(0)[::-1] / self.zoom if cv2.countNonZero(self.glare) else None

    def hides(self, points: Array) -> Array:
        """Whether each point is under an arm, in glare or outside the picture."""
        return self._at(self._obscured, points)

    def is_arm(self, points: Array) -> Array:
        return self._at(self.arm, points, outside=0)

    def is_bare(self, points: Array) -> Array:
        return ~self._at(self.occupied, points)

    @cached_property
    def _obscured(self) -> Array:
        return cv2.dilate(cv2.bitwise_or(self.arm, self.glare), _disc(5))

    def _at(self, mask: Array, points: Array, outside: int = 1) -> Array:
        rimmed = cv2.copyMakeBorder(mask, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=outside)
        height, width = rimmed.shape
        pixels = np.maximum(points * self.zoom + 1, 0)
        x, y = np.minimum(pixels[..., 0], width - 1).astype(int), np.minimum(pixels[..., 1], height - 1).astype(int)
        return np.asarray(rimmed.take(y * width + x) > 0)


def survey_table(pyramid: Pyramid, card_px: float, leaves: Spots, before: Array | None) -> TableView:
    """`card_px` is the side of a square as large as a puzzle card; `before` is an earlier survey's brightness."""
    zoom = min(CARD_PX / card_px, MAX_SIDE_PX / max(pyramid.width, pyramid.height))
    picture, _ = pyramid.zoomed(zoom)
    colour = cv2.transform(log_levels(picture), OPPONENTS)
    brightness = cv2.extractChannel(colour, 0)
    roughness = cv2.blur(cv2.morphologyEx(brightness, cv2.MORPH_GRADIENT, _disc(3)), (3, 3)) / 2
    cards: Array = np.zeros(brightness.shape, np.uint8)
    for at, reach in zip((leaves.at * zoom).tolist(), (leaves.radius * AROUND_LEAF * zoom).tolist(), strict=True):
        cv2.circle(cards, (int(at[0]), int(at[1])), round(reach), 1, -1)

    looks = np.array([*cv2.split(cv2.blur(colour, (2, 2))), np.log(roughness + 0.015)])
    strangeness = _strangeness(looks, cv2.dilate(cards, _disc(7)) == 0)
    strange = strangeness > FOREIGN
    if before is not None and before.shape == brightness.shape:
        change = brightness - before
        strange |= (np.abs(change - median(change[::4, ::4])) > CHANGED) & (strangeness > FOREIGN_IF_CHANGED)
    foreign: Array = cv2.morphologyEx(strange.astype(np.uint8), cv2.MORPH_CLOSE, _disc(3))

    rough = roughness > SMOOTH
    cards = cv2.dilate(np.asarray(cards | _card_coloured(colour, cards) & rough, np.uint8), _disc(3))
    arm = _arms(foreign & (1 - cards), rough, cards, MIN_ARM_CARDS * (card_px * zoom) ** 2)
    white = np.asarray(cv2.inRange(picture, np.full(3, GLARE_LEVEL), np.full(3, 255)) > 0, np.uint8)
    occupied = cv2.erode(foreign, _disc(3)) | arm | white  # roughness reaches beyond the edge that causes it
    return TableView(zoom, brightness, occupied, arm, cv2.morphologyEx(white & foreign, cv2.MORPH_OPEN, _disc(7)))


def _card_coloured(colour: Array, cards: Array) -> Array:
    """Finds the cards whose leaves were not looked for or not made out: the deck, won cards, the bottom of a heap."""
    if not cards.any():
        return cards
    mixed = cv2.blur(colour, (5, 5))
    usual = median(mixed.reshape(-1, 3).take(np.flatnonzero(cards > 0)[::5], axis=0), axis=0)
    return np.asarray(cv2.inRange(mixed, usual - CARD_RANGE, usual + CARD_RANGE) > 0, np.uint8)


def _arms(things: Array, rough: Array, cards: Array, least_area: float) -> Array:
    """An arm comes in over the picture's edge. Of a hand the colour of the table, only what is over cards may show."""
    things = cv2.morphologyEx(things, cv2.MORPH_OPEN, _disc(5))
    if not cv2.countNonZero(things):
        return things
    count, labels = cv2.connectedComponents(things)
    pixels = np.flatnonzero(things > 0)
    owners = labels.take(pixels)

    def area(mask: Array) -> Array:
        return np.bincount(owners, mask.take(pixels), minlength=count)

    edge = np.ones_like(things)
    edge[2:-2, 2:-2] = 0
    entering = (area(edge & ~rough) > 0) & (area(things) > least_area)
    is_large = (area(rough) > least_area) | (area(things) > 2 * least_area)
    fingering = (area(cv2.dilate(cards, _disc(3))) > 0) & is_large
    arm = (entering | fingering).astype(np.uint8).take(np.asarray(labels, np.int32))
    contours, _ = cv2.findContours(
        cv2.morphologyEx(arm, cv2.MORPH_CLOSE, _disc(7)), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )
    return cv2.drawContours(arm, contours, -1, 1, -1)


def _strangeness(looks: Array, open_table: Array) -> Array:
    """How far each pixel is from what most of the open table looks like, allowing for the light's slow changes."""
    depth, height, width = looks.shape
    terms = _light_terms(width, height)
    picked = open_table[::4, ::4] | (np.count_nonzero(open_table) < 0.1 * open_table.size)
    rows, columns = np.nonzero(picked)
    pixels = 4 * (rows * width + columns)
    known, seen = terms.take(pixels, axis=1).astype(float), looks.reshape(depth, -1).take(pixels, axis=1)
    rest = seen - median(seen, axis=1)[:, None]
    whitening = _whitening(np.diag(median(np.abs(rest), axis=1) ** 2))
    damping, fitted_to = 1e-3 * np.eye(len(terms)), None
    for _ in range(FITTING_ROUNDS):
        distance = ((whitening @ rest) ** 2).sum(0)
        usual = distance <= FOREIGN / 2
        if 2 * np.count_nonzero(usual) <= len(usual):
            usual = distance <= max(float(median(distance)), FOREIGN / 2)
        if fitted_to is not None and np.array_equal(usual, fitted_to):
            break
        fitted_to, counted = usual, known * usual
        light = cv2.solve(counted @ known.T + damping, counted @ seen.T)[1].T
        rest = seen - light @ known
        whitening = _whitening((rest * usual) @ rest.T / np.count_nonzero(usual))
    units = whitening @ (looks.reshape(depth, -1) - light.astype(np.float32) @ terms)
    return np.asarray((units * units).sum(0).reshape(height, width))


@lru_cache(maxsize=4)
def _light_terms(width: int, height: int) -> Array:
    """[term, pixel]: the light's slow changes are a mix of these."""
    x, y = np.meshgrid(np.linspace(-1, 1, width, dtype=np.float32), np.linspace(-1, 1, height, dtype=np.float32))
    return np.array([np.ones_like(x), x, y, x * x, x * y, y * y]).reshape(-1, width * height)


def _whitening(spread: Array) -> Array:
    return np.linalg.cholesky(cv2.invert(spread + np.diag(LEAST_SCATTER**2))[1]).T.astype(np.float32)


@cache
def _disc(diameter: int) -> Array:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (diameter, diameter))
