from dataclasses import replace
from random import Random

import numpy as np
import pytest

from kibitz.referee.games.leaves.comparison import compare
from kibitz.referee.texts.report import reading_report
from kibitz.rules.leaves.pattern import matches
from kibitz.simulator.bench.accuracy import Tally
from kibitz.simulator.bench.sets import photo_set
from kibitz.simulator.conditions import LAMPS
from kibitz.simulator.leaves.design import Side
from kibitz.simulator.leaves.stage import corner, layout, pattern_card, place, puzzle_card, stage
from kibitz.simulator.light import Glare, Light, ShadowEdge
from kibitz.simulator.paint import rgb
from kibitz.simulator.props import Arm
from kibitz.simulator.scenes import random_scene
from kibitz.simulator.surfaces import Surface
from kibitz.simulator.table import random_table
from kibitz.simulator.things import Pose
from kibitz.vision.edition import teach
from kibitz.vision.leaves.doubts import layouts_doubt
from kibitz.vision.photo import decode_photo


def read(box, things, **conditions):
    return box.reader.read(replace(box.rig, **conditions).frame(things))


def layout_at(box, reading, seat):
    at = box.rig.optics.pixels(place(box.design, seat).at)
    return next((one for one in reading.layouts if np.linalg.norm(one.centre - at) < reading.layout_px / 3), None)


def four_layouts(design):
    return stage(design, design.pattern(1), {seat: design.solution(seat) for seat in range(4)}, Pose((6, -4), 33))


def assert_four_layouts(box, reading):
    assert reading.status == "ok", reading.doubt
    assert matches(reading.pattern.rows, box.design.pattern(1))
    assert len(reading.layouts) == 4
    for seat in range(4):
        assert matches(layout_at(box, reading, seat).rows, box.design.pattern(seat))


@pytest.mark.parametrize("lamp", LAMPS)
def test_red_orange_and_brown_hold_in_any_light_and_with_every_divider(oblong, lamp):
    light = Light(LAMPS[lamp], slope=(0.18, -0.15), vignette=0.3)
    reading = read(oblong, four_layouts(oblong.design), light=light)
    assert_four_layouts(oblong, reading)
    assert sorted(one["matches"] for one in reading_report(reading)["layouts"]) == [False, False, False, True]


@pytest.mark.parametrize("bearing", [10, 100, 200])
def test_leaves_are_read_through_the_edge_of_a_shadow(oblong, bearing):
    light = Light(edge=ShadowEdge(bearing, offset=0.03, depth=0.55, width=0.008))
    assert_four_layouts(oblong, read(oblong, four_layouts(oblong.design), light=light))


def test_a_steep_camera_and_a_checked_cloth(dark):
    optics = replace(dark.rig.optics, tilt=25, span=dark.rig.optics.span * 1.1)
    reading = read(dark, four_layouts(dark.design), optics=optics, surface=Surface("checks", rgb("3a5fa0"), 20, 0))
    assert_four_layouts(dark, reading)


@pytest.mark.parametrize("turn", [0, 45, 90, 200])
def test_a_layout_may_be_turned_and_have_gaps_and_a_crooked_fifth_card(square, turn):
    design = square.design
    cards = layout(design, design.solution(1), 0, place(design, 0).then((0, 0), turn), Random(turn), slop=1.5)
    [found] = read(square, stage(design, design.pattern(1)) + cards).findings()["layouts"]
    assert found["matches"]


@pytest.mark.parametrize("seed", range(6))
def test_a_leaf_bared_by_a_very_crooked_card_is_not_taken_for_the_one_on_top(oblong, seed):
    design = oblong.design
    cards = layout(design, design.solution(seed), 0, place(design, 0), Random(seed), slop=4)
    reading = read(oblong, stage(design, design.pattern(seed)) + cards)
    found = layout_at(oblong, reading, 0)
    assert found.unseen or matches(found.rows, design.pattern(seed))


def test_the_deck_won_cards_and_heaps_are_neither_pattern_nor_layout(square):
    design = square.design
    piles = [pattern_card(design, design.pattern(seat), corner(design, seat), 1 + 4 * seat) for seat in range(4)]
    things = piles + stage(design, None, dict.fromkeys(range(4)))
    assert read(square, things).status == "empty"
    reading = read(square, things + stage(design, design.pattern(7)))
    assert matches(reading.pattern.rows, design.pattern(7))
    assert (reading.status, reading.layouts) == ("ok", ())


