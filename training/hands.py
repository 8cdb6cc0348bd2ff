"""Hands, sleeves and sheets of paper over the board."""

from __future__ import annotations

import cv2
import numpy as np

from kibitz.simulator.paint import rotated
from kibitz.simulator.props import SKINS
from kibitz.vision.base.geometry import Array, lengths
from kibitz.vision.mirror.pose import MARGIN_PX, SQUARE_PX
from training import SIDE, VIEW_PX
from training.chance import Chance, blurred, linear
from training.figures import Cloud, Owner

PAD_PX = 48  # round the view, for what throws a shadow into it
SQUARE_MM = (28, 58)


def random_hand(chance: Chance, camera: Array, like: Array) -> Cloud:
    """It may have the colour of one of those that it is `like`, which are in grey levels."""
    skin, cloth = np.zeros((2, VIEW_PX + 2 * PAD_PX, VIEW_PX + 2 * PAD_PX), np.uint8)
    px_per_mm, outwards = SQUARE_PX / chance.uniform(*SQUARE_MM), chance.heading()
    rim = outwards / np.abs(outwards).max() * SIDE / 2
    tip = rim * (chance.uniform(0.75, 1.1) if chance.maybe(0.5) else chance.uniform(-0.8, 0.9))
    bearing = np.degrees(np.arctan2(outwards[1], outwards[0])) + chance.gauss(0, 35)

    def limb(mask: Array, start: Array, end: Array, width_mm: float) -> None:
        ends = rotated([start, end], bearing) * px_per_mm + tip * SQUARE_PX + len(mask) / 2
        cv2.line(mask, *ends.astype(int).tolist(), 1, max(round(width_mm * px_per_mm), 1))

    along, across, style = np.array([1, 0]), np.array([0, 1]), chance.random()
    if style < 0.8:
        spread, curled, finger_mm = chance.uniform(-0.2, 1.3), chance.choice((0, 0, 0.6)), chance.uniform(14, 21)
        for aside, short in ((-28, 12), (-9, 0), (10, 7), (28, 28)):
            bent = 65 * chance.random() if chance.maybe(curled) else 0
            limb(
                skin, 95 * along + aside * across, (8 + short + bent) * along + aside * (1 + spread) * across, finger_mm
            )
        limb(
            skin,
            150 * along,
            chance.uniform(30, 100) * along + chance.choice((-1, 1)) * chance.uniform(45, 85) * across,
            22,
        )
        limb(skin, 115 * along, 150 * along, 84)
        elbow = 700 * along + chance.gauss(0, 120) * across
        limb(skin, 150 * along, elbow, chance.uniform(52, 70))
        if chance.maybe(0.6):
            limb(cloth, 240 * along + (elbow - 240 * along) * chance.uniform(0, 0.2), elbow, chance.uniform(70, 100))
    elif style < 0.93:  # a forearm that passes by
        limb(
            chance.choice((skin, cloth)), 20 * along - 900 * across, 20 * along + 900 * across, chance.uniform(40, 100)
        )
    else:
        sheet = np.array([(0, -1), (2, -1), (2, 1), (0, 1)]) * (chance.uniform(25, 110), chance.uniform(25, 110))
        cv2.fillPoly(cloth, [(rotated(sheet, bearing) * px_per_mm + tip * SQUARE_PX + len(cloth) / 2).astype("i")], 1)
    colours = [np.array(chance.choice(SKINS)) * chance.tint(0.06) * chance.uniform(0.8, 1.05), chance.colour()]
    if chance.maybe(0.2):
        colours[chance.randrange(2)] = chance.choice(list(like)) * chance.uniform(0.85, 1.05)
    return _rounded(chance, skin | cloth, linear(np.array(colours))[cloth], camera)


def _rounded(chance: Chance, mask: Array, albedo: Array, camera: Array) -> Cloud:
    """The points that the camera sees just at the mask."""
    depth = np.minimum(cv2.distanceTransform(mask, cv2.DIST_L2, 3), 40)
    folds = chance.blotches(chance.randint(15, 60), size=len(mask))
    swell = blurred(np.sqrt(depth) * chance.choice((0.3, 2, 3, 4)), 0.8) + chance.uniform(0, 0.7) * folds
    y, x = np.nonzero(mask)
    slopes = [-cv2.Sobel(swell, cv2.CV_32F, *order, scale=1 / 8)[y, x] for order in ((1, 0), (0, 1))]
    normals = np.column_stack([*slopes, np.ones(len(x))])
    height = chance.uniform(0.3, 2.4) + swell[y, x, None] / SQUARE_PX
    seen_at = (np.column_stack([x, y]) + 0.5 - PAD_PX - MARGIN_PX) / SQUARE_PX
    points = np.hstack([seen_at + (camera[:2] - seen_at) * height / camera[2], height])
    albedo = albedo[y, x] * np.exp(chance.log_uniform(0.01, 0.2) * folds.T[y, x, None])
    return Cloud(*(one.astype(np.float32) for one in (points, normals / lengths(normals)[:, None], albedo)), Owner.HAND)
