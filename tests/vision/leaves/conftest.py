from dataclasses import replace
from types import SimpleNamespace

import pytest

from kibitz.simulator.leaves.design import DARK_STOCKS, INKS, Design, Kind
from kibitz.simulator.optics import Optics
from kibitz.simulator.paint import rgb
from kibitz.simulator.rig import Rig
from kibitz.simulator.table import SimulatedTable, practice_table, random_table, taught
from kibitz.vision.edition import teach


def _edition(table):
    lessons = table.lessons()
    edition = taught(lessons)
    return SimpleNamespace(design=table.design, rig=table.rig, lessons=lessons, edition=edition, reader=edition.reader)


@pytest.fixture(scope="session")
def square():
    return _edition(practice_table("leaves"))


def _oblong(names, stock):
    kinds = zip(names, ("maple", "beech", "oak", "lime"), strict=True)
    kinds = tuple(Kind(name, rgb(INKS[name]), shape) for name, shape in kinds)
    design = Design(kinds, (56, 87), (56, 87), rgb(stock), None, 3, 0.8, 3, 0.015, seed=1)
    return _edition(SimulatedTable("leaves", "Oblong", design, Rig(Optics(design.span * 1.05, tilt=10)), slop=3))


@pytest.fixture(scope="session")
def oblong():
    return _oblong(("red", "orange", "brown", "yellow"), "faf5e4")


@pytest.fixture(scope="session")
def dark():
    return _oblong(("red", "orange", "green", "yellow"), DARK_STOCKS[0])


def _with_deck(table):
    table = replace(table, rig=Rig(Optics(table.design.span * 1.05, tilt=8), table.rig.surface)).with_deck(4)
    box = SimpleNamespace(design=table.design, rig=table.rig, deck=table.deck())
    box.unlearnt = teach(table.lessons()[0])
    box.edition = teach(box.deck, onto=box.unlearnt)
    box.reader = box.edition.reader
    return box


@pytest.fixture(scope="session")
def by_shape():
    """Two of its kinds have one colour, and hills lie behind the leaves."""
    return _with_deck(random_table("leaves", 0, illustrated=True))


@pytest.fixture(scope="session")
def painted():
    """Shaded leaves on dark stock with brush strokes."""
    return _with_deck(random_table("leaves", 15, illustrated=True))
