"""Switches the Pi off, so that the plug can be pulled without harm to the SD card."""

from __future__ import annotations

import logging
import os
import subprocess

from kibitz.rules.message import Refusal

# Only kibitz.service sets this: a button held in the demo must not switch off somebody's laptop.
PERMISSION = "KIBITZ_MAY_POWER_OFF"
ANSWER_LIMIT_S = 10.0  # logind answers at once; this is well inside the watchdog's time


def shut_down() -> None:
    """Asks logind, which the installer's polkit rule allows. systemd then stops the service in the usual way."""
    if os.environ.get(PERMISSION) != "1":
        raise Refusal("power_not_appliance")
    command = ["systemctl", "--no-ask-password", "poweroff"]
    try:
        result = subprocess.run(command, capture_output=True, text=True, timeout=ANSWER_LIMIT_S, check=False)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise _refused(str(error)) from error
    if result.returncode:
        raise _refused(" ".join(result.stderr.split()))


def _refused(said: str) -> Refusal:
    logging.getLogger(__name__).error("The system did not switch off: %s", said)
    return Refusal("power_refused", cause=said)
