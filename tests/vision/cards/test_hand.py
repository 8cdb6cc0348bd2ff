from dataclasses import replace

import cv2
import numpy as np
import pytest

from kibitz.simulator.cards.setups import laid_out
from kibitz.simulator.optics import Optics
from kibitz.simulator.rig import Rig
from kibitz.simulator.table import random_table
from kibitz.simulator.things import Pose
from kibitz.vision.cards.hand import whole_hand
from kibitz.vision.edition import teach
from kibitz.vision.taught_card import SeenCard


@pytest.fixture(scope="module", params=[False, True], ids=["plain", "illustrated"])
def photograph(request):
    """Gives a photo of cards at these places, and the cards that the reader names in it."""
    table = random_table("cards", 2, illustrated=request.param).with_deck(3)
    table = replace(table, rig=Rig(Optics(table.design.span, tilt=12)))
    reader = teach(table.lessons()[0]).reader

    def photographed(*places):
        setup = laid_out(table.design, table.rig, list(zip(table.design.taught, places, strict=False)))
        photo = table.rig.frame(setup.things)
        return photo, [card for card in reader.read(photo).cards if card.known]

    return photographed


def test_a_card_that_peeps_out_from_under_another_is_asked_about(photograph):
    photo, named = photograph(Pose((-100, -40), 20), Pose((5, -35), 90), Pose((40, -45), 95))
    *kept, patch = whole_hand(photo, named)
    left, top_card = sorted(np.mean(card.corners, axis=0)[0] for card in named)
    assert kept == named and patch.content == {"name": None}
    assert left < np.mean(patch.corners, axis=0)[0] < top_card


def test_an_outline_of_bare_table_is_dropped_but_not_one_of_an_unknown_card(photograph):
    photo, named = photograph(Pose((-100, -40), 20), Pose((100, -40), 95))
    x, y = photo.shape[1] // 2, photo.shape[0] * 2 // 3
    outline = SeenCard(((x, y), (x + 120, y), (x + 120, y + 180), (x, y + 180)), {"name": None})
    assert whole_hand(photo, [*named, outline]) == named and len(named) == 2
    cv2.fillConvexPoly(photo, np.array(outline.corners), (140, 20, 90))
    assert whole_hand(photo, [*named, outline]) == [*named, outline]
