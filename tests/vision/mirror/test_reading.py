from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from kibitz.referee.virtual import VirtualTable
from kibitz.simulator.bench.accuracy import Tally
from kibitz.simulator.bench.sets import PhotoSet
from kibitz.simulator.light import Glare, Light
from kibitz.simulator.mirror.setups import truth
from kibitz.simulator.mirror.stage import board_pose, spot, stage
from kibitz.simulator.paint import rgb
from kibitz.simulator.props import Arm
from kibitz.simulator.scenes import random_scene
from kibitz.simulator.table import practice_table, random_table, taught
from kibitz.simulator.things import Pose
from kibitz.vision.mirror.reader import MirrorReader
from kibitz.vision.photo import decode_photo

TABLE = practice_table("mirror")
DESIGN = TABLE.design
MIDGAME = ("n..m.n", "..l...", ".L..m.", "..nN..", "l.....", "...L.M", ".l....", "N.M..N")


@cache
def frame(rows=MIDGAME, pose=None, light=TABLE.rig.light, at_spot=None, hand_over=None):
    things = stage(DESIGN, rows, pose, at_spot=at_spot, lost="Ll")
    if hand_over:
        things.append(Arm(rgb("c68d6a"), None).reaching(hand_over, 60, 60))
    return replace(TABLE.rig, light=light).frame(things)


def found(reading):
    return {"status": reading.status, **reading.findings()}


@pytest.fixture
def reader(practice_edition):
    return practice_edition("mirror").reader


@pytest.mark.parametrize("seal", [None, "red", "yellow", "blue"])
def test_pieces_and_seals_are_read_by_name_and_those_beside_the_board_are_out_of_play(reader, seal):
    reading = reader.read(frame(at_spot=seal and ("n", seal)))
    assert (found(reading), reading.spot_clear) == (truth(MIDGAME, seal), seal is None)


@pytest.mark.parametrize(
    "gain", [(0.68, 0.9, 1.05), (1.06, 0.97, 0.84), (0.42, 0.5, 0.55)], ids=["warm", "cool", "dim"]
)
def test_the_lamp_does_not_turn_colours(reader, gain):
    assert found(reader.read(frame(light=Light(gain), at_spot=("L", "yellow")))) == truth(MIDGAME, "yellow")


@pytest.mark.parametrize(
    "pose", [Pose((1.5, 0), 90), Pose((0, 0), 92), Pose((-36, 36), 90), Pose((-72, 0), 90), Pose((12, -9), 104)]
)
def test_a_knocked_board_is_found_again(reader, pose):
    before, knocked = reader.read(frame()), frame(pose=pose)
    assert reader.read(frame(DESIGN.start), before).last_pose is before.last_pose
    assert reader.read(knocked, before).last_pose is not before.last_pose
    assert found(reader.read(knocked, before)) == truth(MIDGAME)


@pytest.mark.parametrize("hand_over", [(40, 20), (0, 0), (-40, -30)])
def test_a_board_under_a_hand_is_not_searched_for_again(reader, hand_over):
    before = reader.read(frame())
    covered = reader.read(frame(hand_over=hand_over), before)
    assert covered.covered
    assert covered.last_pose is before.last_pose


def test_the_squares_are_not_judged_under_a_hand_that_moves_in_but_under_one_that_stays(reader, monkeypatch):
    before, looks, look = reader.read(frame()), [], MirrorReader.look
    monkeypatch.setattr(MirrorReader, "look", lambda *given: looks.append(given) or look(*given))
    moving = reader.read(frame(hand_over=(0, 0)), before)
    assert (moving.covered, len(looks)) == (True, 0)
    staying = reader.read(frame(hand_over=(0, 0)), moving)
    assert (staying.covered, len(looks)) == (True, 1)


def test_a_piece_that_moved_beside_a_hand_is_not_said_to_stand_where_it_stood(reader):
    moved = (".n.m.n", *MIDGAME[1:7], ".NM..N")
    reading = reader.read(frame(moved, hand_over=(0, 0)), reader.read(frame()))
    squares = [square for row in reading.squares for square in row]
    assert all(real in seen for real, seen in zip("".join(truth(moved)["rows"]), squares, strict=True))


