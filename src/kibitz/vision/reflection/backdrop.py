"""Tells what an edition prints behind its spheres, be it bare paper or a picture, from whatever else is there."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from kibitz.rules.reflection.card import Colour
from kibitz.vision.base.geometry import Array, grid, lengths
from kibitz.vision.photo import Image
from kibitz.vision.reflection.colours import SHEENS, Palette, tone
from kibitz.vision.reflection.layout import Placed

STRIDE = 3  # px between the points that are looked at
STEP = np.array([0.12, 0.04, 0.04], np.float32)  # of each part of a tone: colours within a step count as one
RARE = 0.001  # of a field; a rarer colour is the blur between two others
# Lamps differ from warm to cool far more than from green to magenta.
TINT = np.array([0.12, 0.08], np.float32)  # the change of each that a colour shows under mixed lamps
SHADOW_TINT = np.array([0.3, 0.1], np.float32)  # more for each unit of log brightness: another lamp lights a shadow
DEEPEST_SHADOW = 1.1  # log brightness
BRIGHTEST = 0.35  # log brightness that uneven light adds
LIKE_INK = 0.25  # change of tone within which a colour may be a sphere's
WHITE_CELLS = 8  # across the field, for each of which the light is worked out


def field_colours(placed: Placed, plain: Image) -> Array:
    """[y, x] at every few pixels of the field, white being 1."""
    field = placed.layout.field
    colours = plain[field.slices][::STRIDE, ::STRIDE]
    whites = placed.white_at(grid(*np.linspace(field.corners[0], field.corners[2], WHITE_CELLS).T))
    # A shadow on a number does not make the paper beside it any lighter.
    whites *= np.maximum(placed.white.sum() / whites.sum(axis=-1, keepdims=True), 1)
    return np.asarray(colours / cv2.resize(whites, colours.shape[1::-1]))


class Backdrop:
    """Knows its colours and not their places, since each card may have a picture of its own."""

    def __init__(self, fields: Sequence[Array], rare: float = RARE) -> None:
        """`fields` hold colours of cards between their spheres."""
        common = []
        for colours in fields:
            _, firsts, counts = np.unique(_cells(tone(colours)), return_index=True, return_counts=True)
            common.append(colours[firsts[counts >= min(rare * len(colours), counts.max())]])
        self._common = np.vstack(common)
        self._own = tone(self._common)
        under_sheens = tone(np.hypot(self._common[:, None], SHEENS[:3, None]).reshape(-1, 3))
        self._tones = under_sheens[np.unique(_cells(under_sheens), return_index=True)[1]].astype(np.float32)

    def with_more(self, fields: Sequence[Array]) -> Backdrop:
        return Backdrop([self._common, Backdrop(fields)._common], rare=0)

    def is_outshone(self, colours: Array) -> Array:
        return np.asarray(tone(colours)[..., 0] > self._own[:, 0].max())

    def has_among(self, palette: Palette[Colour]) -> list[Array]:
        """Those of the palette's colours that the backdrop has too."""
        return [ink for ink in palette.colours.values() if lengths(self._own - tone(ink)).min() < LIKE_INK]

    def strangeness(self, colours: Array) -> Array:
        """Above 1 for a colour that the backdrop has in no light."""
        seen = tone(colours).reshape(-1, 3).astype(np.float32)
        _, firsts, cell = np.unique(_cells(seen), return_index=True, return_inverse=True)
        lighter, warmer, pinker = seen[firsts].T[:, :, None] - self._tones.T[:, None]  # [seen, own]
        leeway = TINT[:, None, None] + SHADOW_TINT[:, None, None] * np.abs(lighter)
        tint = (warmer / leeway[0]) ** 2 + (pinker / leeway[1]) ** 2
        shade = np.maximum(lighter / BRIGHTEST, -lighter / DEEPEST_SHADOW) ** 2
        return np.asarray(np.sqrt(np.maximum(tint, shade).min(axis=1))[cell].reshape(colours.shape[:-1]))


def _cells(tones: Array) -> Array:
    return np.asarray(np.round(tones / STEP) @ np.array([2**16, 2**8, 1], np.float32))
