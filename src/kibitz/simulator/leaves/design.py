"""Editions of Bunte Blätter, their puzzle cards and what can be built from them."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random

from kibitz.rules.leaves.pattern import SIZE, Pattern, matches, turned
from kibitz.rules.leaves.solver import BASE, ON_TOP, Laid, built
from kibitz.simulator.leaves.artwork import Artwork, random_artwork
from kibitz.simulator.paint import Colour, rgb, varied
from kibitz.simulator.pictures import shade
from kibitz.vision.photo import Point

DIVIDERS = ("stones", "sticks", "moss", "needles")  # one for each player
MORE_DIVIDERS = ("berries", "rope", "snow", "stitches")
LOBED, SMOOTH = ("maple", "chestnut"), ("beech", "willow", "lime")  # anybody tells one of each apart
SHAPES = ("maple", "oak", "beech", "lime", "ginkgo", "willow", "chestnut")
INKS = {
    "red": "cc2f2c",
    "orange": "ec8023",
    "yellow": "edc52a",
    "green": "3f9140",
    "brown": "7f5230",
    "purple": "7b3a78",
}
LIGHT_STOCKS = ("faf5e4", "ffffff", "cfe3ee", "e9e4cf", "dfead2")
DARK_STOCKS = ("33291f", "1f2a38")


@dataclass(frozen=True)
class Kind:
    name: str
    colour: Colour
    shape: str


@dataclass(frozen=True)
class Side:
    """One side of one of the five puzzle cards, after so many quarter turns clockwise."""

    card: int
    back: bool = False
    quarters: int = 0


@dataclass(frozen=True)
class Build:
    sides: tuple[Side, ...]  # the base in reading order, then the card on top
    top: tuple[int, int]

    @property
    def places(self) -> tuple[tuple[int, int], ...]:
        return (*BASE, self.top)


@dataclass(frozen=True)
class Design:
    """Lengths are in mm."""

    kinds: tuple[Kind, ...]
    puzzle_size: Point
    pattern_size: Point
    stock: Colour
    rim: Colour | None
    pattern_margin: float
    leaf_share: float  # of a cell's shorter side
    corner: float
    blotches: float
    seed: int
    artwork: Artwork | None = None
    dividers: tuple[str, ...] = DIVIDERS
    faces: int | None = None  # a finite deck holds the patterns numbered from 0 to below this, two on a card

    @property
    def span(self) -> float:
        return 4.6 * min(self.puzzle_size) + 2.1 * math.hypot(*self.pattern_size)

    @cached_property
    def cards(self) -> tuple[tuple[Pattern, Pattern], ...]:
        """The front and back of each puzzle card. No two sides are alike."""
        rng, names = Random(self.seed), [kind.name for kind in self.kinds]
        sides: list[Pattern] = []
        while len(sides) < 10:
            a, b, c, d = rng.sample(names * 2, 4)
            if not any(matches(side, ((a, b), (c, d))) for side in sides):
                sides.append(((a, b), (c, d)))
        return tuple(zip(sides[::2], sides[1::2], strict=True))

    def rows(self, build: Build) -> Pattern:
        faces = [turned(self.cards[side.card][side.back], side.quarters) for side in build.sides]
        return built(
            [Laid(side.card, face, at) for side, face, at in zip(build.sides, faces, build.places, strict=True)]
        )

    def _random_side(self, card: int, rng: Random) -> Side:
        square = self.puzzle_size[0] == self.puzzle_size[1]
        return Side(card, rng.random() < 0.5, rng.randrange(0, 4, 1 if square else 2))

    def solution(self, number: int) -> Build:
        """How to build a pattern card. There is one for every number, and each shows every kind."""
        rng = Random(f"pattern {number} of {self.seed}")
        while True:
            build = Build(tuple(self._random_side(card, rng) for card in rng.sample(range(5), 5)), rng.choice(ON_TOP))
            if len({name for row in self.rows(build) for name in row}) == len(self.kinds):
                return build

    def pattern(self, number: int) -> Pattern:
        return self.rows(self.solution(number))

    def dealt(self, number: int) -> int:
        """Which pattern comes up as that number: a finite deck starts again."""
        return number % self.faces if self.faces else number

    def twin(self, number: int, leaf: int = 0) -> Pattern:
        """The pattern with one leaf, counted in reading order, of another kind."""
        names = [name for row in self.pattern(number) for name in row]
        others = [kind.name for kind in self.kinds if kind.name != names[leaf]]
        names[leaf] = others[(number + leaf) % len(others)]
        return tuple(tuple(names[first : first + SIZE]) for first in range(0, len(names), SIZE))

    def near_miss(self, build: Build, rng: Random) -> Build:
        """The build with one card the wrong way."""
        while True:
            sides, slip = list(build.sides), rng.randrange(5)
            sides[slip] = self._random_side(sides[slip].card, rng)
            missed = replace(build, sides=tuple(sides))
            if not matches(self.rows(build), self.rows(missed)):
                return missed


def practice() -> Design:
    return Design(
        kinds=(
            Kind("red", rgb(INKS["red"]), "maple"),
            Kind("yellow", rgb("e8b81c"), "ginkgo"),
            Kind("green", rgb(INKS["green"]), "beech"),
            Kind("purple", rgb("64358c"), "oak"),
        ),
        puzzle_size=(58.0, 58.0),
        pattern_size=(58.0, 58.0),
        stock=rgb("faf5e4"),
        rim=None,
        pattern_margin=2.5,
        leaf_share=0.8,
        corner=3.0,
        blotches=0.0,
        seed=4,
    )


def random_design(rng: Random) -> Design:
    dark = rng.random() < 0.25
    names = rng.sample([name for name in INKS if not (dark and name in ("brown", "purple"))], 4)
    shapes = rng.sample(SHAPES, 4)
    width, height = rng.choice(((60, 60), (66, 66), (56, 87), (58, 80), (52, 78)))
    pattern_scale = rng.choice((1, 1, 1, 1.12))
    return Design(
        kinds=tuple(Kind(name, varied(rgb(INKS[name]), rng), shape) for name, shape in zip(names, shapes, strict=True)),
        puzzle_size=(width, height),
        pattern_size=(width * pattern_scale, height * pattern_scale),
        stock=varied(rgb(rng.choice(DARK_STOCKS if dark else LIGHT_STOCKS)), rng),
        rim=rgb("f6f4ee") if rng.random() < 0.25 else None,
        pattern_margin=rng.uniform(1.5, 4),
        leaf_share=rng.uniform(0.72, 0.88),
        corner=rng.uniform(2, 4.5),
        blotches=rng.choice((0, 0.015, 0.03)),
        seed=rng.randrange(10**9),
    )


def illustrated(design: Design, rng: Random) -> Design:
    dark = sum(design.stock) < 3 * 128
    artwork = random_artwork(rng, dark)
    design = replace(
        design,
        artwork=artwork,
        stock=artwork.picture.ground,
        rim=rng.choice((None, None, rgb("f6f4ee"), shade(rng, (0.2, 0.7), (0.15, 0.6)))),
        dividers=tuple(rng.sample(DIVIDERS + MORE_DIVIDERS, len(DIVIDERS))),
    )
    return with_shared_colour(design, rng) if rng.random() < 0.3 else design


def with_shared_colour(design: Design, rng: Random) -> Design:
    """Its first two kinds differ in shape alone."""
    first, _, *others = design.kinds
    pair = [Kind(f"{first.name}-{shape}", first.colour, shape) for shape in (rng.choice(LOBED), rng.choice(SMOOTH))]
    return replace(design, kinds=(*pair, *others))
