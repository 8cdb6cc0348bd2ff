"""What a lesson teaches: how the leaves look, how they are printed on each type of card, and where the middle is."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
from itertools import product
from operator import add

import cv2
import numpy as np

from kibitz.rules.leaves.pattern import SIZE
from kibitz.rules.message import Refusal
from kibitz.vision.base.geometry import (
    Array,
    as_point,
    extent_of,
    grid,
    lengths,
    outline_of,
    pose_between,
    projected,
)
from kibitz.vision.base.sampling import Pyramid, resized
from kibitz.vision.leaves.card import PUZZLE_SIZE
from kibitz.vision.leaves.lattice import MISSING, fitted
from kibitz.vision.leaves.layouts import MAX_SCATTER
from kibitz.vision.leaves.lesson import LeavesLesson
from kibitz.vision.leaves.palette import LUMA, Palette, under_one_lamp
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
from kibitz.vision.leaves.silhouettes import Outlines, Silhouettes, another_shape, centred_outlines
from kibitz.vision.leaves.spots import Spots, measure
from kibitz.vision.photo import Image, Point, Quad

MIN_PITCH_PX = 11  # from leaf to leaf on the pattern card; below it JPEG mixes a leaf's colour with the stock's
BORDERS = (0.0, 0.05, 0.11)  # shares of a card's side that may lie outside its grid of leaves
LEAF_SHARES = (0.36, 0.25)  # a leaf's radius against the pitch, for a first look
IN_CELL = 0.45  # pitches from where a leaf is expected
MIN_SIZE = 0.55  # of the other leaves' radius; less is a part of one
MIN_WHOLE = 0.85  # of the radius that most tries find for the same leaf
MAX_ASTRAY = 0.7  # of a leaf's contrast, by which its stock may differ from the card's; shadows do less
MIN_MADE_OUT = 0.85  # of a card's leaves; one or two may all but vanish in the picture behind them
TAP_REACH = 1.5  # leaf radii from a leaf's centre
SQUARE_FROM = 0.83  # width over height; a tilted camera and loose taps shorten a square card by up to a seventh
SAMPLE_PX = 96


@dataclass(frozen=True, eq=False)
class Design:
    pattern: Print
    puzzle: Print
    clutter: float  # between a pattern card's leaves, where puzzle cards have dividers
    middle: Point  # where patterns are revealed, as shares of the photo's width and height
    photo_px: int  # the photo's longer side
    samples: dict[str, Image]
    faults: tuple[Refusal, ...]  # for which teaching refuses the lesson; a stored one opens all the same

    @property
    def kinds(self) -> tuple[str, ...]:
        return self.pattern.palette.names

    @property
    def plain(self) -> bool:
        return self.clutter < PLAIN

    @property
    def aspect(self) -> float:
        """A puzzle card's width over its height: exactly 1 if it is square."""
        short, long = self.puzzle.pitch
        return 1.0 if short / long >= SQUARE_FROM else short / long


def learn_design(lesson: LeavesLesson) -> Design:
    assert lesson.corners and lesson.puzzle_corners and lesson.leaves
    photo = lesson.photo
    corners = photo.clockwise("corners", lesson.corners)
    puzzle_corners = photo.clockwise("puzzle_corners", lesson.puzzle_corners)
    photo.require_inside("leaves", *lesson.leaves.values())
    if (across := min(extent_of(corners))) < SIZE * MIN_PITCH_PX:
        raise Refusal("leaves_card_too_small", pixels=round(across), least=SIZE * MIN_PITCH_PX)
    frame = Pyramid(photo.decoded())

    faults: list[Refusal] = []
    leaves = _leaves_or(Refusal("leaves_no_pattern_card"), frame, corners, SIZE, faults)
    tapped = _tapped(leaves, lesson.leaves, faults)
    outlines = outlines_of(frame, leaves)
    palette, silhouettes = _kinds(leaves, outlines, tapped)
    faults += _faults_of_kinds(leaves, outlines, palette, silhouettes)
    lattice = fitted(np.arange(SIZE * SIZE), leaves.at)
    short, long = sorted(lengths(lattice.sides).tolist())
    width, height = sorted(extent_of(corners))
    radius, border = usual_radius(palette.rated(leaves), palette), (width / short / SIZE, height / long / SIZE)
    pattern = Print(SIZE, palette, silhouettes, radius, (short, long), border)
    puzzle = _puzzle_print(frame, puzzle_corners, pattern, faults)
    x, y = (lattice.centre / frame.size).tolist()
    return Design(
        pattern=pattern,
        puzzle=puzzle,
        clutter=Patch(lattice, leaves).clutter(frame),
        middle=(x, y),
        photo_px=max(frame.size),
        samples={name: _sample(frame.frame, leaves.at[leaf], short) for name, leaf in tapped.items()},
        faults=tuple(faults),
    )


