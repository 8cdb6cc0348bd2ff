"""Which pattern is in play. A hand covers it at every claim, so it has to be remembered."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from kibitz.referee.camera.sighting import Sighting
from kibitz.referee.camera.watch import PATIENCE, CardInPlay
from kibitz.referee.games.leaves.appearance import Appearance, View
from kibitz.referee.games.leaves.comparison import ANOTHER_CARD, compare, could_be_same, either
from kibitz.referee.games.leaves.places import under_arm
from kibitz.rules.leaves.pattern import Pattern
from kibitz.vision.leaves.reading import Leaves, LeavesReading
from kibitz.vision.photo import Image, Point, Quad

TAKEN_AWAY = 1.5  # seconds of an empty middle; a hand the colour of the table lies there for less before its press
MOST_DOUBTS = 3  # leaves; with more, the grid may have slipped onto the gaps between fingers
ARM_PATIENCE = 2 * PATIENCE  # seconds before a card is asked about that an arm may be hiding part of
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
        self.appearance: Appearance | None = None  # kept until the next card, so that the table can still object
        self._taken_away = self._overdue = False
        self._waiting_since = 0.0  # for the card to become clear, with the arm as it is now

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
        is_readable = reading.pattern is not None and reading.pattern.doubts <= MOST_DOUBTS
        confirmed = self._follow_card(sighting, covered, is_readable)
        if confirmed:
            self._show(confirmed)
        elif reading.pattern and is_readable:
            self._show(_updated(self.pattern, Shown(reading.pattern, sighting.frame), covered))
        elif self._unreadable_since is None or covered != self._under_arm:
            self._unreadable_since = sighting.at
        if covered != self._under_arm:
            self._waiting_since, self._under_arm = sighting.at, covered

    def _follow_card(self, sighting: Sighting[LeavesReading], covered: bool, is_readable: bool) -> Shown | None:
        """Returns what the table has confirmed, if this is that card."""
        card, leaves = sighting.reading.in_play, sighting.reading.pattern or sighting.reading.guess
        if card is None or leaves is None:
            return None
        view = View(sighting.frame, replace(card, covered=card.covered or (covered and not leaves.certain)), leaves)
        current = None if self._taken_away else self.appearance
        if current and covered and not is_readable:
            return None
        if current and not current.is_replaced_by(view, played=self._still_spent):
            current.see(view)
            return Shown(current.confirmed, current.view.frame) if current.confirmed else None
        if current and current.confirmed:
            self.pattern = None
        self.appearance = Appearance(sighting.at, view)
        self._taken_away, self._overdue, self._waiting_since = False, False, sighting.at
        return None

    def _show(self, pattern: Shown) -> None:
        self.pattern, self._bare, self._unreadable_since = pattern, False, None
        self._spent = self._spent if self._still_spent else None

    def in_play(self) -> CardInPlay | None:
        if self.appearance is None:
            return None
        in_doubt = self._overdue and self._lacks_pattern and self.revealed
        return CardInPlay(self.appearance.view.frame, self.appearance.card, in_doubt, self.appearance.since)

    @property
    def _lacks_pattern(self) -> bool:
        """Whether a card lies there that neither the camera nor the table has settled."""
        is_open = self.appearance is not None and self.appearance.confirmed is None and not self._taken_away
        return is_open and not (self.pattern and self.pattern.leaves.certain)

    def confirm(self, rows: Pattern, corners: Quad, played: bool) -> Shown:
        assert self.appearance
        self.appearance.confirm(rows, corners)
        assert self.appearance.confirmed
        shown = Shown(self.appearance.confirmed, self.appearance.view.frame)
        self._spent = shown.leaves if played and self._spent else self._spent
        if not self._taken_away:
            self._show(shown)
        return shown

    def settle(self, lasted: Callable[[float, float], bool]) -> None:
        """`lasted` says whether so many seconds have been seen to pass since a moment."""
        if self._empty_since is not None:
            if lasted(self._empty_since, TAKEN_AWAY):
                self.pattern, self._bare, self._taken_away = None, True, True
            if lasted(self._empty_since, PATIENCE):
                self._spent = None
        elif self._unreadable_since is not None and lasted(self._unreadable_since, PATIENCE):
            self._bare = False
            if self._still_spent or not self._under_arm:
                self.pattern = None  # what lies there now may be another card
        if self._lacks_pattern and not self._overdue and self._empty_since is None:
            self._overdue = lasted(self._waiting_since, ARM_PATIENCE if self._under_arm else PATIENCE)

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
