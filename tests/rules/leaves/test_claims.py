from contextlib import suppress
from functools import reduce

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kibitz.rules.leaves.match import Claim, Correct, Judge, Leaves, Overrule, Skip, Stop
from kibitz.rules.match import Abandon, Resign
from kibitz.rules.message import Refusal

RIGHT, WRONG = Judge(True), Judge(False)


def after(*actions, seats=3, target=3):
    return reduce(Leaves.after, actions, Leaves(seats=seats, target=target))


def test_a_right_claim_takes_the_card_clears_the_queue_and_brings_everyone_back():
    state = after(Stop(0), WRONG, Stop(1), Stop(2), RIGHT)
    assert (state.totals, state.round, state.turner) == ((0, 1, 0), 2, 1)
    assert state.queue == state.current.out == ()


def test_a_wrong_claim_puts_its_player_out_and_the_next_is_judged():
    state = after(Stop(2), Stop(0), WRONG)
    assert (state.current.out, state.queue, state.round) == ((2,), (0,), 1)


def test_presses_queue_by_their_own_times():
    assert after(Stop(0, pressed_at=5.012), Stop(1, pressed_at=5.0), Stop(2, pressed_at=5.012)).queue == (1, 0, 2)


def test_the_last_player_left_takes_the_card_even_while_queued():
    state = after(Stop(0), Stop(1), Stop(2), WRONG, WRONG)
    assert (state.totals, state.queue, len(state.claims)) == ((0, 0, 1), (), 2)


@pytest.mark.parametrize("target", [3, 5])
def test_the_agreed_number_of_cards_wins(target):
    assert not after(*[Stop(1), RIGHT] * (target - 1), target=target).over
    assert after(*[Stop(1), RIGHT] * target, target=target).winners == (1,)


@pytest.mark.parametrize(
    ("actions", "code"),
    [
        ([Stop(0), WRONG, Stop(0)], "out_of_round"),
        ([Stop(0), Stop(0)], "already_queued"),
        ([RIGHT], "nobody_queued"),
        ([Stop(0), RIGHT, Stop(1, round=1)], "round_is_over"),
        ([Resign(0), Stop(0)], "not_playing"),
        ([Stop(3)], "not_playing"),
        ([Overrule()], "no_such_verdict"),
        ([Correct(1, 0)], "no_such_round"),
        ([Skip(), Correct(1, 3)], "not_playing"),
        ([*[Stop(0), RIGHT] * 3, Stop(1)], "match_over"),
        ([Abandon(), Skip()], "match_over"),
    ],
)
def test_refusals(actions, code):
    state = after(*actions[:-1])
    with pytest.raises(Refusal, match=code):
        state.after(actions[-1])


def test_a_skipped_round_goes_to_nobody_and_the_same_player_turns():
    state = after(Stop(2), RIGHT, Stop(0), WRONG, Stop(1), Skip())
    assert (state.totals, state.round, state.turner) == ((0, 0, 1), 3, 2)
    assert state.queue == state.current.out == ()


def test_overruling_a_right_claim_reopens_the_round_for_those_behind_it():
    state = after(Stop(0), Stop(1), RIGHT, Overrule())
    assert (state.totals, state.queue, state.claims) == ((0, 0, 0), (1,), (Claim(0, False, overruled=True),))


def test_overruling_a_wrong_claim_takes_the_card_from_the_last_one_left():
    assert after(Stop(0), WRONG, Overrule(), seats=2).totals == (1, 0)


def test_an_old_verdict_can_be_overruled_without_reopening_its_round():
    state = after(Stop(0), RIGHT, Stop(1), RIGHT, Overrule(1))
    assert (state.totals, state.round) == ((0, 1, 0), 3)


def test_a_correction_can_end_the_match_or_reopen_it():
    won = after(Stop(0), RIGHT, Skip(), Correct(2, 0), target=2)
    assert won.winners == (0,)
    assert not won.after(Correct(1, None)).over


def test_a_player_who_leaves_is_taken_off_the_queue():
    assert after(Stop(0), Stop(1), Resign(0)).queue == (1,)
    assert after(Stop(0), WRONG, Resign(1)).totals == (0, 0, 1)


SEAT = st.integers(0, 3)
ACTIONS = st.one_of(
    st.builds(Stop, SEAT, st.none(), st.floats(0, 9)),
    st.builds(Judge, st.booleans()),
    st.sampled_from([Stop(0), Stop(1), WRONG, Skip(), Overrule(), Resign(2)]),
    st.builds(Overrule, st.integers(1, 4)),
    st.builds(Correct, st.integers(1, 3), st.none() | SEAT),
)


@given(st.integers(2, 4), st.lists(ACTIONS, min_size=20, max_size=60))
def test_play_can_always_go_on(seats, actions):
    state = Leaves(seats=seats)
    for action in actions:
        with suppress(Refusal):
            state = state.after(action)
        assert all(one.done for one in state.rounds[:-1])
        assert sum(state.totals) == sum(one.taker is not None for one in state.rounds)
        if not state.over:
            building = set(state.playing) - set(state.current.out)
            assert len(building) >= 2
            assert len(set(state.queue)) == len(state.queue)
            assert set(state.queue) <= building
