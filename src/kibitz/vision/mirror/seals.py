"""Reads the seal of a piece that lies at the spot: a small patch of one colour, with its letter all round it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import cv2
import numpy as np

from kibitz.rules.message import Message, Refusal, say
from kibitz.vision.mirror.crossings import sampled
from kibitz.vision.mirror.lattice import grid
from kibitz.vision.mirror.pose import Pose
from kibitz.vision.mirror.tones import FACETS, Surface, tones, unlikeness
from kibitz.vision.photo import Image, Point

SQUARE_PX = 64  # in the patch round the spot; a seal is about a fifth of a square wide
REACH = 1.125  # squares from the spot to the patch's edge
MAX_OFF_SPOT = 0.85  # squares from the spot to a seal
RADII_PX = (3.5, 4.2, 5, 6, 7, 8.3, 10, 12, 14)  # the sizes that a taught seal can have
MAX_TAP_MISS = 0.14  # squares
SCALES = (0.9, 1.05)  # a seal lies above the table, and so looks larger or smaller from place to place
INSIDE, OUTSIDE = 0.6, 1.35  # radii at which a seal's own colour and its letter are sampled
RAYS = 12
CANDIDATES = 24
MIN_TAUGHT_RELIEF = 0.12  # in tone, between a seal and its letter
MIN_SEALS_APART = 0.2  # in tone
SURE_RELIEF = 0.45  # of the taught relief
MAX_PAPER_DRIFT = 0.3  # in tone; the lamp over the spot is not quite the one over the board
PAPER_LIGHT = (-0.8, 0.6)  # brightness that a shadow or a lamp adds to the letter
MAX_MISS = 0.5  # of the distance to the next colour, within which a seal is named
SEAL_LIGHT = (-0.15, 0.15)  # brightness by which a seal may differ, relative to its letter
BODY_TONE = 0.2  # a pixel this near to a side's tone may be a piece
MIN_BODY = 0.06  # squares of area in a side's colour that a piece shows
BODY_REACH = 0.6  # squares from a seal, or from the spot, within which that area lies
TABLE_SHARE = 0.4  # a colour that fills this much of the patch's rim is the table's

_RAYS = np.stack([np.cos(angles := np.arange(RAYS) * 2 * np.pi / RAYS), np.sin(angles)], axis=1)
_OFFSETS = grid(*[(np.arange(2 * REACH * SQUARE_PX) + 0.5) / SQUARE_PX - REACH] * 2)
_OFF_MIDDLE = np.linalg.norm(_OFFSETS, axis=2)
_WEIGHTS = np.array([0.5, 1, 1], np.float32)


@dataclass(frozen=True)
class _Disc:
    at: Image  # (x, y) in the patch
    radius: float
    relief: float  # by how much it stands out all round, less its own unevenness
    paper: Image  # the tone round it
    colour: Image  # its tone, relative to the paper's


@dataclass(frozen=True)
class Seals:
    spot: Image  # in squares
    taught: Mapping[str, _Disc]

    @classmethod
    def learnt(cls, spot: Image, photo: Image, pose: Pose, surface: Surface, taps: Mapping[str, Point]) -> Seals:
        taught = {}
        for name, tap in taps.items():
            patch = _patch(photo, pose, surface, pose.place(tap))
            discs = [disc for radius in RADII_PX for disc in _discs(patch, radius, _OFF_MIDDLE < MAX_TAP_MISS)]
            taught[name] = max(discs, key=lambda disc: disc.relief)
            if taught[name].relief < MIN_TAUGHT_RELIEF:
                raise Refusal("mirror_no_seal_at_tap", seal=name)
        for name, other in combinations(taught, 2):
            if unlikeness(taught[name].colour - taught[other].colour, SEAL_LIGHT) < MIN_SEALS_APART:
                raise Refusal("mirror_seals_alike", seal=name, other=other)
        return cls(spot, taught)

    def read(self, frame: Image, pose: Pose, surface: Surface, side_tones: Image) -> str | Message | None:
        """The seal's name; a doubt, which is the same whatever the seal; or None if nothing lies there."""
        if not pose.in_frame(frame, self.spot + MAX_OFF_SPOT / 2 * _RAYS).all():
            return say("mirror_spot_out_of_view")
        patch = _patch(frame, pose, surface, self.spot)
        off_board = ((self.spot + _OFFSETS < 0) | (self.spot + _OFFSETS > pose.size)).any(axis=2)
        radius = float(np.median([disc.radius for disc in self.taught.values()]))
        searched = off_board & (_OFF_MIDDLE < MAX_OFF_SPOT)
        discs = [disc for scale in SCALES for disc in _discs(patch, scale * radius, searched)]
        bodies = [off_board & (unlikeness(patch - tone, FACETS) < BODY_TONE) for tone in side_tones]
        names = {name for disc in discs if (name := self._name(disc)) and _on_piece(bodies, disc.at)}
        if len(names) == 1:
            return names.pop()
        rim = _OFF_MIDDLE > REACH
        pieces = [body for body in bodies if body[rim].mean() < TABLE_SHARE]
        lying = _on_piece(pieces, np.full(2, REACH * SQUARE_PX)) or any(map(self._seal_like, discs))
        return say("mirror_seal_unclear") if names or lying else None

    def _seal_like(self, disc: _Disc) -> bool:
        nearest = self.taught[self._misses(disc)[0][1]]
        on_paper = unlikeness(disc.paper - nearest.paper, PAPER_LIGHT) < MAX_PAPER_DRIFT
        return bool(on_paper and disc.relief > SURE_RELIEF / 2 * nearest.relief)

    def _name(self, disc: _Disc) -> str | None:
        (miss, name), (next_miss, _) = self._misses(disc)[:2]
        clear = self._seal_like(disc) and disc.relief > SURE_RELIEF * self.taught[name].relief
        return name if clear and miss < MAX_MISS * next_miss else None

    def _misses(self, disc: _Disc) -> list[tuple[float, str]]:
        return sorted(
            (float(unlikeness(disc.colour - seal.colour, SEAL_LIGHT)), name) for name, seal in self.taught.items()
        )


