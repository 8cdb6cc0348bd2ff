"""Carries what was said of a card in one picture over to another picture of the same card."""

from __future__ import annotations

from typing import TypeVar

import cv2
import numpy as np

from kibitz.vision.base.geometry import as_point, as_quad, outline_of, pose_between, projected
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.lesson import Photo
from kibitz.vision.photo import Image, Quad
from kibitz.vision.taught_card import TaughtCard

COMPARED_SIZE = (48, 48)  # pixels; a leaf or a sphere is a few across, and corners may be one off

Card = TypeVar("Card", bound=TaughtCard)


def transferred(card: Card, picture: Pyramid, corners: Quad) -> Card:
    """The card as it lies within those corners, which may start at another one. The result's photo has no data."""
    own = _straightened(Pyramid(card.photo.decoded()), card.corners)
    other = _straightened(picture, corners)
    likeness = [
        cv2.matchTemplate(np.rot90(other, turns).copy(), own, cv2.TM_CCOEFF_NORMED).item() for turns in range(4)
    ]
    matching = as_quad(np.roll(corners, -int(np.argmax(likeness)), axis=0))
    pose = pose_between(card.corners, matching)
    moved = card.with_points_moved(lambda point: as_point(projected(pose, point)))
    return moved.model_copy(update={"photo": Photo(b"", *picture.size), "corners": matching})


def _straightened(picture: Pyramid, corners: Quad) -> Image:
    return picture.straightened(pose_between(outline_of(COMPARED_SIZE), corners), COMPARED_SIZE)
