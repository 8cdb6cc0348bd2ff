"""Reads the seal of a piece that lies at the spot. Its colour is taken relative to its letter, under the same light."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations

import cv2
import numpy as np

from kibitz.rules.message import Message, Refusal, say
from kibitz.vision.base.geometry import Array, grid, lengths
from kibitz.vision.base.light import log_levels, tones
from kibitz.vision.base.sampling import Pyramid, halved
from kibitz.vision.mirror.discs import RAYS, WEIGHTS, Disc, find_discs
from kibitz.vision.mirror.marks import Marks
from kibitz.vision.mirror.mesh import UNIT_SQUARE
from kibitz.vision.mirror.pose import Pose
from kibitz.vision.photo import Point
from kibitz.vision.quantiles import ranked

SQUARE_PX = 56  # in the patch round the spot; a seal is about a fifth of a square wide
REACH = 8 / 7  # squares from the spot to the patch's edge
MAX_OFF_SPOT = 0.85  # squares from the spot to a seal
RADII_PX = (3, 3.6, 4.3, 5.2, 6.2, 7.4, 9, 10.5, 12.5)  # the sizes that a taught seal can have
MAX_TAP_MISS = 0.16  # squares
SCALES = (0.9, 1.05)  # a seal lies above the table, and so looks larger or smaller from place to place
MIN_TAUGHT_RELIEF = 0.12  # in tone
MIN_SEALS_APART = 0.2  # in tone
SURE_RELIEF, FAINT_RELIEF = 0.4, 0.2  # of the taught relief
LEAST_LEFT = 0.6  # of a seal's colour under a sheen; paler seals would come too close to each other
MAX_PAPER_DRIFT = 0.3  # in tone; the light over the spot is not quite that over the board
LAMPLIGHT = (-0.9, 0.6)  # brightness that a shadow or a lamp adds beside the board
MAX_MISS = 0.5  # of the distance to the next colour, within which a seal is named
FACETS = (-0.5, 0.3)  # brightness that a piece's surfaces get from facing away from the lamp or towards it
SEAL_LIGHT = (-0.15, 0.15)  # brightness by which a seal may differ, relative to its letter
BLACK_LEVELS = 12  # grey levels added to every colour: black has no hue to speak of
SAME_TONE = 0.2  # a pixel this near to a side's tone, or to the table's, may be that
SHEEN = 1.5  # times as far off can a tone be where the lamp shines on it
MIN_BODY = 0.06  # squares of area in a side's colour that a piece shows
BODY_REACH = 0.6  # squares from a seal, or from the spot, within which that area lies
TABLE_SHARE = 0.4  # a side's colour that fills this much of the patch's corners is the table's
TABLE_GAP = 1.2  # squares from the board at which the table is sampled
MIN_TABLE_LIKE = 0.1  # share of those samples that a pixel must resemble to be table; a checked cloth has three colours
PLAIN_TABLE = 0.25  # in tone; samples that mostly differ more from the next are of a patterned cloth
SHARP_STEP = 0.2  # in tone, over two pixels; a shadow's edge is softer
MAX_EDGES = 0.05  # share of the spot in such steps, from which something lies on it
SAME_LEVELS = 16  # grey levels; a spot that changed less at every pixel is not read again
MAX_HIDDEN = 0.5  # share of the spot that is not table, from which something lies on it

_OFFSETS = grid(*[(np.arange(round(2 * REACH * SQUARE_PX)) + 0.5) / SQUARE_PX - REACH] * 2)
_OFF_MIDDLE = np.linalg.norm(_OFFSETS, axis=2)
_PROBES = (_OFF_MIDDLE < BODY_REACH) & (np.indices(_OFF_MIDDLE.shape) % 8 == 0).all(axis=0)


@dataclass(frozen=True)
class Scene:
    """A picture in which the board has been found."""

    frame: Pyramid
    pose: Pose
    marks: Marks  # of this picture or a recent one, for the light

    def tones_round(self, place: Array) -> Array:
        """By the light on the part of the board that is nearest to it."""
        away = lengths(self.pose.middles - place)
        gain = ranked(self.marks.gain_on_paper[away <= ranked(away.ravel(), 0.25)], axis=0)
        patch = cv2.GaussianBlur(self.pose.patch(self.frame, place, len(_OFFSETS), SQUARE_PX), (3, 3), 0.6)
        return _tones(cv2.transform(patch.astype(np.float32), np.diag(1 / gain)))

    def table_tones(self) -> Array:
        corners = UNIT_SQUARE * np.add(self.pose.size, 2 * TABLE_GAP) - TABLE_GAP
        ring = np.linspace(corners, np.roll(corners, 1, axis=0), 20, endpoint=False)
        colours = self.frame.sampled(self.pose.mesh.pixels(ring)).reshape(-1, 3)
        return _tones(colours / ranked(self.marks.gain_on_paper.reshape(-1, 3), axis=0))


@dataclass(frozen=True, eq=False)
class Shown:
    """What lies at the spot: a seal's name; a doubt, which is the same whatever the seal; or None if nothing does."""

    finding: str | Message | None
    levels: Array | None = None  # round the spot, in the frame in which that was found


