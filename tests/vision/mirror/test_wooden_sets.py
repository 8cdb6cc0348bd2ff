"""Chess and draughts sets of wood: grain, pieces of the squares' own colours, low lamps and varnish."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from kibitz.simulator.light import Glare, Light
from kibitz.simulator.mirror.design import Wood
from kibitz.simulator.mirror.setups import truth
from kibitz.simulator.mirror.stage import board_pose, stage
from kibitz.simulator.optics import Optics
from kibitz.simulator.paint import rgb
from kibitz.simulator.props import Arm
from kibitz.simulator.rig import Rig
from kibitz.simulator.table import taught, wooden_table
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.mirror.marks import Marks
from kibitz.vision.mirror.sides import with_sides_checked

ROWS = ("l..l.l.l", "l.l...l.", "...l....", "..L...l.", ".l...L..", "L...L..L", ".L.L...L", "L.L...L.")
ROOM = Light(room_shadow=0.3)


@cache
def box(figures):
    """Taught without a photo of the bare board."""
    table = wooden_table(0)
    start = ("nnlmmlnn", "llllllll") if figures else (".l.l.l.l", "l.l.l.l.")
    design = replace(
        table.design,
        start=(*start, *["." * 8] * 4, *(row[::-1].upper() for row in reversed(start))),
        wood=Wood(grain=0.07, crossed=True, figures=figures, polish=0.2, bare_photo=False),
        square=40.0,
        light=rgb("dcc08c"),
        dark=rgb("2c2a2a"),
        gold=rgb("e0c8a0"),
        blue=rgb("3a322e"),
        base=(29.0, 29.0),
        slab=(29.0, 29.0, 52.0 if figures else 10.0),
    )
    table = replace(table, design=design, rig=Rig(Optics(design.span, tilt=6), light=ROOM))
    return table, taught(table.lessons()).reader


def read(figures, light=ROOM, things=(), **wood):
    table, reader = box(figures)
    design = replace(table.design, wood=replace(table.design.wood, **wood))
    return reader.read(replace(table.rig, light=light).frame([*stage(design, ROWS), *things]))


def over_square(row, column):
    design = box(False)[0].design
    return board_pose(design).then(design.centre(row, column)).at


@pytest.mark.parametrize("figures", [False, True], ids=["discs", "figures"])
@pytest.mark.parametrize(
    "change",
    [
        pytest.param({}, id="black on black and pale on pale"),
        pytest.param({"lustre": 1.0, "lamp": 5}, id="grain that another lamp brings out"),
        pytest.param({"light": replace(ROOM, slant=(1.3, 0.5), shadow=0.55)}, id="a low lamp"),
    ],
)
def test_a_wooden_set_is_read(figures, change):
    reading = read(figures, **change)
    assert (reading.status, reading.rows) == ("ok", truth(ROWS)["rows"])


def test_a_sheen_on_empty_black_squares_leaves_them_empty():
    reading = read(False, replace(ROOM, glare=Glare(over_square(2, 6), 45, 0.25)))
    assert (reading.status, reading.rows) == ("ok", truth(ROWS)["rows"])


@pytest.mark.parametrize("square", [(7, 3), (7, 5), (7, 7)])
def test_fingertips_of_the_pale_sides_colour_on_an_outer_square_are_a_hand(square):
    design = box(False)[0].design
    reading = read(False, things=[Arm(design.gold, None).reaching(over_square(*square), design.turn + 90, 12)])
    assert reading.covered


def test_a_reflection_in_the_only_taught_photo_is_not_taken_for_light_on_the_pieces():
    table = box(False)[0]
    table = replace(table, rig=replace(table.rig, light=replace(ROOM, glare=Glare(over_square(4, 5), 110, 0.3))))
    reader, frame = taught(table.lessons()).reader, table.rig.frame(stage(table.design, ROWS))
    gold = reader.look(Pyramid(frame), reader.board.taught).marks.lit(reader.sides[0])[..., 0]
    assert gold[4, 5] - np.median(gold) < 0.05


@pytest.mark.parametrize(("dimmed", "dark_ones_stay_certain"), [(1, True), (0.35, False)])
def test_a_doubtful_pale_piece_is_settled_by_the_others_unless_they_stand_in_deep_shadow(
    dimmed, dark_ones_stay_certain
):
    table, reader = box(True)
    look = reader.look(Pyramid(table.rig.frame(stage(table.design, ROWS))), reader.board.taught)
    light = np.interp(np.arange(len(look.view)), (130, 160), (1, dimmed))[:, None, None]
    view = (look.view * light).astype(np.uint8)
    possible = look.verdicts.possible.copy()
    possible[1, 3, 2] = True
    verdicts = replace(look.verdicts, possible=possible)
    checked = with_sides_checked(verdicts, Marks.between(reader.board.picture, view), reader.sides, look.hand)
    assert (checked.spelt() == look.verdicts.spelt()) == dark_ones_stay_certain
    assert checked.doubtful[0, 0] != dark_ones_stay_certain


def test_the_outer_squares_are_placed_through_a_wide_lens():
    """With no bare photo only the inner corners are followed, and the lens bends most beyond them."""
    table = box(False)[0]
    optics = Optics(420, size=(1200, 1200), barrel=0.3)
    table = replace(table, rig=replace(table.rig, optics=optics), slop=0)
    lesson = table.lessons()[0] | {"seals": None, "spot": None}
    reading = taught([lesson]).reader.read(table.rig.frame(stage(table.design, ROWS)))
    assert (reading.status, reading.rows) == ("ok", truth(ROWS)["rows"])
    assert np.abs(np.subtract(reading.corners, lesson["corners"])).max() < 0.25 * reading.last_pose.pitch


def test_two_boards_that_are_read_at_once_do_not_mix():
    readers = [box(figures)[1] for figures in (False, True)] * 6
    frames = [table.rig.frame(stage(table.design, table.design.start)) for table, _ in map(box, (False, True))] * 6
    with ThreadPoolExecutor(4) as threads:
        rows = list(threads.map(lambda reader, frame: reader.read(frame).rows, readers, frames))
    assert rows == [truth(reader.facts()["start"])["rows"] for reader in readers]


def test_a_game_that_was_set_up_from_the_other_end_is_read_from_golds():
    """The grain says that the board lies as it was taught."""
    table, reader = box(False)
    rows = (".l.l...l", "....l.l.", "...L...l", "..l...l.", ".....L..", "L.....L.", ".L.....L", "L.L.....")
    reading = reader.read(table.rig.frame(stage(table.design, [row[::-1] for row in reversed(rows)])))
    assert (reading.status, reading.rows) == ("ok", truth(rows)["rows"])


@pytest.mark.parametrize("figures", [False, True], ids=["discs", "figures"])
def test_the_frame_before_settles_no_square_on_which_a_piece_came_went_or_was_replaced(figures):
    table, reader = box(figures)
    later = ("...l.l.l", "L.l...l.", "..ll....", "..l...l.", ".l...l..", "L......L", ".L.L..LL", "L.L...L.")
    before = reader.read(table.rig.frame(stage(table.design, ROWS)))
    frame, pose = Pyramid(table.rig.frame(stage(table.design, later), 1)), before.last_pose
    all_open = before.last_clear.verdicts.allowing(np.ones((8, 8), bool))
    settled = before.last_clear.settling(
        pose.view(frame), all_open, np.zeros((8, 8), bool), reader.sides, pose.leans(frame)
    )
    changed = np.array([list(row) for row in ROWS]) != [list(row) for row in later]
    assert settled.doubtful[changed].all()
    assert settled.doubtful[~changed].mean() < 0.2
