"""A page of the practice kit: pictures to cut out, at true size."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kibitz.rules.message import Message
from kibitz.vision.photo import Image, Point

PRINT_PX_PER_MM = 12  # about 300 dpi
PAGE_MM = (210, 279)  # as narrow as A4 and as short as Letter, so that it fits on both
MARGIN_MM = 12  # what a home printer may leave blank
HEADING_MM = 14
GAP_MM = 4


@dataclass(frozen=True, eq=False)
class Cutout:
    picture: Image
    folds: tuple[float, ...] = ()  # mm from its top

    @property
    def size(self) -> Point:
        return self.picture.shape[1] / PRINT_PX_PER_MM, self.picture.shape[0] / PRINT_PX_PER_MM


def folded(front: Image, back: Image) -> Cutout:
    """Two sides that meet at their top edges, so that no printer has to line up both sides of the paper."""
    return Cutout(np.vstack([back[::-1, ::-1], front]), (len(back) / PRINT_PX_PER_MM,))


@dataclass(frozen=True)
class Sheet:
    title: Message
    cutouts: Sequence[Cutout]

    def places(self) -> list[Point]:
        """Each cutout's top left corner in mm, filling the page in rows."""
        places: list[Point] = []
        x, y, bottom = float(MARGIN_MM), float(MARGIN_MM + HEADING_MM), 0.0
        for width, height in (cutout.size for cutout in self.cutouts):
            if x + width > PAGE_MM[0] - MARGIN_MM:
                x, y = MARGIN_MM, bottom + GAP_MM
            places.append((x, y))
            x, bottom = x + width + GAP_MM, max(bottom, y + height)
        return places
