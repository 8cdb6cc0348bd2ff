"""An answer of 507 means that nothing has changed, now or after a restart."""

import pytest

from kibitz.rules.message import Refusal
from kibitz.scorebook import edition_store
from kibitz.web import admissions
from tests.faults.test_storage import limit_pages, sheets
from tests.station import refusal


def no_room(*_):
    raise Refusal("file_unwritable", cause="No space left on device")


def stored(phone):
    files = sorted(path.name for path in phone.station.folder.glob("*/*") if path.name != "index.json")
    return sheets(phone), phone.ok("GET", "/people"), phone.ok("GET", "/editions"), files


def fail_commits_to(station, event):
    """The statement then fails as SQLite does on a full disk."""
    station.services.store.book._database.run(
        lambda db: db.executescript(
            "CREATE TEMP TABLE filler (x); PRAGMA temp.max_page_count = 4;"
            f"CREATE TEMP TRIGGER full BEFORE {event} BEGIN INSERT INTO filler VALUES (zeroblob(100000)); END"
        )
    )


def test_a_restore_that_runs_out_of_room_adds_nothing(stations, phone, practice_edition):
    phone.station.services.library.add(practice_edition("leaves"))
    for game in ("reflection", "mirror", "leaves", "pad"):
        phone.play(game)
    backup, other = phone.ok("GET", "/backup.zip"), stations().phone()
    other.play("pad", ("Cy", "Di"))
    before = stored(other)
    limit_pages(other.station, 1)
    assert refusal(other.post("/restore", data=backup)) == (507, "disk_full")
    assert stored(other) == before
    other.station.restart()
    assert stored(other) == before
    assert other.ok("POST", "/restore", data=backup) == {"matches": 4, "editions": 1}


def test_a_delete_that_is_refused_keeps_the_spare(station, phone):
    match = phone.play("pad")["id"]
    before = stored(phone)
    fail_commits_to(station, "DELETE ON matches")
    assert refusal(phone.ask("DELETE", f"/matches/{match}")) == (507, "disk_full")
    assert stored(phone) == before


def test_a_start_that_is_refused_adds_no_people(station, phone):
    fail_commits_to(station, "INSERT ON matches")
    assert refusal(phone.send("start", game="pad", players=[{"name": "Ann"}])) == (507, "disk_full")
    assert phone.ok("GET", "/people") == {"people": []}


def test_an_edition_that_the_index_has_no_room_for_leaves_no_file(phone, practice_edition, monkeypatch):
    write, before = edition_store.write_atomically, stored(phone)
    monkeypatch.setattr(
        edition_store, "write_atomically", lambda path, data: (no_room if "index" in path.name else write)(path, data)
    )
    assert phone.post("/editions/import", data=practice_edition("leaves").encoded()).status_code == 507
    assert stored(phone) == before


@pytest.mark.parametrize("change", [{"end_evening": True}, {"new_invite": True, "pin": "1234"}, {"new_invite": True}])
def test_an_evening_that_cannot_be_ended_goes_on(station, phone, monkeypatch, change):
    guest, code = station.phone(), phone.ok("GET", "/invite")["link"].partition("=")[2]
    monkeypatch.setattr(admissions, "write_atomically", no_room)
    assert phone.ask("PATCH", "/settings", json=change).status_code == 507
    assert guest.view["you"]["admitted"] and phone.ok("GET", "/settings") == {"has_pin": False}
    assert station.stranger().ok("POST", "/admission", json={"invite": code})["you"]["admitted"]
