"""Photos from the hand, through the real readers: the quick check, and matches that no camera follows."""

from dataclasses import replace

import pytest

from kibitz.referee.replay import replay
from kibitz.rules.reflection.card import SIDES
from kibitz.vision.reading import read_handheld
from tests.handheld import REFLECTION, card_photo, claim_photo
from tests.station import refusal, until


@pytest.fixture
def boxes(station, practice_edition):
    return {game: station.services.library.add(practice_edition(game)).id for game in ("reflection", "leaves")}


@pytest.fixture
def misread(monkeypatch):
    def changing(change):
        monkeypatch.setattr("kibitz.web.photos.read_handheld", lambda *given: change(read_handheld(*given)))

    return changing


def begin(phone, boxes, game, **fields):
    return phone.start(game, camera=False, edition=boxes[game], **fields)


def send(phone, seen, photo):
    """`seen` is the match as the page showed it."""
    return phone.post(f"/matches/{seen['id']}/photo", query_string=seen["photograph"], data=photo)


def placed(view):
    return [(turn["player"], turn["axis"]) for turn in view["match"]["sheet"]["rounds"][-1]["turns"]]


def test_a_quick_check_gives_every_score_and_stores_nothing(phone, boxes):
    checked, card = (
        phone.ok("POST", f"/editions/{boxes['reflection']}/check", data=card_photo(1, 3)),
        REFLECTION.card(1),
    )
    assert {(axis["number"], side): axis[side]["scores"] for axis in checked["axes"] for side in SIDES} == {
        (axis.number, side): [card.score(axis.number, side)] for axis in card.axes for side in SIDES
    }
    assert [(axis["number"], axis["token"]) for axis in checked["axes"] if axis["token"]] == [(3, "orange")]
    assert phone.ok("GET", "/matches")["matches"] == []


@pytest.mark.parametrize(("built", "correct"), [(1, True), (2, False)])
def test_a_quick_check_tells_a_right_layout_from_a_wrong_one(phone, boxes, built, correct):
    [verdict] = phone.ok("POST", f"/editions/{boxes['leaves']}/check", data=claim_photo(1, built))["verdicts"]
    assert verdict["correct"] is correct and verdict["picture"].startswith("data:image/jpeg")


def test_a_photo_that_shows_too_little_gets_advice_and_no_verdict(phone, boxes):
    for game, photo in (("reflection", card_photo(None)), ("leaves", claim_photo(1, None))):
        assert refusal(phone.post(f"/editions/{boxes[game]}/check", data=photo)) == (409, "photo_unclear")
    assert refusal(phone.post(f"/editions/{boxes['leaves']}/check", data=b"text")) == (400, "not_a_photo")


def test_a_match_by_photos_takes_the_players_clockwise_and_replays(phone, boxes, tmp_path):
    match = begin(phone, boxes, "reflection", options={"rounds": 2, "best_side": True})
    first = send(phone, match, card_photo(1, 3, 7)).json
    assert placed(first) == [(0, 3), (1, 7)]
    last = send(phone, first["match"], card_photo(2, 5, 9)).json
    assert placed(last) == [(1, 9), (0, 5)] and last["match"]["over"] and last["match"]["photograph"] is None

    def best(card, axis):
        return max(REFLECTION.card(card).score(axis, side) for side in SIDES)

    result = replay(phone.ok("GET", f"/matches/{match['id']}/recording.json"), tmp_path)
    assert result["totals"] == {"Ann": best(1, 3) + best(2, 5), "Bo": best(1, 7) + best(2, 9)}
    assert list(result["totals"].values()) == last["match"]["totals"] and result["refused"] == []
    until(lambda: phone.get(f"/matches/{match['id']}/photos/1.jpg").status_code == 200)


def test_a_second_photo_of_a_card_does_not_score_the_next_round(phone, boxes):
    match = begin(phone, boxes, "reflection", options={"best_side": True})
    scored = send(phone, match, card_photo(1, 3, 7)).json["match"]
    assert refusal(send(phone, match, card_photo(1, 3, 7))) == (409, "photo_too_late")
    assert send(phone, scored, card_photo(1, 3, 7)).json["waiting"]["code"] == "reflection_same_card"
    view = phone.do("answer", choice="no")
    assert view["question"] is None and view["match"]["log"] == scored["log"]


