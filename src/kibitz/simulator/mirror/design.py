"""Editions of Mirror, Mirror."""

from __future__ import annotations

from dataclasses import dataclass, replace
from random import Random

import numpy as np

from kibitz.simulator.mirror.artwork import Artwork, random_artwork
from kibitz.simulator.paint import Colour, Points, rgb, varied
from kibitz.simulator.pictures import shade
from kibitz.vision.photo import Point

SEALS = {"red": "c42a2c", "yellow": "ecc522", "blue": "2a58c0"}
DEAL = ("red", *["yellow"] * 4, *["blue"] * 4)  # each side's letters
THEMES = (  # light squares, dark squares, frame
    ("efe8d6", "7d8fb5", "d9c995"),
    ("d9bb85", "8a5a34", "5a3a24"),
    ("e8dfc8", "7e2a3a", "2e2428"),
    ("f0f0ea", "3a3a3e", "8a2a2a"),
    ("e9e6c9", "4f7d54", "e9e6c9"),
    ("dcd3e6", "6c5690", "30264a"),
    ("cfc8bc", "8c857a", "3c3834"),
)
SIDES_BY_HUE = (("d9a428", "28449c"), ("c4952e", "2f68b4"), ("c23a30", "2f8a56"), ("e08a2a", "6a3f98"))
SIDES_BY_BRIGHTNESS = (("ecebe6", "2c2c30"), ("dcbb8a", "5a3f26"), ("c4c7cc", "55585e"))
PALE_WOODS = ("dcc08c", "e6d2a8", "cfc4a4", "c8a868", "e8e6dc", "efe4c4")
DARK_WOODS = ("8a5a34", "96653c", "5e3b26", "33604f", "2c2a2a", "303440")
DARK_STAINS = ("2e2018", "1c1c1e", "453c38", "6a3c22", "242426")


@dataclass(frozen=True)
class Wood:
    grain: float  # the spread of a dark square's stripes, as a share of its brightness
    crossed: bool  # the dark squares' stripes run across the light ones'
    figures: bool  # or else the pieces are discs
    polish: float  # the share of white in the gleam on a piece
    bare_photo: bool  # the owner takes one for the lesson
    lustre: float = 0  # the stripes that this light adds, against those that were taught
    lamp: int = 0  # the seed of those


@dataclass(frozen=True)
class Design:
    """Lengths are in mm."""

    start: tuple[str, ...]
    square: float
    margin: float
    light: Colour
    dark: Colour
    frame: Colour
    blotches: float
    labelled: bool  # the start squares name their pieces
    folds: bool
    gold: Colour
    blue: Colour
    seals: tuple[tuple[str, Colour], ...]
    base: Point
    round_base: bool
    base_height: float
    slab: tuple[float, float, float]  # width, thickness, height
    arched: bool
    silvered: bool  # or else the mirror is only printed
    turn: float  # degrees: how the board lies under the camera
    seed: int
    artwork: Artwork | None = None
    wood: Wood | None = None

    @property
    def files(self) -> int:
        return len(self.start[0])

    @property
    def ranks(self) -> int:
        return len(self.start)

    @property
    def playing_size(self) -> Point:
        return self.files * self.square, self.ranks * self.square

    @property
    def size(self) -> Point:
        return self.playing_size[0] + 2 * self.margin, self.playing_size[1] + 2 * self.margin

    @property
    def span(self) -> float:
        across, down = self.size[::-1] if self.turn % 180 else self.size
        return max(1.5 * down, 0.82 * (across + 6 * self.square))

    def centre(self, row: float, column: float) -> Points:
        """A square's middle, in mm from the board's. Row 0 is the last rank."""
        return np.multiply((column - (self.files - 1) / 2, row - (self.ranks - 1) / 2), self.square)


def practice() -> Design:
    """Its pieces are folded from paper."""
    return Design(
        start=("nlmmln", ".lnl..", "......", "......", "......", "......", "..LNL.", "NLMMLN"),
        square=36.0,
        margin=10.0,
        light=rgb("f4eedd"),
        dark=rgb("8f9e8c"),
        frame=rgb("43303f"),
        blotches=0.0,
        labelled=True,
        folds=False,
        gold=rgb("e0a722"),
        blue=rgb("28489e"),
        seals=tuple((name, rgb(code)) for name, code in SEALS.items()),
        base=(25.0, 24.0),
        round_base=False,
        base_height=0.6,
        slab=(25.0, 0.8, 42.0),
        arched=False,
        silvered=False,
        turn=90.0,
        seed=0,
    )


