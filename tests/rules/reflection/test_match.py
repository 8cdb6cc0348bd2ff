from contextlib import suppress
from dataclasses import replace
from functools import reduce

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kibitz.rules.match import Abandon, Resign
from kibitz.rules.message import Refusal
from kibitz.rules.reflection.card import SIDES, Axis, Card, Sphere
from kibitz.rules.reflection.match import Choose, Correct, CorrectCard, Count, Place, Reflection, Reveal

# Axis n has n green spheres to its left, and the rest of the four to its right.
CARD = Card(
    1,
    tuple(Axis(n, (n / 5 + 0.1, 1), (n / 5 + 0.1, 0)) for n in (1, 2, 3, 4)),
    tuple(Sphere("green", (n / 5, 0.5), 0.03) for n in (1, 2, 3, 4)),
)
PLACED = (Reveal(CARD), Place(1, 3), Place(0, 1))
ROUND = (*PLACED, Choose(1, "left"), Choose(0, "left"))


def played(*actions, seats=2, **options):
    return reduce(Reflection.after, actions, Reflection(seats=seats, **options))


def test_turns_are_kept_in_the_order_of_placing_whoever_chooses_first():
    state = played(*PLACED, Choose(0, "right"))
    assert [(turn.player, turn.score) for turn in state.rounds[0].turns] == [(1, None), (0, 6)]


def test_the_highest_total_after_ten_rounds_wins():
    assert not played(*ROUND * 9).over
    state = played(*ROUND * 10)
    assert (state.over, state.totals, state.winners) == (True, (20, 60), (1,))


def test_a_corrected_card_scores_its_round_anew_except_what_was_entered_by_hand():
    fix = CorrectCard(1, replace(CARD, spheres=CARD.spheres[1:]))
    assert played(*ROUND, *ROUND, fix).totals == (2, 10)
    assert played(*ROUND, Correct(1, 0, score=7), fix, last_round=1).totals == (7, 4)


def test_equal_totals_share_the_win():
    assert played(*PLACED, Choose(1, "left"), Choose(0, "right"), last_round=1).winners == (0, 1)


def test_a_target_ends_the_match_once_its_round_is_scored():
    state = played(*ROUND, *ROUND[:-1], target=10)
    assert not state.over
    assert state.after(ROUND[-1]).winners == (1,)


def test_under_best_side_nobody_chooses():
    assert [(t.side, t.score) for t in played(*PLACED, best_side=True).rounds[0].turns] == [("left", 6), ("right", 6)]


def test_the_duty_to_turn_goes_clockwise_past_whoever_has_left():
    assert [played(seats=3).turner(n) for n in (1, 2, 3, 4)] == [0, 1, 2, 0]
    assert played(Resign(1), seats=3).turner(2) == 2


def test_an_unchosen_side_stays_open_while_play_goes_on():
    state = played(*ROUND[:-1], *ROUND, last_round=2)
    assert not state.over
    assert state.after(Choose(0, "left")).totals == (4, 12)


def test_a_card_with_no_token_on_it_is_no_round():
    assert len(played(Reveal(CARD), Reveal(CARD)).rounds) == 1


def test_without_a_camera_the_spheres_in_front_count_twice_and_cut_ones_once():
    state = played(Count(0, {"red": 2, "blue": 1}), Count(1, {"yellow": 1}, {"green": 1}))
    assert (state.totals, state.round) == ((2, -1), 2)


def test_a_correction_after_the_end_changes_totals_and_winner():
    state = played(*ROUND, last_round=1)
    assert state.after(Correct(1, 0, axis=4)).winners == (0,)
    assert state.after(Correct(1, 1, side="right")).totals == (2, 2)
    assert state.after(Correct(1, 1, score=-3)).totals == (2, -3)


def test_a_leaver_is_not_waited_for_and_an_abandoned_match_has_no_winner():
    assert played(*ROUND, Resign(2), seats=3, last_round=1).winners == (1,)
    state = played(*ROUND, Abandon())
    assert (state.over, state.winners, state.totals) == (True, (), (2, 6))


@pytest.mark.parametrize(
    ("actions", "code"),
    [
        ((Place(0, 1),), "no_card_yet"),
        ((Reveal(CARD), Place(0, 9)), "no_such_axis"),
        ((Reveal(CARD), Place(0, 1), Place(1, 1)), "axis_taken"),
        ((*PLACED, Place(0, 2)), "already_placed"),
        ((Reveal(CARD), Choose(0, "left")), "token_not_placed"),
        ((*PLACED, Choose(0, "left"), Choose(0, "right")), "already_scored"),
        ((*PLACED, Reveal(CARD)), "no_more_rounds"),
        ((*ROUND, Reveal(CARD)), "match_over"),
        ((*ROUND, Correct(2, 0, score=1)), "no_such_round"),
        ((*ROUND, Correct(1, 0)), "nothing_to_correct"),
        ((*ROUND, Correct(1, 0, axis=3)), "axis_taken"),
        ((Count(0, {"red": -1}),), "impossible_count"),
    ],
)
def test_refusals_give_their_reason(actions, code):
    state = played(*actions[:-1], last_round=1)
    with pytest.raises(Refusal, match=code):
        state.after(actions[-1])


seats = st.integers(0, 2)
placings = st.builds(Place, seats, st.integers(1, 4))
choices = st.builds(Choose, seats, st.sampled_from(SIDES))


@given(st.lists(st.just(Reveal(CARD)) | placings | choices, min_size=20, max_size=80))
def test_any_play_keeps_one_token_to_an_axis_and_scores_by_the_card(actions):
    state = Reflection(seats=3, last_round=3)
    for action in actions:
        with suppress(Refusal):
            state = state.after(action)
    assert len(state.rounds) <= 3
    for one in state.rounds:
        assert len({turn.axis for turn in one.turns}) == len({turn.player for turn in one.turns}) == len(one.turns)
        assert all(turn.score == (turn.side and CARD.score(turn.axis, turn.side)) for turn in one.turns)


def test_by_hand_one_action_places_the_token_and_chooses_the_side():
    assert played(Reveal(CARD), Choose(1, "left", axis=3), Choose(0, "left", axis=1)) == played(*ROUND)
    assert played(Reveal(CARD), Choose(0, "left", axis=1), best_side=True).totals == (6, 0)


@pytest.mark.parametrize(
    ("actions", "code"),
    [
        ((Choose(0, "left", axis=1),), "no_card_yet"),
        ((*ROUND, Choose(0, "left", axis=1)), "no_card_yet"),
        ((Reveal(CARD), Choose(0, "left", axis=1), Choose(1, "left", axis=1)), "axis_taken"),
        ((Reveal(CARD), Choose(0, "left", axis=1), Choose(0, "left", axis=2)), "already_scored"),
        ((Reveal(CARD), Choose(0, "left", axis=1, cuts={-1: True})), "impossible_card"),
    ],
)
def test_by_hand_a_side_needs_the_rounds_card_and_a_free_axis(actions, code):
    with pytest.raises(Refusal, match=code):
        played(*actions)


def test_by_hand_the_table_rules_on_a_close_cut():
    card = replace(CARD, spheres=(Sphere("green", (0.3 - 0.015, 0.5), 0.03),))
    scores = [played(Reveal(card), Choose(0, "left", axis=1, cuts={0: cut})).totals[0] for cut in (True, False)]
    assert scores == [1, 2]
