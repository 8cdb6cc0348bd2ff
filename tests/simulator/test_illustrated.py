"""The readers on artwork that the simulator draws by chance, taught from one card and from the whole deck."""

import pytest

from kibitz.simulator.bench.accuracy import Tally
from kibitz.simulator.bench.sets import PhotoSet
from kibitz.simulator.scenes import random_scene
from kibitz.simulator.table import random_table

PHOTOS = 6


@pytest.mark.parametrize(
    ("game", "faces"),
    [("reflection", None), ("reflection", 6), ("leaves", None), ("leaves", 6), ("mirror", None), ("cards", 10)],
)
def test_an_illustrated_edition_is_taught_and_read(game, faces):
    table = random_table(game, 1, illustrated=True)
    table = table.with_deck(faces) if faces else table
    tally = Tally(game)
    tally.count(PhotoSet(table.name, table.all_lessons(), [random_scene(table, number) for number in range(PHOTOS)]))
    assert (tally.refused, tally.wrong) == (0, 0), tally.misses
    assert tally.asked_in_clear_view <= 1, tally.misses
    assert tally.right >= PHOTOS / 2
