"""Every question can be settled with the panel alone, where blue is yes and red is no."""

import pytest


def test_a_token_between_numbers_is_asked_about_in_yes_or_no(game):
    game.see(1)
    game.see(1, 3, strays={"bob": (4, 5, 3)})
    assert game.waiting == "reflection_is_on_number"
    game.press("blue")
    assert game.placed == [[("bob", 4)]]
    game.wait(9)
    assert game.table.snapshot.question is None


def test_after_a_no_the_token_is_set_squarely(game):
    game.see(1)
    game.see(1, 3, strays={"bob": (4, 5, 3)})
    game.press("red")
    assert (game.waiting, game.table.snapshot.lights["yellow"]) == ("reflection_which_number", "fast")
    game.see(1, bob=5)
    assert (game.placed, game.table.snapshot.question) == ([[("bob", 5)]], None)


def test_a_page_can_name_the_number(game):
    game.see(1)
    game.see(1, 3, strays={"bob": (4, 5, 3)})
    assert game.table.command({"do": "answer", "choice": "5"}) is None
    assert game.placed == [[("bob", 5)]]


def test_a_token_on_a_taken_number_moves_on_without_penalty(game):
    game.see(1)
    game.see(1, ann=4)
    game.see(1, 3, bob=4)
    assert (game.waiting, game.table.snapshot.lights["yellow"]) == ("reflection_number_taken", "fast")
    game.see(1, ann=4, bob=6)
    assert game.placed == [[("ann", 4), ("bob", 6)]]


@pytest.mark.parametrize(("button", "axis"), [("blue", 5), ("red", 4)])
def test_a_moved_token_gets_one_question_even_if_the_last_lands_meanwhile(game, button, axis):
    game.see(1)
    game.see(1, ann=4, bob=1)
    game.see(1, ann=5, bob=1)
    game.see(1, 2, ann=5, bob=1, cy=2)
    assert game.waiting == "reflection_token_moved"
    game.press(button)
    game.wait(9)
    assert (game.placed[0][0], game.waiting) == (("ann", axis), "reflection_side")


def test_a_token_that_is_put_back_answers_the_question(game):
    game.see(1)
    game.see(1, ann=4)
    game.see(1, 3, ann=5)
    assert game.table.snapshot.question
    game.see(1, ann=4)
    assert game.table.snapshot.question is None


def test_a_token_that_cannot_be_made_out_is_asked_of_each_missing_player(game):
    game.see(1)
    game.see(1, 5, ann=1, unsure={"hidden": (8,)})
    assert dict(game.table.snapshot.waiting.values) == {"player": "bob", "axis": 8}
    game.press("red")
    game.press("blue")
    assert game.placed == [[("ann", 1), ("cy", 8)]]


def test_a_side_tells_that_the_one_hidden_number_has_the_one_missing_token(game):
    game.see(1)
    game.see(1, ann=1, bob=2, unsure={"hidden": (8,)})
    assert game.side("cy") is None
    assert game.placed[0][2] == ("cy", 8)


@pytest.mark.parametrize(("button", "cut"), [("blue", True), ("red", False)])
def test_the_table_rules_on_a_close_cut_of_an_axis_that_was_taken(game, button, cut):
    close = {"close_calls": ((2, 0), (9, 1))}
    game.see(1, unsure=close)
    game.see(1, cy=2, unsure=close)
    game.see(1, cy=2, ann=1, bob=3, unsure=close)
    assert game.waiting == "reflection_is_cut"
    game.press(button)
    [card] = game.cards
    assert (card.axis(2).sightings(card.spheres[0], "left") == 1) == cut
    assert game.placed == [[("cy", 2), ("ann", 1), ("bob", 3)]]


def test_a_token_that_never_came_is_offered_0_until_the_match_can_end(start):
    game = start(rounds=1, best_side=True)
    game.see(1)
    game.see(1, ann=1, bob=2)
    game.see_nothing()
    assert game.waiting == "reflection_never_placed"
    game.press("red")
    assert game.waiting == "reflection_count"
    game.wait(30)
    game.press("blue")
    assert (game.table.result()["over"], game.table.result()["totals"]["cy"]) == (True, 0)
