import io
import json
import time
import zipfile

import pytest

from kibitz.device.settings import Settings
from kibitz.scorebook import backup
from tests.station import SCRIPTS, refusal, repacked


def everything(phone):
    matches = [phone.ok("GET", f"/matches/{match['id']}") for match in phone.ok("GET", "/matches")["matches"]]
    photos = [
        phone.ok("GET", f"/matches/{match['id']}/photos/{entry['seq']}.jpg")
        for match in matches
        for entry in match["log"]
        if entry["photo"]
    ]
    people = [phone.ok("GET", f"/people/{person['id']}") for person in phone.ok("GET", "/people")["people"]]
    return matches, photos, people, [one | {"id": None} for one in phone.ok("GET", "/editions")["editions"]]


@pytest.fixture
def saved(photographed, phone):
    phone.play("leaves")
    return phone.ok("GET", "/backup.zip")


def test_a_backup_brings_everything_to_another_table(photographed, stations, phone, practice_edition):
    phone.station.services.library.add(practice_edition("leaves"))
    for game in SCRIPTS:
        phone.play(game, ("<b>Zoë", game))
    saved, other = phone.ok("GET", "/backup.zip"), stations().phone()
    assert other.ok("POST", "/restore", data=saved) == {"matches": 4, "editions": 1}
    assert everything(other) == everything(phone) and everything(other)[1]
    assert other.ok("POST", "/restore", data=saved) == {"matches": 0, "editions": 0}


def test_restoring_keeps_what_is_there_and_takes_a_namesake_for_the_same_person(stations, saved):
    other = stations().phone()
    other.play("leaves", ("Cy", "BO"))
    running = other.start("pad", ("Cy",))
    other.ok("POST", "/restore", data=saved)
    other.station.restart()
    matches, _, people, _ = everything(other)
    assert (len(matches), other.view["match"], other.view["faults"]) == (3, running, [])
    assert [(person["name"], person["games"][0]["won"]) for person in people] == [("Ann", 0), ("BO", 2), ("Cy", 0)]


def test_restored_photos_do_not_push_out_newer_ones(stations, saved):
    other = stations(settings=Settings(photo_quota_mb=1)).phone()
    photo_store = other.station.services.store.photo_store
    photo_store.keep(newer := f"{'a' * 16}-1.jpg", lambda: bytes(990_000))
    other.ok("POST", "/restore", data=saved)
    assert (
        photo_store.photo(newer) and sum(p.stat().st_size for p in other.station.folder.glob("photos/*")) <= 1_000_000
    )


def test_a_damaged_edition_is_left_out_of_a_backup_and_mended_by_an_earlier_one(station, phone, practice_edition):
    stored_edition = station.services.library.add(practice_edition("leaves"))
    earlier = phone.ok("GET", "/backup.zip")
    (station.folder / f"editions/{stored_edition.hash}.json").write_text("{")
    assert zipfile.ZipFile(io.BytesIO(phone.ok("GET", "/backup.zip"))).namelist() == [backup.CONTENTS]
    assert phone.ok("POST", "/restore", data=earlier)["editions"] == 1
    assert phone.ok("GET", f"/editions/{stored_edition.id}/edition.json")["game"] == "leaves"


def flipped_in_a_photo(data):
    place = data.rindex(b"JFIF") + 500
    return data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :]


