"""How much the server takes on. Beyond these it refuses at once."""

from __future__ import annotations

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from kibitz.rules.message import Refusal

THREADS = 48
MAX_STREAMS = 32  # each holds a thread, so there are always some left for requests
MAX_CONNECTIONS = 200  # a further one takes the place of the one that has been idle longest
STALLED_S = 60  # a phone that takes no more of an answer for this long is cut off, which frees its thread
MAX_HEAVY_WAITING = 4  # teaching, backups and the like, which run one at a time
MAX_COMMAND_BYTES = 64_000
CHANGES_PER_WINDOW, WINDOW = 300, 10.0  # from one address, and seconds


class RateLimit:
    def __init__(self, most: int, seconds: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._most, self._seconds, self._clock = most, seconds, clock
        self._spent: deque[tuple[float, str]] = deque()
        self._lock = threading.Lock()

    def spend(self, key: str) -> None:
        with self._lock:
            now = self._clock()
            while self._spent and self._spent[0][0] <= now - self._seconds:
                self._spent.popleft()
            if sum(spender == key for _, spender in self._spent) >= self._most:
                raise Refusal("too_often", seconds=round(self._seconds))
            self._spent.append((now, key))

    def refund(self, key: str) -> None:
        with self._lock:
            if last := next((spent for spent in reversed(self._spent) if spent[1] == key), None):
                self._spent.remove(last)


class OneAtATime:
    """A Pi has the memory for one large photo at a time."""

    def __init__(self) -> None:
        self._places, self._turn = threading.Semaphore(MAX_HEAVY_WAITING), threading.Lock()

    @contextmanager
    def turn(self) -> Iterator[None]:
        if not self._places.acquire(blocking=False):
            raise Refusal("server_busy")
        try:
            with self._turn:
                yield
        finally:
            self._places.release()
