"""Packs of cards that belong to no game: a few symbols on plain card, or on a picture."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from random import Random

from kibitz.simulator.paint import Colour, rgb, varied
from kibitz.simulator.pictures import Picture, random_picture
from kibitz.vision.photo import Point

INKS = {"red": "cc2f2c", "blue": "2a5cc0", "green": "2c9a4c", "orange": "ec9023", "black": "26262a"}
SYMBOLS = ("disc", "triangle", "square", "star", "cross", "bar")
MAX_SYMBOLS = 4


@dataclass(frozen=True)
class Face:
    count: int
    colour: str
    hollow: bool
    symbol: str
    odd_colour: str | None = None  # of the first symbol alone, on a near twin

    @property
    def name(self) -> str:
        return f"{self.count}-{self.colour}-{'hollow' if self.hollow else 'solid'}-{self.symbol}"


@dataclass(frozen=True)
class Design:
    """Lengths are in mm."""

    size: Point
    corner: float
    stock: Colour
    inks: tuple[tuple[str, Colour], ...]
    seed: int
    picture: Picture | None = None
    own_pictures: bool = False  # or else every card has the same
    faces: int = 24  # the first so many are taught

    @property
    def span(self) -> float:
        return 4.6 * max(self.size)

    @cached_property
    def all_faces(self) -> tuple[Face, ...]:
        faces = [Face(*parts) for parts in product(range(1, MAX_SYMBOLS + 1), INKS, (False, True), SYMBOLS)]
        return tuple(Random(self.seed).sample(faces, len(faces)))

    @property
    def taught(self) -> tuple[Face, ...]:
        return self.all_faces[: self.faces]

    def twin(self, face: Face, rng: Random) -> Face:
        """A card that was not taught, and differs from `face` in one symbol's colour."""
        colours = [colour for colour in INKS if colour != face.colour]
        # A card's only symbol in another colour may make it another card of the pack.
        untaught = [colour for colour in colours if face.count > 1 or replace(face, colour=colour) not in self.taught]
        return replace(face, odd_colour=rng.choice(untaught)) if untaught else self.all_faces[-1]


def random_design(rng: Random) -> Design:
    return Design(
        size=rng.choice(((57, 89), (63, 88), (70, 70), (45, 68))),
        corner=rng.uniform(2, 5),
        stock=varied(rgb(rng.choice(("ffffff", "faf5e4", "eef2f6"))), rng),
        inks=tuple((name, varied(rgb(code), rng)) for name, code in INKS.items()),
        seed=rng.randrange(10**9),
    )


def illustrated(design: Design, rng: Random) -> Design:
    picture = random_picture(rng, dark=rng.random() < 0.35, boldness=rng.uniform(0.5, 1), detail=10)
    return replace(design, picture=picture, own_pictures=rng.random() < 0.7)
