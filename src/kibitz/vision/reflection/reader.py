"""Reads frames with what the lessons taught."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from kibitz.rules.message import Json, say
from kibitz.vision.photo import Image
from kibitz.vision.reflection.drawing import drawn
from kibitz.vision.reflection.layout import Layout
from kibitz.vision.reflection.reading import ReflectionReading
from kibitz.vision.reflection.search import Placed, Search, place
from kibitz.vision.reflection.spheres import SphereSet
from kibitz.vision.reflection.survey import survey
from kibitz.vision.reflection.tokens import TokenSet
from kibitz.vision.reflection.verdict import verdict
from kibitz.vision.reflection.view import Array, pose_of

TOO_DARK = 20  # grey level of a frame's brightest parts
STILL_THERE = 2  # numerals that confirm a card where the frame before had it


@dataclass(frozen=True)
class ReflectionReader:
    layouts: tuple[Layout, ...]
    spheres: SphereSet
    tokens: TokenSet
    swatches: dict[str, str]  # each token's colour as #rrggbb
    corners: Array  # of the first lesson's card, as shares of its photo
    card_share: float  # that card's side over its photo's shorter side

    def read(self, frame: Image, previous: ReflectionReading | None = None) -> ReflectionReading:
        tracked = self._tracked(frame, previous) if previous else None
        if tracked and (tracked.status == "ok" or len(self.layouts) == 1):
            return tracked
        search = Search(frame, self.corners.mean(axis=0) * frame.shape[1::-1], self.card_share)
        if placed := search.find(self.layouts):
            return self._reading(frame, placed)
        if tracked:
            return tracked
        if np.percentile(frame[::16, ::16], 99) < TOO_DARK:
            return ReflectionReading(status="unsure", doubt=say("reflection_too_dark"))
        if search.saw_print:
            return ReflectionReading(status="unsure", doubt=say("reflection_unknown_card"))
        return ReflectionReading(status="empty")

    def _tracked(self, frame: Image, previous: ReflectionReading) -> ReflectionReading | None:
        if previous.corners is None:
            return None
        layout = self.layouts[previous.layout]
        placed = place(frame, layout, pose_of(layout.card, np.array(previous.corners)), STILL_THERE)
        return self._reading(frame, placed) if placed else None

    def _reading(self, frame: Image, placed: Placed) -> ReflectionReading:
        reading = verdict(placed, survey(frame, placed, self.spheres, self.tokens), self.spheres.radius)
        return replace(reading, layout=self.layouts.index(placed.layout))

    def draw(self, frame: Image, reading: ReflectionReading) -> Image:
        return drawn(frame, reading, self.layouts[reading.layout])

    def facts(self) -> Json:
        numbers = sorted({number for layout in self.layouts for number in layout.numbers})
        return {"tokens": dict(self.swatches), "axes": numbers, "corners": self.corners.tolist()}
