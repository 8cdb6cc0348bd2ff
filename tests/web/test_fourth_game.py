"""A game that kibitz does not know is registered from outside, and played through the API and the panel."""

from dataclasses import dataclass, replace

import pytest

from kibitz.inputs import Model, validated
from kibitz.referee.effects import News
from kibitz.referee.games.figure import Figure
from kibitz.referee.games.game import Game
from kibitz.referee.games.registry import GAMES, register
from kibitz.referee.panel.gestures import HOLD
from kibitz.referee.texts import words
from kibitz.referee.texts.prompt import Prompt, lit
from kibitz.rules.match import Action, State
from kibitz.rules.message import say
from tests.station import refusal


@dataclass(frozen=True)
class Hop(Action):
    do = "hop"
    keywords = ("how",)
    player: int
    how: str = "short"


@dataclass(frozen=True, kw_only=True)
class Race(State):
    goal: int
    hops: tuple[Hop, ...] = ()

    @property
    def totals(self):
        return tuple(sum(1 + (hop.how == "far") for hop in self.hops if hop.player == seat) for seat in range(2))

    @property
    def _decided(self):
        return max(self.totals) >= self.goal

    def _after(self, action):
        return replace(self, hops=(*self.hops, action))


class RaceOptions(Model):
    goal: int = 3


TEXTS = {
    "word_race": {"en": "Frog race", "de": "Froschrennen"},
    "race_go": {"en": "Hop!", "de": "Hüpft!"},
    "race_hopped": {"en": "{frog:seat} hops.", "de": "{frog:seat} hüpft."},
}


class RaceGame(Game):
    name = "race"
    seats = range(2, 3)
    actions = (Hop,)
    texts = TEXTS
    figures = (Figure("hops_made", "share", lambda record: {0: (1, record.standing.sheet["hops"])}),)

    def options(self, given, facts):
        return validated(RaceOptions, given)

    def begin(self, seats, options):
        return Race(seats=seats, goal=options.goal)

    def about(self, state):
        return {"move": len(state.hops)}

    def sheet(self, state):
        return {"hops": len(state.hops)}

    def result(self, state, names):
        return {}

    def announce(self, before, action, after):
        return [News(say("race_hopped", frog=action.player))] if isinstance(action, Hop) else []

    def prompt(self, match):
        return Prompt(say("race_go"), lit(match.state.playing))

    def seat_pressed(self, state, seat, at):
        return Hop(seat)


@pytest.fixture(autouse=True)
def registered():
    register(RaceGame())
    yield
    del GAMES["race"]
    for cached in (words._as_written, words.catalogue, words.seat_values):
        cached.cache_clear()


def test_it_is_played_to_its_end_by_phone_and_panel_and_outlasts_a_restart(station, phone):
    assert refusal(phone.send("start", game="race", players=[{}])) == (409, "player_count")
    view = phone.do("start", game="race", players=[{"name": "Ann"}, {"name": "Bo"}])
    assert (view["match"]["title"], view["match"]["options"]) == ("Frog race", {"goal": 3})
    assert (view["waiting"]["code"], view["lights"]) == ("race_go", {"seat1": "on", "seat2": "on"})

    view = phone.do("hop", player="bo", how="FAR")
    assert view["news"][-1]["message"] == {"code": "race_hopped", "values": {"frog": "Bo"}}
    assert phone.ok("GET", "/messages?language=de")["race_hopped"] == "{frog} hüpft."
    station.press("seat1")
    assert phone.view["match"]["totals"] == [1, 2]
    station.press("yellow", HOLD)
    station.restart()
    assert phone.view["match"]["totals"] == [0, 2]

    station.press("seat2")
    [match] = phone.ok("GET", "/matches")["matches"]
    assert (match["game"], match["over"], match["winners"]) == ("race", True, [1])
    assert phone.ok("GET", "/titles/race")["figures"] == [{"name": "hops_made", "kind": "share", "value": 0.5}]
    station.press("blue")
    assert (phone.view["match"]["game"], phone.view["match"]["sheet"]) == ("race", {"hops": 0})


def test_a_name_is_registered_once():
    with pytest.raises(ValueError, match="taken"):
        register(RaceGame())
