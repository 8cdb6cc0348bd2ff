import pytest

from kibitz.vision.mirror.reading import MirrorReading

APART = ("m....m", "......", "......", "....m.", "..M...", "......", "......", "M....M")


@pytest.mark.parametrize("guess_first", [True, False])
@pytest.mark.parametrize("source", ["spot", "registered", "button"])
@pytest.mark.parametrize(("guess", "move"), [("yellow", "c4xc5"), ("blue", "c4?c5")])
def test_an_attack_is_judged_from_the_guess_and_the_seal(play, guess_first, source, guess, move):
    if source == "registered":
        play.register()
    if guess_first:
        play.press(guess)
    play.see("c4-c5", seal="yellow" if source == "spot" else None)
    if not guess_first:
        assert (play.moves, play.waiting) == ("", "mirror_guess")
        play.press(guess)
    if source == "button":
        assert play.waiting == "mirror_show"
        play.press("yellow")
    assert play.moves == move
    play.see("" if guess == "yellow" else "bc5")
    play.see("d8-c6")
    assert (play.moves, play.fouls) == (f"{move} d8-c6", 0)


def repel(play):
    play.press("blue")
    play.see("c4-c5", seal="yellow")


def test_the_referee_waits_for_the_board_to_show_the_outcome(play):
    repel(play)
    play.press("seat1")
    for changes in ("", "-c5"):
        play.see(changes, 20)
        assert (play.waiting, play.fouls) == ("mirror_show_outcome", 0)
    play.see("bc5")
    play.see("-c5")
    assert play.waiting == "mirror_turn"


def test_a_captured_defender_that_comes_back_is_sent_off_again(play):
    play.press("yellow")
    play.see("c4-c5", seal="yellow")
    play.see("bc5")
    assert (play.waiting, play.fouls) == ("mirror_show_capture", 0)


def test_the_red_letter_ends_the_game(play):
    play.press("red")
    play.see("c4-c5", seal="red")
    assert play.table.result()["winners"] == ["Gold"]


def test_a_lost_attackers_owner_can_own_up_even_while_packing_up(play):
    repel(play)
    play.see("-c5 -a1 -b1 -d1 -a8", 20)
    play.sight(MirrorReading(status="empty"), 20)
    assert (play.waiting, play.fouls) == ("mirror_was_it_red", 0)
    play.hold("seat1")
    assert play.table.result()["winners"] == ["Blue"]


def test_a_lasting_doubt_does_not_hide_the_request_for_a_guess(play):
    play.see("c4-c5", 30, doubt={"a4": ".g"})
    assert play.waiting == "mirror_guess"


def test_the_seal_at_the_spot_counts_against_the_registered_one_even_after_the_end(play):
    play.register(red="c5")
    play.press("red")
    play.see("c4-c5")
    assert play.table.result()["over"]
    play.see(seal="blue")
    assert (play.moves, play.table.result()["over"]) == ("c4?c5", False)


def test_the_table_can_overrule_the_seal_that_the_camera_read(play):
    repel(play)
    play.do("show", seal="blue", of="defender")
    play.see()
    play.see(seal="yellow")
    assert play.moves == "c4xc5"


def test_the_next_defender_at_the_spot_does_not_reopen_the_last_attack(play):
    play.register()
    play.press("yellow")
    play.see("c4-c5")
    play.see("-b3", seal="blue")
    assert play.moves == "c4xc5"


def test_a_defender_may_be_laid_at_the_spot_before_the_attacker_moves(sit_down):
    play = sit_down(("m....m", "......", "......", "..m.m.", "..M.M.", "......", "......", "M....M"))
    play.press("yellow")
    play.see("c4-c5", seal="yellow")
    play.see()
    play.see("-e4", seal="blue")
    assert play.moves == "c4xc5"
    play.see("e5-e4", seal="blue")
    play.press("blue")
    assert play.moves == "c4xc5 e5xe4"


def test_a_lost_attacker_at_the_spot_is_no_defender_now_or_later(play):
    repel(play)
    play.see("-c5")
    play.see("bc5", seal="blue")
    play.see("e5-e4", seal="blue")
    play.see("f2-f3", seal="blue")
    play.press("blue")
    play.see("e4-f3", seal="blue")
    assert (play.moves, play.waiting) == ("c4?c5 e5-e4 f2-f3", "mirror_show")