@dataclass(frozen=True)
class Seals:
    spot: Array  # in squares
    mat: Array | None  # tones from the taught photo, if the spot is a mat or a coaster
    taught: Mapping[str, Disc]

    @classmethod
    def learnt(cls, spot: Array, start: Scene, shown: Scene, taps: Iterable[tuple[str, Point]]) -> Seals:
        taught = {}
        for name, tap in taps:
            tones = shown.tones_round(shown.pose.mesh.places(np.array(tap)))
            discs = [disc for radius in RADII_PX for disc in find_discs(tones, radius, _OFF_MIDDLE < MAX_TAP_MISS)]
            taught[name] = max(discs, key=lambda disc: disc.relief)
        probes = start.tones_round(spot)[_PROBES]
        return cls(spot, probes if _foreign_share([start.table_tones()], probes) > MIN_TABLE_LIKE else None, taught)

    def check(self) -> None:
        for name, disc in self.taught.items():
            if disc.relief < MIN_TAUGHT_RELIEF:
                raise Refusal("mirror_no_seal_at_tap", seal=name)
        for name, other in combinations(self.taught, 2):
            if _unlikeness(self.taught[name].colour - self.taught[other].colour, SEAL_LIGHT) < MIN_SEALS_APART:
                raise Refusal("mirror_seals_alike", seal=name, other=other)

    def read(self, scene: Scene, side_colours: Array, before: Shown | None) -> Shown:
        if not scene.frame.holds(scene.pose.mesh.pixels(self.spot + MAX_OFF_SPOT / 2 * RAYS)).all():
            return Shown(say("mirror_spot_out_of_view"))
        levels = halved(scene.pose.patch(scene.frame, self.spot, len(_OFFSETS), SQUARE_PX))
        if before and before.levels is not None and cv2.absdiff(levels, before.levels).max() < SAME_LEVELS:
            return before
        return Shown(self._finding(scene, side_colours), levels)

    def _finding(self, scene: Scene, side_colours: Array) -> str | Message | None:
        tones, side_tones = scene.tones_round(self.spot), _tones(side_colours)
        beyond = np.abs(self.spot + _OFFSETS[0, :, :1] - np.divide(scene.pose.size, 2)) > np.divide(scene.pose.size, 2)
        off_board = beyond[:, 0] | beyond[:, 1, None]
        radius = float(ranked(np.array([disc.radius for disc in self.taught.values()])))
        searched = off_board & (_OFF_MIDDLE < MAX_OFF_SPOT)
        faint = FAINT_RELIEF * min(disc.relief for disc in self.taught.values())
        discs = [disc for scale in SCALES for disc in find_discs(tones, scale * radius, searched, faint)]
        if named := [(name, disc) for disc in discs if (name := self._name(disc))]:
            left = max(_left_of(self.taught[name], disc) for name, disc in named)
            as_pale = [*side_tones, *(side_tones * np.array([1, left, left], np.float32))]
            bodies = [off_board & _like(tones, tone, FACETS, SHEEN * SAME_TONE) for tone in as_pale]
            if len(names := {name for name, disc in named if _on_piece(bodies, disc.at)}) == 1:
                return names.pop()
        tables = [scene.table_tones(), *([] if self.mat is None else [self.mat])]
        # A piece that lies on its letter shows its side's colour, and one whose seal is washed out shows paper.
        signs = [*side_tones, ranked(np.array([disc.paper for disc in self.taught.values()]), axis=0)]
        strange = [tone for tone in signs if not any(_has_tone(table, tone) for table in tables)]
        shown = [off_board & _like(tones, tone, FACETS, SAME_TONE) for tone in strange]
        parts = [part for part in shown if part[_OFF_MIDDLE > REACH].mean() < TABLE_SHARE]
        lying = _on_piece(parts, np.full(2, REACH * SQUARE_PX)) or any(map(self._seal_like, discs))
        hidden = _foreign_share(tables, tones[_PROBES]) > MAX_HIDDEN
        outlined = self.mat is None and _is_plain(tables[0]) and _edge_share(tones, off_board) > MAX_EDGES
        return say("mirror_seal_unclear") if lying or hidden or outlined else None

    def _seal_like(self, disc: Disc, relief: float = FAINT_RELIEF) -> bool:
        nearest = self.taught[self._misses(disc)[0][1]]
        on_paper = _unlikeness(disc.paper - nearest.paper, LAMPLIGHT) < MAX_PAPER_DRIFT
        return bool(on_paper and disc.relief > relief * nearest.relief)

    def _name(self, disc: Disc) -> str | None:
        (miss, name), (next_miss, _) = self._misses(disc)[:2]
        relief = SURE_RELIEF * _left_of(self.taught[name], disc)
        return name if self._seal_like(disc, relief) and miss < MAX_MISS * next_miss else None

    def _misses(self, disc: Disc) -> list[tuple[float, str]]:
        colours = np.array([seal.colour * _left_of(seal, disc) for seal in self.taught.values()])
        return sorted(zip(_unlikeness(disc.colour - colours, SEAL_LIGHT).tolist(), self.taught, strict=True))


