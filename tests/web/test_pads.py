"""Score pads beside the table."""

import csv
import io
import json

import numpy as np
import pytest

from kibitz.referee.matches.beside import KEPT_OPEN, TIMED_FOR, Beside
from kibitz.referee.replay import replay
from kibitz.vision.photo import encode_jpeg
from tests.hands import STRANGER, deck_document, photo_of_hand
from tests.station import refusal


def start_pad(phone, names=("Cy", "Di"), **options):
    players = [{"name": name} for name in names]
    return phone.do("start", game="pad", parallel=True, players=players, options=options)["pad"]["id"]


def score(phone, pad, player, points, number=1, **fields):
    return phone.do("score", match=pad, player=player, round=number, score=points, **fields)["pad"]


def open_ids(phone):
    return [pad["id"] for pad in phone.ok("GET", "/pads")["pads"]]


def table_of(view):
    return {key: value for key, value in view.items() if key not in ("refiled", "pad_changes")}


@pytest.mark.parametrize("game", ["leaves", "mirror", "pad"])
def test_pads_leave_the_table_as_it_is(phone, game):
    phone.start(game)
    before = phone.view
    one, other = start_pad(phone), start_pad(phone, ("Ann", "Ed"), title="Skat")
    score(phone, one, 0, 5), score(phone, other, "ed", 7)
    assert phone.do("finish", match=other)["pad"]["winners"] == [1]
    assert phone.ok("GET", f"/pads/{one}")["totals"] == [5, 0]
    assert table_of(phone.view) == table_of(before)
    assert open_ids(phone) == [one]
    assert "pad" not in (answer := phone.do("abandon")) and answer["match"]["id"] == before["match"]["id"]


def csv_results(phone, match):
    rows = csv.DictReader(io.StringIO(phone.ok("GET", f"/matches/{match}/sheet.csv").decode("utf-8-sig")))
    return [(row["total"], row["rank"]) for row in rows]


@pytest.mark.parametrize(
    ("parallel", "winner", "results", "version"),
    [(False, "Di", [("12", "2"), ("0", "1")], 1), (True, "Cy", [("12", "1"), ("", "2")], 2)],
)
def test_a_blank_is_0_at_the_table_as_in_the_first_release_and_no_score_beside_it(
    phone, tmp_path, parallel, winner, results, version
):
    start = {"game": "pad", "players": [{"name": "Cy"}, {"name": "Di"}], "options": {"highest_wins": False}}
    match = phone.do("start", **start, parallel=parallel)["pad" if parallel else "match"]["id"]
    phone.do("score", match=match, player=0, round=1, score=12)
    phone.do("finish", match=match)
    recording = phone.ok("GET", f"/matches/{match}/recording.json")
    assert (replay(recording, tmp_path)["winners"], recording["version"]) == ([winner], version)
    phone.do("describe", match=match, note="A note crowns nobody else")
    assert csv_results(phone, match) == results


def test_team_mates_have_the_rank_of_their_team(phone):
    pad = start_pad(phone, "ABCDE", teams=["x", "y", "x", "y", None])
    for seat, points in {0: 10, 1: 4, 3: 4, 4: 7}.items():
        score(phone, pad, seat, points)
    phone.do("finish", match=pad)
    assert csv_results(phone, pad) == [("10", "1"), ("4", "2"), ("", "1"), ("4", "2"), ("7", "3")]


def test_a_score_tells_only_the_pages_of_its_own_pad_to_look_again(phone):
    one, other = start_pad(phone), start_pad(phone)
    score(phone, one, 0, 1), score(phone, other, 0, 1)
    before = phone.view
    score(phone, one, 1, 1)
    assert (phone.view["pad_changes"], phone.view["refiled"]) == ({other: 2, one: 3}, before["refiled"])
    phone.do("finish", match=one)
    assert phone.view["refiled"] != before["refiled"]


