"""How an illustrated edition of Reflection differs from a plain one."""

from __future__ import annotations

from dataclasses import dataclass
from random import Random
from typing import Literal

from kibitz.simulator.pictures import Picture, random_picture

Badge = Literal["round", "square", "none"]
Stroke = Literal["solid", "dashed", "dotted"]
BADGES: tuple[Badge, ...] = ("round", "square", "none")
STROKES: tuple[Stroke, ...] = ("solid", "dashed", "dotted")


@dataclass(frozen=True)
class Artwork:
    """Its defaults are the plain edition."""

    picture: Picture | None = None
    own_pictures: bool = False  # or else every card has the same
    bordered: bool = True  # or else the picture runs on to the card's edge
    badge: Badge = "round"
    stroke: Stroke = "solid"
    sphere_scales: tuple[float, ...] = (1.0,)  # of the design's sphere radius
    outlined_spheres: bool = False


def random_artwork(rng: Random, dark: bool) -> Artwork:
    return Artwork(
        picture=random_picture(rng, dark, boldness=rng.uniform(0.25, 0.6), detail=16),
        own_pictures=rng.random() < 0.4,
        bordered=rng.random() < 0.4,
        badge=rng.choice(BADGES),
        stroke=rng.choice(STROKES),
        sphere_scales=rng.choice(((1.0,), (0.8, 1.15), (0.75, 1.0, 1.3))),
        outlined_spheres=rng.random() < 0.3,
    )
