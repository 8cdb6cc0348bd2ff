"""Claims through the real reader."""

from random import Random

import cv2
import numpy as np
import pytest

from kibitz.referee.virtual import VirtualTable
from kibitz.simulator.leaves.design import Side
from kibitz.simulator.leaves.stage import heap, layout, place, puzzle_card, stage
from kibitz.simulator.props import Arm
from kibitz.simulator.table import practice_table
from kibitz.simulator.things import Pose
from kibitz.vision.leaves.pictures import GUTTER_PX, MARGIN_PX

TABLE = practice_table("leaves")
DESIGN, SOLUTION = TABLE.design, TABLE.design.solution(1)
FROM_THE_SIDE, ACROSS_THE_LAYOUT = Arm().reaching((-45, 15), -30), Arm().reaching((0, -45), 90)


def built(build, turn=0):
    return layout(DESIGN, build, 0, place(DESIGN, 0).then((0, 0), turn), Random(1))


@pytest.fixture
def claim(practice_edition):
    def claim(at_press, afterwards=None):
        table = VirtualTable(practice_edition("leaves"))
        photos = []
        players = [{"button": 1}, {"button": 2}, {"button": 3}]
        table.command({"do": "start", "game": "leaves", "players": players})
        table.referee.table.match._keep_photo = lambda name, picture: photos.append(picture())
        others = stage(DESIGN, DESIGN.pattern(1), {1: None}, Pose(turn=25))
        for things in (stage(DESIGN, None, {0: None}), at_press):
            table.advance(table.now + 5)
            table.frame(TABLE.rig.frame(others + things))
        table.command({"do": "stop", "player": 0})
        table.advance(table.now + 1)
        if afterwards:
            table.frame(TABLE.rig.frame(others + afterwards))
        return [one["correct"] for one in table.result()["claims"]], table.snapshot, photos

    return claim


def test_a_layout_under_its_builders_arm_wins_when_the_arm_is_gone(claim):
    verdicts, snapshot, _ = claim([*built(SOLUTION), ACROSS_THE_LAYOUT])
    assert (verdicts, snapshot.waiting.code) == ([], "leaves_arm")
    assert claim([*built(SOLUTION), ACROSS_THE_LAYOUT], built(SOLUTION))[0] == [True]


def test_finishing_after_the_shout_does_not_win(claim):
    heaps = [heap(DESIGN, 0, place(DESIGN, 0), Random(seed)) for seed in range(5)]
    verdicts = [claim([*cards, FROM_THE_SIDE], built(SOLUTION))[0] for cards in heaps]
    assert [True] not in verdicts
    assert verdicts.count([False]) >= 4  # a heap that lines up by chance is asked about
    assert claim([*heaps[0], ACROSS_THE_LAYOUT], built(SOLUTION))[0] != [True]


def test_a_loose_card_beside_a_matching_layout_is_asked_about(claim):
    loose = puzzle_card(DESIGN, Side(4), 0, place(DESIGN, 0).then((0, 100), 20))
    verdicts, snapshot, _ = claim([*built(SOLUTION), loose])
    assert (verdicts, snapshot.waiting.code) == ([], "leaves_fifth_card")


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_the_verdicts_picture_has_both_the_same_way_round_and_rings_what_differs(claim, turn):
    slip = DESIGN.near_miss(SOLUTION, Random(2))
    verdicts, _, [picture] = claim([*built(slip, turn), FROM_THE_SIDE])
    assert verdicts == [False]

    width = (picture.shape[1] - GUTTER_PX) // 2
    panels = picture[:, :width], picture[:, -width:]
    cells = [
        cv2.resize(panel[MARGIN_PX:-MARGIN_PX, MARGIN_PX:-MARGIN_PX], (160, 160)).reshape(4, 40, 4, 40, 3)
        for panel in panels
    ]
    left, right = (np.median(one[:, 15:25, :, 15:25], axis=(1, 3)) for one in cells)
    differing = np.linalg.norm(left - right, axis=2) > 40
    assert differing.sum() == (np.array(DESIGN.rows(slip)) != np.array(DESIGN.pattern(1))).sum()
    for one in cells:
        ring_black = (one.max(4) < 12).sum((1, 3))
        assert ((ring_black > 60) == differing).all()
