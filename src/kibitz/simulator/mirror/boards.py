"""The print of illustrated boards."""

from __future__ import annotations

from random import Random

import numpy as np

from kibitz.simulator.mirror.artwork import Artwork
from kibitz.simulator.mirror.design import Design
from kibitz.simulator.paint import BLACK, WHITE, Canvas, Colour, Points, circle, mixed, rectangle, rotated, rounded
from kibitz.simulator.pictures import star


def line_ink(artwork: Artwork) -> Colour:
    ground = artwork.picture.ground
    return mixed(ground, WHITE if sum(ground) < 3 * 128 else BLACK, 0.7)


def illustrate(canvas: Canvas, design: Design, artwork: Artwork) -> None:
    picture, rng = artwork.picture, Random(design.seed)
    if artwork.style == "painting":
        canvas.paste(picture.painted(design.playing_size, canvas.px_per_mm).image, (0, 0))
    else:
        canvas.shape(rectangle(*design.playing_size), line_ink(artwork) if artwork.style == "tiles" else picture.ground)
    for row, column in np.ndindex(design.ranks, design.files):
        centre = design.centre(row, column)
        if artwork.style == "tiles":
            _tile(canvas, design, artwork, centre, rng)
        elif artwork.style == "ornament":
            _ornament(canvas, design, artwork, centre, picture.inks[0], picture.inks[1])
        elif artwork.style == "checkered ornament":
            colour, other = (design.dark, design.light) if (row + column) % 2 else (design.light, design.dark)
            canvas.shape(rectangle(design.square, design.square) + centre, colour)
            _ornament(canvas, design, artwork, centre, mixed(colour, other, 0.75), picture.inks[0])
    if artwork.style in ("lines", "ornament", "painting"):
        _grid(canvas, design, artwork)
    if artwork.studded_frame:
        corners = rectangle(*np.add(design.playing_size, design.margin))
        for start, end in zip(corners, np.roll(corners, 1, axis=0), strict=True):
            for stud in np.linspace(start, end, round(float(np.linalg.norm(end - start)) / design.margin)):
                canvas.shape(circle(0.3 * design.margin, 4) + stud, picture.inks[2])


def _tile(canvas: Canvas, design: Design, artwork: Artwork, centre: Points, rng: Random) -> None:
    side = design.square - artwork.line_width - 0.5
    glaze = mixed(rng.choice(artwork.picture.inks), artwork.picture.ground, rng.uniform(0.2, 0.9))
    canvas.shape(rounded(side, side, 2) + centre, mixed(glaze, BLACK, 0.15))
    canvas.shape(rounded(0.88 * side, 0.88 * side, 2) + centre - 0.02 * side, glaze)


def _ornament(canvas: Canvas, design: Design, artwork: Artwork, centre: Points, ink: Colour, heart: Colour) -> None:
    """Loops about a star."""
    loop = (circle(1, 16) * (0.1, 0.05) + (0.31, 0)) * design.square
    for turn in np.linspace(0, 360, artwork.petals, endpoint=False):
        canvas.shape(rotated(loop, float(turn)) + centre, ink)
    canvas.shape(star(0.19 * design.square, artwork.petals, 0.6) + centre, ink)
    canvas.disc(centre, 0.07 * design.square, heart)


def _grid(canvas: Canvas, design: Design, artwork: Artwork) -> None:
    right, bottom = np.divide(design.playing_size, 2)
    for x in np.linspace(-right, right, design.files + 1):
        canvas.line((x, -bottom), (x, bottom), artwork.line_width, line_ink(artwork))
    for y in np.linspace(-bottom, bottom, design.ranks + 1):
        canvas.line((-right, y), (right, y), artwork.line_width, line_ink(artwork))
