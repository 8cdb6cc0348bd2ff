"""Whatever is sent, the answer is strict JSON with a reason, never an error of the server's, and the table goes on."""

import io
import json
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kibitz.rules import GAMES
from tests.mutations import mutated
from tests.station import CARD, MIRROR_START, OPTIONS, SCRIPTS, Station, repacked
from tests.web.routes import requests_of

FURTHER = [
    {"do": "choose", "game": "pad"},
    {"do": "name", "player": 0, "name": "Cy", "person": None},
    {"do": "sit", "player": 1},
    {"do": "resign", "player": 0},
    {"do": "undo", "entry": 1, "player": 0, "id": "x", "step": 0},
    {"do": "answer", "choice": "no", "question": None},
    {"do": "correct", "round": 1, "player": 0, "axis": 1, "side": "left", "score": 3},
    {"do": "card", "card": CARD},
    {"do": "overrule", "claim": 1},
    {"do": "hint", "whole": True},
    {"do": "seals", "player": 0, "seals": {"a1": "red", "b1": "blue", "c1": "blue"}},
    {"do": "note", "player": 0, "piece": "a4", "seals": ["red"], "text": "hm"},
    {"do": "position", "rows": MIRROR_START, "player": 1},
    {"do": "settle", "captured": False},
]


@pytest.fixture(autouse=True)
def no_rate_limit(monkeypatch):
    monkeypatch.setattr("kibitz.web.limits.RateLimit.spend", lambda *_: None)


def assert_sound(response):
    assert response.status_code < 500 or response.json["error"]["code"] == "no_picture", response.json
    if response.is_json:
        json.loads(response.data, parse_constant=pytest.fail)


def assert_still_works(phone):
    for path in ("/view", "/matches", "/export.csv", "/export.json"):
        assert_sound(phone.get(path))
    assert phone.view["faults"] == []


@pytest.mark.parametrize("game", SCRIPTS)
def test_commands(station, phone, game):
    start = {"do": "start", "game": game, "players": [{"name": "Ann", "button": 2}, {}], "options": OPTIONS[game]}
    script = [start, {"do": "sit", "player": 0}, *SCRIPTS[game]]

    @settings(max_examples=25)
    @given(st.integers(0, len(script)), st.data())
    def play(length, data):
        phone.send("abandon")
        for command in script[:length]:
            phone.do(**command)
        for command in [*script[length : length + 1], *data.draw(st.lists(st.sampled_from(FURTHER), max_size=3))]:
            assert_sound(phone.post("/commands", data=json.dumps(data.draw(mutated(command) | st.just(command)))))
        for command in script[length + 1 :]:
            assert_sound(phone.post("/commands", json=command))

    play()
    assert_still_works(phone)


def test_every_route(station, phone):
    match = phone.play("pad")
    given_ids = {"match": [match["id"], "%00"], "person": [match["players"][0]["person"], "é"], "seq": [1, 10**30]}
    requests = [one for one in requests_of(station.app, **given_ids) if one[1] not in ("/events", "/kit.pdf")]
    sound = {"invite": "x", "name": "Cy", "game": "leaves", "photo": "data:,", "end_evening": False}

    @settings(max_examples=300)
    @given(st.sampled_from(requests), mutated(sound).map(json.dumps) | st.binary(max_size=20), st.text(max_size=30))
    def ask(request, body, query):
        query = {"before": query, "language": query} if query else {}
        assert_sound(phone.ask(request[0], request[2], data=body, query_string=query))

    ask()
    assert_still_works(phone)


@pytest.mark.parametrize("game", GAMES)
def test_proposals(phone, practice_edition, game):
    lesson = json.loads(practice_edition(game).encoded())["lessons"][0]

    @settings(max_examples=5)
    @given(mutated({key: value for key, value in lesson.items() if "photo" not in key}))
    def propose(known):
        document = known | {"game": game, "photo": lesson["photo"]} if isinstance(known, dict) else known
        assert_sound(phone.post("/teaching/proposal", data=json.dumps(document)))

    propose()


def test_backups(photographed, phone, tmp_path_factory):
    for game in SCRIPTS:
        phone.play(game)
    saved = phone.ok("GET", "/backup.zip")
    archive = zipfile.ZipFile(io.BytesIO(saved))
    documents = {name: json.loads(archive.read(name)) for name in archive.namelist() if name.endswith(".json")}

    @st.composite
    def backups(draw):
        if draw(st.integers(0, 3)) == 0:
            place = draw(st.integers(0, 60) | st.integers(len(saved) - 3000, len(saved) - 1))
            return saved[:place] + draw(st.binary(min_size=1, max_size=1)) + saved[place + 1 :]
        spoilt = draw(st.sampled_from(sorted(documents, key=lambda name: archive.getinfo(name).header_offset)))
        content = json.dumps(draw(mutated(documents[spoilt])))
        return repacked(saved, lambda name, old: content if name == spoilt else None if "photos/" in name else old)

    @settings(max_examples=30)
    @given(backups())
    def restore(data):
        other = (station := Station(tmp_path_factory.mktemp("restored"))).phone()
        try:
            assert_sound(other.post("/restore", data=data))
            for match in other.ok("GET", "/matches")["matches"]:
                for path in ("", "/recording.json"):
                    assert_sound(other.get(f"/matches/{match['id']}{path}"))
                assert_sound(other.send("name", match=match["id"], player=0, name="Cy"))
            assert_still_works(other)
        finally:
            station.close()

    restore()
