"""Refuses a new lesson that cannot work, with advice. Stored editions are not checked, so that they go on opening."""

from __future__ import annotations

import numpy as np

from kibitz.rules.message import Refusal
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.mirror.checkered import checkered_between
from kibitz.vision.mirror.learning import bare_pose
from kibitz.vision.mirror.lesson import MirrorLesson
from kibitz.vision.mirror.pieces import spreads_apart
from kibitz.vision.mirror.reader import MirrorReader, square_names
from kibitz.vision.mirror.ruling import ruling_within

MIN_SIDES_APART = 1.0  # spreads of one side's colour
MIN_SPOT_GAP = 0.4  # squares between the spot and the board's squares
MAX_DOUBTFUL = 0.15  # share of the squares; the rules settle a few, and with more every move would be asked about


def check(reader: MirrorReader, lesson: MirrorLesson) -> None:
    photo = Pyramid(lesson.photo.decoded())
    _check_squares(reader, lesson, photo)
    if lesson.empty_photo and not bare_pose(
        Pyramid(lesson.empty_photo.decoded()), photo, reader.board.taught, reader.board.checkered
    ):
        raise Refusal("mirror_empty_photo_differs", field="empty_photo")
    if spreads_apart(reader.sides) < MIN_SIDES_APART:
        raise Refusal("mirror_sides_alike")
    if reader.seals:
        spot = reader.seals.spot
        if ((spot > -MIN_SPOT_GAP) & (spot < np.add(lesson.size, MIN_SPOT_GAP))).all():
            raise Refusal("mirror_spot_on_board")
        reader.seals.check()
    _read_start(reader, lesson, photo)


def _check_squares(reader: MirrorReader, lesson: MirrorLesson, photo: Pyramid) -> None:
    """A board whose lines cannot be counted is taken on trust."""
    if reader.board.checkered:
        return
    ruling, (files, ranks) = ruling_within(photo, lesson.corners, bordered=False), lesson.size
    counted = ruling.pose if ruling else checkered_between(photo, lesson.corners)
    if counted and counted.size == (ranks, files) != lesson.size:
        raise Refusal("mirror_first_corner")
    if counted and (counted.size[0] % files or counted.size[1] % ranks):  # ornaments may halve the squares
        raise Refusal("mirror_squares_not_found", files=files, ranks=ranks)
    if not lesson.empty_photo:
        raise Refusal("mirror_needs_empty_photo", field="empty_photo")


def _read_start(reader: MirrorReader, lesson: MirrorLesson, photo: Pyramid) -> None:
    reading = reader.read(photo.frame)
    if reading.last_pose is None or not reading.last_pose.lies_at(lesson.corners):
        raise Refusal("mirror_board_not_found_again", field="corners")
    verdicts, standing = reader.look(photo, reader.board.taught).verdicts, lesson.standing
    told = np.array([*standing, ~standing.any(axis=0)])
    if (differs := np.asarray(~(verdicts.possible & told).any(axis=0))).any():
        raise Refusal("mirror_start_differs", squares=square_names(differs))
    doubtful = np.array([[len(square) > 1 for square in row] for row in reading.squares])
    if reading.covered or doubtful.mean() > MAX_DOUBTFUL:
        raise Refusal("mirror_start_unclear", squares=square_names(doubtful), field="photo")
