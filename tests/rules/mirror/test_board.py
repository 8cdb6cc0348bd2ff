import pytest
from hypothesis import given
from hypothesis import strategies as st

from kibitz.rules.message import Refusal
from kibitz.rules.mirror.actions import Move, Settle
from kibitz.rules.mirror.board import BLUE, GOLD, Board, square_at
from kibitz.rules.mirror.match import Mirror

START = ("lnmmnl", "..lnl.", "......", "......", "......", "......", ".LNL..", "LNMMNL")
MELEE = (".l.n.", "mLl..", ".NlM.", "L..L.")


def naive_moves(cells, width, height, gold):
    """Tries every pair of squares against the rulebook's words. `cells` maps (file, rank) to a letter."""

    def can_jump(at, target, origin, visited):
        for landing in ((x, y) for x in range(width) for y in range(height)):
            dx, dy = landing[0] - at[0], landing[1] - at[1]
            over = (at[0] + dx // 2, at[1] + dy // 2)
            if {abs(dx), abs(dy)} not in ({2}, {0, 2}) or over not in cells or over == origin or landing in visited:
                continue
            if landing == target or (landing not in cells and can_jump(landing, target, origin, visited | {landing})):
                return True
        return False

    for origin, letter in cells.items():
        for target in ((x, y) for x in range(width) for y in range(height)):
            if letter.isupper() != gold or (target in cells and cells[target].isupper() == gold):
                continue
            apart = (target[0] - origin[0]) ** 2 + (target[1] - origin[1]) ** 2
            kind = letter.lower()
            if can_jump(origin, target, origin, {origin}) if kind == "l" else apart in {"m": (1, 2), "n": (5,)}[kind]:
                yield origin, target


def cells_of(rows):
    return {(x, y): letter for y, row in enumerate(reversed(rows)) for x, letter in enumerate(row) if letter != "."}


def naive_count(cells, size, gold, depth):
    if depth == 0:
        return 1
    if min(sum(letter.isupper() == side for letter in cells.values()) for side in (True, False)) <= 1:
        return 0
    moves = list(naive_moves(cells, *size, gold))
    if not moves:
        gold = not gold
        moves = list(naive_moves(cells, *size, gold))
    total = 0
    for origin, target in moves:
        rest = {square: letter for square, letter in cells.items() if square != origin}
        outcomes = [rest | {target: cells[origin]}] + [rest] * (target in cells)
        total += sum(naive_count(outcome, size, not gold, depth - 1) for outcome in outcomes)
    return total


def count(state, depth):
    """The positions after so many moves. An attack has two outcomes."""
    if depth == 0:
        return 1
    if state.over:
        return 0
    moved = [state.after(Move(*move)) for move in state.board.moves(state.turn)]
    outcomes = [[one.after(Settle(won)) for won in (True, False)] if one.attack else [one] for one in moved]
    return sum(count(outcome, depth - 1) for both in outcomes for outcome in both)


@pytest.mark.parametrize(
    ("rows", "depth"), [(START, 3), (MELEE, 3), (("l.l", "...", "MM."), 5), (("nl.", "...", "LM."), 5)]
)
def test_position_counts_agree_with_a_naive_generator(rows, depth):
    expected = naive_count(cells_of(rows), (len(rows[0]), len(rows)), True, depth)
    assert count(Mirror(board=Board.from_rows(rows)), depth) == expected > 100


boards = (
    st.integers(3, 6)
    .flatmap(lambda files: st.lists(st.text("....lLlLnNmM", min_size=files, max_size=files), min_size=3, max_size=6))
    .filter(lambda rows: "".join(rows) not in ("".join(rows).lower(), "".join(rows).upper()))
)


@given(boards, st.sampled_from([GOLD, BLUE]))
def test_moves_agree_with_a_naive_generator(rows, side):
    naive = naive_moves(cells_of(rows), len(rows[0]), len(rows), side == GOLD)
    assert sorted(Board.from_rows(rows).moves(side)) == sorted((square_at(*a), square_at(*b)) for a, b in naive)


@given(boards)
def test_rows_come_back_as_they_were_given(rows):
    assert Board.from_rows(rows).rows == rows


@pytest.mark.parametrize(
    ("rows", "targets"),
    [
        pytest.param(("....m", ".....", "L...."), [], id="no neighbour"),
        pytest.param(("....m", ".....", "LM.m."), ["c1", "e1"], id="over either side, and on"),
        pytest.param(("....m", ".....", "LMmm."), ["c1"], id="an attack ends the chain"),
        pytest.param(("....m", ".....", "LMM.."), [], id="not onto her own side"),
        pytest.param((".M..m", "M.M..", "LM..."), ["a3", "c1", "c3"], id="a round trip is no move"),
    ],
)
def test_a_lady_only_jumps(rows, targets):
    assert Board.from_rows(rows).targets("a1") == targets


@pytest.mark.parametrize(
    ("origin", "target", "reason"),
    [
        ("d1", "d3", "master_steps"),
        ("b1", "b3", "knight_leaps"),
        ("b2", "b3", "lady_jumps"),
        ("c1", "c2", "own_piece_there"),
        ("c1", "c1", "no_move"),
        ("c4", "c5", "no_piece_there"),
        ("d7", "c5", "not_your_turn"),
        ("f1", "g1", "no_such_square"),
    ],
)
def test_a_barred_move_is_refused_with_its_reason(origin, target, reason):
    with pytest.raises(Refusal, match=reason):
        Board.from_rows(START).require_legal(GOLD, origin, target)


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ((), "board_size"),
        (("m" * 17,) * 3, "board_size"),
        (("m..", "..", "M.."), "board_row"),
        (("m..", ".K.", "M.."), "board_row"),
        (("M..", "...", "M.."), "board_needs_both_sides"),
    ],
)
def test_an_impossible_board_is_refused(rows, reason):
    with pytest.raises(Refusal, match=reason):
        Board.from_rows(rows)
