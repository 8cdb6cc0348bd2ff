"""Where each player builds, and what lies there."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import cv2
import numpy as np

from kibitz.rules.match import Seat
from kibitz.scorebook.records import Player
from kibitz.vision.leaves.reading import Leaves, LeavesReading, LooseCard
from kibitz.vision.photo import Point

# Distances are in layouts: the longer side of a finished one.
REACH = 1.0  # cards farther than this from a place are not that player's
USUAL_DISTANCE = 1.0  # from the middle to a place that nobody has given
EDGE = 0.3  # a place nearer than this to the picture's edge cannot show a whole layout
UNDER_ARM = 0.45  # an arm this near the place may hide cards
CLEARLY_NEARER = 0.8  # of the distance to the next place; otherwise cards could be either player's
FOLLOW = 0.5  # of the way to the cards, with each reading
BUTTON_DIRECTIONS = {1: (0, 1), 2: (-1, 0), 3: (0, -1), 4: (1, 0)}  # bottom, left, top and right of the picture


@dataclass(frozen=True)
class Build:
    """What one frame shows at a player's place."""

    layouts: tuple[Leaves, ...]
    loose: tuple[LooseCard, ...]
    heaps: tuple[Point, ...]
    covered: bool
    outside: bool
    shared: bool  # a finished layout lies as near to another player


class Places:
    def __init__(self, players: Sequence[Player], middle: Point) -> None:
        self._players, self._middle = players, middle
        self.points: dict[Seat, Point] = {seat: p.place for seat, p in enumerate(players) if p.place}

    def follow(self, reading: LeavesReading) -> None:
        if not reading.layout_px:
            return
        (width, height), distance = reading.frame_size, USUAL_DISTANCE * reading.layout_px
        for seat, player in enumerate(self._players):
            dx, dy = BUTTON_DIRECTIONS[player.button or seat + 1]
            room = (EDGE + 0.05) * reading.layout_px
            x, y = self._middle[0] * width + dx * distance, self._middle[1] * height + dy * distance
            self.points.setdefault(seat, (min(max(x, room), width - room), min(max(y, room), height - room)))
        for seat, (x, y) in self.points.items():
            build = self.build(seat, reading)
            centres = [one.centre for one in build.layouts] or build.heaps
            if centres and not (build.covered or build.shared):
                to_x, to_y = (fmean(values) for values in zip(*centres, strict=True))
                self.points[seat] = (x + FOLLOW * (to_x - x), y + FOLLOW * (to_y - y))

    def roughly(self, seat: Seat) -> list[float] | None:
        """To ten pixels, so that pages are not redrawn for every tremor."""
        return [round(value, -1) for value in self.points[seat]] if seat in self.points else None

    def build(self, seat: Seat, reading: LeavesReading) -> Build:
        if seat not in self.points:
            return Build((), (), (), covered=False, outside=False, shared=False)
        place, size = self.points[seat], reading.layout_px

        def rival(point: Point) -> float:
            return min((math.dist(point, p) for other, p in self.points.items() if other != seat), default=math.inf)

        def own(point: Point) -> bool:
            return math.dist(point, place) <= min(REACH * size, rival(point))

        layouts = tuple(one for one in reading.layouts if own(one.centre))
        near = [one.centre for one in reading.layouts if math.dist(one.centre, place) <= REACH * size]
        centre = layouts[0].centre if layouts else place
        return Build(
            layouts,
            tuple(card for card in reading.loose if own(card.centre)),
            tuple(filter(own, reading.heaps)),
            covered=under_arm(centre, reading, UNDER_ARM * size),
            outside=not all(
                EDGE * size <= v <= most - EDGE * size for v, most in zip(place, reading.frame_size, strict=True)
            ),
            shared=any(CLEARLY_NEARER < math.dist(at, place) / max(rival(at), 1) < 1 / CLEARLY_NEARER for at in near),
        )


def under_arm(point: Point, reading: LeavesReading, margin: float) -> bool:
    return any(depth_in(arm, point) > -margin for arm in reading.arms)


def depth_in(outline: Sequence[Point], point: Point) -> float:
    """How far inside the outline the point lies, in pixels; negative outside."""
    return cv2.pointPolygonTest(np.array(outline, np.float32), (float(point[0]), float(point[1])), True)
