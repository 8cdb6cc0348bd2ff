"""Which pattern is in play. A hand covers it at every claim, so it has to be remembered."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from kibitz.referee.events import Sighting
from kibitz.referee.leaves.comparison import compare, could_be_same
from kibitz.referee.leaves.places import under_arm
from kibitz.referee.watch import PATIENCE
from kibitz.vision.leaves.reading import Leaves, LeavesReading
from kibitz.vision.photo import Image, Point

TAKEN_AWAY = 1.5  # seconds of an empty middle; a hand the colour of the table lies there for less before its press
ANOTHER_CARD = 3  # differing leaves that a half-hidden card needs; fingers spoil one or two
MOST_UNSEEN = 2  # leaves; with more under a hand, the grid may have slipped onto the fingers
MOST_DOUBTS = 6  # leaves; with more, one card can no longer be told from another
HAND_MARGIN = 0.25  # layouts from the middle within which an arm may be what hides the card


@dataclass(frozen=True)
class Shown:
    leaves: Leaves
    frame: Image


class Middle:
    def __init__(self, at: Point) -> None:
        """`at` is in shares of the frame's width and height."""
        self._at = at
        self.pattern: Shown | None = None  # its best view
        self._spent: Leaves | None = None  # the last round's pattern, which may still lie there
        self._bare = self._under_arm = False
        self._empty_since: float | None = None
        self._unreadable_since: float | None = None

    @property
    def revealed(self) -> bool:
        """Also where something lies there that cannot be read: the table then judges the claims."""
        return not self._bare and not self._still_spent

    @property
    def _still_spent(self) -> bool:
        return bool(self.pattern and self._spent and could_be_same(self._spent, self.pattern.leaves))

    def see(self, sighting: Sighting[LeavesReading]) -> None:
        reading = sighting.reading
        if reading.status == "empty":
            self._empty_since = sighting.at if self._empty_since is None else self._empty_since
            self._unreadable_since = None
            self._bare |= self.pattern is None
            return
        self._empty_since = None
        if reading.pattern and self._believed(reading.pattern):
            known = self.pattern.leaves if self.pattern else None
            if known is None or reading.pattern.doubts <= known.doubts or not could_be_same(known, reading.pattern):
                self.pattern = Shown(reading.pattern, sighting.frame)
            self._bare, self._unreadable_since = False, None
            self._spent = self._spent if self._still_spent else None
            return
        (width, height), (x, y) = reading.frame_size, self._at
        covered = under_arm((x * width, y * height), reading, HAND_MARGIN * reading.layout_px)
        if self._unreadable_since is None or covered != self._under_arm:
            self._unreadable_since, self._under_arm = sighting.at, covered

    def settle(self, lasted: Callable[[float, float], bool]) -> None:
        """`lasted` says whether so many seconds have been seen to pass since a moment."""
        if self._empty_since is not None:
            if lasted(self._empty_since, TAKEN_AWAY):
                self.pattern, self._bare = None, True
            if lasted(self._empty_since, PATIENCE):
                self._spent = None
        elif self._unreadable_since is not None and lasted(self._unreadable_since, PATIENCE):
            self._bare = False
            if self._still_spent or not self._under_arm:
                self.pattern = None  # what lies there now may be another card

    def best_view(self, of: Shown | None) -> Shown | None:
        """A leaf that was in doubt at the press may have been made out since."""
        now = self.pattern
        better = of and now and now.leaves.doubts < of.leaves.doubts and could_be_same(of.leaves, now.leaves)
        return now if better else of

    def spend(self, played: Shown | None) -> None:
        if played:
            self._spent = played.leaves

    def play_again(self) -> None:
        self._spent = None

    def _believed(self, seen: Leaves) -> bool:
        if seen.unseen > MOST_UNSEEN or seen.doubts > MOST_DOUBTS:
            return False
        differing = len(compare(self.pattern.leaves, seen).differing) if self.pattern else 0
        return seen.certain or not 0 < differing < ANOTHER_CARD
