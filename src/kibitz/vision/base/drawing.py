"""Marks what was found on a picture, with pen and letters that suit its size."""

from __future__ import annotations

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array
from kibitz.vision.photo import Image

Colour = tuple[int, int, int]  # blue, green, red

SURE: Colour = (90, 220, 60)
UNSURE: Colour = (0, 170, 255)
BLACK: Colour = (0, 0, 0)
WHITE: Colour = (255, 255, 255)
PENS_ACROSS = 700  # pen widths along the picture's longer side
FONT = cv2.FONT_HERSHEY_SIMPLEX


def draw_outline(picture: Image, points: Array, colour: Colour) -> None:
    cv2.polylines(picture, [np.round(points).astype(np.int32)], True, colour, _pen(picture) + 1, cv2.LINE_AA)


def draw_label(picture: Image, text: str, centre: Array) -> None:
    """White on black, so that it can be read on any print."""
    pen, size = _pen(picture), max(0.35, max(picture.shape) / PENS_ACROSS / 4)
    width, height = cv2.getTextSize(text, FONT, size, pen)[0]
    left, bottom = round(float(centre[0]) - width / 2), round(float(centre[1]) + height / 2)
    cv2.rectangle(picture, (left - 2, bottom + 4), (left + width + 2, bottom - height - 2), BLACK, cv2.FILLED)
    cv2.putText(picture, text, (left, bottom), FONT, size, WHITE, pen, cv2.LINE_AA)


def _pen(picture: Image) -> int:
    return max(1, round(max(picture.shape) / PENS_ACROSS))
