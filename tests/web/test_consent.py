"""Where phones hold the seats, no one player changes an attack, a position or the end."""

import pytest

from kibitz.referee.panel.gestures import HOLD
from tests.station import refusal
from tests.web.seated import ATTACK, FACING, SEALS, asked, seated

MOVE, GUESS = {"do": "move", **ATTACK}, {"do": "guess", "seal": "red"}
SHOW_RED = {"do": "show", "seal": "red", "of": "defender"}
POSITION = {"do": "position", "rows": ["m..m", "....", ".M..", "M..M"], "player": 0}


def sheet(phone):
    return phone.view["match"]["sheet"]


@pytest.mark.parametrize(
    ("registered", "before", "change"),
    [
        (True, [MOVE, GUESS], SHOW_RED),
        (True, [MOVE, GUESS], {"do": "show", "seal": "red"}),
        (False, [MOVE, GUESS], SHOW_RED),
        (False, [MOVE, GUESS], {"do": "guess", "seal": "blue"}),
        (False, [MOVE], {"do": "settle", "captured": True}),
        (False, [], POSITION),
    ],
    ids=["correction", "bare correction", "show", "second guess", "settle", "position"],
)
def test_it_waits_for_the_other_player(station, registered, before, change):
    gold, blue = seated(station, registered)
    for command in before:
        gold.do(**command)
    was = sheet(gold)
    assert (asked(gold.do(**change)), sheet(gold)) == (1, was)
    assert refusal(gold.send("answer", choice="yes")) == (403, "not_your_seat")
    assert blue.do("answer", choice="no")["match"]["sheet"] == was
    gold.do(**change)
    assert blue.do("answer", choice="yes")["match"]["sheet"] != was


def test_a_third_phone_needs_both_and_the_panel_can_answer(station):
    gold, _ = seated(station)
    assert asked(station.phone().do(**POSITION)) == 0
    assert asked(gold.do("answer", choice="yes")) == 1
    station.press("seat2", HOLD)
    assert sheet(gold)["board"] == POSITION["rows"]


def test_a_seat_without_a_phone_is_not_asked(station):
    gold, blue = seated(station)
    blue.do("leave_seat")
    assert gold.do(**POSITION)["match"]["sheet"]["board"] == POSITION["rows"]
    assert gold.do("undo")["match"]["sheet"]["board"] == FACING


def test_a_position_is_not_taken_back_alone(station):
    gold, blue = seated(station)
    gold.do(**POSITION)
    blue.do("answer", choice="yes")
    assert asked(blue.do("undo")) == 0
    assert gold.do("answer", choice="yes")["match"]["sheet"]["board"] == FACING


def test_a_past_match_comes_to_the_table_for_its_consent(station):
    gold, blue = seated(station, registered=True)
    gold.do(**MOVE)
    gold.do(**GUESS)
    gold.do(**SHOW_RED)
    match = blue.do("answer", choice="yes")["match"]["id"]
    correction = SHOW_RED | {"seal": "yellow", "match": match}
    blue.start("pad")
    assert refusal(blue.send(**correction)) == (409, "consent_needs_table")
    blue.do("abandon")
    assert (asked(view := blue.do(**correction)), view["match"]["winners"]) == (0, [0])
    gold.do("answer", choice="yes")
    station.restart()
    assert (gold.view["match"]["id"], gold.view["match"]["over"]) == (match, False)


def test_the_waiting_player_cannot_guess_or_attack_for_the_other(station):
    gold, blue = seated(station)
    assert refusal(blue.send(**GUESS)) == refusal(blue.send(**MOVE)) == (403, "not_your_seat")
    gold.do(**MOVE)
    assert refusal(blue.send(**GUESS)) == (403, "not_your_seat")
    gold.do(**GUESS)
    assert blue.do(**SHOW_RED)["match"]["winners"] == [0]


def test_a_position_that_is_unchanged_keeps_the_winner(phone):
    match = phone.play("mirror")
    for player in (0, 1):
        unchanged = phone.send("position", rows=match["sheet"]["board"], player=player)
        assert refusal(unchanged) == (409, "position_unchanged")
    assert phone.view["match"]["winners"] == [1]


def test_pieces_keep_their_seals_and_notes_when_the_position_is_set(station):
    gold, blue = seated(station, registered=True)
    gold.do("note", player=0, piece="a4", text="shifty")
    secrets = [phone.view["you"]["private"] for phone in (gold, blue)]
    gold.do(**MOVE)
    gold.do("guess", seal="yellow")
    # Two of blue's masters have moved, and the third, which was lost, is put back.
    gold.do("position", rows=[".mm.", "m...", ".M..", "M..M"], player=0, pieces={"b4": "a4", "c4": "d4"})
    pieces = blue.do("answer", choice="yes")["match"]["sheet"]["pieces"]
    assert [pieces[square]["id"] for square in ("b4", "c4", "a3")] == ["a4", "d4", "b3"]
    assert [phone.view["you"]["private"] for phone in (gold, blue)] == secrets
    for wrong in ({"a1": "a4"}, {"a1": "d1", "d1": "d1"}, {"a2": "a1"}, {"a1": "z9"}):
        assert refusal(gold.send(**POSITION, pieces=wrong)) == (409, "no_such_piece")


def test_a_late_registration_cannot_contradict_a_shown_seal(station):
    gold, blue = seated(station)
    gold.do(**MOVE)
    gold.do(**GUESS)
    blue.do("show", seal="blue")
    assert refusal(blue.send("seals", player=1, seals=SEALS[1])) == (409, "seal_was_shown")
    assert blue.do("seals", player=1, seals=SEALS[1] | {"b3": "blue"})["match"]["sheet"]["registered"][1]


@pytest.mark.parametrize(("choice", "winners"), [("yes", [1]), ("no", [])])
def test_a_draw_by_a_lost_attacker_still_asks_whether_it_was_red(station, choice, winners):
    gold, blue = seated(station, start=["l....l", "......", "..l...", "..M...", "......", "L....L"])
    gold.do("move", **{"from": "c3", "to": "c4"})
    gold.do(**GUESS)
    view = blue.do("show", seal="yellow")
    assert (view["match"]["over"], view["match"]["winners"], asked(view)) == (True, [], 0)
    assert refusal(blue.send("show", seal="red", of="lost")) == (403, "not_your_seat")
    view = gold.do("answer", choice=choice)
    assert (view["match"]["over"], view["match"]["winners"], view["question"]) == (True, winners, None)
