"""Finds what it can of a lesson, so that the owner mostly confirms."""

from __future__ import annotations

import cv2
import numpy as np

from kibitz.rules.message import Json
from kibitz.rules.reflection.card import COLOURS
from kibitz.vision.base.geometry import Array, is_convex_clockwise, lengths, projected, side_lengths
from kibitz.vision.base.outlines import find_outlines
from kibitz.vision.base.sampling import Pyramid, sampled
from kibitz.vision.lesson import tapped_corners
from kibitz.vision.photo import Image
from kibitz.vision.reflection.bodies import lit_colour
from kibitz.vision.reflection.circles import Circle, Edges, peaks
from kibitz.vision.reflection.colours import beyond_shadow, tone
from kibitz.vision.reflection.discs import Discs, find_discs
from kibitz.vision.reflection.layout import white_of
from kibitz.vision.reflection.lines import Rays, Stroke, without_lines
from kibitz.vision.reflection.teaching import LOOSE_END, MAX_ASPECT, MIN_CARD_PX, SPHERE_RADII, card_at
from kibitz.vision.reflection.view import CARD_SIDE, Box, view_of, window

DISC_RADII = np.geomspace(9, 30, 26)  # px
USUAL_MARK = (17.0, 25.0)  # px: a number's radius, and its distance from the card's edge
ROUND_SPHERE, ROUND_TOKEN = 0.55, 0.45
TINTED = 0.25  # change of tone from the paper to a sphere
TOKEN_SIZES = np.geomspace(0.9, 1.6, 6)  # disc radii
TOKEN_REACH = 1.1  # card sides from the card's edge
TOKENS_IN_BOX = 4
PAINTS = {  # BGR, white being 1
    "red": (0.2, 0.2, 0.8),
    "blue": (0.8, 0.38, 0.18),
    "green": (0.32, 0.62, 0.2),
    "yellow": (0.2, 0.82, 0.98),
    "orange": (0.18, 0.5, 0.95),
    "purple": (0.65, 0.26, 0.52),
    "black": (0.18, 0.17, 0.17),
    "white": (0.95, 0.95, 0.95),
}
PAINT_WEIGHTS = (0.6, 1, 1)  # of the parts of a tone: light changes brightness most


def propose(photo: Image, known: Json) -> Json:
    """The fields that `known` lacks. Numerals are not read, so the owner has to check the axes' numbers."""
    tapped = tapped_corners(known)
    corners = np.array(tapped) if tapped else _corners(photo)
    if corners is None or not _outlines_card(photo, corners):
        return {}
    found = {"corners": corners.round(1).tolist(), **_within(photo, corners)}
    return {key: value for key, value in found.items() if value and not known.get(key)}


def _corners(photo: Image) -> Array | None:
    """Of the largest outline near the photo's middle, clockwise from the top left."""
    middle = np.array(photo.shape[1::-1]) / 2
    for corners in find_outlines(Pyramid(photo)):
        sides = side_lengths(corners)
        is_card = sides.min() >= MIN_CARD_PX and sides.max() <= MAX_ASPECT * sides.min()
        if is_card and lengths(corners.mean(axis=0) - middle) < sides.mean():
            return np.roll(corners, -corners.sum(axis=1).argmin(), axis=0)
    return None


def _outlines_card(photo: Image, corners: Array) -> bool:
    if not ((corners >= 0) & (corners <= photo.shape[1::-1])).all():
        return False
    return is_convex_clockwise(corners)


