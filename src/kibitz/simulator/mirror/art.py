"""The look of the board and the courtiers."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

import numpy as np

from kibitz.simulator.mirror.boards import illustrate, line_ink
from kibitz.simulator.mirror.design import Design
from kibitz.simulator.mirror.wooden import inlay, turned_piece
from kibitz.simulator.paint import BLACK, WHITE, Canvas, Colour, Points, circle, mixed, rectangle, rgb
from kibitz.simulator.things import Layer, Print, Solid, Thing, flat_print, prism
from kibitz.vision.photo import Image, Point

KINDS = {"l": "Lady", "n": "Knight", "m": "Master"}
ROBES = {"l": rgb("c2588f"), "n": rgb("6f7f8c"), "m": rgb("3f8468")}
HATS = {  # in portrait widths from the middle of the face
    "l": ((-0.2, -0.1), (0.1, -0.62), (0.2, -0.1)),
    "n": ((-0.23, 0.05), (-0.2, -0.22), (0, -0.36), (0.2, -0.22), (0.23, 0.05), (0.14, -0.08), (-0.14, -0.08)),
    "m": ((-0.2, -0.1), (-0.25, -0.4), (-0.1, -0.26), (0, -0.44), (0.1, -0.26), (0.25, -0.4), (0.2, -0.1)),
}
PAPER = rgb("f5f1e6")
PRINTED_MIRROR = rgb("aeb4b8")
# The middle of each, as a share of the slab's height from its foot.
PORTRAIT_AT, MIRROR_AT, LETTER_AT = 0.48, 0.72, 0.3


def side_colour(design: Design, piece: str) -> Colour:
    return design.gold if piece.isupper() else design.blue


@lru_cache(maxsize=1)
def board_picture(design: Design, px_per_mm: float = 3.5) -> Image:
    canvas = Canvas(design.size, px_per_mm, design.frame)
    if design.artwork:
        illustrate(canvas, design, design.artwork)
    for row, column in np.ndindex(design.ranks, design.files):
        colour, other = (design.dark, design.light) if (row + column) % 2 else (design.light, design.dark)
        centre, piece = design.centre(row, column), design.start[row][column]
        if design.artwork is None:
            canvas.shape(rectangle(design.square, design.square) * 0.995 + centre, colour)
        if design.labelled and piece != ".":
            ink = line_ink(design.artwork) if design.artwork else mixed(colour, other, 0.8)
            canvas.text(KINDS[piece.lower()], centre, design.square * 0.2, ink, 0 if piece.isupper() else 180)
    if design.wood:
        inlay(canvas, design, design.wood)
    if design.folds:
        canvas.line((-design.size[0] / 2, 0), (design.size[0] / 2, 0), 0.6, mixed(design.dark, BLACK, 0.5))
    if design.blotches:
        canvas.weather(design.seed, design.blotches, 6)
    return canvas.image


def portrait_size(design: Design) -> Point:
    return 0.8 * design.slab[0], 0.7 * design.slab[2]


def letter_size(design: Design) -> Point:
    return 0.78 * design.slab[0], 0.38 * design.slab[2]


def mirror_size(design: Design) -> Point:
    return 0.7 * design.slab[0], 0.32 * design.slab[2]


@lru_cache(maxsize=6)
def portrait_picture(design: Design, kind: str, px_per_mm: float = 4) -> Image:
    canvas = Canvas(portrait_size(design), px_per_mm, mixed(ROBES[kind], WHITE, 0.7))
    width, height = canvas.size
    canvas.shape(circle(1) * (0.44 * width, 0.34 * height) + (0, 0.5 * height), ROBES[kind])
    canvas.disc((0, 0), 0.2 * width, rgb("e3b48e"))
    canvas.shape(np.array(HATS[kind]) * width, mixed(ROBES[kind], BLACK, 0.25))
    for eye in (-0.07, 0.07):
        canvas.disc((eye * width, 0), 0.018 * width, BLACK)
    canvas.text(KINDS[kind], (0, 0.39 * height), 0.19 * width, WHITE)
    return canvas.image


@lru_cache(maxsize=6)
def letter_picture(design: Design, seal: str, px_per_mm: float = 5) -> Image:
    canvas = Canvas(letter_size(design), px_per_mm, PAPER)
    for corner in rectangle(*canvas.size)[:2]:
        canvas.line(corner, (0, 0), 0.3, mixed(PAPER, BLACK, 0.35))
    canvas.disc((0, 0), 0.29 * min(canvas.size), dict(design.seals)[seal])
    return canvas.image


def standing_piece(design: Design, piece: str, seal: str) -> Thing:
    """With the letter towards y, where its owner sits."""
    width, thickness, height = design.slab
    colour = side_colour(design, piece)
    if design.wood:
        return turned_piece(design, design.wood, piece.lower(), colour)
    shoulder = height - 0.25 * width if design.arched else height
    top = [(width / 2 * np.cos(a), shoulder + (height - shoulder) * np.sin(a)) for a in np.linspace(0, np.pi, 7)]
    outline = [(-width / 2, 0), (width / 2, 0), *(top if design.arched else top[::6])]
    slab = Solid(np.array([[(x, y, z + design.base_height) for x, z in outline] for y in (-0.5, 0.5)]), colour)

    def on_slab(picture: Image | None, size: Point, at: float, facing: int) -> Print:
        flat = flat_print(picture, size, 0)
        x, y, _ = flat.points.T
        upright = np.column_stack([facing * x, np.full_like(x, facing * 0.5), design.base_height + at * height - y])
        return replace(flat, points=upright)

    mirror = None if design.silvered else np.full((8, 8, 3), PRINTED_MIRROR, np.uint8)
    faces = (
        on_slab(portrait_picture(design, piece.lower()), portrait_size(design), PORTRAIT_AT, -1),
        on_slab(mirror, mirror_size(design), MIRROR_AT, 1),
        on_slab(letter_picture(design, seal), letter_size(design), LETTER_AT, 1),
    )
    upper = Thing((slab, *faces), Layer.STANDING).reshaped(lambda points: points * (1, thickness, 1))
    foot = circle(design.base[0] / 2, 20) if design.round_base else rectangle(*design.base)
    return Thing((prism(foot, design.base_height, colour), *upper.parts), Layer.STANDING)


def lying_piece(design: Design, piece: str, seal: str) -> Thing:
    """On its portrait, propped up by its base, with the seal above the origin."""
    lean = np.arctan2((design.base[1] - design.slab[1]) / 2, design.base_height + design.slab[2])
    cos, sin = np.cos(np.pi / 2 + lean), np.sin(np.pi / 2 + lean)
    tipping = np.array([[1, 0, 0], [0, cos, sin], [0, -sin, cos]])

    def tipped(points: Points) -> Points:
        return np.asarray((points + np.array([0, design.base[1] / 2, 0])) @ tipping)

    base, *rest = standing_piece(design, piece, seal).reshaped(tipped).parts
    x, y, _ = rest[-1].points.mean(axis=0)
    return Thing((base, *rest), Layer.STANDING).reshaped(lambda points: points - (x, y, 0))
