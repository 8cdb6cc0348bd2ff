"""One edition of a game under one camera: the practice kit, or a random one from a seed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from kibitz.rules.message import Json
from kibitz.simulator.conditions import random_rig
from kibitz.simulator.mirror.design import wooden
from kibitz.simulator.optics import Optics
from kibitz.simulator.rig import Rig
from kibitz.simulator.simulation import CARDS, Owner, scenery_of, simulation_of
from kibitz.vision.edition import Edition, teach

PRACTICE_NAME = "Practice kit"
FINGER_SLOP_PX = 3.0


@dataclass(frozen=True)
class SimulatedTable:
    game: str
    name: str
    design: Any
    rig: Rig
    slop: float
    harsh: bool = False  # its scenes are taken in harsher conditions

    def lessons(self) -> list[Json]:
        """The contents of the teach files: the first lesson, then any further ones."""
        owner = Owner(self.rig, Random(self.name), self.slop)
        heading = {"game": self.game, "name": self.name}
        return [heading | lesson for lesson in scenery_of(self.game).lessons(self.design, owner)]

    def all_lessons(self) -> list[Json]:
        """With a finite deck, that too. An edition of named pictures has it in its first lesson."""
        has_own_file = self.game != CARDS and scenery_of(self.game).deck and self.design.faces
        return [*self.lessons(), self.deck()] if has_own_file else self.lessons()

    def with_deck(self, faces: int | None = None) -> SimulatedTable:
        """The same box with a finite deck, from which scenes and players deal. A real box's size is the default."""
        return replace(self, design=replace(self.design, faces=faces or scenery_of(self.game).faces))

    def deck(self) -> Json:
        """The contents of deck.json. Cards that lie in one photo share its `Photo`."""
        laid_out = scenery_of(self.game).deck
        assert laid_out and self.design.faces, f"{self.name} has no finite deck"
        owner = Owner(self.rig, Random(f"deck of {self.name}"), self.slop)
        return {"game": self.game, "name": self.name, "cards": laid_out(self.design, owner)}


def taught(lessons: Sequence[Json]) -> Edition:
    edition = teach(lessons[0])
    for lesson in lessons[1:]:
        edition = teach(lesson, onto=edition)
    return edition


def practice_table(game: str) -> SimulatedTable:
    design = simulation_of(game).practice()
    return SimulatedTable(game, PRACTICE_NAME, design, Rig(Optics(design.span, tilt=6)), slop=0)


def random_table(game: str, seed: int, illustrated: bool = False) -> SimulatedTable:
    name = f"{game}-illustrated-{seed}" if illustrated else f"{game}-{seed}"
    rng = Random(f"table {name}")
    design = scenery_of(game).random_design(rng)
    if illustrated:
        design = scenery_of(game).illustrated(design, rng)
    return SimulatedTable(game, name, design, random_rig(rng, design.span), FINGER_SLOP_PX)


def wooden_table(seed: int) -> SimulatedTable:
    """Mirror, Mirror on a chess or draughts set."""
    rng = Random(f"table mirror-wooden-{seed}")
    design = wooden(scenery_of("mirror").random_design(rng), rng)
    rig = random_rig(rng, design.span)
    rig = replace(rig, light=replace(rig.light, room_shadow=rng.uniform(0.1, 0.45)))
    return SimulatedTable("mirror", f"mirror-wooden-{seed}", design, rig, FINGER_SLOP_PX, harsh=True)
