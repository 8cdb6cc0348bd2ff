"""A token's body as the camera sees it: how far it reaches, and what it may hide."""

from __future__ import annotations

import math
from dataclasses import dataclass

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array, lengths
from kibitz.vision.photo import Image
from kibitz.vision.quantiles import nearest_rank
from kibitz.vision.reflection.circles import SPOKES, Circle
from kibitz.vision.reflection.colours import same_surface
from kibitz.vision.reflection.view import Box

BODY = np.arange(0.7, 4.55, 0.1)  # token radii along each spoke: a finger goes on to the end, and no token does
FLAT_REACH, TALL_REACH = 1.45, 3.4  # token radii from the middle of the foot to the farthest point

_AROUND = (SPOKES[:, None] * np.arange(0, TALL_REACH - 0.5, 0.2)[:, None]).reshape(-1, 2)


@dataclass(frozen=True)
class Token:
    name: str
    foot: Circle
    outline: Array  # convex, around all that may be the token
    blends: bool  # it has the card's colour, so that `outline` is generous
    distinct: bool  # its shape leaves no doubt
    number: int | None  # None: it stands on no number
    fingertip: bool  # it goes on like a finger, so that nothing here is a token

    def is_beside(self, other: Token) -> bool:
        """Whether it is only the other's shadow or head, on the same number."""
        same_number = self is not other and self.number is not None and self.number == other.number
        fainter = (self.distinct, self.foot.rim) < (other.distinct, other.foot.rim)
        return same_number and fainter and (self.name == other.name or self.distinct < other.distinct)

    def owns(self, circle: Circle) -> bool:
        """Whether that is a part of the token, such as a pawn's head, rather than a sphere beside it."""
        if self.blends:
            return self.foot.holds(circle.centre)
        return cv2.pointPolygonTest(self.outline, circle.centre.tolist(), True) > circle.radius / 2

    def may_have_joined(self, circle: Circle, field: Box) -> bool:
        """Whether a part that it owns could as well be a sphere of its colour that touches its foot."""
        beside = math.dist(circle.centre, self.foot.centre) > self.foot.radius + circle.radius / 2
        return beside and bool(field.depth(circle.centre) > 0.8 * circle.radius) and self.owns(circle)

    def could_hide(self, field: Box, radius: float) -> bool:
        """Whether a sphere, which lies wholly in the field, could lie wholly under the token."""
        if field.depth(self.foot.centre) < radius - lengths(self.outline - self.foot.centre).max():
            return False
        places = self.foot.centre + self.foot.radius * _AROUND
        places = places[field.depth(places) > radius]
        if self.blends:
            return bool((np.linalg.norm(places - self.foot.centre, axis=1) < self.foot.radius - 0.8 * radius).any())
        return any(cv2.pointPolygonTest(self.outline, place, True) > 0.8 * radius for place in places.tolist())

    def paint(self, mask: Image) -> None:
        cv2.fillConvexPoly(mask, np.round(self.outline).astype(np.int32), 1)


def lit_colour(samples: Array) -> Array:
    """Of a token's better lit parts, which change least with the side that the lamp is on."""
    order = np.argsort(samples.sum(axis=-1))[..., samples.shape[-2] // 3 :, None]
    return nearest_rank(np.take_along_axis(samples, order, axis=-2), axis=-2)


def extents(colours: Array, colour: Array) -> Array:
    """How many radii the token's colour goes on along each spoke; `colours` are taken at BODY."""
    other = np.ones((len(colours), len(BODY) + 2), bool)
    other[:, :-2] = ~same_surface(colours, colour)
    other = other[:, :-1] & other[:, 1:]  # a crease or a glint does not end it
    return np.asarray(BODY[other.argmax(axis=1) - 1] * ~other[:, 0])
