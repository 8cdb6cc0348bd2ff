"""Editions of Reflection, and the cards in their packs."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from random import Random
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from kibitz.rules.reflection.card import COLOURS, Axis, Card, Sphere
from kibitz.simulator.paint import BLACK, WHITE, Colour, Points, mixed, rectangle, rgb, rotated, varied
from kibitz.simulator.pictures import shade
from kibitz.simulator.reflection.artwork import Artwork, random_artwork
from kibitz.vision.photo import Point

Lines = Literal["same", "symmetric", "own"]  # on every card; the same after a half turn too; each card its own
TokenShape = Literal["counter", "disc", "pawn", "cone", "cube"]

# In radii from a line. No publisher prints a sphere of which players could argue whether the mirror cuts it.
CLEARLY_CUT, CLEARLY_WHOLE = 0.15, 0.9
INKS = {"red": "d2342e", "blue": "2a5cc0", "green": "2c9a4c", "yellow": "f0c828"}
PLASTICS = INKS | {"orange": "ee7d22", "purple": "80409f", "black": "242428", "white": "eeeeea"}
TOKEN_SETS = (COLOURS, ("orange", "purple", "black", "white"), ("red", "blue", "black", "white"))
THEMES = (  # border, field, lines, number discs, numerals
    ("f7f5ee", "f7f5ee", "35353a", "ffffff", "26262a"),
    ("f2f2f2", "c9def0", "39404c", "ffffff", "26262a"),
    ("23284a", "23284a", "e4e4ea", "f0eee6", "23284a"),
    ("1f1f22", "303036", "d8d2bc", "e8dfc2", "1f1f22"),
    ("2f7580", "f1efe2", "3a3a3a", "f6f6f2", "22303a"),
    ("7c2f3e", "f5ead2", "4a3428", "f8f0dc", "4a2028"),
    ("e9dcc0", "faf6ea", "50402e", "3a3028", "faf6ea"),
    ("d5d8dc", "ffffff", "20304e", "20304e", "ffffff"),
)
PLAIN = Artwork()


@dataclass(frozen=True)
class Design:
    """Lengths are in mm."""

    size: Point
    numbers: int
    lines: Lines
    border: Colour
    field: Colour
    ink: Colour
    disc: Colour
    numeral: Colour
    inks: tuple[Colour, ...]
    disc_radius: float
    sphere_radius: float
    line_width: float
    shine: float  # 0 prints spheres as flat dots
    lines_over_spheres: bool
    upright_numerals: bool  # or else each faces its own edge
    tokens: tuple[tuple[str, Colour], ...]
    token_shape: TokenShape
    token_radius: float
    seed: int
    artwork: Artwork = PLAIN
    faces: int | None = None  # a finite deck holds the cards numbered from 0 to below this

    @property
    def span(self) -> float:
        return 2.6 * max(self.size)

    @property
    def field_size(self) -> Point:
        border = 2 * self.disc_radius + 4
        return self.size[0] - 2 * border, self.size[1] - 2 * border

    def on_card(self, point: ArrayLike) -> Points:
        """From the rules' coordinates to mm from the card's centre."""
        return np.asarray(np.asarray(point) * self.size[0] - np.divide(self.size, 2))

    def _in_rules(self, point: Points) -> Point:
        x, y = (point + np.divide(self.size, 2)) / self.size[0]
        return float(x), float(y)

    def number_at(self, number: int) -> Points:
        """The numbers go clockwise round the border, evenly spaced."""
        corners = rectangle(*(side - 2 * self.disc_radius - 4 for side in self.size))
        track = np.vstack([corners, corners[:1]])
        travelled = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(track, axis=0), axis=1))])
        distance = (number - 0.5) / self.numbers * travelled[-1]
        return np.array([np.interp(distance, travelled, track[:, axis]) for axis in (0, 1)])

    def card(self, number: int) -> Card:
        """There is a card for every number."""
        rng = Random(f"card {number} of {self.seed}")
        axes = self._axes(rng if self.lines == "own" else Random(self.seed))
        return Card(self.size[1] / self.size[0], axes, self._spheres(axes, rng))

    def twin(self, number: int, sphere: int = 0) -> Card:
        """A card of no deck: it differs from this one in one sphere's colour, and in nothing else."""
        card = self.card(number)
        spheres = list(card.spheres)
        changed = spheres[sphere % len(spheres)]
        others = [colour for colour in COLOURS if colour != changed.colour]
        spheres[sphere % len(spheres)] = replace(changed, colour=others[(number + sphere) % len(others)])
        return replace(card, spheres=tuple(spheres))

    def _axes(self, rng: Random) -> tuple[Axis, ...]:
        paired = self.lines == "symmetric" and self.numbers % 2 == 0
        half = self.numbers // 2
        lines: dict[int, tuple[Points, Points]] = {}
        for number in range(1, (half if paired else self.numbers) + 1):
            start = self.number_at(number)
            for _ in range(200):
                end = self._across_field(start, rotated(-start, rng.uniform(-38, 38)))
                others = [*lines.values(), *([(-start, -end)] if paired else [])]
                if self._crosses_field(start, end) and not any(self._run_together((start, end), o) for o in others):
                    break
            lines[number] = start, end
            if paired:
                lines[number + half] = -start, -end
        return tuple(Axis(number, *map(self._in_rules, lines[number])) for number in sorted(lines))

    def _across_field(self, start: Points, heading: Points) -> Points:
        exits = (np.sign(heading) * np.divide(self.field_size, 2) - start) / heading
        return np.asarray(start + heading * exits.min())

    def _crosses_field(self, start: Points, end: Points) -> bool:
        """From a number in a corner, a line can miss the field or only clip it, and is then no axis."""
        inside = end + (start - end) / math.dist(start, end) * min(self.field_size) / 4
        return bool((np.abs(inside) < np.divide(self.field_size, 2)).all())

    def _run_together(self, line: tuple[Points, Points], other: tuple[Points, Points]) -> bool:
        """Whether a player could take one line for the other."""
        normal = rotated(line[1] - line[0], 90) / math.dist(*line)
        return all(abs((end - line[0]) @ normal) < 2 * self.disc_radius for end in other)

    def _spheres(self, axes: tuple[Axis, ...], rng: Random) -> tuple[Sphere, ...]:
        scales, wanted = self.artwork.sphere_scales, rng.randint(11, 18)
        colours = [*COLOURS, *rng.choices(COLOURS, k=wanted)]
        reach = np.divide(self.field_size, 2) - 1.4 * self.sphere_radius * max(scales)
        spheres: list[Sphere] = []
        for attempt in range(1500):
            radius = self.sphere_radius * scales[(len(spheres) + attempt // 300) % len(scales)] / self.size[0]
            centre = self._in_rules(reach * (rng.uniform(-1, 1), rng.uniform(-1, 1)))
            arguable = any(CLEARLY_CUT < abs(axis.leftwards(centre)) / radius < CLEARLY_WHOLE for axis in axes)
            crowded = any(math.dist(centre, other.centre) <= 1.175 * (radius + other.radius) for other in spheres)
            if not arguable and not crowded:
                spheres.append(Sphere(colours[len(spheres)], centre, radius))
                if len(spheres) == wanted:
                    break
        return tuple(spheres)


def practice() -> Design:
    return Design(
        size=(120.0, 120.0),
        numbers=12,
        lines="own",
        border=rgb("27406b"),
        field=rgb("faf7ee"),
        ink=rgb("33363f"),
        disc=rgb("ffffff"),
        numeral=rgb("1d2f52"),
        inks=tuple(rgb(INKS[colour]) for colour in COLOURS),
        disc_radius=5.6,
        sphere_radius=3.9,
        line_width=0.55,
        shine=0.6,
        lines_over_spheres=False,
        upright_numerals=False,
        tokens=tuple((n, rgb(PLASTICS[n])) for n in ("orange", "purple", "black", "green")),
        token_shape="counter",
        token_radius=6.5,
        seed=0,
    )


def random_design(rng: Random) -> Design:
    width, height = rng.choice(((120, 120), (120, 120), (130, 130), (100, 140), (140, 105)))
    border, field, ink, disc, numeral = map(rgb, rng.choice(THEMES))
    disc_radius = rng.uniform(4.6, 5.9)
    lines: tuple[Lines, ...] = ("same", "symmetric", "own", "own")
    shapes: tuple[TokenShape, ...] = ("counter", "disc", "disc", "pawn", "pawn", "cone", "cube")
    return Design(
        size=(width, height),
        numbers=rng.choice((10, 12, 12, 13)),
        lines=rng.choice(lines),
        border=border if border == field else varied(border, rng),
        field=field,
        ink=ink,
        disc=disc,
        numeral=numeral,
        inks=tuple(varied(rgb(INKS[colour]), rng) for colour in COLOURS),
        disc_radius=disc_radius,
        sphere_radius=rng.uniform(3.2, 4.3),
        line_width=rng.uniform(0.45, 0.8),
        shine=rng.choice((0, 0.4, 0.6, 0.8)),
        lines_over_spheres=rng.random() < 0.25,
        upright_numerals=rng.random() < 0.3,
        tokens=tuple((name, varied(rgb(PLASTICS[name]), rng)) for name in rng.choice(TOKEN_SETS)),
        token_shape=rng.choice(shapes),
        token_radius=disc_radius * rng.uniform(1.0, 1.25),
        seed=rng.randrange(10**9),
    )


def illustrated(design: Design, rng: Random) -> Design:
    dark = rng.random() < 0.4
    artwork = random_artwork(rng, dark)
    light_ink, dark_ink = shade(rng, (0, 0.25), (0.88, 1)), shade(rng, (0, 0.6), (0.1, 0.3))
    ink, opposite = (light_ink, dark_ink) if dark else (dark_ink, light_ink)
    disc, numeral = (ink, opposite) if artwork.badge != "none" and rng.random() < 0.5 else (opposite, ink)
    border = mixed(shade(rng, (0.3, 0.8), (0.5, 0.9)), BLACK if dark else WHITE, 0.6)
    line_width = rng.uniform(0.9, 1.3) if artwork.stroke == "dotted" else rng.uniform(0.5, 1.0)
    return replace(design, artwork=artwork, border=border, ink=ink, disc=disc, numeral=numeral, line_width=line_width)
