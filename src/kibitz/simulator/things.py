"""What can be put on the table: things made of plain solids and of prints."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike

from kibitz.simulator.optics import in_space
from kibitz.simulator.paint import Colour, Points, mixed, rectangle, rgb, rotated, rounded
from kibitz.vision.photo import Image, Point

CARD_MM = 0.5  # the thickness of one card
CARD_EDGE = mixed(rgb("ffffff"), rgb("8a8070"), 0.6)


@dataclass(frozen=True)
class Pose:
    at: Point = (0.0, 0.0)
    turn: float = 0.0  # degrees clockwise

    def of(self, points: ArrayLike) -> Points:
        """Where a thing's own points come to lie on the table."""
        placed = rotated(points, self.turn)
        placed[..., :2] += self.at
        return placed

    def then(self, at: ArrayLike, turn: float = 0.0) -> Pose:
        """The pose of something that lies at `at` on a thing with this pose."""
        x, y = self.of(at)
        return Pose((float(x), float(y)), self.turn + turn)


MIDDLE = Pose()


@dataclass(frozen=True, eq=False)
class Solid:
    """A skin over convex rings of equally many points, closed at both ends."""

    points: Points  # ring, point, xyz
    colour: Colour


@dataclass(frozen=True, eq=False)
class Print:
    """A flat picture, seen from the side on which its corners run clockwise. Without a picture it is a mirror."""

    points: Points  # the picture's four corners from its top left, then the outline that it is cut to
    picture: Image | None


class Layer(IntEnum):
    LYING = 0  # drawn in the order given
    STANDING = 1
    HELD = 2


@dataclass(frozen=True, eq=False)
class Thing:
    parts: tuple[Solid | Print, ...]  # a later part is drawn over an earlier one
    layer: Layer

    def reshaped(self, move: Callable[[Points], Points]) -> Thing:
        return replace(self, parts=tuple(replace(part, points=move(part.points)) for part in self.parts))

    def placed(self, pose: Pose, height: float = 0.0) -> Thing:
        return self.reshaped(lambda points: pose.of(points) + np.array([0, 0, height]))


def lathed(outline: Points, profile: Sequence[tuple[float, float]], colour: Colour) -> Solid:
    """`profile` gives the outline's scale at each height, from the bottom up."""
    return Solid(np.array([in_space(outline * scale, z) for z, scale in profile]), colour)


def prism(outline: Points, height: float, colour: Colour) -> Solid:
    return lathed(outline, [(0, 1), (height, 1)], colour)


def flat_print(picture: Image | None, size: Point, z: float, corner: float = 0.0) -> Print:
    outline = rounded(*size, corner) if corner else rectangle(*size)
    return Print(in_space(np.vstack([rectangle(*size), outline]), z), picture)


def card(picture: Image, size: Point, corner: float, thickness: float = CARD_MM) -> Thing:
    """A card, or a pile or a board where it is thicker."""
    body = prism(rounded(size[0] - 0.4, size[1] - 0.4, corner), thickness, CARD_EDGE)
    return Thing((body, flat_print(picture, size, thickness, corner)), Layer.LYING)