def _left_of(taught: Disc, seen: Disc) -> float:
    """The share of its colour that a sheen would have left of that seal. It takes brightness and hue alike."""
    return max(LEAST_LEFT, min(float(lengths(seen.colour * WEIGHTS) / (lengths(taught.colour * WEIGHTS) + 1e-6)), 1))


def _tones(colours: Array) -> Array:
    return tones(log_levels(colours.astype(np.float32) + BLACK_LEVELS))


def _unlikeness(difference: Array, allowed: tuple[float, float]) -> Array:
    """How far apart two tones are, given that the first may be darker or brighter by `allowed`."""
    brighter, warmer, pinker = difference[..., 0], difference[..., 1], difference[..., 2]
    beyond = WEIGHTS[0] * (brighter - brighter.clip(*allowed))
    return np.asarray(np.sqrt((brighter / 10) ** 2 + beyond**2 + WEIGHTS[1] ** 2 * (warmer**2 + pinker**2)))


def _is_plain(table: Array) -> bool:
    return bool(ranked(lengths((table - np.roll(table, 4, axis=0)) * (1, *WEIGHTS[1:])), 0.75) < PLAIN_TABLE)


def _edge_share(tones: Array, off_board: Array) -> float:
    """Of the spot. A hand or a piece can have the table's own hue, but not without an outline."""
    picture = cv2.medianBlur(tones, 5)  # without the seams between planks
    steps = cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    near = off_board & (_OFF_MIDDLE < BODY_REACH)
    return float(np.mean((steps[near] * (1, *WEIGHTS[1:])).max(axis=1) > SHARP_STEP)) if near.any() else 0


def _foreign_share(tables: Iterable[Array], probes: Array) -> float:
    like = [
        (_unlikeness(probes[:, None] - table, LAMPLIGHT) < SAME_TONE).mean(axis=1) > MIN_TABLE_LIKE for table in tables
    ]
    return float(np.mean(~np.any(like, axis=0)))


def _like(tones: Array, tone: Array, allowed: tuple[float, float], within: float) -> Array:
    return np.asarray(_unlikeness(tones - tone, allowed) < within)


def _has_tone(table: Array, tone: Array) -> bool:
    return bool(_like(table, tone, LAMPLIGHT, SHEEN * SAME_TONE).mean() > MIN_TABLE_LIKE)


def _on_piece(bodies: list[Array], at: Array) -> bool:
    near = np.zeros(_OFF_MIDDLE.shape, np.uint8)
    cv2.circle(near, at.astype(int).tolist(), round(BODY_REACH * SQUARE_PX), (1,), -1)
    return any(np.count_nonzero(body & near) > MIN_BODY * SQUARE_PX**2 for body in bodies)
