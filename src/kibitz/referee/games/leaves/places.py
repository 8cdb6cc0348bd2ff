"""Where each player builds, and what lies there."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

import cv2
import numpy as np

from kibitz.rules.match import Seat
from kibitz.scorebook.records import Player
from kibitz.vision.leaves.heaps import most_lined_up
from kibitz.vision.leaves.lattice import Pitch
from kibitz.vision.leaves.reading import Leaf, Leaves, LeavesReading
from kibitz.vision.photo import Point

# Distances are in layouts: the longer side of a finished one.
REACH = 1.0  # cards farther than this from a place are not that player's
USUAL_DISTANCE = 1.0  # from the middle to a place that nobody has given
EDGE = 0.3  # a place nearer than this to the picture's edge cannot show a whole layout
UNDER_ARM = 0.45  # an arm this near the place may hide cards
FINGERS_REACH = 0.85  # from a layout's centre to a hand whose fingers, often not made out, may lie on its corner
FOOTPRINT = 0.7  # around a place; leaves farther off say nothing of what an arm hides there
CLEARLY_NEARER = 0.8  # of the distance to the next place; otherwise cards could be either player's
FOLLOW = 0.5  # of the way to the cards, with each reading
BUTTON_DIRECTIONS = {1: (0, 1), 2: (-1, 0), 3: (0, -1), 4: (1, 0)}  # bottom, left, top and right of the picture

# In leaves:
CARD = 4
HEAP = 6  # more than one card shows
UNTIDY = 13  # so many in line may be a finished layout, laid too carelessly to be read, unless a whole card is astray
ASTRAY = 2  # out of line, to prove that cards are no layout
ASTRAY_BY_ARM = 3  # of at least two cards' leaves; the arm will go, so there is less cause to decide


@dataclass(frozen=True)
class Build:
    """What one frame shows at a player's place."""

    layouts: tuple[Leaves, ...] = ()
    strays: tuple[Leaf, ...] = ()
    loose: bool = False  # a card lies on its own
    covered: bool = False
    outside: bool = False
    disputed: bool = False  # a finished layout could be this player's as well as another's
    pitch: Pitch = (0.0, 0.0)

    @cached_property
    def heap(self) -> list[Point]:
        """Where the stray leaves lie, if they are more than one card's."""
        sure = [leaf.at for leaf in self.strays if leaf.sure]
        return sure if len(sure) >= HEAP else []

    @cached_property
    def unfinished(self) -> bool:
        """Only on the evidence of leaves that no layout explains: not to find a layout proves nothing."""
        if self.layouts or self.disputed or not self.heap:
            return False
        lined_up = most_lined_up(np.array(self.heap), self.pitch)
        astray = len(self.heap) - lined_up
        if lined_up >= UNTIDY:
            return astray >= CARD
        return astray >= ASTRAY_BY_ARM and len(self.heap) >= 2 * CARD if self.covered else astray >= ASTRAY

    @property
    def doubts(self) -> float:
        """How many leaves a verdict would lack."""
        if len(self.layouts) == 1 and not self.disputed:
            return self.layouts[0].doubts
        return 0 if self.unfinished else math.inf

    @property
    def leaves(self) -> tuple[Leaf, ...]:
        return (*self.strays, *(leaf for layout in self.layouts for leaf in layout.seen.values()))


class Places:
    def __init__(self, players: Sequence[Player], middle: Point) -> None:
        self._players, self._middle = players, middle
        self._points: dict[Seat, Point] = {seat: p.place for seat, p in enumerate(players) if p.place}

    def follow(self, reading: LeavesReading) -> None:
        if not reading.layout_px:
            return
        for seat in range(len(self._players)):
            self._points.setdefault(seat, self._usual(seat, reading))
        vacant = []
        for seat, (x, y) in self._points.items():
            build = self.build(seat, reading)
            cards = [one.centre for one in build.layouts] or build.heap
            if not cards:
                vacant.append((seat, build))
            elif not (build.covered or build.disputed):
                to_x, to_y = (fmean(values) for values in zip(*cards, strict=True))
                self._points[seat] = (x + FOLLOW * (to_x - x), y + FOLLOW * (to_y - y))
        # Everyone else has cards at their place, so this layout can only be that player's.
        if len(vacant) == 1 and not vacant[0][1].covered and len(unowned := self._unowned(reading)) == 1:
            self._points[vacant[0][0]] = unowned[0].centre

    def roughly(self, seat: Seat) -> list[float] | None:
        """To ten pixels, so that pages are not redrawn for every tremor."""
        return [round(value, -1) for value in self._points[seat]] if seat in self._points else None

    def build(self, seat: Seat, reading: LeavesReading) -> Build:
        if seat not in self._points:
            return Build()
        place, size = self._points[seat], reading.layout_px

        def rival(point: Point) -> float:
            return min((math.dist(point, p) for other, p in self._points.items() if other != seat), default=math.inf)

        def own(point: Point) -> bool:
            return math.dist(point, place) <= min(REACH * size, rival(point))

        layouts = tuple(one for one in reading.layouts if own(one.centre))
        near = [one.centre for one in reading.layouts if math.dist(one.centre, place) <= REACH * size]
        between = any(CLEARLY_NEARER < math.dist(at, place) / max(rival(at), 1) < 1 / CLEARLY_NEARER for at in near)
        centre = layouts[0].centre if layouts else place
        covered = under_arm(centre, reading, (FINGERS_REACH if layouts else UNDER_ARM) * size)
        strays = [leaf for leaf in reading.strays if own(leaf.at)]
        return Build(
            layouts,
            tuple(leaf for leaf in strays if layouts or not covered or math.dist(leaf.at, place) < FOOTPRINT * size),
            loose=any(map(own, reading.loose)),
            covered=covered,
            outside=not _in_picture(centre, reading),
            disputed=between or bool(not layouts and self._unowned(reading)),
            pitch=reading.pitch,
        )

    def _unowned(self, reading: LeavesReading) -> list[Leaves]:
        reach, places = REACH * reading.layout_px, self._points.values()
        return [
            one for one in reading.layouts if not one.unseen and all(math.dist(one.centre, p) > reach for p in places)
        ]

    def _usual(self, seat: Seat, reading: LeavesReading) -> Point:
        """Towards the side of the picture where the seat's button lies."""
        size, direction = reading.layout_px, BUTTON_DIRECTIONS[self._players[seat].button or seat + 1]
        at = np.multiply(self._middle, reading.frame_size) + np.multiply(direction, USUAL_DISTANCE * size)
        x, y = np.clip(at, size / 2, np.subtract(reading.frame_size, size / 2)).tolist()
        return x, y


def _in_picture(place: Point, reading: LeavesReading) -> bool:
    room = EDGE * reading.layout_px
    return all(room <= value <= most - room for value, most in zip(place, reading.frame_size, strict=True))


def under_arm(point: Point, reading: LeavesReading, margin: float) -> bool:
    at = (float(point[0]), float(point[1]))
    return any(cv2.pointPolygonTest(np.array(arm, np.float32), at, True) > -margin for arm in reading.arms)
