"""Puts snapshots on the LEDs, the buzzer and the speaker."""

from __future__ import annotations

from kibitz.referee.ports import Panel, Signal, Speaker
from kibitz.referee.snapshot import Snapshot

LOUDEST_FIRST: tuple[Signal, ...] = ("win", "wrong", "right", "ask", "tick")


class Presenter:
    def __init__(self, panel: Panel | None, speaker: Speaker | None = None) -> None:
        self._panel, self._speaker = panel, speaker
        self._shown: Snapshot | None = None

    def present(self, snapshot: Snapshot) -> None:
        shown, self._shown = self._shown, snapshot
        told = shown.news[-1].number if shown and shown.news else 0
        news = [one for one in snapshot.news if one.number > told]
        asks = snapshot.needs_attention and (shown is None or snapshot.waiting != shown.waiting)
        if self._panel:
            if shown is None or snapshot.lights != shown.lights:
                self._panel.show(snapshot.lights)
            signals = {one.signal for one in news} | ({"ask"} if asks else set())
            if signals:
                self._panel.sound(next(signal for signal in LOUDEST_FIRST if signal in signals))
        if self._speaker:
            for message in [one.message for one in news] + [snapshot.waiting] * asks:
                self._speaker.speak(message, snapshot.lacks)
