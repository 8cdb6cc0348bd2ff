"""Runs a live camera in a process of its own.

A camera driver can block for ever or abort, and a thread that is stuck in one keeps the device. A process can be
killed, which frees the device and leaves the match alone.
"""

from __future__ import annotations

import logging
import pickle
import select
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable

from kibitz.referee.ports import CAMERA_STARTING, Camera, CameraFault, Frame
from kibitz.rules.message import Message, say

log = logging.getLogger(__name__)

PATIENCE_S = 4.0  # the longest that a caller waits; an open camera that takes longer has hung
START_LIMIT_S = 40.0  # loading the libraries from an SD card, listing the sensor's modes and settling
CLOSE_LIMIT_S = 1.0  # for a tidy close, before the kill
# No device has been touched. Only these leave the process alive: a new one each second would take a whole core.
NOTHING_OPENED = (
    "camera_none_found",
    "camera_pi_missing",
    "camera_usb_missing",
    "camera_library_missing",
    "camera_library_broken",
)


class CameraProcess:
    """`opener` is sent to the other process, so it must be picklable."""

    def __init__(
        self, opener: Callable[[], Camera], patience: float = PATIENCE_S, start_limit: float = START_LIMIT_S
    ) -> None:
        self._opener, self._patience, self._start_limit = opener, patience, start_limit
        self._lock = threading.Lock()
        self._worker: _Worker | None = None
        self._delivering = False  # the last answer was a frame, so the camera is open
        self._fault = CAMERA_STARTING

    def capture(self) -> Frame:
        with self._lock:
            try:
                answer = self._next_answer()
            except TimeoutError:
                answer = self._give_up(say("camera_hung"))
            except (OSError, EOFError, pickle.UnpicklingError) as error:
                log.warning("The camera's process ended: %r", error)
                answer = self._give_up(say("camera_gone"))
            self._delivering = isinstance(answer, Frame)
            if isinstance(answer, Frame):
                return answer
            self._fault = answer
            raise CameraFault(answer)

    def close(self) -> None:
        with self._lock:
            self._end_worker()

    def _next_answer(self) -> Frame | Message:
        worker = self._worker = self._worker or _Worker(self._patience)
        asked_earlier = worker.asked_at is not None
        asked_at = worker.ask(self._opener)
        waiting_since = time.monotonic()
        if worker.has_answered(self._patience):
            answer = worker.answer()
            if isinstance(answer, Message) and answer.code not in NOTHING_OPENED:
                return self._give_up(answer)  # a driver that has failed keeps its descriptors, and often the device
            stale = asked_earlier and isinstance(answer, Frame) and answer.at < waiting_since
            return self._next_answer() if stale else answer
        if self._delivering or time.monotonic() - asked_at > self._start_limit:
            raise TimeoutError
        return self._fault  # still opening: the last fault stands until there is news

    def _give_up(self, fault: Message) -> Message:
        self._end_worker()
        return fault

    def _end_worker(self) -> None:
        if self._worker:
            self._worker.end()
        self._worker, self._delivering = None, False


class _Worker:
    """This end of camera_worker.py: one question, then one answer."""

    def __init__(self, patience: float) -> None:
        self._socket, theirs = socket.socketpair()
        with theirs:
            command = [sys.executable, "-P", "-m", "kibitz.device.camera_worker"]
            # A session of its own keeps Ctrl-C from it; it ends when this end of the socket closes.
            self._process = subprocess.Popen(
                command, stdin=theirs.fileno(), stdout=subprocess.DEVNULL, start_new_session=True
            )
        self._socket.settimeout(patience)
        self._answers = self._socket.makefile("rb")
        self.asked_at: float | None = None

    def ask(self, opener: Callable[[], Camera]) -> float:
        """Asks for a frame unless a question is open, and returns the time of the open question."""
        if self.asked_at is None:
            self._socket.sendall(pickle.dumps(opener))
            self.asked_at = time.monotonic()
        return self.asked_at

    def has_answered(self, within: float) -> bool:
        return bool(select.select([self._socket], [], [], within)[0])

    def answer(self) -> Frame | Message:
        answer: Frame | Message = pickle.load(self._answers)
        self.asked_at = None
        return answer

    def end(self) -> None:
        self._answers.close()
        self._socket.close()
        try:
            self._process.wait(CLOSE_LIMIT_S)
        except subprocess.TimeoutExpired:
            self._process.kill()
            # Stuck inside the kernel, a process outlives even this, so nobody waits for it here.
            threading.Thread(target=self._process.wait, name="camera-reaper", daemon=True).start()
