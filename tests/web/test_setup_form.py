"""The set-up form that all phones and the panel share, and who plays a rematch."""

import pytest

from tests.station import refusal


def names(view):
    return {button: player["name"] for button, player in view["form"]["players"].items()}


def test_phones_fill_in_one_form(station, phone):
    other = station.phone()
    assert names(phone.do("choose", game="reflection")) == {"1": "", "2": ""}
    phone.do("form", game="reflection", players={"1": {"name": "Ann "}}, options={"rounds": 3, "junk": 1})
    other.do("form", game="reflection", players={"1": {"token": "red"}, "4": {"name": "Opa"}, "2": None}, first=4)
    form = phone.view["form"]
    assert form == other.view["form"] and names(phone.view) == {"1": "Ann ", "4": "Opa"}
    assert (form["players"]["1"]["token"], form["first"], form["options"]) == ("red", 4, {"rounds": 3})
    assert station.stranger().view["form"] is None


def test_names_outlast_another_choice_but_not_the_start(phone):
    phone.do("choose", game="leaves")
    phone.do("form", game="leaves", players={"2": {"name": "Bo"}}, options={"target": 5})
    phone.do("choose", game=None)
    view = phone.do("choose", game="mirror")
    assert (names(view), view["form"]["options"]) == ({"1": "", "2": "Bo"}, {})
    assert phone.do("form", game="leaves", players={"2": {"name": "late"}})["form"] == view["form"]
    phone.play("mirror")
    assert names(phone.do("choose", game="mirror")) == {"1": "", "2": ""}


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"players": {"3": {}}}, "player_count"),
        ({"players": {"1": None}}, "player_count"),
        ({"players": {"1": None, "5": {}}}, "bad_value"),
        ({"players": {"1": {"name": "x" * 41}}}, "bad_value"),
        ({"players": {"1": {"name": "Ann"}}, "options": {"start": 7}}, "bad_value"),
    ],
)
def test_a_bad_change_leaves_the_form_as_it_was(phone, change, code):
    before = phone.do("choose", game="mirror")["form"]
    assert refusal(phone.send("form", game="mirror", **change))[1] == code
    assert phone.view["form"] == before


def test_the_panel_joins_the_form_and_starts_what_phones_have_entered(station, phone):
    phone.do("choose", game="leaves")
    phone.do("form", game="leaves", players={"2": {"name": "Bo"}}, options={"target": 5})
    for button in ("seat4", "seat2"):
        station.press(button)
    assert names(phone.view) == {"2": "Bo", "4": ""}
    phone.do("form", game="leaves", first=4)
    station.press("blue")
    match = phone.view["match"]
    assert [(player["button"], player["name"]) for player in match["players"]] == [(4, None), (2, "Bo")]
    assert match["options"] == {"target": 5}


@pytest.mark.parametrize(
    ("players", "leaving", "staying"),
    [("ABC", "B", "AC"), ("ABCD", "DAB", "BC"), ("AB", "A", "AB")],
    ids=["one left", "the last gave up", "one of two gave up"],
)
def test_a_rematch_leaves_out_whoever_left(phone, players, leaving, staying):
    phone.start("leaves", players)
    phone.do("sit", player=staying[-1])
    for name in leaving:
        view = phone.do("resign", player=name)
    if not view["match"]["over"]:
        phone.do("abandon")
    view = phone.do("rematch")
    seated = [(player["name"], player["button"]) for player in view["match"]["players"]]
    assert seated == [(name, players.index(name) + 1) for name in staying]
    assert view["you"]["seat"] == len(staying) - 1


def test_a_rematch_keeps_the_teams_of_those_who_stay(phone):
    phone.start("pad", "ABC", options={"teams": ["X", "Y", "Z"]})
    phone.do("resign", player="B")
    phone.do("abandon")
    assert phone.do("rematch")["match"]["options"]["teams"] == ["X", "Z"]


def test_the_panel_does_not_take_up_a_form_that_was_put_aside(station, phone):
    phone.do("choose", game="leaves")
    phone.do("form", game="leaves", players={"1": {"name": "Gone"}})
    phone.do("choose", game=None)
    station.press("blue")
    assert names(phone.view) == {"1": "", "2": ""}
