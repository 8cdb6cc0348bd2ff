"""A photographed card as people are shown it: straightened, with the spots in question ringed."""

from __future__ import annotations

from collections.abc import Collection

import cv2
import numpy as np

from kibitz.rules.reflection.card import Sphere
from kibitz.vision.base.drawing import BLACK, WHITE
from kibitz.vision.photo import Image
from kibitz.vision.reflection.reading import ReflectionReading

CARD_PX = 720  # its width: twice a phone's, for a sharp picture
MARGIN_PX = 72  # room for a token that leans out over the edge
RING = 2.2  # sphere radii, which leaves the line beside the sphere in view


def straightened(photo: Image, reading: ReflectionReading, ringed: Collection[Sphere] = ()) -> Image:
    assert reading.guess is not None
    from_card = np.array([(CARD_PX, 0, MARGIN_PX), (0, CARD_PX, MARGIN_PX), (0, 0, 1)])
    size = (CARD_PX + 2 * MARGIN_PX, round(CARD_PX * reading.guess.height) + 2 * MARGIN_PX)
    picture = cv2.warpPerspective(photo, from_card @ np.linalg.inv(reading.card_pose), size, flags=cv2.INTER_CUBIC)
    # White inside black shows on any stock, and to any eye.
    for colour, thickness in ((BLACK, 11), (WHITE, 5)):
        for sphere in ringed:
            x, y = (round(MARGIN_PX + CARD_PX * value) for value in sphere.centre)
            cv2.circle(picture, (x, y), round(RING * CARD_PX * sphere.radius), colour, thickness, cv2.LINE_AA)
    return picture