@pytest.mark.parametrize(
    "change",
    [
        {"rows": DESIGN.start},
        {"light": Light((0.42, 0.5, 0.55))},
        {"light": Light(slant=(0.9, 0.4), shadow=0.45)},
        {"light": Light(glare=Glare((0, 0), 50, 2))},
    ],
    ids=["another position", "a dimmed lamp", "long shadows", "glare"],
)
def test_no_other_sudden_change_is_called_a_hand(reader, change):
    assert not reader.read(frame(**change), reader.read(frame())).covered


def test_a_board_that_creeps_is_followed(reader):
    reading = reader.read(frame())
    start = np.array(reading.corners)
    for pixels in range(1, 9):
        reading = reader.read(np.roll(frame(), pixels, axis=1), reading)
        assert found(reading) == truth(MIDGAME)
    assert np.abs(reading.corners - start - (8, 0)).max() < 3


def test_a_seal_that_is_taken_away_under_a_hand_is_seen_to_go(reader):
    shown = reader.read(frame(at_spot=("n", "red")))
    reading = reader.read(frame(hand_over=(-40, -30)), shown)
    assert (reading.covered, reading.spot_clear) == (True, True)


def test_a_seal_is_seen_on_a_spot_that_was_clear_and_its_going_too(reader):
    reading = reader.read(frame())
    for seal in (None, "blue", None, "red"):
        reading = reader.read(frame(at_spot=seal and ("n", seal)), reading)
        assert (reading.seal, reading.spot_clear) == (seal, seal is None)


def test_a_board_that_is_turned_round_is_read_from_golds_end_or_asked_about(reader):
    start, midgame = (reader.read(cv2.rotate(frame(rows), cv2.ROTATE_180)) for rows in (DESIGN.start, MIDGAME))
    assert start.rows == truth(DESIGN.start)["rows"]
    assert midgame.rows == truth(MIDGAME)["rows"] or midgame.doubt.code == "mirror_ends_unclear"


def test_a_hand_hides_only_the_squares_near_it(reader):
    reading = reader.read(frame(hand_over=(40, 20)), reader.read(frame()))
    squares = [square for row in reading.squares for square in row]
    assert (reading.status, reading.covered, reading.doubt.code) == ("unsure", True, "mirror_covered")
    assert all(real in seen for real, seen in zip("".join(truth(MIDGAME)["rows"]), squares, strict=True))
    assert sum(len(square) == 1 for square in squares) > len(squares) / 2


@pytest.mark.parametrize("strength", [0.3, 0.6, 1.2])
@pytest.mark.parametrize(
    "place", [DESIGN.centre(3, 2), DESIGN.centre(7, 0), spot(DESIGN)], ids=["blue", "gold", "seal"]
)
def test_glare_never_makes_a_piece_or_a_seal_vanish(reader, place, strength):
    glare = Glare(board_pose(DESIGN).then(place).at, 30, strength)
    reading = reader.read(frame(light=Light(glare=glare), at_spot=("L", "yellow")))
    assert reading.status == "unsure" or found(reading) == truth(MIDGAME, "yellow")


