"""The one writer: an event and the time go in, a snapshot comes out. There is no clock and no thread inside."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

from kibitz.referee.camera.sighting import Sighting
from kibitz.referee.commands.dispatch import Dispatcher
from kibitz.referee.commands.order import Order
from kibitz.referee.effects import News
from kibitz.referee.events import CameraNews, CardFixed, Event, Knock, Photographed, Refiled, Stirred, Tick
from kibitz.referee.matches.seating import private_views
from kibitz.referee.panel.controls import Controls
from kibitz.referee.panel.lights import Display
from kibitz.referee.photos.open_photo import subject_of
from kibitz.referee.ports import CAMERA_STARTING, Edge
from kibitz.referee.snapshot import Announced, Question, Snapshot
from kibitz.referee.table import Table
from kibitz.referee.texts.names import named
from kibitz.rules.message import Message, Refusal, say
from kibitz.scorebook.book import NoSuchMatch

NEWS_KEPT = 8


def _cannot_shut_down() -> None:
    raise Refusal("cannot_shut_down")


class Referee:
    def __init__(
        self,
        table: Table,
        now: float,
        faults: Callable[[], Sequence[Message]] = tuple,
        shut_down: Callable[[], None] = _cannot_shut_down,
    ) -> None:
        self.table, self._faults = table, faults
        self._display = Display()
        self._controls = Controls(table, self._display, shut_down)
        self._dispatcher = Dispatcher(table)
        self._unread: deque[float] = deque()  # the times of frames whose readings are on their way
        self._news: deque[Announced] = deque(maxlen=NEWS_KEPT)
        self._refiled = 0
        self._advance(now)
        self.snapshot = self._snapshot(now)

    def step(self, event: Event, now: float) -> Message | None:
        """Returns the reason if what a phone sent is refused. A refused press is announced at the table."""
        self._advance(now)
        refused = None
        try:
            self._apply(event)
        except Refusal as refusal:
            refused = self._named(refusal.message)
            if not isinstance(event, Order | Knock | CardFixed | Photographed):
                self.table.news.append(News(refused, "ask"))
        self._advance(now)
        self._announce(now)
        self.snapshot = self._snapshot(now)
        return refused

    @property
    def awaits_reading(self) -> bool:
        """Whether a frame that has changed is still being read."""
        return bool(self._unread)

    def next_deadline(self) -> float:
        """When to be stepped at the latest; infinite when only an event can change anything."""
        return min(self.table.deadline, self._controls.deadline, self._display.deadline)

    def _advance(self, now: float) -> None:
        self.table.advance(now, self._unread[0] if self._unread else now)
        self._controls.advance(now)

    def _apply(self, event: Event) -> None:
        table = self.table
        match event:
            case Order():
                self._dispatcher.carry_out(event)
            case Edge():
                self._controls.edge(event)
            case Tick():
                self._controls.tick()
            case Knock():
                self._controls.admission.knock(event)
            case Stirred(at):
                if not table.camera_fault:
                    self._unread.append(at)
            case Sighting():
                self._saw(event)
            case Photographed():
                table.judge_photo(event)
            case CameraNews(fault):
                self._camera(fault)
            case CardFixed():
                table.fix_card(event)
            case Refiled(news):
                table.news += filter(None, [news])
                self._refile()

    def _saw(self, sighting: Sighting[Any]) -> None:
        while self._unread and self._unread[0] <= sighting.at:
            self._unread.popleft()
        if self.table.watch and sighting.aim == self.table.aim:
            self.table.watch.saw(sighting)

    def _camera(self, fault: Message | None) -> None:
        table, was = self.table, self.table.camera_fault
        table.camera_fault = fault
        self._unread.clear()
        if bool(fault) != bool(was):
            table.watch_afresh()
            starting = CAMERA_STARTING in (fault, was)
            if table.running and table.aim and not starting:
                table.news.append(News(say("camera_lost"), "ask") if fault else News(say("camera_back")))

    def _refile(self) -> None:
        table, match = self.table, self.table.match
        self._refiled += 1
        table.matches.beside.forget_all()
        if match is None:
            return
        try:
            stored = table.matches.book.match(match.record.id)
        except NoSuchMatch:
            table.clear()
            return
        if len(stored.entries) > len(match.record.entries):  # a backup has completed it
            table.take_up(table.matches.opened(stored))
        else:
            match.record = match.record.with_players(stored.setup.players)
        table.follow_edition()

    def _announce(self, now: float) -> None:
        news, self.table.news = self.table.news, []
        first = self._news[-1].number + 1 if self._news else 1
        for number, one in enumerate(news, first):
            self._news.append(Announced(number, first, self._named(one.message), one.signal, one.seat))
        players = self.table.match.record.setup.players if self.table.match else ()
        self._display.announce([one for one in news if not one.keeps_lights], players, now)

    def _named(self, message: Message) -> Message:
        return named(message, self.table.match.names if self.table.match else ())

    def _snapshot(self, now: float) -> Snapshot:
        table, match, prompt = self.table, self.table.match, self.table.prompt
        choices = {key: self._named(choice.label) for key, choice in prompt.choices.items()}
        showing = self._display.showing(now)
        return Snapshot(
            record=match.record if match else None,
            step=table.step,
            undo=next((done.seq for done in match.last_step()), None) if match else None,
            private=private_views(match) if match else {},
            live=table.watch.live() if table.watch else None,
            photo_subject=None if table.watch else subject_of(match),
            card=table.cards.shown(table.watch),
            waiting=self._named(prompt.message),
            needs_attention=bool(table.running and prompt.answers) or bool(choices),
            question=Question(prompt.id(table.step), choices, prompt.only, prompt.picture) if choices else None,
            news=tuple(self._news),
            lights=self._controls.lights() if showing is None else showing,
            chosen=table.chosen,
            joined=tuple(sorted(table.form.joined)),
            form=table.form.as_json() if table.chosen else None,
            goal=match.goal if match else None,
            secret=table.secret,
            has_camera=table.has_camera,
            lacks=table.lacks,
            camera_fault=table.camera_fault,
            faults=(*self._faults(), *filter(None, [table.trouble])),
            knocking=self._controls.admission.knocking,
            refiled=self._refiled + self._dispatcher.refiled,
            pad_changes=table.matches.beside.changes,
        )
