from types import SimpleNamespace

import pytest

from kibitz.simulator.leaves.design import DARK_STOCKS, INKS, Design, Kind
from kibitz.simulator.optics import Optics
from kibitz.simulator.paint import rgb
from kibitz.simulator.rig import Rig
from kibitz.simulator.table import Table, practice_table, taught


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
    return _edition(Table("leaves", "Oblong", design, Rig(Optics(design.span * 1.05, tilt=10)), slop=3))


@pytest.fixture(scope="session")
def oblong():
    return _oblong(("red", "orange", "brown", "yellow"), "faf5e4")


@pytest.fixture(scope="session")
def dark():
    return _oblong(("red", "orange", "green", "yellow"), DARK_STOCKS[0])
