"""Colour in logarithms, and the light that turns a known picture into what the camera sees."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array, size_of
from kibitz.vision.base.sampling import resized
from kibitz.vision.photo import Image

NOISE_LEVELS = 12  # grey levels added before the logarithm, which would otherwise blow up the noise in black
BURNT_LEVEL = 251  # grey levels; JPEG leaves a clipped white a little below 255
DARK_LEVEL = 20  # grey level of a frame's brightest parts, below which nothing would be made out
MANY_VALUES = 1000  # from which OpenCV's logarithm, four times as fast as numpy's, is worth its call

CELLS = 32  # along the picture's mean side: the light is fitted to a picture of that size
BRIGHTNESS_REACH = 7  # cells over which brightness and sheen are taken to be even
TINT_REACH = 17  # the same for the lamps' colour; wider, so that a coloured thing does not pass for a lamp
CONTRAST_RANGE = (0.4, 1.5)  # of the picture's own: what a sheen or another camera's tone curve leaves of it
FAINT_PRINT = 0.05  # of the brightness; where the picture varies less, its contrast is taken to be as elsewhere
MISFIT = (0.25, 0.12, 0.08)  # in tone, round by round: a cell that is off by this much counts a quarter

# From blue, green and red to brightness, warm against cool, and magenta against green.
_TO_TONES = (np.array([(1, 1, 1), (-1, 0, 1), (1, -2, 1)]) / [[3], [np.sqrt(2)], [np.sqrt(6)]]).astype(np.float32)
_LOG_LEVELS = np.log(np.arange(256, dtype=np.float32) + NOISE_LEVELS)
_MEAN = np.full((1, 3), 1 / 3, np.float32)


def log_levels(levels: Array) -> Array:
    """In logarithms a shadow shifts the levels and keeps the contrast."""
    if levels.dtype == np.uint8 and levels.ndim in (2, 3) and levels.size:
        return cv2.LUT(levels, _LOG_LEVELS).reshape(levels.shape)
    if levels.dtype == np.float32 and levels.ndim in (2, 3) and levels.size >= MANY_VALUES:
        rows = cv2.threshold(levels.reshape(len(levels), -1), 0, 0, cv2.THRESH_TOZERO)[1]
        rows += NOISE_LEVELS
        return cv2.log(rows, rows).reshape(levels.shape)
    return np.asarray(np.log(np.maximum(levels, 0, dtype=np.float32) + np.float32(NOISE_LEVELS)))


def tones(logs: Array) -> Array:
    """Log colours as (brightness, warm against cool, magenta against green). A shadow changes little but the first."""
    is_picture = logs.ndim == 3 and logs.size and logs.dtype == np.float32
    return cv2.transform(logs, _TO_TONES) if is_picture else np.asarray(logs @ _TO_TONES.T)


def brightness(picture: Image) -> Array:
    return cv2.transform(picture, _MEAN)


def too_dark(frame: Image) -> bool:
    return bool((frame[::16, ::16] >= DARK_LEVEL).mean() < 0.01)


def evened(picture: Image, reach: int) -> Image:
    """The picture's detail in grey with the light taken out, for finding and following it."""
    logs = log_levels(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY))
    detail = logs - cv2.blur(logs, (reach | 1,) * 2)
    spread = cv2.blur(np.abs(detail), (2 * reach + 1,) * 2) + FAINT_PRINT / 2
    return cv2.convertScaleAbs(cv2.max(detail / spread, -3), alpha=40, beta=128)


@dataclass(frozen=True)
class Light:
    """What is seen is the picture times `gain`, plus `veil`. All arrays are [y, x] over a coarse grid of cells."""

    gain: Array  # for blue, green and red
    veil: Array  # likewise, in grey levels: a reflection, or where negative a steeper tone curve
    contrast: Array  # the share of the picture's contrast that is left

    def shining_on(self, picture: Image) -> Array:
        size = size_of(picture)
        return np.asarray(picture * cv2.resize(self.gain, size) + cv2.resize(self.veil, size))

    def removed_from(self, seen: Image) -> Array:
        """What was seen, as it would have looked in the picture's own light."""
        size = size_of(seen)
        return np.asarray((seen - cv2.resize(self.veil, size)) / cv2.resize(self.gain, size))


def fit_light(picture: Image, seen: Image, usable: Array | None = None) -> Light:
    """Both have one size. What does not fit, such as a hand, is left out, and so is what `usable` has as 0."""
    width, height = size_of(picture)
    step = np.sqrt(width * height) / CELLS
    cells = max(1, round(width / step)), max(1, round(height / step))
    known, found = (resized(one, cells).astype(np.float32) + 1 for one in (picture, seen))
    allowed = np.ones(cells[::-1], np.float32) if usable is None else resized(usable.astype(np.float32), cells)

    found_tones = tones(log_levels(found))
    misfit = found_tones - tones(log_levels(known))
    judged = misfit[allowed >= allowed.max() / 2]
    misfit -= np.sort(judged, axis=0)[len(judged) // 2]
    misfit[..., 0] /= 3  # at first brightness says little: a shadow may lie on half of the picture
    for limit in MISFIT:
        trust = allowed / (1 + _squared(misfit) / limit**2) ** 2
        light = _fitted(known, found, trust + 1e-4)
        misfit = found_tones - tones(log_levels(known * light.gain + light.veil))
        misfit[..., 0] /= 1.5
    return light


def _squared(vectors: Array) -> Array:
    return np.asarray(3 * brightness(vectors * vectors))


def _around(values: Array, reach: int) -> Array:
    """A bell-shaped mean, from two box filters."""
    box = (reach * 3 // 4 | 1,) * 2
    return cv2.blur(cv2.blur(values, box), box)


def _fitted(known: Array, found: Array, trust: Array) -> Light:
    """Least squares around each cell: a straight line for the brightness, and then a factor for each channel."""
    x, y = brightness(known), brightness(found)
    weight = _around(trust, BRIGHTNESS_REACH)
    mean_x, mean_y, mean_xx, mean_xy = (
        _around(trust * term, BRIGHTNESS_REACH) / weight for term in (x, y, x * x, x * y)
    )
    variance = np.maximum(mean_xx / mean_x**2 - 1, 0)  # both in shares of the mean, so that shadows drop out
    covariance = mean_xy / (mean_x * mean_y) - 1
    prior = FAINT_PRINT**2
    usual = (float((weight * covariance).mean()) + prior / 100) / (float((weight * variance).mean()) + prior / 100)
    contrast = np.clip((covariance + 2 * prior * usual) / (variance + 2 * prior), *CONTRAST_RANGE)
    gain, veil = cv2.merge([contrast * mean_y / mean_x] * 3), cv2.merge([(1 - contrast) * mean_y] * 3)
    by_channel = cv2.merge([trust] * 3)
    expected = np.maximum(known * gain + veil, 1)
    tint = _around(by_channel * found, TINT_REACH) / _around(by_channel * expected, TINT_REACH)
    return Light(gain * tint, veil * tint, contrast)
