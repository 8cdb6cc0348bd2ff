"""Cards laid out side by side, as many as fit into the photo."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from random import Random
from typing import TypeVar

import numpy as np

from kibitz.simulator.paint import Points, rectangle
from kibitz.simulator.rig import Rig
from kibitz.simulator.things import Pose
from kibitz.vision.photo import Point

T = TypeVar("T")

PITCH = 1.17  # card sizes from one card's centre to the next: at their untidiest, two cards still do not touch
MAX_TWIST = 3.0  # degrees
MAX_SHIFT_MM = 1.0
MAX_ACROSS = 9  # cards in a row or a column; no camera here sees more


def in_view(outline: Points, rig: Rig) -> bool:
    pixels, size = rig.optics.pixels(outline), np.array(rig.optics.size)
    is_near = (np.abs(rig.optics.pinhole(outline) - size / 2) < size).all()  # far outside, the lens's model folds back
    return bool(is_near and (pixels > 0).all() and (pixels < size).all())


def places(size: Point, rig: Rig) -> list[Point]:
    """The centres of the fullest grid of such cards that is in view, in reading order."""
    pitch = np.multiply(size, PITCH)
    steps = np.arange(MAX_ACROSS) - MAX_ACROSS // 2

    def grid(shift_x: float, shift_y: float) -> list[Point]:
        centres = [((x + shift_x) * pitch[0], (y + shift_y) * pitch[1]) for y in steps for x in steps]
        return [centre for centre in centres if in_view(rectangle(*pitch) + centre, rig)]

    return max((grid(shift_x, shift_y) for shift_x in (0, 0.5) for shift_y in (0, 0.5)), key=len)


def nudged(pose: Pose, rng: Random) -> Pose:
    shift = rng.uniform(-MAX_SHIFT_MM, MAX_SHIFT_MM), rng.uniform(-MAX_SHIFT_MM, MAX_SHIFT_MM)
    return pose.then(shift, rng.uniform(-MAX_TWIST, MAX_TWIST))


def spreads(cards: Sequence[T], size: Point, rig: Rig, rng: Random) -> Iterator[list[tuple[T, Pose]]]:
    """For each photo, its cards and their places on the grid. Some lie upside down."""
    centres = places(size, rig)
    for first in range(0, len(cards), len(centres)):
        batch = cards[first : first + len(centres)]
        inmost = sorted(centres, key=lambda centre: math.hypot(*centre))[: len(batch)]
        laid = zip(batch, (centre for centre in centres if centre in inmost), strict=True)
        yield [(card, Pose(centre, rng.choice((0, 0, 180)))) for card, centre in laid]
