"""A Raspberry Pi camera module, through picamera2. It may block, so it runs inside a CameraProcess."""

from __future__ import annotations

import threading
import time
from collections.abc import Sequence
from typing import Any

from kibitz.device.picture_lock import PictureLock
from kibitz.referee.ports import CameraFault, Clock, Frame
from kibitz.rules.message import Json, say

FRAME_TIMEOUT_S = 2.0  # thirty frames at the slowest rate
FRAME_DURATION_US = (33_333, 65_000)  # the upper one caps the exposure: beyond it, a moving token smears
MIN_WIDTH_PX = 1280  # the smallest full view above this is read fastest and has the least noise
FULL_VIEW_SHARE = 0.98  # of the largest crop; a binned mode may lose a few border pixels
CLOSE_LIMIT_S = 1.0  # a close that takes longer has hung, and must not keep the fault from being reported
BUFFERS = 4  # enough to keep the sensor running; each takes up to 13 MB of contiguous memory


class PiCamera:
    def __init__(self, mains_hz: int, clock: Clock = time.monotonic) -> None:
        self._clock = clock
        self._camera = _acquire()
        try:
            self._start()
            self._picture = PictureLock(self._camera.camera_controls, self._camera.set_controls, mains_hz)
            while not self._picture.locked:
                self._next_frame()
        except (RuntimeError, OSError) as error:
            self.close()
            raise _fault(error) from error

    def capture(self) -> Frame:
        try:
            return self._next_frame()
        except (RuntimeError, OSError) as error:
            raise _fault(error) from error

    def close(self) -> None:
        closing = threading.Thread(target=self._close, name="camera-close", daemon=True)
        closing.start()
        closing.join(CLOSE_LIMIT_S)

    def _close(self) -> None:
        self._camera.cancel_all_and_flush()  # or else stopping waits behind a capture that timed out
        self._camera.close()

    def _start(self) -> None:
        mode = full_view_mode(self._camera.sensor_modes)
        configuration = self._camera.create_video_configuration(
            main={"size": mode["size"], "format": "RGB888"},  # which is B, G, R in memory, as OpenCV wants it
            sensor={"output_size": mode["size"], "bit_depth": mode["bit_depth"]},
            controls={"FrameDurationLimits": FRAME_DURATION_US},
            buffer_count=BUFFERS,
            queue=False,
        )
        self._camera.configure(configuration)
        self._camera.start()

    def _next_frame(self) -> Frame:
        asked_at = self._clock()
        request = self._camera.capture_request(wait=FRAME_TIMEOUT_S, flush=True)  # flush: exposed after this call
        try:
            image, metadata = request.make_array("main"), request.get_metadata()
        finally:
            request.release()
        frame = Frame(image, min(max(asked_at, metadata["SensorTimestamp"] / 1e9), self._clock()))
        self._picture.follow(frame, metadata)
        return frame


def full_view_mode(modes: Sequence[Json]) -> Json:
    """Left to choose for itself, libcamera may take a mode that shows only the middle of the table."""

    def view(mode: Json) -> int:
        _, _, width, height = mode["crop_limits"]
        return int(width * height)

    modes = [mode for mode in modes if "crop_limits" in mode]  # the others are not raw modes
    widest = max(map(view, modes))
    full = [mode for mode in modes if view(mode) >= FULL_VIEW_SHARE * widest]
    sharp = [mode for mode in full if mode["size"][0] >= MIN_WIDTH_PX] or full
    return min(sharp, key=lambda mode: (mode["size"][0], -mode["bit_depth"]))


def _acquire() -> Any:
    try:
        from picamera2 import Picamera2
    except (ImportError, ValueError) as error:  # ValueError: its helpers were built for another numpy
        if isinstance(error, ModuleNotFoundError) and error.name == "picamera2":
            raise CameraFault(say("camera_library_missing")) from error
        raise CameraFault(say("camera_library_broken", cause=str(error))) from error
    try:
        modules = [n for n, info in enumerate(Picamera2.global_camera_info()) if "/usb" not in info["Id"]]
        if not modules:
            raise CameraFault(say("camera_pi_missing"))
        return Picamera2(modules[0])
    except IndexError as error:  # older releases, when the camera goes between the two calls
        raise CameraFault(say("camera_pi_missing")) from error
    except RuntimeError as error:
        raise CameraFault(say("camera_busy", cause=str(error.__cause__ or error))) from error


def _fault(error: RuntimeError | OSError) -> CameraFault:
    hung = isinstance(error, TimeoutError)
    return CameraFault(say("camera_hung") if hung else say("camera_failed", cause=str(error)))
