"""What one lesson tells about all cards that have their numbers in the same places."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from kibitz.vision.photo import Image
from kibitz.vision.quantiles import nearest_rank
from kibitz.vision.reflection.circles import SUNFLOWER, Circle
from kibitz.vision.reflection.colours import tone
from kibitz.vision.reflection.lines import Rays
from kibitz.vision.reflection.numerals import Numerals
from kibitz.vision.reflection.view import Array, Box, lengths, ringed, sampled

SEAM = 4  # px to either side of the field's edge
SEAM_CONTRAST = 0.4  # log brightness


@dataclass(frozen=True, eq=False)
class Layout:
    card: Box
    field: Box  # the part of the card that holds the lines and spheres
    numbers: tuple[int, ...]
    numerals: Numerals
    rays: Rays
    dark_lines: bool
    two_ended: bool  # a line may have a number at each end
    white_discs: bool  # the discs show the light better than the field, which is darker
    papers: Array  # the colours of the field and the border, white being 1
    fill: Array  # the same for the discs
    artwork: Image | None = None  # marks what else is printed in the field

    @property
    def discs(self) -> list[Circle]:
        return [Circle(centre, self.numerals.radius, 1) for centre in self.numerals.centres]

    def seam(self, shape: tuple[int, ...]) -> Image:
        """Marks where a dark border meets a light field, or the reverse: no line can be made out along it."""
        marks = np.zeros(shape[:2], np.uint8)
        if abs(np.diff(tone(self.papers)[:, 0])[0]) > SEAM_CONTRAST:
            marks[self.field.inset(-SEAM).slices] = 1
            marks[self.field.inset(SEAM).slices] = 0
        return marks

    def by_nearness(self, point: Array) -> list[int]:
        return [self.numbers[n] for n in np.argsort(np.linalg.norm(self.numerals.centres - point, axis=1))]


class Light:
    """The colour that the card's white has in one view."""

    def __init__(self, layout: Layout, view: Image, legible: Array) -> None:
        if layout.white_discs:
            self._places = layout.numerals.centres[legible]
            self._whites = nearest_rank(
                sampled(view, ringed(self._places, 0.8 * layout.numerals.radius, SUNFLOWER)), 0.7, 1
            )
        else:
            self._places = layout.field.centre[None]
            self._whites = nearest_rank(view[layout.field.slices][::8, ::8].reshape(-1, 3))[None]
        self.white = np.maximum(nearest_rank(self._whites), 1).astype(np.float32)

    def at(self, points: Array) -> Array:
        weights = 1 / (lengths(points[..., None, :] - self._places) + 1) ** 2
        return np.asarray(np.maximum(weights @ self._whites / weights.sum(axis=-1, keepdims=True), 1), np.float32)
