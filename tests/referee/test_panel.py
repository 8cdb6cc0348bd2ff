"""docs/panel.md, through mock pins. What needs a camera is in each game's own tests."""

import pytest

from kibitz.device.panel import open_panel
from kibitz.device.settings import Settings
from kibitz.referee.matches.confirmations import CONFIRM_WITHIN
from kibitz.referee.panel.controls import DEAD_TIME
from kibitz.referee.panel.gestures import HOLD
from kibitz.referee.panel.lights import VERDICT
from kibitz.referee.ports import ANSWER_BUTTONS, Edge
from kibitz.referee.referee import Referee
from kibitz.referee.virtual import VirtualTable
from kibitz.rules.message import Refusal
from tests.station import CARD, MIRROR_START

MENU = dict.fromkeys(ANSWER_BUTTONS, "slow")


class PanelTable(VirtualTable):
    def __init__(self):
        super().__init__()
        self.switched_off = 0
        self.referee = Referee(self.referee.table, self.now, shut_down=self.shut_down)
        self.panel = open_panel(Settings(), mock=True, clock=self.clock)
        self.connect(self.panel)

    def shut_down(self):
        self.switched_off += 1

    def press(self, button, seconds=0.1):
        self.panel.drive(button, True)
        self.advance(self.now + seconds)
        self.panel.drive(button, False)

    def tap(self, *buttons, seconds=0.1):
        for button in buttons:
            self.press(button, seconds)
            self.advance(self.now + 2 * VERDICT)

    def hold(self, button):
        self.tap(button, seconds=HOLD + 0.1)

    @property
    def lights(self):
        return {name: light for name, light in self.panel.lights.items() if light != "off"}

    @property
    def totals(self):
        return self.snapshot.record.standing.totals

    @property
    def told(self):
        return self.snapshot.news[-1].message.code


@pytest.fixture
def table():
    table = PanelTable()
    yield table
    table.panel.close()


@pytest.fixture
def leaves(table):
    table.tap("blue", "seat1", "seat3", "seat4", "blue")
    return table


@pytest.mark.parametrize(("button", "game"), list(zip(ANSWER_BUTTONS, ("reflection", "leaves", "mirror"), strict=True)))
def test_the_menu_chooses_the_game_and_the_players(table, button, game):
    assert table.lights == MENU
    table.tap(button, "seat4")
    assert table.lights == {button: "on", "seat4": "on"}
    table.tap(button)
    assert table.told == "player_count"
    table.tap("seat1", "seat2", "seat1")
    assert table.lights == {button: "slow", "seat2": "on", "seat4": "on"}
    table.tap(button)
    setup = table.snapshot.record.setup
    assert (setup.game, [player.button for player in setup.players]) == (
        game,
        [4, 2] if game == "reflection" else [2, 4],
    )


def test_a_question_and_its_verdict_show_at_the_right_seat(leaves):
    leaves.tap("seat3")
    assert leaves.lights == {"seat3": "on", "blue": "slow", "red": "slow"}
    leaves.press("red")
    assert leaves.lights == {"seat3": "fast", "red": "on"}
    leaves.advance(leaves.now + VERDICT)
    assert leaves.lights == {"seat1": "on", "seat4": "on"}
    leaves.tap("seat4")
    leaves.press("blue")
    assert (leaves.lights, leaves.totals) == ({"seat4": "on", "blue": "on"}, (0, 0, 1))


def test_a_refused_press_flickers_and_says_why(leaves):
    leaves.press("seat2")
    assert (leaves.lights, leaves.told) == (dict.fromkeys(ANSWER_BUTTONS, "fast"), "seat_not_playing")


def test_a_double_tap_does_not_answer_the_next_question(leaves):
    leaves.tap("seat1", "seat3")
    leaves.press("red")
    leaves.press("red", DEAD_TIME / 2)
    assert leaves.result()["claims"] == [{"player": "Player 1", "correct": False}]


def test_a_tap_that_comes_just_after_a_phone_has_answered_does_not_overrule(leaves):
    leaves.tap("seat1")
    leaves.command({"do": "judge", "correct": True})
    leaves.tap("red")
    assert leaves.totals == (1, 0, 0)
    leaves.tap("red")
    assert leaves.totals == (0, 0, 0)


def test_a_press_that_began_before_a_question_does_not_answer_it(leaves):
    leaves.panel.drive("blue", True)
    leaves.advance(leaves.now + 0.1)
    leaves.press("seat1")
    leaves.panel.drive("blue", False)
    assert (leaves.result()["claims"], leaves.told) == ([], "question_is_new")


