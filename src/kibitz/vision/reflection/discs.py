"""Finds the numbers of an untaught card, where they stand in a ring of like discs."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array, distances, lengths
from kibitz.vision.base.light import log_levels
from kibitz.vision.base.sampling import sampled
from kibitz.vision.photo import Image
from kibitz.vision.quantiles import nearest_rank
from kibitz.vision.reflection.circles import Circle, Edges, peaks
from kibitz.vision.reflection.lesson import MAX_AXES, MIN_AXES

RADIUS = 8  # px: the picture is scaled until the discs that are sought have this size
ROUND = 0.42  # roundness of a disc
MAX_CIRCLES = 120
INK = 0.22  # change of log brightness from a disc to its numeral
INK_SHARES = (0.04, 0.9)  # of a disc's middle, from a thin 1 to a bold 10
MARGIN_INK = 0.35  # of the ring around a numeral
INDENT = 0.8  # disc radii by which a disc may lie inside the others' outline
SAME_COLOUR = 0.3  # change of log colour among one card's discs, brightness counting a third
NEIGHBOURS = 1.9  # times the usual gap between discs; the pack's discs lie farther off


@dataclass(frozen=True)
class Discs:
    centres: Array  # clockwise
    radius: float

    def numbers(self, image: Image) -> list[int]:
        """1 to n clockwise, starting where the amounts of ink suit best: 1 has little, and 10 has much."""
        grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY).astype(np.float32)
        circles = [Circle(centre, self.radius, 1) for centre in self.centres]
        inks = [np.abs(c.inside(grey) / (np.median(sampled(grey, c.around(0.75))) + 1) - 1).mean() for c in circles]
        numbers = np.arange(1, len(circles) + 1)
        usual = [
            cv2.putText(np.zeros((40, 60), np.uint8), str(n), (4, 30), cv2.FONT_HERSHEY_SIMPLEX, 1, 1, 3).sum()
            for n in numbers
        ]
        first = max(range(len(numbers)), key=lambda shift: float(np.roll(usual, shift) @ inks))
        return [int(number) for number in np.roll(numbers, first)]


def find_discs(image: Image, radii: Array) -> Discs | None:
    """The fullest ring of numbered discs that has one of these radii."""
    rings = [ring for radius in radii if (ring := _ring(image, float(radius)))]
    return max(rings, key=lambda ring: ring[0])[1] if rings else None


def _ring(image: Image, radius: float) -> tuple[float, Discs] | None:
    scale = RADIUS / radius
    if min(image.shape[:2]) * scale < 4 * RADIUS:
        return None
    small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    roundness = Edges(cv2.cvtColor(small, cv2.COLOR_BGR2GRAY), RADIUS).roundness(RADIUS)
    spots = peaks(roundness, ROUND, RADIUS, MAX_CIRCLES)
    centres = (spots + 0.5) / scale - 0.5
    fills = [numbered_fill(image, Circle(centre, radius, 1)) for centre in centres]
    numbered = np.flatnonzero([fill is not None for fill in fills])
    if len(numbered) < MIN_AXES:
        return None
    colours = np.array([fill for fill in fills if fill is not None])
    colours -= colours.mean(axis=1, keepdims=True) * 2 / 3
    alike = lengths(colours[:, None] - colours) < SAME_COLOUR
    numbered = numbered[alike[alike.sum(axis=1).argmax()]]
    ring = numbered[_one_card(centres[numbered], np.array(image.shape[1::-1]) / 2)]
    hull = cv2.convexHull(centres[ring].astype(np.float32))
    ring = ring[[cv2.pointPolygonTest(hull, centre, True) < INDENT * radius for centre in centres[ring].tolist()]]
    if not MIN_AXES <= len(ring) <= MAX_AXES:
        return None
    bearings = np.angle((centres[ring] - centres[ring].mean(axis=0)) @ (1, 1j))
    return float(sampled(roundness, spots[ring]).sum()), Discs(centres[ring[np.argsort(bearings)]], radius)


def numbered_fill(image: Image, circle: Circle) -> Array | None:
    """The disc's log colour, if it bears a numeral."""
    parts = circle.inside(image, 0.55), sampled(image, circle.around(0.78))
    middle, margin = (log_levels(part.reshape(len(part), -1)) for part in parts)
    fill = nearest_rank(margin)
    inked, stained = ((np.abs((part - fill).mean(axis=1)) > INK).mean() for part in (middle, margin))
    return fill if INK_SHARES[0] < inked < INK_SHARES[1] and stained < MARGIN_INK else None


def _one_card(centres: Array, middle: Array) -> Array:
    """Marks the chain of neighbouring discs that lies nearest the middle."""
    gaps = distances(centres, centres)
    linked = gaps <= NEIGHBOURS * np.median(np.sort(gaps, axis=1)[:, :2].max(axis=1))
    for _ in range(MAX_AXES.bit_length()):
        linked = linked @ linked
    away = np.linalg.norm(linked @ centres / linked.sum(axis=1, keepdims=True) - middle, axis=1)
    return np.asarray(linked[np.where(linked.sum(axis=1) >= MIN_AXES, away, np.inf).argmin()])