def test_no_board_no_light_and_half_a_board_are_told_apart(reader):
    assert reader.read(TABLE.rig.frame([])).status == "empty"
    assert reader.read(frame() // 12).doubt.code == "mirror_too_dark"
    assert reader.read(frame()[:, 480:]).status == "unsure"


def test_the_drawing_marks_a_copy(reader):
    picture = frame().copy()
    assert (reader.draw(picture, reader.read(picture)) != picture).any()
    assert (picture == frame()).all()


@pytest.mark.parametrize(
    ("seed", "photos"),
    [
        pytest.param(45, (14, 15), id="a back row behind leaning pieces"),
        pytest.param(10, (1, 4), id="print under a leaning piece"),
        pytest.param(88, (11,), id="a portrait that is nearer to the other side's colour"),
        pytest.param(37, (12,), id="shadows along the lines"),
        pytest.param(46, (8,), id="a cloth of gold's colour under the spot"),
        pytest.param(34, (3,), id="grain with no board"),
        pytest.param(245, (13,), id="a neighbour seen edge on"),
        pytest.param(1000, (), id="gold portraits that look blue, when taught"),
        pytest.param(1007, (1,), id="a hand of the table's hue over the spot"),
        pytest.param(1012, (5,), id="a veiled seal on a table like its paper"),
        pytest.param(99, (3,), id="a washed-out piece"),
        pytest.param(81, (6,), id="a washed-out seal on another table"),
    ],
)
def test_hard_photos_of_unseen_editions(seed, photos):
    table, tally = random_table("mirror", seed), Tally("mirror")
    tally.count(PhotoSet(table.name, table.lessons(), [random_scene(table, number) for number in photos]))
    assert tally.misses == []


@pytest.mark.parametrize(
    ("seed", "illustrated", "photos"),
    [
        pytest.param(22, True, (2, 4), id="loose taps and rows of dark pieces on plain lines"),
        pytest.param(30, True, (0,), id="portraits that fill more of a piece than its colour"),
        pytest.param(21, False, (0,), id="noise in the black squares of the bare photo"),
        pytest.param(31, False, (4,), id="dark fingertips on a dark corner"),
    ],
)
def test_hard_lessons_of_unseen_editions(seed, illustrated, photos):
    table, tally = random_table("mirror", seed, illustrated=illustrated), Tally("mirror")
    tally.count(PhotoSet(table.name, table.lessons(), [random_scene(table, number) for number in photos]))
    assert tally.misses == []


def test_a_hand_in_a_sides_colour_is_not_taken_for_pieces():
    tan = replace(DESIGN, gold=rgb("c68d6a"))
    reader = taught(replace(TABLE, design=tan).lessons()).reader
    hand = Arm(tan.gold, None).reaching((60, 30), 45, 60)
    assert reader.read(TABLE.rig.frame([*stage(tan, tan.start), hand])).covered


def test_labels_that_are_alike_from_both_ends_do_not_turn_the_board_round():
    table = random_table("mirror", 240)
    scene = random_scene(table, 15)
    reading = taught(table.lessons()).reader.read(decode_photo(scene.jpeg))
    pairs = zip("".join(scene.truth["rows"]), (square for row in reading.squares for square in row), strict=True)
    assert all(real in seen for real, seen in pairs)


def test_pale_pieces_on_squares_that_the_camera_clips_are_not_called_gone():
    pale = replace(DESIGN, gold=rgb("ece4cc"), light=rgb("e4e4e0"), labelled=False)
    reader = taught(replace(TABLE, design=pale).lessons()).reader
    picture = TABLE.rig.frame(stage(pale, MIDGAME))
    assert reader.read(picture).rows == truth(MIDGAME)["rows"]
    burnt = reader.read(cv2.convertScaleAbs(picture, alpha=1.45))
    assert burnt.status == "unsure"
    assert all("g" in burnt.squares[y][x] for y, x in np.ndindex(8, 6) if MIDGAME[y][x].isupper())


def test_a_match_is_followed_through_frames_across_a_knock(practice_edition):
    table, knocked = VirtualTable(practice_edition("mirror")), Pose((10, -8), 99)
    players = [{"name": "Gold"}, {"name": "Blue"}]
    table.command({"do": "start", "game": "mirror", "players": players, "options": {"start": MIDGAME}})
    attack = ("n..m.n", "..l...", ".L..m.", "..nN..", "l.....", "...L.M", ".M....", "N....N")
    table.command({"do": "guess", "seal": "red"})
    for picture in (frame(), frame(hand_over=(40, 20)), frame(attack, knocked, at_spot=("l", "red"))):
        table.frame(picture)
        table.advance(table.now + 2)
    assert table.result()["moves"] == [{"from": "c1", "to": "b2", "captured": True}]
    assert table.result()["winners"] == ["Gold"]


@pytest.mark.parametrize(("seed", "illustrated", "number"), [(21004, False, 13), (21004, False, 18), (21001, True, 4)])
def test_the_tip_of_a_neighbour_is_never_taken_for_a_piece(seed, illustrated, number):
    table = random_table("mirror", seed, illustrated=illustrated)
    scene = random_scene(table, number)
    reading = taught(table.lessons()).reader.read(decode_photo(scene.jpeg))
    assert reading.status == "unsure" or list(reading.rows) == list(scene.truth["rows"])
