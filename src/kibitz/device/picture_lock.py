"""Lets a Pi camera's automatics settle, then holds them, so that a passing sleeve cannot change the colours."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from kibitz.device.focus import Focus
from kibitz.device.light_watch import LightWatch
from kibitz.referee.ports import Frame
from kibitz.rules.message import Json

STEADY_SHARE = 0.02  # the automatics have settled when none of their values drifts by more than this ...
STEADY_S = 0.8  # ... for this long, which is also longer than a new control takes to reach the frames
SETTLE_LIMIT_S = 5.0  # candles and televisions never hold still
PERIOD_SLACK = 0.05  # of a flicker period: the sensor counts whole lines, so 30 ms is reported as 29.98

FLICKER_MANUAL = 1  # of libcamera's enumeration, which picamera2 takes as a plain number


class PictureLock:
    """`limits` holds (least, most, default) for each control that the module has; setting another one raises."""

    def __init__(
        self, limits: Mapping[str, Sequence[Any]], set_controls: Callable[[Json], None], mains_hz: int
    ) -> None:
        self._limits, self._set_controls = limits, set_controls
        self._flicker_us = 1e6 / (2 * mains_hz)  # a lamp peaks twice in each cycle
        self._set({"AeFlickerMode": FLICKER_MANUAL, "AeFlickerPeriod": round(self._flicker_us)})
        self._focus = Focus(self._set)
        self._release()

    def _release(self) -> None:
        self.locked = False
        self._focus.release()
        self._light = LightWatch()
        self._settling_since: float | None = None
        self._steady: tuple[float, list[float]] | None = None  # since when, and at which values
        self._set({"ExposureTime": 0, "AnalogueGain": 0, "AwbEnable": True})  # 0: auto

    def follow(self, frame: Frame, metadata: Json) -> None:
        self._light.see(frame)
        if not self.locked:
            self._settle(frame.at, metadata)
        elif self._light.has_changed:
            self._release()
        elif self._light.is_still:
            self._focus.follow(frame, metadata)

    def _settle(self, now: float, metadata: Json) -> None:
        values = [metadata["ExposureTime"] * metadata["AnalogueGain"], *metadata.get("ColourGains", ())]
        if self._settling_since is None:
            self._settling_since = now
        if self._steady is None or not np.allclose(values, self._steady[1], rtol=STEADY_SHARE):
            self._steady = (now, values)
        settled = now - self._steady[0] >= STEADY_S and self._light.is_still
        if settled or now - self._settling_since >= SETTLE_LIMIT_S:
            self._lock(metadata)

    def _lock(self, metadata: Json) -> None:
        least_gain, most_gain, _ = self._limits["AnalogueGain"]
        exposure, gain = flicker_free(metadata["ExposureTime"], metadata["AnalogueGain"], self._flicker_us, least_gain)
        self._set({"ExposureTime": exposure, "AnalogueGain": min(gain, most_gain)})
        if "ColourGains" in metadata:
            self._set({"AwbEnable": False, "ColourGains": tuple(metadata["ColourGains"])})
        self._light.remember()
        self.locked = True

    def _set(self, controls: Json) -> None:
        self._set_controls({name: value for name, value in controls.items() if name in self._limits})


def flicker_free(exposure_us: int, gain: float, period_us: float, least_gain: float) -> tuple[int, float]:
    """The same brightness from whole periods of the lamps' flicker, unless even one period is too bright."""
    light = exposure_us * gain
    wanted = max(1, math.floor(exposure_us / period_us + PERIOD_SLACK))
    periods = min(wanted, math.floor(light / least_gain / period_us + PERIOD_SLACK))
    if periods == 0:
        return exposure_us, gain
    return round(periods * period_us), max(least_gain, light / (periods * period_us))
