"""What the owner teaches, and what is learnt from the photo of a pattern card and a puzzle card."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import reduce
from itertools import combinations, product
from operator import add
from typing import Annotated, Self

import cv2
import numpy as np
from pydantic import Field, model_validator

from kibitz.inputs import Word
from kibitz.rules.leaves.pattern import SIZE
from kibitz.rules.message import Refusal
from kibitz.vision.leaves.lattice import CLOCKWISE, Pitch, fitted, pairs, projected
from kibitz.vision.leaves.palette import LUMA, MARGIN, Palette, under_one_lamp
from kibitz.vision.leaves.search import (
    MAX_RESEMBLANCE,
    MIN_CONTRAST,
    MIN_FRAMED,
    MIN_LEAF_RADIUS_PX,
    PLAIN,
    Patch,
    Print,
    distinct,
    usual_radius,
)
from kibitz.vision.leaves.spots import Array, Pyramid, Spots, as_point, measure
from kibitz.vision.lesson import Lesson, LessonPhoto, NamedOnce
from kibitz.vision.photo import Image, Point, Quad

MAX_KINDS = 8
MIN_PITCH_PX = 11  # from leaf to leaf on the pattern card; below it JPEG mixes a leaf's colour with the stock's
BORDERS = (0.0, 0.05, 0.11)  # shares of a card's side that may lie outside its grid of leaves
LEAF_SHARES = (0.36, 0.25)  # a leaf's radius against the pitch, for a first look
IN_CELL = 0.45  # pitches from where a leaf is expected
MIN_SIZE = 0.55  # of the other leaves' radius; less is a part of one
MIN_WHOLE = 0.85  # of the radius that most tries find for the same leaf
MAX_ASTRAY = 0.7  # of a leaf's contrast, by which its stock may differ from the card's; shadows do less
TAP_REACH = 1.5  # leaf radii from a leaf's centre
SAMPLE_PX = 96


class LeavesLesson(Lesson):
    """Either taps in a photo of a pattern card and a puzzle card, or the five puzzle cards' fronts and backs."""

    corners: Quad | None = None  # type: ignore[assignment]
    puzzle_corners: Quad | None = None
    leaves: Annotated[dict[Word, Point], Field(min_length=2, max_length=MAX_KINDS), NamedOnce] | None = None
    backs_photo: LessonPhoto | None = None

    @model_validator(mode="after")
    def _complete(self) -> Self:
        missing = [name for name in ("corners", "puzzle_corners", "leaves") if getattr(self, name) is None]
        if missing and not (self.backs_photo and len(missing) == 3):
            raise Refusal("bad_value", where=missing[0], cause="is missing")
        return self


@dataclass(frozen=True)
class Design:
    pattern: Print
    puzzle: Print
    plain: bool  # pattern cards have bare stock between their leaves, where puzzle cards have dividers
    middle: Point  # where patterns are revealed, as shares of the photo's width and height
    photo_px: int  # the photo's longer side
    samples: dict[str, Image]


def learn_design(lesson: LeavesLesson) -> Design:
    assert lesson.corners and lesson.puzzle_corners and lesson.leaves
    photo = lesson.photo
    corners = photo.clockwise("corners", lesson.corners)
    puzzle_corners = photo.clockwise("puzzle_corners", lesson.puzzle_corners)
    photo.require_inside("leaves", *lesson.leaves.values())
    if (across := _sides(corners)[0]) < SIZE * MIN_PITCH_PX:
        raise Refusal("leaves_card_too_small", pixels=round(across), least=SIZE * MIN_PITCH_PX)
    frame = photo.decoded()
    pyramid = Pyramid(frame)

    leaves = leaves_on_card(pyramid, corners, SIZE)
    if leaves is None:
        raise Refusal("leaves_no_pattern_card")
    tapped = _tapped(leaves, lesson.leaves)
    palette = _palette(leaves, tapped)
    lattice = fitted(np.arange(SIZE * SIZE), leaves.at)
    short, long = sorted(float(abs(side)) for side in lattice.sides)
    return Design(
        pattern=Print(palette, usual_radius(palette.rated(leaves), palette), (short, long)),
        puzzle=_puzzle_print(pyramid, puzzle_corners, palette),
        plain=Patch(lattice, leaves).clutter(pyramid) < PLAIN,
        middle=(lattice.centre.real / photo.width, lattice.centre.imag / photo.height),
        photo_px=max(photo.width, photo.height),
        samples={name: _sample(frame, leaves.at[leaf], short) for name, leaf in tapped.items()},
    )


