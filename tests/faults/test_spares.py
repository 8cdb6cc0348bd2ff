"""The database and its spare copies mend each other, and what neither has is named."""

import json
import shutil
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from kibitz.referee.texts.words import words
from kibitz.rules.message import Message, Refusal
from tests.faults.test_storage import faults, sheets
from tests.station import Station


@contextmanager
def no_room_for_spares(monkeypatch):
    """As on a full disk, an empty file can still be made."""
    real = Path.open

    def opened(path, mode="r", *given, **options):
        is_spare = path.parent.name == "spares" and mode[0] in "wa"
        return real(Path("/dev/full") if is_spare else path, mode, *given, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", opened)
        yield


def after_a_cut(station, folder):
    return shutil.copytree(station.folder, folder, ignore=shutil.ignore_patterns("*-shm"))


def without_database(folder):
    for path in folder.glob("scorebook.sqlite*"):
        path.unlink()
    return folder


@contextmanager
def started(folder):
    with closing(Station(folder)) as station:
        station.services.store.book.check()
        station.wait(1)
        yield station.phone()


def everything(phone):
    return sheets(phone), phone.ok("GET", "/people")


def test_spares_that_found_no_room_are_written_once_there_is_some(station, phone, monkeypatch, tmp_path):
    with no_room_for_spares(monkeypatch):
        phone.play("leaves")
    phone.play("pad")
    with started(without_database(after_a_cut(station, tmp_path / "cut"))) as later:
        assert everything(later) == everything(phone)


@pytest.mark.parametrize("harm", ["missing", "garbled", "older"])
def test_a_start_mends_the_spares(station, phone, tmp_path, harm):
    phone.start("leaves", camera=False)
    older = {path.name: path.read_bytes() for path in station.folder.glob("spares/*.json")}
    phone.do("abandon")
    phone.play("pad", ("Cy", "Di"))
    folder = after_a_cut(station, tmp_path / "cut")
    for path in list(folder.glob("spares/*")):
        path.unlink()
        if content := {"garbled": b'{"vers', "older": older.get(path.name)}.get(harm):
            path.write_bytes(content)
    with started(folder) as later:
        assert faults(later) == []
    with started(without_database(folder)) as later:
        assert (everything(later), faults(later)) == (everything(phone), ["scorebook_repaired"])


@pytest.mark.parametrize("harm", ["never written", "garbled", "removed"])
def test_a_match_with_no_copy_left_is_named_until_the_next_start(station, phone, monkeypatch, tmp_path, harm):
    kept = phone.play("pad")["id"]
    with no_room_for_spares(monkeypatch) if harm == "never written" else monkeypatch.context():
        lost = phone.play("leaves")["id"]
    folder = without_database(after_a_cut(station, tmp_path / "cut"))
    (folder / f"spares/{lost}.json").unlink(missing_ok=True)
    if harm == "garbled":
        (folder / f"spares/{lost}.json").write_bytes(bytes(100))
    with started(folder) as later:
        assert [sheet["id"] for sheet in sheets(later)] == [kept]
        assert faults(later) == ["scorebook_repaired", "matches_lost"]
        loss = later.view["faults"][1]
        assert [name["values"]["id"] for name in loss["values"]["matches"]] == [lost]
        assert "Bunte Blätter of 20" in words(Message(**loss))
    with started(folder) as later:
        assert faults(later) == []


def test_a_match_rebuilt_from_a_spare_that_was_behind_is_named(station, phone, monkeypatch, tmp_path):
    phone.start("pad")
    phone.do("score", player=0, round=1, score=1)
    with no_room_for_spares(monkeypatch):
        phone.do("score", player=1, round=1, score=2)
    with started(without_database(after_a_cut(station, tmp_path / "cut"))) as later:
        assert (later.view["match"]["totals"], faults(later)) == ([1, 0], ["scorebook_repaired", "matches_cut_short"])


def test_what_the_spares_lack_is_read_out_of_the_damaged_database(station, phone):
    phone.play("leaves")
    shown = everything(phone)
    station.close()
    shutil.rmtree(station.folder / "spares")
    with closing(sqlite3.connect(station.folder / "scorebook.sqlite")) as db:
        [(page,)] = db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'seats_of_person'")
    with (station.folder / "scorebook.sqlite").open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(bytes(512))
    with started(station.folder) as later:
        assert (everything(later), faults(later)) == (shown, ["scorebook_repaired"])


@pytest.mark.parametrize("last", ["naming", "renaming", "deleting"])
def test_commits_that_the_write_ahead_log_drops_come_back(station, phone, tmp_path, last):
    old = phone.play("pad")
    station.restart()  # what follows is in the log alone
    if last != "renaming":
        phone.play("leaves", ("Cy", "Di"))
    if last == "naming":
        phone.do("name", match=old["id"], player=0, name="Cy")
    elif last == "renaming":
        phone.ok("PATCH", f"/people/{old['players'][0]['person']}", json={"name": "Anna"})
    else:
        phone.ok("DELETE", f"/matches/{phone.play('pad')['id']}")
    folder = after_a_cut(station, tmp_path / "cut")
    with (folder / "scorebook.sqlite-wal").open("r+b") as file:
        file.seek(100)
        file.write(b"damage")
    with closing(Station(folder)) as later:
        assert (everything(later.phone()), faults(later.phone())) == (everything(phone), ["scorebook_repaired"])


def test_a_deleted_match_is_neither_missed_nor_brought_back(station, phone, tmp_path):
    kept = phone.play("pad")["id"]
    phone.ok("DELETE", f"/matches/{phone.play('leaves')['id']}")
    with started(without_database(after_a_cut(station, tmp_path / "cut"))) as later:
        assert ([sheet["id"] for sheet in sheets(later)], faults(later)) == ([kept], ["scorebook_repaired"])


@pytest.mark.parametrize("name", ["people", "last", "the match"])
def test_spares_of_a_newer_kibitz_are_refused_and_left_alone(station, phone, name):
    match = phone.play("pad")["id"]
    station.close()
    path = without_database(station.folder) / f"spares/{match if name == 'the match' else name}.json"
    path.write_text(newer := json.dumps(json.loads(path.read_text()) | {"version": 99}))
    with pytest.raises(Refusal, match="newer_format"):
        station.open()
    assert path.read_text() == newer
