import csv
import io
import json
import re
from pathlib import Path
from urllib.parse import unquote

import pytest

from kibitz.referee.replay import replay
from kibitz.scorebook.exports import BG_STATS
from kibitz.vision.photo import decode_photo
from kibitz.web.paging import PAGE
from tests.station import SCRIPTS, refusal

AWKWARD = ("<b>Zoë", "=1+1")
CORRECTIONS = {
    "reflection": {"do": "correct", "round": 1, "player": 0, "score": 50},
    "leaves": {"do": "correct", "round": 2, "player": 0},
    "mirror": {"do": "show", "of": "defender", "seal": "blue"},
    "pad": {"do": "score", "round": 1, "player": 0, "score": 50},
}


def rows_of(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


def test_the_history_comes_in_pages_the_newest_first(station, phone):
    ids = []
    for _ in range(PAGE + 2):
        ids.insert(0, phone.start("pad")["id"])
        phone.do("finish")
    first = station.stranger().ok("GET", "/matches")
    second = phone.ok("GET", f"/matches?before={first['next']}")
    assert ([match["id"] for match in first["matches"] + second["matches"]], second["next"]) == (ids, None)
    assert [match["id"] for match in phone.ok("GET", "/export.json")["matches"]] == ids
    assert refusal(phone.get("/matches?before=soon")) == (400, "bad_value")


def test_a_review_shows_each_step_and_its_photo_to_admitted_phones(photographed, station, phone):
    match = phone.play("pad")["id"]
    log = phone.ok("GET", f"/matches/{match}")["log"]
    assert [(entry["undone"], entry["photo"]) for entry in log[:3]] == [(True, True), (False, False), (False, True)]
    assert log[2]["outcome"] == [{"code": "pad_scored", "values": {"player": "Ann", "score": -3, "round": 1}}]
    assert decode_photo(phone.ok("GET", f"/matches/{match}/photos/3.jpg")).shape == (96, 128, 3)
    assert refusal(phone.get(f"/matches/{match}/photos/2.jpg")) == (404, "no_such_picture")
    assert not any(entry["photo"] for entry in station.stranger().ok("GET", f"/matches/{match}")["log"])


def test_a_past_round_is_corrected_while_another_match_runs_and_the_records_follow(phone):
    past = phone.play("reflection")
    running, seen = phone.start("leaves"), phone.view["refiled"]
    assert refusal(phone.send("undo", match=past["id"])) == (409, "page_outdated")
    view = phone.do(**CORRECTIONS["reflection"], match=past["id"], id="c")
    assert (view["match"], view["refiled"] > seen) == (running, True)
    corrected = phone.ok("GET", f"/matches/{past['id']}")
    assert (corrected["totals"][0], corrected["winners"], corrected["duration"]) == (52, [0], past["duration"])
    games = phone.ok("GET", f"/people/{past['players'][0]['person']}")["games"]
    assert games == [{"game": "reflection", "played": 1, "won": 1, "best": 52}]


def test_a_person_outlasts_a_change_of_name(phone):
    match = phone.play("leaves")
    bo = match["players"][1]["person"]
    assert refusal(phone.ask("PATCH", f"/people/{bo}", json={"name": "ann"})) == (409, "name_taken")
    phone.ok("PATCH", f"/people/{bo}", json={"name": "Boris"})
    assert phone.view["waiting"]["values"] == {"player": "Boris"}
    phone.play("leaves", ("ANN", " boris "))
    assert phone.ok("GET", f"/people/{bo}")["games"][0]["won"] == 2
    assert phone.ok("GET", f"/matches/{match['id']}")["players"][1]["name"] == "Boris"
    assert [person["name"] for person in phone.ok("GET", "/people")["people"]] == ["Ann", "Boris"]


def test_a_forgotten_person_stays_on_the_sheet_and_comes_back_only_by_playing(phone):
    match = phone.play("leaves")
    phone.ok("DELETE", f"/people/{match['players'][1]['person']}")
    assert [player["name"] for player in phone.do("name", player=0, name="Cy")["match"]["players"]] == ["Cy", "Bo"]
    assert [person["name"] for person in phone.ok("GET", "/people")["people"]] == ["Ann", "Cy"]
    assert phone.do("rematch")["match"]["players"][1]["name"] == "Bo"


def test_a_forgotten_person_keeps_the_name_that_they_had_last(phone):
    match = phone.play("leaves")
    path = f"/people/{match['players'][1]['person']}"
    phone.ok("PATCH", path, json={"name": "Zoë"})
    phone.ok("DELETE", path)
    assert phone.ok("GET", f"/matches/{match['id']}")["players"][1]["name"] == "Zoë"


def test_deleting_a_match_leaves_no_trace_but_spares_a_running_one(photographed, station, phone):
    match = phone.play("pad")
    phone.ok("DELETE", f"/matches/{match['id']}")
    assert (phone.view["match"], list(station.folder.rglob(f"{match['id']}*"))) == (None, [])
    station.restart()
    assert (phone.ok("GET", "/matches")["matches"], phone.view["faults"]) == ([], [])
    assert phone.ok("GET", f"/people/{match['players'][0]['person']}")["games"] == []
    assert refusal(phone.ask("DELETE", f"/matches/{phone.start('pad')['id']}")) == (409, "match_running")


def test_on_the_pad_the_lowest_can_win(phone):
    match = phone.play("pad", options={"highest_wins": False, "title": "Hearts"})
    assert (match["title"], match["winners"]) == ("Hearts", [0])
    assert [row["rank"] for row in rows_of(phone.ok("GET", "/export.csv"))] == ["1", "2"]


def test_names_stay_text_in_a_spreadsheet(phone):
    match = phone.play("pad", AWKWARD, options={"title": '@SUM(1;2),"x"'})
    rows = rows_of(phone.ok("GET", f"/matches/{match['id']}/sheet.csv"))
    assert [(row["player"], row["points"], row["winner"]) for row in rows] == [
        ("<b>Zoë", "-3", "no"),
        ("'=1+1", "4", "yes"),
    ]
    assert rows[0]["game"] == '\'@SUM(1;2),"x"'
    assert rows == rows_of(phone.ok("GET", "/export.csv"))
    assert tuple(p["name"] for p in phone.ok("GET", "/export.json")["matches"][0]["players"]) == AWKWARD


@pytest.mark.parametrize(("game", "scores"), [("leaves", [0, 2]), ("mirror", [0, 0])])
def test_a_play_is_handed_to_bg_stats(station, phone, game, scores):
    station.services.loop._referee.table.matches._wall_clock = lambda: 1_700_000_000  # 22:13:20 UTC
    match = phone.play(game, ("<b>Zoë & Co", "=1+1"))
    link = phone.ok("GET", f"/matches/{match['id']}")["bg_stats"]
    data = link.removeprefix(BG_STATS)
    assert re.fullmatch(r"[\w%.~-]+", data) and "%20" in data
    play = json.loads(unquote(data))
    assert play == {
        "sourceName": "kibitz",
        "sourcePlayId": match["id"],
        "playDate": "2023-11-14 22:14:40",
        "durationMin": 1,
        **dict.fromkeys(("location", "board", "comments"), ""),
        "game": {
            "name": match["title"],
            "sourceGameId": game,
            "bggId": 0,
            "highestWins": True,
            "noPoints": game == "mirror",
        },
        "players": [
            {"name": player["name"], "sourcePlayerId": player["person"], "startPlayer": seat == 0}
            | {"winner": seat == 1, "rank": 2 - seat, "score": scores[seat], "role": ""}
            for seat, player in enumerate(match["players"])
        ],
    }


@pytest.mark.parametrize("names", [AWKWARD, (None, None), ("Player 2", None)])
@pytest.mark.parametrize("game", SCRIPTS)
def test_an_exported_recording_replays_to_the_same_result(station, phone, game, names):
    match = phone.play(game, names)["id"]
    station.wait(600)
    phone.do(**CORRECTIONS[game])
    station.restart()
    phone.do(**CORRECTIONS[game] | ({"seal": "red"} if game == "mirror" else {}))
    kept = phone.ok("GET", f"/matches/{match}")
    winners = [names[seat] or ("Player 2 (2)" if names[0] else f"Player {seat + 1}") for seat in kept["winners"]]
    result = replay(phone.ok("GET", f"/matches/{match}/recording.json"), Path())
    assert (result["refused"], result["over"], result["winners"]) == ([], True, winners)
    if game == "mirror":
        assert result["board"] == kept["sheet"]["board"]
    else:
        assert list(result["totals"].values()) == kept["totals"]
