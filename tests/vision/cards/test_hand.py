from dataclasses import replace

import cv2
import numpy as np
import pytest

from kibitz.simulator.cards.setups import laid_out
from kibitz.simulator.optics import Optics
from kibitz.simulator.paint import rectangle
from kibitz.simulator.rig import Rig
from kibitz.simulator.table import random_table
from kibitz.simulator.things import Pose
from kibitz.vision.cards.hand import whole_hand
from kibitz.vision.taught_card import SeenCard


@pytest.fixture(scope="module", params=[False, True], ids=["plain", "illustrated"])
def photograph(request):
    """Gives a photo of cards at these places, and each of them as if it had been named."""
    table = random_table("cards", 2, illustrated=request.param).with_deck(3)
    table = replace(table, rig=Rig(Optics(table.design.span, tilt=12)))

    def photographed(*places):
        setup = laid_out(table.design, table.rig, list(zip(table.design.taught, places, strict=False)))
        outlines = [table.rig.optics.pixels(place.of(rectangle(*table.design.size))) for place in places]
        return table.rig.frame(setup.things), [SeenCard(corners.tolist(), {}, known="id") for corners in outlines]

    return photographed


def test_a_card_that_peeps_out_from_under_another_is_asked_about(photograph):
    photo, (apart, covered, on_top) = photograph(Pose((-100, -40), 20), Pose((5, -35), 90), Pose((40, -45), 95))
    *kept, patch = whole_hand(photo, [apart, on_top])
    assert kept == [apart, on_top] and patch.content == {"name": None}
    assert cv2.pointPolygonTest(np.float32(covered.corners), np.mean(patch.corners, axis=0).tolist(), False) > 0


def test_an_outline_of_bare_table_is_dropped_but_not_one_of_an_unknown_card(photograph):
    photo, named = photograph(Pose((-100, -40), 20), Pose((100, -40), 95))
    x, y = photo.shape[1] // 2, photo.shape[0] * 2 // 3
    outline = SeenCard(((x, y), (x + 120, y), (x + 120, y + 180), (x, y + 180)), {"name": None})
    assert whole_hand(photo, [*named, outline]) == named
    cv2.fillConvexPoly(photo, np.array(outline.corners), (140, 20, 90))
    assert whole_hand(photo, [*named, outline]) == [*named, outline]
