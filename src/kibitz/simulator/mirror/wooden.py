"""Boards of inlaid wood with turned pieces, as a chess or draughts set has them."""

from __future__ import annotations

from random import Random

import cv2
import numpy as np

from kibitz.simulator.mirror.design import Design, Wood
from kibitz.simulator.paint import WHITE, Canvas, Colour, circle, mixed, mottle
from kibitz.simulator.things import Layer, Solid, Thing, lathed, prism

# From the foot up: the share of the piece's height, and of its foot's width.
DISC = ((0, 0.96), (0.15, 1), (0.85, 1), (1, 0.92))
FOOT = ((0, 1), (0.08, 1), (0.16, 0.72), (0.22, 0.5), (0.66, 0.3))
HEAD = ((0.62, 0.6), (0.67, 0.6), (0.7, 0.35), (0.8, 0.55), (0.9, 0.52), (1, 0.15))
HEIGHTS = {"l": 0.6, "n": 0.8, "m": 1.0}  # of the tallest figure


def inlay(canvas: Canvas, design: Design, wood: Wood) -> None:
    """Each square is cut from its own veneer, whose stripes another light brings out otherwise."""
    side = round(design.square * canvas.px_per_mm)
    for row, column in np.ndindex(design.ranks, design.files):
        is_dark, rng = (row + column) % 2, Random(f"{design.seed} {row} {column}")
        seed, cells = rng.randrange(10**6), (rng.randint(2, 4), rng.randint(8, 30))
        stripes = mottle(seed, (side, side), cells) + wood.lustre * mottle(seed + wood.lamp, (side, side), cells)
        depth = wood.grain * rng.uniform(0.4, 1.2) * (1 if is_dark else 0.4)
        shade = 1 + depth * (rng.gauss(0, 0.7) + (stripes.T if is_dark and wood.crossed else stripes))
        veneer = np.multiply.outer(shade, design.dark if is_dark else design.light)
        canvas.paste(cv2.convertScaleAbs(veneer), design.centre(row, column))


def turned_piece(design: Design, wood: Wood, kind: str, colour: Colour) -> Thing:
    radius, height = design.base[0] / 2, design.slab[2]
    if wood.figures:
        radius, height = radius * (1 + HEIGHTS[kind]) / 2, height * HEIGHTS[kind]

    def turned(profile: tuple[tuple[float, float], ...]) -> Solid:
        return lathed(circle(radius, 20), [(share * height, width) for share, width in profile], colour)

    parts = [turned(FOOT), turned(HEAD)] if wood.figures else [turned(DISC)]
    if wood.polish:
        gleam = prism(circle(0.16 * radius, 8) + 0.1 * radius, height, mixed(colour, WHITE, wood.polish))
        parts.append(Solid(np.maximum(gleam.points, (-radius, -radius, 0.99 * height)), gleam.colour))
    return Thing(tuple(parts), Layer.STANDING)
