"""A seat can be given up and taken over, and its secrets stay with the phone that entered them."""

import json

import pytest

import tests.station
from kibitz.device.panel import open_panel
from kibitz.referee.panel.gestures import HOLD
from kibitz.referee.ports import BUTTONS
from tests.station import refusal, repacked
from tests.web.seated import ATTACK, SEALS, asked, seated, told

NOTHING = {"seals": {}, "notes": {}}
PIN = {"X-Kibitz-Pin": "2468"}


def by_consent(station, new, blue):
    view = new.do("sit", player=0, take_over=True)
    assert (view["you"]["seat"], asked(view)) == (None, 1)
    assert refusal(new.send("answer", choice="yes")) == (403, "not_your_seat")
    blue.do("answer", choice="yes")


def by_panel(station, new, blue):
    new.ok("POST", "/knock")
    station.press("blue", HOLD)
    station.press("seat1")


def by_pin(station, new, blue):
    new.ok("PATCH", "/settings", json={"pin": "2468"})
    command = {"do": "sit", "player": 0, "take_over": True}
    assert refusal(new.post("/commands", json=command, headers={"X-Kibitz-Pin": "1111"})) == (403, "pin_wrong")
    new.ok("POST", "/commands", json=command, headers=PIN)


@pytest.mark.parametrize("take_over", [by_consent, by_panel, by_pin])
def test_a_takeover_is_announced_and_reveals_nothing(station, take_over):
    gold, blue = seated(station, registered=True)
    gold.do("note", player=0, piece="a4", text="shifty")
    take_over(station, new := station.phone(), blue)
    assert ("seat_taken_over", "ask") in told(blue.view)
    station.restart()
    assert [phone.view["you"]["seat"] for phone in (gold, blue, new)] == [None, 1, 0]
    assert (new.view["you"]["private"], gold.view["you"]["private"]) == (NOTHING, None)
    assert refusal(new.send("seals", player=0, seals=SEALS[0])) == (409, "seals_of_another_phone")
    own = new.do("note", player=0, piece="d4", text="mine")["you"]["private"]
    assert own == {"seals": {}, "notes": {"d4": {"seals": [], "text": "mine"}}}

    new.do("move", **{"from": "a1", "to": "a2"})
    blue.do("guess", seal="blue")
    assert blue.do("move", **{"from": "b3", "to": "b2"})["match"]["sheet"]["moves"][-1]["captured"]
    new.do("abandon")
    assert new.do("rematch")["you"]["seat"] == 0


def test_a_takeover_can_be_turned_down_and_a_pin_that_is_not_set_is_no_key(station):
    gold, blue = seated(station)
    command = {"do": "sit", "player": 0, "take_over": True}
    assert asked(station.phone().ok("POST", "/commands", json=command, headers=PIN)) == 1
    blue.do("answer", choice="no")
    assert refusal(blue.send(**command)) == (409, "already_seated")
    assert gold.view["you"]["seat"] == 0


def test_the_panel_gives_a_seat_after_the_end_too(station):
    _, blue = seated(station)
    blue.do("abandon")
    (new := station.phone()).ok("POST", "/knock")
    station.press("seat1")
    assert new.do("rematch")["you"]["seat"] == 0


@pytest.mark.parametrize("game", ["mirror", "leaves"])
def test_a_seat_that_is_given_up_stays_free(station, game):
    (phone := station.stranger()).ok("POST", "/knock")
    station.press("seat1")
    assert phone.start(game, camera=False)["players"][0]["has_phone"]
    assert phone.do("leave_seat")["you"]["seat"] is None
    phone.do("abandon")
    assert not any(player["has_phone"] for player in phone.do("rematch")["match"]["players"])


def test_secrets_come_back_only_to_the_phone_that_entered_them(station):
    gold, blue = seated(station, registered=True)
    secrets = gold.do("note", player=0, piece="a4", text="shifty")["you"]["private"]
    gold.do("leave_seat")
    blue.do("leave_seat")
    assert blue.do("sit", player=0)["you"]["private"] == NOTHING
    blue.do("note", player=0, piece="d4", text="not gold's")
    blue.do("leave_seat")
    assert gold.do("sit", player=0)["you"]["private"] == secrets


def test_whoever_sits_down_at_a_restored_match_sees_no_seals(stations):
    def unfinished(name, content):
        if name.startswith("matches/"):
            record = json.loads(content)
            assert not {"phones", "handovers"} & record.keys()
            record["entries"].pop()
            record["standing"] |= {"over": False, "abandoned": False}
            return json.dumps(record).encode()
        return content

    gold, _ = seated(stations(), registered=True)
    match = gold.do("abandon")["match"]["id"]
    phone = stations().phone()
    phone.ok("POST", "/restore", data=repacked(gold.ok("GET", "/backup.zip"), unfinished))
    phone.do("continue", match=match)
    assert phone.do("sit", player=1)["you"]["private"] == NOTHING
    phone.do("move", **ATTACK)
    assert phone.do("guess", seal="yellow")["match"]["sheet"]["moves"][-1]["captured"]


def test_the_outer_answer_buttons_held_at_the_start_remove_the_pin(station, phone, monkeypatch):
    def start_holding(*buttons):
        def open_held(*arguments, **options):
            panel = open_panel(*arguments, **options)
            for button in buttons:
                panel.drive(button, True)
            return panel

        monkeypatch.setattr(tests.station, "open_panel", open_held)
        station.restart()
        return phone.ok("GET", "/settings")["has_pin"]

    phone.ok("PATCH", "/settings", json={"pin": "2468"})
    assert start_holding("red")  # a button that sticks
    assert start_holding(*BUTTONS)  # a box that lies on the panel
    assert not start_holding("yellow", "red")
    assert ("pin_was_removed", "ask") in told(phone.view)
