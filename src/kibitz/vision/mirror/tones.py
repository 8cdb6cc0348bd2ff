"""The view's colours with the light divided out, as the board's own light squares show it.

A tone is (brightness, yellowness, redness) in logarithms, so a shadow changes little but the first. The light
squares have the tone (0, 0, 0).
"""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from kibitz.vision.mirror.pose import SQUARE_PX, by_square, over_view
from kibitz.vision.photo import Image

FLOOR = 0.08  # of a light square's level, added before the logarithm: black has no colour to speak of
NOISE_LEVELS = 6  # grey levels added as well, for a dim picture
CORNER_PX = (3, 4, SQUARE_PX - 5, SQUARE_PX - 4)  # rows and columns at which a piece leaves its square bare
SHADE = (-0.7, 0.1)  # brightness that a shadow or a spot of light adds to a bare square
FACETS = (-0.5, 0.3)  # brightness that a piece's surfaces get from facing away from the lamp or towards it
BRIGHTNESS_WEIGHT = 0.1  # against colour, within those ranges
BEYOND_WEIGHT = 0.5  # and beyond them

_AXES = np.array([[0.2, 0.5, 0.3], [-1, 1, 0], [0, -1, 1]], np.float32)


def tones(pixels: Image, white: Image) -> Image:
    """`white` is a light square's colour there; both are BGR."""
    ratio = (pixels.astype(np.float32) + NOISE_LEVELS) / (white.astype(np.float32) + NOISE_LEVELS)
    return cv2.transform(cv2.log((ratio + FLOOR) / (1 + FLOOR)), _AXES)


def colour_of(tone: Image, white: Image) -> str:
    """As #rrggbb."""
    ratio = np.exp(np.linalg.solve(_AXES, tone)) * (1 + FLOOR) - FLOOR
    levels = np.clip(ratio * (white + NOISE_LEVELS) - NOISE_LEVELS, 0, 255).round().astype(np.uint8)
    return f"#{levels[::-1].tobytes().hex()}"


def unlikeness(difference: Image, allowed: tuple[float, float]) -> Image:
    """How far apart two tones are, given that the first may be darker or brighter by `allowed`."""
    brightness, yellow, red = np.moveaxis(difference, -1, 0)
    beyond = brightness - np.clip(brightness, *allowed)
    return np.asarray(
        np.sqrt((BRIGHTNESS_WEIGHT * brightness) ** 2 + (BEYOND_WEIGHT * beyond) ** 2 + yellow**2 + red**2)
    )


def corners_of(squares: Image) -> Image:
    """[y, x]: a few pixels from each corner of that square."""
    return squares[:, :, CORNER_PX][:, :, :, CORNER_PX].reshape(*squares.shape[:2], -1, 3)


@dataclass(frozen=True)
class Surface:
    """The board as one frame shows it."""

    light: Image  # [y, x]: whether that is a light square
    white: Image  # [y, x]: BGR of a light square there
    bare: Image  # [y, x]: the square's tone if nothing stood on it
    contrast: Image  # [y, x]: by how much light squares are brighter than dark ones there
    tones: Image  # of the view

    @classmethod
    def of(cls, view: Image, light: Image) -> Surface:
        view = cv2.medianBlur(view, 3)
        ranks, files = light.shape
        corners = corners_of(by_square(view))
        around = np.pad(corners, ((1, 1), (1, 1), (0, 0), (0, 0)), mode="reflect")

        def usual(*steps: tuple[int, int]) -> Image:
            samples = [around[1 + dy : 1 + dy + ranks, 1 + dx : 1 + dx + files] for dx, dy in steps]
            return np.asarray(np.median(np.concatenate(samples, axis=2), axis=2), np.float32)

        own = usual((0, 0), (0, 0), (-1, -1), (-1, 1), (1, -1), (1, 1))
        other = usual((-1, 0), (1, 0), (0, -1), (0, 1))
        white, black = np.where(light[..., None], own, other), np.where(light[..., None], other, own)
        return cls(light, white, tones(own, white), -tones(black, white)[..., 0], tones(view, over_view(white)))