def _patch(frame: Image, pose: Pose, surface: Surface, middle: Image) -> Image:
    """The tones round a place, by the light on the part of the board that is nearest to it."""
    distances = np.linalg.norm(pose.middles() - middle, axis=2)
    white = np.median(surface.white[distances <= np.quantile(distances, 0.25)], axis=0)
    return tones(cv2.blur(pose.patch(frame, middle - REACH, np.full(2, 2 * REACH), SQUARE_PX), (2, 2)), white)


def _on_piece(bodies: list[Image], at: Image) -> bool:
    near = np.linalg.norm(_OFFSETS - (at / SQUARE_PX - REACH), axis=2) < BODY_REACH
    return any(body[near].sum() > MIN_BODY * SQUARE_PX**2 for body in bodies)


def _discs(patch: Image, radius: float, searched: Image) -> list[_Disc]:
    """The most disc-like places. Each is measured along rays, so that a stripe or a corner has no relief."""
    weighted = patch * _WEIGHTS
    inner, outer = (cv2.blur(weighted, (side, side)) for side in (2 * round(size * radius) + 1 for size in (0.5, 1.3)))
    blob = cv2.transform((inner - outer) ** 2, np.ones((1, 3))) * searched
    y, x = np.nonzero((blob >= cv2.dilate(blob, np.ones((3, 3), np.uint8))) & searched)
    best = np.argsort(-blob[y, x])[:CANDIDATES]
    if not len(best):
        return []
    around = (np.stack([x[best], y[best]], axis=1)[:, None] + grid(*[np.arange(-1, 2)] * 2).reshape(-1, 2)).reshape(
        -1, 2
    )
    inside, outside = (sampled(patch, around[:, None] + size * _RAYS) for size in (INSIDE * radius, OUTSIDE * radius))
    colour = inside.mean(axis=1, keepdims=True)
    step = colour - np.median(outside, axis=1, keepdims=True)
    towards = step * _WEIGHTS**2 / (np.linalg.norm(step * _WEIGHTS, axis=2, keepdims=True) + 1e-6)
    relief = (
        np.sort((inside * towards).sum(axis=2), axis=1)[:, 1] - np.sort((outside * towards).sum(axis=2), axis=1)[:, -2]
    )
    chosen = relief.reshape(len(best), -1).argmax(axis=1) + 9 * np.arange(len(best))
    chosen = chosen[np.argsort(-relief[chosen])[:3]]
    return [_Disc(around[i], radius, float(relief[i]), (colour - step)[i, 0], step[i, 0]) for i in chosen]
