"""The matches that are played beside the table. They have no camera, panel or voice, and live in the scorebook."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from kibitz.referee.matches.match import Match

KEPT_OPEN = 8  # the ones used last, so that a long log is not gone through again for each score
CHANGES_LISTED = 32  # of as many pads
TIMED_FOR = 12 * 3600  # seconds from the start; what is entered later, as on the next day, adds no playing time


class Beside:
    def __init__(self, wall_clock: Callable[[], float]) -> None:
        self._wall_clock = wall_clock
        self._open: dict[str, Match[Any]] = {}  # by id, the least recently used first
        # By id, the number of its last change, which tells its pages to look again.
        self.changes: Mapping[str, int] = {}

    def recall(self, match_id: str) -> Match[Any] | None:
        return self._open.get(match_id)

    def take_up(self, match: Match[Any]) -> None:
        """Before each command. Its time is the calendar's, which goes on while kibitz is off."""
        others = [(key, other) for key, other in self._open.items() if key != match.record.id]
        self._open = dict([*others, (match.record.id, match)][-KEPT_OPEN:])
        if (since_start := self._wall_clock() - match.record.started_at) < TIMED_FOR:
            match.t = max(match.t, since_start)

    def note_change(self, match_id: str) -> None:
        number = max(self.changes.values(), default=0) + 1
        others = [(key, other) for key, other in self.changes.items() if key != match_id]
        self.changes = dict([*others, (match_id, number)][-CHANGES_LISTED:])

    def forget_all(self) -> None:
        """For when the scorebook has been changed from elsewhere."""
        self._open = {}
