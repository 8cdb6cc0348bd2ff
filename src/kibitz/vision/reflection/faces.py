"""Knows a card again by its own picture: a learnt one, or one that was read in a clear frame before."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from kibitz.rules.reflection.card import Colour
from kibitz.vision.base.comparison import Comparison
from kibitz.vision.base.geometry import Array, pose_between, projected, ringed, scale_at
from kibitz.vision.base.reference import Reference, size_for
from kibitz.vision.base.sampling import Pyramid, sampled
from kibitz.vision.reflection.circles import SUNFLOWER, Circle, Edges, arounds, centres_of, peaks, radii_of
from kibitz.vision.reflection.colours import Palette
from kibitz.vision.reflection.layout import Layout, Placed, placed_at
from kibitz.vision.reflection.lines import Line, points_on
from kibitz.vision.reflection.spheres import TRUE_COLOUR, Ball, colours_of
from kibitz.vision.reflection.survey import HAND_AREA, Survey, doubt_near
from kibitz.vision.reflection.tokens import TokenSet

COMPARED_SIDE = 160  # px of a card's mean side, at which its thinnest lines are about a pixel wide
CORE = 0.6  # of a sphere's radius: the part that shows its colour
SPHERE_SEEN = 0.6  # of that part, which has to be the same
FOREIGN_AREA = 0.4  # of the smallest sphere: a patch this large may be a sphere of another card
LINE_SEEN = 0.7  # of a line's uncovered part
TOKEN_WIDTHS = (0.45, 1.6)  # of its foot, that a token covers
MAX_COVERS = 16
FEW = 2  # hidden numbers that may be under tokens that were overlooked; more are under a hand
MOST_COVERED = 0.15  # of the field, under a hand's edge; the rest tells the card


@dataclass(frozen=True, eq=False)
class Face:
    layout: Layout
    spheres: Sequence[Ball]
    lines: Sequence[Line]
    palette: Palette[Colour]
    id: str | None = None  # of a learnt card

    @cached_property
    def reference(self) -> Reference:
        corners = self.layout.card.corners
        return Reference.cut_from(Pyramid(self.layout.view), corners, size_for(corners, COMPARED_SIDE))

    @cached_property
    def onto_reference(self) -> Array:
        """From the view."""
        return pose_between(self.layout.card.corners, self.reference.corners)


def recognised(frame: Pyramid, face: Face, corners: Array, token_set: TokenSet, lay_there: bool) -> Survey | None:
    """None if another card lies about at these corners. Each sphere that cannot be seen is a doubt, since an untaught
    card may differ in it alone; but not if this card `lay_there` before a token came.
    """
    reference, layout = face.reference, face.layout
    pose = reference.follow(frame, reference.pose_at(corners))
    if pose is None:
        return None
    comparison = reference.compare(frame, pose)
    placed = placed_at(frame, layout, pose @ face.onto_reference)
    circles = [ball.circle for ball in face.spheres]
    seen = _spheres_seen(face, comparison, placed)
    covers = _Covers(face, comparison, [circle for circle, is_seen in zip(circles, seen, strict=True) if is_seen])
    if covers.has_foreign_print or not _has_lines(face, comparison, covers.mask) or (circles and not seen.any()):
        return None
    tokens = token_set.find(frame, placed, covers.middles(token_set.radius), circles)
    if 0 < (~placed.legible).sum() - len(tokens) <= FEW and covers.share_of_field < MOST_COVERED:
        # A token of the card's own colour covers too little to tell its middle.
        spots = token_set.round_spots(placed, Edges(cv2.pyrDown(placed.view), token_set.radius / 2), circles)
        tokens = token_set.find(frame, placed, np.vstack([spots, covers.middles(token_set.radius)]), circles)
    on_numbers = sum(token.number is not None for token in tokens)
    beyond_tokens = covers.area - len(tokens) * HAND_AREA * np.pi * token_set.radius**2
    overlaid = beyond_tokens > 2 * HAND_AREA * np.pi * token_set.radius**2
    sure = seen | (lay_there and not overlaid and (~seen).sum() <= on_numbers)
    spheres = [Ball(ball.colour, ball.circle, bool(is_sure)) for ball, is_sure in zip(face.spheres, sure, strict=True)]
    spots = [ball.circle.centre for ball in spheres if not ball.sure]
    if not spots and covers.share_of_field > MOST_COVERED:
        spots = [covers.centre]
    doubts = [doubt_near(layout, "reflection_covered", spot) for spot in spots]
    return Survey(placed, spheres, face.lines, tokens, doubts, bool(overlaid))


class _Covers:
    """The patches in which the frame differs from the face. Lengths and points are the view's."""

    def __init__(self, face: Face, comparison: Comparison, seen: Sequence[Circle]) -> None:
        onto, field = face.onto_reference, face.layout.field
        self._onto_view, self._scale = np.linalg.inv(onto), scale_at(onto, field.centre)
        differs = (~comparison.same).view(np.uint8)
        for circle, centre in zip(seen, np.round(projected(onto, centres_of(seen))).astype(int).tolist(), strict=True):
            cv2.circle(differs, centre, round(circle.radius * self._scale), 0, cv2.FILLED)
        self.mask = cv2.morphologyEx(differs, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
        count, labels, stats, centres = cv2.connectedComponentsWithStats(self.mask)
        areas = stats[:, cv2.CC_STAT_AREA] / self._scale**2 * (np.arange(count) > 0)
        (left, top), (right, bottom) = np.round(projected(onto, field.corners[::2])).astype(int)
        in_field = labels[top:bottom, left:right]
        # Tokens, hands and their shadows come from the border. What lies in the field by itself is printed there.
        by_itself = np.bincount(in_field.ravel(), minlength=count) == stats[:, cv2.CC_STAT_AREA]
        has_colour = np.bincount(labels[comparison.covered & (comparison.colour > 1)], minlength=count)
        coloured_areas = areas * has_colour / np.maximum(stats[:, cv2.CC_STAT_AREA], 1)
        smallest = min((ball.circle.radius for ball in face.spheres), default=face.layout.radius / 2)
        self.has_foreign_print = bool((coloured_areas[by_itself] > FOREIGN_AREA * np.pi * smallest**2).any())
        self.area, self.share_of_field = float(areas.sum()), float((in_field > 0).mean())
        self.centre = projected(self._onto_view, centres[areas.argmax()])

    def middles(self, radius: float) -> Array:
        """Of the patches that are about as wide as a token of that radius, or half of one at the card's edge."""
        depths = cv2.GaussianBlur(cv2.distanceTransform(self.mask, cv2.DIST_L2, 3), (3, 3), 0) / (radius * self._scale)
        spots = peaks(depths, TOKEN_WIDTHS[0], radius * self._scale / 2, MAX_COVERS)
        return projected(self._onto_view, spots[sampled(depths, spots) < TOKEN_WIDTHS[1]])


def _spheres_seen(face: Face, comparison: Comparison, placed: Placed) -> Array:
    """Each looks as in the picture, or has its colour beyond doubt: a sheen or a shadow changes vivid inks the most."""
    circles = [ball.circle for ball in face.spheres]
    cores = projected(face.onto_reference, ringed(centres_of(circles), CORE * radii_of(circles), SUNFLOWER))
    seen = sampled(comparison.same.view(np.uint8), cores).mean(axis=1) >= SPHERE_SEEN
    has_print = sampled(comparison.detail, projected(face.onto_reference, arounds(circles, 1))).mean(axis=1) < 1
    if len(others := np.flatnonzero(~seen & has_print)):
        names = face.palette.names(colours_of([circles[n] for n in others], placed.view, placed))
        seen[others] = [
            name == face.spheres[n].colour and gap < TRUE_COLOUR for n, (name, gap) in zip(others, names, strict=True)
        ]
    return np.asarray(seen)


def _has_lines(face: Face, comparison: Comparison, covers: Array) -> bool:
    points = projected(face.onto_reference, points_on(face.lines))
    same, in_view = sampled(comparison.same.view(np.uint8), points) > 0, sampled(covers, points) == 0
    missing = (in_view & ~same).mean(axis=1)
    return bool((missing <= 1 - LINE_SEEN).all())
