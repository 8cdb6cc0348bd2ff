"""The look of cards that belong to no game."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from kibitz.simulator.cards.design import MAX_SYMBOLS, Design, Face
from kibitz.simulator.paint import Canvas, circle, rotated, rounded
from kibitz.simulator.pictures import star
from kibitz.simulator.things import Pose, Thing, card
from kibitz.vision.photo import Image

RIM_MM = 3.0
OUTLINES = {  # each reaches about 1 from its centre
    "disc": circle(0.9),
    "triangle": rotated(circle(1.1, 3), -90),
    "square": rotated(circle(1.1, 4), 45),
    "star": rotated(star(1.1, 5, 0.5), -90),
    "cross": rotated(star(1.25, 4, 0.45), 45),
    "bar": rounded(3, 1.2, 0.5),
}


@lru_cache(maxsize=16)
def card_picture(design: Design, face: Face, px_per_mm: float = 5) -> Image:
    width, height = design.size
    canvas, pitch = Canvas(design.size, px_per_mm, design.stock), (height - 4 * RIM_MM) / MAX_SYMBOLS
    if design.picture:
        picture = design.picture.of_card(face.name) if design.own_pictures else design.picture
        canvas.paste(picture.painted((width - 2 * RIM_MM, height - 2 * RIM_MM), px_per_mm).image, (0, 0))
    outline, inks = OUTLINES[face.symbol] * 0.42 * pitch, dict(design.inks)
    for index in range(face.count):
        centre = np.array([0, pitch * (index - (face.count - 1) / 2)])
        colour = face.odd_colour if face.odd_colour and index == 0 else face.colour
        canvas.shape(outline * 1.2 + centre, design.stock)
        canvas.shape(outline + centre, inks[colour])
        if face.hollow:
            canvas.shape(outline * 0.6 + centre, design.stock)
    return canvas.image


def lying_card(design: Design, face: Face, pose: Pose) -> Thing:
    return card(card_picture(design, face), design.size, design.corner).placed(pose)
