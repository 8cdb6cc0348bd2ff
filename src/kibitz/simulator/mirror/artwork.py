"""How an illustrated board differs from a plainly checkered one."""

from __future__ import annotations

from dataclasses import dataclass
from random import Random
from typing import Literal

from kibitz.simulator.pictures import Picture, random_picture

Style = Literal["lines", "tiles", "ornament", "painting", "checkered ornament"]
STYLES: tuple[Style, ...] = ("lines", "tiles", "ornament", "painting", "checkered ornament")


@dataclass(frozen=True)
class Artwork:
    style: Style
    picture: Picture  # the painting, and the colours of every style
    line_width: float  # mm
    petals: int  # of the ornament
    studded_frame: bool


def random_artwork(rng: Random, dark: bool) -> Artwork:
    return Artwork(
        style=rng.choice(STYLES),
        picture=random_picture(rng, dark, boldness=rng.uniform(0.5, 0.95), detail=30),
        line_width=rng.uniform(0.6, 2),
        petals=rng.choice((4, 5, 6, 8, 12)),
        studded_frame=rng.random() < 0.5,
    )
