"""Knows a card again by its own picture: a learnt one, or one that was read in a clear frame before."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import cv2
import numpy as np

from kibitz.rules.reflection.card import Colour
from kibitz.vision.base.comparison import Comparison
from kibitz.vision.base.geometry import Array, distances, lengths, pose_between, projected, ringed, scale_at
from kibitz.vision.base.reference import Reference, size_for
from kibitz.vision.base.sampling import Pyramid, sampled
from kibitz.vision.quantiles import nearest_rank
from kibitz.vision.reflection.bodies import TALL_REACH
from kibitz.vision.reflection.circles import SUNFLOWER, Circle, arounds, centres_of, peaks, radii_of
from kibitz.vision.reflection.colours import Palette
from kibitz.vision.reflection.layout import ASTRAY, MIN_CONFIRMING, Layout, Placed
from kibitz.vision.reflection.lines import Line, points_on
from kibitz.vision.reflection.spheres import TRUE_COLOUR, Ball, colours_of
from kibitz.vision.reflection.survey import Survey, doubt_near
from kibitz.vision.reflection.tokens import TokenSet
from kibitz.vision.reflection.view import view_of

COMPARED_SIDE = 160  # px of a card's mean side, at which its thinnest lines are about a pixel wide
CORE = 0.6  # of a sphere's radius: the part that shows its colour
SPHERE_SEEN = 0.6  # of that part, which has to be the same
FOREIGN_AREA = 0.4  # of the smallest sphere: a patch this large may be a sphere of another card
LINE_SEEN = 0.7  # of a line's uncovered part
TOKEN_WIDTHS = (0.45, 1.6)  # of its foot, that a token covers
MAX_COVERS = 16
HAND_AREA = 6  # tokens' feet; two pawns side by side cover less
MIRROR_AREA = 1.5  # the same, for what reaches into the field
TELLING = 3  # spheres, which no other card has in the same places by chance
MOST_SEEN = 0.4  # of the spheres; another card has hardly any of them
PLAINLY_SAME, PLAINLY_OTHER = 0.5, 1.2  # differences, 1 being the limit of the same
BORDER_SLACK = 8  # px by which a sphere may seem to jut out of the field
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

    @cached_property
    def circles(self) -> list[Circle]:
        return [ball.circle for ball in self.spheres]

    @cached_property
    def numeral_points(self) -> Array:
        """[number, point] in the reference, as are the next."""
        return projected(self.onto_reference, ringed(self.layout.centres, CORE * self.layout.radius, SUNFLOWER))

    @cached_property
    def sphere_points(self) -> Array:
        cores = ringed(centres_of(self.circles), CORE * radii_of(self.circles), SUNFLOWER[::2])
        return projected(self.onto_reference, cores)

    @cached_property
    def line_points(self) -> Array:
        return projected(self.onto_reference, points_on(self.lines))


@dataclass(frozen=True, eq=False)
class Lying:
    """A face as it lay in a frame."""

    face: Face
    pose: Array  # of its reference
    comparison: Comparison

    @classmethod
    def found(cls, frame: Pyramid, face: Face, corners: Array) -> Lying | None:
        """None unless that face, or one much like it, lies about at these corners."""
        pose = face.reference.follow(frame, face.reference.pose_at(corners))
        return None if pose is None else cls(face, pose, face.reference.compare(frame, pose))

    @property
    def corners(self) -> Array:
        return self.face.reference.corners_at(self.pose)

    def unmoved_in(self, frame: Pyramid) -> Lying | None:
        comparison = self.face.reference.compare_again(frame, self.pose, self.comparison)
        return replace(self, comparison=comparison) if comparison else None


def recognised(frame: Pyramid, lying: Lying | None, token_set: TokenSet, lay_there: bool = False) -> Survey | None:
    """None if it is another card.

    Each sphere that cannot be seen is a doubt, since an untaught card may differ in it alone. Only if this card
    `lay_there` before may a token hide one.
    """
    if lying is None:
        return None
    face, pose, comparison, layout = lying.face, lying.pose, lying.comparison, lying.face.layout
    placed = _placed(frame, face, pose @ face.onto_reference, comparison)
    seen = _spheres_seen(face, comparison, placed)
    covers = _Covers(face, comparison, list(compress(face.circles, seen)))
    token_area = np.pi * token_set.radius**2
    overlaid = bool(covers.largest > HAND_AREA * token_area)
    is_other = covers.has_foreign_print or not _has_lines(face, comparison, covers.mask)
    # Beside a hand or the mirror, shadows and reflections pass for print.
    overlaid |= lay_there and is_other and covers.into_field > MIRROR_AREA * token_area
    # Another card with a picture of its own differs all over too, but it shows its numbers.
    under_hand = lay_there and overlaid and (~placed.legible).sum() > len(token_set.palette.colours)
    is_disproved = is_other and not (overlaid and seen.sum() > MOST_SEEN * len(seen))
    if is_disproved and not (under_hand and (seen.sum() >= TELLING or _numerals_confirm(placed))):
        return None
    if seen.sum() < min(TELLING, len(seen)) and not under_hand:
        return None

    spots = covers.middles(token_set.radius)
    tokens = token_set.find(frame, placed, spots, face.circles, beside_hand=overlaid)
    taken = {token.number for token in tokens}
    unexplained = layout.centres[~placed.legible & [number not in taken for number in layout.numbers]]
    if len(unexplained) and covers.largest < HAND_AREA * token_area / 2:
        # A token of the card's own colour covers too little to tell its middle.
        spots = np.vstack([spots, *(token_set.round_spots_near(placed, centre) for centre in unexplained)])
        tokens = token_set.find(frame, placed, spots, face.circles)
    if lay_there and not overlaid:
        feet = centres_of([token.foot for token in tokens])
        seen |= (distances(centres_of(face.circles), feet) < TALL_REACH * token_set.radius).any(axis=1)
    spheres = [replace(ball, sure=bool(sure)) for ball, sure in zip(face.spheres, seen, strict=True)]
    unseen = [ball.circle.centre for ball in spheres if not ball.sure]
    # Fingertips cover less than a hand, but no other way of reading would show the sphere under them.
    beyond_tokens = covers.into_field / token_area - TALL_REACH * len(tokens)
    overlaid |= lay_there and bool(unseen) and beyond_tokens > MIRROR_AREA
    if not unseen and (is_other or covers.share_of_field > MOST_COVERED):
        unseen = [covers.centre]
    doubts = [doubt_near(layout, "reflection_covered", spot) for spot in unseen]
    return Survey(placed, spheres, face.lines, tokens, doubts, overlaid)


def _numerals_confirm(placed: Placed) -> bool:
    """Whether the card lies this way round. In the comparison, small numerals are all alike."""
    return bool(placed.layout.numerals.sight(placed.view).confirming.sum() >= MIN_CONFIRMING)


def _placed(frame: Pyramid, face: Face, pose: Array, comparison: Comparison) -> Placed:
    """The comparison says which numbers show. Where it is not plain about one, the numerals themselves decide."""
    layout, view = face.layout, view_of(frame, pose, face.layout.card)
    differences = sampled(comparison.difference, face.numeral_points)  # [number, point]
    in_view = sampled(comparison.unclear.view(np.uint8), face.numeral_points).max(axis=1) == 0
    shown = in_view & (nearest_rank(differences, 0.9, axis=1) < PLAINLY_SAME)
    covered = in_view & (nearest_rank(differences, 0.2, axis=1) > PLAINLY_OTHER)
    if (shown | covered).all():
        return Placed(layout, pose, view, shown, shown)
    seen = layout.numerals.sight(view)
    in_place = lengths(seen.places - layout.centres) <= 2 * ASTRAY * layout.radius
    return Placed(layout, pose, view, shown | (seen.clean & in_place), shown | seen.traces)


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
        (left, top), (right, bottom) = (
            np.round(projected(onto, field.inset(-BORDER_SLACK).corners[::2])).astype(int).clip(0)
        )
        in_field = labels[top:bottom, left:right]
        # Tokens, hands and their shadows come from the border. What lies in the field by itself is printed there.
        by_itself = np.bincount(in_field.ravel(), minlength=count) == stats[:, cv2.CC_STAT_AREA]
        has_colour = np.bincount(labels[comparison.covered & (comparison.colour > 1)], minlength=count)
        coloured_areas = areas * has_colour / np.maximum(stats[:, cv2.CC_STAT_AREA], 1)
        smallest = min((ball.circle.radius for ball in face.spheres), default=face.layout.radius / 2)
        self.has_foreign_print = bool((coloured_areas[by_itself] > FOREIGN_AREA * np.pi * smallest**2).any())
        self.largest, self.share_of_field = float(areas.max()), float((in_field > 0).mean())
        self.into_field = float((~by_itself[in_field] & (in_field > 0)).sum()) / self._scale**2
        self.centre = projected(self._onto_view, centres[areas.argmax()])

    def middles(self, radius: float) -> Array:
        """Of the patches that are about as wide as a token of that radius, or half of one at the card's edge."""
        if not self.largest:
            return np.zeros((0, 2))
        depths = cv2.GaussianBlur(cv2.distanceTransform(self.mask, cv2.DIST_L2, 3), (3, 3), 0) / (radius * self._scale)
        spots = peaks(depths, TOKEN_WIDTHS[0], radius * self._scale / 2, MAX_COVERS)
        return projected(self._onto_view, spots[sampled(depths, spots) < TOKEN_WIDTHS[1]])


def _spheres_seen(face: Face, comparison: Comparison, placed: Placed) -> Array:
    """Each looks as in the picture, or has its colour beyond doubt: a sheen or a shadow changes vivid inks the most."""
    circles = face.circles
    seen = sampled(comparison.same.view(np.uint8), face.sphere_points).mean(axis=1) >= SPHERE_SEEN
    if seen.all():
        return np.asarray(seen)
    has_print = sampled(comparison.detail, projected(face.onto_reference, arounds(circles, 1))).mean(axis=1) < 1
    if len(others := np.flatnonzero(~seen & has_print).tolist()):
        names = face.palette.names(colours_of([circles[n] for n in others], placed.view, placed))
        seen[others] = [
            name == face.spheres[n].colour and gap < TRUE_COLOUR for n, (name, gap) in zip(others, names, strict=True)
        ]
    return np.asarray(seen)


def _has_lines(face: Face, comparison: Comparison, covers: Array) -> bool:
    points = face.line_points
    same, in_view = sampled(comparison.same.view(np.uint8), points) > 0, sampled(covers, points) == 0
    missing = (in_view & ~same).mean(axis=1)
    return bool((missing <= 1 - LINE_SEEN).all())
