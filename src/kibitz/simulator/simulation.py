"""What every game's simulation offers."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, Generic, Literal, Protocol, TypeVar

from numpy.typing import ArrayLike

from kibitz.rules.message import Json, Message
from kibitz.simulator.paint import Points, rotated
from kibitz.simulator.players import Players
from kibitz.simulator.rig import Rig
from kibitz.simulator.sheet import Sheet
from kibitz.simulator.things import Thing
from kibitz.vision.lesson import Photo

CARDS = "cards"  # the game of editions that are only named pictures
TWINS, STRANGERS = 0.12, 0.06  # of the scenes of a finite deck: near twins of its cards, and cards of another box

Outcome = Literal["right", "asked", "wrong"]
Verdict = tuple[Outcome, str]  # and why


class Design(Protocol):
    """All that is in one edition's box."""

    @property
    def span(self) -> float:
        """The mm of table that a camera has to see from top to bottom."""


D = TypeVar("D", bound=Design)


@dataclass(frozen=True)
class Setup:
    """A moment of a game, and what `kibitz read` should make of it."""

    things: Sequence[Thing]
    watched: Sequence[Points]  # the convex areas that have to be in view
    truth: Json
    in_deck: bool = True  # or else a finite deck lacks the card in play


@dataclass(frozen=True)
class Owner:
    """Takes the photos for a lesson, and taps in them."""

    rig: Rig
    rng: Random
    slop: float  # pixels that a tap may be off

    def photo(self, things: Sequence[Thing]) -> Photo:
        return Photo(self.rig.jpeg(things), *self.rig.optics.size)

    def tap(self, point: ArrayLike) -> list[float]:
        miss = rotated((self.slop * self.rng.random() ** 0.5, 0), self.rng.uniform(0, 360))
        return [round(float(value), 1) for value in self.rig.optics.pixels(point) + miss]

    def taps(self, points: Points) -> list[list[float]]:
        return [self.tap(point) for point in points]


def deal(faces: int | None, rng: Random) -> tuple[int, Literal["own", "twin", "stranger"]]:
    """A card's number, and what is shown of it. Without a finite deck, every number is one of the box's own."""
    if faces is None:
        return rng.randrange(1, 10**6), "own"
    number, luck = rng.randrange(faces), rng.random()
    if luck < STRANGERS:
        return faces + number, "stranger"
    return number, "twin" if luck < STRANGERS + TWINS else "own"


def judge_exactly(truth: Json, found: Json) -> Verdict:
    for key, wanted in truth.items():
        if found.get(key) != wanted:
            got = found.get(key)
            if isinstance(wanted, dict) and isinstance(got, dict):
                wanted, got = ({k: v for k, v in a.items() if b.get(k) != v} for a, b in ((wanted, got), (got, wanted)))
            return "wrong", f"{key}: {got}, should be {wanted}"
    return "right", ""


@dataclass(frozen=True)
class Scenery(Generic[D]):
    """What it takes to draw photos to teach from and to read."""

    random_design: Callable[[Random], D]
    illustrated: Callable[[D, Random], D]  # the same box, as an illustrator would have made it
    deck: Callable[[D, Owner], list[Json]] | None  # the `cards` of deck.json, in a game that has cards
    faces: int | None  # in the deck of a real box; a design with a deck has a field of this name
    lessons: Callable[[D, Owner], list[Json]]  # as in teach.json, without `game` and `name`
    random_setup: Callable[[D, Rig, Random, bool], Setup]  # with False, the card or board is not there
    judge: Callable[[Json, Json], Verdict]  # the truth against the findings of a reading that is ok


@dataclass(frozen=True)
class Simulation(Scenery[D]):
    """And what it takes to play and to print a game."""

    practice: Callable[[], D]  # the design of the demo and the printed kit
    on_show: Callable[[D], list[Thing]]  # the table between matches, fit to be taught from
    players: type[Players[D]]
    sheets: Callable[[D], Iterable[Sheet]]  # the pages of the printed kit
    assembly: Message  # how to put them together


def scenery_of(game: str) -> Scenery[Any]:
    scenery: Scenery[Any] = importlib.import_module(f"kibitz.simulator.{game}").SIMULATION
    return scenery


def simulation_of(game: str) -> Simulation[Any]:
    simulation = scenery_of(game)
    assert isinstance(simulation, Simulation), f"{game} cannot be played"
    return simulation
