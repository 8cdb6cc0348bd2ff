import pytest

from kibitz.referee.camera.sighting import Sighting
from kibitz.referee.events import Stirred
from kibitz.referee.ports import Edge
from tests.referee.leaves.made_up import (
    EAST,
    FRAME,
    MIDDLE,
    NEAR_MISS,
    NEXT_PATTERN,
    NORTH,
    PATTERN,
    SOUTH,
    WEST,
    Game,
    card,
    heap,
    leaves,
    reading,
)

HALF_TURNED = PATTERN[::-1]
MIRRORED = " ".join(PATTERN.split()[::-1])
UNDER_ARM = "rygb .... .... gbyy"


@pytest.fixture
def game():
    game = Game()
    game.see(PATTERN, seconds=5)
    return game


@pytest.mark.parametrize(
    ("rows", "correct"), [(PATTERN, True), (HALF_TURNED, True), (MIRRORED, False), (NEAR_MISS, False)]
)
def test_a_claim_is_judged_at_once_though_a_hand_covers_the_pattern(game, rows, correct):
    game.see(None, [(rows, SOUTH), (PATTERN, WEST)], arms=[MIDDLE])
    game.stop("S")
    assert game.claims == [("S", correct)]
    assert game.snapshot.lights == ({"seat1": "on", "blue": "on"} if correct else {"seat1": "fast", "red": "on"})


def test_after_a_wrong_claim_the_others_are_told_to_go_on(game):
    game.see(PATTERN, [(NEAR_MISS, SOUTH)])
    game.stop("S")
    game.wait(3)
    assert game.news[-3:] == ["leaves_wrong", "leaves_differing", "leaves_go_on"]
    assert game.snapshot.lights == {"seat2": "on", "seat3": "on", "seat4": "on"}
    assert game.stop("S") == "out_of_round"


@pytest.mark.parametrize("arriving", [1, -1])
def test_presses_12_ms_apart_are_judged_in_the_order_of_their_edges(game, arriving):
    game.see(PATTERN, [(PATTERN, SOUTH), (PATTERN, EAST)])
    for button, ago in [("seat4", 0.012), ("seat1", 0)][::arriving]:
        game.step(Edge(button, True, game.now - ago))
    game.wait(1)
    assert game.claims == [("E", True)]


def test_a_press_just_after_the_winning_one_has_only_lost_the_race(game):
    game.see(PATTERN, [(PATTERN, SOUTH), (PATTERN, EAST)])
    game.stop("E")
    game.wait(0.4)
    assert game.stop("S") is None
    assert (game.claims, game.news[-1]) == ([("E", True)], "leaves_too_late")


def test_the_whole_queue_is_judged_on_the_frame_before_its_first_press(game):
    game.see(PATTERN, [(UNDER_ARM, SOUTH), (NEAR_MISS, WEST), (PATTERN, NORTH)], arms=[SOUTH])
    game.stop("S")
    game.see(PATTERN, [(UNDER_ARM, SOUTH), (PATTERN, WEST)], arms=[SOUTH], strays=heap(NORTH))
    game.stop("W")
    game.stop("N")
    game.see(PATTERN, [(NEAR_MISS, SOUTH), (PATTERN, WEST)], strays=heap(NORTH))
    assert game.claims == [("S", False), ("W", False), ("N", True)]


def test_a_frame_taken_after_the_press_does_not_count_though_it_is_read_first(game):
    game.see(PATTERN, [(NEAR_MISS, SOUTH)])
    game.see(PATTERN, [(PATTERN, SOUTH)], seconds=0.01)
    game.step(Edge("seat1", True, game.now - 0.1))
    assert game.claims == [("S", False)]


def test_a_verdict_waits_for_the_reading_of_a_frame_taken_before_the_press(game):
    game.see(PATTERN, [(NEAR_MISS, SOUTH)])
    game.step(Stirred(taken := game.now))
    game.wait(0.1)
    game.stop("S")
    assert (game.claims, game.waiting) == ([], "leaves_checking")
    game.step(Sighting(taken, FRAME, reading(PATTERN, [(PATTERN, SOUTH)]), game.referee.table.aim))
    assert game.claims == [("S", True)]


@pytest.mark.parametrize("arms", [[], [SOUTH]])
def test_finishing_after_the_shout_does_not_win(game, arms):
    game.see(PATTERN, strays=heap(SOUTH), arms=arms)
    game.stop("S")
    game.see(PATTERN, [(PATTERN, SOUTH)])
    assert game.claims == [("S", False)]
    assert "leaves_unfinished" in game.news


def test_leaves_in_line_are_never_called_unfinished(game):
    game.see(PATTERN, strays=tuple(leaves(UNDER_ARM, SOUTH).seen.values()))
    game.stop("S")
    assert game.asked == "leaves_layout_unseen"


