"""That the benchmark measures real work. Its figures are not judged here."""

from kibitz.cli.bench.evening import evening_figures
from kibitz.simulator.bench.figure import Figure


def test_a_figure_beyond_its_target_is_a_miss():
    assert Figure("read", 15.1, "decodes", 15).summary().endswith("MISS")
    assert [Figure("read", 15, "decodes", most).passed for most in (15, 14, None)] == [True, False, True]


def test_the_evenings_films_are_refereed_to_their_end():
    matches, unfinished, *_ = evening_figures(["mirror"], frames=1000, seed=0)
    assert matches.value >= 1
    assert unfinished.value == 0
