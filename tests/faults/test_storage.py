"""A full disk, damaged files and a date that jumps, at a running table."""

import resource
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest

from kibitz.cli.wiring import put_in_order
from kibitz.rules.message import Refusal
from kibitz.scorebook.search import Search, find
from kibitz.scorebook.store import Store
from tests.station import SCRIPTS, Station, refusal, until


def faults(phone):
    return [fault["code"] for fault in phone.view["faults"]]


def sheets(phone):
    return [phone.ok("GET", f"/matches/{match['id']}") for match in phone.ok("GET", "/matches")["matches"]]


def limit_pages(station, pages):
    """SQLite then reports just what it reports on a full disk."""
    station.services.store.book._database.run(lambda db: db.execute(f"PRAGMA max_page_count = {pages}"))


def test_on_a_full_disk_nothing_counts_until_it_is_saved(station, phone):
    shown = phone.start("pad")
    limit_pages(station, 1)
    for number in range(1, 200):
        if (response := phone.send("score", player=0, round=number, score=1)).status_code != 200:
            break
        shown = response.json["match"]
    assert (refusal(response), phone.view["match"], faults(phone)) == ((507, "disk_full"), shown, ["disk_full"])
    limit_pages(station, 10_000)
    assert phone.do("score", player=0, round=number, score=1)["faults"] == []
    station.restart()
    assert phone.view["match"]["totals"] == [number, 0]


def test_a_backup_needs_no_room_and_a_restore_with_none_says_so(stations, phone, monkeypatch):
    phone.play("pad")
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **_: Path("/dev/full").open("r+b"))  # noqa: SIM115
    backup = phone.ok("GET", "/backup.zip")
    assert refusal(phone.post("/restore", data=backup)) == (507, "file_unwritable")
    monkeypatch.undo()
    assert stations().phone().ok("POST", "/restore", data=backup)["matches"] == 1


def test_a_start_on_a_disk_with_no_byte_free_can_still_read_the_sheets(station, phone):
    match = phone.play("pad")["id"]
    station.close()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with closing(Store(station.folder)) as store:
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
        try:
            store.book.check()
            record = store.book.latest()
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        store.book.save(record)
        assert (record.id, store.faults) == (match, [])


def test_photos_give_way_to_the_sheet_on_a_full_disk(photographed, station, phone, monkeypatch):
    match = phone.start("pad")["id"]
    phone.do("score", player=0, round=1, score=1)
    phone.ok("GET", f"/matches/{match}/photos/1.jpg")
    photo, connect = station.folder / f"photos/{match}-1.jpg", sqlite3.connect

    def connect_if_there_is_room(*given, **options):
        connection = connect(*given, **options)
        if photo.exists():
            connection.execute("PRAGMA temp.max_page_count = 1").execute("CREATE TEMP TABLE filler (x)")
        return connection

    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    monkeypatch.setattr(sqlite3, "connect", connect_if_there_is_room)
    station.restart()
    assert (photo.exists(), phone.view["match"]["totals"], faults(phone)) == (False, [1, 0], [])


def test_a_scorebook_that_cannot_be_opened_is_named_and_resumed_once_it_can(station, phone, monkeypatch):
    match, connect = phone.start("leaves"), sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda *_, **__: connect(station.folder / "nowhere/file"))
    station.restart()
    assert (phone.view["match"], faults(phone)) == (None, ["scorebook_failed"])
    monkeypatch.undo()
    station.wait(1)
    assert (phone.view["match"], faults(phone)) == (match, [])


@pytest.fixture(scope="module")
def evening(tmp_path_factory):
    """A data folder after a clean stop and one after a power cut, and the sheets that they hold."""
    root = tmp_path_factory.mktemp("evening")
    station = Station(root / "stopped")
    phone = station.phone()
    for game in SCRIPTS:
        phone.play(game)
    phone.start("leaves")
    phone.do("stop", player=1)
    shown = sheets(phone)
    shutil.copytree(station.folder, root / "cut", ignore=shutil.ignore_patterns("*-shm"))
    station.close()
    return root, shown


def garbled(data, rng):
    start = rng.randrange(len(data) - 512)
    return data[:start] + rng.randbytes(512) + data[start + 512 :]


DAMAGE = {
    "emptied": lambda data, rng: b"",
    "overwritten": lambda data, rng: rng.randbytes(len(data)),
    "cut short": lambda data, rng: data[: rng.randrange(len(data))],
    "a sector garbled": garbled,
}


