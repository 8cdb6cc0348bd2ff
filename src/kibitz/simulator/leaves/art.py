"""The look of the leaves, the dividers and the cards that they are printed on."""

from __future__ import annotations

from functools import lru_cache
from random import Random

import numpy as np

from kibitz.rules.leaves.pattern import SIZE, Pattern
from kibitz.simulator.leaves.design import Design
from kibitz.simulator.paint import BLACK, WHITE, Canvas, Points, circle, mixed, rgb, rotated, rounded
from kibitz.vision.photo import Image, Point

RIM_MM = 1.5


def _outline(shape: str) -> Points:
    """A leaf with its tip up, centred, and reaching 1 from the centre."""
    angle = np.linspace(-np.pi, np.pi, 120, endpoint=False)  # from the tip
    away = np.abs(angle)
    if shape in ("beech", "willow", "oak"):
        width = {"beech": 0.66, "willow": 0.44, "oak": 0.56 + 0.15 * np.cos(11 * away)}[shape]
        taper = 0.8 if shape == "oak" else 1.5
        points = np.column_stack([np.sign(angle) * width * np.sin(away) ** taper, -np.cos(angle)])
    else:
        radius = {
            "maple": (1 - 0.45 * np.abs(np.sin(3 * angle)) ** 0.8) * (1 - 0.45 * (away / np.pi) ** 3),
            "chestnut": (0.5 + 0.5 * np.abs(np.cos(3.5 * angle)) ** 0.7) * (1 - 0.1 * away),
            "lime": 0.78 + 0.3 * np.exp(-3.5 * away) - 0.3 * np.exp(4 * (away - np.pi)),
            "ginkgo": np.interp(away, (0, 0.14, 1.2, 1.45, 2.2, np.pi), (0.7, 1, 1, 0.6, 0.36, 0.6)),
        }[shape]
        points = np.column_stack([radius * np.sin(angle), -radius * np.cos(angle)])
    points -= (points.min(axis=0) + points.max(axis=0)) / 2
    return np.asarray(points / np.linalg.norm(points, axis=1).max())


def _leaf(canvas: Canvas, design: Design, name: str, centre: Points, cell: float, turn: float) -> None:
    kind = next(kind for kind in design.kinds if kind.name == name)
    radius, vein = design.leaf_share * cell / 2, mixed(kind.colour, BLACK, 0.3)

    def placed(points: Points) -> Points:
        return np.asarray(centre + rotated(points * radius, turn))

    canvas.shape(placed(_outline(kind.shape)), vein)
    canvas.shape(placed(_outline(kind.shape) * 0.94), kind.colour)
    ribs = [((0, y), (side * 0.26, y - 0.26)) for y in (-0.05, 0.3) for side in (-1, 1)]
    for start, end in (placed(np.array(rib)) for rib in [((0, 0.95), (0, -0.5)), *ribs]):
        canvas.line(start, end, radius * 0.04, vein)


def _divider(canvas: Canvas, kind: str, end: Points, rng: Random) -> None:
    """From `-end` to `end`."""
    length = 2 * float(np.linalg.norm(end))
    for share in np.linspace(-1, 1, round(length / {"stones": 2.6, "sticks": 7, "moss": 0.8, "needles": 1.2}[kind])):
        at, shade = end * share + (rng.uniform(-0.4, 0.4), rng.uniform(-0.4, 0.4)), rng.uniform(0, 0.3)
        if kind == "stones":
            canvas.shape(
                at + rotated(circle(1, 10) * (1.4, 1), rng.uniform(0, 180)), mixed(rgb("80838a"), WHITE, shade)
            )
        elif kind == "moss":
            canvas.disc(at, rng.uniform(0.5, 1.1), mixed(rgb("6c8a3a"), BLACK, shade))
        else:
            reach, spread, width, ink = (4.5, 7, 1.1, "8a6540") if kind == "sticks" else (2.2, 35, 0.35, "3f6e55")
            half = rotated(end * 2 * reach / length, rng.uniform(-spread, spread))
            canvas.line(at - half, at + half, width, mixed(rgb(ink), BLACK, shade))


def _stock(design: Design, size: Point, px_per_mm: float) -> Canvas:
    canvas = Canvas(size, px_per_mm, design.rim or design.stock)
    canvas.shape(rounded(size[0] - 2 * RIM_MM, size[1] - 2 * RIM_MM, design.corner), design.stock)
    if design.blotches:
        canvas.weather(design.seed, design.blotches, 5)
    return canvas


def pattern_cell(design: Design, row: int, column: int) -> Points:
    """A leaf's centre on a pattern card."""
    pitch = np.subtract(design.pattern_size, 2 * design.pattern_margin) / SIZE
    return np.asarray(pitch * (column - 1.5, row - 1.5))


@lru_cache(maxsize=16)
def pattern_picture(design: Design, pattern: Pattern, px_per_mm: float = 6) -> Image:
    canvas, rng = _stock(design, design.pattern_size, px_per_mm), Random(str(pattern))
    cell = (min(design.pattern_size) - 2 * design.pattern_margin) / SIZE * 1.08
    for row, column in np.ndindex(SIZE, SIZE):
        _leaf(canvas, design, pattern[row][column], pattern_cell(design, row, column), cell, rng.uniform(0, 360))
    return canvas.image


@lru_cache(maxsize=40)
def puzzle_picture(design: Design, leaves: Pattern, divider: str, px_per_mm: float = 4) -> Image:
    canvas, rng = _stock(design, design.puzzle_size, px_per_mm), Random(str(leaves))
    half = np.divide(design.puzzle_size, 2)
    for row, column in np.ndindex(2, 2):
        _leaf(canvas, design, leaves[row][column], half * (column - 0.5, row - 0.5), half.min(), rng.uniform(0, 360))
    for end in np.diag(half - 3):
        _divider(canvas, divider, end, rng)
    return canvas.image
