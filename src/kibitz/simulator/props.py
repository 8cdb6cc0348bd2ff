"""What is on a table besides the game: arms, mugs, pens, phones, sweets and notes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from kibitz.simulator.optics import in_space
from kibitz.simulator.paint import Canvas, Colour, circle, mixed, rgb, rotated, rounded, varied
from kibitz.simulator.things import Layer, Pose, Solid, Thing, card, lathed, prism
from kibitz.vision.photo import Point

SKINS = tuple(map(rgb, ("f3d2bc", "e6b595", "cf9a70", "a9714b", "7d4e32", "4e3024")))
BRIGHT = tuple(map(rgb, ("c8322e", "2d56b0", "2f9150", "e9c22c", "e07b24", "7a439c", "ecebe6", "26262a", "7d8288")))
# Where each finger starts and ends in mm, with the middle finger's tip at the origin and the arm along x; its radius.
FINGERS = (((92, -27), (12, -36), 9), ((90, -8), (0, -8), 9.5), ((92, 11), (7, 18), 9), ((96, 28), (30, 43), 8))
THUMB = ((150, -24), (88, -72), 11)


def _tube(start: Point, end: Point, z: float, radii: Sequence[tuple[float, float]], colour: Colour) -> Solid:
    """A lying, slightly flat tube. `radii` gives its radius at shares of its length."""
    along = np.subtract(end, start)
    across = in_space(rotated(along, 90) / np.linalg.norm(along))
    ring = circle(1, 20) @ np.array([across, (0, 0, 0.7)])
    return Solid(np.array([in_space(start + along * share, z) + ring * radius for share, radius in radii]), colour)


@dataclass(frozen=True)
class Arm:
    skin: Colour = SKINS[2]
    sleeve: Colour | None = BRIGHT[8]

    def reaching(self, to: Point, bearing: float, height: float = 35.0) -> Thing:
        """With the fingertips over `to`, and the shoulder towards `bearing`."""
        finger = ((0, 1.1), (0.5, 1.0), (0.9, 0.9), (0.97, 0.65), (1, 0.25))
        parts = [
            _tube(start, end, 0, [(share, radius * scale) for share, scale in finger], self.skin)
            for start, end, radius in (*FINGERS, THUMB)
        ]
        parts.append(_tube((160, 0), (620, 0), 4, ((0, 28), (0.08, 28), (0.5, 39), (1, 42)), self.skin))
        palm = ((0, 2), (0.02, 26), (0.12, 41), (0.45, 43), (0.7, 35), (0.85, 27), (1, 2))
        parts.append(_tube((76, 0), (205, 0), 4, palm, self.skin))
        if self.sleeve:
            parts.append(_tube((215, 0), (620, 0), 8, ((0, 35), (0.08, 37), (0.12, 44), (1, 52)), self.sleeve))
        return Thing(tuple(parts), Layer.HELD).placed(Pose(to, bearing), height)


def random_arm(rng: Random) -> Arm:
    return Arm(varied(rng.choice(SKINS), rng), varied(rng.choice(BRIGHT), rng) if rng.random() < 0.7 else None)


def random_clutter(rng: Random) -> Thing:
    colour = varied(rng.choice(BRIGHT), rng)
    parts: tuple[Solid, ...]
    match rng.choice(("mug", "pen", "phone", "sweets", "note")):
        case "mug":
            drink = lathed(circle(34), [(84, 1), (85, 1)], rgb("3a2416"))
            parts = (_tube((30, 0), (62, 0), 50, ((0, 7), (1, 7)), colour), prism(circle(39), 85, colour), drink)
        case "pen":
            parts = (_tube((-70, 0), (70, 0), 4, ((0, 1), (0.1, 4.5), (1, 4.5)), colour),)
        case "phone":
            screen = lathed(rounded(66, 140, 7), [(8, 1), (8.2, 1)], rgb("15161a"))
            parts = (prism(rounded(72, 148, 9), 8, colour), screen)
        case "sweets":
            dome = [(0, 0.8), (3, 1), (6, 0.8), (7.5, 0.3)]
            places = [rotated((rng.uniform(14, 30), 0), turn) for turn in range(0, 360, 72)]
            parts = tuple(
                Solid(lathed(circle(7, 14), dome, colour).points + in_space(place), rng.choice(BRIGHT))
                for place in places
            )
        case _:
            note = Canvas((75, 100), 3, mixed(rgb("f6f3e8"), colour, 0.12))
            for y in range(-38, 40, 11):
                note.line((-30, y), (rng.uniform(-5, 30), y + rng.uniform(-1, 1)), 0.7, rgb("30406a"))
            return card(note.image, note.size, 1)
    return Thing(parts, Layer.STANDING)
