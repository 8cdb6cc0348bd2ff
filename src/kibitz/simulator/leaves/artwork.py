"""How an illustrated edition of Bunte Blätter differs from a plain one."""

from __future__ import annotations

from dataclasses import dataclass
from random import Random

from kibitz.simulator.pictures import Picture, random_picture


@dataclass(frozen=True)
class Artwork:
    picture: Picture
    own_pictures: bool  # or else every card has the same
    framed: bool  # a thin line runs round the card, inside its edge
    ribs: int  # pairs of veins on a leaf
    pale_veins: bool
    shading: float  # how much darker one half of a leaf is, from 0 to 1
    shadowed: bool  # the leaves seem to lie on the picture
    upright: bool  # or else each leaf points its own way


def random_artwork(rng: Random, dark: bool) -> Artwork:
    return Artwork(
        picture=random_picture(rng, dark, boldness=rng.uniform(0.2, 0.5), detail=rng.choice((3, 6, 12))),
        own_pictures=rng.random() < 0.6,
        framed=rng.random() < 0.4,
        ribs=rng.randint(2, 5),
        pale_veins=rng.random() < 0.5,
        shading=rng.choice((0, 0.12, 0.22)),
        shadowed=rng.random() < 0.5,
        upright=rng.random() < 0.25,
    )
