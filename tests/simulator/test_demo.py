"""Whole matches through mock pins and frames alone, held against what the simulated players really did."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from kibitz.device.panel import open_panel
from kibitz.device.settings import Settings
from kibitz.referee.games.registry import games_by_button
from kibitz.referee.panel.controls import NO, YES
from kibitz.referee.snapshot import Question
from kibitz.referee.virtual import VirtualTable
from kibitz.rules.message import Refusal, say
from kibitz.rules.reflection.card import Axis, Card, Sphere
from kibitz.simulator.demo import Demo, VirtualDemo
from kibitz.simulator.table import practice_table

BUTTON_OF = {game: button for button, game in games_by_button().items()}


class Evening(VirtualDemo):
    def __init__(self, edition, seed):
        table = VirtualTable(edition)
        self.panel = open_panel(Settings(), mock=True, clock=table.clock)
        table.connect(self.panel)
        super().__init__(Demo(edition.game, self.panel, seed), table)

    @property
    def sheet(self):
        return self.table.snapshot.record.standing.sheet

    def wait(self, seconds):
        until = self.table.now + seconds
        self.play_until(lambda: self.table.now >= until)

    def tap(self, *buttons):
        for button in buttons:
            self.panel.drive(button, True)
            self.panel.drive(button, False)
            self.wait(1)

    def offered(self):
        return [gesture["id"] for gesture in self.demo.view()["gestures"]]

    def do(self, *gestures):
        for gesture in gestures:
            self.play_until(self.offered)
            self.demo.act(gesture)

    def deeds(self):
        named = {seat: {"player": f"Player {seat + 1}"} for seat in range(4)}
        return [deed | named.get(deed.get("player"), {}) for deed in self.demo.players.deeds]


@pytest.fixture
def start(practice_edition):
    """Chooses the game and its players on the panel."""
    evenings = []

    def started(game, seats=("seat1", "seat3"), seed=0):
        evenings.append(evening := Evening(practice_edition(game), seed))
        evening.tap(BUTTON_OF[game], *seats, BUTTON_OF[game])
        return evening

    yield started
    for evening in evenings:
        evening.panel.close()


def test_reflection_is_played_to_its_end(start):
    evening = start("reflection", ("seat2", "seat4"))
    evening.play_to_the_end()
    result, totals = evening.table.result(), Counter()
    for deed in evening.deeds():
        totals[deed["player"]] += deed["score"]
    assert len(result["rounds"]) == 10
    assert [turn for turns in result["rounds"] for turn in turns] == evening.deeds()
    assert result["winners"] == sorted(name for name in totals if totals[name] == max(totals.values()))


def test_leaves_is_played_to_its_end_and_then_a_rematch(start):
    evening = start("leaves", ("seat1", "seat2", "seat4"))
    evening.play_to_the_end()
    result, first = evening.table.result(), evening.table.snapshot.record.id
    assert result["claims"] == evening.deeds()
    assert {claim["correct"] for claim in result["claims"]} == {True, False}
    assert [result["totals"][winner] for winner in result["winners"]] == [3]

    evening.wait(3)
    assert "fast" in evening.panel.lights.values()  # the winner's
    evening.tap("blue")
    evening.play_until(lambda: evening.sheet["round"] == 2)
    assert evening.table.snapshot.record.id != first
    assert evening.table.result()["claims"] == evening.deeds()


def test_mirror_is_played_to_its_end(start):
    evening = start("mirror")
    evening.play_to_the_end()
    result = evening.table.result()
    assert result["moves"] == evening.deeds()
    assert {move.get("captured") for move in result["moves"]} == {None, True, False}
    assert (len(result["winners"]), result["illegal_positions"]) == (1, 0)


def test_a_visitor_plays_a_seat_and_gives_it_back(start):
    evening = start("reflection")
    evening.demo.sit(0)
    evening.do("turn", "place-7", "right")
    evening.play_until(lambda: evening.sheet["round"] == 2)
    own = next(turn for turn in evening.sheet["rounds"][0]["turns"] if turn["player"] == 0)
    assert (own["axis"], own["side"]) == (7, "right")

    evening.wait(20)
    assert evening.sheet["round"] == 2
    evening.demo.sit(None)
    evening.play_until(lambda: evening.sheet["round"] == 3)


def test_a_visitor_who_cheats_is_caught(start):
    evening = start("mirror")
    evening.demo.sit(0)
    evening.wait(2)
    evening.do("take-c1", "foul", "tidy", "take-c1", "to-b2")
    evening.play_until(lambda: evening.sheet["moves"])
    result = evening.table.result()
    assert (result["moves"], result["illegal_positions"]) == ([{"from": "c1", "to": "b2"}], 1)


def test_the_board_follows_an_undo(start):
    evening = start("mirror")
    evening.play_until(lambda: evening.sheet["moves"])
    assert evening.table.command({"do": "undo"}) is None
    evening.play_until(lambda: evening.sheet["moves"])
    assert evening.table.result()["moves"] == evening.deeds()[1:]


def test_what_cannot_be_done_is_refused(start):
    evening = start("leaves")
    with pytest.raises(Refusal, match="demo_no_such_seat"):
        evening.demo.sit(2)
    evening.demo.sit(1)
    with pytest.raises(Refusal, match="demo_gesture_gone"):
        evening.demo.act("stop")


def test_a_match_that_gets_stuck_says_what_is_awaited(start):
    evening = start("mirror")
    evening.demo.sit(0)
    with pytest.raises(Refusal, match=r"demo_stalled.*mirror_turn"):
        evening.play_to_the_end()


def test_players_tell_a_referee_who_sees_no_layouts_the_truth(start):
    evening = start("leaves", ("seat1", "seat2", "seat4"))
    bare_table, show = practice_table("leaves").rig.frame([]), evening.table.frame
    middle = np.s_[450:780, 650:990]

    def show_the_middle_alone(frame):
        shown = bare_table.copy()
        shown[middle] = frame[middle]
        show(shown)

    evening.table.frame = show_the_middle_alone
    evening.play_to_the_end()
    assert evening.table.result()["claims"] == evening.deeds()
    assert {deed["correct"] for deed in evening.deeds()} == {True, False}


def test_between_matches_the_box_is_laid_out_spread_by_spread(practice_edition):
    evening = Evening(practice_edition("reflection"), 0)

    def after(gesture):
        evening.demo.act(gesture)
        evening.wait(0.5)
        return hash(evening.frame.tobytes())

    *spreads, again = [after("lay-out-reflection"), *(after("next-cards") for _ in range(3))]
    assert (len(set(spreads)), again) == (3, spreads[0])
    assert after("put-away") not in spreads
    evening.tap(BUTTON_OF["reflection"], "seat1", "seat2", BUTTON_OF["reflection"])
    assert evening.demo.view()["box"] == []
    evening.panel.close()


@pytest.mark.parametrize("is_cut", [True, False])
def test_players_say_whether_a_line_cuts_a_sphere(start, is_cut):
    evening = start("reflection")
    players = evening.demo.players
    players._card = Card(1, (Axis(1, (0, 0.5), (1, 0.5)),), (Sphere("red", (0.5, 0.51 if is_cut else 0.55), 0.05),))
    asked = say("reflection_is_cut", axis=1, colour="red")
    players.snapshot = replace(players.snapshot, waiting=asked, question=Question("1", {"yes": say("yes")}, None, None))
    answer = players.answer()
    next(answer)
    assert list(evening.panel.held()) == [YES if is_cut else NO]
    answer.close()
