"""Finds small patches of one colour that have another all round them, as a seal has its letter."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array, directions, grid
from kibitz.vision.base.sampling import sampled
from kibitz.vision.quantiles import ranked

INSIDE, OUTSIDE = 0.6, 1.35  # radii at which a disc and what surrounds it are sampled
CANDIDATES = 16
KEPT = 3
BLOB_SHARE = 0.25  # of a disc's relief that two box filters show at the least
WEIGHTS = np.array([0.5, 1.3, 1.3], np.float32)  # of a tone; shadows change the brightness

RAYS = directions(np.arange(12) * np.pi / 6)
_NUDGES = grid(np.arange(-1, 2), np.arange(-1, 2)).reshape(-1, 2)


@dataclass(frozen=True)
class Disc:
    at: Array  # (x, y) in pixels
    radius: float
    relief: float  # in tone; by how much it stands out where it does so least, one stray ray aside
    paper: Array  # the tone round it
    colour: Array  # its own tone, relative to the paper's


def find_discs(picture: Array, radius: float, searched: Array, least_relief: float = 0) -> list[Disc]:
    """The most disc-like places among the tones, measured along rays so that a stripe or a corner has no relief."""
    inner, outer = (cv2.blur(picture, (2 * round(size * radius) + 1,) * 2) for size in (INSIDE, OUTSIDE))
    blob = cv2.transform((inner - outer) ** 2, WEIGHTS[None] ** 2) * searched
    if blob.max() < (BLOB_SHARE * least_relief) ** 2:
        return []
    peaks = np.argwhere((blob >= cv2.dilate(blob, np.ones((3, 3), np.uint8))) & searched)
    if not len(peaks):
        return []
    peaks = peaks[np.argsort(-blob[tuple(peaks.T)])[:CANDIDATES]]
    places = (peaks[:, None, ::-1] + _NUDGES).reshape(-1, 2)
    inside, outside = (sampled(picture, places[:, None] + size * radius * RAYS) for size in (INSIDE, OUTSIDE))
    paper = ranked(outside, axis=1)
    colour = inside.mean(axis=1) - paper
    towards = (colour * WEIGHTS**2 / (np.linalg.norm(colour * WEIGHTS, axis=1, keepdims=True) + 1e-6))[..., None]
    relief = np.sort((inside @ towards)[..., 0])[:, 1] - np.sort((outside @ towards)[..., 0])[:, -2]
    best = relief.reshape(len(peaks), -1).argmax(axis=1) + len(_NUDGES) * np.arange(len(peaks))
    return [
        Disc(places[i], radius, float(relief[i]), paper[i], colour[i]) for i in best[np.argsort(-relief[best])[:KEPT]]
    ]
