"""Every line of the printed cards, pressed as it is printed, does what it says."""

import pytest

from kibitz.referee.panel.guide import guide
from kibitz.referee.ports import ANSWER_BUTTONS
from kibitz.referee.texts.words import words
from kibitz.rules import GAMES
from kibitz.rules.message import say
from tests.referee.test_panel import PanelTable
from tests.station import CARD, OPTIONS

OWN = "seat2"  # the reader's; they are the second player
LINES = [(game, line) for game in GAMES for part in guide(game) for line in part.lines]
PLACED = [{"do": "card", "card": CARD}, {"do": "place", "player": 1, "axis": 1}]
CLAIMED = [{"do": "stop", "player": 1}]
WON = [*CLAIMED, {"do": "judge", "correct": True}]
ATTACK = [{"do": "move", "from": one, "to": other} for one, other in (("a1", "a2"), ("a4", "a3"), ("a2", "a3"))]
GUESSED = [*ATTACK, {"do": "guess", "seal": "blue"}]
ATTACK_LOST = [{"do": "move", "from": "b1", "to": "b2"}, {"do": "move", "from": "a4", "to": "a3"}, ATTACK[0]]
ATTACK_LOST += [{"do": "move", "from": "a3", "to": "a2"}, {"do": "settle", "captured": False}]
ONE_STEP = {"reflection": [{"do": "count", "player": 0, "front": {}}], "leaves": CLAIMED, "mirror": ATTACK[:1]}
ENDED = [{"do": "abandon"}]


@pytest.fixture
def table():
    table = PanelTable()
    yield table
    table.panel.close()


def logged(**command):
    return lambda table, _: command.items() <= table.snapshot.record.entries[-1].command.items()


def logged_seal(do):
    return lambda table, choice: logged(do=do, seal=ANSWER_BUTTONS[choice])(table, choice)


def asked(table):
    table.referee.table.confirm(say("yes"), lambda: table.answers.append("yes"))
    table.answers = []
    table.command({"do": "choose", "game": None})  # any event puts the question


# By the line's code: what comes before it, and what holds after it. `choice` counts a line's alternatives.
MEANINGS = {
    "guide_left": (PLACED, logged(do="side", player=1, side="left")),
    "guide_right": (PLACED, logged(do="side", player=1, side="right")),
    "guide_scores": ([], lambda table, _: table.told == "scores"),
    "guide_stop": ([], logged(do="stop", player=1)),
    "guide_overrule": (WON, logged(do="overrule")),
    "guide_skip": ([], logged(do="skip")),
    "guide_guess": (ATTACK, logged_seal("guess")),
    "guide_show": (GUESSED, logged_seal("show")),
    "guide_own_word": (ATTACK_LOST, lambda table, choice: logged(do="show", seal=("red", None)[choice])(table, choice)),
    "guide_yes_or_no": (asked, lambda table, no: table.answers == ["yes"][no:] and table.snapshot.question is None),
    "guide_undo": (ONE_STEP, logged(do="undo")),
    "guide_resign": ([], logged(do="resign", player=1)),
    "guide_abandon": ([], logged(do="abandon")),
    "guide_rematch": (ENDED, lambda table, _: table.told == "match_started" and table.snapshot.record.entries == ()),
    "guide_menu": (ENDED, lambda table, _: table.snapshot.waiting.code == "choose_game"),
}
IN_A_MATCH = [
    pytest.param(game, line, choice, id=f"{game}-{line.text.code}-{choice}")
    for game, line in LINES
    if not line.text.code.startswith("guide_start")
    for choice in range(len(line.presses) if line.any_one else 1)
]


def press(table, one, seat=OWN):
    (table.hold if one.held else table.tap)(seat if one.button == "seat" else one.button)


@pytest.mark.parametrize(("game", "line", "choice"), IN_A_MATCH)
def test_a_line_does_what_it_says(table, game, line, choice):
    before, holds = MEANINGS[line.text.code]
    assert table.command({"do": "start", "game": game, "players": [{}, {}], "options": OPTIONS[game]}) is None
    if callable(before):
        before(table)
    else:
        assert not any(map(table.command, before[game] if isinstance(before, dict) else before))
    table.advance(table.now + 1)
    for one in [line.presses[choice]] if line.any_one else line.presses:
        press(table, one)
    assert holds(table, choice)


@pytest.mark.parametrize("game", GAMES)
def test_the_first_line_starts_the_game_with_the_oldest_where_it_says_so(table, game):
    line = guide(game)[0].lines[0]
    choose, join, start = line.presses
    press(table, choose)
    assert (table.told == "oldest_joins_first") == ("oldest" in words(line.text)) == (game == "reflection")
    for seat in ("seat3", "seat1"):
        press(table, join, seat)
    press(table, start)
    setup = table.snapshot.record.setup
    assert setup.game == game
    assert [player.button for player in setup.players] == ([3, 1] if game == "reflection" else [1, 3])