def test_a_doubtful_square_does_not_keep_the_spot_from_counting_as_cleared(play):
    repel(play)
    play.see("bc5 e5-e4", doubt={"a4": ".g"})
    play.see("f2-f3", doubt={"a4": ".g"})
    play.press("blue")
    play.see("e4-f3", seal="blue")
    assert play.moves == "c4?c5 e5-e4 f2-f3 e4xf3"


def test_a_guess_made_before_the_table_is_clear_goes_with_the_answering_attack(sit_down):
    play = sit_down(APART)
    play.see("c4-d4", 0.6, covered=True)
    play.press("yellow")
    play.see("e5-d4", seal="yellow")
    assert play.moves == "c4-d4 e5xd4"


def test_a_guess_that_was_not_used_is_not_put_in_the_opponents_mouth(sit_down):
    play = sit_down(APART)
    play.press("yellow")
    play.see("c4-d4 e5-d4", seal="yellow")
    assert (play.moves, play.waiting) == ("c4-d4", "mirror_guess")


@pytest.mark.parametrize(
    ("frames", "moves"),
    [
        (["c4-c5", "d8-c6"], "c4xc5 d8-c6"),
        (["c4-c5", "bc5", "d8-c6"], "c4?c5 d8-c6"),
        (["c4-c5", "bc5", "c5-c6"], "c4?c5 c5-c6"),
        (["c4-c5 d8-c6"], "c4xc5 d8-c6"),
        (["-c4", "d8-c6"], "c4?c5 d8-c6"),
    ],
)
def test_an_attack_that_is_settled_with_no_press_is_recorded_when_play_goes_on(play, frames, moves):
    for changes in frames:
        play.see(changes)
    assert (play.moves, play.fouls) == (moves, 0)


def test_a_lost_attack_with_two_possible_targets_is_asked_about(play):
    play.see("c4-d4")
    play.see("a8-b8")
    play.see("-d4 f8-f7")
    assert play.waiting == "mirror_was_it_of_several"
    play.press("red")
    play.press("blue")
    assert play.moves == "c4-d4 a8-b8 d4?e5 f8-f7"


def test_an_attack_out_of_turn_is_not_taken_for_a_lost_attack_and_a_move(sit_down):
    play = sit_down(APART)
    play.see("c4-d4")
    play.see("d4-e5")
    assert (play.moves, play.waiting) == ("c4-d4", "mirror_was_it")
    play.press("red")
    assert (play.waiting, play.table.snapshot.lights) == ("mirror_move_unclear", {"yellow": "fast"})


def test_a_guess_is_never_taken_for_yes_to_a_lost_attack(play):
    play.see("-c4", 11)
    assert play.waiting == "mirror_attack_lost"
    play.press("blue")
    assert play.moves == ""
    play.hold("seat1")
    assert play.moves == "c4?c5"


def test_a_guess_does_not_reopen_an_attack_whose_loss_the_board_shows(play):
    play.register()
    play.see("c4-c5")
    play.see("bc5")
    play.press("yellow")
    assert play.moves == "c4?c5"


def test_a_guess_after_a_recapture_belongs_to_the_recapture(sit_down):
    play = sit_down(("m....m", "......", "..m...", "..m...", "..M...", "......", "......", "M....M"))
    play.see("c4-c5")
    play.see("c6-c5")
    play.press("yellow")
    play.press("yellow")
    assert play.moves == "c4xc5 c6xc5"


def test_a_lady_who_goes_on_to_attack_keeps_her_guess(sit_down):
    play = sit_down(("m....m", "......", "......", "......", "......", "......", ".....M", "LM.Mm."))
    play.press("yellow")
    play.see("a1-c1")
    play.see("c1-e1", seal="yellow")
    assert play.moves == "a1xe1"


def test_undoing_an_attack_needs_both_players_and_the_pieces_back(play):
    repel(play)
    play.hold("yellow")
    play.hold("seat1")
    assert play.moves == "c4?c5"
    play.hold("seat2")
    play.see(seal="yellow")
    assert (play.moves, play.waiting) == ("", "mirror_set_board")
    play.see("c5-c4 bc5")
    play.press("yellow")
    play.see("c4-c5", seal="yellow")
    assert (play.moves, play.fouls) == ("c4xc5", 0)


def test_an_attack_taken_back_is_a_foul_that_one_press_cannot_allow(play):
    play.see("c4-c5")
    play.see("c5-c4 bc5")
    assert (play.news[-1], play.waiting, play.table.snapshot.question) == ("mirror_taken_back", "mirror_illegal", None)
