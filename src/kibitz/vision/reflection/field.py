"""Tells the field's bare paper, in light or in shadow, from whatever else is there."""

from __future__ import annotations

from functools import lru_cache

import cv2
import numpy as np

from kibitz.vision.photo import Image
from kibitz.vision.quantiles import nearest_rank
from kibitz.vision.reflection.circles import Circle
from kibitz.vision.reflection.colours import tone
from kibitz.vision.reflection.view import Array, Box

STRIDE = 3  # px between the points that are compared with the paper
# Lamps differ from warm to cool far more than from green to magenta.
TINT = np.array([0.13, 0.08], np.float32)  # the change of each that paper shows under mixed lamps
SHADOW_TINT = np.array([0.3, 0.1], np.float32)  # more for each unit of log brightness: another lamp lights a shadow
DEEPEST_SHADOW = 1.1  # log brightness below the paper
BRIGHTEST_PAPER = 0.3  # log brightness above the paper's lit parts
LIT = 0.85  # share of the paper that is darker than its lit parts
NOISE_GAIN = 4  # times the usual change of tint over a sphere's radius: dark paper in dim light is blotchy
OUTLIER = 0.06  # change of tone at which a point stops counting as paper in the fit


def strangeness(field: Box, plain: Image, white: Array, circles: list[Circle]) -> Array:
    """A map of the view: above 1 where the field shows something that paper does not. `circles` may be spheres."""
    doubtful = np.zeros(plain.shape[:2], np.uint8)
    for circle in circles:
        circle.paint(doubtful, 2)
    rows, columns = field.slices
    height, width = plain[rows, columns].shape[:2]
    size = (width // STRIDE, height // STRIDE)
    tones = tone(cv2.resize(plain[rows, columns], size, interpolation=cv2.INTER_LINEAR) / white)
    free = cv2.resize(doubtful[rows, columns], size, interpolation=cv2.INTER_NEAREST) == 0
    gap = tones - _paper(tones, free)
    usual = gap[::2, ::2][free[::2, ::2]]
    brightness = gap[..., 0] - nearest_rank(usual[:, 0], LIT)
    lighter = np.minimum(brightness, tones[..., 0] - nearest_rank(tones[::2, ::2, 0][free[::2, ::2]], LIT))
    leeway = np.maximum(TINT, NOISE_GAIN * nearest_rank(np.abs(np.diff(gap[::4, ::4, 1:], axis=1)).reshape(-1, 2)))
    warm, green = (gap[..., 1 + n] / (leeway[n] + SHADOW_TINT[n] * np.abs(brightness)) for n in range(2))
    strange = np.maximum(
        cv2.magnitude(warm, green), np.maximum(lighter / BRIGHTEST_PAPER, -brightness / DEEPEST_SHADOW)
    )
    whole = np.zeros(plain.shape[:2], np.float32)
    whole[rows, columns] = cv2.resize(strange, (width, height))
    return whole


def _paper(tones: Array, free: Array) -> Array:
    """The smooth surface that most of the free points lie on."""
    terms = _terms(*free.shape)
    points = np.flatnonzero(free)[::11]
    known, values = terms[points], tones.reshape(-1, 3)[points]
    gap = values - nearest_rank(values)
    for _ in range(3):
        weighted = known.T / (1 + (gap**2 @ (0.1, 1, 1)) / OUTLIER**2) ** 2
        surface = np.linalg.solve(weighted @ known + 1e-6 * np.eye(6), weighted @ values).astype(np.float32)
        gap = values - known @ surface
    return np.asarray(terms @ surface).reshape(tones.shape)


@lru_cache(maxsize=2)
def _terms(height: int, width: int) -> Array:
    y, x = (part.ravel() for part in np.mgrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j])
    return np.stack([np.ones_like(x), x, y, x * x, x * y, y * y], axis=-1).astype(np.float32)
