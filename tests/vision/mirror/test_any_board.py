"""Boards of any print, sides of any colours, and the kinds of photograph that real tables give."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from kibitz.rules.message import Refusal
from kibitz.simulator.light import Glare, Light
from kibitz.simulator.mirror.artwork import STYLES
from kibitz.simulator.mirror.setups import truth
from kibitz.simulator.mirror.stage import board_pose, stage
from kibitz.simulator.paint import rgb
from kibitz.simulator.props import Arm
from kibitz.simulator.scenes import random_scene
from kibitz.simulator.table import practice_table, random_table, taught
from kibitz.simulator.things import Pose
from kibitz.vision.edition import decode_edition, teach
from kibitz.vision.lesson import Photo
from kibitz.vision.mirror.proposal import propose
from kibitz.vision.photo import decode_photo, encode_jpeg

TABLE = practice_table("mirror")
DESIGN = TABLE.design
MIDGAME = ("n..m.n", "..l...", ".L..m.", "..nN..", "l.....", "...L.M", ".l....", "N.M..N")
ROWS = truth(MIDGAME)["rows"]
GREYS = replace(DESIGN, gold=rgb("d8c8a8"), blue=rgb("3a322c"), labelled=False)


def illustrated(style):
    return replace(DESIGN, artwork=replace(random_table("mirror", 0, illustrated=True).design.artwork, style=style))


@cache
def lesson_of(design):
    return replace(TABLE, design=design).lessons()[0]


@cache
def reader_of(design):
    return taught([lesson_of(design)]).reader


@cache
def midgame(design):
    return TABLE.rig.frame(stage(design, MIDGAME))


def about_square(reader, frame, y, x, squares):
    """[y, x, 1]: from 1 on that square's middle to 0 at that many squares from it."""
    pose = reader.read(frame).last_pose
    middle = pose.mesh.pixels(pose.middles[y, x])
    rows, columns = np.indices(frame.shape[:2], np.float32)
    away = np.hypot(columns - middle[0], rows - middle[1]) / (squares * pose.pitch)
    return np.cos(np.minimum(away, 1) * np.pi / 2)[..., None] ** 2


def allows_truth(reading):
    squares = [square for row in reading.squares for square in row]
    return all(real in seen for real, seen in zip("".join(ROWS), squares, strict=True))


@pytest.mark.parametrize("style", STYLES)
def test_a_board_of_any_print_is_found_and_read(style):
    design = illustrated(style)
    reading = reader_of(design).read(TABLE.rig.frame(stage(design, MIDGAME, Pose((14, -9), 101))))
    assert (reading.status, reading.rows) == ("ok", ROWS)


@pytest.mark.parametrize("style", ["lines", "tiles"])
@pytest.mark.parametrize(("taught_from", "read_from"), [(1, 1.7), (1.7, 1)], ids=["raised", "lowered"])
def test_a_board_is_found_after_the_camera_has_changed_its_height(style, taught_from, read_from):
    design = illustrated(style)
    first, second = (
        replace(TABLE.rig, optics=replace(TABLE.rig.optics, span=height * design.span))
        for height in (taught_from, read_from)
    )
    reader = taught(replace(TABLE, design=design, rig=first).lessons()).reader
    reading = reader.read(second.frame(stage(design, MIDGAME)))
    assert (reading.status, reading.rows) == ("ok", ROWS)


def test_the_print_tells_golds_end():
    design, mixed = illustrated("painting"), ("N....n", *["......"] * 6, "n...N.")
    reading = reader_of(design).read(cv2.rotate(TABLE.rig.frame(stage(design, mixed)), cv2.ROTATE_180))
    assert (reading.status, reading.rows) == ("ok", truth(mixed)["rows"])


@pytest.mark.parametrize("style", ["lines", "tiles"])
def test_a_lesson_is_proposed_for_a_board_that_is_not_checkered(style):
    lesson = lesson_of(illustrated(style))
    proposed = propose(lesson["photo"].decoded(), {})
    assert np.abs(np.array(proposed["corners"]) - lesson["corners"]).max() < 15
    assert proposed["start"] == [row.translate(str.maketrans("LNln", "MMmm")) for row in lesson["start"]]


def test_a_board_that_is_not_checkered_needs_its_bare_photo_and_its_true_size():
    lesson = lesson_of(illustrated("tiles"))
    with pytest.raises(Refusal, match="mirror_needs_empty_photo"):
        teach(lesson | {"empty_photo": None, "seals": None})
    with pytest.raises(Refusal, match="mirror_squares_not_found"):
        teach(lesson | {"start": [row + "." for row in lesson["start"]]})


