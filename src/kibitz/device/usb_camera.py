"""A USB webcam, through OpenCV. It may block, so it runs inside a CameraProcess."""

from __future__ import annotations

import sys
import time
from pathlib import Path

import cv2

from kibitz.referee.ports import CameraFault, Frame
from kibitz.rules.message import say

VIDEO_DEVICES = Path("/sys/class/video4linux")
DEVICE_PREFIX = "/dev/video" if sys.platform == "linux" else "usb:"
WANTED_SIZE = (1920, 1080)  # the driver takes the nearest that the camera has
DEFAULT_BUFFERS = 4  # OpenCV's, where the camera will not do with one
WARM_UP_FRAMES = 10  # a webcam's first frames are dark while its automatics settle


class UsbCamera:
    """`number` is the N of /dev/videoN. Without one it is looked up, since it can change with each plugging in."""

    def __init__(self, number: int | None) -> None:
        if sys.platform == "linux":
            number = _present(number)
        self._video = cv2.VideoCapture(number or 0, cv2.CAP_V4L2 if sys.platform == "linux" else cv2.CAP_ANY)
        if sys.platform != "linux" and not self._video.isOpened():  # only Linux lists its cameras beforehand
            raise CameraFault(say("camera_usb_missing"))
        self._video.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))  # raw 1080p is too slow for USB 2
        self._video.set(cv2.CAP_PROP_FRAME_WIDTH, WANTED_SIZE[0])
        self._video.set(cv2.CAP_PROP_FRAME_HEIGHT, WANTED_SIZE[1])
        self._buffers = 1 if self._video.set(cv2.CAP_PROP_BUFFERSIZE, 1) else DEFAULT_BUFFERS
        if not self._skip(WARM_UP_FRAMES):
            self.close()
            raise CameraFault(say("camera_busy", cause=f"{DEVICE_PREFIX}{number or 0}"))

    def capture(self) -> Frame:
        if self._skip(self._buffers + 1):  # what waits in the buffers is as old as the last call
            at = time.monotonic()
            decoded, image = self._video.retrieve()
            if decoded:
                return Frame(image, at)
        raise CameraFault(say("camera_gone"))

    def close(self) -> None:
        self._video.release()

    def _skip(self, frames: int) -> bool:
        return all(self._video.grab() for _ in range(frames))


def _present(wanted: int | None) -> int:
    devices = {int(device.name.removeprefix("video")): device for device in VIDEO_DEVICES.glob("video[0-9]*")}
    for number, device in sorted(devices.items()):
        if number == wanted or (wanted is None and _is_webcam(device)):
            return number
    raise CameraFault(say("camera_usb_missing"))


def _is_webcam(device: Path) -> bool:
    """A Pi has a dozen video devices of its own, and each webcam has a second one that gives no pictures."""
    try:
        return "/usb" in str(device.resolve()) and (device / "index").read_text().strip() == "0"
    except OSError:  # unplugged this instant
        return False
