"""The demo's table: whichever match the referee runs, simulated players play it, and a visitor can take a seat."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from random import Random
from typing import Any

from kibitz.referee.ports import CAMERA_STARTING, CameraFault, Frame
from kibitz.referee.snapshot import Snapshot
from kibitz.referee.virtual import VirtualTable
from kibitz.rules import GAMES
from kibitz.rules.match import Seat
from kibitz.rules.message import Json, Message, Refusal
from kibitz.simulator.demo_box import Spread, box_gestures, boxed_table
from kibitz.simulator.players import Buttons, Gesture, Players, Script
from kibitz.simulator.simulation import simulation_of
from kibitz.simulator.table import SimulatedTable, practice_table
from kibitz.vision.photo import Image

FRAME_S = 0.125
STALLED_S = 60.0  # with nothing new on the sheet; simulated players never think half as long
ANSWER_AFTER_S = 4.0  # long enough for whoever watches the page to read the question
STRAIGHTEN_AFTER_S = 10.0  # longer than any player thinks about a side or a guess
WONDER_AFTER_S = 25.0  # the same where the referee has no complaint: longer than building a layout takes
HANDICAP = 2.5  # how many times longer simulated players think when they race a visitor
NAMES = ("Fox", "Owl", "Hare")


def start_command(game: str) -> Json:
    names = NAMES[:2] if game == "mirror" else NAMES
    return {"do": "start", "game": game, "players": [{"name": name} for name in names]}


class Demo:
    """Its time goes on by one frame at each call of `next_frame`, so that a slow machine misses nothing."""

    def __init__(
        self, game: str, buttons: Buttons, seed: int | None = None, table: SimulatedTable | None = None
    ) -> None:
        """Without a seed every match is another. Without a table it is played with the practice kit."""
        self._table, self._buttons, self._seed = table or practice_table(game), buttons, seed
        self._spread: Spread | None = None  # cards that the visitor has laid out between matches
        self._helping: Script | None = None  # an answer to the referee, for which the hand at work pauses
        self._awaited: tuple[Message | None, float] = (None, 0.0)  # what the referee wants, and since when
        self._lock = threading.Lock()
        self._now = self._wake = 0.0
        self.players: Players[Any] | None = None
        self._script: Script | None = None  # one hand at a time
        self._acting: Seat | None = None  # whose it is
        self._plans: dict[Seat, tuple[str, float]] = {}  # a gesture, and when it is due
        self._visitor: Seat | None = None
        self._look: object = None
        self._frame: Image | None = None

    def view(self) -> Json:
        with self._lock:
            offered = {} if self._visitor is None or self._visitor in self._plans else self._gestures(self._visitor)
            gestures = [{"id": key, "label": gesture.label.as_json()} for key, gesture in offered.items()]
            box = [{"id": key, "label": label.as_json()} for key, (label, _) in self._box_gestures().items()]
            return {"seat": self._visitor, "gestures": gestures, "box": box}

    def sit(self, seat: Seat | None) -> None:
        """With None, a simulated player takes the visitor's seat back."""
        with self._lock:
            if seat is not None and (self.players is None or seat not in self.players.playing):
                raise Refusal("demo_no_such_seat")
            self._visitor, self._plans = seat, {other: plan for other, plan in self._plans.items() if other != seat}

    def act(self, gesture: str) -> None:
        with self._lock:
            if gesture in self._box_gestures():
                _, self._spread = self._box_gestures()[gesture]
            elif self._visitor is not None and gesture in self._gestures(self._visitor):
                self._plans[self._visitor] = (gesture, 0.0)
            else:
                raise Refusal("demo_gesture_gone")

    def press(self, button: str, down: bool) -> None:
        self._buttons.drive(button, down)

    def next_frame(self, snapshot: Snapshot) -> Image:
        """The same array again for as long as nothing changes."""
        with self._lock:
            self._now += FRAME_S
            self._follow(snapshot)
            self._play()
            table, players, spread = self._table, self.players, self._spread
            look = (table.game, players, players and players.changes, spread)
            if self._frame is not None and look == self._look:
                return self._frame
            things = players.things() if players else simulation_of(table.game).on_show(table.design)
        self._look, self._frame = (
            look,
            spread.frame() if spread else table.rig.frame(things, round(self._now / FRAME_S)),
        )
        return self._frame

    def _follow(self, snapshot: Snapshot) -> None:
        record = snapshot.record if snapshot.chosen is None else None
        if self.players and record and record.id == self.players.record.id:
            self.players.snapshot = snapshot
            return
        game = record.setup.game if record else snapshot.chosen
        if game in GAMES and game != self._table.game:
            self._table = boxed_table(game)
        for script in filter(None, (self._script, self._helping)):
            script.close()
        self.players, self._script, self._helping, self._plans = None, None, None, {}
        if record and record.setup.edition:
            self._spread = None
            rng = Random(record.id if self._seed is None else f"{self._seed} {self._now}")
            self.players = simulation_of(record.setup.game).players(self._table.design, snapshot, self._buttons, rng)
            if self._visitor not in self.players.playing:
                self._visitor = None

    def _gestures(self, seat: Seat) -> dict[str, Gesture]:
        if self.players is None or self.players.record.standing.over or seat not in self.players.playing:
            return {}
        return {} if self._script and seat == self._acting else self.players.gestures(seat)

    def _box_gestures(self) -> dict[str, tuple[Message, Spread | None]]:
        is_playing = self.players is not None and not self.players.record.standing.over
        return {} if is_playing else box_gestures(self._spread)

    def _play(self) -> None:
        if self.players and self._helping is None:
            self._helping = self._help(self.players)
        if self._helping:
            self._helping = self._go_on(self._helping)
            return
        if self.players and self._script is None:
            self._begin_next_gesture(self.players)
        if self._script:
            self._script = self._go_on(self._script)

    def _go_on(self, script: Script) -> Script | None:
        """None once the script has ended."""
        if self._now < self._wake:
            return script
        wait = next(script, None)
        self._wake = self._now + (wait or 0)
        return None if wait is None else script

    def _help(self, players: Players[Any]) -> Script | None:
        """A visitor who plays has the page, and sees to the referee alone."""
        snapshot = players.snapshot
        wanted = snapshot.waiting if self._visitor is None and not players.record.standing.over else None
        if wanted != self._awaited[0]:
            self._awaited = wanted, self._now
        waited, hands_are_free = self._now - self._awaited[1], self._script is None or players.awaiting_referee
        if wanted is None or not hands_are_free or waited < ANSWER_AFTER_S:
            return None
        patience = STRAIGHTEN_AFTER_S if snapshot.needs_attention else WONDER_AFTER_S
        script = players.answer() or (players.straighten() if waited >= patience else None)
        if script:
            self._awaited = wanted, self._now
        return script

    def _begin_next_gesture(self, players: Players[Any]) -> None:
        offered = {seat: self._gestures(seat) for seat in players.playing}
        self._plans = {seat: plan for seat, plan in self._plans.items() if plan[0] in offered.get(seat, ())}
        for seat, gestures in offered.items():
            if gestures and seat != self._visitor and seat not in self._plans:
                plan = players.plan(seat, list(gestures))
                handicap = HANDICAP if self._visitor is not None and offered.get(self._visitor) else 1
                self._plans[seat] = (plan.gesture, self._now + handicap * plan.after)
        if due := [seat for seat, (_, at) in self._plans.items() if at <= self._now]:
            self._acting = min(due, key=lambda seat: self._plans[seat][1])
            self._script = offered[self._acting][self._plans.pop(self._acting)[0]].script()


