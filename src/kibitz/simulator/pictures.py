"""Pictures as an illustrator might put them behind a game's print. They look the same at any resolution."""

from __future__ import annotations

import colorsys
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random

import cv2
import numpy as np

from kibitz.simulator.paint import Canvas, Colour, Points, blend, circle, mixed, mottle, rectangle, rotated
from kibitz.vision.photo import Point


@dataclass(frozen=True)
class Picture:
    motif: str
    ground: Colour
    inks: tuple[Colour, ...]
    detail: float  # mm: about how large its shapes are
    seed: int

    def of_card(self, card: object) -> Picture:
        """The same style with another layout, which depends on the card's text form alone."""
        return replace(self, seed=Random(f"{self.seed} {card}").randrange(10**9))

    def painted(self, size: Point, px_per_mm: float) -> Canvas:
        canvas = Canvas(size, px_per_mm, self.ground)
        MOTIFS[self.motif](canvas, self, Random(self.seed))
        return canvas


def shade(rng: Random, saturation: tuple[float, float], value: tuple[float, float]) -> Colour:
    """Any hue. The ranges of saturation and value lie within 0 and 1."""
    return colorsys.hsv_to_rgb(rng.random(), rng.uniform(*saturation), 255 * rng.uniform(*value))


def random_picture(rng: Random, dark: bool, boldness: float, detail: float) -> Picture:
    """With a `boldness` of 1 its inks are at full strength, and with 0 they vanish in the ground."""
    ground = shade(rng, (0.15, 0.6), (0.12, 0.3)) if dark else shade(rng, (0.02, 0.2), (0.86, 0.98))
    inks = tuple(mixed(ground, shade(rng, (0.2, 0.8), (0.45, 0.9)), boldness) for _ in range(4))
    return Picture(rng.choice(list(MOTIFS)), ground, inks, detail * rng.uniform(0.7, 1.4), rng.randrange(10**9))


def star(radius: float, points: int, waist: float) -> Points:
    """`waist` is the inner radius as a share of the outer."""
    return np.asarray(circle(radius, 2 * points) * np.tile([[1], [waist]], (points, 1)))


def _anywhere(canvas: Canvas, rng: Random) -> Points:
    return np.multiply(canvas.size, (rng.uniform(-0.5, 0.5), rng.uniform(-0.5, 0.5)))


def _count(canvas: Canvas, detail: float) -> int:
    """How many shapes of that size cover the canvas."""
    return math.ceil(canvas.size[0] * canvas.size[1] / detail**2)


def _clouds(canvas: Canvas, picture: Picture, rng: Random) -> None:
    for octave, ink in enumerate(picture.inks):
        across, down = (round(side / picture.detail * 1.6**octave / 2) + 2 for side in canvas.size)
        density = mottle(rng.randrange(10**9), canvas.image.shape[1::-1], (across, down))
        cover = np.clip(density * 170 / (1 + octave / 2), 0, 255).astype(np.uint8)
        blend(canvas.image, Canvas(canvas.size, canvas.px_per_mm, ink).image, cover)


def _hills(canvas: Canvas, picture: Picture, rng: Random) -> None:
    width, height = canvas.size
    canvas.disc(_anywhere(canvas, rng) / 2 - (0, height / 4), picture.detail, picture.inks[0])
    x = np.linspace(-width / 2, width / 2, 80)
    for index, level in enumerate(np.arange(-height / 4, height / 2, picture.detail)):
        waves = (np.sin(x / picture.detail * pace + rng.uniform(0, 7)) / pace for pace in (0.6, 1.5, 4.1))
        skyline = np.column_stack([x, level + 0.25 * picture.detail * sum(waves)])
        colour = mixed(picture.inks[index % 4], picture.ground, rng.uniform(0, 0.6))
        canvas.shape(np.vstack([skyline, rectangle(width, 2 * height)[2:]]), colour)


def _strokes(canvas: Canvas, picture: Picture, rng: Random) -> None:
    slant = rng.uniform(0, 180)
    for _ in range(3 * _count(canvas, picture.detail)):
        dab = circle(picture.detail, 14) * (rng.uniform(0.4, 1.1), rng.uniform(0.06, 0.2))
        colour = mixed(rng.choice(picture.inks), picture.ground, rng.uniform(0, 0.7))
        canvas.shape(rotated(dab, slant + rng.gauss(0, 25)) + _anywhere(canvas, rng), colour)


def _shards(canvas: Canvas, picture: Picture, rng: Random) -> None:
    across, down = (math.ceil(side / picture.detail) + 3 for side in canvas.size)
    jitter = np.random.default_rng(picture.seed).uniform(-0.35, 0.35, (across, down, 2))
    knots = (np.moveaxis(np.indices((across, down)), 0, -1) + jitter - 1) * picture.detail - np.divide(canvas.size, 2)
    for x, y in np.ndindex(across - 1, down - 1):
        for apex in (knots[x + 1, y], knots[x, y + 1]):
            colour = mixed(rng.choice(picture.inks), picture.ground, rng.random())
            canvas.shape([knots[x, y], apex, knots[x + 1, y + 1]], colour)


def _ripples(canvas: Canvas, picture: Picture, rng: Random) -> None:
    centre = _anywhere(canvas, rng)
    for index, radius in enumerate(np.arange(math.hypot(*canvas.size), 0, -picture.detail / 2)):
        canvas.shape(circle(float(radius), 120) + centre, rng.choice(picture.inks) if index % 2 else picture.ground)


def _confetti(canvas: Canvas, picture: Picture, rng: Random) -> None:
    for _ in range(3 * _count(canvas, picture.detail)):
        outline = star(picture.detail * rng.uniform(0.06, 0.3), rng.randint(3, 6), 0.4)
        canvas.shape(rotated(outline, rng.uniform(0, 360)) + _anywhere(canvas, rng), rng.choice(picture.inks))


def _tartan(canvas: Canvas, picture: Picture, rng: Random) -> None:
    reach, slant = math.hypot(*canvas.size), rng.choice((0, 45, rng.uniform(0, 90)))
    layers = [Canvas(canvas.size, canvas.px_per_mm, picture.ground) for _ in range(2)]
    for layer, turn in zip(layers, (slant, slant + 90), strict=True):
        for offset in np.arange(-reach / 2, reach / 2, picture.detail / 2):
            band = rectangle(reach, picture.detail * rng.uniform(0.05, 0.4)) + np.array([0, offset])
            layer.shape(rotated(band, turn), rng.choice(picture.inks))
    canvas.image = cv2.addWeighted(layers[0].image, 0.5, layers[1].image, 0.5, 0)


def _marble(canvas: Canvas, picture: Picture, rng: Random) -> None:
    for ink in picture.inks[:3]:
        across, down = (round(side / picture.detail * rng.uniform(0.4, 1)) + 2 for side in canvas.size)
        level = mottle(rng.randrange(10**9), canvas.image.shape[1::-1], (across, down))
        veins = (255 * np.exp(-25 * level**2)).astype(np.uint8)
        blend(canvas.image, Canvas(canvas.size, canvas.px_per_mm, ink).image, veins)


MOTIFS: dict[str, Callable[[Canvas, Picture, Random], None]] = {
    "clouds": _clouds,
    "hills": _hills,
    "strokes": _strokes,
    "shards": _shards,
    "ripples": _ripples,
    "confetti": _confetti,
    "tartan": _tartan,
    "marble": _marble,
}
