from dataclasses import replace

import cv2
import numpy as np
import pytest

from kibitz.rules.message import Refusal
from kibitz.simulator.table import practice_table, random_table
from kibitz.vision.edition import decode_edition, teach
from kibitz.vision.lesson import Photo
from kibitz.vision.mirror.proposal import propose
from kibitz.vision.photo import encode_jpeg

TABLE = practice_table("mirror")


@pytest.fixture(scope="module")
def lesson():
    return TABLE.lessons()[0]


def shrunk(lesson, by=0.15):
    photo = Photo.of(encode_jpeg(cv2.resize(lesson["photo"].decoded(), None, fx=by, fy=by)))
    return {"photo": photo, "corners": (np.array(lesson["corners"]) * by).tolist(), "spot": None}


FAULTS = {
    "corners_crossed": lambda lesson: {"corners": [lesson["corners"][i] for i in (0, 2, 1, 3)]},
    "corners_anticlockwise": lambda lesson: {"corners": lesson["corners"][::-1]},
    "mirror_first_corner": lambda lesson: {"corners": [lesson["corners"][i] for i in (1, 2, 3, 0)]},
    "mirror_board_too_small": shrunk,
    "mirror_squares_not_found": lambda lesson: {"start": [row + ".." for row in lesson["start"]]},
    "mirror_start_differs": lambda lesson: {"start": [*lesson["start"][:4], "L.....", *lesson["start"][5:]]},
    "mirror_no_bare_square": lambda lesson: {"start": ["mmm", "mmm", "MMM"]},
    "mirror_sides_alike": lambda _: replace(TABLE, design=replace(TABLE.design, blue=TABLE.design.gold)).lessons()[0],
    "mirror_seal_missing": lambda lesson: {"seals": {"red": lesson["seals"]["red"]}},
    "mirror_seals_alike": lambda lesson: {"seals": lesson["seals"] | {"blue": lesson["seals"]["red"]}},
    "mirror_no_seal_at_tap": lambda lesson: {"seals": lesson["seals"] | {"blue": [150, 600]}},
    "mirror_spot_on_board": lambda lesson: {"spot": np.mean(lesson["corners"], axis=0).tolist()},
    "mirror_empty_photo_differs": lambda _: {"empty_photo": Photo.of(encode_jpeg(TABLE.rig.frame([])))},
}


@pytest.mark.parametrize("advice", FAULTS)
def test_a_lesson_that_cannot_work_is_refused_with_advice(lesson, advice):
    with pytest.raises(Refusal, match=advice):
        teach(lesson | FAULTS[advice](lesson))


def test_an_edition_has_one_lesson(lesson, practice_edition):
    with pytest.raises(Refusal, match="mirror_one_lesson"):
        teach(lesson, onto=practice_edition("mirror"))


def test_one_photo_and_four_sloppy_taps_are_enough(lesson):
    taps = np.array(lesson["corners"]) + np.array([(3, -3), (-3, -3), (3, 3), (-3, 3)])
    plain = {key: lesson[key] for key in ("game", "name", "photo", "start")} | {"corners": taps.tolist()}
    reader = decode_edition(teach(plain).encoded()).reader
    assert reader.read(lesson["empty_photo"].decoded()).findings() == {"rows": ["......"] * 8, "seal": None}
    assert (reader.facts()["start"], reader.facts()["reads_seals"]) == (lesson["start"], False)


@pytest.mark.parametrize("seed", [2, 3])
def test_the_corners_and_the_start_position_are_proposed(seed):
    lesson = random_table("mirror", seed).lessons()[0]
    proposed = propose(lesson["photo"].decoded(), {})
    assert np.abs(np.array(proposed["corners"]) - lesson["corners"]).max() < 10
    assert proposed["start"] == [row.translate(str.maketrans("LNln", "MMmm")) for row in lesson["start"]]


def test_what_the_owner_has_tapped_is_kept(lesson):
    assert list(propose(lesson["photo"].decoded(), {"corners": lesson["corners"]})) == ["start"]
    assert list(propose(lesson["empty_photo"].decoded(), {})) == ["corners"]


@pytest.mark.parametrize("shape", [(64, 64), (64, 3000), (600, 800)])
@pytest.mark.parametrize("levels", [1, 256])
def test_nothing_is_proposed_for_a_blank_or_noise(shape, levels):
    assert propose(np.random.default_rng(0).integers(0, levels, (*shape, 3), np.uint8), {}) == {}
