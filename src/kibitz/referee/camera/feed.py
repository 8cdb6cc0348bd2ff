"""Takes frames on one thread and reads the changed ones on another, so that slow vision never delays a press."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable
from typing import Any

from kibitz.referee.camera.motion import Motion
from kibitz.referee.camera.sighting import Aim, Sighting
from kibitz.referee.events import CameraNews, Event, Stirred
from kibitz.referee.ports import Camera, CameraFault, Frame
from kibitz.rules.message import Message, Refusal, say
from kibitz.vision.photo import Image
from kibitz.vision.reading import Reader, Reading

BUFFERED = 4  # changed frames: tokens land half a second apart, and a frame takes 6 MB
LOOK_AGAIN = 2.0  # seconds after which an unsure picture is read again though nothing moved
TRY_AGAIN = 2.0  # seconds after a failure

log = logging.getLogger(__name__)


class CameraFeed:
    def __init__(
        self, camera: Camera, open_reader: Callable[[str], Reader[Any]], post: Callable[[Event], object]
    ) -> None:
        self._camera, self._open_reader, self._post = camera, open_reader, post
        self._changed = threading.Condition()
        self._stopped = threading.Event()
        self._motion = Motion()
        self._frames: list[Frame] = []
        self._aim: Aim | None = None
        self._unsure_at: float | None = None
        self._faults: dict[str, Message] = {}  # by the thread that met them
        self.latest: Image | None = None
        self._threads = [
            threading.Thread(target=job, name=job.__name__, daemon=True) for job in (self._take, self._read)
        ]

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        self._stopped.set()
        with self._changed:
            self._changed.notify_all()
        for thread in self._threads:
            thread.join(timeout=6)
        self._camera.close()

    def aim(self, aim: Aim | None) -> None:
        with self._changed:
            if aim != self._aim:
                self._frames = []
                self._motion.forget()
                self._faults.pop("vision", None)
                self._post(CameraNews(self._faults.get("camera")))
            elif aim and self._aim and aim.hash != self._aim.hash:
                self._motion.forget()  # the new reader may make more of the same picture
            self._aim = aim

    def skip_to(self, at: float) -> None:
        """Of the frames up to this moment only the last is still wanted."""
        with self._changed:
            self._frames = [f for f in self._frames if f.at <= at][-1:] + [f for f in self._frames if f.at > at]

    def _take(self) -> None:
        while not self._stopped.is_set():
            try:
                frame = self._camera.capture()
            except CameraFault as fault:
                self._lose_camera(fault.message)
            except Exception as error:  # the match must go on by hand, whatever a driver throws
                log.exception("The camera failed")
                self._lose_camera(say("vision_failed", cause=repr(error)))
                self._stopped.wait(TRY_AGAIN)
            else:
                self.latest = frame.image
                self._report("camera", None)
                self._offer(frame)

    def _lose_camera(self, fault: Message) -> None:
        self.latest = None
        self._report("camera", fault)

    def _offer(self, frame: Frame) -> None:
        with self._changed:
            again = self._unsure_at is not None and frame.at - self._unsure_at >= LOOK_AGAIN
            if self._aim is None or not (self._motion.changed(frame.image) or again):
                return
            self._unsure_at = None
            self._frames.append(frame)
            if len(self._frames) > BUFFERED:
                # The frame that was soonest followed by another shows the least.
                del self._frames[min(range(BUFFERED), key=lambda i: self._frames[i + 1].at - self._frames[i].at)]
            self._post(Stirred(frame.at))
            self._changed.notify()

    def _read(self) -> None:
        opened: tuple[tuple[str, str], Reader[Any]] | None = None
        previous: Reading | None = None
        while not self._stopped.is_set():
            with self._changed:
                self._changed.wait_for(lambda: self._frames or self._stopped.is_set())
                if not self._frames or (aim := self._aim) is None:
                    continue
                frame = self._frames.pop(0)
            try:
                if opened is None or opened[0] != (aim.edition, aim.hash):
                    opened = previous = None  # first, so that the new reader can have the old one's memory
                    opened = (aim.edition, aim.hash), self._open_reader(aim.edition)
                previous = opened[1].read(frame.image, previous)
            except Refusal as refusal:
                self._fail(refusal.message, frame)
            except Exception as error:  # the match must go on by hand, whatever vision throws
                log.exception("A frame could not be read")
                previous = None
                self._fail(say("vision_failed", cause=repr(error)), frame)
            else:
                self._report("vision", None)
                self._unsure_at = frame.at if previous.status == "unsure" else None
                self._post(Sighting(frame.at, frame.image, previous, aim))

    def _fail(self, fault: Message, frame: Frame) -> None:
        self._report("vision", fault)
        self._unsure_at = frame.at
        self._stopped.wait(TRY_AGAIN)

    def _report(self, source: str, fault: Message | None) -> None:
        with self._changed:
            if self._faults.get(source) == fault:
                return
            if fault:
                if isinstance(said := fault.values.get("cause"), str):
                    log.warning("The %s failed: %s", source, said)
                self._faults[source], self._frames = fault, []
            else:
                del self._faults[source]
            self._motion.forget()
            self._post(CameraNews(next(iter(self._faults.values()), None)))
