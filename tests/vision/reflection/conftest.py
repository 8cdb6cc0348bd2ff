from dataclasses import replace

import pytest

from kibitz.simulator.table import practice_table


@pytest.fixture(scope="session")
def kit():
    return practice_table("reflection")


@pytest.fixture(scope="session")
def lesson(kit):
    return kit.lessons()[0]


@pytest.fixture(scope="session")
def reader(practice_edition):
    return practice_edition("reflection").reader


@pytest.fixture(scope="session")
def variant(kit):
    """The practice table with another design, taught by a sloppy finger."""
    return lambda **changes: replace(kit, design=replace(kit.design, **changes), slop=3)
