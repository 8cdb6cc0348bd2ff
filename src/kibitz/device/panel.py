"""Buttons, LEDs and the buzzer, through gpiozero.

Each button joins its pin to ground. Each LED goes from its pin through 330 Ω to ground. The buzzer is an active one.
"""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import Any

from gpiozero import LED, Buzzer
from gpiozero.pins.mock import MockFactory

from kibitz.device.debounce import QUIET_S, Debouncer
from kibitz.device.gpio import header_pins, is_raspberry_pi, mock_pins
from kibitz.device.settings import Settings
from kibitz.referee.ports import BUTTONS, Clock, Edge, Light, Signal
from kibitz.rules.message import Message, say

log = logging.getLogger(__name__)

BLINK_S: dict[Light, float] = {"slow": 0.5, "fast": 0.17}  # on, and as long off; faster flashing can cause seizures
BEEPS: dict[Signal, tuple[float, float, int]] = {  # seconds on, seconds off, times: told apart by rhythm alone
    "tick": (0.02, 0.0, 1),
    "right": (0.07, 0.06, 2),
    "wrong": (0.6, 0.0, 1),
    "ask": (0.2, 0.2, 3),
    "win": (0.07, 0.06, 7),
}
MAX_EDGE_AGE_S = 10.0  # a stamp older than this, or from the future, is on another clock, as on old kernels


def open_panel(settings: Settings, mock: bool = False, clock: Clock = time.monotonic) -> GpioPanel:
    """Where a Pi's pins fail, play goes on with mock ones, and `fault` says why the buttons are dead."""
    if mock or not is_raspberry_pi():
        return GpioPanel(settings, mock_pins(), clock)
    try:
        return GpioPanel(settings, header_pins(settings.gpio_chip), clock)
    except Exception as error:  # lgpio's errors derive from nothing narrower
        log.debug("The GPIO pins cannot be used", exc_info=True)
        cause = str(error).strip("'")
        fault = say("panel_busy") if "busy" in cause else say("panel_failed", cause=cause)
        return GpioPanel(settings, mock_pins(), clock, fault)


class GpioPanel:
    def __init__(
        self, settings: Settings, factory: Any, clock: Clock = time.monotonic, fault: Message | None = None
    ) -> None:
        self.fault = fault
        self.is_mock = isinstance(factory, MockFactory)
        self.lights: dict[str, Light] = dict.fromkeys(BUTTONS, "off")
        self._clock = clock
        self._on_edge: Callable[[Edge], object] | None = None
        with ExitStack() as claimed:
            claimed.callback(factory.close)
            self._leds = {n: claimed.enter_context(LED(pin, pin_factory=factory)) for n, pin in settings.leds.items()}
            self._buzzer = settings.buzzer and claimed.enter_context(Buzzer(settings.buzzer, pin_factory=factory))
            self._buttons: dict[str, _Button] = {}
            for name, pin in settings.buttons.items():
                self._buttons[name] = _Button(name, factory.pin(pin), self._time_of, self._report)
                claimed.callback(self._buttons[name].close)
            self._claimed = claimed.pop_all()

    def listen(self, on_edge: Callable[[Edge], object]) -> None:
        """`on_edge` runs on the pins' thread and should only enqueue. A release arrives QUIET_S after its `at`."""
        self._on_edge = on_edge

    def show(self, lights: Mapping[str, Light]) -> None:
        before, self.lights = self.lights, {name: lights.get(name, "off") for name in BUTTONS}
        # LEDs that blink alike start anew together, or they would drift into a pattern that means nothing.
        changed = {light for name, light in self.lights.items() if light != before[name]}
        for name, light in self.lights.items():
            if light not in changed:
                continue
            if light in BLINK_S:
                self._leds[name].blink(BLINK_S[light], BLINK_S[light])
            elif light == "on":
                self._leds[name].on()
            else:
                self._leds[name].off()

    def sound(self, signal: Signal) -> None:
        if self._buzzer:
            self._buzzer.beep(*BEEPS[signal])

    def close(self) -> None:
        self._on_edge = None
        self._claimed.close()

    def held(self) -> list[str]:
        """The buttons whose contact is closed at this instant."""
        return [name for name, button in self._buttons.items() if not button.pin.state]

    def lit(self, button: str) -> bool:
        """The LED's pin at this instant. `lights` tells whether it is blinking."""
        return bool(self._leds[button].is_lit)

    def drive(self, button: str, down: bool) -> None:
        """Moves a mock button that does not bounce: its edge has been reported when this returns."""
        self._buttons[button].drive(down)

    def _time_of(self, ticks: float) -> float:
        """lgpio's ticks are the kernel's monotonic seconds, and are kept as they are.

        Converting them would take two readings of the clock, and a switch of threads between those could put one
        press behind a later one. A mock pin's callback is never late, and its clock may be a virtual one.
        """
        now = self._clock()
        return ticks if not self.is_mock and 0 <= now - ticks <= MAX_EDGE_AGE_S else now

    def _report(self, edges: list[Edge]) -> None:
        for edge in edges:
            try:
                if self._on_edge:
                    self._on_edge(edge)
            except Exception:  # it would end lgpio's only thread, and with it every button
                log.exception("A press could not be handled")


class _Button:
    """A bare pin, since gpiozero's Button passes on no edge times."""

    def __init__(
        self, name: str, pin: Any, time_of: Callable[[float], float], report: Callable[[list[Edge]], None]
    ) -> None:
        self.pin, self._time_of, self._report = pin, time_of, report
        self._debouncer = Debouncer(name)
        self._lock = threading.RLock()
        self._quiet_timer: threading.Timer | None = None
        pin.function, pin.pull, pin.edges = "input", "up", "both"
        pin.when_changed = self._changed

    def drive(self, down: bool) -> None:
        with self._lock:
            if down:
                self.pin.drive_low()
                return
            self.pin.drive_high()
            self._stop_timer()
            self._report(self._debouncer.rest())

    def close(self) -> None:
        self.pin.when_changed = None
        self._stop_timer()

    def _changed(self, ticks: float, level: int) -> None:
        at = self._time_of(ticks)
        with self._lock:
            self._stop_timer()
            if not level:
                self._report(self._debouncer.closed(at))
                return
            self._debouncer.opened(at)
            self._quiet_timer = threading.Timer(QUIET_S, self._stayed_open, [at])
            self._quiet_timer.start()

    def _stayed_open(self, since: float) -> None:
        with self._lock:
            self._report(self._debouncer.stayed_open(since))

    def _stop_timer(self) -> None:
        if self._quiet_timer:
            self._quiet_timer.cancel()
        self._quiet_timer = None
