import sys

import pytest
from gpiozero.pins import local

from kibitz.device import gpio
from tests.device.lgpio_stand_in import Lgpio

PI_5_REVISION = 0xD04170


class ManualClock:
    def __init__(self):
        self.now = 100.0

    def __call__(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


@pytest.fixture
def clock():
    return ManualClock()


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Makes a shell script the only program on the path, so that the real one cannot run."""
    folder = tmp_path / "bin"
    folder.mkdir()
    monkeypatch.setenv("PATH", str(folder))

    def install(name, script):
        (folder / name).write_text(f"#!/bin/sh\nPATH=/usr/bin:/bin\ncd '{tmp_path}'\n{script}\n")
        (folder / name).chmod(0o755)

    return install


@pytest.fixture
def lgpio(tmp_path, monkeypatch):
    """Makes this machine a Pi 5."""
    stand_in = Lgpio()
    (tmp_path / "model").write_bytes(b"Raspberry Pi 5 Model B Rev 1.0\0")
    for chip in stand_in.labels:
        (tmp_path / f"gpiochip{chip}").touch()
    monkeypatch.setattr(gpio, "BOARD_MODEL", tmp_path / "model")
    monkeypatch.setattr(gpio, "DEVICES", tmp_path)
    monkeypatch.setattr(local, "get_pi_revision", lambda: PI_5_REVISION)
    monkeypatch.setitem(sys.modules, "lgpio", stand_in)
    yield stand_in
    sys.modules.pop("gpiozero.pins.lgpio", None)  # it has bound this test's stand-in