def test_a_command_without_a_match_never_reaches_a_pad_beside_the_table(phone):
    pad = start_pad(phone)
    assert refusal(phone.send("score", player=0, round=1, score=1)) == (409, "no_match")
    assert refusal(phone.send("continue", match=pad)) == (409, "pad_stays_beside")
    assert refusal(phone.send("start", game="leaves", players=[{}, {}], parallel=True)) == (409, "needs_the_table")
    assert phone.view["match"] is None


def test_a_pad_outlasts_a_restart_and_the_evening_and_the_table_resumes_its_own(station, phone):
    match = phone.start("leaves")["id"]
    score(phone, pad := start_pad(phone), 0, 5, id="once")
    phone.ok("PATCH", "/settings", json={"end_evening": True})
    station.restart()
    assert (phone.view["match"]["id"], open_ids(phone)) == (match, [pad])
    assert score(phone, pad, 0, 9, id="once")["totals"] == [5, 0]
    assert score(phone, pad, 1, 6)["totals"] == [5, 6]


def test_a_repeated_start_gives_the_same_pad_and_a_rematch_a_new_one(phone):
    start = {"game": "pad", "parallel": True, "players": [{}], "options": {"rows": ["Eggs"]}, "id": "twice"}
    pad = phone.do("start", **start)["pad"]
    assert phone.do("start", **start)["pad"] == pad
    again = phone.do("rematch", match=pad["id"])["pad"]
    assert (again["options"], open_ids(phone), phone.view["match"]) == (pad["options"], [again["id"], pad["id"]], None)


def test_forgotten_pads_come_in_pages_and_are_not_held_in_memory(station, phone):
    pads = [start_pad(phone) for _ in range(21)]
    for pad in pads:
        score(phone, pad, 0, 1)
    first = phone.ok("GET", "/pads")
    rest = phone.ok("GET", f"/pads?before={first['next']}")
    assert [pad["id"] for pad in first["pads"] + rest["pads"]] == pads[::-1] and rest["next"] is None
    beside = station.services.loop._referee.table.matches.beside
    assert [pad for pad in pads if beside.recall(pad)] == pads[-KEPT_OPEN:]
    assert score(phone, pads[0], 1, 2)["totals"] == [1, 2]


def test_a_pad_is_timed_by_the_calendar_but_not_overnight(station, phone):
    matches = station.services.loop._referee.table.matches
    match = matches.addressed(start_pad(phone))
    for later in (600, TIMED_FOR + 1):
        Beside(lambda later=later: match.record.started_at + later).take_up(match)
        assert match.t == pytest.approx(600)


def test_a_deleted_pad_stays_deleted_and_a_renamed_person_renamed(phone):
    one, other = start_pad(phone), start_pad(phone)
    person = score(phone, one, 0, 1)["players"][0]["person"]
    score(phone, other, 0, 1)
    phone.ok("DELETE", f"/matches/{other}")
    phone.ok("PATCH", f"/people/{person}", json={"name": "Cyd"})
    assert refusal(phone.send("score", match=other, player=0, round=1, score=2)) == (404, "no_such_match")
    assert score(phone, one, "Cyd", 2)["totals"] == [2, 0]


def test_undo_takes_back_the_score_that_was_shown_and_leaves_the_note(phone):
    pad = start_pad(phone)
    stale = score(phone, pad, 0, 1)["undo"]
    score(phone, pad, 1, 2)
    shown = phone.do("describe", match=pad, note="Rain", played_at=86400)["pad"]
    assert refusal(phone.send("undo", match=pad, entry=stale)) == (409, "page_outdated")
    after = phone.do("undo", match=pad, entry=shown["undo"], step=shown["step"])["pad"]
    assert (after["points"], after["undo"], after["note"], after["played_at"]) == ([[1, None]], stale, "Rain", 86400)
    assert refusal(phone.send("finish", match=pad, step=shown["step"])) == (409, "page_outdated")


def test_a_refusal_names_the_player_of_the_pad_and_not_of_the_table(phone):
    phone.start("leaves")
    phone.do("resign", match=(pad := start_pad(phone, ("Cy", "Di", "Ed"))), player=0)
    assert phone.send("finish", match=pad, winners=[0]).json["error"]["values"] == {"player": "Cy"}


