"""Finds what reaches over the card's edge into its field. A pale finger has the paper's colour, but its own outline."""

from __future__ import annotations

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array, size_of
from kibitz.vision.base.sampling import halved
from kibitz.vision.photo import Image
from kibitz.vision.reflection.layout import Layout
from kibitz.vision.reflection.view import MARGIN, Box, widened

OUTLINE_STEP = 0.06  # of the brightest channel, within 6 px; a soft shadow and a finger's own shading change less
NOISE = 3  # grey levels by which a plain surface varies there
NARROWEST = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (7, 7))  # at half size; less is a gap in an outline
SHADED_RIM = 3  # px at half size along a finger's sides, which count as its outline
MOST_OF_FIELD = 0.3  # more is the paper itself, on a table of its colour
MOST_OF_TABLE = 0.3  # of the table around the card; more is the table itself


def reaching_in(plain: Image, layout: Layout) -> Array:
    """Marks each even surface in the view that runs from the table into the field, and is neither of them."""
    small = halved(plain)
    square = np.ones((3, 3), np.uint8)
    steps, levels = (_brightest(one) for one in (cv2.morphologyEx(small, cv2.MORPH_GRADIENT, square), small))
    even = (steps < np.float32(OUTLINE_STEP) * levels + NOISE).view(np.uint8)
    count, surfaces = cv2.connectedComponents(cv2.morphologyEx(even, cv2.MORPH_OPEN, NARROWEST), connectivity=4)

    def areas(box: Box) -> Array:
        within = Box(box.left / 2, box.top / 2, box.right / 2, box.bottom / 2).slices
        return np.bincount(surfaces[within].ravel(), minlength=count)

    in_field, on_table = areas(layout.field), areas(layout.card.inset(-MARGIN)) - areas(layout.card.inset(-MARGIN / 3))
    crosses_edge = (in_field > 0) & (on_table > 0) & (np.arange(count) > 0)
    is_finger = crosses_edge & (in_field < MOST_OF_FIELD * in_field.sum()) & (on_table < MOST_OF_TABLE * on_table.sum())
    marks = widened(is_finger.view(np.uint8)[surfaces], SHADED_RIM)
    return cv2.resize(marks, size_of(plain), interpolation=cv2.INTER_NEAREST) > 0


def _brightest(picture: Image) -> Image:
    blue, green, red = cv2.split(picture)
    return cv2.max(cv2.max(blue, green), red)
