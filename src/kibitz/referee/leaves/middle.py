"""Which pattern is in play. A hand covers it at every claim, so it has to be remembered."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from kibitz.referee.events import Sighting
from kibitz.referee.leaves.comparison import compare, could_be_same, either
from kibitz.referee.leaves.places import under_arm
from kibitz.referee.watch import PATIENCE
from kibitz.vision.leaves.reading import Leaves, LeavesReading
from kibitz.vision.photo import Image, Point

TAKEN_AWAY = 1.5  # seconds of an empty middle; a hand the colour of the table lies there for less before its press
ANOTHER_CARD = 3  # differing leaves; fingers spoil one or two
MOST_DOUBTS = 3  # leaves; with more, the grid may have slipped onto the gaps between fingers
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
        (width, height), (x, y) = reading.frame_size, self._at
        covered = under_arm((x * width, y * height), reading, HAND_MARGIN * reading.layout_px)
        if reading.pattern and reading.pattern.doubts <= MOST_DOUBTS:
            self.pattern = _updated(self.pattern, Shown(reading.pattern, sighting.frame), covered)
            self._bare, self._unreadable_since = False, None
            self._spent = self._spent if self._still_spent else None
        elif self._unreadable_since is None or covered != self._under_arm:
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


def _updated(known: Shown | None, seen: Shown, covered: bool) -> Shown:
    if known is None:
        return seen
    differing = len(compare(known.leaves, seen.leaves).differing)
    if differing >= ANOTHER_CARD:
        return seen
    if differing:
        # One of the two views is at fault, and the next will say which.
        return known if covered else Shown(either(known.leaves, seen.leaves), known.frame)
    return seen if (seen.leaves.doubts, covered) <= (known.leaves.doubts, False) else known
