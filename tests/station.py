"""A whole running table for tests: the real store, referee and app, with mock pins, a still camera and a set clock."""

import io
import time
import zipfile
from contextlib import ExitStack
from dataclasses import replace

import numpy as np
import pytest

from kibitz.cli.wiring import Devices, open_services
from kibitz.device.panel import open_panel
from kibitz.device.settings import Settings
from kibitz.referee.events import Tick
from kibitz.referee.matches.match import Match
from kibitz.referee.ports import CameraFault, Frame
from kibitz.web.app import API, create_app

MIRROR_START = ["mmm.", "....", "....", "MMM."]
OPTIONS = {"reflection": {"rounds": 2}, "leaves": {"target": 2}, "mirror": {"start": MIRROR_START}, "pad": {}}
CARD = {
    "height": 1.0,
    "axes": [{"number": 1, "start": [0.5, 0], "end": [0.5, 1]}, {"number": 2, "start": [1, 0.5], "end": [0, 0.5]}],
    "spheres": [
        {"colour": "red", "centre": [0.2, 0.2], "radius": 0.05},
        {"colour": "yellow", "centre": [0.8, 0.8], "radius": 0.05},
    ],
}
# A whole match of each game, with an undo in it, which the second seat wins.
SCRIPTS = {
    "reflection": [
        {"do": "card", "card": CARD},
        {"do": "place", "player": 1, "axis": 2},
        {"do": "place", "player": 0, "axis": 1},
        {"do": "side", "player": 1, "side": "left"},
        {"do": "undo"},
        {"do": "side", "player": 1, "side": "right"},
        {"do": "side", "player": 0, "side": "left"},
        {"do": "count", "player": 0, "front": {"green": 1}},
        {"do": "count", "player": 1, "front": {"red": 3, "blue": 1}, "cut": {"green": 1}},
    ],
    "leaves": [
        {"do": "stop", "player": 0},
        {"do": "stop", "player": 1},
        {"do": "judge", "correct": True},
        {"do": "undo"},
        {"do": "judge", "correct": False},
        {"do": "skip"},
        {"do": "stop", "player": 1},
        {"do": "answer", "choice": "yes"},
    ],
    "mirror": [
        {"do": "move", "from": "c1", "to": "c2"},
        {"do": "undo"},
        {"do": "move", "from": "a1", "to": "a2"},
        {"do": "move", "from": "a4", "to": "a3"},
        {"do": "move", "from": "b1", "to": "b2"},
        {"do": "guess", "seal": "red"},
        {"do": "move", "from": "a3", "to": "b2"},
        {"do": "show", "seal": "red"},
    ],
    "pad": [
        {"do": "score", "player": 0, "round": 1, "score": 30},
        {"do": "undo"},
        {"do": "score", "player": 0, "round": 1, "score": -3},
        {"do": "score", "player": 1, "round": 1, "score": 4},
        {"do": "finish"},
    ],
}


def until(condition, seconds=20):
    """For what another thread does. The limit only keeps a broken test from hanging."""
    end = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < end, "it did not happen"
        time.sleep(0.005)
    return result


def refusal(response):
    return response.status_code, response.json["error"]["code"]


def repacked(backup, change):
    """The zip with `change(name, content)` applied to each member; None drops it."""
    with zipfile.ZipFile(io.BytesIO(backup)) as old, zipfile.ZipFile(file := io.BytesIO(), "w") as new:
        for name in old.namelist():
            if (content := change(name, old.read(name))) is not None:
                new.writestr(name, content)
    return file.getvalue()


class Clock:
    def __init__(self, now=1000.0):
        self.now = now

    def __call__(self):
        return self.now


class StillCamera:
    def __init__(self, clock):
        self.clock, self.image, self.fault = clock, np.full((120, 160, 3), 90, np.uint8), None

    def capture(self):
        time.sleep(0.01)
        if self.fault:
            raise CameraFault(self.fault)
        return Frame(self.image, self.clock())

    def close(self):
        pass


class Phone:
    """Keeps its cookie when the station restarts."""

    def __init__(self, station):
        self.station, self.client, self.headers = station, station.app.test_client(), {}

    def ask(self, method, path, **options):
        self.client.application = self.station.app
        headers = self.headers | options.pop("headers", {})
        return self.client.open(API + path, method=method, headers=headers, **options)

    def get(self, path, **options):
        return self.ask("GET", path, **options)

    def post(self, path, **options):
        return self.ask("POST", path, **options)

    def ok(self, method, path, **options):
        response = self.ask(method, path, **options)
        assert response.status_code == 200, response.json
        return response.json if response.is_json else response.data

    @property
    def view(self):
        return self.ok("GET", "/view")

    def send(self, do, **fields):
        return self.post("/commands", json={"do": do, **fields})

    def do(self, do, **fields):
        return self.ok("POST", "/commands", json={"do": do, **fields})

    def start(self, game, names=("Ann", "Bo"), **fields):
        players = [{"name": name} for name in names]
        return self.do("start", **{"game": game, "players": players, "options": OPTIONS[game]} | fields)["match"]

    def play(self, game, names=("Ann", "Bo"), **fields):
        self.start(game, names, **{"camera": False} | fields)
        for command in SCRIPTS[game]:
            self.station.clock.now += 10
            match = self.do(**command)["match"]
        return match


class Station:
    def __init__(self, folder, settings=None):
        self.folder, self.settings, self.clock = folder, settings or Settings(), Clock()
        self.camera, self.address = StillCamera(self.clock), "http://192.0.2.7:8080/"
        self.open()

    def open(self):
        self._stack = ExitStack()
        self.panel = open_panel(self.settings, mock=True, clock=self.clock)
        devices = Devices(self.camera, self.panel)
        self.services = self._stack.enter_context(
            open_services(self.folder, self.settings, lambda: devices, clock=self.clock)
        )
        self.app = create_app(replace(self.services, address=lambda: self.address))
        until(lambda: self.services.loop.feed.latest is not None)
        self.wait(0)  # for the referee's thread to publish what it has to say at the start

    def close(self):
        self._stack.close()

    def restart(self):
        self.close()
        self.open()

    def stranger(self):
        return Phone(self)

    def phone(self):
        (phone := Phone(self)).ok("POST", "/admission", json={"invite": self.services.admissions.invite})
        return phone

    def wait(self, seconds):
        self.clock.now += seconds
        self.services.loop.submit(Tick())

    def press(self, button, seconds=0.1):
        self.panel.drive(button, True)
        self.wait(seconds)
        self.panel.drive(button, False)
        self.wait(1)


@pytest.fixture
def stations(tmp_path):
    opened = []

    def another(**options):
        opened.append(Station(tmp_path / f"data-{len(opened)}", **options))
        return opened[-1]

    yield another
    for one in opened:
        one.close()


@pytest.fixture
def station(stations):
    return stations()


@pytest.fixture
def phone(station):
    return station.phone()


@pytest.fixture
def photographed(monkeypatch):
    """Every entry gets a photo, as a verdict of the camera's does."""
    do, picture = Match.do, np.random.default_rng(0).integers(0, 256, (96, 128, 3), np.uint8)
    monkeypatch.setattr(Match, "do", lambda match, action, *_: do(match, action, picture=lambda: picture))
