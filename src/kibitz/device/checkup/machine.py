"""Disk, clock, power supply and speech."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
from datetime import datetime
from pathlib import Path

from kibitz.device.checkup.finding import Finding
from kibitz.device.settings import Settings
from kibitz.device.speech import PROGRAM, sound_fault
from kibitz.inputs import MEGABYTE, os_cause
from kibitz.rules.message import say

MIN_FREE_MB = 100  # an evening's photos and the database's journal
CLOCK_SLACK_S = 120.0  # a Pi without a battery starts from the time that it last saved, a minute or so ago
SENSORS = Path("/sys/class/hwmon")
ANSWER_LIMIT_S = 5.0


def check_disk(data: Path, settings: Settings) -> Finding:
    try:
        folder = next(path for path in (data.absolute(), *data.absolute().parents) if path.exists())
        free = shutil.disk_usage(folder).free // MEGABYTE
        if free < MIN_FREE_MB:
            return Finding("fault", say("doctor_disk_full", megabytes=free))
        with tempfile.TemporaryFile(dir=folder) as probe:
            probe.write(b"kibitz")
    except OSError as error:
        return Finding("fault", say("doctor_disk_unwritable", folder=str(data), cause=os_cause(error)))
    if free < MIN_FREE_MB + settings.photo_quota_mb:
        return Finding("warning", say("doctor_disk_tight", megabytes=free, quota=settings.photo_quota_mb))
    return Finding("ok", say("doctor_disk_ok", megabytes=free))


def check_clock(data: Path, now: float) -> Finding:
    """It cannot be earlier than the last thing saved, or than this program's own files."""
    saved = [Path(__file__), *(data.glob("*") if os.access(data, os.R_OK | os.X_OK) else ())]
    latest = max(path.lstat().st_mtime for path in saved)
    if now < latest - CLOCK_SLACK_S:
        return Finding("fault", say("doctor_clock_behind", now=_date(now), saved=_date(latest)))
    if sys.platform != "linux":
        return Finding("skipped", say("doctor_clock_unknown", now=_date(now)))
    if _answer("timedatectl", "show", "--property=NTPSynchronized", "--value") != "yes":
        return Finding("warning", say("doctor_clock_unset", now=_date(now)))
    return Finding("ok", say("doctor_clock_ok", now=_date(now)))


def check_power() -> Finding:
    """Only a Pi's firmware reports a sagging supply, which is what corrupts SD cards."""
    for name in SENSORS.glob("*/name"):
        if name.read_text().strip() == "rpi_volt":
            if name.with_name("in0_lcrit_alarm").read_text().strip() == "1":
                return Finding("fault", say("doctor_power_low"))
            return Finding("ok", say("doctor_power_ok"))
    return Finding("skipped", say("doctor_power_unknown"))


def check_speech(settings: Settings) -> Finding:
    if settings.speech is False:
        return Finding("skipped", say("doctor_speech_off"))
    if (program := shutil.which(PROGRAM)) is None:
        if settings.speech is None:
            return Finding("skipped", say("doctor_speech_not_installed"))
        return Finding("fault", say("speech_missing"))
    if cause := sound_fault(program):
        if settings.speech is None:
            return Finding("skipped", say("doctor_speech_no_speaker"))
        return Finding("fault", say("doctor_speech_silent", cause=cause))
    return Finding("ok", say("doctor_speech_ok"))


def service_is_running() -> bool:
    return _answer("systemctl", "is-active", "kibitz.service") == "active"


def _answer(*command: str) -> str | None:
    """What one of systemd's tools prints, or None on a system without it."""
    try:
        return subprocess.run(command, capture_output=True, text=True, timeout=ANSWER_LIMIT_S).stdout.strip()
    except (OSError, subprocess.TimeoutExpired):
        return None


def _date(timestamp: float) -> str:
    return f"{datetime.fromtimestamp(timestamp):%Y-%m-%d %H:%M}"
