"""Letting a phone in by a press on a seat's button."""

from __future__ import annotations

import math

from kibitz.referee.effects import News
from kibitz.referee.events import Knock
from kibitz.referee.table import Table
from kibitz.rules.match import Seat
from kibitz.rules.message import Refusal, say

KNOCK_FOR = 45.0  # seconds for which a phone waits to be let in


class Admission:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._knock: Knock | None = None
        self._requested = False
        self.deadline = math.inf

    @property
    def knocking(self) -> str | None:
        return self._knock.phone if self._knock else None

    @property
    def is_open(self) -> bool:
        """During a match a press admits only on request, so that a knock cannot swallow a "Stop!"."""
        return self._knock is not None and (self._requested or not self._table.running)

    def knock(self, knock: Knock) -> None:
        if self.knocking not in (None, knock.phone):
            raise Refusal("another_phone_waits")
        self._knock, self.deadline, self._requested = knock, self._table.now + KNOCK_FOR, False

    def request(self) -> None:
        if self._knock is None:
            raise Refusal("no_phone_waits")
        self._requested = True

    def close(self) -> None:
        self._knock, self.deadline = None, math.inf

    def advance(self, now: float) -> None:
        if now >= self.deadline:
            self.close()

    def admit(self, button: int, seat: Seat | None) -> None:
        table, knock = self._table, self._knock
        assert knock is not None
        self.close()
        knock.admit()
        table.seating.note(button, knock.phone, table.now)
        table.news.append(News(say("phone_admitted", button=button)))
        if table.match and seat is not None and not table.chosen:
            table.seating.sit(table.match, seat, knock.phone)
