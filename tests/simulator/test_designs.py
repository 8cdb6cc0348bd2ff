"""Random editions are fair: they could be printed and played."""

from collections import Counter
from random import Random

import pytest

from kibitz.rules.leaves.pattern import matches
from kibitz.rules.leaves.solver import solve
from kibitz.rules.mirror.board import Board
from kibitz.rules.reflection.card import COLOURS, CUT_WITHIN
from kibitz.simulator.table import practice_table, random_table

SEEDS = range(12)


def designs(game):
    return [practice_table(game).design, *(random_table(game, seed).design for seed in SEEDS)]


@pytest.mark.parametrize("design", designs("reflection"))
def test_no_sphere_is_nearly_cut_and_every_colour_can_be_taught(design):
    card = design.card(0)
    offsets = [abs(axis.leftwards(one.centre)) / one.radius for axis in card.axes for one in card.spheres]
    assert min(abs(offset - CUT_WITHIN) for offset in offsets) > 0.3
    assert {sphere.colour for sphere in card.spheres} == set(COLOURS)
    assert (card.axes == design.card(1).axes) == (design.lines != "own")


@pytest.mark.parametrize("design", designs("leaves"))
def test_every_pattern_can_be_built_and_a_near_miss_is_wrong(design):
    square = design.puzzle_size[0] == design.puzzle_size[1]
    assert solve(design.pattern(3), design.cards, square)
    assert not matches(design.pattern(3), design.rows(design.near_miss(design.solution(3), Random(0))))


@pytest.mark.parametrize("design", designs("mirror"))
def test_each_side_starts_with_its_nine_courtiers(design):
    board = Board.from_rows(design.start)
    for side in (0, 1):
        assert Counter(piece.kind for piece in board.of(side).values()) == {"lady": 4, "knight": 3, "master": 2}
