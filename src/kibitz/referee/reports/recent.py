"""The last minute's changed frames, as JPEGs in memory.

A frame is only noted when it has been read. Compressing it waits for a thread of its own, so it delays no verdict.
"""

from __future__ import annotations

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from kibitz.inputs import MEGABYTE
from kibitz.referee.camera.sighting import Aim
from kibitz.referee.texts.report import reading_report
from kibitz.rules.message import Json
from kibitz.vision.photo import Image, encode_jpeg
from kibitz.vision.reading import Reading

KEPT_FOR = 60.0  # seconds before the newest frame, so that a still table forgets nothing while people argue
MAX_KEPT_BYTES = 4 * MEGABYTE  # some 15 frames of a Pi's camera; the newest is kept whatever its size
COMPRESS_EVERY = 0.5  # seconds: tokens land this far apart, and busy hands must not keep a core busy
QUALITY = 90

Pixels = TypeVar("Pixels")
Found = TypeVar("Found")


@dataclass(frozen=True)
class Seen(Generic[Pixels, Found]):
    t: float  # seconds into the match
    aim: Aim
    pixels: Pixels
    reading: Found
    handheld: bool = False
    decisive: bool = False  # it was the newest when the log gained an entry


Waiting = Seen[Image, Reading]
KeptFrame = Seen[bytes, Json]


def as_kept(image: Image) -> bytes:
    return encode_jpeg(image, QUALITY, full_colour=True)


def compressed(frame: Waiting) -> KeptFrame:
    return Seen(frame.t, frame.aim, as_kept(frame.pixels), reading_report(frame.reading), decisive=frame.decisive)


class RecentFrames:
    def __init__(self) -> None:
        self.match: str | None = None  # the one whose frames are held
        self._waiting: list[Waiting] = []
        self._kept: list[KeptFrame] = []
        self._changed, self._compressing = threading.Condition(), threading.Lock()
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, name="recent frames", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        with self._changed:
            self._stopped.set()
            self._changed.notify()
        self._thread.join()

    def note(self, frame: Waiting) -> None:
        """A raw frame takes 6 MB. Beside the newest, which the watch holds anyway, only a decisive one may wait."""
        with self._changed:
            decisive = [one for one in self._waiting if one.decisive]
            self.match, self._waiting = frame.aim.match, [*decisive[-1:], frame]
            self._changed.notify()

    def keep(self, newest: KeptFrame) -> None:
        with self._changed:
            kept = [one for one in self._kept if one.aim == newest.aim and one.t >= newest.t - KEPT_FOR] + [newest]
            while len(kept) > 1 and sum(len(one.pixels) for one in kept) > MAX_KEPT_BYTES:
                del kept[_least_telling(kept)]
            self.match, self._kept = newest.aim.match, kept

    def mark_decisive(self) -> None:
        with self._changed:
            if self._waiting:
                self._waiting[-1] = replace(self._waiting[-1], decisive=True)
            elif self._kept:
                self._kept[-1] = replace(self._kept[-1], decisive=True)

    def of_match(self, match: str) -> list[KeptFrame]:
        self._compress_waiting()
        with self._changed:
            return [frame for frame in self._kept if frame.aim.match == match]

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._stopped.is_set())
            if self._stopped.wait(COMPRESS_EVERY):
                return
            self._compress_waiting()

    def _compress_waiting(self) -> None:
        with self._compressing:
            with self._changed:
                waiting, self._waiting = self._waiting, []
            for frame in waiting:
                self.keep(compressed(frame))


def _least_telling(frames: Sequence[KeptFrame]) -> int:
    """The one that was soonest followed by another, among those that decided nothing. Never the newest."""
    return min(range(len(frames) - 1), key=lambda n: (frames[n].decisive, frames[n + 1].t - frames[n].t))
