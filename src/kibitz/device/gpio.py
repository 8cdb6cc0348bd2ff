"""Finds the pins: the header's on a Raspberry Pi, mock ones anywhere else."""

from __future__ import annotations

import contextlib
import importlib
import os
import tempfile
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from gpiozero.pins.mock import MockFactory, MockPin

BOARD_MODEL = Path("/proc/device-tree/model")
DEVICES = Path("/dev")
HEADER_LABEL = "pinctrl-"  # pinctrl-bcm2711 on a Pi 4, pinctrl-rp1 on a Pi 5
MOCK_HISTORY = 100  # changes kept for each mock pin, which would otherwise record an evening's blinking


def is_raspberry_pi() -> bool:
    return BOARD_MODEL.exists() and b"Raspberry Pi" in BOARD_MODEL.read_bytes()


def header_pins(chip: int | None) -> Any:
    """Always lgpio: gpiozero's fallbacks have no edge times from the kernel, and do not work on a Pi 5.

    Importing lgpio makes a pipe in the current directory, which may be read-only. The directory is therefore
    changed for a moment: call this before starting threads that use relative paths.
    """
    with tempfile.TemporaryDirectory() as folder, _working_in(folder):
        lgpio = importlib.import_module("lgpio")
    from gpiozero.pins.lgpio import LGPIOFactory

    return LGPIOFactory(chip=_header_chip(lgpio) if chip is None else chip)


@contextlib.contextmanager
def _working_in(folder: str) -> Iterator[None]:
    """The way back is a descriptor, since the service's user may not follow the path through the owner's home."""
    try:
        way_back = os.open(".", os.O_PATH)
    except OSError:  # the directory itself is closed to this user, so no relative path has worked in it either
        way_back = os.open("/", os.O_PATH)
    try:
        os.chdir(folder)
        yield
    finally:
        os.fchdir(way_back)
        os.close(way_back)


def _header_chip(lgpio: Any) -> int | None:
    """Its number differs between boards and between kernels; its label does not."""
    for number in sorted(int(path.name.removeprefix("gpiochip")) for path in DEVICES.glob("gpiochip[0-9]*")):
        handle = lgpio.gpiochip_open(number)
        try:
            *_, label = lgpio.gpio_get_chip_info(handle)
        finally:
            lgpio.gpiochip_close(handle)
        if label.startswith(HEADER_LABEL):
            return number
    return None


class _ForgetfulPin(MockPin):  # type: ignore[misc]
    states: Any

    def clear_states(self) -> None:
        super().clear_states()
        self.states = deque(self.states, maxlen=MOCK_HISTORY)


def mock_pins() -> Any:
    return MockFactory(pin_class=_ForgetfulPin)
