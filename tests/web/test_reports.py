"""A report of a wrong reading: what its zip holds, and that it replays."""

import io
import json
import zipfile

import numpy as np
import pytest
from click.testing import CliRunner

from kibitz.cli import main
from kibitz.referee.reports import recent
from kibitz.referee.reports.archive import replay_report
from kibitz.rules.message import Refusal
from kibitz.simulator.reflection.stage import stage
from kibitz.simulator.table import practice_table
from kibitz.vision.photo import decode_photo
from kibitz.vision.reading import Reading, read_handheld
from tests.handheld import REFLECTION, card_photo, claim_photo
from tests.station import refusal, repacked, until


def contents(report):
    with zipfile.ZipFile(io.BytesIO(report)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_a_report_under_the_camera_replays_to_the_same_readings(station, phone, practice_edition, tmp_path):
    rig, card = practice_table("reflection").rig, REFLECTION.card(1)
    station.services.library.add(practice_edition("reflection").renamed("Gwendolyn's box"))
    station.camera.image = rig.frame(stage(REFLECTION, card))
    match = phone.start("reflection", names=("Gwendolyn", "Bartholomew"))
    until(lambda: phone.view["match"]["reportable"])
    station.wait(2)
    station.camera.image = rig.frame(stage(REFLECTION, card, {"orange": 3}))
    until(lambda: station.wait(0.05) or phone.view["match"]["sheet"]["rounds"])
    phone.do("correct", round=1, player="Gwendolyn", score=9)

    (path := tmp_path / "report.zip").write_bytes(phone.ok("GET", f"/matches/{match['id']}/report.zip"))
    assert not [name for name, data in contents(path.read_bytes()).items() if b"Gwendolyn" in data or b"Bartho" in data]
    result = json.loads(CliRunner().invoke(main, ["replay", "--json", str(path)]).stdout)
    assert result["readings"][-1]["read"]["tokens"] == {"orange": 3} and all(one["same"] for one in result["readings"])
    assert result["totals"] == {"Player 1": 9, "Player 2": 0}
    assert [(one["do"], one["score"]) for one in result["right"]["corrections"]] == [("correct", 9)]


def test_a_photo_that_was_refused_can_be_reported(station, phone, practice_edition):
    station.services.library.add(practice_edition("leaves"))
    match = phone.start("leaves", camera=False)
    assert refusal(phone.get(f"/matches/{match['id']}/report.zip")) == (409, "nothing_to_report")
    phone.do("stop", player=0)
    assert phone.post(f"/matches/{match['id']}/photo?round=1&player=0", data=claim_photo(1, None)).status_code == 409
    [reading] = replay_report(phone.ok("GET", f"/matches/{match['id']}/report.zip"))["readings"]
    assert reading["same"]


def test_mirror_is_reported_only_after_its_end(station, phone, practice_edition):
    station.services.library.add(practice_edition("mirror"))
    match = phone.start("mirror", options={})
    until(lambda: station.services.loop.recent.match == match["id"])
    assert not phone.view["match"]["reportable"]
    assert refusal(phone.get(f"/matches/{match['id']}/report.zip")) == (403, "secret_until_end")
    assert phone.do("resign", player=0)["match"]["reportable"]
    assert replay_report(phone.ok("GET", f"/matches/{match['id']}/report.zip"))["winners"] == ["Player 2"]
    assert refusal(station.stranger().get(f"/matches/{match['id']}/report.zip")) == (403, "not_admitted")


@pytest.fixture
def checked(station, phone, practice_edition):
    edition = station.services.library.add(practice_edition("reflection")).id
    return phone.ok("POST", f"/editions/{edition}/report.zip?note=On 4", data=card_photo(1, 3))


def test_a_quick_checks_report_shows_when_a_reading_has_changed(checked):
    result = replay_report(checked)
    assert result["right"]["note"] == "On 4" and [one["same"] for one in result["readings"]] == [True]
    other = repacked(checked, lambda name, data: card_photo(1, 4) if name.endswith(".jpg") else data)
    assert [one["same"] for one in replay_report(other)["readings"]] == [False]


def test_leaves_that_are_listed_another_way_round_are_the_same_reading(practice_edition):
    reader = practice_edition("leaves").reader
    right, wrong = (read_handheld(reader, decode_photo(claim_photo(1, built))) for built in (1, 2))
    upside_down = [" ".join(row.split()[::-1]) for row in right.findings()["pattern"][::-1]]
    assert right.agrees_with(right.findings() | {"pattern": upside_down})
    assert not right.agrees_with(wrong.findings()) and not right.agrees_with({})


def test_a_damaged_or_newer_report_is_refused_by_name(checked):
    damaged = {
        "not_a_report": checked[: len(checked) // 2],
        "about_file": repacked(checked, lambda name, data: None if name.endswith(".jpg") else data),
        "newer_format": repacked(checked, lambda name, data: b'{"version": 2}' if name == "report.json" else data),
    }
    for code, report in damaged.items():
        with pytest.raises(Refusal) as refused:
            replay_report(report)
        assert refused.value.message.code == code


def test_the_frames_held_are_bounded_and_those_that_decided_stay(monkeypatch):
    noise, aim = np.random.default_rng(0).integers(0, 256, (64, 64, 3), np.uint8), recent.Aim("match", "edition")
    frames, first = recent.RecentFrames(), recent.Seen(0, aim, noise, Reading(status="empty"))
    monkeypatch.setattr(recent, "MAX_KEPT_BYTES", 5 * len(recent.compressed(first).pixels))
    for t in range(100):
        frames.note(recent.Seen(t, aim, noise, first.reading))
        if t in (20, 71):
            frames.mark_decisive()
        if t % 5 == 4:
            held = [frame.t for frame in frames.of_match("match")]
    assert len(held) == 5 and min(held) >= 39 and {71, 99} <= set(held)
    assert frames.of_match("another") == []
