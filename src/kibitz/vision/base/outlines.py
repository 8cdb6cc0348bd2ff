"""Finds the outlines of cards, whatever is printed on them. Plain cards have no features, but they have edges."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array, area_of, is_convex_clockwise, lengths, projected, side_lengths
from kibitz.vision.base.light import log_levels, tones
from kibitz.vision.base.sampling import Pyramid, sampled
from kibitz.vision.photo import Image

SEARCH_PX = 640  # the longer side that a photo is searched at
MIN_SIDE_PX = 22  # of a card there
KNOWN_SIDE_PX = 80  # what a card of known size is searched at
SIZE_RANGE = 1.7  # how much longer or shorter than known its sides may be
EDGE_STEPS = (0.05, 0.12, 0.28)  # in tone: a plain table shows a card's faintest edge, a grained one only a strong one
EDGE_REACH_PX = 4  # from a region's side, within which the card's own edge is looked for, plus SAME_BOX
LEVELS = 5  # of brightness, at which the picture is cut in two
MIN_FILL = 0.8  # of an outline, that its region's hull has to fill; a circle fills 0.785
MAX_ASPECT = 3
MAX_SKEW = 0.6  # cosine of a corner's angle
ON_SIDE = 0.012  # of a side's length, and at least a pixel: how far a bent card's edge strays from straight
ROUNDED = 0.12  # of each side at either end, which a rounded corner may take
MIN_SUPPORT = 0.7  # of the sides, along which the region's edge has to run
SAME_BOX = 0.04  # of the size, between the boxes around two finds of one region


def find_outlines(
    photo: Pyramid, around: Array | None = None, reach: float = 0, side: float | None = None
) -> list[Array]:
    """Four-sided things, the largest first, each clockwise. One may lie within another, as a card's frame does.

    With `side`, the length that a card's sides have about, the search is quicker and keeps to that size.
    """
    return list(each_outline(photo, around, reach, side))


def each_outline(
    photo: Pyramid,
    around: Array | None = None,
    reach: float = 0,
    side: float | None = None,
    is_taken: Callable[[Array], bool] | None = None,
) -> Iterator[Array]:
    """Like `find_outlines`, but spends nothing on a region whose middle has turned out to be part of a card."""
    factor = min(1, KNOWN_SIDE_PX / side if side else SEARCH_PX / max(photo.size))
    part, pose = photo.zoomed(factor, around, reach)
    least, most = (factor * side / SIZE_RANGE, factor * side * SIZE_RANGE) if side else (MIN_SIDE_PX, np.inf)
    boxes = np.zeros((0, 4))
    for contour in sorted(_contours(part, least, most), key=cv2.contourArea, reverse=True):
        left, top, width, height = cv2.boundingRect(contour)
        box = np.array([left, top, left + width, top + height])
        is_background = (left, top, part.shape[1] - left - width, part.shape[0] - top - height).count(0) > 1
        if is_background or (is_taken and is_taken(projected(pose, (box[:2] + box[2:]) / 2))):
            continue
        if len(boxes) and np.abs(boxes - box).max(axis=1).min() <= SAME_BOX * max(width, height) + 1:
            continue
        if (corners := _four_sides(contour)) is not None:
            boxes = np.vstack([boxes, box])
            yield projected(pose, _on_edges(part, corners))


def _contours(picture: Image, least: float, most: float) -> Iterator[Array]:
    for mask in _regions(picture):
        opened = cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
        for contour in cv2.findContours(opened, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]:
            if len(contour) > 2.8 * least and least**2 < cv2.contourArea(contour) < most**2:
                yield contour


def _regions(picture: Image) -> Iterator[Array]:
    """Masks in which a card may be a region or a hole: what is lighter than some level, and what has no edges."""
    smooth = cv2.GaussianBlur(picture, (3, 3), 0)
    blue, green, red = cv2.split(smooth)
    palest = log_levels(cv2.min(cv2.min(blue, green), red))
    low, high = np.percentile(palest[::4, ::4], (3, 99.5)).tolist()
    for level in np.linspace(low, high, LEVELS + 2)[1:-1].tolist():
        yield palest > level
    logs = tones(log_levels(smooth))
    across, down = (cv2.convertScaleAbs(cv2.Sobel(logs, cv2.CV_32F, *order), alpha=64) for order in ((1, 0), (0, 1)))
    slope = cv2.transform(cv2.addWeighted(across, 0.5, down, 0.5, 0), np.ones((1, 3)))
    for step in EDGE_STEPS:
        yield slope < step * 128


def _four_sides(contour: Array) -> Array | None:
    """Rounded corners are squared off. A notch, or a token that juts out, does not bend a side."""
    hull = cv2.convexHull(contour)
    hull_area = cv2.contourArea(hull)
    if len(hull) < 4 or cv2.contourArea(contour) < 0.6 * hull_area:
        return None
    rough = cv2.approxPolyN(hull.astype(np.float32), 4, epsilon_percentage=-1).reshape(-1, 2).astype(float)
    rough = rough if area_of(rough) > 0 else rough[::-1]
    if len(rough) != 4 or hull_area < MIN_FILL * area_of(rough) or not _is_card_shaped(rough):
        return None
    points, ends = contour.reshape(-1, 2) @ (1, 1j), rough @ (1, 1j)
    fits = [_fitted_side(points, ends[side], ends[(side + 1) % 4]) for side in range(4)]
    if sum(support for _, _, support in fits) < 4 * MIN_SUPPORT:
        return None
    starts, headings, _ = np.array(fits).T
    corners = _meetings(starts, headings)
    return corners if _is_card_shaped(corners) else None


def _on_edges(picture: Image, corners: Array) -> Array:
    """A region ends a little inside or outside its card. Each half of each side is moved to where the step is."""
    starts = corners @ (1, 1j)
    sides = starts[[1, 2, 3, 0]] - starts
    inwards = (1j * sides / np.abs(sides))[:, None]
    offsets = np.linspace(-1, 1, 25) * (EDGE_REACH_PX + SAME_BOX * np.abs(sides).min())
    shares = np.linspace(ROUNDED, 1 - ROUNDED, 12).reshape(2, 6)
    places = starts[:, None, None] + sides[:, None, None] * shares  # [side, half, place]
    across = places[..., None] + inwards[..., None, None] * offsets
    profiles = sampled(picture, np.stack([across.real, across.imag], axis=-1)).astype(np.float32)
    steps = np.median(lengths(profiles[..., 2:, :] - profiles[..., :-2, :]), axis=2)  # [side, half, offset]
    steps *= 1 - 0.6 * np.abs(offsets[1:-1]) / offsets[-1]  # a further step may be the next card's edge
    first, second = (places.mean(axis=2) + inwards * offsets[1:-1][steps.argmax(axis=2)]).T
    moved = _meetings(first, second - first)
    return moved if _is_card_shaped(moved) else corners


def _meetings(starts: Array, headings: Array) -> Array:
    """Where each of four lines meets the one before it. Points and headings are complex numbers here."""
    starts_before, headings_before = starts[[3, 0, 1, 2]], headings[[3, 0, 1, 2]]
    with np.errstate(all="ignore"):
        points = (
            starts - headings * ((starts - starts_before) / headings_before).imag / (headings / headings_before).imag
        )
    return np.stack([points.real, points.imag], axis=1)


def _fitted_side(points: Array, start: complex, end: complex) -> tuple[complex, complex, float]:
    """A point of the line that most of the edge follows, its heading, and the share of the side that does."""
    length = abs(end - start)
    heading = (end - start) / length
    local = (points - start) / heading  # along the side, and inwards from it
    local = local[(np.abs(local.real - length / 2) < (0.5 - ROUNDED) * length) & (local.imag < 0.15 * length + 1)]
    if len(local) < 6:
        return start, heading, 0.0
    local = local[local.real.argsort()]
    trials = local[np.linspace(0, len(local) - 1, 6).astype(int)]
    near, far = trials[[0, 0, 0, 1, 1, 2, 0, 3]], trials[[5, 4, 3, 5, 4, 5, 2, 5]]
    slopes = (far - near).imag / np.maximum((far - near).real, 1)
    strays = local.imag - near.imag[:, None] - slopes[:, None] * (local.real - near.real[:, None])  # [trial, point]
    closeness = np.maximum(1.01 - np.abs(strays) / max(1.0, ON_SIDE * length), 0)
    edge = local[closeness[closeness.sum(axis=1).argmax()] > 0]
    middle = edge.mean()
    slope = float((edge - middle).real @ (edge - middle).imag) / max(float(((edge - middle).real ** 2).sum()), 1)
    steps = (1 - 2 * ROUNDED) * length * max(abs(heading.real), abs(heading.imag))  # pixels that a whole edge has
    return start + middle * heading, heading * complex(1, slope), min(1.0, len(edge) / steps)


def _is_card_shaped(corners: Array) -> bool:
    if not is_convex_clockwise(corners):
        return False
    sides = side_lengths(corners)
    if sides.max() > MAX_ASPECT * sides.min():
        return False
    headings = (corners[[1, 2, 3, 0]] - corners) / sides[:, None]
    return bool(np.abs((headings * headings[[3, 0, 1, 2]]).sum(axis=1)).max() <= MAX_SKEW)
