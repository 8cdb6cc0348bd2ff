"""What a camera, and the straightening of its photo, make of the light."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array, grid
from kibitz.vision.mirror.pose import MARGIN_PX, SQUARES
from kibitz.vision.photo import Image
from training import VIEW_PX
from training.chance import GAMMA, Chance, blurred, linear

_PIXELS = grid(*[np.arange(VIEW_PX)] * 2).astype(np.float32)


@dataclass(frozen=True)
class Camera:
    """What stays from photo to photo. A phone's are steep, sharp and clean, and a webcam's flat and soft."""

    steepness: float  # of its tone curve, against a plain gamma
    saturation: float  # that it adds
    blur: float  # in pixels
    sharpening: float
    noise: float  # in grey levels
    rounds_highlights: bool

    def photographed(self, chance: Chance, light: Array, harshness: float) -> Image:
        """A `harshness` of 0 is a fair photo, and of 1 any."""
        exposure = chance.uniform(0.35, 0.95) / (np.quantile(light[SQUARES][::5, ::5], 0.85) + 0.1)
        if chance.maybe(0.3 * harshness):
            exposure *= chance.choice((chance.log_uniform(0.025, 0.5), chance.uniform(1.2, 2.3)))
        saturation = self.saturation + chance.gauss(0, 0.03 + 0.15 * harshness)
        mixing = np.eye(3) + (np.eye(3) - 1 / 3) * saturation + 0.02 * harshness * chance.normal(3, 3)
        light = cv2.transform(light, mixing * chance.tint(0.08 + 0.22 * harshness)[:, None] * exposure)
        light = blurred(light, chance.uniform(0.8, 1.8) if chance.maybe(0.15 * harshness) else self.blur)
        curve = self.steepness * np.exp(chance.gauss(0, 0.04 + 0.14 * harshness)) / GAMMA
        levels = cv2.pow(cv2.max(light, 1e-6), curve) * np.float32(255 * 0.5 ** (1 / GAMMA - curve))
        if chance.maybe(0.3 * harshness):
            levels = _veiled(chance, levels)
        if self.rounds_highlights:
            levels = np.minimum(levels, 200) + 56 * np.tanh(np.maximum(levels - 200, 0) / 56)
        levels = cv2.addWeighted(levels, 1 + self.sharpening, blurred(levels, 1.2), -self.sharpening, 0)
        speckle = chance.normal(VIEW_PX, VIEW_PX, 1) + 0.6 * cv2.resize(chance.normal(64, 64, 3), (VIEW_PX,) * 2)
        levels += self.noise * chance.log_uniform(0.7, 1.4 + 1.5 * harshness) * speckle
        photo = cv2.convertScaleAbs(cv2.max(levels, 0))
        if chance.maybe(0.15):
            _, jpeg = cv2.imencode(".jpg", photo, [cv2.IMWRITE_JPEG_QUALITY, chance.randint(70, 95)])
            photo = cv2.imdecode(jpeg, cv2.IMREAD_COLOR)
        return _a_little_off(chance, photo)


def random_camera(chance: Chance) -> Camera:
    return Camera(
        steepness=chance.triangular(0.85, 1.7, 1.1),
        saturation=chance.gauss(0, 0.15),
        blur=chance.log_uniform(0.25, 1.0),
        sharpening=chance.choice((0, 0, 1)) * chance.uniform(0.2, 0.9),
        noise=chance.log_uniform(0.2, 2.2),
        rounds_highlights=chance.maybe(0.45),
    )


def _veiled(chance: Chance, levels: Array) -> Array:
    """By a smeared lens, a reflection in a cover, or a sensor that sees infrared."""
    streaks = np.clip(0.5 + 0.3 * chance.blotches(chance.randint(2, 18), chance.randint(2, 12)), 0, 1.1) ** 2
    veil = chance.log_uniform(0.02, 0.13) * streaks[..., None] if chance.maybe(0.6) else chance.log_uniform(0.003, 0.04)
    return np.asarray(255 * cv2.pow(linear(levels) + veil * chance.tint(0.15), 1 / GAMMA))


def cut_off(chance: Chance, view: Image) -> Array:
    """Ends the photo within the margin, whose last pixels then go on. Gives the mask of the maps that it holds."""
    known = np.ones((VIEW_PX, VIEW_PX), bool)
    for turn in range(4):
        if chance.maybe(0.5):
            depth = chance.randint(1, MARGIN_PX + 3)
            np.rot90(view, turn)[:depth], np.rot90(known, turn)[:depth] = np.rot90(view, turn)[depth], False
    return known[::2, ::2]


def _a_little_off(chance: Chance, photo: Image) -> Image:
    """No pose is exact."""
    cells = chance.randint(2, 6)
    slips = np.dstack([chance.blotches(cells) + chance.gauss(0, 0.7) for _ in "xy"]) * chance.log_uniform(0.06, 0.7)
    return cv2.remap(photo, _PIXELS + slips, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
