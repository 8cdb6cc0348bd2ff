"""Whether a frame differs from the last one that was read, at a small share of the cost of reading it."""

from __future__ import annotations

import cv2

from kibitz.vision.photo import Image

THUMBNAIL_WIDTH = 200  # pixels; a token is still three across
NOISE = 14  # grey levels: five times the noise that dim light leaves in a thumbnail
LEAST_CHANGED = 3  # values of the thumbnail, so that one hot pixel is no motion


class Motion:
    def __init__(self) -> None:
        self._reference: Image | None = None

    def forget(self) -> None:
        self._reference = None

    def changed(self, frame: Image) -> bool:
        """Compares with the last frame that changed, so that slow drift adds up."""
        height = max(1, round(THUMBNAIL_WIDTH * frame.shape[0] / frame.shape[1]))
        # Sampling first and averaging after touches a quarter of the pixels.
        sampled = cv2.resize(frame, (2 * THUMBNAIL_WIDTH, 2 * height), interpolation=cv2.INTER_LINEAR)
        thumbnail = cv2.resize(sampled, (THUMBNAIL_WIDTH, height), interpolation=cv2.INTER_AREA)
        old = self._reference
        if (
            old is not None
            and old.shape == thumbnail.shape
            and (cv2.absdiff(old, thumbnail) > NOISE).sum() < LEAST_CHANGED
        ):
            return False
        self._reference = thumbnail
        return True
