"""Finds what hides the board. A hand may have any colour, but it breaks the lines between the squares."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from kibitz.vision.mirror.pose import MARGIN_PX, SQUARE_PX, by_square
from kibitz.vision.mirror.tones import Surface, tones
from kibitz.vision.photo import Image

GAP_PX = 3  # between the two samples that measure the step across a line
SLIP_PX = (-1, 0, 1)  # a line may lie this far from its place
BORDER_SLIP_PX = (-3, -1, 1, 3)  # and the outer lines, whose place is extrapolated, this far
MIN_STEP = 0.3  # of a line's usual step, for it to count as seen
STEP_WEIGHTS = np.array([0.5, 1, 1], np.float32)  # a shadow's edge changes the brightness
MIN_BORDER_STEP = 0.2  # in weighted tone; a border more like the squares than this draws no line
MIN_RUN_PX = 5  # shorter breaks are noise
ARM_PX = 8  # a crossing is gone when its four lines are broken this far
HAND_SQUARES = 3  # the side of the window in which signs are added up
MIN_SIGNS = 0.6  # squares of broken line in that window: two fingers
REACH_PX = 25  # the side of the patch round a sign that counts as hidden
GLARE = -0.03  # brightness from which both sides of a line are as white as a light square


@dataclass(frozen=True)
class Cover:
    """[y, x]: whether that square is hidden."""

    hand: Image
    glare: Image


def find_cover(view: Image, surface: Surface, excused: Image) -> Cover:
    """`excused` is a mask of the view: where pieces may hide the board, or the picture has ended."""
    toned = tones(cv2.blur(view, (3, 3)), np.median(surface.white, axis=(0, 1)))
    broken = _broken_uprights(toned, surface.light) | _broken_uprights(toned.swapaxes(0, 1), surface.light.T).T
    white = cv2.erode(np.ascontiguousarray(toned[..., 0]), np.ones((2 * GAP_PX + 1,) * 2, np.uint8)) > GLARE
    white = cv2.dilate((white & broken).astype(np.uint8), np.ones((SQUARE_PX + 1,) * 2, np.uint8)) > 0
    signs = broken / np.float32(SQUARE_PX)
    gone = np.zeros_like(signs)
    inner = (slice(MARGIN_PX + SQUARE_PX, -MARGIN_PX - 1, SQUARE_PX),) * 2
    gone[inner] = cv2.boxFilter(signs, -1, (2 * ARM_PX + 1,) * 2, normalize=False)[inner] * SQUARE_PX > 3 * (
        ARM_PX - GAP_PX
    )
    signs += gone
    return Cover(_hidden(signs * ~white, excused), _hidden(signs * white, excused))


def _hidden(signs: Image, excused: Image) -> Image:
    nearby = cv2.boxFilter(signs * ~excused, -1, (HAND_SQUARES * SQUARE_PX + 1,) * 2, normalize=False)
    hiding = ((signs > 0) & (nearby > MIN_SIGNS / 2) & (nearby.max() > MIN_SIGNS)).astype(np.uint8)
    return np.asarray(by_square(cv2.dilate(hiding, np.ones((REACH_PX, REACH_PX), np.uint8))).any(axis=(-2, -1)))


def _broken_uprights(toned: Image, light: Image) -> Image:
    """A mask of the view: the pixels on those parts of the lines from top to bottom that do not show."""
    files = light.shape[1]
    rows = slice(MARGIN_PX, -MARGIN_PX)
    light_after = np.repeat(np.c_[light, ~light[:, -1]], SQUARE_PX, axis=0)
    within = np.arange(len(light_after)) % SQUARE_PX
    clear = (within >= GAP_PX) & (within < SQUARE_PX - GAP_PX)  # at a crossing the colours swap
    mask = np.zeros(toned.shape[:2], bool)
    for lines, slips, least in (
        ([0], BORDER_SLIP_PX, MIN_BORDER_STEP),
        ([files], BORDER_SLIP_PX, MIN_BORDER_STEP),
        (list(range(1, files)), SLIP_PX, 0),
    ):
        columns = MARGIN_PX + SQUARE_PX * np.array(lines)
        after = columns[:, None] + np.array(slips) + GAP_PX // 2
        steps = (toned[rows, after] - toned[rows, after - GAP_PX]) * STEP_WEIGHTS
        broken = np.zeros(steps.shape[:2], np.uint8)
        for kind in (light_after[:, lines], ~light_after[:, lines]):
            usual = max(np.median(steps[kind], axis=0), key=np.linalg.norm)
            if np.linalg.norm(usual) > least:
                broken[kind] = (steps[kind] @ usual).max(axis=1) < MIN_STEP * usual @ usual
        mask[rows, columns] = (
            cv2.morphologyEx(broken, cv2.MORPH_OPEN, np.ones((MIN_RUN_PX, 1), np.uint8)) & clear[:, None]
        )
    return mask
