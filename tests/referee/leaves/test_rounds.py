import pytest

from kibitz.rules.leaves.pattern import turned
from kibitz.rules.leaves.solver import Laid, built
from tests.referee.leaves.made_up import (
    EAST,
    MIDDLE,
    NEAR_MISS,
    NEXT_PATTERN,
    NORTH,
    PATTERN,
    SOUTH,
    WEST,
    Game,
    heap,
)

# Their fronts make PATTERN, with the last in the middle.
CARDS = [
    [[list(row) for row in front.split()], [["b", "b"], ["b", "b"]]]
    for front in ("ry rb", "gb bg", "br gb", "rr yy", "rg yb")
]


def won(pattern=PATTERN, **options):
    game = Game(**options)
    game.see(pattern, [(pattern, WEST)])
    game.stop("W")
    game.wait(3)
    return game


def test_a_press_before_the_reveal_is_refused():
    game = Game()
    game.see(None)
    assert (game.waiting, game.snapshot.lights) == ("leaves_turn", {"seat1": "slow"})
    assert game.stop("S") == "not_revealed"


def test_the_taker_is_asked_for_the_next_card_until_another_pattern_shows():
    game = won()
    for pattern, arms in [(PATTERN, []), (None, [MIDDLE]), (None, []), (PATTERN, [])]:
        game.see(pattern, [(PATTERN, SOUTH)], arms, seconds=3)
        assert (game.waiting, game.snapshot.lights, game.stop("S")) == (
            "leaves_turn",
            {"seat2": "slow"},
            "not_revealed",
        )
    game.see(NEXT_PATTERN)
    assert (game.waiting, len(game.snapshot.lights)) == ("leaves_build", 4)


def test_the_same_pattern_can_be_played_again_once_it_has_been_away():
    game = won()
    game.see(None, seconds=5)
    game.see(PATTERN)
    assert game.waiting == "leaves_build"


def test_a_card_may_be_put_down_first_and_turned_over_then():
    game = Game()
    game.see(NEXT_PATTERN, seconds=2)
    game.see(PATTERN)
    game.see(None, [(PATTERN, SOUTH)], arms=[MIDDLE], seconds=10)
    game.stop("S")
    assert game.claims == [("S", True)]


@pytest.mark.parametrize(
    ("spoilt", "arms"),
    [(None, []), ("yygb rrgg bybr gbyy", [MIDDLE]), ("yygb rrgg bybr gbyy", []), ("gb?y by?y r?yy ?y??", [])],
    ids=["hand like the table", "finger", "finger like the table", "gaps between fingers"],
)
def test_a_view_spoilt_by_a_hand_does_not_change_the_pattern(spoilt, arms):
    game = Game()
    game.see(PATTERN)
    game.see(spoilt, [(PATTERN, SOUTH)], arms, seconds=0.15)
    assert game.stop("S") is None
    game.see(PATTERN, [(PATTERN, SOUTH)])
    assert game.claims == [("S", True)]


def test_a_pattern_that_was_taken_away_is_forgotten():
    game = Game()
    game.see(PATTERN)
    game.see(None, strays=heap(SOUTH), seconds=2)
    assert game.stop("S") == "not_revealed"


@pytest.mark.parametrize(
    ("unreadable", "arms", "waiting"), [("???? ???? bybr gbyy", [], "card_in_doubt"), (None, [MIDDLE], "cannot_see")]
)
def test_a_pattern_that_cannot_be_read_leaves_the_claims_to_the_table(unreadable, arms, waiting):
    game = won(NEXT_PATTERN)
    game.see(unreadable, [(PATTERN, SOUTH)], arms, seconds=5)
    assert game.waiting == waiting
    game.stop("S")
    assert game.asked == "leaves_pattern_unseen"
    game.tap("blue")
    assert game.result()["rounds"] == ["W", "S"]


def test_the_last_player_left_takes_the_card_and_turns_the_next():
    game = Game([SOUTH, WEST])
    game.see(PATTERN, [(NEAR_MISS, SOUTH)])
    game.stop("S")
    game.wait(5)
    assert (game.result()["rounds"], game.news[-1]) == (["W"], "leaves_last_left")
    assert game.snapshot.lights == {"seat2": "slow"}


