"""Tells taps from holds."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

from kibitz.referee.ports import Edge

HOLD = 1.5  # seconds


@dataclass(frozen=True)
class Tap:
    button: str
    since: float
    at: float


@dataclass(frozen=True)
class Hold:
    button: str


class Gestures:
    def __init__(self) -> None:
        self._down: dict[str, float] = {}  # the buttons that may yet become a tap or a hold

    @property
    def deadline(self) -> float:
        return min(self._down.values(), default=math.inf) + HOLD

    def pressed(self, edge: Edge) -> None:
        self._down[edge.button] = edge.at

    def released(self, edge: Edge) -> Tap | Hold | None:
        if (since := self._down.pop(edge.button, None)) is None:
            return None
        return Hold(edge.button) if edge.at >= since + HOLD else Tap(edge.button, since, edge.at)

    def holds(self, now: float) -> Iterator[Hold]:
        """The buttons that are still down, and have been for long enough."""
        for button in [button for button, since in self._down.items() if now >= since + HOLD]:
            del self._down[button]
            yield Hold(button)
