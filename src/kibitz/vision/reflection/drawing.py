"""Draws a reading onto its frame, so that the owner can check it."""

from __future__ import annotations

import cv2
import numpy as np

from kibitz.vision.photo import Image
from kibitz.vision.reflection.circles import SPOKES
from kibitz.vision.reflection.layout import Layout
from kibitz.vision.reflection.reading import ReflectionReading
from kibitz.vision.reflection.view import Array, moved, pose_of, scale_at

SURE, UNSURE, LINE = (90, 220, 60), (0, 170, 255), (255, 0, 255)  # BGR
SPHERES = {"red": (40, 40, 255), "blue": (255, 120, 20), "green": (40, 210, 40), "yellow": (0, 230, 255)}
BLACK, WHITE = (0, 0, 0), (255, 255, 255)


def drawn(frame: Image, reading: ReflectionReading, layout: Layout) -> Image:
    picture = frame.copy()
    if reading.corners is None:
        return picture
    pose = pose_of(layout.card, np.array(reading.corners))
    scale = scale_at(pose, layout.card.centre)
    pen = max(1, round(1.5 * scale))

    def stroke(points: Array, colour: tuple[int, int, int]) -> None:
        cv2.polylines(picture, [np.round(moved(pose, points)).astype(np.int32)], True, colour, pen, cv2.LINE_AA)

    def label(text: str, point: Array) -> None:
        size = np.array(cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, 0.5 * scale, pen)[0])
        start = np.round(moved(pose, point) + size * (-0.5, 0.5)).astype(int)
        left, bottom = start.tolist()
        cv2.rectangle(picture, (left - 2, bottom + 4), (left + size[0] + 2, bottom - size[1] - 2), BLACK, cv2.FILLED)
        cv2.putText(picture, text, start.tolist(), cv2.FONT_HERSHEY_SIMPLEX, 0.5 * scale, WHITE, pen, cv2.LINE_AA)

    stroke(layout.card.corners, SURE if reading.status == "ok" else UNSURE)
    if reading.card:
        origin, width = layout.card.corners[0], layout.card.size[0]
        for axis in reading.card.axes:
            stroke(origin + width * np.array([axis.start, axis.end]), LINE)
        for sphere in reading.card.spheres:
            stroke(origin + width * (sphere.centre + 1.25 * sphere.radius * SPOKES), SPHERES[sphere.colour])
            label(sphere.colour[0].upper(), origin + width * np.array(sphere.centre))
    standing = {number: name for name, number in reading.tokens.items()}
    for number, centre in zip(layout.numbers, layout.numerals.centres, strict=True):
        label(f"{number} {standing[number]}" if number in standing else str(number), centre)
    return picture
