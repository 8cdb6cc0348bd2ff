"""Where in a frame the board is worth looking for, from the likeliest guess to the last resort."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from kibitz.vision.base.geometry import Size, shift, zoom
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.mirror.lattice import checkerings
from kibitz.vision.mirror.mesh import Mesh
from kibitz.vision.mirror.pose import Pose
from kibitz.vision.mirror.repeats import repeating

MIN_CROSSINGS = 0.2  # share of a checkered board's crossings from which a lattice is worth trying
MAX_BOARDS = 3  # side by side, over which the table is searched
OTHER_HEIGHTS = (1.7, 0.58)  # how much larger the board looks after the camera was lowered or raised


class Guess(NamedTuple):
    mesh: Mesh  # squares that may be the board's
    reach: int  # within so many of their origin it would lie
    exact: bool = False  # otherwise they have only the right turn and size


def round_about(pose: Pose) -> Guess:
    return Guess(pose.mesh.renumbered(shift(pose.size[0] // 2, pose.size[1] // 2)), _near(pose.size))


def guesses(
    frame: Pyramid,
    taught: Pose,
    photo_size: Size,
    checkered: bool,
    by_features: Callable[[Pyramid, float], Pose | None],
) -> Iterator[Guess]:
    """The place where it was taught comes first, since a patterned cloth all round repeats more than the board does."""
    size, enlarged, middle = taught.size, max(frame.size) / max(photo_size), np.divide(frame.size, 2)
    pitch, as_taught = enlarged * taught.pitch, zoom(enlarged) @ round_about(taught).mesh.homography
    there = repeating(frame, as_taught, size)
    yield Guess(next(there).mesh, _near(size))
    if checkered:
        yield from _by_crossings(frame, size)
    across, down = (min(math.ceil(length / pitch), MAX_BOARDS * max(size)) for length in frame.size)
    from_above, reach = shift(*middle) @ np.diag([pitch, pitch, 1]), max(across // 2 + 1, down // 2 + 1, _near(size))
    yield Guess(next(repeating(frame, from_above, (min(size),) * 2)).mesh, reach)
    anywhere = repeating(frame, from_above, (across, down))
    yield Guess(next(anywhere).mesh, reach)
    if checkered:
        return
    if pose := by_features(frame, pitch):
        yield round_about(pose)
    moved = (shift(*middle) @ np.diag([by, by, 1]) @ shift(*-middle) @ as_taught for by in OTHER_HEIGHTS)
    for repeats in (there, *(repeating(frame, table, size) for table in moved)):
        yield from (Guess(repeat.mesh, _near(size)) for repeat in repeats if repeat.is_plain)
    yield from (Guess(repeat.mesh, reach) for repeat in anywhere if repeat.is_plain)


def _by_crossings(frame: Pyramid, size: Size) -> Iterator[Guess]:
    for mesh in checkerings(frame):
        if len(mesh.nodes) >= MIN_CROSSINGS * math.prod(length - 1 for length in size):
            low, high = mesh.nodes.min(axis=0), mesh.nodes.max(axis=0)
            reach = (max(*size, *(high - low)) + max(0, max(size) - min(high - low))) // 2 + 2
            yield Guess(mesh.renumbered(shift(*((low + high) // 2))), int(reach), exact=True)


def _near(size: Size) -> int:
    return (max(size) + 1) // 2 + 3
