"""Colours with the light divided out, as the board's own light squares show it.

A tone is (brightness, yellowness, redness) in logarithms, so a shadow changes little but the first. The light
squares have the tone (0, 0, 0). In an array of tones, these three are the first axis.
"""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from kibitz.vision.mirror.pose import SQUARE_PX, by_square
from kibitz.vision.photo import Image
from kibitz.vision.quantiles import ranked

FLOOR = 0.08  # of a light square's level, added before the logarithm: black has no colour to speak of
NOISE_LEVELS = 6  # grey levels added as well, for a dim picture
GLOSS_FLOOR = 0.2  # of a light square's level; any sheen doubles a black square's, and hides nothing
BURNT_LEVEL = 251  # grey levels; JPEG leaves a clipped white a little below 255
CORNER_PX = (3, 4, SQUARE_PX - 5, SQUARE_PX - 4)  # rows and columns at which a piece leaves its square bare
MAX_LIGHT_TINT = 0.22  # in tone; how far a second lamp or a window tints one part of the board
SHADE = (-0.7, 0.1)  # brightness that a shadow or a spot of light adds to a bare square
FACETS = (-0.5, 0.3)  # brightness that a piece's surfaces get from facing away from the lamp or towards it
BRIGHTNESS_WEIGHT = 0.1  # against colour, within those ranges
BEYOND_WEIGHT = 0.5  # and beyond them

_AXES = np.array([[0.2, 0.5, 0.3], [-1, 1, 0], [0, -1, 1]], np.float32)


def tones(levels: Image, white: Image) -> Image:
    """`white` is a light square's colour there. Both have blue, green and red as their first axis."""
    gain = 1 / ((white.astype(np.float32) + NOISE_LEVELS) * (1 + FLOOR))
    ratio = levels * gain
    ratio += NOISE_LEVELS * gain + FLOOR / (1 + FLOOR)
    return np.asarray((_AXES @ np.log(ratio).reshape(3, ratio[0].size)).reshape(ratio.shape))


def tones_of_picture(picture: Image, white: Image) -> Image:
    return tones(np.array(cv2.split(picture)), white[:, None, None])


def colour_of(tone: Image, white: Image) -> str:
    """As #rrggbb."""
    ratio = np.exp(np.linalg.solve(_AXES, tone)) * (1 + FLOOR) - FLOOR
    levels = np.clip(ratio * (white + NOISE_LEVELS) - NOISE_LEVELS, 0, 255).round().astype(np.uint8)
    return f"#{levels[::-1].tobytes().hex()}"


def unlikeness(difference: Image, allowed: tuple[float, float]) -> Image:
    """How far apart two tones are, given that the first may be darker or brighter by `allowed`."""
    brightness, yellow, red = difference
    beyond = brightness - brightness.clip(*allowed)
    return np.asarray(
        np.sqrt((BRIGHTNESS_WEIGHT * brightness) ** 2 + (BEYOND_WEIGHT * beyond) ** 2 + yellow**2 + red**2)
    )


def corners_of(squares: Image) -> Image:
    """A few pixels from the corners of each square, in place of its rows and columns."""
    return squares[..., CORNER_PX, :][..., CORNER_PX].reshape(*squares.shape[:-2], -1)


@dataclass(frozen=True)
class Surface:
    """The board as one frame shows it. Each array runs over the squares, [y, x]."""

    light: Image  # whether it is a light square
    white: Image  # blue, green and red of a light square there
    bare: Image  # the square's tone if nothing stood on it
    contrast: Image  # by how much light squares are brighter than dark ones there
    gloss: Image  # by how much its corners are brighter than those of most squares of its shade, in logarithms
    burnt: Image  # the share of its pixels that are as white as the camera can tell
    tones: Image  # of its rows and columns of pixels
    view: Image  # the whole picture, with its margin

    @classmethod
    def of(cls, view: Image, light: Image) -> Surface:
        levels = np.array([by_square(plane) for plane in cv2.split(cv2.medianBlur(view, 3))])
        around = np.pad(corners_of(levels).astype(np.float32), ((0, 0), (1, 1), (1, 1), (0, 0)), mode="reflect")
        ranks, files = light.shape

        def usual(*steps: tuple[int, int]) -> Image:
            samples = [around[:, 1 + dy : 1 + dy + ranks, 1 + dx : 1 + dx + files] for dx, dy in steps]
            ordered = np.sort(np.concatenate(samples, axis=-1))
            return ordered[..., ordered.shape[-1] // 2]

        own = usual((0, 0), (0, 0), (-1, -1), (-1, 1), (1, -1), (1, 1))
        other = usual((-1, 0), (1, 0), (0, -1), (0, 1))
        white, black = np.where(light, own, other), np.where(light, other, own)
        # Where the light squares seem to have another colour, it is a hand's.
        usual_white, usual_black = (ranked(levels.reshape(3, 1, 1, -1)) for levels in (white, black))
        strayed = np.linalg.norm(tones(white, usual_white)[1:], axis=0) > MAX_LIGHT_TINT
        white, black = np.where(strayed, usual_white, white), np.where(strayed, usual_black, black)
        own = np.where(light, white, black)
        greys = levels[..., 4:-4:3, 4:-4:3].min(axis=0)
        corners = np.log(
            np.maximum(ranked(corners_of(levels).min(axis=0)), GLOSS_FLOOR * usual_white.max()) + NOISE_LEVELS
        )
        gloss = corners - np.where(light, *(ranked(corners[shade], 0.75) for shade in (light, ~light)))
        burnt, contrast = (greys >= BURNT_LEVEL).mean(axis=(-2, -1)), -tones(black, white)[0]
        return cls(light, white, tones(own, white), contrast, gloss, burnt, tones(levels, white[..., None, None]), view)

    @property
    def usual_white(self) -> Image:
        return ranked(self.white.reshape(3, -1))
