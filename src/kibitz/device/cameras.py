"""Turns the `--camera` option into a camera."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from kibitz.device.camera_process import CameraProcess
from kibitz.device.pi_camera import PiCamera
from kibitz.device.recorded import open_recorded
from kibitz.device.settings import Settings
from kibitz.device.stream_camera import StreamCamera, checked_address
from kibitz.device.usb_camera import UsbCamera
from kibitz.inputs import blaming, fold
from kibitz.referee.ports import Camera, CameraFault, Clock, Frame
from kibitz.rules.message import Refusal, say

FRAME_PERIOD_S = 1 / 8  # four frames between tokens that land half a second apart, and time for a Pi to read them
RETRY_PERIOD_S = 1.0  # how often a faulty camera is tried again
# Also a mistyped one, which must not be quoted back as an unknown file: it may hold a password.
LIKE_AN_ADDRESS = re.compile(r"://|[@=]|^(http|rtsp)|^[\w.-]{4,}:\d+/")


def open_camera(spec: str, settings: Settings) -> Camera | None:
    """Refuses a bad spec or file at once. A device is not touched before the first `capture`."""
    keyword = fold(spec)
    if keyword == "none":
        return None
    if keyword == "auto":
        return Paced(CameraProcess(partial(open_any, settings.mains_hz)))
    if keyword == "pi":
        return Paced(CameraProcess(partial(PiCamera, settings.mains_hz)))
    if usb := re.fullmatch(r"usb(?::(\d{1,3}))?|/dev/video(\d{1,3})", keyword):
        number = usb[1] or usb[2]
        return Paced(CameraProcess(partial(UsbCamera, int(number) if number else None)))
    if os.path.exists(spec):  # noqa: PTH110 - Path takes "" for ".", and raises on a name that is too long
        with blaming(path := Path(spec)):
            return Paced(open_recorded(path))
    if LIKE_AN_ADDRESS.search(keyword):
        return Paced(CameraProcess(partial(StreamCamera, checked_address(spec))))
    raise Refusal("camera_spec_unknown", spec=spec)


def open_any(mains_hz: int) -> Camera:
    """The Pi's own camera if it has one, even a faulty one: the editions were taught through it."""
    try:
        return PiCamera(mains_hz)
    except CameraFault as fault:
        if fault.message.code not in ("camera_pi_missing", "camera_library_missing", "camera_library_broken"):
            raise
        pi_fault = fault
    try:
        return UsbCamera(None)
    except CameraFault as fault:
        if fault.message.code != "camera_usb_missing":
            raise
        if pi_fault.message.code == "camera_library_broken":
            raise pi_fault from fault
        raise CameraFault(say("camera_none_found")) from fault


class Paced:
    """Lets a caller loop on `capture` without spinning, whether frames come or faults."""

    def __init__(
        self, camera: Camera, clock: Clock = time.monotonic, sleep: Callable[[float], None] = time.sleep
    ) -> None:
        self._camera, self._clock, self._sleep = camera, clock, sleep
        self._due = clock()

    def capture(self) -> Frame:
        self._sleep(max(0.0, self._due - self._clock()))
        asked_at = self._clock()
        self._due = asked_at + FRAME_PERIOD_S
        try:
            return self._camera.capture()
        except CameraFault:
            self._due = asked_at + RETRY_PERIOD_S
            raise

    def close(self) -> None:
        self._camera.close()
