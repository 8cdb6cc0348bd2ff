"""The goal, what an undo took back, and where an overruled card went."""

import pytest

from kibitz.referee.texts.names import named
from kibitz.referee.texts.words import words
from kibitz.rules.message import Message, say


def last_told(view, language="en"):
    return words(Message(**view["news"][-1]["message"]), language)


@pytest.mark.parametrize(
    ("game", "options", "goal"),
    [
        ("reflection", {}, "Goal: most points in 10 rounds"),
        ("reflection", {"rounds": 1}, "Goal: most points in one round"),
        ("reflection", {"target": 30}, "Goal: 30 points"),
        ("reflection", {"target": 30, "rounds": 5}, "Goal: 30 points, or most by round 5"),
        ("leaves", {"target": 1}, "Goal: win one card"),
        ("mirror", {}, "Goal: capture the red letter"),
    ],
)
def test_the_goal_is_said_at_the_start_and_stays_in_the_view(station, phone, game, options, goal):
    phone.start(game, options=options)
    assert last_told(phone.view).endswith(f"begins. {goal}")
    station.restart()
    assert words(Message(**phone.view["match"]["goal"])) == goal


@pytest.mark.parametrize(
    ("game", "commands", "what"),
    [
        ("reflection", [{"do": "count", "player": 1, "front": {"red": 2}}], "Bo scores 4."),
        ("leaves", [{"do": "stop", "player": 1}, {"do": "judge", "correct": True}], "Right! Bo takes the card."),
        ("mirror", [{"do": "guess", "seal": "red"}, {"do": "move", "from": "a1", "to": "a2"}], "Ann: master a1 to a2."),
        ("leaves", [{"do": "resign", "player": 0}], "Ann leaves the match."),
    ],
)
def test_an_undo_says_what_it_took_back(phone, game, commands, what):
    phone.start(game, camera=False)
    for command in commands:
        phone.do(**command)
    view = phone.do("undo")
    assert last_told(view) == f"Taken back: “{what}”" == words(Message(**view["match"]["log"][-1]["outcome"][0]))


def test_an_undo_that_was_stored_without_its_step_can_still_be_read():
    assert words(named(say("undone"), ["Ann"]), "de") == "Zurückgenommen: „Der letzte Schritt“"


@pytest.mark.parametrize(
    ("players", "correct", "moved_on", "told"),
    [
        ("ABC", False, False, "The card of round 1 goes to A."),
        ("ABC", True, False, "The card goes back to the middle."),
        ("ABC", True, True, "The card of round 1 goes to nobody."),
        ("AB", True, False, "A hands the card of round 1 to B."),
        ("AB", False, True, "B hands the card of round 1 to A."),
    ],
)
def test_an_overrule_says_where_the_card_went(phone, players, correct, moved_on, told):
    phone.start("leaves", players, camera=False)
    phone.do("stop", player="A")
    phone.do("judge", correct=correct)
    if moved_on:
        phone.do("skip")
    assert last_told(phone.do("overrule")) == told
