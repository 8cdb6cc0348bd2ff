"""What teaching refuses and opening an edition does not: a lesson that cannot work."""

from __future__ import annotations

import numpy as np

from kibitz.rules.message import Refusal
from kibitz.vision.base.geometry import lengths, overlap
from kibitz.vision.leaves.lesson import LeavesLesson
from kibitz.vision.leaves.reader import LeavesReader

MOST_DOUBTS = 4  # leaves of the taught card; the table can settle a few, and then the card is learnt


def check(reader: LeavesReader, lesson: LeavesLesson) -> None:
    if lesson.corners:
        if reader.design.faults:
            raise reader.design.faults[0]
        _read_own_photo(reader, lesson)
    if lesson.backs_photo and reader.turned_over:
        reader.turned_over.check()


def _read_own_photo(reader: LeavesReader, lesson: LeavesLesson) -> None:
    assert lesson.corners and lesson.leaves
    pattern = reader.read(lesson.photo.decoded()).pattern
    if pattern is None or overlap(pattern.corners, lesson.corners) < 0.5 or pattern.doubts > MOST_DOUBTS:
        raise Refusal("leaves_own_photo_unread", field="photo")
    leaves = list(pattern.seen.values())
    for name, tap in lesson.leaves.items():
        if name not in leaves[lengths(np.subtract([leaf.at for leaf in leaves], tap)).argmin()].kinds:
            raise Refusal("leaves_own_photo_unread", field="photo")
