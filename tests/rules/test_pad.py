import pytest
from hypothesis import given
from hypothesis import strategies as st

from kibitz.rules.match import MAX_SCORE, Abandon, Resign
from kibitz.rules.message import Refusal
from kibitz.rules.pad import Finish, Pad, Score


def played(*actions, seats=2, **options):
    state = Pad(seats=seats, **options)
    for action in actions:
        state = state.after(action)
    return state


@given(st.lists(st.tuples(*[st.integers(-99, 99)] * 3), min_size=1, max_size=6), st.booleans())
def test_the_totals_are_the_sums_and_all_the_best_win(rows, highest_wins):
    scores = [Score(seat, number, score) for number, row in enumerate(rows, 1) for seat, score in enumerate(row)]
    options = {"seats": 3, "highest_wins": highest_wins, "last_round": len(rows)}
    state, totals = played(*scores, **options), tuple(map(sum, zip(*rows, strict=True)))
    best = max(totals) if highest_wins else min(totals)
    assert (state.totals, state.winners) == (totals, tuple(seat for seat in range(3) if totals[seat] == best))
    assert played(*scores[:-1], **options).winners == ()


def test_a_cell_is_corrected_after_the_end_and_the_winner_follows():
    state = played(Score(0, 1, 5), Score(1, 1, 3), Finish())
    assert (state.winners, state.after(Score(1, 1, 8)).winners) == ((0,), (1,))


def test_who_resigns_cannot_win_and_the_last_one_left_does():
    assert played(Score(0, 1, 9), Score(1, 1, 1), Resign(0), Finish(), seats=3).winners == (1,)
    assert played(Score(0, 1, 9), Resign(0)).winners == (1,)
    assert played(Resign(0), seats=1).winners == played(Score(0, 1, 9), Abandon()).winners == ()


@pytest.mark.parametrize(
    ("actions", "code"),
    [
        ([Score(0, 2, 1)], "no_such_round"),
        ([Score(0, 0, 1)], "no_such_round"),
        ([Finish(), Score(0, 1, 1)], "no_such_round"),
        ([Score(0, 1, -MAX_SCORE - 1)], "score_too_large"),
        ([Finish(), Abandon()], "match_over"),
        ([Resign(2), Resign(2)], "not_playing"),
    ],
)
def test_refusals(actions, code):
    with pytest.raises(Refusal, match=code):
        played(*actions, seats=3)
