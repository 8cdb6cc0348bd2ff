import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kibitz.referee.games.mirror.game import USUAL_START
from kibitz.rules.message import say
from kibitz.vision.mirror.reading import MirrorReading

TOO_DARK = MirrorReading(status="unsure", doubt=say("mirror_too_dark"), squares=(("gb.",) * 6,) * 8)


def test_moves_and_jump_chains_are_followed_with_no_press(play):
    play.see("a1-e1")
    play.see("d8-c6")
    assert (play.moves, play.fouls, play.waiting) == ("a1-e1 d8-c6", 0, "mirror_turn")
    assert play.table.result()["board"][-1] == ".M.ML."


def test_a_piece_in_the_hand_or_hovering_is_no_move(play):
    play.see("-f2", 8)
    play.see("gf3", 0.4)
    play.see("f3-e3", 5, covered=True)
    assert (play.moves, play.fouls, play.waiting) == ("", 0, "mirror_turn")
    play.see("e3-e2")
    assert play.moves == "f2-e2"


def test_a_piece_that_stays_away_is_missed(play):
    play.see("-f2", 11)
    assert (play.waiting, play.table.snapshot.live) == ("mirror_piece_missing", {"wrong_squares": {"f2": "g"}})


def test_two_moves_before_the_table_is_clear(play):
    play.see("f2-f3", 0.6, covered=True)
    play.see("d8-c6")
    assert play.moves == "f2-f3 d8-c6"


def test_the_answering_piece_may_be_in_the_hand_already(play):
    play.see("f2-f3 -d8", 5)
    play.see("bc6")
    assert (play.moves, play.fouls) == ("f2-f3 d8-c6", 0)


def test_a_lifted_attacker_and_defender_are_not_taken_for_an_exchange(sit_down):
    play = sit_down(("m....m", "......", "......", "..mm..", "..M...", "......", "......", "M....M"))
    play.see("-c4 -c5", 5)
    assert play.moves == ""
    play.see("gc5")
    assert (play.waiting, play.table.referee.table.match.state.attack.target) == ("mirror_guess", "c5")


def ambiguous(play):
    """The master on c4 went to one of two squares, where the camera cannot see."""
    play.see("c4-b4", 5, doubt={"b4": "g.", "d4": ".g"})
    assert (play.moves, play.waiting) == ("", "mirror_was_it_of_several")


def test_of_two_explanations_a_page_picks_one(play):
    ambiguous(play)
    assert play.do("answer", choice=2) is None
    assert play.moves == "c4-d4"


@pytest.mark.parametrize(("buttons", "move"), [(["blue"], "c4-b4"), (["red", "blue"], "c4-d4")])
def test_the_panel_goes_through_the_explanations_with_yes_and_no(play, buttons, move):
    ambiguous(play)
    for button in buttons:
        play.press(button)
    assert play.moves == move


def test_no_to_every_explanation_ends_in_a_request_to_put_it_back(play):
    ambiguous(play)
    play.press("red")
    play.press("red")
    play.table.advance(play.table.now + 10)
    play.press("seat1")
    assert (play.waiting, play.table.snapshot.lights) == ("mirror_piece_missing", {"yellow": "fast"})
    play.see("b4-c4")
    ambiguous(play)
    assert play.fouls == 0


def test_a_question_that_the_table_answers_goes_away(play):
    ambiguous(play)
    play.see()
    assert (play.moves, play.table.snapshot.question) == ("c4-b4", None)


@pytest.mark.parametrize("doubt", [{"f2": "g."}, {"f3": "bg"}, {"a4": "gb."}])
def test_a_doubt_that_leaves_only_one_move_needs_no_question(play, doubt):
    play.see("f2-f3", doubt=doubt)
    assert play.moves == "f2-f3"


def test_playing_on_vouches_for_a_move_that_was_hard_to_see(play):
    play.see("f2-f3", doubt={"f3": ".g"})
    assert play.moves == ""
    play.see("d8-c6", doubt={"f3": ".g"})
    assert play.moves == "f2-f3 d8-c6"


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ("f2-f4", "master_steps"),
        ("b3-b4", "knight_leaps"),
        ("a1-a2", "lady_jumps"),
        ("a8-b8", "not_your_turn"),
        ("gf5", "mirror_extra_piece"),
        ("f2-f3 d1-d2", "mirror_several_moved"),
    ],
)
def test_an_illegal_position_is_announced_with_its_reason(play, changes, reason):
    play.see(changes)
    assert (play.moves, play.fouls, play.news[-1], play.waiting) == ("", 1, reason, "mirror_illegal")


