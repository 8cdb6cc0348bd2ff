"""Turns what a frame shows into a reading, and a photo of laid-out cards into proposals."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kibitz.rules.leaves.pattern import SIZE
from kibitz.rules.message import Json, Refusal, say
from kibitz.vision.base.geometry import as_point, as_quad
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.leaves.box import Box
from kibitz.vision.leaves.card import LeavesCard, Puzzle, as_rows, puzzle_of
from kibitz.vision.leaves.cards import LaidOut, card_within, cards_laid_out
from kibitz.vision.leaves.design import Design, learn_design
from kibitz.vision.leaves.doubts import doubt_in
from kibitz.vision.leaves.handheld import read_handheld
from kibitz.vision.leaves.lesson import LeavesLesson
from kibitz.vision.leaves.locating import find_scene
from kibitz.vision.leaves.middle import PatternCard
from kibitz.vision.leaves.naming import named, roughly_named
from kibitz.vision.leaves.pictures import annotated
from kibitz.vision.leaves.puzzle import TurnedOver
from kibitz.vision.leaves.reading import Leaf, LeavesReading
from kibitz.vision.leaves.recognition import best_face
from kibitz.vision.leaves.scene import Scene
from kibitz.vision.photo import Image, Quad
from kibitz.vision.taught_card import SeenCard


@dataclass(frozen=True, eq=False)
class LeavesReader:
    box: Box
    puzzle: Puzzle | None
    turned_over: TurnedOver | None  # the last lesson of fronts and backs

    @property
    def design(self) -> Design:
        return self.box.design

    def read(self, frame: Image, previous: LeavesReading | None = None) -> LeavesReading:
        pyramid = Pyramid(frame)
        before = previous.scene if previous and previous.frame_size == pyramid.size else None
        before = before if before and before.box is self.box else None
        scene = find_scene(pyramid, self.box, before, look_again=bool(previous and previous.doubt))
        if scene is None:
            return LeavesReading(status="unsure", doubt=say("leaves_frame_too_small"), frame_size=pyramid.size)
        return reading_of(scene, pyramid)

    def read_handheld(self, photo: Image) -> LeavesReading:
        return read_handheld(Pyramid(photo), self.box)

    def cards_in(self, photo: Image, outlines: Sequence[Quad] | None = None) -> list[SeenCard]:
        frame = Pyramid(photo)
        if outlines is None:
            return [self._proposed(frame, laid) for laid in cards_laid_out(frame, self.design)]
        return [self._proposed(frame, card_within(frame, np.array(corners), self.design)) for corners in outlines]

    def _proposed(self, frame: Pyramid, laid: LaidOut) -> SeenCard:
        card, across = laid.card, laid.card.style.across
        read = named(card.picture, card.leaves, card.style)
        places = map(as_point, laid.in_photo(card.leaves.at))
        leaves = [Leaf(at, leaf.kinds, found) for at, leaf, found in zip(places, read, card.found, strict=True)]
        face = best_face(frame, laid.corners, self.box.patterns if across == SIZE else self.box.puzzles)
        if face and face.whole.all() and face.middle_same:
            return SeenCard(as_quad(face.corners), {"rows": as_rows(face.grid)}, face.id)
        rows = np.reshape([leaf.kinds[0] for leaf in leaves], (across, across)).tolist()
        doubts = tuple(leaf.at for leaf in leaves if len(leaf.kinds) > 1 or not leaf.sure)
        return SeenCard(as_quad(laid.corners), {"rows": as_rows(rows)}, doubts=doubts)

    def check_cards(self, cards: Sequence[LeavesCard]) -> None:
        kinds = self.design.kinds
        for card in cards:
            if card.grid(kinds) is None:
                raise Refusal("leaves_rows_misnamed", count=len(card.rows), kinds=list(kinds), field="rows")
        for card in cards:
            faces = self.box.patterns if len(card.rows) == SIZE else self.box.puzzles
            if rival := faces.contradicting(card):
                raise Refusal("leaves_cards_alike", rows=list(card.rows), others=as_rows(rival), field="rows")

    def draw(self, frame: Image, reading: LeavesReading) -> Image:
        return annotated(frame, reading)

    def sample(self, kind: str) -> Image:
        """A small picture of that leaf, as it was taught."""
        return self.design.samples[kind].copy()

    def facts(self) -> Json:
        return {
            "kinds": {name: "#" + bytes(colour[::-1]).hex() for name, colour in self._colours.items()},
            "square": self.design.aspect == 1,
            "aspect": round(self.design.aspect, 3),
            "middle": [round(share, 4) for share in self.design.middle],
            "puzzle": np.array(self.puzzle).tolist() if self.puzzle else None,
        }

    @property
    def _colours(self) -> dict[str, tuple[int, ...]]:
        palette = self.design.pattern.palette
        return dict(zip(palette.names, map(tuple, palette.colours.clip(0, 255).astype(int).tolist()), strict=True))


def learn(lessons: Sequence[LeavesLesson], cards: Sequence[LeavesCard]) -> LeavesReader:
    """A later lesson replaces an earlier one of its sort. Confirmed puzzle cards go before any that were only read."""
    tapped = [lesson for lesson in lessons if lesson.corners]
    if not tapped:
        raise Refusal("leaves_puzzle_before_leaves")
    design = learn_design(tapped[-1])
    photos = [(lesson.photo, lesson.backs_photo) for lesson in lessons if lesson.backs_photo]
    turned_over = TurnedOver(design, *photos[-1]) if photos else None
    puzzle = puzzle_of(cards, design.kinds, design.aspect == 1) or (turned_over.puzzle if turned_over else None)
    return LeavesReader(Box(design, cards), puzzle or None, turned_over)


def reading_of(scene: Scene, frame: Pyramid) -> LeavesReading:
    doubt, card = doubt_in(scene, frame.frame), scene.card
    return LeavesReading(
        status="unsure" if doubt else "ok" if scene.pattern else "empty",
        doubt=doubt,
        in_play=_in_play(card, scene) if card else None,
        pattern=scene.pattern.leaves if scene.pattern else None,
        guess=card.leaves if card and card.guessed else None,
        layouts=tuple(one.leaves for one in scene.layouts),
        strays=tuple(roughly_named(scene.strays, scene.style)),
        loose=tuple(map(as_point, scene.loose)),
        arms=scene.table.arms,
        frame_size=frame.size,
        pitch=scene.style.pitch,
        scene=scene,
    )


def _in_play(card: PatternCard, scene: Scene) -> SeenCard:
    leaves = card.leaves
    places = card.places
    doubtful = np.array([len(kinds) > 1 for row in leaves.kinds for kinds in row])
    covered = card.reached_into or bool(scene.table.hides(places).any())
    doubts = tuple(map(as_point, places[doubtful]))
    return SeenCard(as_quad(card.corners), {"rows": as_rows(leaves.rows)}, card.known, doubts, covered)
