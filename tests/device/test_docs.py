"""The hardware and settings pages say what the code does."""

import math
import re
from pathlib import Path

from docs import wiring
from kibitz.device.checkup.size import NEEDS
from kibitz.device.settings import DEFAULT_BUTTONS, DEFAULT_BUZZER, DEFAULT_LEDS, Settings, parse_settings
from kibitz.referee.ports import BUTTONS

HARDWARE = Path(wiring.__file__).with_name("hardware.md").read_text(encoding="utf-8")
INSTALL = Path(wiring.__file__).with_name("install.md").read_text(encoding="utf-8")


def test_the_diagram_is_current():
    assert wiring.PICTURE.read_text(encoding="utf-8") == wiring.diagram(), "run: python docs/wiring.py"
    assert {wiring.header()[position] for position in wiring.GROUND_PINS.values()} == {"GND"}


def test_the_pin_table_is_current():
    pin = {int(name[4:]): f"{name[4:]} ({position})" for position, name in wiring.header().items() if "GPIO" in name}
    for name in BUTTONS:
        assert f"| {name} | {pin[DEFAULT_BUTTONS[name]]} | {pin[DEFAULT_LEDS[name]]} |" in HARDWARE
    assert f"buzzer is on GPIO {pin[DEFAULT_BUZZER]}" in HARDWARE


def test_the_heights_follow_from_the_angles_and_the_doctors_limits():
    games = [tuple(map(int, row)) for row in re.findall(r"(\d+) mm \|[^|]* (\d+) mm \| (\d+) \| (\d+) \|", HARDWARE)]
    assert [(good, least) for *_, good, least in games] == [(need.good, need.least) for need in NEEDS.values()]
    cameras = re.findall(r"×(\d+) \| ([\d.]+)° \| (.*) \|", HARDWARE)
    assert len(cameras) == 5
    for rows, angle, ranges in cameras:
        mm_per_step = 2 * math.tan(math.radians(float(angle) / 2)) * 50  # table in view for each 5 cm of height
        assert ranges == " | ".join(
            f"{5 * math.ceil(in_view / mm_per_step)}–{5 * math.floor(side * int(rows) / good / mm_per_step)}"
            for in_view, side, good, _ in games
        )


def test_every_setting_is_described_and_the_example_reads():
    assert [key for key in Settings.model_fields if f"`{key}`" not in INSTALL] == []
    assert parse_settings(re.search(r"```toml\n(.*?)```", INSTALL, re.DOTALL)[1].encode()).buttons["red"] == 4