@pytest.mark.parametrize("skin", [rgb("f3d2bc"), rgb("4e3024"), rgb("a9714b")])
def test_a_hand_on_the_pattern_is_not_an_empty_middle_and_leaves_the_layout_readable(square, skin):
    design = square.design
    things = stage(design, design.pattern(1), {0: design.solution(1)})
    reading = read(square, [*things, Arm(skin).reaching((-100, 0), 0, 25)])
    assert reading.status == "unsure"
    assert matches(layout_at(square, reading, 0).rows, design.pattern(1))


def test_a_layout_under_an_arm_is_in_doubt_and_says_where(oblong):
    design = oblong.design
    things = stage(design, design.pattern(1), {0: design.solution(1)})
    reading = read(oblong, [*things, Arm().reaching(place(design, 0).at, 90)])
    assert reading.doubt.code == "leaves_layout_hidden"
    assert reading.doubt.values["where"]["code"] == "leaves_side_bottom"


@pytest.mark.parametrize("strength", [0.3, 0.7, 1.2])
def test_glare_on_dark_cards_hides_no_layout_in_silence(dark, strength):
    design = dark.design
    things = stage(design, design.pattern(1), {0: design.solution(1)})
    reading = read(dark, things, light=Light(glare=Glare(place(design, 0).then((25, 30)).at, 55, strength)))
    assert compare(reading.pattern, layout_at(dark, reading, 0)).correct is not False


def test_a_card_on_its_own_is_loose(square):
    design, at = square.design, place(square.design, 0).then((0, 110), 20)
    things = stage(design, design.pattern(1), {0: design.solution(1)})
    [loose] = read(square, [*things, puzzle_card(design, Side(4), 0, at)]).loose
    assert loose == pytest.approx(square.rig.optics.pixels(at.at), abs=10)


@pytest.mark.parametrize("zoom", [0.7, 1.35])
def test_the_camera_may_hang_at_another_height_than_when_it_was_taught(square, zoom):
    optics = replace(square.rig.optics, span=square.rig.optics.span / zoom)
    reading = read(square, stage(square.design, square.design.pattern(1)), optics=optics)
    assert matches(reading.pattern.rows, square.design.pattern(1))


@pytest.mark.parametrize(
    ("shape", "level", "code"),
    [
        ((1232, 1640), 3, "leaves_too_dark"),
        ((30, 40), 128, "leaves_frame_too_small"),
        ((1, 1), 0, "leaves_frame_too_small"),
    ],
)
def test_a_useless_frame_says_what_is_wrong_with_it(square, shape, level, code):
    assert square.reader.read(np.full((*shape, 3), level, np.uint8)).doubt.code == code


@pytest.mark.parametrize("shape", [(3, 4000), (4000, 3), (300, 4000), (1640, 1232)])
def test_noise_of_any_shape_shows_no_pattern(square, shape):
    frame = np.random.default_rng(0).integers(256, size=(*shape, 3), dtype=np.uint8)
    reading = square.reader.read(frame)
    assert reading.status != "ok"
    assert square.reader.draw(frame, reading).shape == frame.shape


@pytest.mark.parametrize(
    ("seed", "number"),
    [(108, 19), (3046, 7), (144, 2), (1005, 11), (9001, 14), (67, 7), (10001, 8)],
    ids=["fingertips", "one finger", "one row", "slivers", "spread fingers", "a heap beside it", "skin like a leaf"],
)
def test_what_a_hand_leaves_of_a_layout_raises_a_doubt(seed, number):
    table = random_table("leaves", seed)
    reading = teach(table.lessons()[0]).reader.read(decode_photo(random_scene(table, number).jpeg))
    assert layouts_doubt(reading.scene).code in ("leaves_layout_hidden", "leaves_cards_hidden")
    assert reading.status == "unsure"