def leaves_on_card(pyramid: Pyramid, corners: Quad, across: int) -> Spots | None:
    """The card's leaves row by row, if it shows so many across."""
    pitch = _sides(corners)[0] / across
    if pitch < MIN_LEAF_RADIUS_PX or not pyramid.holds(np.array([complex(*at) for at in corners]), -pitch).all():
        return None
    view = cv2.getPerspectiveTransform(pairs((CLOCKWISE + 1 + 1j) / 2), np.array(corners, np.float32))
    tries, good = [], []
    for border, share in product(BORDERS, LEAF_SHARES):
        steps = border + (1 - 2 * border) * (np.arange(across) + 0.5) / across
        places = projected(view, (steps + 1j * steps[:, None]).ravel())
        spots = measure(pyramid, places, share * pitch)
        for _ in range(2):
            spots = measure(pyramid, spots.at, float(np.sqrt(np.percentile(spots.radius, 70) * share * pitch)))
        tries.append(spots)
        good.append(_are_leaves(spots) & (np.abs(spots.at - places) < IN_CELL * pitch))
    if not np.any(good, axis=0).all():
        return None
    # A narrow leaf is missed from all but its very middle, so other tries fill the gaps of the best.
    radii = np.where(good, [spots.radius for spots in tries], np.nan)
    whole = radii > MIN_WHOLE * np.nanmedian(radii, axis=0)
    worth = [fair * (spots.framed * fair).mean() for spots, fair in zip(tries, whole, strict=True)]
    best = reduce(add, tries)[np.argmax(worth, axis=0) * across**2 + np.arange(across**2)]
    leaves = measure(pyramid, best.at, np.sqrt(best.radius * np.median(best.radius)))
    return leaves if _are_leaves(leaves).all() and len(distinct(leaves)) == len(leaves) else None


def _are_leaves(spots: Spots) -> Array:
    contrast = np.linalg.norm(spots.colour - spots.stock, axis=1)
    # A corner of the card is a patch too, but what surrounds it is no stock.
    astray = np.linalg.norm(spots.stock - np.median(spots.stock, axis=0), axis=1)
    clear = (contrast > MIN_CONTRAST) & (astray < MAX_ASTRAY * contrast)
    return np.asarray(clear & (spots.radius > MIN_SIZE * np.median(spots.radius)) & (spots.framed > MIN_FRAMED))


def _sides(corners: Quad) -> Pitch:
    top, right, bottom, left = np.linalg.norm(np.roll(corners, -1, axis=0) - corners, axis=1)
    short, long = sorted([float(top + bottom) / 2, float(left + right) / 2])
    return short, long


def _tapped(leaves: Spots, taps: dict[str, Point]) -> dict[str, int]:
    tapped = {}
    for name, tap in taps.items():
        apart = np.abs(leaves.at - complex(*tap)) / leaves.radius
        if apart.min() > TAP_REACH:
            raise Refusal("leaves_tap_on_nothing", kind=name)
        tapped[name] = int(apart.argmin())
    return tapped


def palette_of(leaves: Spots, examples: dict[str, int]) -> Palette:
    """From one leaf of each kind."""
    chosen = list(examples.values())
    colours, stock = _evenly_lit(leaves)
    return Palette(tuple(examples), colours[chosen], leaves.shape[chosen], np.ones(len(chosen)), stock)


def _evenly_lit(leaves: Spots) -> tuple[Array, Array]:
    """The leaves' colours and their stock's, as they would look if the light were even."""
    stock = np.maximum(np.median(leaves.stock, axis=0), 1)
    return leaves.colour * (stock @ LUMA / np.maximum(leaves.stock @ LUMA, 1))[:, None], stock


def _palette(leaves: Spots, tapped: dict[str, int]) -> Palette:
    """Learns each kind from all its leaves on the card."""
    palette = palette_of(leaves, tapped)
    costs = palette.resemblance(under_one_lamp(leaves))
    for (first, one), (second, other) in combinations(enumerate(tapped), 2):
        if min(palette.separation(first, second), palette.separation(second, first)) < MARGIN:
            raise Refusal("leaves_kinds_alike", first=one, second=other)
    if costs.min(1).max() > MAX_RESEMBLANCE:
        x, y = as_point(leaves.at[costs.min(1).argmax()])
        raise Refusal("leaves_kind_not_tapped", x=round(x), y=round(y))
    kinds = costs.argmin(1)
    kinds[list(tapped.values())] = range(len(tapped))
    colours, shapes, radii = (
        _medians(values, kinds) for values in (_evenly_lit(leaves)[0], leaves.shape, leaves.radius)
    )
    return replace(palette, colours=colours, shapes=shapes, sizes=radii / radii.mean())


def _medians(values: Array, kinds: Array) -> Array:
    return np.array([np.median(values[kinds == kind], axis=0) for kind in np.unique(kinds)])


def _puzzle_print(pyramid: Pyramid, corners: Quad, palette: Palette) -> Print:
    leaves = leaves_on_card(pyramid, corners, 2)
    if leaves is None:
        raise Refusal("leaves_no_puzzle_card")
    # Its stock may be another than the pattern card's. Its own leaves say how that would look in the palette's light.
    kinds = palette.resemblance(leaves).argmin(1)
    light = np.median(palette.colours[kinds].sum(1) / np.maximum(leaves.colour.sum(1), 1))
    palette = replace(palette, stock=np.maximum(np.median(leaves.stock, axis=0) * light, 1))
    if np.median(palette.resemblance(leaves).min(1)) > MAX_RESEMBLANCE:
        raise Refusal("leaves_no_puzzle_card")
    short, long = _sides(corners)
    return Print(palette, usual_radius(palette.rated(leaves), palette), (short / 2, long / 2))


def _sample(frame: Image, at: complex, pitch: float) -> Image:
    side = round(1.1 * pitch)
    patch = cv2.getRectSubPix(frame, (side, side), as_point(at))
    return cv2.resize(
        patch, (SAMPLE_PX, SAMPLE_PX), interpolation=cv2.INTER_CUBIC if side < SAMPLE_PX else cv2.INTER_AREA
    )