def test_teaching_reads_its_own_photo_and_opening_does_not():
    lesson = lesson_of(DESIGN)
    pose = board_pose(DESIGN)
    hand = Arm(rgb("c68d6a"), None).reaching(pose.of(DESIGN.centre(3, 2)), 60, 60)
    photo = Photo.of(encode_jpeg(TABLE.rig.frame([*stage(DESIGN, DESIGN.start, pose), hand])))
    with pytest.raises(Refusal, match=r"mirror_start_(unclear|differs)"):
        teach(lesson | {"photo": photo})
    edition = teach(lesson)
    stored = replace(edition, lessons=(edition.lessons[0].model_copy(update={"photo": photo}),))
    assert decode_edition(stored.encoded()).reader.facts()["start"] == lesson["start"]


def test_sides_that_differ_in_brightness_alone_are_told_apart():
    reading = reader_of(GREYS).read(midgame(GREYS))
    assert (reading.status, reading.rows) == ("ok", ROWS)


def test_one_doubtful_dark_piece_leaves_the_others_certain():
    reader, frame = reader_of(GREYS), midgame(GREYS)
    greyed = (
        frame + (100.0 - frame) * (about_square(reader, frame, 2, 4, 0.55) > 0.2) * (frame.max(axis=2) < 110)[..., None]
    )
    squares = np.array(reader.read(greyed.astype(np.uint8)).squares)
    assert sorted(squares[2, 4]) == ["b", "g"]
    assert (squares == "b").sum() == "".join(ROWS).count("b") - 1


def test_a_square_that_does_not_look_as_it_should_is_not_empty_though_no_piece_shows():
    reader, frame = reader_of(DESIGN), midgame(DESIGN)
    stained = frame * (1 - np.minimum(2 * about_square(reader, frame, 4, 2, 0.6), 1) * (0.6, 0, 0.6))
    reading = reader.read(stained.astype(np.uint8))
    assert reading.status == "unsure"
    assert reading.squares[4][2] != "."


@pytest.mark.parametrize("veil", [0.1, 0.25])
def test_a_sheen_does_not_empty_a_square(veil):
    reader, frame = reader_of(DESIGN), midgame(DESIGN)
    light = 0.25 * (frame / 255) ** 2.2 + veil * about_square(reader, frame, 3, 2, 2.5)
    assert allows_truth(reader.read((255 * light ** (1 / 2.2)).astype(np.uint8)))


def test_a_board_that_fills_the_picture_is_taught_and_read():
    lesson = lesson_of(GREYS)
    low, high = np.min(lesson["corners"], axis=0).astype(int), np.max(lesson["corners"], axis=0).astype(int) + 1
    part = np.s_[low[1] : high[1], low[0] : high[0]]
    cropped = {
        "photo": Photo.of(encode_jpeg(lesson["photo"].decoded()[part])),
        "corners": (lesson["corners"] - low).tolist(),
    }
    reader = teach({key: lesson[key] for key in ("game", "name", "start")} | cropped).reader
    reading = reader.read(midgame(GREYS)[part].copy())
    assert (reading.status, reading.rows) == ("ok", ROWS)


@pytest.mark.parametrize("colour", [rgb("c68d6a"), rgb("202024"), DESIGN.light, DESIGN.dark])
def test_a_forearm_over_a_corner_piece_does_not_empty_its_square(colour):
    reader, frame = reader_of(DESIGN), midgame(DESIGN).copy()
    pose = reader.read(frame).last_pose
    ends = pose.mesh.pixels(np.array([(-2.7, 3.3), (3.3, -2.7)])).astype(int).tolist()
    cv2.line(frame, *ends, [0.85 * level for level in colour], round(1.15 * pose.pitch), cv2.LINE_AA)
    reading = reader.read(frame)
    assert reading.covered
    assert allows_truth(reading)


def test_empty_squares_beside_tall_pieces_and_in_their_shadows_are_empty():
    rig = replace(TABLE.rig, optics=replace(TABLE.rig.optics, tilt=18), light=Light(slant=(0.9, 0.4), shadow=0.45))
    reading = reader_of(DESIGN).read(rig.frame(stage(DESIGN, MIDGAME)))
    assert (reading.status, reading.rows) == ("ok", ROWS)


@pytest.mark.parametrize("strength", [0.6, 2])
def test_glare_is_not_called_a_hand(strength):
    light = Light(glare=Glare(board_pose(DESIGN).then(DESIGN.centre(4, 2)).at, 40, strength))
    reading = reader_of(DESIGN).read(replace(TABLE.rig, light=light).frame(stage(DESIGN, MIDGAME)))
    assert not reading.covered
    assert allows_truth(reading)
    assert reading.status == "ok" or reading.doubt.code == "mirror_glare"