def test_a_token_that_is_not_found_is_asked_for_and_a_new_photo_replaces_the_question(phone, boxes):
    match = begin(phone, boxes, "reflection")
    first, second = (send(phone, match, card_photo(1, 3)).json for _ in range(2))
    assert second["waiting"]["values"]["player"] == "Bo" and second["match"]["log"] == []
    assert "3" not in [one["choice"] for one in second["question"]["choices"]]
    assert refusal(phone.send("answer", choice="7", question=first["question"]["id"])) == (409, "question_gone")
    assert placed(phone.do("answer", choice="8", question=second["question"]["id"])) == [(0, 3), (1, 8)]


def test_a_photo_completes_a_round_that_was_begun_by_hand(phone, boxes):
    begin(phone, boxes, "reflection")
    match = phone.do("count", player=0, front={"green": 2})["match"]
    view = send(phone, match, card_photo(1, 3, 7)).json
    assert placed(view) == [(0, None), (1, 7)] and view["match"]["totals"] == [4, 0]


def test_a_close_call_is_asked_about_only_on_a_taken_axis(phone, boxes, misread):
    misread(lambda reading: replace(reading, close_calls=((3, 0), (4, 0))))
    match = begin(phone, boxes, "reflection")
    asked = send(phone, match, card_photo(1, 3, 7)).json
    assert (asked["waiting"]["code"], asked["waiting"]["values"]["axis"]) == ("reflection_is_cut", 3)
    assert phone.get("/question.jpg").status_code == 200
    assert placed(phone.do("answer", choice="yes")) == [(0, 3), (1, 7)]
    turn = phone.do("side", player=0, side="left")["match"]["sheet"]["rounds"][0]["turns"][0]
    assert sum(turn["seen"].values()) % 2 != sum(REFLECTION.card(1).seen(3, "left").values()) % 2


def test_a_photo_judges_only_the_claim_that_it_was_taken_of(phone, boxes):
    begin(phone, boxes, "leaves", names=("Ann", "Bo", "Cy"))
    seen = phone.do("stop", player=0)["match"]
    phone.station.wait(1)
    phone.do("stop", player=1)
    judged = send(phone, seen, claim_photo(1, 2)).json["match"]
    assert (judged["sheet"]["out"], judged["photograph"]) == ([0], {"round": 1, "player": 1})
    assert refusal(send(phone, seen, claim_photo(1, 2))) == (409, "photo_too_late")
    assert send(phone, judged, claim_photo(1, 1)).json["match"]["totals"] == [0, 1, 0]


def test_a_doubtful_leaf_is_asked_about_and_two_layouts_are_not_judged(phone, boxes, misread):
    def doubtful(reading):
        (first, *rest), *rows = (layout := reading.layouts[0]).kinds
        return replace(reading, layouts=(replace(layout, kinds=(((*first, "another"), *rest), *rows)),))

    begin(phone, boxes, "leaves")
    seen = phone.do("stop", player=1)["match"]
    misread(lambda reading: replace(reading, layouts=reading.layouts * 2))
    assert refusal(send(phone, seen, claim_photo(1, 1))) == (409, "leaves_several_layouts")
    misread(doubtful)
    asked = send(phone, seen, claim_photo(1, 1)).json
    assert asked["question"]["picture"] and asked["match"]["totals"] == [0, 0]
    answered = phone.do("answer", choice="yes")["match"]
    assert answered["totals"] == [0, 1] and answered["log"][-1]["photo"]


def test_a_match_under_the_camera_takes_no_photo(phone, boxes):
    match = phone.start("reflection", edition=boxes["reflection"])
    assert match["photograph"] is None
    assert refusal(send(phone, match | {"photograph": {"round": 1}}, card_photo(1, 3, 7))) == (409, "photo_not_needed")
