import math
from dataclasses import replace

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from kibitz.rules.message import Refusal
from kibitz.rules.reflection.card import COLOURS, SIDES, Axis, Card, Sphere, score

UP = Axis(1, (0.5, 1), (0.5, 0))  # its number is at the bottom, so its left is the picture's
shares = st.floats(0, 1)
points = st.tuples(shares, shares)
spheres = st.lists(st.builds(Sphere, st.sampled_from(COLOURS), points, st.just(0.04)), min_size=1, max_size=18)
axes = st.builds(Axis, st.just(1), points, points).filter(lambda axis: math.dist(axis.start, axis.end) > 0.1)


def green_at(x):
    return Card(1, (UP,), (Sphere("green", (x, 0.5), 0.04),))


def test_the_rulebooks_examples():
    assert score({"red": 4, "blue": 2}) == 2
    assert score({"red": 4, "blue": 4, "green": 2, "yellow": 2}) == 0


def test_more_blue_counts_like_more_red_and_yellow_can_make_a_loss():
    assert score({"red": 2, "blue": 6}) == 4
    assert score({"yellow": 4, "green": 2}) == -2


@pytest.mark.parametrize(
    ("x", "left", "right"), [(0.2, 2, 0), (0.479, 2, 0), (0.481, 1, 1), (0.519, 1, 1), (0.521, 0, 2)]
)
def test_a_sphere_counts_twice_on_its_side_and_once_where_it_is_cut(x, left, right):
    assert [green_at(x).score(1, side) for side in SIDES] == [left, right]


@given(axes, spheres)
def test_the_two_sides_together_show_every_sphere_twice(axis, spheres):
    card = Card(1, (axis,), tuple(spheres))
    for colour in COLOURS:
        assert sum(card.seen(1, side)[colour] for side in SIDES) == 2 * [s.colour for s in spheres].count(colour)


@given(axes, spheres)
def test_left_from_one_end_is_right_from_the_other(axis, spheres):
    assume(all(abs(abs(axis.leftwards(sphere.centre)) - 0.02) > 1e-9 for sphere in spheres))
    card = Card(1, (axis, Axis(2, axis.end, axis.start)), tuple(spheres))
    assert card.seen(1, "left") == card.seen(2, "right")


@given(axes, spheres, st.booleans())
def test_the_tables_ruling_on_a_cut_holds_and_moves_no_other_sphere(axis, spheres, cut):
    ruled = Card(1, (axis,), tuple(spheres)).ruled(1, 0, cut)
    assert (axis.sightings(ruled.spheres[0], "left") == 1) == cut
    assert ruled.spheres[1:] == tuple(spheres[1:])


def test_sides_are_told_by_the_neighbouring_numbers():
    others = Axis(2, (0.2, 1), (0.9, 0)), Axis(3, (0, 0.5), (1, 0.5))
    card = replace(green_at(0.1), axes=(UP, *others))
    assert (card.towards(1, "left"), card.towards(1, "right")) == (2, None)


def test_the_best_axis_has_the_best_side():
    pair = Sphere("green", (0.3, 0.2), 0.04), Sphere("yellow", (0.3, 0.8), 0.04)
    card = Card(1, (UP, Axis(2, (0, 0.5), (1, 0.5))), pair)
    assert (card.best_axis(), card.best_side(2)) == (2, "left")


@pytest.mark.parametrize(
    "change",
    [
        {"axes": ()},
        {"axes": (UP, UP)},
        {"axes": (Axis(1, (0, 0), (0, 0)),)},
        {"height": 0},
        {"spheres": (Sphere("red", (math.nan, 0), 0.1),)},
    ],
)
def test_an_impossible_card_is_refused(change):
    with pytest.raises(Refusal, match="impossible_card"):
        replace(green_at(0.1), **change).require_possible()
