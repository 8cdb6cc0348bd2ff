"""Random photos of a table, each with the truth about it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from random import Random

from kibitz.rules import GAMES
from kibitz.rules.message import Json
from kibitz.simulator.conditions import harsher, on_another_day
from kibitz.simulator.light import Glare
from kibitz.simulator.paint import rotated
from kibitz.simulator.props import random_arm, random_clutter
from kibitz.simulator.rig import Rig
from kibitz.simulator.simulation import CARDS, Setup, Verdict, scenery_of
from kibitz.simulator.table import SimulatedTable
from kibitz.simulator.things import Pose, Thing
from kibitz.vision.photo import Point

# How often each case comes up, in a hundred scenes.
CASES = {
    "plain": 40,
    "clutter": 18,
    "hand beside": 14,
    "sheen": 6,
    "glare": 6,
    "hand over": 9,
    "empty": 4,
    "wrong game": 3,
}
NOT_IN_CLEAR_VIEW = ("glare", "hand over", "wrong game")
TRIES = 12  # to find a free place, before the table counts as full


@dataclass(frozen=True)
class Scene:
    jpeg: bytes = field(repr=False)
    truth: Json  # as `kibitz read --json` should give it
    clear: bool  # nothing hides the game, so there is no cause to ask
    case: str
    in_deck: bool = True

    def verdict(self, game: str, report: Json) -> Verdict:
        if report["status"] == "unsure":
            return "asked", report["reason"]
        if game == CARDS:  # a card that has no name is as good as none, so the status does not count
            return scenery_of(game).judge(self.truth, report)
        if report["status"] == self.truth["status"]:
            return scenery_of(game).judge(self.truth, report) if report["status"] == "ok" else ("right", "")
        if report["status"] == "empty" and not self.clear:
            return "asked", "called empty, but something lies there"
        return "wrong", f"{report['status']}, should be {self.truth['status']}"


def random_scene(table: SimulatedTable, number: int) -> Scene:
    rng = Random(f"scene {number} of {table.name}")
    [case] = rng.choices(list(CASES), list(CASES.values()))
    rig, changes = on_another_day(table.rig, rng)
    if case == "wrong game":
        other = scenery_of(rng.choice([game for game in GAMES if game != table.game]))
        setup = replace(other.random_setup(other.random_design(rng), rig, rng, True), truth={"status": "empty"})
    else:
        setup = scenery_of(table.game).random_setup(table.design, rig, rng, case != "empty")
    things = list(setup.things)
    if case in ("clutter", "empty"):
        things = [thing for _ in range(rng.randint(2, 5)) for thing in _clutter(setup, rig, rng)] + things
    elif case == "hand beside":
        things += [thing for _ in range(rng.randint(1, 2)) for thing in _hand_beside(setup, rig, rng)]
    elif case == "hand over":
        things.append(random_arm(rng).reaching(_watched_point(setup, rng), rng.uniform(0, 360), rng.uniform(45, 90)))
    elif case in ("sheen", "glare"):
        strength = rng.uniform(0.15, 0.35) if case == "sheen" else rng.uniform(0.6, 1.3)
        glare = Glare(_watched_point(setup, rng), rig.optics.span * rng.uniform(0.04, 0.12), strength)
        rig = replace(rig, light=replace(rig.light, glare=glare))
    if table.harsh:
        rig = harsher(rig, rng)
    described = ", ".join([case, *changes, *([] if setup.in_deck else ["not in the deck"])])
    return Scene(rig.jpeg(things, number), setup.truth, case not in NOT_IN_CLEAR_VIEW, described, setup.in_deck)


def _watched_point(setup: Setup, rng: Random) -> Point:
    area = rng.choice(setup.watched)
    weights = [rng.random() ** 2 for _ in area]
    x, y = weights @ area / sum(weights)
    return x, y


def _in_the_way(thing: Thing, setup: Setup, rig: Rig) -> bool:
    return any(rig.hides(thing, area) for area in setup.watched)


def _clutter(setup: Setup, rig: Rig, rng: Random) -> list[Thing]:
    thing, span = random_clutter(rng), rig.optics.span
    for _ in range(TRIES):
        placed = thing.placed(
            Pose((span * rng.uniform(-0.65, 0.65), span * rng.uniform(-0.5, 0.5)), rng.uniform(0, 360))
        )
        if not _in_the_way(placed, setup, rig):
            return [placed]
    return []


def _hand_beside(setup: Setup, rig: Rig, rng: Random) -> list[Thing]:
    """An arm that comes in from the picture's edge, and stops short of the game."""
    arm, bearing = random_arm(rng), rng.uniform(0, 360)
    for step in range(TRIES):
        x, y = rotated((rig.optics.span * (0.2 + 0.04 * step), 0), bearing)
        if not _in_the_way(arm.reaching((x, y), bearing), setup, rig):
            x, y = rotated((rig.optics.span * (0.22 + 0.04 * step), 0), bearing)
            hand = arm.reaching((x, y), bearing)
            return [] if _in_the_way(hand, setup, rig) else [hand]
    return []
