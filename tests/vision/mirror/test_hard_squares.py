"""Squares whose signs are faint or misleading. Each is read right or left open, and never taken for what it is not."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from kibitz.simulator.light import Glare, Light
from kibitz.simulator.mirror.setups import truth
from kibitz.simulator.mirror.stage import board_pose, stage
from kibitz.simulator.paint import rgb
from kibitz.simulator.scenes import random_scene
from kibitz.simulator.table import practice_table, random_table, taught
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.mirror.squares import judged
from kibitz.vision.photo import decode_photo

TABLE = practice_table("mirror")


@cache
def edition(seed, illustrated):
    table = random_table("mirror", seed, illustrated=illustrated)
    return table, taught(table.lessons()).reader


def read(seed, number, illustrated=True):
    table, reader = edition(seed, illustrated)
    scene = random_scene(table, number)
    return reader.read(decode_photo(scene.jpeg)), list(scene.truth["rows"])


@pytest.mark.parametrize(
    ("seed", "number"),
    [
        pytest.param(21002, 15, id="lettering on a board that was found from its other end"),
        pytest.param(21002, 3, id="lettering beside corners that pieces pull at"),
        pytest.param(500, 3, id="a painting whose edges another lamp shows otherwise"),
        pytest.param(26002, 4, id="a broad border whose edge passes for a line"),
        pytest.param(503, 10, id="portraits in the other side's hue"),
        pytest.param(516, 8, id="pieces as bright as the faint ornament that they hide"),
        pytest.param(42002, 7, id="ornaments whose diagonals repeat better than the squares"),
        pytest.param(60019, 19, id="a first guess that is half a square off"),
        pytest.param(71004, 3, id="a faint first guess that is half a square off"),
        pytest.param(51001, 8, id="a first guess that is two rows off"),
        pytest.param(60016, 9, id="a first guess that lies across the board and partly on the table"),
        pytest.param(51001, 6, id="a seal beside a dark green board, on which a warm lamp hardly shows"),
    ],
)
def test_these_are_read(seed, number):
    reading, rows = read(seed, number)
    assert (reading.status, reading.rows) == ("ok", rows)


@pytest.mark.parametrize(
    ("seed", "number"),
    [
        pytest.param(516, 2, id="pale pieces with less than an outline"),
        pytest.param(25002, 12, id="a pale piece on a plain square, that differs by a faint tint"),
        pytest.param(537, 7, id="pale pieces that were taught in their own shadows"),
        pytest.param(23001, 9, id="a pale piece where blur passes for a sheen"),
    ],
)
def test_these_are_not_mistaken(seed, number):
    reading, rows = read(seed, number)
    squares = [square for row in reading.squares for square in row]
    assert all(real in seen for real, seen in zip("".join(rows), squares, strict=True))


def test_fingers_in_a_sides_hue_over_a_corner_are_a_hand():
    assert read(500, 0, illustrated=False)[0].covered


def test_pieces_that_lean_less_than_guessed_are_not_taken_for_each_others_tops():
    """A zoomed or cropped photo makes the camera seem nearer than it is."""
    rows = ("nlmmln", ".lnl.m", "......", "..n.N.", "......", "......", "M.LNL.", "NLMMLN")
    design = replace(TABLE.design, slab=(26.0, 8.0, 26.0), base=(26.0, 26.0), round_base=True, labelled=False)
    reader = taught([replace(TABLE, design=design).lessons()[0] | {"seals": None, "spot": None}]).reader
    frame = Pyramid(replace(TABLE.rig, optics=replace(TABLE.rig.optics, tilt=20)).frame(stage(design, rows)))
    pose = reader.read(frame.frame).last_pose
    judgement = judged(reader.look(frame, pose).marks, reader.sides, 2.5 * pose.leans(frame))
    assert ["".join(row) for row in judgement.verdicts.spelt()] == truth(rows)["rows"]


def test_a_sheen_on_a_black_square_leaves_its_pale_piece_certain():
    rows = ("n..m.n", "..l...", "......", "..N...", "......", "......", "......", "N.M..N")
    design = replace(TABLE.design, dark=rgb("141414"), gold=rgb("c8b898"), blue=rgb("504840"), labelled=False)
    reader = taught(replace(TABLE, design=design).lessons()).reader
    light = Light(glare=Glare(board_pose(design).then(design.centre(3, 2)).at, 25, 0.3))
    reading = reader.read(replace(TABLE.rig, light=light).frame(stage(design, rows)))
    assert np.array(reading.squares)[3, 2] == "g"
