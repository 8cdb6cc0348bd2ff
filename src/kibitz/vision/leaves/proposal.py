"""Finds in a teaching photo what the owner would otherwise tap."""

from __future__ import annotations

from itertools import permutations

import cv2
import numpy as np

from kibitz.rules.leaves.pattern import SIZE
from kibitz.rules.message import Json
from kibitz.vision.base.geometry import Array, as_point, as_quad, lengths, overlap
from kibitz.vision.base.outlines import find_outlines
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.leaves.card import PUZZLE_SIZE
from kibitz.vision.leaves.design import leaves_on_card, make_a_card, outlines_of, palette_of
from kibitz.vision.leaves.lesson import MAX_KINDS
from kibitz.vision.leaves.palette import under_one_lamp
from kibitz.vision.leaves.silhouettes import another_shape
from kibitz.vision.leaves.spots import Spots
from kibitz.vision.lesson import tapped_corners
from kibitz.vision.photo import Image, Quad

MOST_TRIED = 16  # outlines, for each of the two cards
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
    outlines = [] if known.get("corners") and known.get("puzzle_corners") else _card_outlines(pyramid)
    found: Json = {}
    if tapped := tapped_corners(known):
        leaves = _leaves_within(pyramid, tapped, SIZE)
    else:
        found["corners"], leaves = _first_card(pyramid, outlines, SIZE)
    if leaves and not known.get("leaves"):
        found["leaves"] = _kinds(pyramid, leaves)
    if not known.get("puzzle_corners"):
        apart = [one for one in outlines if not leaves or not _encloses(one, leaves.at[0])]
        found["puzzle_corners"], _ = _first_card(pyramid, apart, PUZZLE_SIZE)
    return {field: value for field, value in found.items() if value}


def _leaves_within(photo: Pyramid, corners: Quad, across: int) -> Spots | None:
    leaves = leaves_on_card(photo, corners, across)
    return leaves if leaves and make_a_card(leaves) else None


def _card_outlines(photo: Pyramid) -> list[Quad]:
    """Each from its top left, and none that lies within another."""
    outer: list[Array] = []
    for corners in find_outlines(photo):
        if photo.holds(corners).all() and all(overlap(corners, other) < 0.5 for other in outer):
            outer.append(corners)
    return [as_quad(np.roll(corners, -corners.sum(1).argmin(), axis=0)) for corners in outer]


def _encloses(outline: Quad, at: Array) -> bool:
    return cv2.pointPolygonTest(np.array(outline, np.float32), as_point(at), False) > 0


def _first_card(pyramid: Pyramid, outlines: list[Quad], across: int) -> tuple[list[list[float]] | None, Spots | None]:
    """The card with so many leaves across that lies nearest to the picture's centre."""
    centre = np.array([pyramid.width, pyramid.height]) / 2
    for outline in sorted(outlines, key=lambda one: float(lengths(np.mean(one, axis=0) - centre)))[:MOST_TRIED]:
        leaves = _leaves_within(pyramid, outline, across)
        if leaves and leaves.framed.mean() > WELL_FRAMED:
            return [list(corner) for corner in outline], leaves
    return None, None


def _kinds(photo: Pyramid, leaves: Spots) -> dict[str, list[int]]:
    """One leaf of each kind, under the name of its colour. A second shape of one colour is numbered."""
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
    examples = dict(zip(names, chosen, strict=True))
    colours, outlines = (
        palette_of(leaves, examples).resemblance(under_one_lamp(leaves)).argmin(1),
        outlines_of(photo, leaves),
    )
    colours[chosen] = range(len(chosen))
    for colour, name in enumerate(names):
        own = np.flatnonzero(colours == colour)
        other = another_shape(outlines[own], own.tolist().index(chosen[colour]))
        if other is not None and len(examples) < MAX_KINDS:
            examples[f"{name} 2"] = own[other]
    return {name: [round(part) for part in as_point(leaves.at[leaf])] for name, leaf in examples.items()}


def _lab(rgb: Array) -> Array:
    return np.asarray(cv2.cvtColor((rgb[None] / 255).astype(np.float32), cv2.COLOR_RGB2Lab)[0])
