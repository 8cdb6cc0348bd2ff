"""Colours, outlines and a canvas measured in millimetres: what our artwork is drawn with."""

from __future__ import annotations

import colorsys
import math
from functools import lru_cache
from random import Random
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont

from kibitz.vision.photo import Image, Point

Colour = tuple[float, float, float]  # blue, green, red, from 0 to 255
Points = NDArray[Any]  # the last dimension is x, y and, in space, z

SUBPIXEL_BITS = 4


def rgb(code: str) -> Colour:
    red, green, blue = bytes.fromhex(code)
    return blue, green, red


WHITE, BLACK = rgb("ffffff"), rgb("000000")


def mixed(colour: Colour, other: Colour, share: float) -> Colour:
    blue, green, red = (a + (b - a) * share for a, b in zip(colour, other, strict=True))
    return blue, green, red


def varied(colour: Colour, rng: Random) -> Colour:
    """The same colour by name, as another publisher would print it."""
    hue, saturation, value = colorsys.rgb_to_hsv(*colour)
    hue, saturation = (hue + rng.uniform(-0.012, 0.012)) % 1, min(1, saturation * rng.uniform(0.88, 1.1))
    return colorsys.hsv_to_rgb(hue, saturation, min(250, value * rng.uniform(0.9, 1.08)))


def rotated(points: ArrayLike, degrees: float) -> Points:
    """Clockwise as seen from above, about the origin."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    result = np.array(points, float)
    result[..., :2] = result[..., :2] @ np.array([[cos, sin], [-sin, cos]])
    return result


def rectangle(width: float, height: float) -> Points:
    """Centred on the origin, clockwise from the top left."""
    x, y = width / 2, height / 2
    return np.array([(-x, -y), (x, -y), (x, y), (-x, y)])


def circle(radius: float, corners: int = 32) -> Points:
    angles = np.linspace(0, 2 * np.pi, corners, endpoint=False)
    return np.column_stack([radius * np.cos(angles), radius * np.sin(angles)])


def rounded(width: float, height: float, radius: float) -> Points:
    angles = np.radians(180 + 90 * np.arange(4)[:, None] + np.linspace(0, 90, 5))
    arcs = radius * np.stack([np.cos(angles), np.sin(angles)], axis=-1)
    return np.reshape(rectangle(width - 2 * radius, height - 2 * radius)[:, None] + arcs, (-1, 2))


def subpixels(pixels: Points) -> Points:
    return np.asarray(np.rint(pixels * (1 << SUBPIXEL_BITS)), np.int32)


def fill(image: Image, pixels: Points, colour: Colour) -> None:
    cv2.fillPoly(image, [subpixels(pixels)], colour, cv2.LINE_AA, SUBPIXEL_BITS)


def blend(image: Image, layer: Image, cover: Image) -> None:
    """Lays `layer` over `image` as far as `cover`, from 0 to 255, says."""
    share = cover.astype(np.float32) / 255
    image[:] = cv2.blendLinear(layer, np.ascontiguousarray(image), share, 1 - share)


def mottle(seed: int, size: tuple[int, int], cells: tuple[int, int]) -> Image:
    """Smooth noise of about unit spread, with so many blotches across and down."""
    coarse = np.random.default_rng(seed).standard_normal(cells[::-1], np.float32)
    return cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC)


@lru_cache(maxsize=128)
def _lettering(text: str, height_px: int) -> Image:
    font, stroke = ImageFont.load_default(height_px), height_px // 28
    sheet = Pillow.new("L", (height_px * (len(text) + 1), height_px * 2))
    ImageDraw.Draw(sheet).text((height_px // 2, height_px // 3), text, 255, font, stroke_width=stroke)
    return np.asarray(sheet.crop(sheet.getbbox()))


class Canvas:
    """A piece of card, with the origin at its centre and y pointing down."""

    def __init__(self, size: Point, px_per_mm: float, colour: Colour) -> None:
        self.size, self.px_per_mm = size, px_per_mm
        self.image: Image = np.empty((round(size[1] * px_per_mm), round(size[0] * px_per_mm), 3), np.uint8)
        cv2.rectangle(self.image, (0, 0), self.image.shape[1::-1], colour, cv2.FILLED)

    def _pixels(self, points: ArrayLike) -> Points:
        return np.asarray((np.asarray(points) + np.divide(self.size, 2)) * self.px_per_mm - 0.5)

    def shape(self, outline: ArrayLike, colour: Colour) -> None:
        fill(self.image, self._pixels(outline), colour)

    def disc(self, centre: ArrayLike, radius: float, colour: Colour) -> None:
        self.shape(circle(radius, 48) + np.asarray(centre), colour)

    def line(self, start: ArrayLike, end: ArrayLike, width: float, colour: Colour) -> None:
        ends = np.array([start, end], float)
        # Smoothing the edges adds about a pixel to the width.
        across = rotated(ends[1] - ends[0], 90) * max(width - 1 / self.px_per_mm, 0) / 2 / math.dist(*ends)
        self.shape(np.vstack([ends + across, ends[::-1] - across]), colour)

    def text(self, text: str, centre: ArrayLike, height: float, colour: Colour, turn: float = 0) -> None:
        letters = _lettering(text, round(height * self.px_per_mm))
        reach = max(letters.shape) // 2 + min(letters.shape) // 2
        x, y = self._pixels(centre)
        left, top = max(0, int(x) - reach), max(0, int(y) - reach)
        patch = self.image[top : int(y) + reach, left : int(x) + reach]
        middle = (letters.shape[1] - 1) / 2, (letters.shape[0] - 1) / 2
        placing = cv2.getRotationMatrix2D(middle, -turn, 1)
        placing[:, 2] += (x - left - middle[0], y - top - middle[1])
        blend(patch, np.full_like(patch, colour), cv2.warpAffine(letters, placing, patch.shape[1::-1]))

    def paste(self, picture: Image, centre: ArrayLike) -> None:
        height, width = picture.shape[:2]
        left, top = np.rint(self._pixels(centre) - (width / 2, height / 2)).astype(int)
        self.image[top : top + height, left : left + width] = picture

    def weather(self, seed: int, depth: float, blotch_mm: float) -> None:
        """Uneven ink, as of marble or parchment. `depth` is the spread as a share of the brightness."""
        cells = round(self.size[0] / blotch_mm) + 2, round(self.size[1] / blotch_mm) + 2
        gain = cv2.convertScaleAbs(mottle(seed, self.image.shape[1::-1], cells), alpha=200 * depth, beta=200)
        self.image = cv2.multiply(self.image, cv2.cvtColor(gain, cv2.COLOR_GRAY2BGR), scale=1 / 200)
