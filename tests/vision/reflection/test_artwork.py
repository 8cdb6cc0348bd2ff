"""Editions as a publisher might draw them, taught from one card."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from kibitz.referee.texts.report import reading_report
from kibitz.rules.message import Refusal
from kibitz.simulator.paint import WHITE, rgb
from kibitz.simulator.pictures import Picture
from kibitz.simulator.props import Arm
from kibitz.simulator.reflection.artwork import Artwork
from kibitz.simulator.reflection.design import INKS
from kibitz.simulator.reflection.setups import truth
from kibitz.simulator.reflection.stage import stage
from kibitz.simulator.table import taught
from kibitz.simulator.things import Pose
from kibitz.vision.edition import teach
from kibitz.vision.lesson import Photo
from kibitz.vision.photo import encode_jpeg

TOKENS = {"orange": 1, "black": 6}
TURNED = Pose((10, -8), 200)
PASTEL = Picture("shards", rgb("f1ece2"), tuple(map(rgb, ("c9b7e0", "a9d4dc", "ecc9b4", "d9d9d9"))), 16, 1)
NIGHT = Picture("clouds", rgb("1c1a38"), tuple(map(rgb, ("4a2a6a", "27405c", "6a3050", "303048"))), 16, 1)
ARTWORKS = {
    "bare numerals": {"artwork": Artwork(badge="none"), "border": rgb("faf7ee")},
    "square badges, dashes and three sizes": {
        "artwork": Artwork(badge="square", stroke="dashed", sphere_scales=(0.75, 1, 1.3))
    },
    "dots on a picture of each card's own": {
        "artwork": Artwork(PASTEL, own_pictures=True, bordered=False, stroke="dotted"),
        "line_width": 1.1,
    },
    "light print on a dark picture": {
        "artwork": Artwork(NIGHT, bordered=False, badge="none", outlined_spheres=True),
        "ink": WHITE,
        "numeral": WHITE,
    },
}


@pytest.mark.parametrize("name", ARTWORKS)
def test_other_cards_are_read_from_the_one_that_was_taught(variant, name):
    table = variant(**ARTWORKS[name])
    card = table.design.card(5)
    reading = taught(table.lessons()).reader.read(table.rig.frame(stage(table.design, card, TOKENS, TURNED)))
    assert reading_report(reading) == truth(card, TOKENS)


def test_a_picture_in_a_spheres_own_colour_is_taught_and_never_read_wrongly(variant):
    table = variant(artwork=Artwork(replace(PASTEL, inks=(rgb(INKS["green"]),) * 4), own_pictures=True))
    reader = taught(table.lessons()).reader
    for card in map(table.design.card, (1, 2, 3)):
        report = reading_report(reader.read(table.rig.frame(stage(table.design, card, None, TURNED))))
        assert report["status"] == "unsure" or report == truth(card, {})


def test_a_card_that_a_hand_leaves_little_of_is_not_called_gone(reader, kit):
    arm = Arm().reaching((-55, 0), 0)
    assert reader.read(kit.rig.frame([*stage(kit.design, kit.design.card(1)), arm])).status == "unsure"


def test_a_lesson_whose_numbers_cannot_be_told_apart_is_refused(lesson):
    photo = lesson["photo"].decoded()
    for axis in lesson["axes"]:
        centre = np.int32(axis["from"]).tolist()
        cv2.circle(photo, centre, 22, (255, 255, 255), cv2.FILLED)
        cv2.circle(photo, centre, 9, (40, 40, 40), 3)
    with pytest.raises(Refusal, match="reflection_numbers_unreadable"):
        teach(lesson | {"photo": Photo.of(encode_jpeg(photo, 92))})
