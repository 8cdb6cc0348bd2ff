"""A camera on the network, such as a phone with a webcam app: MJPEG or RTSP, through OpenCV's FFmpeg.

It runs inside a CameraProcess. The address may hold a password in any part, so no message or log gets any of it.
"""

from __future__ import annotations

import os
import queue
import threading
import time
from typing import Any
from urllib.parse import urlsplit

import cv2

from kibitz.referee.ports import CameraFault, Frame
from kibitz.rules.message import Refusal, say
from kibitz.vision.photo import MAX_MEGAPIXELS, Image, decode_photo

SCHEMES = ("http", "https", "rtsp", "rtsps")
LOG_LEVEL_SILENT = 0
OPEN_LIMIT_MS = 10_000  # RTSP begins at a key frame, and those can be seconds apart
SILENCE_LIMIT_S = 3.0  # less than the patience of CameraProcess, whose advice is to check a cable
CLOSE_LIMIT_S = 0.5
DECODER_THREADS = 2  # each further one holds back a frame
BACKLOG_GAP_S = 0.004  # frames that come faster than any camera sends them have been waiting in a buffer
BACKLOG_LIMIT_S = 1.0  # beyond this, the stream is simply that fast
FFMPEG_ENVIRONMENT = {
    # Over UDP, Wi-Fi loses parts of pictures. Frames that FFmpeg reads to learn the format are old by then.
    "OPENCV_FFMPEG_CAPTURE_OPTIONS": "rtsp_transport;tcp|fflags;nobuffer|analyzeduration;500000|fpsprobesize;0",
    "OPENCV_FFMPEG_LOGLEVEL": "-8",  # quiet: its errors quote the address
    "no_proxy": "*",  # the camera is in the room, and a proxy would learn the password
}


def checked_address(spec: str) -> str:
    scheme, _, rest = spec.strip().partition("://")
    address = f"{scheme.lower()}://{rest}"
    try:
        parts = urlsplit(address)
        has_host = bool(parts.hostname) and parts.port != 0
    except ValueError:
        raise Refusal("camera_address_bad") from None  # the error quotes the address
    if parts.scheme not in SCHEMES or not has_host or not address.isprintable():
        raise Refusal("camera_address_bad")
    return address


class StreamCamera:
    """A thread takes in every frame as it comes, so none waits in a buffer. Only those asked for become pictures."""

    def __init__(self, address: str) -> None:
        os.environ.update(FFMPEG_ENVIRONMENT)
        logging: Any = getattr(cv2.utils, "logging", cv2)  # OpenCV 4.11 has it at the top
        logging.setLogLevel(LOG_LEVEL_SILENT)
        settings = [
            *(cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, OPEN_LIMIT_MS),
            *(cv2.CAP_PROP_READ_TIMEOUT_MSEC, OPEN_LIMIT_MS),
            *(cv2.CAP_PROP_N_THREADS, DECODER_THREADS),
        ]
        self._video = cv2.VideoCapture(address, cv2.CAP_FFMPEG, settings)
        if (
            self._video.get(cv2.CAP_PROP_FRAME_WIDTH) * self._video.get(cv2.CAP_PROP_FRAME_HEIGHT)
            > MAX_MEGAPIXELS * 1e6
        ):
            self._video.release()
            raise CameraFault(say("photo_too_large", megapixels=MAX_MEGAPIXELS))
        # JPEGs stand alone, so those that nobody asks for need not be decoded.
        is_mjpeg = self._video.get(cv2.CAP_PROP_FOURCC) == cv2.VideoWriter.fourcc(*"MJPG")
        self._gives_jpegs = is_mjpeg and self._video.set(cv2.CAP_PROP_FORMAT, -1)
        if not self._skip_backlog():
            self._video.release()
            raise CameraFault(say("camera_stream_unreachable"))
        self._wanted, self._closing = threading.Event(), threading.Event()
        self._arrivals: queue.SimpleQueue[tuple[Image, float] | None] = queue.SimpleQueue()  # None: it has ended
        self._receiver = threading.Thread(target=self._receive, name="stream", daemon=True)
        self._receiver.start()

    def capture(self) -> Frame:
        """The first whole frame that arrives after this call."""
        deadline = time.monotonic() + SILENCE_LIMIT_S
        while arrival := self._next_arrival(deadline):
            content, at = arrival
            try:
                return Frame(decode_photo(content.tobytes()) if self._gives_jpegs else content, at)
            except Refusal:
                continue  # one damaged frame is no fault; nothing but damaged ones runs into the deadline
        raise CameraFault(say("camera_stream_lost"))

    def close(self) -> None:
        self._closing.set()
        self._receiver.join(CLOSE_LIMIT_S)

    def _next_arrival(self, deadline: float) -> tuple[Image, float] | None:
        self._wanted.set()
        try:
            return self._arrivals.get(timeout=max(0.0, deadline - time.monotonic()))
        except queue.Empty:
            return None

    def _skip_backlog(self) -> bool:
        """Reads on until a frame has to be waited for. False where there is no stream, or only a still picture."""
        if not self._video.grab():
            return False
        deadline = time.monotonic() + BACKLOG_LIMIT_S
        while True:
            began, worked = time.monotonic(), time.process_time()
            if not self._video.grab():
                return False
            waited = (time.monotonic() - began) - (time.process_time() - worked)
            if waited > BACKLOG_GAP_S or began > deadline:
                return True

    def _receive(self) -> None:
        try:
            while not self._closing.is_set() and self._video.grab():
                at = time.monotonic()
                if self._wanted.is_set():
                    retrieved, content = self._video.retrieve()
                    if retrieved:
                        self._wanted.clear()
                        self._arrivals.put((content, at))
        finally:
            self._arrivals.put(None)
            self._video.release()
