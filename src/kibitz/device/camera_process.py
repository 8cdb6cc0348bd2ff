"""Runs a live camera in a process of its own.

A camera driver can block for ever or abort, and a thread that is stuck in one keeps the device. A process can be
killed, which frees the device and leaves the match alone.
"""

from __future__ import annotations

import logging
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import IO

from kibitz.referee.ports import CAMERA_STARTING, Camera, CameraFault, Frame
from kibitz.rules.message import Message, say

log = logging.getLogger(__name__)

PATIENCE_S = 4.0  # the longest that a caller waits; an open camera that takes longer has hung
START_LIMIT_S = 40.0  # loading the libraries from an SD card, listing the sensor's modes and settling
CLOSE_LIMIT_S = 1.0  # for a tidy close, before the kill
PIPE_BYTES = 2**20  # the most that Linux allows; a frame then crosses in a few reads
# No device has been touched. Only these leave the process alive: a new one each second would take a whole core.
NOTHING_OPENED = (
    "camera_none_found",
    "camera_pi_missing",
    "camera_usb_missing",
    "camera_stream_unreachable",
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
        worker = self._worker = self._worker or _Worker()
        asked_earlier = worker.asked_at is not None
        asked_at = worker.ask(self._opener)
        waiting_since = time.monotonic()
        if (answer := worker.answer(self._patience)) is not None:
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
    """This end of camera_worker.py: one question, then one answer.

    They go through pipes, which every system can hand to a process. A thread reads, since Windows cannot poll a pipe.
    """

    def __init__(self) -> None:
        command = [sys.executable, "-P", "-m", "kibitz.device.camera_worker"]
        # A session of its own keeps Ctrl-C from it; it ends when its standard input closes.
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, pipesize=PIPE_BYTES, start_new_session=True
        )
        assert self._process.stdin and self._process.stdout
        self._questions = self._process.stdin
        self._answers: queue.SimpleQueue[Frame | Message | Exception] = queue.SimpleQueue()
        threading.Thread(target=self._listen, args=(self._process.stdout,), name="camera-pipe", daemon=True).start()
        self.asked_at: float | None = None

    def ask(self, opener: Callable[[], Camera]) -> float:
        """Asks for a frame unless a question is open, and returns the time of the open question."""
        if self.asked_at is None:
            self._questions.write(pickle.dumps(opener))
            self._questions.flush()
            self.asked_at = time.monotonic()
        return self.asked_at

    def answer(self, within: float) -> Frame | Message | None:
        try:
            answer = self._answers.get(timeout=within)
        except queue.Empty:
            return None
        if isinstance(answer, Exception):
            raise answer
        self.asked_at = None
        return answer

    def _listen(self, pipe: IO[bytes]) -> None:
        with pipe:
            try:
                while True:
                    self._answers.put(pickle.load(pipe))
            except (OSError, EOFError, pickle.UnpicklingError) as error:
                self._answers.put(error)

    def end(self) -> None:
        with suppress(OSError):  # it has ended already, with a question unread
            self._questions.close()
        try:
            self._process.wait(CLOSE_LIMIT_S)
        except subprocess.TimeoutExpired:
            self._process.kill()
            # Stuck inside the kernel, a process outlives even this, so nobody waits for it here.
            threading.Thread(target=self._process.wait, name="camera-reaper", daemon=True).start()
