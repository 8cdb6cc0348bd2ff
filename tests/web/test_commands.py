import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.station import SCRIPTS, refusal


@pytest.mark.parametrize("game", SCRIPTS)
def test_each_game_is_played_to_its_end_by_hand_and_outlasts_a_restart(station, phone, game):
    match = phone.play(game)
    assert (match["over"], match["winners"]) == (True, [1])
    assert phone.view["waiting"] == {"code": "wins", "values": {"player": "Bo"}}
    station.restart()
    assert phone.view["match"] == match


def test_a_refusal_gives_its_reason_in_words_and_changes_nothing(phone):
    before = phone.start("leaves")
    response = phone.send("judge", correct=True)
    assert refusal(response) == (409, "nobody_queued")
    assert response.json["error"]["text"] == phone.ok("GET", "/messages")["nobody_queued"]
    assert refusal(phone.send("dance")) == (400, "unknown_command")
    assert refusal(phone.send("stop", player="Cy")) == (400, "no_such_player")
    assert refusal(phone.send("start", game="pad", players=[{}])) == (409, "match_running")
    assert phone.view["match"] == before


def test_a_repeated_command_acts_once_even_across_a_restart(station, phone):
    phone.start("pad")
    for score in (1, 2):
        phone.do("score", player=0, round=score, score=score)
    for _ in range(2):
        assert phone.do("undo", id="u")["match"]["totals"] == [1, 0]
    station.restart()
    assert phone.do("undo", id="u")["match"]["totals"] == [1, 0]


def test_a_repeated_start_starts_one_match(phone):
    assert phone.start("pad", id="s")["id"] == phone.start("pad", id="s")["id"]


def test_a_stale_page_cannot_judge_the_next_claim_or_play_in_the_next_match(phone):
    match = phone.start("leaves", ("Ann", "Bo", "Cy"))
    for player in (0, 1):
        seen = phone.do("stop", player=player)
    phone.do("judge", correct=False, step=seen["match"]["step"])
    assert refusal(phone.send("judge", correct=False, step=seen["match"]["step"])) == (409, "page_outdated")
    assert refusal(phone.send("answer", choice="no", question=seen["question"]["id"])) == (409, "question_gone")
    phone.do("abandon")
    phone.do("rematch", match=match["id"])
    assert refusal(phone.send("stop", player=0, match=match["id"])) == (409, "page_outdated")
    assert refusal(phone.send("rematch", match=match["id"])) == (409, "page_outdated")


def test_presses_from_four_phones_in_one_instant_all_count(station, phone):
    step, phones = phone.start("leaves", "ABCD")["step"], [station.phone() for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda seat: phones[seat].do("stop", player=seat, step=step, round=1), range(4)))
    assert sorted(phone.view["match"]["sheet"]["queue"]) == [0, 1, 2, 3]


def test_a_phone_cannot_backdate_its_press(station, phone):
    phone.start("leaves")
    station.wait(5)
    phone.do("stop", player=0)
    station.wait(1)
    assert phone.do("stop", player=1, pressed_at=0)["match"]["sheet"]["queue"] == [0, 1]


def test_a_match_starts_with_no_names_and_gets_them_later(phone):
    match = phone.play("leaves", (None, None))
    assert phone.view["waiting"]["values"]["player"] == {"code": "player_number", "values": {"number": 2}}
    phone.start("pad")
    phone.do("name", match=match["id"], player=1, name="bo")
    assert refusal(phone.send("name", match=match["id"], player=0, name="BO")) == (409, "name_taken")
    bo = phone.view["match"]["players"][1]["person"]
    assert phone.ok("GET", f"/people/{bo}")["games"] == [{"game": "leaves", "played": 1, "won": 1, "best": 2}]


def test_a_player_can_resign_and_a_match_be_abandoned(phone):
    phone.start("reflection", "ABC")
    assert not phone.do("resign", player="a")["match"]["over"]
    assert phone.do("resign", player=2)["match"]["winners"] == [1]
    phone.do("rematch")
    match = phone.do("abandon")["match"]
    assert (match["over"], match["abandoned"], match["winners"]) == (True, True, [])


def test_every_page_is_sent_each_change(station, phone):
    with station.stranger().get("/events") as stream:
        views = (json.loads(chunk[5:]) for chunk in stream.iter_encoded() if chunk.startswith(b"data:"))
        assert next(views)["match"] is None
        started = phone.start("pad")
        assert next(views)["match"] == started
        phone.do("score", player=0, round=1, score=7)
        assert next(views)["match"]["totals"] == [7, 0]


def test_the_messages_come_in_both_languages(phone):
    assert phone.ok("GET", "/messages?language=de")["yes"] == "Ja"
    assert refusal(phone.get("/messages?language=xx")) == (400, "bad_value")


def test_the_ids_of_start_and_rematch_outlast_a_restart(station, phone):
    first = phone.start("pad", id="start")["id"]
    phone.do("abandon")
    second = phone.do("rematch", id="again", match=first)["match"]["id"]
    for _ in ("running", "over"):
        station.restart()
        assert phone.start("pad", id="start")["id"] == second
        assert phone.do("rematch", id="again", match=first)["match"]["id"] == second
        phone.send("abandon")
    assert len(phone.ok("GET", "/matches")["matches"]) == 2
