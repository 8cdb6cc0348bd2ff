import json
from dataclasses import replace
from random import Random

import cv2
import numpy as np
import pytest

from kibitz.referee.texts.report import reading_report
from kibitz.rules.message import Refusal
from kibitz.simulator.cards.art import card_picture
from kibitz.simulator.cards.design import INKS
from kibitz.simulator.cards.setups import judge, laid_out
from kibitz.simulator.editions import taught
from kibitz.simulator.optics import Optics
from kibitz.simulator.rig import Rig
from kibitz.simulator.scenes import random_scene
from kibitz.simulator.table import random_table
from kibitz.simulator.things import Pose
from kibitz.vision.base.geometry import outline_of
from kibitz.vision.base.identity import unlikeness
from kibitz.vision.base.reference import size_for
from kibitz.vision.base.sampling import resized
from kibitz.vision.cards.reader import CARD_PX
from kibitz.vision.edition import decode_edition, teach
from kibitz.vision.lesson import Photo
from kibitz.vision.photo import decode_photo, encode_jpeg

PLACES = [Pose((-95, -45), 20), Pose((0, 50), 200), Pose((100, -40), 95)]


class Pack:
    def __init__(self, illustrated):
        table = random_table("cards", 1, illustrated=illustrated).with_deck(8)
        self.design, self.rig = table.design, Rig(Optics(table.design.span, tilt=12))
        [self.lesson] = replace(table, rig=self.rig).lessons()
        self.edition = decode_edition(teach(self.lesson).encoded())

    def names(self, faces, places=PLACES, camera=lambda frame: frame):
        """What is read at each of the places."""
        setup = laid_out(self.design, self.rig, list(zip(faces, places, strict=True)))
        found = reading_report(self.edition.reader.read(camera(self.rig.frame(setup.things))))["cards"]
        assert len(found) == len(faces)
        nearest = (
            min(found, key=lambda f: np.hypot(*np.subtract(f["centre"], real["centre"])))
            for real in setup.truth["cards"]
        )
        return [card["name"] for card in nearest]


@pytest.fixture(scope="module", params=[False, True], ids=["plain", "illustrated"])
def pack(request):
    return Pack(request.param)


@pytest.fixture(scope="module")
def plain():
    return Pack(illustrated=False)


CAMERAS = {
    "the same": lambda frame: frame,
    "warm and dim": lambda frame: (frame * (0.4, 0.5, 0.62)).astype(np.uint8),
    "soft": lambda frame: cv2.GaussianBlur(frame, (0, 0), 2.2),
}


@pytest.mark.parametrize("camera", CAMERAS)
def test_cards_are_named_in_any_turn_and_so_is_each_of_two_copies(pack, camera):
    faces = [pack.design.taught[number] for number in (0, 5, 0)]
    assert pack.names(faces, camera=CAMERAS[camera]) == [face.name for face in faces]


def test_a_near_twin_that_was_not_taught_has_no_name(pack):
    for face in [one for one in pack.design.taught if replace(one, hollow=not one.hollow) not in pack.design.taught][
        :4
    ]:
        twins = [pack.design.twin(face, Random(1)), replace(face, hollow=not face.hollow)]
        assert not set(twins) & set(pack.design.taught)
        assert pack.names([face, *twins]) == [face.name, None, None]


@pytest.mark.parametrize("camera", CAMERAS)
def test_one_symbol_of_several_in_any_other_ink_makes_another_card(plain, camera):
    for face in [one for one in plain.design.taught if one.count > 2][:2]:
        twins = [replace(face, odd_colour=ink) for ink in INKS if ink != face.colour]
        assert plain.names(twins, [*PLACES, Pose((0, -62), 90)], CAMERAS[camera]) == [None] * 4


@pytest.mark.parametrize(
    ("seed", "name", "ink"),
    [
        (23003, "2-orange-hollow-cross", "red"),
        (6, "1-black-hollow-triangle", "green"),
        (31004, "4-red-hollow-star", "orange"),
    ],
)
def test_a_thin_symbol_in_another_ink_makes_another_card_on_a_faint_or_dark_picture_too(seed, name, ink):
    design = random_table("cards", seed, illustrated=True).design
    face = next(face for face in design.all_faces if face.name == name)
    size = size_for(outline_of(design.size), CARD_PX)
    own, twin = (resized(card_picture(design, one), size) for one in (face, replace(face, odd_colour=ink)))

    def in_warm_light(picture):
        return (picture * (0.7, 0.85, 1)).astype(np.uint8)

    assert unlikeness(own, in_warm_light(own)).worst < 0.5
    assert unlikeness(own, in_warm_light(twin)).worst > 1.3


def test_thin_orange_symbols_in_warm_light_are_not_red_ones():
    table = random_table("cards", 32002).with_deck()
    scene = random_scene(table, 3)
    reading = taught(table.all_lessons()).reader.read(decode_photo(scene.jpeg))
    assert judge(scene.truth, reading_report(reading)) == ("right", "")


def test_cards_that_touch_are_found_by_their_features():
    pack = Pack(illustrated=True)
    faces, width = pack.design.taught[:3], pack.design.size[0]
    places = [Pose((step * width, 14 * step), 0) for step in (-1, 0, 1)]
    assert pack.names(faces, places) == [face.name for face in faces]


def test_a_bare_table_is_empty_and_a_dark_one_is_not(plain):
    frame = plain.rig.frame([])
    assert [plain.edition.reader.read(one).status for one in (frame, frame // 20)] == ["empty", "unsure"]


def test_one_card_under_two_names_is_refused_and_under_one_name_it_is_not(plain):
    first = plain.lesson["cards"][0]
    again = first | {"corners": (np.array(first["corners"]) + 1).tolist()}
    with pytest.raises(Refusal, match="cards_alike"):
        teach(plain.lesson | {"cards": [again | {"name": "another"}]}, onto=plain.edition)
    with pytest.raises(Refusal, match="cards_alike"):
        teach(plain.lesson | {"cards": [first, first | {"name": "another"}]})
    more = teach(plain.lesson | {"cards": [again]}, onto=plain.edition)
    assert first["name"] in [card.content["name"] for card in more.reader.read(first["photo"].decoded()).cards]


def test_a_card_without_print_is_refused(plain):
    blank = Photo.of(encode_jpeg(np.full((300, 300, 3), 220, np.uint8)))
    card = {"name": "blank", "photo": blank, "corners": [[50, 40], [200, 40], [200, 260], [50, 260]]}
    with pytest.raises(Refusal, match="cards_no_print"):
        teach(plain.lesson | {"cards": [card]})


def test_an_edition_keeps_small_pictures_with_their_points_and_an_id_replaces_a_card(plain):
    stored = json.loads(plain.edition.encoded())
    assert (stored["version"], len(stored["cards"])) == (2, 8)
    assert max(len(card["photo"]) for card in stored["cards"]) < 60_000
    edited = teach(plain.lesson | {"cards": [stored["cards"][2] | {"points": -7.5}]}, onto=plain.edition)
    assert [card.points for card in edited.cards] == [None, None, -7.5, *[None] * 5]