def test_the_frame_before_settles_a_square_on_which_only_the_light_has_changed():
    reader, frame = reader_of(DESIGN), midgame(DESIGN)
    patch = about_square(reader, frame, 4, 2, 0.9) * (0.45, 0, 0.45)
    tint, before = 1 - patch, reader.read(frame)
    assert reader.read((frame * tint).astype(np.uint8)).squares[4][2] != "."
    for share in (1 / 3, 2 / 3, 1):
        reading = before = reader.read((frame * (1 - share * patch)).astype(np.uint8), before)
    assert (reading.status, reading.rows) == ("ok", ROWS)

    moved = (*MIDGAME[:3], "...N..", "l.n...", *MIDGAME[5:])
    arrived = reader.read((TABLE.rig.frame(stage(DESIGN, moved)) * tint).astype(np.uint8), before)
    assert "b" in arrived.squares[4][2]
    assert "." in arrived.squares[3][2]


def veiled(frame, veil):
    """As a reflection adds light, before the camera's gamma."""
    return (255 * np.minimum(0.9 * (frame / 255) ** 2.2 + veil, 1) ** (1 / 2.2)).astype(np.uint8)


@pytest.mark.parametrize("seal", ["red", "yellow", "blue"])
def test_a_seal_is_read_through_a_sheen_that_pales_it_and_its_piece(seal):
    reader, frame = reader_of(DESIGN), TABLE.rig.frame(stage(DESIGN, MIDGAME, at_spot=("L", seal)))
    pose = reader.read(frame).last_pose
    near = np.zeros(frame.shape[:2], np.float32)
    cv2.circle(near, pose.mesh.pixels(reader.seals.spot).astype(int).tolist(), round(pose.pitch), 1, cv2.FILLED)
    assert reader.read(veiled(frame, 0.1 * cv2.blur(near, (41, 41))[..., None])).seal == seal


def test_dark_pieces_with_large_pale_portraits_can_be_taught():
    lesson = random_table("mirror", 3, illustrated=True).lessons()[0]
    assert taught([lesson]).reader.facts()["start"] == lesson["start"]


@pytest.mark.parametrize("number", [11, 17])
def test_a_piece_as_bright_as_its_square_is_not_overlooked_on_an_ornament(number):
    table = random_table("mirror", 3, illustrated=True)
    scene = random_scene(table, number)
    reading = taught(table.lessons()).reader.read(decode_photo(scene.jpeg))
    squares = [square for row in reading.squares for square in row]
    assert all(real in seen for real, seen in zip("".join(scene.truth["rows"]), squares, strict=True))


def test_pale_pieces_that_lose_their_lamp_are_not_taken_for_dark_ones():
    reader, frame = reader_of(GREYS), midgame(GREYS)
    bare = TABLE.rig.frame(stage(GREYS, ("......",) * 8))
    on_pieces = cv2.absdiff(frame, bare).max(axis=2, keepdims=True) > 12
    pale = np.argwhere(np.array([list(row) for row in ROWS]) == "g")
    shaded = frame.astype(np.float32)
    for (y, x), left in zip(pale, (0.58, 0.58, 0.58, 0.58, 0.58, 0.25), strict=False):
        shaded *= np.where(on_pieces & (about_square(reader, frame, y, x, 0.7) > 0.05), left, 1)
    assert allows_truth(reader.read(shaded.astype(np.uint8)))


def test_a_board_that_is_alike_from_both_ends_is_asked_about_where_the_pieces_hint_that_it_is_turned():
    rows = ("n..m..", "..l..n", ".L..m.", "l..N..", "....n.", "...L.M", ".l..L.", "N.M...")
    turned = stage(GREYS, [row[::-1] for row in reversed(rows)], Pose((5, -3), 93))
    reading = reader_of(GREYS).read(TABLE.rig.frame(turned))
    assert reading.doubt.code == "mirror_ends_unclear"


@pytest.mark.parametrize("design", [DESIGN, GREYS], ids=["hues", "greys"])
@pytest.mark.parametrize("level", [4, 60, 110, 150, 190, 255])
@pytest.mark.parametrize("square", [(3, 2), (2, 1)])
def test_a_blot_with_no_edge_does_not_empty_a_square(design, level, square):
    reader, frame = reader_of(design), midgame(design)
    cover = np.minimum(2 * about_square(reader, frame, *square, 1.2), 1)
    assert allows_truth(reader.read((frame * (1 - cover) + level * cover).astype(np.uint8)))
