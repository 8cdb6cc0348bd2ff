from dataclasses import replace
from random import Random

import numpy as np
import pytest

from kibitz.rules.leaves.pattern import matches, turned
from kibitz.rules.leaves.solver import built, solve
from kibitz.rules.message import Refusal
from kibitz.simulator.leaves.art import pattern_cell
from kibitz.simulator.leaves.design import Side
from kibitz.simulator.leaves.stage import layout, pattern_card, place, puzzle_card, stage
from kibitz.simulator.light import Glare, Light
from kibitz.simulator.props import Arm
from kibitz.simulator.things import MIDDLE, Pose
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.edition import decode_edition, teach
from kibitz.vision.leaves.card import as_rows
from kibitz.vision.leaves.recognition import best_face, settled_layout

TURNED = Pose((5, -3), 130)


@pytest.fixture(params=["by_shape", "painted"])
def box(request):
    return request.getfixturevalue(request.param)


def grid(rows):
    return tuple(tuple(row.split()) for row in rows)


def id_of(box, pattern):
    return next(card.id for card in box.edition.cards if grid(card.rows) == pattern)


def test_illustrated_cards_are_read_before_any_is_learnt(box):
    design = box.design
    frame = box.rig.frame(stage(design, design.pattern(7), {0: design.solution(7), 1: None, 2: design.solution(2)}))
    reading = box.unlearnt.reader.read(frame)
    assert matches(reading.pattern.rows, design.pattern(7))
    assert sorted(one["matches"] for one in reading.findings()["layouts"]) == [False, True]
    assert (reading.status, reading.in_play.known, reading.in_play.doubts) == ("ok", None, ())


@pytest.mark.parametrize("index", [0, -1], ids=["pattern cards", "puzzle cards"])
def test_laid_out_cards_are_proposed_and_once_learnt_are_known(box, index):
    photo = box.deck["cards"][index]["photo"]
    laid = [card for card in box.deck["cards"] if card["photo"] is photo]
    proposed = box.unlearnt.reader.cards_in(photo.decoded())
    assert len(proposed) == len(laid)
    for card in laid:
        seen = min(proposed, key=lambda one: np.abs(np.mean(one.corners, 0) - np.mean(card["corners"], 0)).sum())
        first = np.abs(np.subtract(seen.corners, card["corners"][0])).sum(1).argmin()
        assert np.allclose(np.roll(seen.corners, -first, axis=0), card["corners"], atol=10)
        assert (turned(grid(seen.content["rows"]), -first), seen.known) == (grid(card["rows"]), None)
    [again] = box.reader.cards_in(photo.decoded(), [laid[0]["corners"]])
    assert matches(grid(next(card.rows for card in box.edition.cards if card.id == again.known)), grid(laid[0]["rows"]))


def test_a_tapped_outline_with_no_leaves_in_it_is_all_in_doubt(painted):
    [card] = painted.reader.cards_in(painted.rig.frame([]), [((100, 100), (260, 100), (260, 260), (100, 260))])
    assert len(card.doubts) == len(card.content["rows"]) ** 2


def test_a_learnt_card_is_known_under_a_fingertip(painted):
    design = painted.design
    finger = Arm().reaching(pattern_cell(design, 1, 3) - (9, 0), 0, 12)
    frame = painted.rig.frame([*stage(design, design.pattern(1)), finger])
    assert painted.unlearnt.reader.read(frame).status == "unsure"
    reading = painted.reader.read(frame)
    assert reading.in_play.known == id_of(painted, design.pattern(1))
    assert reading.pattern.certain and matches(reading.pattern.rows, design.pattern(1))


def test_a_learnt_card_is_known_under_glare(painted):
    design = painted.design
    rig = replace(painted.rig, light=Light(glare=Glare((10, 10), 30, 0.5)))
    reading = painted.reader.read(rig.frame(stage(design, design.pattern(2), pose=TURNED)))
    assert reading.in_play.known == id_of(painted, design.pattern(2))


@pytest.mark.parametrize("leaf", range(0, 16, 3))
def test_a_near_twin_is_not_taken_for_the_learnt_card(box, leaf):
    design = box.design
    twin = design.twin(1, leaf)
    frame = box.rig.frame([pattern_card(design, twin, TURNED, twin_of=design.pattern(1))])
    reading = box.reader.read(frame)
    assert reading.in_play.known is None
    assert matches(reading.pattern.rows, twin)
    face = best_face(Pyramid(frame), np.array(reading.in_play.corners), box.reader.box.patterns)
    assert np.flatnonzero(~face.same).tolist() == [leaf]


def test_a_leaf_that_is_hidden_could_be_a_twins(painted):
    design = painted.design
    finger = Arm().reaching(pattern_cell(design, 1, 3) - (9, -8), 0, 12)
    reading = painted.reader.read(painted.rig.frame([*stage(design, design.pattern(1)), finger]))
    assert (reading.status, reading.in_play.known) == ("unsure", None)


def test_what_the_owner_confirmed_outweighs_a_sure_reading(painted):
    design, card = painted.design, painted.deck["cards"][0]
    said = design.twin(0, 5)
    edition = teach(painted.deck | {"cards": [card | {"rows": as_rows(said)}]}, onto=painted.unlearnt)
    reading = edition.reader.read(painted.rig.frame(stage(design, design.pattern(0), pose=TURNED)))
    assert reading.status == "ok" and matches(reading.pattern.rows, said)


