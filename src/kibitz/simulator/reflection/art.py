"""The look of Reflection's cards and tokens."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np

from kibitz.rules.reflection.card import COLOURS, Card, Sphere
from kibitz.simulator.paint import BLACK, WHITE, Canvas, Colour, Points, circle, mixed, rectangle, rounded
from kibitz.simulator.reflection.design import Design
from kibitz.simulator.things import Layer, Thing, lathed
from kibitz.vision.photo import Image

CORNER_MM = 4.0
DASH_PITCH_MM, DOT_PITCH_MM = 5.0, 2.2
OUTLINE_MM = 0.35
PROFILES = {  # height and radius, both in token radii
    "counter": ((0, 1), (0.3, 1)),
    "disc": ((0, 1), (0.8, 1), (0.9, 0.9)),
    "cube": ((0, 1), (1.7, 1)),
    "cone": ((0, 1), (0.3, 1), (2.8, 0.25), (2.9, 0.1)),
    "pawn": ((0, 1), (0.4, 1), (1.0, 0.6), (2.2, 0.32), (2.5, 0.58), (2.9, 0.66), (3.3, 0.5), (3.5, 0.2)),
}


@lru_cache(maxsize=4)
def card_picture(design: Design, card: Card, px_per_mm: float = 6) -> Image:
    canvas = _blank(design, card, px_per_mm)
    if not design.lines_over_spheres:
        _lines(canvas, design, card)
    for sphere in card.spheres:
        _sphere(canvas, design, sphere)
    if design.lines_over_spheres:
        _lines(canvas, design, card)
    for axis in card.axes:
        centre = design.on_card(axis.start)
        _badge(canvas, design, centre)
        turn = 0 if design.upright_numerals else math.degrees(math.atan2(centre[1], centre[0])) - 90
        label = f"{axis.number}." if axis.number in (6, 9) else str(axis.number)
        canvas.text(label, centre, 1.2 * design.disc_radius, design.numeral, turn)
    return canvas.image


def _blank(design: Design, card: Card, px_per_mm: float) -> Canvas:
    canvas, picture = Canvas(design.size, px_per_mm, design.border), design.artwork.picture
    if picture is None:
        canvas.shape(rectangle(*design.field_size), design.field)
        return canvas
    if design.artwork.own_pictures:  # by the spheres' places alone, so that a near twin has the same picture
        picture = picture.of_card([sphere.centre for sphere in card.spheres])
    if not design.artwork.bordered:
        return picture.painted(design.size, px_per_mm)
    canvas.paste(picture.painted(design.field_size, px_per_mm).image, (0, 0))
    return canvas


def _badge(canvas: Canvas, design: Design, centre: Points) -> None:
    for radius, colour in ((design.disc_radius, design.ink), (design.disc_radius - 0.4, design.disc)):
        if design.artwork.badge == "round":
            canvas.disc(centre, radius, colour)
        elif design.artwork.badge == "square":
            canvas.shape(rounded(1.8 * radius, 1.8 * radius, 0.8) + centre, colour)


def _lines(canvas: Canvas, design: Design, card: Card) -> None:
    for axis in card.axes:
        start, end = design.on_card(axis.start), design.on_card(axis.end)
        if design.artwork.badge == "none":  # nothing hides the line's end, so it stops short of the numeral
            start = start + (end - start) * design.disc_radius / math.dist(start, end)
        length = math.dist(start, end)
        if design.artwork.stroke == "dashed":
            for dash in np.linspace(start, end, 2 * round(length / DASH_PITCH_MM)).reshape(-1, 2, 2):
                canvas.line(dash[0], dash[1], design.line_width, design.ink)
        elif design.artwork.stroke == "dotted":
            for dot in np.linspace(start, end, round(length / DOT_PITCH_MM)):
                canvas.shape(circle(design.line_width / 2, 10) + dot, design.ink)
        else:
            canvas.line(start, end, design.line_width, design.ink)


def _sphere(canvas: Canvas, design: Design, sphere: Sphere) -> None:
    centre, radius = design.on_card(sphere.centre), sphere.radius * design.size[0]
    ink = design.inks[COLOURS.index(sphere.colour)]
    if design.artwork.outlined_spheres:
        canvas.disc(centre, radius, design.ink)
        radius -= OUTLINE_MM
    for inwards in np.linspace(0, 0.9, 12):
        rim = mixed(ink, BLACK, design.shine * max(0, 0.4 - inwards))
        colour = mixed(rim, WHITE, design.shine * max(0, inwards - 0.55) * 3)
        canvas.disc(centre - 0.33 * radius * inwards, radius * (1 - inwards), colour)


def token(design: Design, colour: Colour) -> Thing:
    radius = design.token_radius
    outline = rounded(1.7 * radius, 1.7 * radius, 1) if design.token_shape == "cube" else circle(radius, 20)
    profile = [(height * radius, scale) for height, scale in PROFILES[design.token_shape]]
    return Thing((lathed(outline, profile, colour),), Layer.STANDING)
