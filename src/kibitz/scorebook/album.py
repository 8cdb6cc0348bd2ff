"""The photos of verdicts, written in the background and pruned, the oldest first, under a quota."""

from __future__ import annotations

import logging
import re
import shutil
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from kibitz.inputs import MEGABYTE, write_atomically
from kibitz.rules.message import Refusal

DEFAULT_QUOTA = 500 * MEGABYTE
RESERVE = 50 * MEGABYTE  # of the disk, which photos leave to the score sheets
PHOTO_NAME = re.compile(r"[0-9a-f]{16}-[0-9]{1,6}\.jpg")

log = logging.getLogger(__name__)


class Album:
    def __init__(self, folder: Path, quota: int = DEFAULT_QUOTA) -> None:
        self._folder, self._quota = folder, quota
        self._worker = ThreadPoolExecutor(1, "album")
        self._sizes: dict[str, int] | None = None  # the oldest first; only the worker touches it

    def keep(self, name: str, develop: Callable[[], bytes]) -> Future[None]:
        """Returns at once, so that a verdict never waits for its photo."""
        job = self._worker.submit(self._write, name, develop)
        job.add_done_callback(_report)
        return job

    def photo(self, name: str) -> bytes | None:
        """Waits for a photo that is on its way. None when it has been pruned."""
        path = self._folder / name
        if not PHOTO_NAME.fullmatch(name):
            return None
        return self._worker.submit(lambda: path.read_bytes() if path.exists() else None).result()

    def drop(self, match: str) -> None:
        self._worker.submit(lambda: [self._remove(n) for n in list(self._index()) if n.startswith(match)]).result()

    def close(self) -> None:
        self._worker.shutdown()

    def _index(self) -> dict[str, int]:
        if self._sizes is None:
            self._folder.mkdir(exist_ok=True)
            stats = {path.name: path.stat() for path in self._folder.glob("*.jpg")}
            self._sizes = {name: stats[name].st_size for name in sorted(stats, key=lambda n: stats[n].st_mtime)}
        return self._sizes

    def _write(self, name: str, develop: Callable[[], bytes]) -> None:
        data, sizes = develop(), self._index()
        excess = len(data) + max(sum(sizes.values()) - self._quota, RESERVE - shutil.disk_usage(self._folder).free)
        while excess > 0 and sizes:
            excess -= self._remove(next(iter(sizes)))
        if excess > 0:
            raise Refusal("disk_full")
        write_atomically(self._folder / name, data)
        sizes[name] = len(data)

    def _remove(self, name: str) -> int:
        (self._folder / name).unlink(missing_ok=True)
        return self._index().pop(name)


def _report(job: Future[None]) -> None:
    if error := job.exception():
        log.warning("A photo was not kept: %r", error)
