"""A card that cannot be read, or that was read wrongly, is put right by the table."""

from dataclasses import replace

import pytest

from kibitz.rules.message import Refusal, say
from kibitz.simulator.reflection.design import practice
from kibitz.vision.reflection.reading import ReflectionReading

UNREADABLE = {"card": None}


def scores(card):
    return [card.score(axis.number, side) for axis in card.axes for side in ("left", "right")]


def test_an_unreadable_card_is_asked_about_after_a_few_still_seconds(game):
    game.see(1, 2, unsure=UNREADABLE)
    assert not game.in_play.in_doubt
    game.wait(2)
    assert game.waiting == "card_in_doubt"
    game.press("blue")
    assert (game.waiting, game.in_play.in_doubt) == ("reflection_place", False)


def test_the_race_on_an_unreadable_card_keeps_its_order_and_is_scored_as_confirmed(game):
    twin = practice().twin(1)
    game.see(1, unsure=UNREADABLE)
    since = game.in_play.since
    game.see(1, cy=4, unsure=UNREADABLE)
    game.see(1, 3, cy=4, ann=2, unsure=UNREADABLE)
    assert (game.placed, game.in_play.since, game.in_play.card.covered) == ([], since, False)
    game.confirm(twin)
    game.see(1, cy=4, ann=2, bob=9, unsure=UNREADABLE)
    assert game.placed == [[("cy", 4), ("ann", 2), ("bob", 9)]]
    assert scores(game.cards[0]) == scores(twin) != scores(game.card(1))


def test_what_seems_to_lie_on_the_card_is_named_first_and_then_asked_about(game):
    game.see(1, 5, hand=True)
    assert game.waiting == "cannot_see"
    game.wait(8)
    assert game.waiting == "card_in_doubt"


def test_a_hand_that_rests_on_a_card_that_was_read_raises_no_question(game):
    game.see(1)
    game.see(1, 20, hand=True)
    assert not game.in_play.in_doubt


def test_a_confirmation_does_not_pass_to_the_next_card(game):
    game.see(1, 4, unsure=UNREADABLE)
    game.press("blue")
    game.see(2, 4, unsure=UNREADABLE)
    assert game.waiting == "card_in_doubt"


def test_a_sure_reading_that_the_table_fixes_is_scored_anew_even_after_the_card_has_gone(game):
    twin = practice().twin(1)
    game.play_round(1)
    game.see_nothing()
    for card in (twin, game.card(1)):
        game.confirm(card)
        assert [turn["score"] for turn in game.table.result()["rounds"][0]] == [
            card.score(n, "left") for n in (1, 2, 3)
        ]
        assert scores(game.cards[0]) == scores(card)


def test_a_fix_without_an_axis_that_was_taken_is_refused(game):
    game.play_round(1)
    with pytest.raises(Refusal, match="no_such_axis"):
        game.confirm(replace(game.card(1), axes=game.card(1).axes[1:]))
    assert game.cards == [game.card(1)]


def test_the_card_is_the_same_once_the_reader_has_learnt_the_fix(game):
    twin = practice().twin(1)
    game.see(1)
    game.see(1, ann=1)
    game.confirm(twin)
    game.see(twin, ann=1, bob=2)
    assert game.placed == [[("ann", 1), ("bob", 2)]]


def test_a_near_twin_after_its_sibling_is_a_new_round(game):
    twin = practice().twin(1)
    game.play_round(1)
    game.play_round(twin)
    assert game.cards == [game.card(1), twin]


def test_with_no_card_found_the_round_can_be_counted_by_hand(game):
    game.show(ReflectionReading(status="unsure", doubt=say("reflection_unknown_card")), 5)
    assert game.waiting == "cannot_see"
    for player in ("ann", "bob", "cy"):
        assert game.table.command({"do": "count", "player": player, "front": {"green": 1}}) is None
    game.play_round(2)
    assert len(game.placed) == 2
