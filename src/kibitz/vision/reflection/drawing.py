"""Draws a reading onto its frame, so that the owner can check it."""

from __future__ import annotations

import numpy as np

from kibitz.vision.base.drawing import SURE, UNSURE, draw_label, draw_outline
from kibitz.vision.base.geometry import projected
from kibitz.vision.photo import Image
from kibitz.vision.reflection.circles import SPOKES
from kibitz.vision.reflection.reading import ReflectionReading

LINE = (255, 0, 255)  # BGR
SPHERES = {"red": (40, 40, 255), "blue": (255, 120, 20), "green": (40, 210, 40), "yellow": (0, 230, 255)}


def drawn(frame: Image, reading: ReflectionReading) -> Image:
    picture = frame.copy()
    if reading.guess is None:
        return picture
    pose = reading.card_pose
    draw_outline(picture, np.array(reading.corners), SURE if reading.status == "ok" else UNSURE)
    for axis in reading.card.axes if reading.card else ():
        draw_outline(picture, projected(pose, [axis.start, axis.end]), LINE)
    for sphere in reading.spheres:
        draw_outline(picture, projected(pose, sphere.centre + 1.25 * sphere.radius * SPOKES), SPHERES[sphere.colour])
        draw_label(picture, sphere.colour[0].upper(), projected(pose, sphere.centre))
    standing = {number: f" {name}" for name, number in reading.tokens.items()}
    for axis in reading.guess.axes:
        draw_label(picture, f"{axis.number}{standing.get(axis.number, '')}", projected(pose, axis.start))
    return picture