def test_a_round_is_skipped_from_the_panel_after_a_yes():
    game = Game()
    game.see(PATTERN)
    game.tap("blue")
    assert game.asked == "leaves_confirm_skip"
    game.tap("blue")
    assert (game.news[-1], game.waiting, game.result()["rounds"]) == ("leaves_skipped", "leaves_turn", [])


def test_a_place_follows_where_its_player_builds():
    game = Game([SOUTH, WEST])
    for x in (900, 1000, 1100, 1200, 1300, 1300, 1300):
        game.see(PATTERN, strays=heap((x, 980)) + heap(WEST))
    assert game.snapshot.live["places"][0] == pytest.approx([1300, 980], abs=50)
    game.see(PATTERN, [(PATTERN, (1300, 980))])
    game.stop("S")
    assert game.claims == [("S", True)]


def test_the_only_layout_without_an_owner_belongs_to_the_only_player_without_cards():
    game = Game([SOUTH, WEST])
    game.see(PATTERN, [(PATTERN, EAST)], strays=heap(WEST))
    game.stop("S")
    assert game.claims == [("S", True)]


@pytest.mark.parametrize(
    "seen",
    [{"layouts": [(PATTERN, (560, 790))]}, {"layouts": [(PATTERN, EAST)], "strays": heap(SOUTH) + heap(WEST)}],
    ids=["between two", "beyond all"],
)
def test_a_layout_of_uncertain_owner_is_asked_about(seen):
    game = Game([SOUTH, WEST])
    game.see(PATTERN, **seen)
    game.stop("S")
    assert game.asked == "leaves_whose_layout"


def test_without_places_the_buttons_say_where_people_sit():
    game = Game([None] * 4)
    game.see(PATTERN, [(NEAR_MISS, SOUTH), (NEAR_MISS, WEST), (PATTERN, NORTH), (NEAR_MISS, EAST)])
    for button in ("seat2", "seat4", "seat3"):
        game.tap(button)
    assert game.claims == [("W", False), ("E", False), ("N", True)]


def test_a_place_outside_the_picture_is_named_before_the_first_round_and_its_claims_are_asked():
    game = Game([SOUTH, (20, 600)])
    game.see(None)
    assert (game.waiting, game.snapshot.waiting.values["players"]) == ("leaves_place_outside", ["W"])
    game.see(PATTERN, strays=heap((60, 600)))
    game.stop("W")
    assert game.asked == "leaves_layout_outside"


def test_the_warning_goes_when_the_player_moves_in():
    game = Game([SOUTH, (20, 600)])
    game.see(None)
    game.see(None, strays=heap(WEST))
    assert game.waiting == "leaves_turn"


def test_a_hint_is_one_card_of_the_whole_solution():
    game = Game(puzzle=CARDS)
    game.see(PATTERN)
    game.do("hint")
    [hinted] = game.snapshot.live["solution"]["cards"]
    game.see(PATTERN[::-1])
    assert game.snapshot.live["pattern"] == tuple(map(tuple, PATTERN.split()))
    game.see(PATTERN)
    game.do("hint", whole=True)
    live = game.snapshot.live
    assert live["solution"]["cards"][-1] == hinted
    assert built([Laid(**card) for card in live["solution"]["cards"]]) == turned(
        live["pattern"], live["solution"]["quarters"]
    )
    game.see(NEXT_PATTERN)
    assert game.snapshot.live["solution"] is None


@pytest.mark.parametrize(
    ("puzzle", "pattern", "code"),
    [
        (None, PATTERN, "leaves_cards_not_taught"),
        (CARDS, None, "leaves_no_pattern"),
        (CARDS, "yyyy " * 4, "leaves_unsolvable"),
    ],
)
def test_a_hint_that_cannot_be_given_says_why(puzzle, pattern, code):
    game = Game(puzzle=puzzle)
    game.see(pattern)
    assert game.do("hint") == code