@pytest.mark.parametrize(
    ("given", "stored"),
    [(7.5, "7.5"), ("7,5", "7.5"), (7.0, "7"), ("12+7-3", "16"), (" −4 ", "-4"), ("5+3+", "8"), ("4-", "-4")],
)
def test_scores_come_as_numbers_or_as_typed_and_whole_ones_stay_integers(phone, given, stored):
    pad = score(phone, start_pad(phone), 0, given)
    assert json.dumps([pad["points"], pad["totals"]]) == f"[[[{stored}, null]], [{stored}, 0]]"


def test_what_is_no_score_no_winner_or_no_pad_is_refused_and_changes_nothing(phone):
    before = score(phone, pad := start_pad(phone), 0, 3)
    cell = {"match": pad, "player": 0, "round": 1}
    for given in (7.25, "1,500", "", "seven", [], float("nan")):
        assert phone.send("score", **cell, score=given).status_code == 400, given
    assert phone.send("score", **cell).status_code == 400
    for winners in ([2], [-1], [True], "0", [None], 1):
        assert phone.send("finish", match=pad, winners=winners).status_code == 400, winners
    for players, options in [(21, {}), (2, {"title": "x" * 101}), (2, {"teams": ["A"]}), (2, {"target": 0})]:
        start = {"game": "pad", "parallel": True, "players": [{"name": f"New {n}"} for n in range(players)]}
        assert phone.send("start", **start, options=options).status_code == 400
    assert (phone.ok("GET", f"/pads/{pad}"), len(phone.ok("GET", "/people")["people"])) == (before, 2)


def test_a_pad_comes_back_whole_from_its_recording_and_from_a_backup(stations, phone, tmp_path):
    pad = start_pad(phone, [f"P{number}" for number in range(20)], title="x" * 100, rows=["Birds", "Eggs"])
    score(phone, pad, 19, 2.5, number=2), score(phone, pad, 0, 9), score(phone, pad, 0, None)
    phone.do("describe", match=pad, note="One\ntwo", played_at=86400)
    ended = phone.do("finish", match=pad, winners=[])["pad"]
    result = replay(phone.ok("GET", f"/matches/{pad}/recording.json"), tmp_path)
    assert (result["totals"]["P0"], result["totals"]["P19"], result["winners"], result["refused"]) == (0, 2.5, [], [])
    (other := stations().phone()).ok("POST", "/restore", data=phone.ok("GET", "/backup.zip"))
    assert other.ok("GET", f"/pads/{pad}") == ended


def test_the_link_of_a_pad_lets_a_guest_in_and_only_the_admitted_get_it(station, phone):
    pad, guest = start_pad(phone), station.stranger()
    assert refusal(guest.get(f"/pads/{pad}/invite")) == (403, "not_admitted")
    assert refusal(guest.send("finish", match=pad)) == (403, "not_admitted")
    code, landing = phone.ok("GET", f"/pads/{pad}/invite")["link"].partition("#invite=")[2].split("&pad=")
    guest.ok("POST", "/admission", json={"invite": code})
    assert score(guest, landing, 0, 4)["id"] == pad


def test_a_hand_is_counted_with_its_doubles_and_an_unknown_card_withholds_the_sum(phone):
    count = f"/editions/{phone.ok('POST', '/editions', data=deck_document())['id']}/count"
    phone.start("mirror")  # which hides the camera's pictures, but not a phone's own
    assert phone.ok("POST", count, data=photo_of_hand(0, 0, 1, 2))["sum"] == 18.5
    counted = phone.ok("POST", count, data=photo_of_hand(0, STRANGER))
    assert ({card["points"] for card in counted["cards"]}, counted["sum"]) == ({10, None}, None)
    assert phone.ok("POST", count, data=photo_of_hand())["sum"] is None
    assert refusal(phone.post(count, data=encode_jpeg(np.zeros((480, 640, 3), np.uint8)))) == (409, "cards_too_dark")
    assert refusal(phone.post(count, data=b"no photo")) == (400, "not_a_photo")