def _leaves_or(refusal: Refusal, frame: Pyramid, corners: Quad, across: int, faults: list[Refusal]) -> Spots:
    leaves = leaves_on_card(frame, corners, across)
    if leaves is None:
        raise refusal
    if not make_a_card(leaves, tapped=True):
        faults.append(refusal)
    return leaves


def leaves_on_card(frame: Pyramid, corners: Quad, across: int) -> Spots | None:
    """The leaves row by row of a card whose kinds are not known yet, unless there are hardly any."""
    pitch = min(extent_of(corners)) / across
    if pitch < MIN_LEAF_RADIUS_PX or not frame.holds(np.array(corners), -pitch).all():
        return None
    pose = pose_between(outline_of((1, 1)) + 0.5, corners)
    tries, good = [], []
    for border, share in product(BORDERS, LEAF_SHARES):
        steps = border + (1 - 2 * border) * (np.arange(across) + 0.5) / across
        places = projected(pose, grid(steps, steps).reshape(-1, 2))
        spots = measure(frame, places, share * pitch)
        for _ in range(2):
            spots = measure(frame, spots.at, float(np.sqrt(np.percentile(spots.radius, 70) * share * pitch)))
        tries.append(spots)
        good.append(_are_leaves(spots) & (lengths(spots.at - places) < IN_CELL * pitch))
    if np.any(good, axis=0).mean() <= 0.5:
        return None
    # A narrow leaf is missed from all but its very middle, so other tries fill the gaps of the best.
    radii = np.where(good | ~np.any(good, axis=0), [spots.radius for spots in tries], np.nan)
    whole = radii > MIN_WHOLE * np.nanmedian(radii, axis=0)
    worth = [fair * (spots.framed * fair).mean() for spots, fair in zip(tries, whole, strict=True)]
    best = reduce(add, tries)[np.argmax(worth, axis=0) * across**2 + np.arange(across**2)]
    return measure(frame, best.at, np.sqrt(best.radius * np.median(best.radius)))


def make_a_card(leaves: Spots, tapped: bool = False) -> bool:
    """Where the owner has `tapped` its corners, one leaf may vanish even on a card of four."""
    made_out = _are_leaves(leaves)
    is_enough = made_out.mean() >= MIN_MADE_OUT or (tapped and np.count_nonzero(~made_out) == 1)
    if not is_enough or len(distinct(leaves)) < len(leaves):
        return False
    if len(leaves) < SIZE * SIZE:
        return True
    # The parts of a puzzle card's leaves pass for sixteen small ones, but they do not lie in rows.
    lattice = fitted(np.arange(len(leaves)), leaves.at)
    scatter = np.sqrt(np.mean(lengths(leaves.at - lattice.places) ** 2))
    return bool(scatter < MAX_SCATTER * lengths(lattice.sides).min())


def _are_leaves(spots: Spots) -> Array:
    contrast = np.linalg.norm(spots.colour - spots.stock, axis=1)
    # A corner of the card is a patch too, but what surrounds it is no stock.
    astray = np.linalg.norm(spots.stock - np.median(spots.stock, axis=0), axis=1)
    clear = (contrast > MIN_CONTRAST) & (astray < MAX_ASTRAY * contrast)
    return np.asarray(clear & (spots.radius > MIN_SIZE * np.median(spots.radius)) & (spots.framed > MIN_FRAMED))


