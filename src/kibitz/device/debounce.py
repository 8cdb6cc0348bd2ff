"""One button's bouncing contact, turned into clean edges.

A press counts at its very first edge, because that decides who was first. A release counts once the contact has
stayed open, so neither the bounce of letting go nor a crackle while holding can pass for another press.
"""

from __future__ import annotations

import math

from kibitz.referee.ports import Edge

QUIET_S = 0.025  # contacts bounce for up to 10 ms at a stretch; the fastest finger is off a button for 40


class Debouncer:
    def __init__(self, button: str) -> None:
        self._button = button
        self._down = False  # as last reported
        self._open_since: float | None = -math.inf  # None while the contact is closed

    def closed(self, at: float) -> list[Edge]:
        if self._open_since is None:
            return []
        rested = at - self._open_since >= QUIET_S
        edges = [*self.stayed_open(self._open_since), Edge(self._button, True, at)] if rested else []
        self._down |= rested
        self._open_since = None
        return edges

    def opened(self, at: float) -> None:
        """The caller follows this with `stayed_open(at)`, QUIET_S later."""
        # The kernel reads the level a moment after each edge, so the first edge of a press can arrive as "open".
        if self._down or self._open_since is None:
            self._open_since = at

    def stayed_open(self, since: float) -> list[Edge]:
        if not self._down or self._open_since != since:
            return []
        self._down = False
        return [Edge(self._button, False, since)]

    def rest(self) -> list[Edge]:
        """As if the open contact had been quiet for long."""
        edges = [] if self._open_since is None else self.stayed_open(self._open_since)
        self._open_since = -math.inf
        return edges
