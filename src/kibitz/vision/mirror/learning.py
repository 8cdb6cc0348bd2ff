"""Turns a lesson into a reader, or refuses it with advice."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from kibitz.rules.message import Json, Refusal
from kibitz.vision.mirror.ends import Ends
from kibitz.vision.mirror.lesson import MirrorLesson
from kibitz.vision.mirror.looks import Looks
from kibitz.vision.mirror.outline import find_outline
from kibitz.vision.mirror.pose import Pose, side_length
from kibitz.vision.mirror.reader import MirrorReader, square_names
from kibitz.vision.mirror.seals import Scene, Seals
from kibitz.vision.mirror.tones import Surface, colour_of
from kibitz.vision.photo import Image, Point, Quad

MIN_SQUARE_PX = 20  # below this a pawn is a few pixels
MIN_SPOT_GAP = 0.4  # squares between the spot and the board's squares


def learn(lessons: Sequence[MirrorLesson]) -> MirrorReader:
    if len(lessons) > 1:
        raise Refusal("mirror_one_lesson")
    lesson = lessons[0]
    photo, standing = lesson.photo.decoded(), lesson.standing
    pose = tapped_pose(photo, lesson.corners, lesson.size)
    view = pose.view(photo)
    start = Scene(photo, pose, Surface.of(view, pose.light))
    if lesson.empty_photo:
        bare = _same_board(lesson.empty_photo.decoded(), pose)
        looks = Looks.learnt(start.surface, standing, bare.surface)
        ends = Ends.learnt(pose, bare.pose.view(bare.picture), np.zeros_like(pose.light), standing)
    else:
        bare = start
        looks = Looks.learnt(start.surface, standing, None)
        ends = Ends.learnt(pose, view, standing[0] | standing[1], standing)
    seals = None
    if lesson.seals and lesson.spot:
        seals = Seals.learnt(_spot(pose, lesson.spot), start, bare, lesson.seals.items())
    reader = MirrorReader(
        pose, pose.pitch / max(photo.shape[:2]), looks, ends, seals, _facts(lesson, start.surface, looks)
    )

    possible = reader.look(photo, pose).verdicts.possible
    told = np.array([*standing, ~standing.any(axis=0)])
    if (differs := np.asarray(~(possible & told).any(axis=0))).any():
        raise Refusal("mirror_start_differs", squares=square_names(differs))
    return reader


def tapped_pose(photo: Image, corners: Quad, size: tuple[int, int]) -> Pose:
    """The board whose corners were tapped, counted from the first tap."""
    if side_length(corners, size) < MIN_SQUARE_PX:
        raise Refusal("mirror_board_too_small", pixels=MIN_SQUARE_PX)
    outline = find_outline(photo, size, corners)
    if outline is None or not outline.pose.lies_at(corners):
        raise Refusal("mirror_squares_not_found", files=size[0], ranks=size[1])
    pose = outline.pose.counted_from(corners[0])
    if pose.size != size:
        raise Refusal("mirror_first_corner")
    return pose


def _spot(pose: Pose, tap: Point) -> Image:
    spot = pose.place(tap)
    if ((spot > -MIN_SPOT_GAP) & (spot < np.add(pose.size, MIN_SPOT_GAP))).all():
        raise Refusal("mirror_spot_on_board")
    return spot


def _same_board(photo: Image, start: Pose) -> Scene:
    """The board may have been nudged while it was cleared."""
    outline = find_outline(photo, start.size, start.corners)
    pose = outline.pose.counted_from(start.corners[0]) if outline and outline.certain else None
    if pose is None or not pose.is_like(start):
        raise Refusal("mirror_empty_photo_differs")
    return Scene(photo, pose, Surface.of(pose.view(photo), pose.light))


def _facts(lesson: MirrorLesson, start: Surface, looks: Looks) -> Json:
    tones = {"gold": looks.tones[0], "blue": looks.tones[1]}
    tones |= {"light": np.zeros(3), "dark": np.median(start.bare[:, ~start.light], axis=1)}
    return {
        "start": list(lesson.start),
        "colours": {name: colour_of(tone, start.usual_white) for name, tone in tones.items()},
        "a1_dark": not start.light[-1, 0],
        "reads_seals": bool(lesson.seals and lesson.spot),
    }
