import base64
import json

import pytest

from kibitz.rules import GAMES
from kibitz.rules.message import say
from kibitz.scorebook import edition_store
from kibitz.vision.photo import decode_photo
from tests.station import refusal, until


def picture_in(url):
    return decode_photo(base64.b64decode(url.partition(",")[2]))


@pytest.fixture
def lessons(practice_edition):
    return lambda game: [
        lesson | {"game": game, "name": "Ours"} for lesson in json.loads(practice_edition(game).encoded())["lessons"]
    ]


@pytest.mark.parametrize("game", GAMES)
def test_an_edition_is_taught_tried_and_played_with(station, phone, lessons, game):
    lesson = lessons(game)[0]
    station.camera.image = image = picture_in(lesson["photo"])
    until(lambda: station.services.loop.feed.latest is image)
    taken = phone.ok("POST", "/teaching/photo")
    assert picture_in(taken["photo"]).shape == (taken["height"], taken["width"], 3) == image.shape
    assert phone.ok(
        "POST", "/teaching/proposal", json={"game": game, "photo": taken["photo"], "corners": lesson["corners"]}
    )
    edition = phone.ok("POST", "/editions", json=lesson | {"photo": taken["photo"]})
    trial = phone.ok("POST", f"/editions/{edition['id']}/trial")
    assert (trial["reading"]["status"], picture_in(trial["picture"]).shape[1]) == ("ok", 1280)
    assert phone.start(game, options={})["edition"] == edition["hash"]
    until(lambda: phone.view["waiting"]["code"] != "looking")
    assert phone.view["match"]["live"] is not None and phone.view["camera"]["fault"] is None
    assert refusal(phone.ask("DELETE", f"/editions/{edition['id']}")) == (409, "match_running")


def test_an_edition_is_renamed_exported_deleted_and_imported(station, phone, practice_edition):
    old = station.services.library.add(practice_edition("leaves"))
    assert phone.ok("PATCH", f"/editions/{old.id}", json={"name": "<b>Zoë's"})["hash"] == old.hash
    assert phone.get(f"/editions/{old.hash}/leaves/0.jpg").mimetype == "image/jpeg"
    exported = phone.get(f"/editions/{old.id}/edition.json").data
    phone.ok("DELETE", f"/editions/{old.id}")
    assert [path.name for path in (station.folder / "editions").iterdir()] == ["index.json"]
    new = phone.ok("POST", "/editions/import", data=exported)
    assert (new["name"], new["facts"]) == ("<b>Zoë's", json.loads(json.dumps(old.facts)))
    assert phone.ok("POST", "/editions/import", data=exported) == new
    station.restart()
    assert phone.ok("GET", "/editions")["editions"] == [new]


def test_deleting_the_last_matchs_edition_leaves_the_camera_free_for_teaching(station, phone, practice_edition):
    stored_edition = station.services.library.add(practice_edition("leaves"))
    phone.start("leaves")
    phone.do("abandon")
    phone.ok("DELETE", f"/editions/{stored_edition.id}")
    station.restart()
    assert station.services.loop._referee.table.aim is None and phone.view["camera"]["visible"]


def test_a_further_lesson_reaches_the_running_match(phone, lessons):
    first, puzzle = lessons("leaves")
    old = phone.ok("POST", "/editions", json=first)
    phone.start("leaves")
    new = phone.ok("POST", f"/editions/{old['id']}/lessons", json=puzzle)
    assert (old["facts"]["puzzle"], len(new["facts"]["puzzle"]), new["id"]) == (None, 5, old["id"])
    assert phone.view["match"]["edition"] == new["hash"] != old["hash"]


def test_bad_teaching_is_refused_with_its_cause_and_shelves_nothing(station, phone, lessons, tmp_path):
    lesson = lessons("leaves")[0]
    a, b, c, d = lesson["corners"]
    (on_the_server := tmp_path / "photo.jpg").write_bytes(base64.b64decode(lesson["photo"].partition(",")[2]))
    for change, expected in [
        ({"corners": [a, c, b, d]}, (409, "corners_crossed")),
        ({"photo": lesson["photo"][:4001]}, (400, "photo_damaged")),
        ({"photo": str(on_the_server)}, (400, "bad_value")),
        ({"game": "chess"}, (400, "bad_value")),
    ]:
        assert refusal(phone.post("/editions", json=lesson | change)) == expected
    assert refusal(phone.post("/teaching/photo", data=b"text")) == (400, "not_a_photo")
    assert refusal(phone.post("/editions/import", json=lesson)) == (400, "not_an_edition")
    assert phone.ok("GET", "/editions") == {"editions": []}


def test_the_shelf_has_a_limit(station, phone, practice_edition, monkeypatch):
    monkeypatch.setattr(edition_store, "MAX_EDITIONS", 1)
    station.services.library.add(edition := practice_edition("leaves"))
    assert refusal(phone.post("/editions/import", data=edition.renamed("Two").encoded())) == (409, "too_many_editions")


def test_the_practice_kit_is_served(phone):
    assert phone.ok("GET", "/kit.pdf?language=de").startswith(b"%PDF")


def test_a_lost_camera_gives_no_stale_picture(station, phone):
    assert decode_photo(phone.ok("GET", "/camera.jpg")).shape == (120, 160, 3)
    station.camera.fault = say("camera_none_found")
    until(lambda: phone.view["camera"]["fault"])
    assert refusal(phone.get("/camera.jpg")) == (503, "no_picture")
