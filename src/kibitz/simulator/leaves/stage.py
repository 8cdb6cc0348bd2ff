"""Lays out any moment of a game of Bunte Blätter."""

from __future__ import annotations

from collections.abc import Mapping
from random import Random

import numpy as np

from kibitz.rules.leaves.pattern import Pattern
from kibitz.simulator.leaves.art import pattern_picture, puzzle_picture
from kibitz.simulator.leaves.design import Build, Design, Side
from kibitz.simulator.paint import rotated
from kibitz.simulator.props import Arm
from kibitz.simulator.things import CARD_MM, MIDDLE, Pose, Thing, card

SEATS = range(4)  # the first sits at the picture's bottom, the others clockwise


def place(design: Design, seat: int) -> Pose:
    """Where a player builds, with an oblong layout lying across in front of them."""
    x, y = rotated((0, design.span * (0.4 if seat % 2 else 0.29)), 90 * seat)
    return Pose((x, y), 90 * seat + 90)


def corner(design: Design, seat: int) -> Pose:
    """The table's corner at a player's left, for the deck or the cards that they have won."""
    x, y = np.multiply(((-1, 1), (-1, -1), (1, -1), (1, 1))[seat], (0.42, 0.36)) * design.span
    return Pose((x, y), 84 + 5 * seat)


def pattern_card(design: Design, pattern: Pattern, pose: Pose, cards: int = 1, twin_of: Pattern | None = None) -> Thing:
    picture = pattern_picture(design, pattern, twin_of=twin_of)
    return card(picture, design.pattern_size, design.corner, cards * CARD_MM).placed(pose)


def puzzle_card(design: Design, side: Side, seat: int, pose: Pose, height: float = 0.0) -> Thing:
    picture = puzzle_picture(design, design.cards[side.card][side.back], design.dividers[seat])
    return card(picture, design.puzzle_size, design.corner).placed(pose.then((0, 0), 90 * side.quarters), height)


def layout(design: Design, build: Build, seat: int, pose: Pose, rng: Random, slop: float = 0.4) -> list[Thing]:
    """The five cards, the one on top last. A `slop` of 1 is as untidy as a player in a hurry."""
    pitch = np.add(design.puzzle_size, slop * rng.uniform(1.5, 3.5)) / 2
    cards = []
    for index, (side, (row, column)) in enumerate(zip(build.sides, build.places, strict=True)):
        shift, twist = (2.0 * slop, 6 * slop) if index == 4 else (0.6 * slop, 1.5 * slop)
        at = pitch * (column - 1, row - 1) + (rng.uniform(-shift, shift), rng.uniform(-shift, shift))
        cards.append(puzzle_card(design, side, seat, pose.then(at, rng.uniform(-twist, twist)), index // 4 * CARD_MM))
    return cards


def heap(design: Design, seat: int, pose: Pose, rng: Random) -> list[Thing]:
    """A player's five cards, anyhow."""
    width, height = design.puzzle_size
    return [
        puzzle_card(
            design,
            Side(index, rng.random() < 0.5),
            seat,
            pose.then((width * rng.uniform(-0.35, 0.35), height * 0.33 * (spot - 2)), rng.uniform(0, 360)),
        )
        for index, spot in enumerate(rng.sample(range(5), 5))
    ]


def arm_across(seat: int, arm: Arm, height: float = 35.0) -> Thing:
    """A claimant's arm: it lies over their layout, with the fingertips on the pattern card."""
    return arm.reaching((0, 0), 90 * seat + 90, height)


def stage(
    design: Design, pattern: Pattern | None, builds: Mapping[int, Build | None] | None = None, pose: Pose = MIDDLE
) -> list[Thing]:
    """`builds` gives what lies before each seat that is taken: a finished layout, or with None a heap."""
    staged = [pattern_card(design, pattern, pose)] if pattern else []
    for seat, build in (builds or {}).items():
        at, rng = place(design, seat), Random(seat)
        staged += layout(design, build, seat, at, rng) if build else heap(design, seat, at, rng)
    return staged
