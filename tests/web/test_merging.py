"""Two spellings of one person."""

import pytest

from kibitz.scorebook.records import Person, Player, new_id
from tests.faults.test_all_or_nothing import fail_commits_to
from tests.faults.test_spares import after_a_cut, everything, started, without_database
from tests.station import refusal
from tests.web.test_statistics import duels, found, ids, person, play


@pytest.fixture
def known(phone):
    """The ids, after Anne and Ann have each played Bo."""
    play(phone, "Azul", {"Anne": 9, "Bo": 1})
    play(phone, "Azul", {"Ann": 1, "Bo": 2})
    return ids(phone)


def merge(phone, known, name="Anne", into="Ann"):
    return phone.post(f"/people/{known[name]}/merge", json={"into": known[into]})


def names(phone, match):
    return [player["name"] for player in phone.ok("GET", f"/matches/{match}")["players"]]


def test_a_rename_to_a_taken_name_is_refused_and_a_merge_adds_the_plays_up(phone, known):
    refused = phone.ask("PATCH", f"/people/{known['Anne']}", json={"name": "ANN"})
    assert (refusal(refused), refused.json["error"]["values"]["person"]) == ((409, "name_taken"), known["Ann"])
    ann = merge(phone, known).json
    assert (ann["id"], ann["plays"], ann["titles"][0]["record"], ann["spellings"]) == (known["Ann"], 2, 9, ["Anne"])
    assert (list(ids(phone)), duels(person(phone, "Bo"))) == (["Ann", "Bo"], {"Ann": (2, 1, 1)})
    assert [names(phone, match) for match in found(phone, person=known["Anne"])] == [["Ann", "Bo"]] * 2
    assert merge(phone, known).json == merge(phone, known, "Ann", "Anne").json == ann


def test_a_page_from_before_the_merge_cannot_harm_the_other_person(phone, known):
    merge(phone, known)
    path = f"/people/{known['Anne']}"
    answers = phone.ask("DELETE", path), phone.ask("PATCH", path, json={"name": "X"}), merge(phone, known, into="Bo")
    assert {refusal(answer) for answer in answers} == {(404, "no_such_person")}
    assert phone.ok("GET", path)["name"] == "Ann"


def test_two_who_have_sat_in_one_play_are_merged_only_once_that_is_put_right(phone, known):
    match = play(phone, "Azul", {"Ann": 1, "Anne": 2}, day="2025-03-01")
    refused = merge(phone, known)
    assert (refusal(refused), refused.json["error"]["values"]["date"]) == ((409, "merge_sat_together"), "2025-03-01")
    phone.do("name", match=match, player=1, name="Bo")
    assert merge(phone, known).json["plays"] == 3


def test_open_matches_go_on_under_the_merged_name(phone, known):
    phone.start("leaves", ("Bo", "Anne"), camera=False, options={"target": 1})
    phone.do("stop", player=1)
    merge(phone, known)
    assert phone.do("judge", correct=True)["waiting"]["values"] == {"player": "Ann"}
    assert person(phone, "Ann")["wins"] == 2
    assert phone.do("rematch")["match"]["players"][1]["person"] == known["Ann"]


def test_the_old_spelling_stands_for_the_person_until_someone_is_renamed_to_it(phone, known):
    merge(phone, known)
    assert names(phone, play(phone, "Azul", {"anne": 1, "Cy": 2})) == ["Ann", "Cy"]
    both = [{"name": "Ann"}, {"name": "Anne"}]
    assert refusal(phone.send("start", game="pad", players=both)) == (409, "name_taken")
    phone.ok("PATCH", f"/people/{ids(phone)['Cy']}", json={"name": "Anne"})
    assert names(phone, play(phone, "Azul", {"Ann": 1, "Anne": 2})) == ["Ann", "Anne"]
    assert (person(phone, "Ann")["plays"], person(phone, "Ann")["spellings"]) == (4, [])


def test_an_older_backup_does_not_bring_the_spelling_back(phone, known):
    together = play(phone, "Azul", {"Anne": 1, "Ann": 2})
    backup = phone.ok("GET", "/backup.zip")
    for match in found(phone, person=known["Anne"]):
        phone.ok("DELETE", f"/matches/{match}")
    merge(phone, known)
    assert phone.ok("POST", "/restore", data=backup)["matches"] == 2
    ann = person(phone, "Ann")
    assert (list(ids(phone)), ann["plays"], list(duels(ann))) == (["Ann", "Bo"], 3, ["Bo"])
    seats = [(player["name"], player["person"]) for player in phone.ok("GET", f"/matches/{together}")["players"]]
    assert seats == [("Anne", None), ("Ann", known["Ann"])]


def test_a_backup_takes_the_merge_along_so_that_the_old_spelling_is_known_from_elsewhere(stations, phone, known):
    merge(phone, known)
    (other := stations().phone()).ok("POST", "/restore", data=phone.ok("GET", "/backup.zip"))
    book, stranger = other.station.services.store.book, Person(id=new_id(), name="ANNE")
    record = book.match(found(other)[0]).changed(id=new_id())
    book.restore([stranger], [record.with_players((Player(person=stranger.id, name=stranger.name), Player()))])
    assert (list(ids(other)), person(other, "Ann")["plays"]) == (["Ann", "Bo"], 3)


@pytest.mark.parametrize("harm", ["no database", "the log drops the merge"])
def test_a_merge_is_in_the_spares(station, phone, known, tmp_path, harm):
    station.restart()
    merge(phone, known)
    folder = after_a_cut(station, tmp_path / "cut")
    if harm == "no database":
        without_database(folder)
    else:
        (folder / "scorebook.sqlite-wal").write_bytes(b"")
    with started(folder) as later:
        assert (everything(later), person(later, "Ann")) == (everything(phone), person(phone, "Ann"))


def test_a_merge_that_finds_no_room_changes_nothing(station, phone, known):
    before = everything(phone), person(phone, "Bo")
    fail_commits_to(station, "INSERT ON seats")
    assert refusal(merge(phone, known)) == (507, "disk_full")
    assert (everything(phone), person(phone, "Bo")) == before


def test_a_merged_person_who_is_deleted_keeps_one_name_on_the_sheets(phone, known):
    merge(phone, known)
    phone.ok("DELETE", f"/people/{known['Ann']}")
    assert [names(phone, match) for match in found(phone)] == [["Ann", "Bo"]] * 2
    assert names(phone, play(phone, "Azul", {"Anne": 1})) == ["Anne"]
