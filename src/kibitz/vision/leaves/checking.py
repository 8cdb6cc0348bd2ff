"""What teaching refuses and opening an edition does not: a lesson that cannot work."""

from __future__ import annotations

from itertools import combinations

import numpy as np

from kibitz.rules.message import Refusal
from kibitz.vision.base.geometry import lengths, overlap
from kibitz.vision.leaves.design import Design
from kibitz.vision.leaves.lesson import LeavesLesson
from kibitz.vision.leaves.reader import LeavesReader

MOST_DOUBTS = 4  # leaves of the taught card; the table can settle a few, and then the card is learnt


def check(reader: LeavesReader, lesson: LeavesLesson) -> None:
    if lesson.corners:
        _check_kinds(reader.design)
        _read_own_photo(reader, lesson)
    if lesson.backs_photo and reader.turned_over:
        reader.turned_over.check()


def _check_kinds(design: Design) -> None:
    alike = design.pattern.palette.of_one_colour & design.pattern.silhouettes.alike
    for (first, one), (second, other) in combinations(enumerate(design.kinds), 2):
        if alike[first, second]:
            raise Refusal("leaves_kinds_alike", first=one, second=other)
    if design.unlike_any:
        x, y = design.unlike_any[0]
        raise Refusal("leaves_kind_not_tapped", x=round(x), y=round(y))


def _read_own_photo(reader: LeavesReader, lesson: LeavesLesson) -> None:
    assert lesson.corners and lesson.leaves
    pattern = reader.read(lesson.photo.decoded()).pattern
    if pattern is None or overlap(pattern.corners, lesson.corners) < 0.5 or pattern.doubts > MOST_DOUBTS:
        raise Refusal("leaves_own_photo_unread", field="photo")
    leaves = list(pattern.seen.values())
    for name, tap in lesson.leaves.items():
        if name not in leaves[lengths(np.subtract([leaf.at for leaf in leaves], tap)).argmin()].kinds:
            raise Refusal("leaves_own_photo_unread", field="photo")