def test_holding_left_undoes_once(leaves):
    leaves.tap("seat1", "blue", "seat3", "blue")
    leaves.tap("yellow", seconds=5 * HOLD)
    assert (leaves.totals, leaves.snapshot.waiting.code) == ((1, 0, 0), "leaves_is_it_right")


@pytest.mark.parametrize(("seconds", "told"), [(0.1, "scores"), (HOLD, "undone")])
def test_tap_and_hold_are_told_apart_by_their_own_times_behind_a_stalled_disk(leaves, seconds, told):
    leaves.tap("seat1", "blue")
    pressed_at, leaves.now = leaves.now, leaves.now + 10
    leaves.step(Edge("yellow", True, pressed_at))
    leaves.step(Edge("yellow", False, pressed_at + seconds))
    assert leaves.told == told


def test_the_scores_are_blinked_seat_by_seat(table):
    table.command({"do": "start", "game": "pad", "players": [{"button": 3}, {"button": 1}]})
    for player, score in enumerate((21, -3)):
        table.command({"do": "score", "player": player, "round": 1, "score": score})
    table.press("yellow")
    blinks = []
    for _ in range(30):
        blinks += [sorted(table.lights)] if {"yellow", "blue"} & table.lights.keys() else []
        table.advance(min(table.referee.next_deadline(), table.now + 1))
    assert blinks == [["seat3", "yellow"]] * 2 + [["blue", "seat3"]] + [["blue", "red", "seat1"]] * 3


def test_the_winner_blinks_and_middle_plays_a_rematch(leaves):
    leaves.tap(*["seat3", "blue"] * 3)
    first = leaves.snapshot.record
    assert leaves.lights == {"seat3": "fast", "blue": "on"}
    leaves.tap("blue")
    assert (leaves.snapshot.record.id != first.id, leaves.snapshot.record.setup) == (True, first.setup)
    assert leaves.totals == (0, 0, 0)


def test_holding_right_lets_a_seat_resign_or_the_table_abandon(leaves):
    leaves.hold("red")
    leaves.tap("red")
    leaves.hold("red")
    leaves.advance(leaves.now + CONFIRM_WITHIN)
    assert leaves.snapshot.record.entries == () and leaves.snapshot.question is None
    leaves.hold("red")
    leaves.tap("seat3")
    assert leaves.snapshot.record.standing.resigned == (1,)
    leaves.hold("red")
    leaves.tap("blue")
    assert leaves.snapshot.record.standing.abandoned
    leaves.hold("red")
    assert (leaves.lights, leaves.switched_off) == (MENU, 0)


def test_the_table_is_switched_off_only_after_a_yes(table):
    for answer, times in (("red", 0), ("blue", 1)):
        table.hold("red")
        assert table.lights == {"blue": "slow", "red": "slow"}
        table.tap(answer)
        assert table.switched_off == times


def test_a_refused_shut_down_is_announced(table):
    def refuse():
        raise Refusal("power_not_appliance")

    table.referee = Referee(table.referee.table, table.now, shut_down=refuse)
    table.hold("red")
    table.tap("blue")
    assert (table.told, table.lights) == ("power_not_appliance", MENU)


def test_a_side_goes_to_the_lit_seat_or_to_the_one_just_pressed(table):
    table.tap("yellow", "seat1", "seat2", "yellow")
    table.command({"do": "card", "card": CARD})
    for player in (0, 1):
        table.command({"do": "place", "player": player, "axis": player + 1})
    assert table.lights == {"seat1": "on", "blue": "slow", "red": "slow"}
    table.tap("seat2", "red", "blue")
    assert [turn["side"] for turn in table.result()["rounds"][0]] == ["left", "right"]


def test_undoing_an_attack_needs_each_players_own_hold(table):
    table.command({"do": "start", "game": "mirror", "players": [{}, {}], "options": {"start": MIRROR_START}})
    for origin, target in (("a1", "a2"), ("a4", "a3"), ("a2", "a3")):
        table.command({"do": "move", "from": origin, "to": target})
    table.tap("blue", "blue")
    table.hold("yellow")
    assert table.lights == {"seat1": "slow"}
    table.hold("seat1")
    table.tap("seat2")
    assert table.result()["moves"][-1]["captured"]
    for button in ("yellow", "seat1", "seat2"):
        table.hold(button)
    assert len(table.result()["moves"]) == 2
