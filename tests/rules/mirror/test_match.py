from functools import reduce

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kibitz.rules.match import Resign
from kibitz.rules.message import Refusal
from kibitz.rules.mirror.actions import SEALS, Guess, Move, Note, Register, SetPosition, Settle, Show
from kibitz.rules.mirror.board import BLUE, GOLD, Board
from kibitz.rules.mirror.match import Mirror

FACING = ("m..m", ".m..", ".M..", "M..M")
ATTACK = Move("b2", "b3")
GOLDS = Register(GOLD, {"a1": "yellow", "d1": "blue", "b2": "red"})
BLUES = Register(BLUE, {"a4": "red", "d4": "blue", "b3": "yellow"})


def after(*actions, rows=FACING):
    return reduce(Mirror.after, actions, Mirror(board=Board.from_rows(rows)))


@pytest.mark.parametrize(
    "actions",
    [
        (Guess("yellow"), ATTACK, Show("yellow")),
        (ATTACK, Guess("yellow"), Show("yellow")),
        (ATTACK, Show("yellow"), Guess("yellow")),
        (BLUES, Guess("yellow"), ATTACK),
        (BLUES, ATTACK, Guess("yellow")),
        (ATTACK, Settle(True)),
    ],
)
def test_a_right_guess_takes_the_defender(actions):
    state = after(*actions)
    assert (state.board.rows, state.turn, state.over) == (["m..m", ".M..", "....", "M..M"], BLUE, False)


def test_a_wrong_guess_loses_the_attacker_and_shows_only_the_defender():
    state = after(ATTACK, Guess("blue"), Show("yellow"))
    assert state.board.rows == ["m..m", ".m..", "....", "M..M"]
    assert (state.shown, state.maybe_red.id) == ({"b3": "yellow"}, "b2")


def test_a_shown_seal_stays_known_as_its_piece_moves():
    shown = (ATTACK, Guess("blue"), Show("yellow"))
    assert after(*shown, Move("b3", "b2"), Move("a1", "b2"), Guess("yellow")).last.captured


def test_a_guess_lapses_with_a_plain_move():
    assert after(Guess("red"), Move("a1", "a2"), Move("b3", "b2")).attack.guess is None


@pytest.mark.parametrize(
    ("actions", "winner"),
    [
        ((ATTACK, Guess("red"), Show("red")), GOLD),
        ((GOLDS, ATTACK, Guess("red"), Show("blue")), BLUE),
        ((ATTACK, Guess("red"), Show("blue"), Show("red")), BLUE),
        ((ATTACK, Settle(True), Show("red")), GOLD),
        ((Resign(BLUE),), GOLD),
    ],
)
def test_the_red_letter_or_a_resignation_ends_the_game(actions, winner):
    assert after(*actions).winners == (winner,)


def test_playing_on_means_that_it_was_not_red():
    state = after(ATTACK, Settle(False), Move("a4", "a3"))
    assert state.maybe_red is None
    with pytest.raises(Refusal, match="no_seal_lacking"):
        state.after(Show("red", "lost"))


@pytest.mark.parametrize(("captured", "winner"), [(True, GOLD), (False, BLUE)])
def test_a_side_with_one_piece_left_has_lost(captured, winner):
    assert after(ATTACK, Settle(captured), rows=("m...", ".m..", ".M..", "M...")).winners == (winner,)


def test_what_is_shown_counts_against_what_was_registered():
    state = after(BLUES, ATTACK, Guess("yellow"), Show("blue", "defender"))
    assert (state.last.captured, state.shown, len(state.moves)) == (False, {"b3": "blue"}, 1)


def test_a_side_that_cannot_move_passes_and_two_such_draw():
    assert after(Move("a1", "b1"), rows=("l...l", ".....", ".....", "M...M")).turn == GOLD
    drawn = after(rows=("l...l", ".....", "L...L"))
    assert (drawn.over, drawn.winners) == (True, ())


