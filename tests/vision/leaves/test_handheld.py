from dataclasses import replace
from random import Random

import numpy as np
import pytest

from kibitz.rules.leaves.pattern import matches
from kibitz.simulator.leaves.design import Side
from kibitz.simulator.leaves.stage import heap, layout, pattern_card, puzzle_card
from kibitz.simulator.optics import Optics
from kibitz.simulator.props import Arm
from kibitz.simulator.rig import Rig
from kibitz.simulator.table import random_table
from kibitz.simulator.things import Pose
from kibitz.vision.edition import teach

LAYOUT_AT = Pose((0, 45), 100)
UPRIGHT, LYING = (1232, 1640), (1640, 1232)


def phone(span=480, size=UPRIGHT, tilt=30, bearing=60):
    return Rig(Optics(span, size, field=55, tilt=tilt, bearing=bearing, roll=20))


def pattern(design, number=1, at=(10, -95)):
    return [pattern_card(design, design.pattern(number), Pose(at, 70))]


def built(design, number=1):
    return layout(design, design.solution(number), 0, LAYOUT_AT, Random(0))


@pytest.mark.parametrize("box", ["by_shape", "painted"])
@pytest.mark.parametrize(
    ("rig", "number"),
    [(phone(), 1), (phone(400, LYING, 40, 0), 2), (phone(800, UPRIGHT, 40, 100), 1)],
    ids=["upright", "lying, close and steep", "far"],
)
def test_a_claim_is_read_from_the_hand(request, box, rig, number):
    design, reader = (box := request.getfixturevalue(box)).design, box.unlearnt.reader
    things = pattern(design) + built(design, number) + heap(design, 1, Pose((230, 40)), Random(0))
    reading = reader.read_handheld(rig.frame(things))
    assert reading.status == "ok" and matches(reading.pattern.rows, design.pattern(1))
    [found] = reading.layouts
    assert matches(found.rows, design.pattern(number))
    assert found.centre == pytest.approx(rig.optics.pixels(LAYOUT_AT.at), abs=10)


@pytest.mark.parametrize(
    ("things", "code"),
    [
        (built, "leaves_hold_both"),
        (lambda design: [], "leaves_hold_closer"),
        (lambda design: built(design) + pattern(design) + pattern(design, 2, (-95, -95)), "leaves_hold_one_pattern"),
    ],
    ids=["a layout alone", "nothing", "two pattern cards"],
)
def test_without_one_plain_pattern_card_the_photo_is_sent_back(painted, things, code):
    reading = painted.reader.read_handheld(phone().frame(things(painted.design)))
    assert (reading.doubt.code, reading.pattern) == (code, None)


def test_a_finger_on_the_layout_leaves_it_in_doubt(painted):
    design = painted.design
    finger = Arm().reaching((50, 65), 0, 12)
    assert painted.reader.read_handheld(phone().frame([*pattern(design), *built(design), finger])).status == "unsure"


def test_a_loose_card_is_seen(painted):
    design = painted.design
    loose = puzzle_card(design, Side(2), 1, Pose((0, 150), 100))
    assert len(painted.reader.read_handheld(phone(560).frame([*pattern(design), *built(design), loose])).loose) == 1


@pytest.mark.parametrize("shape", [(1, 1), (3, 4000), (900, 700)])
def test_noise_shows_no_pattern(painted, shape):
    photo = np.random.default_rng(0).integers(256, size=(*shape, 3), dtype=np.uint8)
    assert painted.reader.read_handheld(photo).pattern is None


def test_a_box_is_taught_by_phone():
    table = random_table("leaves", 1, illustrated=True).with_deck(2)
    table = replace(table, rig=Rig(Optics(380, LYING, field=55, tilt=25, bearing=70), table.rig.surface))
    edition = teach(table.deck(), onto=teach(table.lessons()[0]))
    reading = edition.reader.read_handheld(phone().frame(pattern(table.design) + built(table.design)))
    assert [one["matches"] for one in reading.findings()["layouts"]] == [True]
