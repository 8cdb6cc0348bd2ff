from dataclasses import replace
from random import Random

import numpy as np
import pytest

from kibitz.rules.leaves.pattern import matches, turned
from kibitz.rules.leaves.solver import built, solve
from kibitz.rules.message import Refusal
from kibitz.simulator.leaves.design import Side
from kibitz.simulator.leaves.setups import lessons
from kibitz.simulator.leaves.stage import puzzle_card
from kibitz.simulator.optics import Optics
from kibitz.simulator.rig import Rig
from kibitz.simulator.simulation import Owner
from kibitz.simulator.table import random_table, taught
from kibitz.simulator.things import Pose
from kibitz.vision.edition import decode_edition, teach
from kibitz.vision.leaves.checking import check
from kibitz.vision.leaves.proposal import propose

BARE_TABLE = [[100, 100], [260, 100], [260, 260], [100, 260]]
AWKWARD = {
    "cards that touch": 27,
    "leaf at a white rim": 72,
    "table between cards": 83,
    "narrow leaves": 84,
    "checked cloth": 93,
    "dark corner": 132,
}


def shrunk(corners):
    return (np.mean(corners, axis=0) + (corners - np.mean(corners, axis=0)) / 5).tolist()


def cards_of(puzzle, square):
    """Which way up a card lay is not known."""
    ways = range(0, 4, 1 if square else 2)
    return sorted(tuple(min(turned(tuple(map(tuple, face)), way) for way in ways) for face in card) for card in puzzle)


@pytest.mark.parametrize(
    ("change", "code"),
    [
        (lambda old: {"corners": [old["corners"][i] for i in (0, 2, 1, 3)]}, "corners_crossed"),
        (lambda old: {"corners": shrunk(old["corners"])}, "leaves_card_too_small"),
        (lambda old: {"corners": BARE_TABLE}, "leaves_no_pattern_card"),
        (lambda old: {"corners": old["puzzle_corners"]}, "leaves_no_pattern_card"),
        (lambda old: {"puzzle_corners": BARE_TABLE}, "leaves_no_puzzle_card"),
        (lambda old: {"puzzle_corners": old["corners"]}, "leaves_no_puzzle_card"),
        (lambda old: {"puzzle_corners": None}, "bad_value"),
        (lambda old: {"leaves": old["leaves"] | {"red": [5, 5]}}, "leaves_tap_on_nothing"),
        (lambda old: {"leaves": old["leaves"] | {"red": old["leaves"]["green"]}}, "leaves_kinds_alike"),
        (lambda old: {"leaves": old["leaves"] | {"RED": old["leaves"]["green"]}}, "bad_value"),
        (lambda old: {"leaves": dict(list(old["leaves"].items())[1:])}, "leaves_kind_not_tapped"),
    ],
)
def test_taps_that_cannot_work_are_refused(square, change, code):
    with pytest.raises(Refusal, match=code):
        teach(square.lessons[0] | change(square.lessons[0]))


def test_two_kinds_that_look_alike_are_refused(square):
    red, yellow, *others = square.design.kinds
    design = replace(square.design, kinds=(red, replace(red, name=yellow.name), *others))
    with pytest.raises(Refusal, match="leaves_kinds_alike"):
        teach(square.lessons[0] | lessons(design, Owner(square.rig, Random(0), 3))[0])


@pytest.mark.parametrize("box", ["square", "oblong", "dark"])
def test_the_five_cards_are_learnt_from_two_photos_and_build_the_patterns(request, box):
    is_square, box = box == "square", request.getfixturevalue(box)
    facts = decode_edition(box.edition.encoded()).reader.facts()
    assert facts["square"] == is_square
    assert cards_of(facts["puzzle"], is_square) == cards_of(box.design.cards, is_square)
    for pattern in map(box.design.pattern, range(10)):
        solution = solve(pattern, box.reader.puzzle, is_square)
        assert built(solution.cards) == turned(pattern, solution.quarters)


@pytest.mark.parametrize("seed", AWKWARD.values(), ids=AWKWARD)
def test_awkward_editions_are_learnt(seed):
    table = random_table("leaves", seed)
    facts = taught(table.lessons()).reader.facts()
    assert cards_of(facts["puzzle"], facts["square"]) == cards_of(table.design.cards, facts["square"])


