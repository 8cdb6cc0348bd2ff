"""The live threads, with a camera and a reader that the test holds in its hand."""

import queue
import threading
from types import SimpleNamespace

import numpy as np
import pytest

from kibitz.referee.camera import feed
from kibitz.referee.camera.feed import BUFFERED, CameraFeed
from kibitz.referee.camera.motion import Motion
from kibitz.referee.camera.watch import Watch
from kibitz.referee.commands.order import parse_order
from kibitz.referee.effects import nothing
from kibitz.referee.events import Refiled, Tick
from kibitz.referee.games.leaves.game import LeavesGame
from kibitz.referee.loop import Loop
from kibitz.referee.panel.presenter import Presenter
from kibitz.referee.ports import CameraFault, Edge, Frame
from kibitz.referee.virtual import VirtualTable
from kibitz.rules.message import Refusal, say
from kibitz.vision.reading import Reading
from tests.station import Clock, until


class Rig:
    """A camera, a reader and a watch that notes the grey of each frame it is given."""

    def __init__(self):
        self.clock, self.frames, self.may_read, self.seen = Clock(), queue.Queue(), threading.Event(), []
        self.reading, self.failure, self.turns = threading.Event(), None, 0
        self.may_read.set()

    def show(self, grey):
        self.clock.now += 0.1
        self.frames.put(frame := Frame(np.full((60, 80, 3), grey, np.uint8), self.clock()))
        until(lambda: self.loop.feed.latest is frame.image)

    def capture(self):
        if isinstance(frame := self.frames.get(), Exception):
            raise frame
        return frame

    def close(self):
        pass

    def read(self, frame, previous):
        self.reading.set()
        self.may_read.wait()
        if self.failure:
            raise self.failure
        return Reading(status="ok")

    def alive(self):
        self.turns += 1

    def told(self):
        return [news.message.code for news in self.loop.snapshot.news]


@pytest.fixture
def rig(monkeypatch):
    rig = Rig()

    class Noting(Watch):
        def _note(self, sighting):
            rig.seen.append(int(sighting.frame[0, 0, 0]))

        def _look(self, sighting):
            return nothing(None)

    monkeypatch.setattr(LeavesGame, "watch", lambda _, match, facts: Noting(match, facts))
    monkeypatch.setattr(LeavesGame, "seated", lambda _, players, facts: tuple(players))
    monkeypatch.setattr(feed, "TRY_AGAIN", 0)
    edition = SimpleNamespace(
        game="leaves",
        name="Test",
        reader=SimpleNamespace(facts=lambda: {"kinds": {}, "middle": (0.5, 0.5), "square": True}),
    )
    rig.referee = VirtualTable(edition).referee
    rig.loop = loop = Loop(rig.referee, Presenter(None), rig.clock, rig.alive)
    loop.feed = CameraFeed(rig, lambda _: rig, loop.post)
    loop.start()
    loop.submit(parse_order({"do": "start", "game": "leaves", "players": [{}, {}, {}]}, rig.clock()))
    yield rig
    rig.may_read.set()
    loop.feed._stopped.set()
    rig.frames.put(CameraFault(say("camera_none_found")))
    loop.stop()


def test_stuck_vision_neither_delays_nor_reorders_presses(rig):
    rig.may_read.clear()
    rig.show(0)
    rig.reading.wait()
    for button, after in (("seat3", 0.012), ("seat2", 0), ("seat1", 0.024)):
        rig.loop.post(Edge(button, True, rig.clock() + after))
    rig.loop.submit(Tick())
    assert (rig.loop.snapshot.record.standing.sheet["queue"], rig.seen) == ((1, 2, 0), [])


def test_behind_slow_vision_few_frames_wait_in_order_and_the_last_is_among_them(rig):
    rig.may_read.clear()
    rig.show(0)
    rig.reading.wait()
    first_unread = rig.clock()
    for grey in (*range(20, 260, 20), 240):
        rig.show(grey)
    rig.loop.submit(Tick())
    assert rig.referee.table.watch.seen_until == first_unread
    rig.may_read.set()
    until(lambda: 240 in rig.seen)
    assert len(rig.seen) == 1 + BUFFERED and rig.seen == sorted(rig.seen)
    until(lambda: rig.referee.table.watch.seen_until == rig.clock())


def test_a_new_version_of_the_edition_loses_no_frame_and_has_the_table_read_again(rig):
    rig.may_read.clear()
    rig.show(0)
    rig.reading.wait()
    rig.show(100)
    until(lambda: rig.loop.feed._frames)
    table, watch = rig.referee.table, rig.referee.table.watch
    table.matches.edition_store.editions = (
        table.matches.edition_store.editions[0].model_copy(update={"hash": "1" * 64}),
    )
    rig.loop.submit(Refiled())
    rig.show(100)
    rig.may_read.set()
    assert until(lambda: len(rig.seen) == 3) and rig.seen == [0, 100, 100] and table.watch is watch


def test_a_still_table_is_read_once(rig):
    for grey in (100, 101, 99, 100, 200):
        rig.show(grey)
    assert until(lambda: 200 in rig.seen) and rig.seen == [100, 200]


def test_a_token_is_motion_and_noise_is_not():
    rng, motion = np.random.default_rng(0), Motion()
    frames = [np.clip(rng.normal(100, 6, (1232, 1640, 1)), 0, 255).astype(np.uint8).repeat(3, 2) for _ in range(3)]
    frames[2][600:624, 800:824] = (40, 100, 140)
    assert [motion.changed(frame) for frame in frames] == [True, False, True]


@pytest.mark.parametrize("fault", [CameraFault(say("camera_none_found")), OSError("a driver's own")])
def test_a_lost_camera_is_announced_play_goes_on_and_it_is_taken_back(rig, fault):
    rig.show(50)
    until(lambda: rig.seen)
    rig.frames.put(fault)
    until(lambda: "camera_lost" in rig.told())
    rig.clock.now += 5
    rig.loop.post(Edge("seat1", True, rig.clock()))
    rig.loop.submit(parse_order({"do": "judge", "correct": True}, rig.clock()))
    rig.clock.now += 5
    rig.loop.submit(Tick())
    assert (rig.loop.snapshot.record.standing.totals, rig.loop.snapshot.lights["yellow"]) == ((1, 0, 0), "slow")
    rig.show(50)
    until(lambda: rig.seen == [50, 50] and "camera_back" in rig.told())


def test_a_reader_that_throws_is_reported_and_tried_again(rig):
    rig.failure = ZeroDivisionError()
    rig.show(50)
    assert until(lambda: rig.loop.snapshot.camera_fault).code == "vision_failed"
    rig.failure = None
    rig.show(150)
    until(lambda: rig.seen == [150] and rig.loop.snapshot.camera_fault is None)


def test_an_error_of_the_referees_is_reported_and_the_match_goes_on(rig, monkeypatch):
    stop = parse_order({"do": "stop", "player": 0}, rig.clock())
    with monkeypatch.context() as patch, pytest.raises(Refusal, match="referee_failed"):
        patch.setattr(LeavesGame, "announce", lambda *_: 1 / 0)
        rig.loop.submit(stop)
    turns = rig.turns
    rig.loop.submit(stop)
    snapshot = rig.loop.snapshot
    assert ([fault.code for fault in snapshot.faults], len(snapshot.record.entries)) == (["referee_failed"], 1)
    until(lambda: rig.turns > turns)
