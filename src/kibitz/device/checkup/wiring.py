"""The pins, and a walk through every button and LED with the owner at the panel."""

from __future__ import annotations

import queue
from collections.abc import Callable, Iterator

from kibitz.device.checkup.finding import Finding
from kibitz.device.panel import GpioPanel
from kibitz.device.settings import Settings
from kibitz.referee.ports import BUTTONS, Edge
from kibitz.rules.message import Message, say

PRESS_LIMIT_S = 15.0  # time to read the line and reach the panel
LED_ORDER = BUTTONS[1::2] + BUTTONS[::2]  # not the buttons' order, so that habit cannot stand in for a dead LED


def check_pins(panel: GpioPanel, settings: Settings) -> Finding:
    if panel.fault:
        return Finding("fault", panel.fault)
    if panel.is_mock:
        return Finding("skipped", say("doctor_no_pins"))
    if held := panel.held():
        return Finding("fault", say("doctor_buttons_stuck", buttons=held))
    return Finding("ok", say("doctor_pins_ok", count=len(settings.pins())))


def walk_through(
    panel: GpioPanel, settings: Settings, ask: Callable[[Message], None], limit: float = PRESS_LIMIT_S
) -> Iterator[Finding]:
    """Buttons are asked for by name with the lights off; then each LED is lit and not named."""
    presses: queue.SimpleQueue[str] = queue.SimpleQueue()

    def note(edge: Edge) -> None:
        if edge.down:
            presses.put(edge.button)

    def answer_to(request: Message) -> str | None:
        while not presses.empty():
            presses.get()
        ask(request)
        try:
            pressed = presses.get(timeout=limit)
        except queue.Empty:
            return None
        panel.sound("tick")
        return pressed

    panel.listen(note)
    working = set()
    for name in BUTTONS:
        pressed = answer_to(say("doctor_press_named", button=name))
        if pressed == name:
            working.add(name)
        yield _button_finding(name, pressed, settings)
    for name in LED_ORDER:
        if name not in working:
            yield Finding("skipped", say("doctor_led_skipped", button=name))
            continue
        panel.show({name: "on"})
        yield _led_finding(name, answer_to(say("doctor_press_lit")), settings)
    panel.show({})


def _button_finding(name: str, pressed: str | None, settings: Settings) -> Finding:
    pin = settings.buttons[name]
    if pressed is None:
        return Finding("fault", say("doctor_button_dead", button=name, pin=pin))
    if pressed != name:
        return Finding("fault", say("doctor_button_crossed", button=name, pin=pin, found=settings.buttons[pressed]))
    return Finding("ok", say("doctor_button_ok", button=name))


def _led_finding(name: str, pressed: str | None, settings: Settings) -> Finding:
    pin = settings.leds[name]
    if pressed is None:
        return Finding("fault", say("doctor_led_dead", button=name, pin=pin))
    if pressed != name:
        return Finding("fault", say("doctor_led_crossed", button=name, pin=pin, other=pressed))
    return Finding("ok", say("doctor_led_ok", button=name))