def _within(photo: Image, corners: Array) -> Json:
    card = card_at(corners)
    pose = card.pose_at(corners)
    view = view_of(Pyramid(photo), pose, card)
    discs = find_discs(view, DISC_RADII)
    if discs and card.depth(discs.centres).min() < 0:
        discs = None
    radius, depth = (discs.radius, np.median(card.depth(discs.centres))) if discs else USUAL_MARK
    field = card.inset(min(2 * depth, card.size.min() / 4))
    paper, white = np.median(view[field.slices], axis=(0, 1)), white_of(view, card)
    dark_lines = bool(paper.mean() > white.mean() / 2)
    spheres = _spheres(without_lines(view, dark_lines), field, paper, white)

    def in_photo(point: Array) -> list[float]:
        return [round(float(value), 1) for value in projected(pose, point)]

    axes = []
    if discs:
        ends = _ends(view, field, discs, [circle for _, circle in spheres], dark_lines)
        axes = sorted(zip(discs.numbers(view), map(in_photo, discs.centres), map(in_photo, ends), strict=True))
    return {
        "axes": [{"number": number, "from": start, "to": end} for number, start, end in axes],
        "spheres": {name: in_photo(circle.centre) for name, circle in reversed(spheres)},
        "tokens": {name: in_photo(point) for name, point in _tokens(photo, pose, card, radius, white).items()},
    }


def _paint(colour: Array, names: tuple[str, ...]) -> str:
    return min(names, key=lambda n: float(np.linalg.norm((tone(colour) - tone(np.array(PAINTS[n]))) * PAINT_WEIGHTS)))


def _spheres(plain: Image, field: Box, paper: Array, white: Array) -> list[tuple[str, Circle]]:
    """The roundest first."""
    edges = Edges(plain, SPHERE_RADII[-1])

    def of_size(radius: float) -> list[Circle]:
        roundness = edges.roundness(radius)
        spots = peaks(roundness, ROUND_SPHERE, radius, 60)
        circles = (Circle(spot, radius, float(sampled(roundness, spot[None])[0])) for spot in spots)
        inside = (circle for circle in circles if field.depth(circle.centre) > 0)
        return [circle for circle in inside if beyond_shadow(circle.colour(plain) / white, paper / white) > TINTED]

    found = max(map(of_size, SPHERE_RADII), key=lambda circles: sum(c.rim**2 * c.radius for c in circles))
    return [(_paint(circle.colour(plain) / white, COLOURS), circle) for circle in found]


def _ends(view: Image, field: Box, discs: Discs, spheres: list[Circle], dark: bool) -> list[Array]:
    """Where each line ends, at the best guess."""
    covered = np.zeros(view.shape[:2], np.uint8)
    for circle in [*spheres, *(Circle(centre, discs.radius, 1) for centre in discs.centres)]:
        circle.paint(covered, 3)
    rays = Rays(discs.centres, discs.radius, field.inset(LOOSE_END), view.shape, Stroke(dark, two_ended=True))
    return [line.end + LOOSE_END * line.heading for line in rays.follow(view, covered)[0]]


def _tokens(photo: Image, pose: Array, card: Box, disc_radius: float, white: Array) -> dict[str, Array]:
    """The roundest things around the card, clockwise from the picture's bottom as the seats are."""
    around = card.inset(-TOKEN_REACH * CARD_SIDE)
    table = cv2.pyrDown(window(Pyramid(photo), pose, around))
    sizes = TOKEN_SIZES * disc_radius / 2
    edges, origin = Edges(table, sizes[-1]), around.corners[0]
    roundness = np.max([edges.roundness(size) for size in sizes], axis=0)
    found: dict[str, Array] = {}
    for spot in peaks(roundness, ROUND_TOKEN, 3 * sizes[0], 60):
        point = origin + 2 * spot
        seen = projected(pose, point)
        if card.depth(point) < -disc_radius and ((seen > 0) & (seen < photo.shape[1::-1])).all():
            colour = lit_colour(Circle(spot, sizes[0], 1).inside(table)) / white
            if len(found) < TOKENS_IN_BOX:
                found.setdefault(_paint(colour, tuple(PAINTS)), point)

    def from_bottom(name: str) -> float:
        x, y = projected(pose, found[name]) - projected(pose, card.centre)
        return float((np.arctan2(y, x) - np.pi / 4) % (2 * np.pi))

    return {name: found[name] for name in sorted(found, key=from_bottom)}
