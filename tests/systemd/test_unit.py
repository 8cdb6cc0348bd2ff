import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from kibitz.cli import main
from kibitz.device.power import PERMISSION

UNIT = (Path(__file__).parents[2] / "systemd/kibitz.service").read_text()
KEYS = dict(line.split("=", 1) for line in UNIT.splitlines() if "=" in line and not line.startswith("#"))
PROGRAM, COMMAND, *OPTIONS = shlex.split(KEYS["ExecStart"])


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")
def test_systemd_accepts_the_unit_and_would_notice_a_misspelt_key(tmp_path):
    def verify(text):
        (path := tmp_path / "kibitz.service").write_text(text.replace(PROGRAM, "/bin/true"))  # it must exist
        return subprocess.run(["systemd-analyze", "verify", "--recursive-errors=no", path], capture_output=True)

    result = verify(UNIT)
    assert (result.returncode, result.stderr) == (0, b"")
    assert verify(UNIT.replace("WatchdogSec", "WatchDogSec")).returncode != 0


def test_the_unit_gives_options_that_the_command_has():
    known = {option for parameter in main.get_command(None, COMMAND).params for option in parameter.opts}
    assert set(OPTIONS[::2]) <= known
    assert OPTIONS[OPTIONS.index("--data") + 1] == f"/var/lib/{KEYS['StateDirectory']}"
    assert f"{PERMISSION}=1" in UNIT.replace("Environment=", "").split()


def test_the_hardening_leaves_camera_and_pins_alone():
    shutting_out = {"PrivateDevices", "DevicePolicy", "DeviceAllow", "ProtectClock", "ProcSubset", "PrivateUsers"}
    assert not shutting_out & KEYS.keys()
    assert {"video", "gpio"} <= set(KEYS["SupplementaryGroups"].split())
    assert {"AF_UNIX", "AF_NETLINK"} <= set(KEYS["RestrictAddressFamilies"].split())
