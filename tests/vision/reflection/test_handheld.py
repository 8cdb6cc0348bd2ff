"""Photos from the hand: upright or lying, close or far, slanted, the card anywhere."""

from dataclasses import replace

import pytest

from kibitz.simulator.optics import Optics
from kibitz.simulator.reflection.stage import stage
from kibitz.simulator.rig import Rig
from kibitz.vision.reading import read_handheld


@pytest.fixture(scope="module")
def tokens(kit):
    return {name: axis for (name, _), axis in zip(kit.design.tokens, (3, 4, 8, 12), strict=True)}


def scores(card):
    return {(axis.number, side): card.score(axis.number, side) for axis in card.axes for side in ("left", "right")}


@pytest.mark.parametrize(
    ("size", "spans", "tilt", "aim"),
    [
        ((1200, 1600), 1.5, 10, (-40, 90)),
        ((1600, 1200), 0.55, 20, (10, 0)),
        ((1200, 1600), 1.1, 40, (0, -30)),
        ((1600, 1200), 0.9, 40, (50, 0)),
    ],
)
def test_the_card_is_read_wherever_the_phone_is_held(kit, reader, tokens, size, spans, tilt, aim):
    card = kit.design.card(2)
    rig = Rig(Optics(kit.design.span * spans, size, tilt=tilt, bearing=60, roll=25, aim=aim))
    reading = read_handheld(reader, rig.frame(stage(kit.design, card, tokens)))
    assert reading.status == "ok", reading.doubt
    assert (scores(reading.card), reading.tokens) == (scores(card), tokens)


def test_with_no_card_or_half_of_one_it_says_how_to_hold_the_phone(kit, reader, tokens):
    optics = Optics(kit.design.span * 0.6, (1200, 900))
    bare = Rig(optics).frame([])
    half = Rig(replace(optics, aim=(0, optics.span / 2))).frame(stage(kit.design, kit.design.card(2), tokens))
    assert [read_handheld(reader, photo).doubt.code for photo in (bare, half)] == ["reflection_hold_phone"] * 2