@pytest.mark.parametrize("hidden", [[], [(UNDER_ARM, SOUTH)], [(".... rygb rrgg ....", (800, 890))]])
@pytest.mark.parametrize("correct", [True, False])
def test_a_layout_under_an_arm_is_judged_at_its_first_clear_view(game, hidden, correct):
    game.see(None, hidden, arms=[SOUTH, MIDDLE])
    game.stop("S")
    game.wait(3)
    assert (game.waiting, game.asked, game.snapshot.lights["yellow"]) == ("leaves_arm", None, "fast")
    game.see(PATTERN, [(PATTERN if correct else "rygb rrgg ybrb gbyy", SOUTH)])
    assert game.claims == [("S", correct)]


@pytest.mark.parametrize(
    "before", [{"layouts": [("yrgb .... .... gbyy", SOUTH)]}, {"strays": card((950, 1020), 45)}], ids=["turned", "laid"]
)
def test_a_card_seen_to_move_since_the_press_is_asked_about(game, before):
    game.see(PATTERN, arms=[SOUTH], **before)
    game.stop("S")
    game.see(PATTERN, [(PATTERN, SOUTH)])
    assert game.asked == "leaves_cards_moved"
    game.tap("red")
    assert game.claims == [("S", False)]


def test_a_layout_that_appears_where_nothing_hid_it_is_asked_about(game):
    game.stop("S")
    game.see(PATTERN, [(PATTERN, SOUTH)])
    assert game.asked == "leaves_cards_moved"


def test_an_arm_that_stays_leads_to_a_question_which_a_clear_view_still_answers(game):
    game.see(PATTERN, arms=[SOUTH])
    game.stop("S")
    game.wait(10)
    assert game.asked == "leaves_layout_unseen"
    game.see(PATTERN, [(PATTERN, SOUTH)])
    assert (game.claims, game.asked) == ([("S", True)], None)


@pytest.mark.parametrize("spoilt", ["Yygb rrgg bybr gbyy", "y.gb rrgg bybr gbyy"])
@pytest.mark.parametrize("hand", [SOUTH, (530, 730)])
def test_a_leaf_that_a_finger_may_have_spoilt_condemns_nobody(game, spoilt, hand):
    game.see(PATTERN, [(spoilt, SOUTH)], arms=[hand])
    game.stop("S")
    game.see(PATTERN, [(PATTERN, SOUTH)])
    assert game.claims == [("S", True)]


@pytest.mark.parametrize(("button", "correct"), [("blue", True), ("red", False)])
def test_one_deciding_leaf_is_asked_about(game, button, correct):
    game.see(PATTERN, [("rygb r?gg bybr gbyy", SOUTH)])
    game.stop("S")
    assert game.asked == "leaves_one_leaf"
    game.tap(button)
    assert game.claims == [("S", correct)]


def test_an_uncertain_leaf_that_decides_nothing_is_not_asked_about(game):
    game.see(PATTERN, [("?" + NEAR_MISS[1:], SOUTH)])
    game.stop("S")
    assert game.claims == [("S", False)]


def test_an_uncertain_leaf_of_the_pattern_is_asked_about_until_it_is_made_out(game):
    game.see("?" + NEXT_PATTERN[1:], [(NEXT_PATTERN, SOUTH)])
    game.stop("S")
    assert game.asked == "leaves_one_leaf"
    game.see(NEXT_PATTERN, [(NEXT_PATTERN, SOUTH)])
    assert game.claims == [("S", True)]


@pytest.mark.parametrize(
    ("rows", "loose", "asked"),
    [(PATTERN, (1080, 1050), "leaves_fifth_card"), (PATTERN, (1200, 750), None), (NEAR_MISS, (1080, 1050), None)],
)
def test_the_fifth_card_is_asked_about_only_when_the_claimant_has_a_loose_one(game, rows, loose, asked):
    game.see(PATTERN, [(rows, SOUTH)], strays=card(loose), loose=(loose,))
    game.stop("S")
    assert game.asked == asked
    assert game.claims == ([] if asked else [("S", rows == PATTERN)])


@pytest.mark.parametrize("rows", [PATTERN, NEAR_MISS])
def test_one_press_overrules_a_verdict(game, rows):
    game.see(PATTERN, [(rows, SOUTH)])
    game.stop("S")
    game.tap("red")
    game.see(PATTERN, [(rows, SOUTH)])
    assert game.claims == [("S", rows != PATTERN)]
    assert game.waiting == ("leaves_build" if rows == PATTERN else "leaves_turn")


def test_an_old_verdict_is_overruled_only_after_a_yes(game):
    game.see(PATTERN, [(NEAR_MISS, SOUTH)])
    game.stop("S")
    game.wait(60)
    game.tap("red")
    assert (game.claims, game.asked) == ([("S", False)], "leaves_confirm_overrule")
    game.tap("blue")
    assert game.claims == [("S", True)]


def test_an_undone_verdict_is_left_to_the_table(game):
    game.see(PATTERN, [(NEAR_MISS, SOUTH)])
    game.stop("S")
    game.do("undo")
    game.see(PATTERN, [(NEAR_MISS, SOUTH)])
    assert (game.claims, game.asked) == ([], "leaves_is_it_right")