@pytest.mark.parametrize("file", ["stopped/scorebook.sqlite", "cut/scorebook.sqlite", "cut/scorebook.sqlite-wal"])
@pytest.mark.parametrize(("damage", "times"), [(name, 12 if "sector" in name else 2) for name in DAMAGE])
def test_a_damaged_database_loses_nothing(evening, tmp_path, file, damage, times):
    (root, shown), rng, (source, name) = evening, Random(file), file.split("/")
    for number in range(times):
        folder = shutil.copytree(root / source, tmp_path / str(number))
        (folder / name).write_bytes(DAMAGE[damage]((folder / name).read_bytes(), rng))
        phone = (station := Station(folder)).phone()
        try:
            station.services.store.book.check()
            assert sheets(phone) == shown
            assert phone.do("judge", correct=True)["match"]["totals"] == [0, 1]
            if file.startswith("stopped") and "sector" not in damage:
                assert faults(phone) == ["scorebook_repaired"]
        finally:
            station.close()


def plays_of(store, person):
    return store.book.read(lambda db: find(db, Search(person=person), 20, {})).records


def test_damage_that_no_query_trips_over_is_found_by_the_check(evening, tmp_path):
    path = shutil.copytree(evening[0] / "stopped", tmp_path / "data") / "scorebook.sqlite"
    (connection := sqlite3.connect(path)).row_factory = lambda _, row: row[0]
    page = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = 'seats_of_person'").fetchone()
    connection.close()
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096 + 3)
        file.write((1).to_bytes(2))  # the page's count of rows
    store, bo = Store(path.parent), evening[1][0]["players"][1]["person"]
    assert len(plays_of(store, bo)) < len(evening[1])
    store.book.check()
    assert (len(plays_of(store, bo)), store.faults[0].code) == (len(evening[1]), "scorebook_repaired")
    store.close()


def test_a_database_of_a_newer_kibitz_is_refused_and_left_alone(station, phone):
    phone.play("pad")
    station.close()
    (connection := sqlite3.connect(path := station.folder / "scorebook.sqlite")).execute("PRAGMA user_version = 3")
    connection.close()
    before = path.read_bytes()
    with pytest.raises(Refusal, match="newer_format"):
        station.open()
    assert path.read_bytes() == before


def test_a_damaged_edition_is_named_and_play_goes_on_by_hand_until_it_is_imported(station, phone, practice_edition):
    stored_edition = station.services.library.add(edition := practice_edition("leaves"))
    (station.folder / f"editions/{stored_edition.hash}.json").write_bytes(edition.encoded()[:-9])
    phone.start("leaves")
    assert until(lambda: phone.view["camera"]["fault"]) == {"code": "edition_damaged", "values": {"name": edition.name}}
    phone.do("stop", player=0)
    assert phone.do("judge", correct=True)["match"]["totals"] == [1, 0]
    phone.ok("POST", "/editions/import", data=edition.encoded())
    station.wait(5)
    until(lambda: phone.view["camera"]["fault"] is None and phone.view["match"]["live"] is not None)


def test_a_damaged_index_is_named_and_rebuilt(station, phone, practice_edition):
    station.services.library.add(practice_edition("leaves").renamed("Ours"))
    (station.folder / "editions/index.json").write_text('{"editions": [')
    station.restart()
    put_in_order(station.services)
    editions = {one["game"]: one["name"] for one in phone.ok("GET", "/editions")["editions"]}
    assert (len(editions), editions["leaves"]) == (3, "Ours")
    assert phone.view["faults"][0]["values"]["file"].endswith("index.json")


def test_a_damaged_access_file_is_named_and_admits_nobody(station, phone):
    (station.folder / "access.json").write_bytes(bytes(100))
    station.restart()
    assert (phone.view["you"]["admitted"], faults(phone)) == (False, ["access_reset"])
    assert station.phone().view["you"]["admitted"]


@pytest.mark.parametrize("key", ["pin", "invite", "phones"])
def test_a_damaged_key_in_the_access_file_is_named(station, phone, key):
    phone.ok("PATCH", "/settings", json={"pin": "1234"})
    path = station.folder / "access.json"
    path.write_text(path.read_text().replace(f'"{key}"', f'"{key[:-1]}x"'))
    station.restart()
    assert faults(phone) == ["access_reset"]


def test_a_date_that_jumps_changes_neither_order_nor_duration(station, phone):
    dates = [2e9, -5.0, 1e12, 1e9]
    station.services.loop._referee.table.matches._wall_clock = iter(dates).__next__
    played = [phone.play("pad")["id"] for _ in dates]
    station.restart()
    assert [(sheet["id"], sheet["duration"]) for sheet in sheets(phone)] == [(match, 50) for match in played[::-1]]
    assert phone.view["match"]["id"] == played[-1] and phone.ok("GET", "/export.csv")


def test_a_data_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(Refusal, match="data_folder_unusable"):
        Store(tmp_path / "file/data")
