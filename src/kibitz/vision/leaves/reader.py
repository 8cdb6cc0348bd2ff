"""Turns what a frame shows into a reading, and says what is in doubt."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from kibitz.rules.message import Json, Message, Refusal, say
from kibitz.vision.base import sampling
from kibitz.vision.base.geometry import as_quad, overlap
from kibitz.vision.base.outlines import find_outlines
from kibitz.vision.leaves.card import LeavesCard, as_rows, puzzle_of
from kibitz.vision.leaves.heaps import hidden_layout, loose_cards
from kibitz.vision.leaves.lattice import CELLS, MIDDLE
from kibitz.vision.leaves.lesson import Design, LeavesLesson, learn_design, leaves_on_card
from kibitz.vision.leaves.palette import MARGIN
from kibitz.vision.leaves.pictures import annotated
from kibitz.vision.leaves.puzzle import Puzzle, learn_puzzle
from kibitz.vision.leaves.reading import Leaf, Leaves, LeavesReading
from kibitz.vision.leaves.scene import MIN_WITNESSES, Scene, find_scene
from kibitz.vision.leaves.search import Print, beyond_doubt
from kibitz.vision.leaves.spots import Pyramid, Spots, as_point
from kibitz.vision.photo import Image, Quad
from kibitz.vision.taught_card import SeenCard

SQUARE_FROM = 0.83  # width over height; a tilted camera and loose taps shorten a square card by up to a seventh
MAX_COVERED = 0.2  # share of the middle that may differ from the table while it still counts as empty
HAND_REACH = 2  # times as far from the middle as the points that must be bare: to about the edge of a card
DARK_LEVEL = 20  # the frame's brightest parts; below it a card would not be seen


@dataclass(frozen=True)
class LeavesReader:
    design: Design
    puzzle: Puzzle | None

    def read(self, frame: Image, previous: LeavesReading | None = None) -> LeavesReading:
        pyramid = Pyramid(frame)
        size = (pyramid.width, pyramid.height)
        if previous is None or previous.frame_size != size:
            previous = LeavesReading(status="empty")
        scale = previous.scale or max(size) / self.design.photo_px
        scene = find_scene(pyramid, self.design, scale, previous.brightness)
        if scene is None:
            return LeavesReading(status="unsure", doubt=say("leaves_frame_too_small"), frame_size=size)
        pattern = scene.pattern.named(self.design.pattern) if scene.pattern else None
        layouts = tuple(one.named(self.design.puzzle) for one in scene.layouts)
        strays = _strays(scene.strays, scene.style)
        sure = scene.strays.at[[leaf.sure for leaf in strays]]
        doubt = _doubt(scene, pattern, layouts) if pattern else _doubt_without_pattern(scene, frame)
        return LeavesReading(
            status="unsure" if doubt else "ok" if pattern else "empty",
            doubt=doubt,
            pattern=pattern,
            layouts=layouts,
            strays=strays,
            loose=tuple(map(as_point, loose_cards(sure, scene.style.pitch))),
            arms=scene.table.arms,
            frame_size=size,
            pitch=scene.style.pitch,
            scale=scene.scale if scene.witnesses >= MIN_WITNESSES else previous.scale,
            brightness=scene.table.brightness,
        )

    def cards_in(self, photo: Image, outlines: Sequence[Quad] | None = None) -> list[SeenCard]:
        pyramid, cards = Pyramid(photo), list[SeenCard]()
        for corners in outlines or map(as_quad, find_outlines(sampling.Pyramid(photo))):
            if any(overlap(corners, card.corners) > 0.5 for card in cards):
                continue
            for across, style in ((4, self.design.pattern), (2, self.design.puzzle)):
                if leaves := leaves_on_card(pyramid, corners, across):
                    kinds = style.palette.candidates(leaves)
                    rows = as_rows(np.reshape([one[0] for one in kinds], (across, across)).tolist())
                    doubts = tuple(as_point(at) for at, one in zip(leaves.at, kinds, strict=True) if len(one) > 1)
                    cards.append(SeenCard(corners, {"rows": rows}, doubts=doubts))
                    break
        return cards

    def check_cards(self, cards: Sequence[LeavesCard]) -> None:
        kinds = self.design.pattern.palette.names
        for card in cards:
            if card.grid(kinds) is None:
                raise Refusal("leaves_rows_misnamed", count=len(card.rows), kinds=list(kinds), field="rows")

    def draw(self, frame: Image, reading: LeavesReading) -> Image:
        return annotated(frame, reading, self._colours)

    def sample(self, kind: str) -> Image:
        """A small picture of that leaf, as it was taught."""
        return self.design.samples[kind].copy()

    def facts(self) -> Json:
        short, long = self.design.puzzle.pitch
        square = short / long >= SQUARE_FROM
        return {
            "kinds": {name: "#" + bytes(colour[::-1]).hex() for name, colour in self._colours.items()},
            "square": square,
            "aspect": 1.0 if square else round(short / long, 3),
            "middle": [round(share, 4) for share in self.design.middle],
            "puzzle": np.array(self.puzzle).tolist() if self.puzzle else None,
        }

    @property
    def _colours(self) -> dict[str, tuple[int, ...]]:
        palette = self.design.pattern.palette
        return dict(zip(palette.names, map(tuple, palette.colours.clip(0, 255).astype(int).tolist()), strict=True))


def learn(lessons: Sequence[LeavesLesson], cards: Sequence[LeavesCard]) -> LeavesReader:
    """A later lesson replaces an earlier one of its sort."""
    tapped = [lesson for lesson in lessons if lesson.corners]
    if not tapped:
        raise Refusal("leaves_puzzle_before_leaves")
    design = learn_design(tapped[-1])
    puzzles = [(lesson.photo, lesson.backs_photo) for lesson in lessons if lesson.backs_photo]
    short, long = design.puzzle.pitch
    puzzle = puzzle_of(cards, design.pattern.palette.names, short / long >= SQUARE_FROM)
    return LeavesReader(design, puzzle or (learn_puzzle(design, *puzzles[-1]) if puzzles else None))


def _strays(spots: Spots, style: Print) -> tuple[Leaf, ...]:
    kinds = (
        tuple(compress(style.palette.names, row)) for row in spots.costs < spots.costs.min(1, keepdims=True) + MARGIN
    )
    return tuple(map(Leaf, map(as_point, spots.at), kinds, beyond_doubt(spots, style).tolist()))


def _doubt_without_pattern(scene: Scene, frame: Image) -> Message | None:
    if np.percentile(frame[::16, ::16], 99) < DARK_LEVEL:
        return say("leaves_too_dark")
    card = (CELLS - MIDDLE) * scene.card_px / 6
    taken = (~scene.table.is_bare(scene.middle + card)).mean() > MAX_COVERED
    # The back of a hand can be just the colour of the table, while its fingers or its shadow show.
    reached = scene.table.is_arm(scene.middle + HAND_REACH * card).any()
    return say("leaves_middle_covered") if taken or reached else None


def _doubt(scene: Scene, pattern: Leaves, layouts: tuple[Leaves, ...]) -> Message | None:
    assert scene.pattern
    if not scene.pattern.whole:
        return say("leaves_pattern_hidden")
    if not pattern.certain:
        return say("leaves_pattern_unclear", kinds=_first_open(pattern))
    for patch, layout in zip(scene.layouts, layouts, strict=True):
        where = _side(patch.lattice.centre - scene.middle).as_json()
        if not patch.whole:
            return say("leaves_layout_hidden", where=where)
        if not layout.certain:
            return say("leaves_layout_unclear", where=where, kinds=_first_open(layout))
    if hidden := hidden_layout(scene.strays, scene.style, scene.table):
        return say("leaves_cards_hidden", where=_side(hidden - scene.middle).as_json())
    if scene.table.glare.any():
        y, x = np.argwhere(scene.table.glare).mean(0) / scene.table.zoom
        return say("leaves_glare", where=_side(complex(x, y) - scene.middle).as_json())
    return None


def _first_open(leaves: Leaves) -> list[str]:
    return next(list(kinds) for row in leaves.kinds for kinds in row if len(kinds) > 1)


def _side(offset: complex) -> Message:
    if abs(offset.real) > abs(offset.imag):
        return say("leaves_side_right") if offset.real > 0 else say("leaves_side_left")
    return say("leaves_side_bottom") if offset.imag > 0 else say("leaves_side_top")
