"""Draws a reading onto its frame, for the teaching trial and `kibitz read --draw`."""

from __future__ import annotations

import numpy as np

from kibitz.vision.base.drawing import SURE, UNSURE, draw_label, draw_outline
from kibitz.vision.base.geometry import Array
from kibitz.vision.mirror.discs import RAYS
from kibitz.vision.mirror.mesh import UNIT_SQUARE
from kibitz.vision.mirror.reading import MirrorReading
from kibitz.vision.photo import Image

LABELS = {"g": "G", "b": "B"}
SPOT_RADIUS = 0.8  # squares


def drawn(frame: Image, reading: MirrorReading, spot: Array | None) -> Image:
    picture, pose = frame.copy(), reading.last_pose
    if reading.corners is None or pose is None:
        return picture
    pixels = pose.mesh.pixels
    for middles, row in zip(pose.middles, reading.squares, strict=True):
        for middle, square in zip(middles, row, strict=True):
            draw_outline(picture, pixels(middle + 0.94 * (UNIT_SQUARE - 0.5)), UNSURE if len(square) > 1 else SURE)
            if square != ".":
                draw_label(picture, LABELS.get(square, "?"), pixels(middle))
    draw_label(picture, "a1", pixels(np.array([0.0, pose.size[1]])))
    if spot is not None:
        draw_outline(picture, pixels(spot + SPOT_RADIUS * RAYS), SURE if reading.seal or reading.spot_clear else UNSURE)
        if reading.seal:
            draw_label(picture, reading.seal, pixels(spot + np.array([0, SPOT_RADIUS])))
    return picture
