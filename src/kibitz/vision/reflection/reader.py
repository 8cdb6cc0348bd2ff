"""Reads frames with what the lessons taught."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from kibitz.rules.message import Json, say
from kibitz.rules.reflection.card import COLOURS
from kibitz.vision.base.geometry import area_of, as_point, as_quad, overlap
from kibitz.vision.base.outlines import find_outlines
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.photo import Image, Quad
from kibitz.vision.reflection.drawing import drawn
from kibitz.vision.reflection.layout import Layout
from kibitz.vision.reflection.lesson import ReflectionCard
from kibitz.vision.reflection.reading import ReflectionReading
from kibitz.vision.reflection.search import Placed, Search, place
from kibitz.vision.reflection.spheres import SphereSet
from kibitz.vision.reflection.survey import survey
from kibitz.vision.reflection.tokens import TokenSet
from kibitz.vision.reflection.verdict import verdict
from kibitz.vision.reflection.view import Array, moved, pose_of
from kibitz.vision.taught_card import SeenCard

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

    def cards_in(self, photo: Image, outlines: Sequence[Quad] | None = None) -> list[SeenCard]:
        cards: list[SeenCard] = []
        for outline in find_outlines(Pyramid(photo)) if outlines is None else map(np.array, outlines):
            if any(overlap(outline, card.corners) > 0.5 for card in cards):
                continue
            search = Search(photo, outline.mean(axis=0), np.sqrt(abs(area_of(outline))) / min(photo.shape[:2]))
            if (placed := search.find(self.layouts)) and all(overlap(placed.corners, c.corners) < 0.5 for c in cards):
                cards.append(self._proposed(photo, placed))
        return cards

    def _proposed(self, photo: Image, placed: Placed) -> SeenCard:
        seen, layout = survey(photo, placed, self.spheres, self.tokens), placed.layout
        axes, doubts = [], [circle.centre for circle in seen.suspects]
        for number, centre, line in zip(layout.numbers, layout.numerals.centres, seen.lines, strict=True):
            start, end = moved(placed.pose, np.array([line.start, line.end] if line else [centre, layout.card.centre]))
            axes.append({"number": number, "from": as_point(start), "to": as_point(end)})
            doubts += [] if line else [centre]
        spheres = {c: [as_point(moved(placed.pose, one.centre)) for n, one in seen.spheres if n == c] for c in COLOURS}
        spots = tuple(as_point(moved(placed.pose, spot)) for spot in doubts)
        return SeenCard(as_quad(placed.corners), {"axes": axes, "spheres": spheres}, None, spots, bool(seen.tokens))

    def check_cards(self, cards: Sequence[ReflectionCard]) -> None:
        """Each card is read from its own print, so none can be taken for another."""

    def draw(self, frame: Image, reading: ReflectionReading) -> Image:
        return drawn(frame, reading, self.layouts[reading.layout])

    def facts(self) -> Json:
        numbers = sorted({number for layout in self.layouts for number in layout.numbers})
        return {"tokens": dict(self.swatches), "axes": numbers, "corners": self.corners.tolist()}
