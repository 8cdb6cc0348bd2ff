"""Draws a reading onto its frame, for the teaching trial and `kibitz read --draw`."""

from __future__ import annotations

import cv2
import numpy as np

from kibitz.vision.mirror.lattice import grid
from kibitz.vision.mirror.reading import MirrorReading
from kibitz.vision.photo import Image

LINES, INK = (80, 255, 80), (0, 0, 0)  # BGR
MARKS = {"g": ("G", (40, 200, 255)), "b": ("B", (255, 170, 90))}
DOUBT = ("?", (255, 110, 255))
PLAIN = (255, 255, 255)


def drawn(frame: Image, reading: MirrorReading, spot: Image | None) -> Image:
    picture, pose = frame.copy(), reading.last_pose
    if reading.corners is None or pose is None:
        return picture
    thickness, scale = max(1, round(pose.pitch / 45)), pose.pitch / 100

    def label(place: Image, text: str, colour: tuple[int, int, int]) -> None:
        (width, height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, scale, thickness)
        x, y = (pose.lattice.pixels(place[None])[0] - (width / 2, -height / 2)).astype(int).tolist()
        pad = 3 * thickness
        cv2.rectangle(picture, (x - pad, y - height - pad), (x + width + pad, y + pad), colour, -1)
        cv2.putText(picture, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, scale, INK, thickness, cv2.LINE_AA)

    nodes = pose.lattice.pixels(grid(np.arange(pose.size[0] + 1), np.arange(pose.size[1] + 1))).astype(np.int32)
    cv2.polylines(picture, [*nodes, *nodes.swapaxes(0, 1).copy()], False, LINES, thickness, cv2.LINE_AA)
    for places, row in zip(pose.middles, reading.squares, strict=True):
        for place, square in zip(places, row, strict=True):
            if square != ".":
                label(place, *MARKS.get(square, DOUBT))
    label(np.array([0, pose.size[1]], float), "a1", PLAIN)
    if spot is not None:
        centre = pose.lattice.pixels(spot[None])[0].astype(int).tolist()
        cv2.circle(picture, centre, round(0.8 * pose.pitch), LINES, thickness, cv2.LINE_AA)
        if reading.seal:
            label(spot + np.array([0, 0.8]), reading.seal, PLAIN)
    return picture
