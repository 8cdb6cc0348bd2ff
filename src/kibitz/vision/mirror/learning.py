"""Turns a lesson into a reader."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from kibitz.rules.message import Json, Refusal
from kibitz.vision.base.geometry import Array
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.mirror.bare import made_up, with_reflections
from kibitz.vision.mirror.board import Board
from kibitz.vision.mirror.checkered import checkered_between
from kibitz.vision.mirror.ends import Ends
from kibitz.vision.mirror.lesson import MirrorLesson
from kibitz.vision.mirror.lines import Lines
from kibitz.vision.mirror.marks import Marks
from kibitz.vision.mirror.pieces import side_colours
from kibitz.vision.mirror.pose import Pose, by_square
from kibitz.vision.mirror.reader import MirrorReader
from kibitz.vision.mirror.seals import Scene, Seals
from kibitz.vision.photo import Image

MIN_SQUARE_PX = 20  # below this a pawn is a few pixels


def learn(lessons: Sequence[MirrorLesson]) -> MirrorReader:
    if len(lessons) > 1:
        raise Refusal("mirror_one_lesson")
    lesson = lessons[0]
    photo, standing = Pyramid(lesson.photo.decoded()), lesson.standing
    pose, checkered = _taught_pose(photo, lesson)
    start, occupied = pose.view(photo), standing[0] | standing[1]
    empty = Pyramid(lesson.empty_photo.decoded()) if lesson.empty_photo else None
    cleared = bare_pose(empty, photo, pose, checkered) if empty else None
    if empty and cleared:
        bare, known = cleared.view(empty), cleared.in_frame(empty)
        ends = Ends.learnt(pose, bare, np.zeros_like(occupied), standing)
    else:
        bare, known = with_reflections(made_up(start, ~occupied), start), pose.in_frame(photo)
        ends = Ends.learnt(pose, start, occupied, standing)
    marks = Marks.between(bare, start)
    sides, seals = side_colours(marks, standing), None
    if lesson.seals and lesson.spot:
        scene = Scene(photo, pose, marks)
        shown = Scene(empty, cleared or pose, Marks.between(bare, bare)) if empty else scene
        seals = Seals.learnt(pose.mesh.places(np.array(lesson.spot)), scene, shown, lesson.seals.items())
    board = Board(bare, pose, photo.size, checkered, known, made_up=cleared is None).set_up_in(photo)
    return MirrorReader(board, Lines(bare), sides, ends, seals, _facts(lesson, bare, sides))


def bare_pose(empty: Pyramid, photo: Pyramid, start: Pose, checkered: bool) -> Pose | None:
    """Where the board lies in its bare photo. It may have been nudged while it was cleared."""
    set_up = Board(start.view(photo), start, photo.size, checkered, start.in_frame(photo))
    if nudged := set_up.nudged(empty, start):
        return nudged
    found = set_up.find(empty, start)
    pose = found.pose.counted_from(start.corners[0]) if found and found.certain else None
    return pose if pose and pose.size == start.size else None


def _taught_pose(photo: Pyramid, lesson: MirrorLesson) -> tuple[Pose, bool]:
    """And whether the board is checkered."""
    tapped = Pose.at(lesson.corners, lesson.size)
    if tapped.pitch < MIN_SQUARE_PX:
        raise Refusal("mirror_board_too_small", pixels=MIN_SQUARE_PX)
    checkered = checkered_between(photo, lesson.corners)
    if checkered and checkered.size == lesson.size:
        return checkered, True
    return Board(tapped.view(photo), tapped, photo.size, False, tapped.in_frame(photo)).evenly_tapped(photo), False


def _facts(lesson: MirrorLesson, bare: Image, sides: Array) -> Json:
    squares = np.median(by_square(bare), axis=(2, 3))
    like_a1 = np.indices(squares.shape[:2]).sum(axis=0) % 2 == (len(squares) - 1) % 2
    a1, other = (np.median(squares[shade], axis=0) for shade in (like_a1, ~like_a1))
    a1_dark = bool(a1.sum() <= other.sum())
    colours = (*sides, *((other, a1) if a1_dark else (a1, other)))
    spelt = (f"#{np.clip(colour, 0, 255).astype(np.uint8)[::-1].tobytes().hex()}" for colour in colours)
    return {
        "start": list(lesson.start),
        "colours": dict(zip(("gold", "blue", "light", "dark"), spelt, strict=True)),
        "a1_dark": a1_dark,
        "reads_seals": bool(lesson.seals and lesson.spot),
    }
