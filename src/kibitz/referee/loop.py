"""The live table: one thread steps the referee from one queue, on the real clock."""

from __future__ import annotations

import logging
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future

from kibitz.referee.camera.feed import CameraFeed
from kibitz.referee.camera.sighting import Sighting
from kibitz.referee.events import Event, Photographed, Tick
from kibitz.referee.panel.presenter import Presenter
from kibitz.referee.ports import Clock
from kibitz.referee.referee import Referee
from kibitz.referee.reports.recent import RecentFrames, Seen
from kibitz.referee.snapshot import Snapshot
from kibitz.referee.texts.report import reading_report
from kibitz.rules.message import Message, Refusal, say

HEARTBEAT = 1.0  # seconds: the loop turns at least this often, which feeds the watchdog
ANSWER_WITHIN = 15.0  # seconds

log = logging.getLogger(__name__)


class Loop:
    def __init__(self, referee: Referee, presenter: Presenter, clock: Clock, alive: Callable[[], None]) -> None:
        self._referee, self._presenter, self.clock, self._alive = referee, presenter, clock, alive
        self._events: queue.SimpleQueue[tuple[Event, Future[Message | None] | None] | None] = queue.SimpleQueue()
        self._published = threading.Condition()
        self._thread = threading.Thread(target=self._run, name="referee", daemon=True)
        self.snapshot = referee.snapshot
        self.feed: CameraFeed | None = None
        self.recent = RecentFrames()
        self.stopped = False

    @property
    def awaits_reading(self) -> bool:
        return self._referee.awaits_reading

    def start(self) -> None:
        self.post(Tick())
        self._thread.start()
        self.recent.start()
        if self.feed:
            self.feed.start()

    def stop(self) -> None:
        self._events.put(None)
        self._thread.join()
        self.recent.stop()
        with self._published:
            self.stopped = True
            self._published.notify_all()
        if self.feed:
            self.feed.stop()

    def post(self, event: Event) -> None:
        self._events.put((event, None))

    def submit(self, event: Event) -> None:
        """Returns once the event has been applied and committed, or raises its refusal."""
        answer: Future[Message | None] = Future()
        self._events.put((event, answer))
        try:
            refused = answer.result(ANSWER_WITHIN)
        except TimeoutError as error:
            raise Refusal("referee_busy") from error
        if refused:
            raise Refusal(refused.code, **refused.values)

    def after(self, known: Snapshot | None, timeout: float) -> Snapshot:
        """The next snapshot, or the present one when the time is up."""
        with self._published:
            self._published.wait_for(lambda: self.snapshot is not known or self.stopped, timeout)
            return self.snapshot

    def _run(self) -> None:
        while True:
            self._alive()
            try:
                item = self._events.get(timeout=min(HEARTBEAT, max(0, self._referee.next_deadline() - self.clock())))
            except queue.Empty:
                item = (Tick(), None)
            if item is None:
                return
            event, answer = item
            try:
                refused = self._step(event)
            except Exception as error:  # one bad event must not end the evening; the log holds what was committed
                log.exception("The referee failed on a %s", type(event).__name__)
                refused = say("referee_failed", cause=type(error).__name__)
                self._referee.table.trouble, self._referee.table.watch = refused, None
            if answer:
                answer.set_result(refused)

    def _keep_for_report(self, event: Event) -> None:
        table, before = self._referee.table, self.snapshot.record
        # While the next game is being set up, the camera may see its secrets.
        if (match := table.match) is None or table.chosen:
            return
        if isinstance(event, Sighting) and event.aim and event.aim == table.aim:
            self.recent.note(Seen(match.time_at(event.at), event.aim, event.frame, event.reading))
        elif isinstance(event, Photographed) and event.aim.match == match.record.id:
            self.recent.keep(Seen(match.t, event.aim, event.jpeg, reading_report(event.reading), handheld=True))
        if before and before.id == match.record.id and len(match.record.entries) > len(before.entries):
            self.recent.mark_decisive()

    def _step(self, event: Event) -> Message | None:
        referee = self._referee
        refused = referee.step(event, self.clock())
        self._presenter.present(referee.snapshot)
        self._keep_for_report(event)
        table = referee.table
        urgent = table.watch.urgent if table.watch else None
        if self.feed:
            self.feed.aim(table.aim)
            if urgent is not None:
                self.feed.skip_to(urgent)
        if referee.snapshot != self.snapshot:
            with self._published:
                self.snapshot = referee.snapshot
                # Pages would compete with a verdict that is on its way. If it takes long, they look by themselves.
                if urgent is None:
                    self._published.notify_all()
        return refused
