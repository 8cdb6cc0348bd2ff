"""Finds in a teaching photo what the owner would otherwise tap."""

from __future__ import annotations

from itertools import permutations

import cv2
import numpy as np

from kibitz.rules.leaves.pattern import SIZE
from kibitz.rules.message import Json
from kibitz.vision.leaves.lattice import MAX_SKEW
from kibitz.vision.leaves.lesson import MAX_KINDS, leaves_on_card, palette_of
from kibitz.vision.leaves.palette import under_one_lamp
from kibitz.vision.leaves.spots import Array, Pyramid, Spots, as_point
from kibitz.vision.lesson import tapped_corners
from kibitz.vision.photo import Image, Quad, shrunk

OUTLINE_PX = 1100  # the longer side of the picture in which outlines are traced
EDGE_STRENGTHS = (90, 45, 20)  # Canny's upper thresholds: a cloth's pattern needs the first, a faint card the last
CARD_AREAS = (0.002, 0.3)  # shares of the picture
MIN_FILL = 0.94  # of a card's quadrilateral; its corners are rounded
MIN_ASPECT = 0.45
MAX_TAPER = 0.05  # what perspective does to something as small as a card; more is a crack in the table beside it
MOST_TRIED = 8  # outlines, for each of the two cards
WELL_FRAMED = 0.75  # the mean over a card's leaves; the squares of a cloth stay below it
NEW_KIND = 16  # the cost as any kind so far that makes a leaf another; a mismeasured outline alone stays below it
# The colours that the catalogue has words for, in RGB.
INKS = {
    "red": (200, 50, 50),
    "orange": (230, 125, 40),
    "yellow": (235, 200, 60),
    "green": (75, 145, 65),
    "brown": (130, 85, 55),
    "purple": (120, 60, 125),
    "blue": (55, 95, 190),
    "black": (35, 35, 35),
}


def propose(photo: Image, known: Json) -> Json:
    pyramid = Pyramid(photo)
    outlines = [] if known.get("corners") and known.get("puzzle_corners") else _card_outlines(photo)
    found: Json = {}
    if tapped := tapped_corners(known):
        leaves = leaves_on_card(pyramid, tapped, SIZE)
    else:
        found["corners"], leaves = _first_card(pyramid, outlines, SIZE)
    if leaves and not known.get("leaves"):
        found["leaves"] = _kinds(leaves)
    if not known.get("puzzle_corners"):
        apart = [one for one in outlines if not leaves or not _encloses(one, leaves.at[0])]
        found["puzzle_corners"], _ = _first_card(pyramid, apart, 2)
    return {field: value for field, value in found.items() if value}


def _card_outlines(photo: Image) -> list[Quad]:
    """Whatever has four straight sides, clockwise, and the largest first."""
    small = shrunk(photo, OUTLINE_PX)
    smooth, area = cv2.GaussianBlur(small, (0, 0), 1), small.shape[0] * small.shape[1]
    quads = []
    for strength in EDGE_STRENGTHS:
        edges = cv2.morphologyEx(cv2.Canny(smooth, strength / 2, strength), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
        for contour in cv2.findContours(edges, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
            hull = cv2.convexHull(contour)
            if len(hull) < 4 or not CARD_AREAS[0] < cv2.contourArea(hull) / area < CARD_AREAS[1]:
                continue
            quad = cv2.approxPolyN(hull.astype(np.float32), 4).reshape(4, 2)
            if cv2.contourArea(hull) > MIN_FILL * cv2.contourArea(quad) and _is_card_shaped(quad @ (1, 1j)):
                quads.append((quad + 0.5) * photo.shape[1] / small.shape[1] - 0.5)
    distinct: list[Quad] = []
    for quad in sorted(quads, key=cv2.contourArea, reverse=True):
        inside = (quad >= 0).all() and (quad <= photo.shape[1::-1]).all()
        if inside and not any(_encloses(other, complex(*quad.mean(0))) for other in distinct):
            distinct.append(_clockwise(quad))
    return distinct


def _is_card_shaped(corners: Array) -> bool:
    first, second, third, fourth = corners
    short, long = sorted([second - first + third - fourth, fourth - first + third - second], key=abs)
    taper, skew = abs(first - second + third - fourth) / abs(short), abs(np.cos(np.angle(short / long)))
    return bool(abs(short / long) > MIN_ASPECT and taper < MAX_TAPER and skew < MAX_SKEW)


def _clockwise(quad: Array) -> Quad:
    """From the top left."""
    at = quad @ (1, 1j)
    first, second, third, fourth = map(as_point, at[np.angle(at - at.mean()).argsort()].round(1))
    return first, second, third, fourth


def _encloses(outline: Quad, at: complex) -> bool:
    return cv2.pointPolygonTest(np.array(outline, np.float32), as_point(at), False) > 0


def _first_card(pyramid: Pyramid, outlines: list[Quad], across: int) -> tuple[list[list[float]] | None, Spots | None]:
    """The card with so many leaves across that lies nearest to the picture's centre."""
    centre = np.array([pyramid.width, pyramid.height]) / 2
    for outline in sorted(outlines, key=lambda one: float(np.linalg.norm(np.mean(one, axis=0) - centre)))[:MOST_TRIED]:
        leaves = leaves_on_card(pyramid, outline, across)
        if leaves and leaves.framed.mean() > WELL_FRAMED:
            return [list(corner) for corner in outline], leaves
    return None, None


def _kinds(leaves: Spots) -> dict[str, list[int]]:
    """One leaf of each kind, under the name of its colour."""
    chosen = [int(leaves.framed.argmax())]
    while len(chosen) < MAX_KINDS:
        costs = palette_of(leaves, {str(leaf): leaf for leaf in chosen}).resemblance(under_one_lamp(leaves)).min(1)
        if costs.max() < NEW_KIND:
            break
        chosen.append(int(costs.argmax()))
    exposure = 240 / max(leaves.colour.max(), np.median(leaves.stock, axis=0).max())
    seen, inks = _lab(leaves.colour[chosen, ::-1] * exposure), _lab(np.array(list(INKS.values())))
    apart = ((seen[:, None] - inks) ** 2).sum(2)
    namings = np.array(list(permutations(range(len(INKS)), len(chosen))))
    names = np.array(list(INKS))[namings[apart[np.arange(len(chosen)), namings].sum(1).argmin()]].tolist()
    return {name: [round(part) for part in as_point(at)] for name, at in zip(names, leaves.at[chosen], strict=True)}


def _lab(rgb: Array) -> Array:
    return np.asarray(cv2.cvtColor((rgb[None] / 255).astype(np.float32), cv2.COLOR_RGB2Lab)[0])