def test_an_illegal_position_is_announced_once_and_play_resumes_when_it_is_put_back(play):
    play.see("f2-f4")
    assert play.table.snapshot.live == {"wrong_squares": {"f2": "g", "f4": "."}}
    play.see(covered=True)
    play.sight(TOO_DARK, 3)
    play.see(doubt={"f2": "gb.", "f4": "gb."})
    play.see("f4-f5")
    play.see("f5-f2")
    assert (play.fouls, play.news.count("mirror_put_back"), play.waiting) == (1, 1, "mirror_turn")
    play.see("f2-f4")
    play.see("f4-f3")
    assert (play.fouls, play.moves) == (2, "f2-f3")


def test_a_slip_that_is_mended_at_once_is_no_foul(play):
    play.see("f2-f4", 1)
    play.see("f4-f3")
    assert (play.fouls, play.moves) == (0, "f2-f3")


@pytest.mark.parametrize(("changes", "moves"), [("f3-f2", ""), ("f3-e3", "f2-e3")])
def test_a_move_taken_back_is_a_foul_that_the_table_may_allow(play, changes, moves):
    play.see("f2-f3")
    play.see(changes)
    assert (play.fouls, play.waiting) == (1, "mirror_allow")
    play.press("blue")
    assert (play.moves, play.fouls, play.waiting) == (moves, 1, "mirror_turn")


def test_a_take_back_that_is_not_allowed_has_to_be_put_right(play):
    play.see("f2-f3")
    play.see("f3-f2")
    play.press("red")
    assert play.waiting == "mirror_illegal"
    play.see("f2-f3")
    assert (play.moves, play.fouls, play.waiting) == ("f2-f3", 1, "mirror_turn")


def test_a_lady_who_goes_on_is_warned_and_her_move_extended(play):
    play.see("a1-c1")
    play.see("c1-e1")
    assert (play.moves, play.fouls, "mirror_lady_paused" in play.news) == ("a1-e1", 0, True)


def test_undone_moves_are_not_seen_again_while_the_pieces_go_back(play):
    play.see("f2-f3")
    play.see("d8-c6")
    play.hold("yellow")
    play.hold("yellow")
    play.see(doubt={"a4": "gb."})
    play.see("c6-d8")
    assert (play.moves, play.waiting) == ("", "mirror_set_board")
    play.see("f3-f2")
    play.see("f2-f3")
    assert (play.moves, play.fouls) == ("f2-f3", 0)


def test_a_position_set_by_hand_is_awaited_whatever_the_pieces_pass_through(play):
    rows = play.table.result()["board"]
    play.do("position", rows=[*rows[:5], ".N..M.", "......", rows[7]], player="Gold")
    play.see("f2-f4")
    play.see("f4-e4")
    assert (play.moves, play.fouls, play.waiting) == ("", 0, "mirror_set_board")
    play.see("e4-e3")
    play.see("e3-e4")
    assert play.moves == "e3-e4"


def test_a_move_entered_by_hand_is_awaited_on_the_board(play):
    play.do("move", **{"from": "f2", "to": "f3"})
    play.see()
    assert (play.waiting, play.fouls) == ("mirror_set_board", 0)
    play.see("f2-f3")
    assert (play.moves, play.waiting) == ("f2-f3", "mirror_turn")


@pytest.mark.parametrize("first", ["", "f2-f3"])
def test_a_board_that_was_turned_round_unseen_is_followed_on(play, first):
    play.see(first, turned=True)
    play.see("" if first else "f2-f3", turned=True)
    play.see("d8-c6")
    assert (play.moves, play.fouls) == ("f2-f3 d8-c6", 0)


@pytest.mark.parametrize(
    ("reading", "code"), [(TOO_DARK, "cannot_see"), (MirrorReading(status="empty"), "mirror_no_board")]
)
def test_the_table_is_told_when_the_board_cannot_be_seen(play, reading, code):
    play.sight(reading, 2)
    assert play.waiting == "mirror_turn"
    play.sight(reading, 3)
    assert play.waiting == code


@settings(max_examples=20)
@given(rng=st.randoms(use_true_random=False))
def test_any_game_is_recorded_as_it_was_played(sit_down, rng):
    play, played = sit_down(USUAL_START), []
    for _ in range(16):
        state = play.table.referee.table.match.state
        moves = list(state.board.moves(state.turn))
        attacks = [move for move in moves if move[1] in state.board.pieces]
        origin, target = rng.choice(attacks or moves)
        play.see(f"-{origin}", rng.choice((0.3, 2)), covered=rng.random() < 0.5)
        play.see("gb"[state.turn] + target, seal="yellow" if attacks else None)
        guess = rng.choice(("yellow", "blue"))
        if attacks:
            play.press(guess)
            play.see("" if guess == "yellow" else "bg"[state.turn] + target)
        played.append(origin + ("-" if not attacks else "x" if guess == "yellow" else "?") + target)
        if play.table.result()["over"]:
            break
    assert (play.moves, play.fouls) == (" ".join(played), 0)