def _random_start(rng: Random, files: int, ranks: int) -> tuple[str, ...]:
    behind = min(files, rng.choice((4, 6, 8)))
    pieces = "".join(rng.sample("llllnnnmm", 9))
    rows = [pieces[:behind], pieces[behind:]]
    blue = [row.center(files, ".") for row in rows]
    return (*blue, *["." * files] * (ranks - 4), *(row[::-1].upper() for row in reversed(blue)))


def random_design(rng: Random) -> Design:
    files, ranks = rng.choice(((6, 8), (6, 8), (6, 8), (8, 6), (8, 8), (7, 7), (5, 7), (6, 9)))
    square = rng.uniform(36, 46)
    light, dark, frame = (varied(rgb(code), rng) for code in rng.choice(THEMES))
    width, round_base = square * rng.uniform(0.58, 0.74), rng.random() < 0.4
    return Design(
        start=_random_start(rng, files, ranks),
        square=square,
        margin=square * rng.uniform(0.15, 0.5),
        light=light,
        dark=dark,
        frame=frame,
        blotches=rng.choice((0, 0.02, 0.04)),
        labelled=rng.random() < 0.85,
        folds=rng.random() < 0.4,
        gold=varied(rgb(rng.choice(("d9a428", "c4952e", "e6b93c"))), rng),
        blue=varied(rgb(rng.choice(("28449c", "2f68b4", "22326e"))), rng),
        seals=tuple((name, varied(rgb(code), rng)) for name, code in SEALS.items()),
        base=(width, width if round_base else width * rng.uniform(0.7, 1)),
        round_base=round_base,
        base_height=rng.uniform(2.5, 5),
        slab=(width * rng.uniform(0.85, 1), rng.uniform(3, 6), square * rng.uniform(1.0, 1.45)),
        arched=rng.random() < 0.5,
        silvered=True,
        turn=rng.choice((0, 180)) + (90 if ranks > files or (ranks == files and rng.random() < 0.5) else 0),
        seed=rng.randrange(10**9),
    )


def wooden(design: Design, rng: Random) -> Design:
    """Each side has two full ranks, and no seals."""
    sides = rng.choice(SIDES_BY_HUE) if rng.random() < 0.15 else (rng.choice(PALE_WOODS), rng.choice(DARK_STAINS))
    light, dark, gold, blue = (varied(rgb(code), rng) for code in (*map(rng.choice, (PALE_WOODS, DARK_WOODS)), *sides))
    figures, square = rng.random() < 0.65, design.square
    width = square * (rng.uniform(0.55, 0.75) if figures else rng.uniform(0.68, 0.85))
    rows = ("nnlmmlnn", "llllllll") if figures else (".l.l.l.l", "l.l.l.l.", ".l.l.l.l")
    return replace(
        design,
        start=(*rows, *["." * 8] * (8 - 2 * len(rows)), *(row[::-1].upper() for row in reversed(rows))),
        wood=Wood(rng.uniform(0, 0.1), rng.random() < 0.5, figures, rng.choice((0, 0, 0.2, 0.6)), rng.random() < 0.35),
        light=light,
        dark=dark,
        frame=rng.choice((light, dark)),
        gold=gold,
        blue=blue,
        labelled=False,
        base=(width, width),
        slab=(width, width, square * (rng.uniform(1.1, 1.6) if figures else rng.uniform(0.18, 0.3))),
    )


def illustrated(design: Design, rng: Random) -> Design:
    gold, blue = rng.choice(SIDES_BY_BRIGHTNESS if rng.random() < 0.35 else SIDES_BY_HUE)
    return replace(
        design,
        artwork=random_artwork(rng, dark=rng.random() < 0.3),
        frame=shade(rng, (0.1, 0.7), (0.15, 0.8)),
        labelled=rng.random() < 0.4,
        gold=varied(rgb(gold), rng),
        blue=varied(rgb(blue), rng),
    )
