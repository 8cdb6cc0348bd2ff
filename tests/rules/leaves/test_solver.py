from itertools import permutations
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kibitz.rules.leaves.pattern import matches, turned
from kibitz.rules.leaves.solver import built, solve

KINDS = "abcd"
TOPS = [(1, 1), (0, 1), (2, 1), (1, 0), (1, 2)]
DIGITS = 4 ** np.arange(16, dtype=np.int64).reshape(4, 4)
LOPSIDED = tuple(map(tuple, ("abcd", "aaaa", "aaaa", "aaab")))


def grid(numbers):
    return tuple(tuple(KINDS[number] for number in row) for row in numbers)


def ways_to_lie(card, square):
    return [np.rot90(face, quarters) for face in card for quarters in range(0, 4, 1 if square else 2)]


def all_layouts(cards, square):
    """Every way to lay the five cards, as numbers of sixteen digits: an array for each order and fifth place."""
    ways = [np.array(ways_to_lie(card, square)) for card in cards]
    for row, column in TOPS:
        showing = DIGITS.copy()
        showing[row : row + 2, column : column + 2] = 0
        places = [showing[r : r + 2, c : c + 2] for r in (0, 2) for c in (0, 2)]
        places.append(DIGITS[row : row + 2, column : column + 2])
        for order in permutations(ways):
            yield sum(np.ix_(*((way * place).sum((1, 2)) for way, place in zip(order, places, strict=True)))).ravel()


@pytest.mark.parametrize(("square", "seed"), [(False, seed) for seed in range(8)] + [(True, seed) for seed in range(3)])
def test_the_solver_agrees_with_brute_force(square, seed):
    rng = np.random.default_rng(seed)
    cards = rng.integers(4 - seed % 2, size=(5, 2, 2, 2))
    possible = np.concatenate([layouts.astype(np.uint32) for layouts in all_layouts(cards, square)])
    possible.sort()
    outcomes = set()
    for number in rng.choice(possible, 150):
        pattern = np.rot90(int(number) // DIGITS % 4, rng.integers(4)).copy()
        for _ in range(rng.integers(4)):
            pattern[rng.integers(4), rng.integers(4)] = rng.integers(4)
        rotations = np.array([(np.rot90(pattern, quarters) * DIGITS).sum() for quarters in range(4)], np.uint32)
        solvable = (possible.searchsorted(rotations, "right") > possible.searchsorted(rotations)).any()

        solution = solve(grid(pattern), [(grid(front), grid(back)) for front, back in cards], square)

        assert (solution is not None) == solvable
        outcomes.add(bool(solvable))
        if solution:
            assert built(solution.cards) == turned(grid(pattern), solution.quarters)
            assert sorted(laid.card for laid in solution.cards) == list(range(5))
            assert [laid.at for laid in solution.cards[:4]] == [(0, 0), (0, 2), (2, 0), (2, 2)]
            assert solution.cards[4].at in TOPS
            assert all(laid.face in map(grid, ways_to_lie(cards[laid.card], square)) for laid in solution.cards)
    assert outcomes == {True, False}


def test_oblong_cards_take_no_quarter_turn():
    striped, plain = (("a", "a"), ("b", "b")), (("c", "c"), ("c", "c"))
    cards = [(striped, striped)] * 2 + [(plain, plain)] * 3
    crossed = tuple(map(tuple, ("aaab", "bbab", "cccc", "cccc")))
    assert solve(crossed, cards, square=True)
    assert solve(crossed, cards, square=False) is None


def test_all_five_cards_must_be_used():
    plain, odd = (("a", "a"), ("a", "a")), (("b", "b"), ("b", "b"))
    assert solve((("a",) * 4,) * 4, [(plain, plain)] * 4 + [(odd, odd)], square=True) is None


@pytest.mark.parametrize("quarters", range(4))
def test_a_layout_is_right_in_any_rotation_and_never_mirrored(quarters):
    assert matches(LOPSIDED, turned(LOPSIDED, quarters))
    assert not matches(LOPSIDED, turned(LOPSIDED, quarters)[::-1])


@given(st.integers(0, 10**6), st.integers(-4, 8))
def test_turning_is_clockwise(seed, quarters):
    numbers = np.reshape(Random(seed).choices(range(4), k=16), (4, 4))
    assert turned(grid(numbers), quarters) == grid(np.rot90(numbers, -quarters))
