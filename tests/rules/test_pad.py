import pytest
from hypothesis import given
from hypothesis import strategies as st

from kibitz.rules.match import MAX_SCORE, Abandon, Resign
from kibitz.rules.message import Refusal
from kibitz.rules.pad import Describe, Finish, Pad, Score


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
        ([Finish(), Finish()], "match_over"),
        ([Abandon(), Finish((0,))], "match_over"),
        ([Finish((3,))], "not_playing"),
        ([Score(0, 1, float("nan"))], "score_too_large"),
        ([Describe(played_at=-1)], "bad_value"),
        ([Describe(note="x" * 2001)], "pad_note_too_long"),
        ([Resign(2), Resign(2)], "not_playing"),
    ],
)
def test_refusals(actions, code):
    with pytest.raises(Refusal, match=code):
        played(*actions, seats=3)


def test_decimals_add_up_as_written_and_whole_totals_are_integers():
    state = played(Score(0, 1, 0.1), Score(1, 1, 7.5), Score(0, 2, 0.2), Score(1, 2, 2.5), Score(1, 3, 4.0))
    assert repr(state.totals) == "(0.3, 14)" and repr(state.rounds[2]) == "(None, 4)"


def test_a_blanked_cell_takes_its_empty_round_along_but_reopens_nothing():
    assert played(Score(0, 1, 3), Score(0, 2, 4), Score(0, 2, None)).rounds == ((3, None),)
    ended = played(Score(0, 1, 3), Score(1, 1, 4), Score(1, 1, None), last_round=1)
    assert (ended.over, ended.winners) == (True, (0,))


def test_a_seat_without_any_score_is_not_crowned_for_its_zero():
    assert played(Score(0, 1, 12), Finish(), highest_wins=False, skip_blank=True).winners == (0,)
    assert played(Score(1, 1, -2), Finish(), skip_blank=True).winners == (1,)
    assert played(Finish(), skip_blank=True).winners == played(Finish(), no_points=True).winners == ()


@pytest.mark.parametrize("winners", [(), (1,), (0, 1)])
def test_named_winners_stand_whatever_the_scores_say_and_can_be_corrected(winners):
    state = played(Score(0, 1, 5), Score(1, 1, 3), Finish(winners), Score(0, 1, 9))
    assert (state.over, state.winners, state.after(Finish((0,))).winners) == (True, winners, (0,))


def test_a_team_wins_by_its_sum_which_one_member_may_hold():
    state = played(Score(0, 1, 4), Score(2, 1, 4), Score(1, 1, 7), seats=4, teams=("a", "b", "a", "b"), target=8)
    assert (state.round, state.at_target, state.after(Finish()).winners) == (2, (0, 2), (0, 2))
    assert played(Resign(0), seats=3, teams=(None, "b", "b")).winners == (1, 2)


def test_no_total_decides_a_cooperative_game_or_one_without_points():
    together = played(Score(0, 1, 4), Score(1, 1, 2), cooperative=True, last_round=1)
    assert (together.over, together.after(Finish()).winners) == (False, ())
    assert played(Finish((1,)), no_points=True).totals is None
    with pytest.raises(Refusal, match="pad_has_no_points"):
        played(Score(0, 1, 1), no_points=True)


def test_date_and_note_are_set_one_by_one_and_after_the_end():
    state = played(Describe(played_at=86400), Finish(), Describe(note=" Close.\r\nAgain! "))
    assert (state.played_at, state.note, state.after(Describe(note="")).note) == (86400, "Close.\nAgain!", "")