@pytest.mark.parametrize(
    ("actions", "reason"),
    [
        ((ATTACK, Move("a4", "a3")), "attack_undecided"),
        ((Show("red"),), "no_attack"),
        ((Settle(True),), "no_attack"),
        ((Register(GOLD, {"a1": "red", "d1": "blue"}),), "seal_for_each_piece"),
        ((Register(GOLD, BLUES.seals),), "seal_for_each_piece"),
        ((Register(GOLD, dict.fromkeys(GOLDS.seals, "red")),), "seal_counts"),
        ((Register(GOLD, dict.fromkeys(GOLDS.seals, "blue")),), "seal_counts"),
        ((BLUES, ATTACK, BLUES), "seals_are_fixed"),
        ((Note(GOLD, "a1"),), "note_on_opponent"),
        ((Note(GOLD, "a4", text="x" * 61),), "note_too_long"),
        ((SetPosition(("m.m", "...", "M.M"), GOLD),), "other_board_size"),
        ((SetPosition(("m...", "....", "....", "M..M"), GOLD),), "two_pieces_each"),
        ((ATTACK, Guess("red"), Show("red"), Move("a4", "a3")), "match_over"),
    ],
)
def test_refusals(actions, reason):
    state = after(*actions[:-1])
    with pytest.raises(Refusal, match=reason):
        state.after(actions[-1])


def test_five_seals_of_a_colour_are_refused():
    seals = dict.fromkeys(("a1", "b1", "c1", "d1", "e1"), "blue") | {"f1": "red"}
    with pytest.raises(Refusal, match="seal_counts"):
        after(Register(GOLD, seals), rows=("mm....", "......", "MMMMMM"))


def test_a_position_set_by_hand_keeps_the_seal_of_the_one_piece_that_moved():
    state = after(BLUES, SetPosition(("m..m", "...m", ".M..", "M..M"), BLUE))
    assert (state.seal_of(state.board.pieces["d3"]), state.turn) == ("yellow", BLUE)


def test_pieces_added_by_hand_are_never_taken_for_each_other():
    positions = [("m..m", ".m..", ".MN.", "M..M"), ("m..m", ".m..", ".M.N", "M..M"), ("m..m", ".m..", ".MNN", "M..M")]
    pieces = after(*(SetPosition(rows, GOLD) for rows in positions)).board.pieces
    assert len({piece.id for piece in pieces.values()}) == len(pieces)


@given(st.randoms(use_true_random=False))
def test_any_game_loses_one_piece_an_attack_and_ends_as_the_seals_say(rng):
    state = after(rows=("lnmml", ".lnn.", ".....", ".NNL.", "LMMNL"))
    pieces, seals = set(state.board.pieces.values()), {}
    for side in (GOLD, BLUE):
        deal = dict(zip(state.board.of(side), rng.sample(["red", *["yellow"] * 4, *["blue"] * 3], 8), strict=True))
        state, seals = state.after(Register(side, deal)), seals | deal
    for _ in range(40):
        before, guess = state, rng.choice(SEALS)
        origin, target = rng.choice(list(state.board.moves(state.turn)))
        state = state.after(Guess(guess)).after(Move(origin, target))
        attacker, defender = before.board.pieces[origin], before.board.pieces.get(target)
        lost = defender and (defender if seals[defender.id] == guess else attacker)
        pieces -= {lost}
        assert set(state.board.pieces.values()) == pieces
        beaten = lost and (seals[lost.id] == "red" or len(state.board.of(lost.side)) == 1)
        assert state.winners == ((1 - lost.side,) if beaten else ())
        if state.over:
            break


@pytest.mark.parametrize(("seal", "winners"), [("red", (BLUE,)), ("yellow", ())])
def test_the_seal_of_an_attacker_whose_loss_draws_the_game_can_still_be_shown(seal, winners):
    rows = ("l....l", "......", "..l...", "..M...", "......", "L....L")
    drawn = after(Move("c3", "c4"), Guess("blue"), Show("yellow"), rows=rows)
    assert (drawn.over, drawn.winners) == (True, ())
    shown = drawn.after(Show(seal))
    assert (shown.over, shown.winners) == (True, winners)
    with pytest.raises(Refusal, match="match_over"):
        shown.after(Show("red"))
