from functools import cache

import pytest

from kibitz.simulator.editions import built_in


@pytest.fixture(scope="session")
def practice_edition():
    return cache(built_in)
