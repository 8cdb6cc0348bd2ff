"""What one lesson tells about all cards that have their numbers in the same places."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from kibitz.vision.photo import Image
from kibitz.vision.reflection.circles import Circle
from kibitz.vision.reflection.lines import Fan
from kibitz.vision.reflection.numerals import Numerals
from kibitz.vision.reflection.view import Array, Box, distances


@dataclass(frozen=True, eq=False)
class Layout:
    card: Box
    field: Box  # the part of the card that holds the lines and spheres
    numbers: tuple[int, ...]
    numerals: Numerals
    fans: list[Fan]
    dark_lines: bool
    two_ended: bool  # a line may have a number at each end
    white_discs: bool  # the discs show the light better than the field, which is darker
    papers: Array  # the colours of the field and the border, white being 1
    fill: Array  # the same for the discs
    artwork: Image | None = None  # marks what else is printed in the field

    @property
    def discs(self) -> list[Circle]:
        return [Circle(centre, self.numerals.radius, 1) for centre in self.numerals.centres]

    def by_nearness(self, point: Array) -> list[int]:
        return [self.numbers[n] for n in np.argsort(np.linalg.norm(self.numerals.centres - point, axis=1))]


class Light:
    """The colour that the card's white has in one view."""

    def __init__(self, layout: Layout, view: Image, legible: Array) -> None:
        if layout.white_discs:
            self._places = layout.numerals.centres[legible]
            discs = [disc for disc, seen in zip(layout.discs, legible, strict=True) if seen]
            self._whites = np.percentile([disc.inside(view, 0.8) for disc in discs], 70, axis=1)
        else:
            self._places = layout.field.centre[None]
            self._whites = np.median(view[layout.field.slices][::4, ::4], axis=(0, 1))[None]
        self.white = np.maximum(np.median(self._whites, axis=0), 1).astype(np.float32)

    def at(self, point: Array) -> Array:
        weights = 1 / (distances(point[None], self._places)[0] + 1) ** 2
        return np.asarray(np.maximum(weights @ self._whites / weights.sum(), 1), np.float32)
