from kibitz.scorebook.book import Scorebook


def test_tokens_are_placed_in_the_order_in_which_they_land(game):
    game.see(1)
    assert game.waiting == "reflection_place"
    game.see(1, 0.1, cy=7)
    game.see(1, 0.1, cy=7, ann=2)
    game.see(1, cy=7, ann=2, bob=9)
    assert game.placed == [[("cy", 7), ("ann", 2), ("bob", 9)]]
    assert game.waiting == "reflection_side"


def test_tokens_in_one_frame_go_clockwise_from_whoever_turned_the_card(game):
    game.play_round(1)
    assert game.waiting == "reflection_turn"
    game.play_round(2)
    assert [player for player, _ in game.placed[1]] == ["bob", "cy", "ann"]


def test_the_rounds_card_is_the_one_under_the_first_token(game):
    game.see(1, 4)
    game.see(1, hand=True)
    game.see(2)
    assert game.placed == []
    game.see(2, ann=4)
    assert game.cards == [game.card(2)]


def test_a_card_that_was_turned_and_never_seen_clearly_is_not_taken_for_its_other_face(game):
    game.see(1)
    game.see(2, 9, hand=True, ann=4)
    assert (game.placed, game.waiting) == ([], "cannot_see")
    game.see(2, 2, hand=True, ann=4, bob=1)
    game.see(2, ann=4, bob=1, cy=2)
    assert game.cards == [game.card(2)]
    assert game.placed == [[("ann", 4), ("bob", 1), ("cy", 2)]]


def test_a_token_pushed_past_a_number_is_not_placed_there(game):
    game.see(1)
    game.see(1, 0.2, ann=4)
    game.see(1, ann=5)
    assert game.placed == [[("ann", 5)]]


def test_what_looks_like_a_token_only_beside_a_hand_is_not_placed(game):
    game.see(1)
    game.see(1, 1, hand=True, ann=4)
    game.see(1, 5, bob=6)
    assert game.placed == [[("bob", 6)]]


def test_a_token_keeps_its_turn_while_a_hand_covers_it(game):
    game.see(1)
    game.see(1, 0.1, cy=4)
    game.see(1, 1, hand=True, ann=6)
    game.see(1, ann=6, cy=4)
    assert game.placed == [[("cy", 4), ("ann", 6)]]


def test_a_token_that_is_only_made_out_later_keeps_its_turn(game):
    game.see(1)
    game.see(1, unsure={"hidden": (4,)})
    game.see(1, ann=6, unsure={"hidden": (4,)})
    game.see(1, ann=6, cy=4)
    assert game.placed == [[("cy", 4), ("ann", 6)]]


def test_a_covered_number_is_not_overtaken_however_long_its_token_goes_unnamed(game):
    game.see(1)
    game.see(1, 2, unsure={"hidden": (4,)})
    game.see(1, 20, ann=6, unsure={"hidden": (4,)})
    assert (game.placed, game.waiting) == ([], "reflection_is_on_number")
    game.see(1, ann=6, cy=4)
    assert game.placed == [[("cy", 4), ("ann", 6)]]


def test_a_covered_number_that_everyone_denies_holds_nobody_up(game):
    game.see(1)
    game.see(1, unsure={"hidden": (4,)})
    game.see(1, 5, ann=6, unsure={"hidden": (4,)})
    game.press("red")
    game.press("red")
    assert game.placed == [[("ann", 6)]]


def test_a_bump_in_the_race_changes_nothing(game):
    game.see(1)
    game.see(1, bob=3)
    game.see(1, 2, hand=True, shift=60, cy=8)
    game.see(1, shift=60, ann=1, bob=3, cy=8)
    assert game.placed == [[("bob", 3), ("cy", 8), ("ann", 1)]]


def test_after_the_last_token_the_mirror_and_lifted_tokens_change_nothing(game):
    game.see(1)
    game.see(1, ann=1, bob=2, cy=3)
    game.see(1, 9, hand=True, bob=2, cy=3)
    game.see(1, 9, ann=7, cy=3)
    assert game.waiting == "reflection_side"
    assert [game.side(player) for player in ("ann", "bob", "cy")] == [None] * 3
    game.see(1, 9, hand=True)
    game.see(1, 9, hand=True, bob=5)
    assert (game.placed, game.waiting) == ([[("ann", 1), ("bob", 2), ("cy", 3)]], "reflection_turn")


def test_under_best_side_a_match_needs_no_press(start):
    game = start(best_side=True, rounds=2)
    for card in (1, 2):
        game.see(card)
        game.see(card, ann=1, bob=2, cy=3)
    result = game.table.result()
    assert result["over"]
    assert result["totals"]["bob"] == sum(max(game.card(n).score(2, s) for s in ("left", "right")) for n in (1, 2))


def test_a_side_counts_at_once_after_the_token_and_not_before_it(game):
    game.see(1)
    assert game.side("ann").code == "token_not_placed"
    game.see(1, 0.05, ann=1)
    assert game.side("ann") is None


def test_an_unchosen_side_is_asked_for_at_the_end(start):
    game = start(rounds=2)
    game.see(1)
    game.see(1, ann=1, bob=2, cy=3)
    game.side("ann")
    game.side("cy")
    game.play_round(2)
    assert (game.waiting, game.table.snapshot.waiting.values["round"]) == ("reflection_side", 1)
    game.press("red")
    assert game.table.result()["rounds"][0][1]["side"] == "right"
    assert game.table.result()["over"]


def test_a_card_first_seen_with_a_token_opens_a_round_where_it_lies_differently(game):
    game.play_round(1)
    game.see(2, shift=30, cy=3)
    assert game.placed[1] == [("cy", 3)]


def test_tokens_left_over_from_the_last_match_open_no_round(game):
    game.see(1, 9, ann=1, bob=2, cy=3)
    assert (game.placed, game.waiting) == ([], "reflection_turn")


def test_a_match_that_starts_in_the_middle_of_the_race_catches_up(game):
    game.see(1, bob=2)
    game.see(1, bob=2, ann=1)
    assert game.placed == [[("bob", 2), ("ann", 1)]]


def test_a_restart_in_the_race_goes_on_with_the_same_round(start):
    book = Scorebook()
    game = start(book=book)
    game.see(1)
    game.see(1, cy=3)
    game = start(book=book)
    game.see(1, cy=3, ann=1)
    assert game.placed == [[("cy", 3), ("ann", 1)]]


def test_a_round_counted_by_hand_is_not_opened_again_by_its_tokens(game):
    game.see(1, 5, hand=True)
    game.table.command({"do": "count", "player": "ann", "front": {"green": 1}})
    game.see(1, 5, ann=1, bob=2, cy=3)
    assert (len(game.placed), game.waiting) == (1, "reflection_count")
