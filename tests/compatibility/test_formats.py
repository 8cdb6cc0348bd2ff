"""What version 1 of each format wrote still opens whole. The samples are never changed: a new version adds its own."""

import json
import shutil
import tomllib
from contextlib import closing
from pathlib import Path

import pytest

from kibitz.device.settings import load_settings
from kibitz.referee.replay import replay_file
from kibitz.referee.texts.report import reading_report
from kibitz.rules.message import Refusal
from kibitz.scorebook.edition_store import EditionStore
from kibitz.vision.edition import decode_edition
from kibitz.web.admissions import Admissions
from tests.station import Station

SAMPLES = Path(__file__).with_name("version-1")
EXPECTED = json.loads((SAMPLES / "expected.json").read_text())


def without_additions(found, expected):
    """Later releases may add keys."""
    if isinstance(found, dict) and isinstance(expected, dict):
        return {key: without_additions(value, expected[key]) for key, value in found.items() if key in expected}
    if isinstance(found, list) and isinstance(expected, list) and len(found) == len(expected):
        return list(map(without_additions, found, expected))
    return found


def assert_holds(found, expected):
    assert without_additions(json.loads(json.dumps(found)), expected) == expected


def assert_whole(phone):
    for kind in ("matches", "people"):
        listed = phone.ok("GET", f"/{kind}")[kind]
        assert_holds([phone.ok("GET", f"/{kind}/{one['id']}") for one in listed], EXPECTED[kind])
    for match in EXPECTED["matches"]:
        phone.do("name", match=match["id"], player=0, name="Cy")  # goes through the log with today's rules
        for entry in (entry for entry in match["log"] if entry["photo"]):
            phone.ok("GET", f"/matches/{match['id']}/photos/{entry['seq']}.jpg")


@pytest.mark.parametrize("left_out", ["spares", "scorebook.sqlite"])
def test_the_database_opens_and_so_do_the_spares_and_the_match_resumes(tmp_path, left_out):
    shutil.copytree(SAMPLES / "data", tmp_path / "data", ignore=shutil.ignore_patterns(left_out))
    with closing(Station(tmp_path / "data")) as station:
        assert_whole(phone := station.phone())
        assert phone.do("judge", correct=True)["match"]["totals"] == [0, 1]


@pytest.mark.parametrize("left_out", ["spares", "scorebook.sqlite"])
def test_a_match_that_was_cut_off_while_stored_in_steps_resumes(tmp_path, left_out):
    sample = SAMPLES.with_name("version-1-steps")
    expected = json.loads((sample / "expected.json").read_text())
    shutil.copytree(sample / "data", tmp_path / "data", ignore=shutil.ignore_patterns(left_out))
    with closing(Station(tmp_path / "data")) as station:
        assert_holds((phone := station.phone()).ok("GET", f"/matches/{expected['id']}"), expected)
        assert phone.do("move", **{"from": "a3", "to": "b2"})["match"]["sheet"]["attack"]["guess"] == "red"


def test_the_backup_is_restored(tmp_path):
    with closing(Station(tmp_path)) as station:
        added = station.phone().ok("POST", "/restore", data=(SAMPLES / "backup.zip").read_bytes())
        assert added == {"matches": len(EXPECTED["matches"]), "editions": 1}
        assert_whole(station.phone())


@pytest.mark.parametrize("game", EXPECTED["readings"])
def test_the_shelf_opens_and_its_editions_read_as_they_did(game):
    edition_store = EditionStore(SAMPLES / "data/editions")
    [stored_edition] = [one for one in edition_store.editions if one.game == game]
    edition = decode_edition(edition_store.read(stored_edition.id))
    assert edition_store.stocked and edition.reader.facts().keys() >= stored_edition.facts.keys()
    reading = reading_report(edition.reader.read(edition.lessons[0].photo.decoded()))
    assert_holds(reading, EXPECTED["readings"][game])


def test_the_access_file_keeps_code_pin_and_phones(tmp_path):
    stored = json.loads(Path(shutil.copy(SAMPLES / "data/access.json", tmp_path)).read_text())
    [(phone, until)] = stored["phones"].items()
    admissions = Admissions(tmp_path, date=lambda: until - 60)
    assert (admissions.invite, admissions.admitted(phone), admissions.damage) == (stored["invite"], True, None)
    admissions.require_pin("1234")
    with pytest.raises(Refusal, match="pin_wrong"):
        admissions.require_pin("1235")


@pytest.mark.parametrize("game", EXPECTED["results"])
def test_the_recordings_replay_as_they_did(game):
    assert_holds(replay_file(SAMPLES / f"recording-{game}.json", None), EXPECTED["results"][game])


def test_the_settings_mean_what_they_did():
    written = tomllib.loads((path := SAMPLES / "settings.toml").read_text())
    assert_holds(load_settings(path).model_dump(), written | {"buzzer": None})


@pytest.mark.parametrize(("file", "opener"), [("index.json", EditionStore), ("access.json", Admissions)])
def test_a_file_of_a_newer_kibitz_is_refused_and_left_alone(tmp_path, file, opener):
    (tmp_path / file).write_text('{"version": 2}')
    with pytest.raises(Refusal, match="newer_format"):
        opener(tmp_path)
    assert (tmp_path / file).read_text() == '{"version": 2}'
