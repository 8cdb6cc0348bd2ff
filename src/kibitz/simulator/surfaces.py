"""Table tops: wood, felt, a checked cloth and stone."""

from __future__ import annotations

from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from kibitz.simulator.paint import Colour, mottle, rgb, varied
from kibitz.vision.photo import Image

TILE_PX = 1024
TILE_MM = 640.0
COLOURS = {
    "wood": ("b98a55", "6b4430", "d2b483", "8c5a36", "3d2b22"),
    "felt": ("2f6b48", "35507a", "8d9096", "7a2b35", "2b2c30"),
    "checks": ("b8353a", "3a5fa0", "4c8a52", "d0a53c"),
    "stone": ("e6e3dc", "b9b5ac", "4a4b50", "d9cdb5"),
}


@dataclass(frozen=True)
class Surface:
    kind: str
    colour: Colour
    turn: float  # degrees between the grain and the picture's edge
    seed: int

    def tile(self) -> Image:
        """A square of TILE_MM, which is repeated by mirroring."""
        shade = self._noise(400, 400) * 0.012
        if self.kind == "wood":
            shade += self._noise(8, 260) * 0.035 + self._noise(5, 30) * 0.04
            shade[110::215] -= 0.4  # the joints between planks
        elif self.kind == "stone":
            shade += self._noise(24, 24) * 0.02 - 0.16 * np.exp(-60 * (self._noise(6, 9) + shade * 4) ** 2)
        else:
            shade += self._noise(600, 600) * 0.03 + self._noise(7, 7) * 0.02
        dye = np.ones_like(shade)
        if self.kind == "checks":
            stripes = (np.arange(TILE_PX) // (32 << self.seed % 2) % 2).astype(np.float32)
            dye = (stripes + stripes[:, None]) / 2
        return cv2.merge([cv2.convertScaleAbs((230 + (part - 230) * dye) * (1 + shade)) for part in self.colour])

    def _noise(self, across: int, down: int) -> Image:
        return mottle(self.seed + across, (TILE_PX, TILE_PX), (across, down))


OAK = Surface("wood", rgb("a87b4f"), turn=2, seed=0)


def random_surface(rng: Random) -> Surface:
    [kind] = rng.choices(list(COLOURS), weights=(5, 2, 1, 2))
    return Surface(kind, varied(rgb(rng.choice(COLOURS[kind])), rng), rng.uniform(-90, 90), rng.randrange(1000))