@pytest.mark.parametrize(
    ("back", "count", "shift", "code"),
    [
        (True, 4, 0, "leaves_puzzle_count"),
        (False, 5, 0, "leaves_puzzle_not_turned"),
        (True, 5, -120, "leaves_puzzle_moved"),
    ],
)
def test_backs_that_cannot_be_paired_with_the_fronts_are_refused(square, back, count, shift, code):
    cards = [puzzle_card(square.design, Side(i, back), 0, Pose((75 * (i - 2), 29 + shift))) for i in range(count)]
    with pytest.raises(Refusal, match=code):
        teach(square.lessons[1] | {"backs_photo": Owner(square.rig, Random(0), 0).photo(cards)}, onto=square.edition)


def test_the_five_cards_cannot_come_first(square):
    with pytest.raises(Refusal, match="leaves_puzzle_before_leaves"):
        teach(square.lessons[1])


@pytest.mark.parametrize("box", ["square", "oblong", "dark"])
def test_what_is_proposed_teaches_the_edition(request, box):
    box = request.getfixturevalue(box)
    proposed = propose(box.lessons[0]["photo"].decoded(), {})
    assert np.allclose(proposed["corners"], box.lessons[0]["corners"], atol=7)
    assert set(proposed["leaves"]) == set(box.lessons[0]["leaves"])
    facts = teach(box.lessons[0] | proposed, onto=box.edition).reader.facts()
    assert cards_of(facts["puzzle"], facts["square"]) == cards_of(box.design.cards, facts["square"])


def test_what_the_owner_has_tapped_is_not_proposed_again(square):
    lesson = square.lessons[0]
    assert set(propose(lesson["photo"].decoded(), {"corners": lesson["corners"]})) == {"puzzle_corners", "leaves"}


@pytest.mark.parametrize("shape", [(1, 1), (2, 3000), (600, 800)])
@pytest.mark.parametrize("corners", [None, [[0, 0]] * 4, BARE_TABLE, [[0, 0], [9e8, 0], [9e8, 9e8], [-5, 9e8]]])
def test_nothing_is_proposed_where_there_is_no_card(shape, corners):
    assert propose(np.full((*shape, 3), 90, np.uint8), {"corners": corners}) == {}


@pytest.mark.parametrize("corners", ["here", [[1, 2]], [[1, None]] * 4])
def test_corners_that_are_no_points_are_refused(corners):
    with pytest.raises(Refusal, match="bad_value"):
        propose(np.zeros((60, 80, 3), np.uint8), {"corners": corners})


@pytest.mark.parametrize("seed", [8, 14, 22], ids=["one colour, two shapes", "a tartan behind", "green on green"])
def test_no_artwork_is_refused(seed):
    table = random_table("leaves", seed, illustrated=True)
    lesson = table.lessons()[0]
    pattern = teach(lesson).reader.read(lesson["photo"].decoded()).pattern
    assert pattern.certain and matches(pattern.rows, table.design.pattern(0))


def test_a_second_shape_of_one_colour_is_proposed_and_must_be_tapped():
    lesson = random_table("leaves", 0, illustrated=True).lessons()[0]
    assert len(propose(lesson["photo"].decoded(), {"corners": lesson["corners"]})["leaves"]) == 4
    with pytest.raises(Refusal, match="leaves_kind_not_tapped"):
        teach(lesson | {"leaves": {name: tap for name, tap in lesson["leaves"].items() if "lime" not in name}})


def test_a_lesson_whose_own_photo_is_not_read_is_refused(square):
    other_photo = square.edition.lessons[0].model_copy(update={"photo": square.edition.lessons[1].photo})
    with pytest.raises(Refusal, match="leaves_own_photo_unread"):
        check(square.reader, other_photo)


def test_a_stored_lesson_opens_though_teaching_would_refuse_it(square):
    lesson = square.edition.lessons[0]
    fewer = lesson.model_copy(update={"leaves": dict(list(lesson.leaves.items())[1:])})
    assert len(decode_edition(replace(square.edition, lessons=(fewer,)).encoded()).reader.facts()["kinds"]) == 3


def test_a_puzzle_card_is_taught_although_one_leaf_all_but_vanishes_in_its_picture():
    table = random_table("leaves", 31001, illustrated=True)  # green leaves on a green picture
    lesson = replace(table, rig=Rig(Optics(1.05 * table.design.span, tilt=6), table.rig.surface)).lessons()[0]
    assert teach(lesson).reader.facts()["kinds"].keys() == lesson["leaves"].keys()