@pytest.mark.parametrize(
    ("spoil", "code"),
    [
        (lambda data: b"", "not_a_backup"),
        (lambda data: data[: len(data) // 2], "not_a_backup"),
        (flipped_in_a_photo, "not_a_backup"),
        (lambda data: repacked(data, lambda name, old: None if "matches/" in name else old), "not_a_backup"),
        (lambda data: repacked(data, lambda _, old: old.replace(b'"version": 2', b'"version": 3')), "newer_format"),
        (lambda data: repacked(data, lambda _, old: old.replace(b'"leaves"', b'"chess"')), "bad_value"),
        (lambda data: repacked(data, lambda _, old: old.replace(b'"winners":[1]', b'"winners":[7]')), "bad_value"),
    ],
)
def test_a_bad_backup_is_refused_and_nothing_of_it_is_added(stations, saved, spoil, code):
    other = stations().phone()
    assert refusal(other.post("/restore", data=spoil(saved))) == (400, code)
    assert everything(other) == ([], [], [], [])


def test_a_backup_that_unpacks_to_too_much_is_refused_before_it_is_unpacked(phone):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(backup.CONTENTS, bytes(backup.MAX_MEMBER_BYTES + 1))
    assert refusal(phone.post("/restore", data=file.getvalue())) == (413, "file_too_large")


def test_a_backup_holds_no_key_to_the_door(station, phone):
    phone.start("pad")
    phone.do("sit", player=0)
    archive = zipfile.ZipFile(io.BytesIO(phone.ok("GET", "/backup.zip")))
    access = json.loads((station.folder / "access.json").read_text())
    content = b"".join(map(archive.read, archive.namelist())).decode()
    assert not [key for key in (access["invite"], *access["phones"]) if key in content]


def test_a_restored_unfinished_match_can_be_continued_ended_and_deleted(stations):
    old, phone = stations().phone(), (station := stations()).phone()
    match = old.start("leaves", camera=False)["id"]
    old.do("stop", player=1)
    backup = old.ok("GET", "/backup.zip")
    phone.start("pad")
    phone.ok("POST", "/restore", data=backup)
    assert refusal(phone.send("continue", match=match)) == (409, "match_running")
    assert phone.do("abandon", match=match) and phone.ok("GET", f"/matches/{match}")["abandoned"]
    phone.do("abandon")
    assert refusal(phone.send("continue", match=match)) == (409, "match_over")
    phone.ok("DELETE", f"/matches/{match}")
    phone.ok("POST", "/restore", data=backup)
    assert phone.do("continue", match=match)["match"]["id"] == match
    station.restart()
    assert phone.do("judge", correct=True)["match"]["totals"] == [0, 1]


@pytest.mark.parametrize("year", [1970, 2200])
def test_a_backup_is_made_whatever_the_date(stations, phone, monkeypatch, year):
    phone.play("pad")
    with monkeypatch.context() as patch:
        patch.setattr(time, "localtime", lambda *_: time.struct_time((year, 1, 1, 0, 0, 0, 3, 1, 0)))
        saved = phone.ok("GET", "/backup.zip")
    assert stations().phone().ok("POST", "/restore", data=saved)["matches"] == 1


@pytest.mark.parametrize("rename", ["kibitz-2026/{}".format, lambda name: f"a/b/{name}".replace("/", "\\"), str.upper])
def test_a_backup_that_was_unpacked_and_zipped_again_is_restored(stations, phone, saved, rename):
    with zipfile.ZipFile(io.BytesIO(saved)) as old, zipfile.ZipFile(file := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(rename(name), old.read(name))
        new.writestr("__MACOSX/kibitz-2026/._kibitz.json", b"\0\5")
    (other := stations().phone()).ok("POST", "/restore", data=file.getvalue())
    assert everything(other) == everything(phone)


@pytest.mark.parametrize("at_the_table", [False, True])
def test_a_newer_backup_completes_a_match_and_an_older_one_leaves_it(stations, phone, at_the_table):
    match, backups, other = phone.start("pad")["id"], [], stations().phone()
    for command in SCRIPTS["pad"]:
        phone.do(**command)
        backups.append(phone.ok("GET", "/backup.zip"))
    other.ok("POST", "/restore", data=backups[0])
    if at_the_table:
        other.do("continue", match=match)
    assert [other.ok("POST", "/restore", data=backups[n])["matches"] for n in (-1, 1)] == [1, 0]
    assert everything(other) == everything(phone)
    assert not at_the_table or other.view["match"]["winners"] == [1]


def test_a_match_that_went_on_differently_here_is_kept(stations, phone):
    match, other = phone.start("pad")["id"], stations().phone()
    other.ok("POST", "/restore", data=phone.ok("GET", "/backup.zip"))
    other.do("continue", match=match)
    other.do("score", player=0, round=1, score=7)
    phone.do("score", player=0, round=1, score=8)
    phone.do("finish")
    assert other.ok("POST", "/restore", data=phone.ok("GET", "/backup.zip"))["matches"] == 0
    assert other.view["match"]["totals"] == [7, 0]


def test_a_backup_holds_no_private_note(stations, phone):
    match = phone.start("mirror", camera=False)
    phone.do("sit", player=0)
    phone.do("note", player=0, piece=match["sheet"]["pieces"]["a4"]["id"], seals=["yellow"], text="a hunch")
    phone.do("abandon")
    archive = zipfile.ZipFile(io.BytesIO(saved := phone.ok("GET", "/backup.zip")))
    content = b"".join(map(archive.read, archive.namelist()))
    assert b"a hunch" not in content and b"yellow" not in content
    (other := stations().phone()).ok("POST", "/restore", data=saved)
    other.do("name", match=match["id"], player=0, name="Cy")  # goes through the log
