"""What a lesson tells about all cards that have their numbers in the same places."""

from __future__ import annotations

from dataclasses import dataclass

from kibitz.rules.reflection.card import Colour
from kibitz.vision.photo import Image
from kibitz.vision.reflection.backdrop import Backdrop
from kibitz.vision.reflection.colours import Palette
from kibitz.vision.reflection.landmarks import Landmarks
from kibitz.vision.reflection.layout import Layout
from kibitz.vision.reflection.lines import Line, Rays
from kibitz.vision.reflection.spheres import Sizes


@dataclass(frozen=True, eq=False)
class Artwork:
    layout: Layout
    landmarks: Landmarks
    lines: list[Line]  # of the lesson's own card
    rays: Rays
    sizes: Sizes  # of the spheres
    palette: Palette[Colour]
    backdrop: Backdrop
    blank: Image  # the view of a card without its lines and spheres, white being 255

    @property
    def dark_lines(self) -> bool:
        return self.rays.stroke.dark