def _tapped(leaves: Spots, taps: dict[str, Point], faults: list[Refusal]) -> dict[str, int]:
    tapped = {}
    for name, tap in taps.items():
        apart = lengths(leaves.at - tap) / leaves.radius
        if apart.min() > TAP_REACH:
            faults.append(Refusal("leaves_tap_on_nothing", kind=name))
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


def outlines_of(frame: Pyramid, leaves: Spots) -> Outlines:
    return centred_outlines(frame, leaves.at, np.full(len(leaves), np.median(leaves.radius)))


def _kinds(leaves: Spots, outlines: Outlines, tapped: dict[str, int]) -> tuple[Palette, Silhouettes]:
    """Learns each kind from all its leaves on the card. The tapped ones say at first which those are."""
    taps = list(tapped.values())
    palette = palette_of(leaves, tapped)
    silhouettes = Silhouettes.learnt([outlines.reach[[tap]] for tap in taps])
    costs = palette.resemblance(under_one_lamp(leaves))
    for _ in range(2):
        like_it = palette.of_one_colour[costs.argmin(1)]
        kinds = np.where(like_it, silhouettes.misfits(outlines), np.inf).argmin(1)
        kinds[costs.min(1) > MAX_RESEMBLANCE] = kinds[taps] = MISSING
        examples = [np.r_[tap, np.flatnonzero(kinds == kind)] for kind, tap in enumerate(taps)]
        silhouettes = Silhouettes.learnt([outlines.reach[own] for own in examples])
        colours, shapes, radii = (
            np.array([np.median(values[own], axis=0) for own in examples])
            for values in (_evenly_lit(leaves)[0], leaves.shape, leaves.radius)
        )
        palette = replace(palette, colours=colours, shapes=shapes, sizes=radii / radii.mean())
    return palette, silhouettes


def _faults_of_kinds(
    leaves: Spots, outlines: Outlines, palette: Palette, silhouettes: Silhouettes
) -> Iterator[Refusal]:
    for first, second in np.argwhere(np.triu(palette.of_one_colour & silhouettes.alike, 1)).tolist():
        yield Refusal("leaves_kinds_alike", first=palette.names[first], second=palette.names[second])
    costs, misfits = palette.resemblance(under_one_lamp(leaves)), silhouettes.misfits(outlines)
    kinds = np.where(palette.of_one_colour[costs.argmin(1)], misfits, np.inf).argmin(1)
    unlike_any = costs.min(1) > MAX_RESEMBLANCE
    for kind in np.unique(kinds):
        own = np.flatnonzero(kinds == kind)
        if (other := another_shape(outlines[own], int(misfits[own, kind].argmin()))) is not None:
            unlike_any[own[other]] = True
    for x, y in leaves.at[unlike_any & _are_leaves(leaves)].tolist():
        yield Refusal("leaves_kind_not_tapped", x=round(x), y=round(y))


def _puzzle_print(frame: Pyramid, corners: Quad, pattern: Print, faults: list[Refusal]) -> Print:
    no_card = Refusal("leaves_no_puzzle_card")
    leaves, palette = _leaves_or(no_card, frame, corners, PUZZLE_SIZE, faults), pattern.palette
    # Its stock may be another than the pattern card's. Its own leaves say how that would look in the palette's light.
    kinds = palette.resemblance(leaves).argmin(1)
    light = np.median(palette.colours[kinds].sum(1) / np.maximum(leaves.colour.sum(1), 1))
    palette = replace(palette, stock=np.maximum(np.median(leaves.stock, axis=0) * light, 1))
    if np.median(palette.resemblance(leaves).min(1)) > MAX_RESEMBLANCE:
        faults.append(no_card)
    short, long = (side / PUZZLE_SIZE for side in sorted(extent_of(corners)))
    radius = usual_radius(palette.rated(leaves), palette)
    return Print(PUZZLE_SIZE, palette, pattern.silhouettes, radius, (short, long), (1, 1))


def _sample(frame: Image, at: Array, pitch: float) -> Image:
    side = round(1.1 * pitch)
    return resized(cv2.getRectSubPix(frame, (side, side), as_point(at)), (SAMPLE_PX, SAMPLE_PX))