def test_a_layout_is_found_that_is_foreshortened_the_other_way_than_the_taught_card():
    table = random_table("leaves", 136)
    scene = random_scene(table, 18)
    reading = teach(table.lessons()[0]).reader.read(decode_photo(scene.jpeg))
    assert scene.verdict("leaves", {"status": reading.status, **reading.findings()}) == ("right", "")


@pytest.mark.parametrize("seed", [13, 74])
def test_random_editions(seed):
    tally = Tally("leaves")
    tally.count(photo_set("leaves", seed, 4))
    assert (tally.misses, tally.wrong, tally.right + tally.asked) == ([], 0, 4)


def test_a_hand_on_the_middle_does_not_make_a_layout_pass_for_a_nearer_pattern_card(dark):
    design = dark.design
    near = layout(design, design.solution(2), 0, Pose((0, 125), 90), Random(0))
    things = [*stage(design, design.pattern(1)), *near]
    covered = dark.reader.read(dark.rig.frame([*things, Arm(rgb("4e3024")).reaching((0, -90), 90)]))
    assert covered.status == "unsure"
    reading = dark.reader.read(dark.rig.frame(things), covered)
    assert matches(reading.pattern.rows, design.pattern(1))
    assert matches(reading.layouts[0].rows, design.pattern(2))


def test_a_card_whose_leaves_cannot_be_made_out_is_still_proposed(square):
    kinds = tuple(replace(kind, colour=rgb("f0f0f0")) for kind in square.design.kinds)
    reading = read(square, stage(replace(square.design, kinds=kinds), square.design.pattern(1)))
    assert (reading.status, reading.pattern, len(reading.in_play.doubts)) == ("unsure", None, 16)
    assert np.mean(reading.in_play.corners, axis=0) == pytest.approx(square.rig.optics.pixels((0, 0)), abs=5)


def test_a_pattern_card_that_a_hand_reaches_into_is_kept_and_is_not_for_learning(square):
    things = stage(square.design, square.design.pattern(1))
    clear = read(square, things)
    touched = square.reader.read(square.rig.frame([*things, Arm().reaching((18, 0), 0, 12)]), clear)
    assert (touched.pattern, touched.in_play.covered) == (clear.pattern, True)
    assert not square.reader.read(square.rig.frame(things), touched).in_play.covered


def test_in_the_hands_shadow_too_but_not_if_another_card_lies_there(square):
    design, hand = square.design, Arm().reaching((18, 0), 0, 12)
    clear = read(square, stage(design, design.pattern(1)))

    def in_shadow(pattern):
        frame = square.rig.frame([*stage(design, pattern), hand])
        x, y = np.round(clear.pattern.centre).astype(int)
        shaded = frame[y - 200 : y + 200, x - 200 : x + 200]
        shaded[:] = shaded * 0.7
        return square.reader.read(frame, clear)

    assert in_shadow(design.pattern(1)).pattern == clear.pattern
    kinds = list(square.reader.design.kinds)
    other = tuple(tuple(kinds[kinds.index(kind) - 1] for kind in row) for row in design.pattern(1))
    assert in_shadow(other).pattern != clear.pattern


def test_a_card_beside_an_arm_on_the_middle_is_read_once_the_arm_rests(square):
    design = square.design
    aside = Pose((-0.7 * max(design.pattern_size), 0))
    things = [*stage(design, design.pattern(1), pose=aside), Arm(rgb("4e3024")).reaching((42, -100), 90, 10)]
    frame = square.rig.frame(things)
    before_any_card = square.reader.read(frame, read(square, stage(design, None)))
    assert matches(before_any_card.pattern.rows, design.pattern(1))
    moving = square.reader.read(frame, read(square, stage(design, design.pattern(2))))
    assert moving.doubt.code == "leaves_middle_covered"
    far_off = puzzle_card(design, Side(4), 0, place(design, 1).then((0, 30)))
    resting = square.reader.read(square.rig.frame([*things, far_off]), moving)
    assert matches(resting.pattern.rows, design.pattern(1))


def test_shaded_fingertips_of_a_leafs_colour_are_no_leaves():
    table = random_table("leaves", 21003).with_deck()
    reading = teach(table.lessons()[0]).reader.read(decode_photo(random_scene(table, 16).jpeg))
    assert (reading.status, reading.pattern.unseen) == ("unsure", 2)
