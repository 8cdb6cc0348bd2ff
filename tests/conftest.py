from functools import cache

import cv2
import pytest
from hypothesis import HealthCheck, settings

from kibitz.simulator.editions import built_in

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
cv2.setNumThreads(1)


@pytest.fixture(scope="session")
def practice_edition():
    return cache(built_in)
