"""What version 2 of the scorebook's formats wrote still opens whole. The samples are never changed."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from kibitz.referee.replay import replay_file
from tests.compatibility.test_formats import assert_holds
from tests.station import Station
from tests.web.test_statistics import play

SAMPLES = Path(__file__).with_name("version-2")
EXPECTED = json.loads((SAMPLES / "expected.json").read_text())


def assert_whole(phone):
    for kind, expected in ((kind, EXPECTED[kind]) for kind in ("matches", "people", "titles")):
        assert_holds([phone.ok("GET", f"/{kind}/{one['id']}") for one in phone.ok("GET", f"/{kind}")[kind]], expected)


@pytest.mark.parametrize("left_out", ["spares", "scorebook.sqlite"])
def test_the_database_opens_and_so_do_the_spares_and_both_open_matches_go_on(tmp_path, left_out):
    shutil.copytree(SAMPLES / "data", tmp_path / "data", ignore=shutil.ignore_patterns(left_out))
    with closing(Station(tmp_path / "data")) as station:
        assert_whole(phone := station.phone())
        assert phone.do("judge", correct=True)["match"]["totals"] == [0, 1]
        phone.do("score", match=(pad := EXPECTED["matches"][0]["id"]), player=1, round=1, score=3)
        assert phone.ok("GET", f"/matches/{pad}")["totals"] == [2.5, 3]


def test_the_backup_is_restored(tmp_path):
    with closing(Station(tmp_path)) as station:
        station.phone().ok("POST", "/restore", data=(SAMPLES / "backup.zip").read_bytes())
        assert_whole(station.phone())


def test_the_recording_replays_as_it_did():
    assert_holds(replay_file(SAMPLES / "recording-pad.json", None), EXPECTED["result"])


def test_a_recording_has_version_2_only_if_it_needs_it(tmp_path):
    with closing(Station(tmp_path)) as station:
        phone, scores = station.phone(), {"Ann": 1, "Bo": 2}
        old = [play(phone, "Azul", scores, highest_wins=False), phone.play("leaves")["id"]]
        new = [
            play(phone, "Azul", scores, winners=[]),
            play(phone, "Azul", scores, note="cake"),
            play(phone, "Azul", scores, cooperative=True),
            play(phone, "Azul" * 11, scores),
            play(phone, "Azul", scores | {"Cy": 0.5}),
            play(phone, "Azul", scores | {"Cy": None}, skip_blank=True),
            play(phone, "Azul", dict.fromkeys("ABCDEFGHI", 1)),
        ]
        versions = [phone.ok("GET", f"/matches/{match}/recording.json")["version"] for match in old + new]
    assert versions == [1] * len(old) + [2] * len(new)
