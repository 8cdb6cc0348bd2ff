"""What the room's light and the camera's sensor do to a picture."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from kibitz.simulator.optics import Optics
from kibitz.simulator.paint import Colour, mottle, rotated
from kibitz.vision.photo import Image, Point

UNIT_GAIN = 200  # the byte that stands for a gain of 1
COARSE = 6  # light varies slowly, so it is worked out for every so many pixels
MATT_GLARE = 0.45  # the share of a print's glare that the table and the pieces show
NOISE_TILE_PX = 384


@dataclass(frozen=True)
class ShadowEdge:
    """The border of a shadow that something out of view throws across the table."""

    bearing: float  # degrees: where the dark side is
    offset: float  # picture heights from the middle
    depth: float  # the share of the brightness that it takes
    width: float  # picture heights


@dataclass(frozen=True)
class Glare:
    at: Point
    radius: float  # mm
    strength: float  # 1 washes the middle out to white
    roughness: float = 0  # the spread of its strength over a varnish with pores and creases


@dataclass(frozen=True)
class Light:
    gain: Colour = (0.96, 0.98, 1.0)  # the lamp's colour and the exposure together, in picture values
    slant: Point = (0.3, 0.35)  # mm that a shadow moves for each mm of height
    shadow: float = 0.3  # the share of the brightness that a shadow takes
    slope: Point = (0.04, -0.04)  # the change of brightness over one picture height
    vignette: float = 0.15  # the share of the brightness that the corners lose
    edge: ShadowEdge | None = None
    glare: Glare | None = None
    softness: float = 1  # times the usual blur of a shadow
    room_shadow: float = 0  # the share of the brightness that the room's light loses close round a thing
    shadow_warmth: float = 0  # the share of a shadow that red is spared, as by light from the wood all round

    def shine(self, colours: Image, glossy: Image, optics: Optics) -> Image:
        lit = cv2.multiply(colours, _gains(self, optics.size), scale=1 / UNIT_GAIN)
        if self.glare:
            _add_glare(lit, glossy, self.glare, optics)
        return lit


@lru_cache(maxsize=1)
def _gains(light: Light, size: tuple[int, int]) -> Image:
    aspect = size[0] / size[1]
    x = np.linspace(-aspect / 2, aspect / 2, size[0] // COARSE, dtype=np.float32)
    y = np.linspace(-0.5, 0.5, size[1] // COARSE, dtype=np.float32)[:, None]
    level = (1 + light.slope[0] * x + light.slope[1] * y) * (1 - light.vignette * 4 * (x**2 + y**2) / (aspect**2 + 1))
    if edge := light.edge:
        dark = rotated((1, 0), edge.bearing)
        level *= 1 - edge.depth * (1 + np.tanh((x * dark[0] + y * dark[1] - edge.offset) / edge.width)) / 2
    coarse: Image = cv2.merge([cv2.convertScaleAbs(level, alpha=UNIT_GAIN * gain) for gain in light.gain])
    return cv2.resize(coarse, size)


def _add_glare(lit: Image, glossy: Image, glare: Glare, optics: Optics) -> None:
    centre, radius = optics.pinhole(glare.at), glare.radius * optics.px_per_mm
    left, top = np.clip(centre - 3 * radius, 0, np.subtract(optics.size, 1)).astype(int)
    right, bottom = np.clip(centre + 3 * radius, (left + 1, top + 1), optics.size).astype(int)
    across = np.exp(-(((np.arange(left, right) - centre[0]) / radius) ** 2) / 2).astype(np.float32)
    down = np.exp(-(((np.arange(top, bottom) - centre[1]) / radius) ** 2) / 2).astype(np.float32)
    veil = np.outer(down, across * (255 * glare.strength))
    if glare.roughness:
        pores = sum(mottle(cells, veil.shape[::-1], (cells, cells * 3 // 2)) for cells in (24, 110))
        veil *= 1 + glare.roughness * pores * (glossy[top:bottom, left:right] > 0)
    veil[glossy[top:bottom, left:right] == 0] *= MATT_GLARE
    patch = lit[top:bottom, left:right]
    # Light adds up before the camera's gamma, which is close to a square root.
    patch[:] = cv2.convertScaleAbs(cv2.magnitude(patch.astype(np.float32), cv2.merge([veil] * 3)))


@dataclass(frozen=True)
class Sensor:
    blur: float = 0.6  # pixels
    noise: float = 1.5  # picture values
    quality: int = 90  # of the JPEG
    curve: float = 1  # the power that the camera's own processing raises its values to
    haze: float = 0  # the most light that a streaky veil adds, as a share of white

    def record(self, image: Image, shot: int) -> Image:
        """Each `shot` has its own noise."""
        height, width = image.shape[:2]
        if self.haze:
            streaks = self.haze * np.clip(0.5 + 0.3 * mottle(shot, (width, height), (20, 8)), 0, 1) ** 2
            image = cv2.convertScaleAbs(cv2.magnitude(image.astype(np.float32), cv2.merge([255 * streaks**0.5] * 3)))
        if self.curve != 1:
            image = cv2.LUT(image, np.rint(255 * np.linspace(0, 1, 256) ** self.curve).astype(np.uint8))
        tile = np.random.default_rng(shot).standard_normal((NOISE_TILE_PX, NOISE_TILE_PX, 3), np.float32)
        grain = np.rint(tile * self.noise).astype(np.int8)
        noise = cv2.repeat(grain, height // NOISE_TILE_PX + 1, width // NOISE_TILE_PX + 1)[:height, :width]
        return cv2.add(cv2.GaussianBlur(image, (0, 0), self.blur), noise, dtype=cv2.CV_8U)
