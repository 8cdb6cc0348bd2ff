"""The photos of verdicts, written in the background and pruned, the oldest first, under a quota."""

from __future__ import annotations

import logging
import os
import re
import shutil
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from kibitz.inputs import MEGABYTE, write_atomically
from kibitz.rules.message import Refusal

RESERVE = 50 * MEGABYTE  # of the disk, which photos leave to the score sheets
MOST_WAITING = 8  # photos on their way to the disk; each holds a whole frame
PHOTO_NAME = re.compile(r"[0-9a-f]{16}-[0-9]{1,6}\.jpg")

log = logging.getLogger(__name__)


class PhotoStore:
    def __init__(self, folder: Path, quota: int) -> None:
        self._folder, self._quota = folder, quota
        self._worker = ThreadPoolExecutor(1, "photos")
        self._places = threading.Semaphore(MOST_WAITING)
        self._sizes: dict[str, int] | None = None  # the oldest first; only the worker touches it

    def keep(self, name: str, develop: Callable[[], bytes]) -> None:
        """Returns at once, so that a verdict never waits for its photo."""
        if self._places.acquire(blocking=False):
            self._worker.submit(self._write, name, develop).add_done_callback(self._written)
        else:
            log.warning("The photo %s was not kept: the disk is too slow", name)

    def adopt(self, name: str, data: bytes, taken_at: float) -> None:
        """Adds a photo from a backup as the oldest, if it fits: it must not push out a newer one."""

        def write() -> None:
            if name not in (sizes := self._index()) and self._excess(len(data)) <= 0:
                write_atomically(self._folder / name, data)
                os.utime(self._folder / name, (taken_at, taken_at))
                self._sizes = {name: len(data)} | sizes

        self._worker.submit(write).result()

    def photo(self, name: str) -> bytes | None:
        """Waits for a photo that is on its way. None when it has been pruned."""
        path = self._folder / name
        if not PHOTO_NAME.fullmatch(name):
            return None
        return self._worker.submit(lambda: path.read_bytes() if path.exists() else None).result()

    def drop(self, match: str) -> None:
        self._worker.submit(lambda: [self._remove(n) for n in list(self._index()) if n.startswith(match)]).result()

    def make_room(self) -> None:
        """For when something else has filled the disk: score sheets come before photos."""
        self._worker.submit(self._prune, 0).result()

    def close(self) -> None:
        self._worker.shutdown()

    def _index(self) -> dict[str, int]:
        if self._sizes is None:
            self._folder.mkdir(exist_ok=True)
            for draft in self._folder.glob(".*.part"):  # left by a power cut
                draft.unlink()
            stats = {path.name: path.stat() for path in self._folder.glob("*.jpg")}
            self._sizes = {name: stats[name].st_size for name in sorted(stats, key=lambda n: stats[n].st_mtime)}
        return self._sizes

    def _excess(self, wanted: int) -> int:
        used = sum(self._index().values())
        return wanted + max(used - self._quota, RESERVE - shutil.disk_usage(self._folder).free)

    def _prune(self, wanted: int) -> bool:
        """Whether so many bytes fit now."""
        excess, sizes = self._excess(wanted), self._index()
        while excess > 0 and sizes:
            excess -= self._remove(next(iter(sizes)))
        return excess <= 0

    def _write(self, name: str, develop: Callable[[], bytes]) -> None:
        data = develop()
        if not self._prune(len(data)):
            raise Refusal("disk_full")
        write_atomically(self._folder / name, data)
        self._index()[name] = len(data)

    def _written(self, job: Future[None]) -> None:
        self._places.release()
        if error := job.exception():
            log.warning("A photo was not kept: %r", error)

    def _remove(self, name: str) -> int:
        (self._folder / name).unlink(missing_ok=True)
        return self._index().pop(name)
