"""Holds a motor lens once it has found the table, and lets it look again when the picture stays soft."""

from __future__ import annotations

import math
from collections.abc import Callable

from kibitz.device.sharpness import JUDGED_WIDTH_PX, SOFT_PX, edge_spread
from kibitz.referee.ports import Frame
from kibitz.rules.message import Json
from kibitz.vision.photo import Image, shrunk

LOOK_EVERY_S = 5.0  # measuring holds up a frame, so it is done seldom
SOFT_LOOKS = 2  # in a row; one may be a head that rests under the camera
MOST_SOFT_LOOKS = 64  # a smudged lens stays soft: each try in vain doubles the wait, up to some five minutes
CONTROL_DELAY_S = 0.8  # until then the frames may still report the focus from before

# libcamera's enumerations, which picamera2 takes and reports as plain numbers
AF_MODE_MANUAL, AF_MODE_CONTINUOUS = 0, 2
AF_STATE_FOCUSED = 2


class Focus:
    def __init__(self, set_controls: Callable[[Json], None]) -> None:
        self._set_controls = set_controls
        self._held = False
        self._next_look = -math.inf
        self._soft_looks, self._patience = 0, SOFT_LOOKS

    def release(self) -> None:
        self._held, self._soft_looks, self._next_look = False, 0, -math.inf
        self._set_controls({"AfMode": AF_MODE_CONTINUOUS})

    def follow(self, frame: Frame, metadata: Json) -> None:
        """For frames in which nothing moves. A module with no motor never reports a focus."""
        if frame.at < self._next_look:
            return
        if self._held:
            self._look(frame)
        elif metadata.get("AfState") == AF_STATE_FOCUSED:  # on a bare table this may come only with the first card
            self._set_controls({"AfMode": AF_MODE_MANUAL, "LensPosition": metadata["LensPosition"]})
            self._held, self._next_look = True, frame.at + LOOK_EVERY_S

    def _look(self, frame: Frame) -> None:
        self._next_look = frame.at + LOOK_EVERY_S
        spread = edge_spread(_middle(shrunk(frame.image, JUDGED_WIDTH_PX)))
        if spread is None:  # a bare table says nothing about the focus
            return
        if spread <= SOFT_PX:
            self._soft_looks, self._patience = 0, SOFT_LOOKS
            return
        self._soft_looks += 1
        if self._soft_looks >= self._patience:
            self.release()
            self._patience = min(2 * self._patience, MOST_SOFT_LOOKS)
            self._next_look = frame.at + CONTROL_DELAY_S


def _middle(image: Image) -> Image:
    """Where the game lies and the lens focuses, at a quarter of the cost."""
    height, width = image.shape[:2]
    return image[height // 4 : -height // 4, width // 4 : -width // 4]
