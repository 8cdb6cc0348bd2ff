"""Tells a change of light from a hand: light changes nearly the whole picture in one direction, and stays."""

from __future__ import annotations

import cv2
import numpy as np

from kibitz.referee.ports import Frame
from kibitz.vision.photo import Image

GRID = (16, 12)  # patches across and down; a hand covers a dozen
SAMPLES_PER_PATCH = 8  # along each side, which averages the noise away at no cost worth counting
DARK_LEVEL = 16  # of 255, added before taking ratios so that noise in black counts for little
CHANGE_RATIO = 1.15  # in gamma-coded levels; about a third more or less light
CHANGED_SHARE = 0.7  # of the patches; four players' arms cover less
BURNT_LEVEL = 250  # of 255: a patch this bright has lost its colour
BURNT_SHARE = 0.2  # of the patches; a lamp at one side burns these out and leaves the others alone
MOVED_RATIO = 1.08  # between two frames, well above a patch's noise
MOVED_SHARE = 0.02  # of the patches; less than a hand
HOLD_S = 2.0  # longer than somebody leans over the table
BUSY_HOLD_S = 8.0  # after this the change counts even though hands keep moving


class LightWatch:
    def __init__(self) -> None:
        self.is_still = False
        self.has_changed = False
        self._latest: Image | None = None
        self._remembered: Image | None = None
        self._different_since: float | None = None

    def remember(self) -> None:
        """Takes the latest frame's light as the one to compare with."""
        self._remembered = self._latest

    def see(self, frame: Frame) -> None:
        patches, before = _patches(frame.image), self._latest
        self._latest = patches
        if before is not None:
            moved = np.maximum(patches / before, before / patches).max(axis=1) > MOVED_RATIO
            self.is_still = bool(moved.mean() <= MOVED_SHARE)
        if self._remembered is None or not _lit_differently(patches, self._remembered):
            self._different_since = None
        elif self._different_since is None:
            self._different_since = frame.at
        hold = HOLD_S if self.is_still else BUSY_HOLD_S
        self.has_changed = self._different_since is not None and frame.at - self._different_since >= hold


def _patches(image: Image) -> Image:
    """One row of B, G, R for each patch."""
    samples = cv2.resize(image, [side * SAMPLES_PER_PATCH for side in GRID], interpolation=cv2.INTER_NEAREST)
    return cv2.resize(samples.astype(np.float32), GRID, interpolation=cv2.INTER_AREA).reshape(-1, 3) + DARK_LEVEL


def _lit_differently(now: Image, then: Image) -> bool:
    ratio = now / then
    brighter, darker = (ratio > CHANGE_RATIO).mean(axis=0), (ratio < 1 / CHANGE_RATIO).mean(axis=0)
    return bool(max(brighter.max(), darker.max()) >= CHANGED_SHARE or _burnt(now) - _burnt(then) >= BURNT_SHARE)


def _burnt(patches: Image) -> float:
    return float((patches.max(axis=1) - DARK_LEVEL >= BURNT_LEVEL).mean())