class DemoCamera:
    """It has to exist before the referee whom its players listen to, so it is connected afterwards."""

    def __init__(self, demo: Demo) -> None:
        self._demo = demo
        self._snapshot: Callable[[], Snapshot] | None = None

    def connect(self, snapshot: Callable[[], Snapshot]) -> None:
        self._snapshot = snapshot

    def capture(self) -> Frame:
        time.sleep(FRAME_S)
        if self._snapshot is None:
            raise CameraFault(CAMERA_STARTING)
        return Frame(self._demo.next_frame(self._snapshot()), time.monotonic())

    def close(self) -> None:
        """There is no device to let go of."""


class VirtualDemo:
    """The demo with no waiting. Only frames that differ are read, as at a live table."""

    def __init__(self, demo: Demo, table: VirtualTable) -> None:
        self.demo, self.table = demo, table
        self.frame: Image | None = None

    def play_until(self, done: Callable[[], object]) -> None:
        table = self.table
        record, changed_at = table.snapshot.record, table.now
        while not done():
            table.advance(table.now + FRAME_S)
            if (frame := self.demo.next_frame(table.snapshot)) is not self.frame:
                self.frame = frame
                table.frame(frame)
            if table.snapshot.record is not record:
                record, changed_at = table.snapshot.record, table.now
            elif table.now - changed_at > STALLED_S:
                raise Refusal("demo_stalled", cause=table.snapshot.waiting.as_json())

    def play_to_the_end(self) -> None:
        self.play_until(lambda: self.table.referee.table.running is None)
