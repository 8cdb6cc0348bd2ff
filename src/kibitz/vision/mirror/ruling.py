"""Counts the squares within an outline by the lines that run right across it, whatever is printed between them."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from kibitz.rules.mirror.board import MAX_SIDE, MIN_SIDE
from kibitz.vision.base.geometry import Array, extent_of, lengths, outline_of, pose_between, projected
from kibitz.vision.base.light import log_levels, tones
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.mirror.mesh import UNIT_SQUARE
from kibitz.vision.mirror.pose import Pose

SIDE_PX = 320  # of the straightened outline
SLIP_PX = 3  # by which loose corners and the lens move a line
BORDERS = np.linspace(0, 0.14, 29)  # of the outline's side, that a border may take
MIN_LINE = 0.03  # in tone; a fainter line is grain
MAX_STRETCH = 1.35  # of a square's one side over its other


@dataclass(frozen=True)
class Ruling:
    pose: Pose
    strength: float  # in tone, the sum of its lines


def ruling_within(photo: Pyramid, corners: ArrayLike, bordered: bool) -> Ruling | None:
    """Counted from the first corner. A `bordered` outline may be that of the whole board."""
    size = (SIDE_PX, SIDE_PX)
    picture = tones(log_levels(photo.straightened(pose_between(outline_of(size), corners), size)))
    borders = BORDERS if bordered else BORDERS[:1]
    (across, files, left), (down, ranks, top) = (_lines(one, borders) for one in (picture, picture.swapaxes(0, 1)))
    inner = projected(pose_between(UNIT_SQUARE, corners), (left, top) + UNIT_SQUARE * (1 - 2 * left, 1 - 2 * top))
    width, height = extent_of(inner)
    is_square = 1 / MAX_STRETCH < width / files / (height / ranks) < MAX_STRETCH
    return Ruling(Pose.at(inner, (files, ranks)), across + down) if is_square and min(across, down) > 0 else None


def _lines(picture: Array, borders: Array) -> tuple[float, int, float]:
    """Of the upright lines: their strength, the squares that they part, and the border before the first."""
    steps = np.pad(lengths(picture[:, 2:] - picture[:, :-2]), ((0, 0), (1, 1)))
    # Pieces and ornaments have edges too, but none that runs from one end to the other.
    profile = np.quantile(cv2.dilate(steps, np.ones((1, SLIP_PX), np.uint8)), 0.3, axis=0)
    profile = cv2.GaussianBlur(cv2.dilate(profile[None], np.ones((1, SLIP_PX), np.uint8)), (5, 1), 0)[0]
    profile -= np.median(profile)
    needed = max(MIN_LINE, profile[SIDE_PX // 4 : -SIDE_PX // 4].max() / 2)
    choices = []
    for count in range(MIN_SIDE, MAX_SIDE + 1):
        places = borders[:, None] + np.outer(1 - 2 * borders, np.arange(1, count) / count)
        strengths = (np.interp(places * SIDE_PX - 0.5, np.arange(SIDE_PX), profile) - needed).sum(axis=1)
        choices.append((float(strengths.max()), count, float(borders[strengths.argmax()])))
    return max(choices)