def test_puzzle_faces_settle_a_doubtful_leaf_and_no_other(painted):
    box, design = painted, painted.design
    frame = box.rig.frame(stage(design, design.pattern(1), {0: design.solution(1)}))
    reading = box.reader.read(frame)
    [read], scene, kinds = reading.layouts, reading.scene, [kind.name for kind in design.kinds]
    for row, column in ((0, 0), (1, 1), (3, 2)):
        open_kinds = [list(one) for one in read.kinds]
        open_kinds[row][column] = tuple(kinds)
        doubtful = replace(read, kinds=tuple(map(tuple, open_kinds)), seen={**read.seen})
        del doubtful.seen[row, column]
        settled = settled_layout(Pyramid(frame), doubtful, box.reader.box.puzzles, scene.style, scene.table)
        assert settled.kinds == read.kinds


@pytest.mark.parametrize("cards", [5, 4])
def test_the_fifth_card_is_seen_and_four_cards_are_reported_as_they_lie(painted, cards):
    box, design = painted, painted.design
    laid = layout(design, design.solution(1), 0, place(design, 0), Random(1))[:cards]
    loose = puzzle_card(design, Side(2), 1, place(design, 0).then((0, 1.85 * design.puzzle_size[1]), 20))
    reading = box.reader.read(box.rig.frame([*stage(design, design.pattern(1)), *laid, loose]))
    [found] = reading.layouts
    assert (found.certain, len(reading.loose), found.fifth_card) == (True, 1, cards == 5)


def test_paired_faces_give_the_solver_its_five_cards(box):
    assert box.reader.facts()["puzzle"] is None
    faces = [card for card in box.edition.cards if len(card.rows) == 2]
    fronts = {grid(card.rows): card.id for card in faces}
    other_side = {back: fronts[front] for front, back in box.design.cards}
    backs = [card.model_copy(update={"back_of": other_side.get(grid(card.rows))}) for card in faces]
    reader = decode_edition(box.edition.with_cards(backs).encoded()).reader
    solution = solve(box.design.pattern(3), reader.puzzle, reader.facts()["square"])
    assert built(solution.cards) == turned(box.design.pattern(3), solution.quarters)


@pytest.mark.parametrize(
    ("rows", "code"),
    [
        (["red red red"] * 3, "about_card"),
        (["red pink"] * 2, "leaves_rows_misnamed"),
        (["red red"] * 4, "leaves_rows_misnamed"),
    ],
)
def test_rows_that_are_not_of_this_box_are_refused(painted, rows, code):
    with pytest.raises(Refusal, match=code):
        teach(painted.deck | {"cards": [painted.deck["cards"][0] | {"rows": rows}]}, onto=painted.unlearnt)


def test_one_picture_may_be_learnt_twice_but_not_with_other_leaves(painted):
    card = painted.deck["cards"][0]
    again = card | {"corners": np.add(card["corners"], 1).tolist(), "rows": [row.upper() for row in card["rows"]]}
    assert len(teach(painted.deck | {"cards": [again]}, onto=painted.edition).cards) == len(painted.edition.cards) + 1
    with pytest.raises(Refusal, match="leaves_cards_alike"):
        teach(painted.deck | {"cards": [again | {"rows": as_rows(painted.design.twin(0))}]}, onto=painted.edition)


def twin_by_shape(design):
    """The first pattern, with one leaf changed for the other kind of its colour."""
    pair = [kind.name for kind in design.kinds[:2]]
    leaves = [name for row in design.pattern(1) for name in row]
    leaf = next(index for index, name in enumerate(leaves) if name in pair)
    leaves[leaf] = pair[1 - pair.index(leaves[leaf])]
    return tuple(tuple(leaves[first : first + 4]) for first in range(0, 16, 4))


def test_what_has_not_changed_is_kept_and_one_changed_leaf_is_read(by_shape):
    design, reader = by_shape.design, by_shape.reader
    layouts = stage(design, None, {0: design.solution(1), 1: None})
    twin = twin_by_shape(design)
    before = reader.read(by_shape.rig.frame([*layouts, pattern_card(design, design.pattern(1), MIDDLE)]))
    after = reader.read(
        by_shape.rig.frame([*layouts, pattern_card(design, twin, MIDDLE, 1, design.pattern(1))]), before
    )
    assert matches(after.pattern.rows, twin)
    assert after.layouts[0] is before.layouts[0]
    rebuilt = stage(design, design.pattern(1), {0: None, 1: design.solution(2)})
    [moved] = reader.read(by_shape.rig.frame(rebuilt), after).layouts
    assert matches(moved.rows, design.pattern(2))


def test_what_a_hand_leaves_as_it_was_is_kept_and_a_twin_that_it_leaves_is_read(by_shape):
    design, reader, rig = by_shape.design, by_shape.reader, by_shape.rig
    layouts = stage(design, None, {0: design.solution(1)})
    things = [*layouts, pattern_card(design, design.pattern(1), MIDDLE)]
    clear = reader.read(rig.frame(things))
    hidden = reader.read(rig.frame([*things, Arm().reaching((0, -40), 90)]), clear)
    assert hidden.status == "unsure"
    again = reader.read(rig.frame(things), hidden)
    assert again.status == "ok"
    assert again.pattern is clear.pattern
    assert again.layouts[0] is clear.layouts[0]

    twin = twin_by_shape(design)
    swapped = reader.read(rig.frame([*layouts, pattern_card(design, twin, MIDDLE, 1, design.pattern(1))]), hidden)
    assert matches(swapped.pattern.rows, twin)
