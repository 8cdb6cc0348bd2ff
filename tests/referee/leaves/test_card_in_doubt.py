"""The table confirms or fixes the pattern card."""

from dataclasses import replace

import pytest

from kibitz.rules.message import Refusal
from tests.referee.leaves.made_up import (
    FRAME,
    MIDDLE,
    NEAR_MISS,
    NEXT_PATTERN,
    PATTERN,
    SOUTH,
    WEST,
    Game,
    card,
    leaves,
    reading,
)

SMUDGED = "ry?b rrgg bybr gbyy"
UNREADABLE = "???? ???? bybr gbyy"


def watch(game):
    return game.referee.table.watch


def fix(game, rows, first_corner=0):
    in_play = watch(game).card_in_play()
    fixed = in_play.taught("leaves", {"rows": [" ".join(row) for row in rows.split()]})
    corners = fixed.corners[first_corner:] + fixed.corners[:first_corner]
    game.referee.table.carry_out(watch(game).card_confirmed(fixed.model_copy(update={"corners": corners})))
    game.do("hint")  # any step publishes what the fix has changed


def claim(game, rows, player=0, place=SOUTH):
    game.see(None, [(rows, place)], arms=[MIDDLE], seconds=0.2)
    assert game.stop(player) is None


@pytest.mark.parametrize("seen", [SMUDGED, UNREADABLE])
def test_a_card_that_stays_in_doubt_is_asked_about_and_the_round_is_judged_on_the_fix(seen):
    game = Game()
    game.see(seen, seconds=3)
    assert game.asked is None
    game.wait(2)
    assert game.asked == "card_in_doubt"
    since = watch(game).card_in_play().since
    fix(game, PATTERN)
    game.see(seen, seconds=20)
    assert (game.waiting, watch(game).card_in_play().since) == ("leaves_build", since)
    claim(game, PATTERN)
    assert game.claims == [("S", True)]


def test_a_card_of_which_only_the_outline_shows_is_asked_about():
    game = Game()
    seen = reading(UNREADABLE)
    game.sight(FRAME, replace(seen, pattern=None, guess=leaves("???? " * 4, MIDDLE)))
    game.wait(5)
    assert game.asked == "card_in_doubt"


def test_a_card_that_is_clear_is_not_asked_about_while_a_hand_rests_on_it():
    game = Game()
    game.see(PATTERN)
    game.see(UNREADABLE, arms=[MIDDLE], seconds=30)
    assert game.asked is None


def test_a_fix_may_start_at_any_corner():
    game = Game()
    game.see(SMUDGED)
    fix(game, "bgry ggby yryb rrbg", first_corner=1)
    assert watch(game).card_in_play().card.content["rows"] == [" ".join(row) for row in PATTERN.split()]


def test_a_fix_holds_against_a_sure_reading_and_ends_with_the_card():
    game = Game()
    game.see(NEAR_MISS)
    fix(game, PATTERN)
    game.see(NEAR_MISS)
    claim(game, PATTERN)
    game.see(NEAR_MISS, seconds=5)
    assert game.waiting == "leaves_turn"
    game.see(NEXT_PATTERN, seconds=3)
    claim(game, NEXT_PATTERN)
    assert game.claims == [("S", True), ("S", True)]


def test_a_fix_does_not_pass_to_the_cards_other_side():
    game = Game()
    game.see("bbrr yggy ???? ggbr", seconds=5)
    fix(game, NEXT_PATTERN)
    game.see(UNREADABLE, seconds=5)
    assert game.asked == "card_in_doubt"


def test_a_fix_answers_a_claim_that_waits():
    game = Game()
    game.see(SMUDGED)
    claim(game, PATTERN)
    assert game.asked == "leaves_one_leaf"
    fix(game, PATTERN)
    assert game.claims == [("S", True)]


def test_a_fix_after_the_verdict_turns_it_round_and_so_does_taking_the_fix_back():
    game = Game()
    game.see(NEAR_MISS)
    claim(game, PATTERN, 1, WEST)
    assert game.claims == [("W", False)]
    fix(game, PATTERN)
    assert (game.claims, game.result()["rounds"]) == ([("W", True)], ["W"])
    fix(game, NEAR_MISS)
    assert (game.claims, game.result()["rounds"]) == ([("W", False)], [])


def test_a_fix_that_is_no_pattern_is_refused():
    game = Game()
    game.see(PATTERN)
    with pytest.raises(Refusal, match="leaves_rows_misnamed"):
        fix(game, "ry gb")


def test_a_loose_card_raises_no_question_when_the_fifth_was_seen_on_top():
    game = Game()
    seen = reading(PATTERN, [(PATTERN, SOUTH)], loose=((1100, 980),), strays=card((1100, 980)))
    game.sight(FRAME, replace(seen, layouts=(replace(seen.layouts[0], fifth_card=True),)))
    game.stop(0)
    assert game.claims == [("S", True)]
