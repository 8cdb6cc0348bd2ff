"""Finite decks and illustrated artwork: what the simulator calls the truth is what it drew."""

from collections import Counter
from dataclasses import replace
from random import Random

import cv2
import numpy as np
import pytest

from kibitz.simulator.cards.setups import judge
from kibitz.simulator.leaves.art import pattern_picture
from kibitz.simulator.optics import Optics
from kibitz.simulator.pictures import MOTIFS, random_picture
from kibitz.simulator.reflection.art import card_picture
from kibitz.simulator.reflection.setups import random_setup, truth
from kibitz.simulator.rig import Rig
from kibitz.simulator.table import practice_table, random_table


def changed_spots(picture, other):
    changed = (cv2.absdiff(picture, other).max(axis=2) > 0).astype(np.uint8)
    return cv2.connectedComponents(cv2.dilate(changed, np.ones((9, 9), np.uint8)))[0] - 1


@pytest.mark.parametrize("motif", MOTIFS)
def test_a_picture_is_the_same_at_any_resolution_and_another_on_another_card(motif):
    picture = replace(random_picture(Random(1), dark=False, boldness=1, detail=12), motif=motif)
    small = picture.painted((60, 40), 3).image
    large = cv2.resize(picture.painted((60, 40), 6).image, small.shape[1::-1], interpolation=cv2.INTER_AREA)
    other = picture.of_card("another").painted((60, 40), 3).image
    assert cv2.absdiff(small, large).mean() < cv2.absdiff(small, other).mean() / 2


@pytest.mark.parametrize("seed", range(3))
def test_a_near_twin_differs_in_one_spot(seed):
    design = random_table("reflection", seed, illustrated=True).design
    assert changed_spots(card_picture(design, design.card(3)), card_picture(design, design.twin(3, 5))) == 1
    design = random_table("leaves", seed, illustrated=True).design
    twin = pattern_picture(design, design.twin(3, 5), twin_of=design.pattern(3))
    assert changed_spots(pattern_picture(design, design.pattern(3)), twin) == 1


def test_the_taps_of_a_deck_are_on_spheres_of_their_colours():
    table = practice_table("reflection").with_deck(3)
    cards = table.deck()["cards"]
    photo, inks = cards[0]["photo"].decoded(), np.array(table.design.inks)
    assert len(cards) == 3
    for card in cards:
        for colour, points in enumerate(card["spheres"].values()):
            seen = np.array([photo[round(y), round(x)] for x, y in points], float)
            likeness = seen @ (inks / np.linalg.norm(inks, axis=1, keepdims=True)).T
            assert (likeness.argmax(axis=1) == colour).all()


def test_puzzle_cards_are_turned_over_where_they_lie():
    table = practice_table("leaves").with_deck()
    cards = table.deck()["cards"]
    assert Counter(len(card["rows"]) for card in cards) == {4: 32, 2: 40}
    pairs = {tuple(tuple(" ".join(row) for row in side) for side in card) for card in table.design.cards}
    for front, back in zip(cards[32:52], cards[52:], strict=True):
        assert np.abs(np.subtract(front["corners"], back["corners"])).max() < 20
        assert (tuple(front["rows"]), tuple(back["rows"])) in pairs


def test_scenes_deal_from_the_deck_and_say_when_they_do_not():
    design, rig = practice_table("reflection").with_deck(2).design, Rig(Optics(320))
    scores = [truth(design.card(number), {})["scores"] for number in range(2)]
    setups = [random_setup(design, rig, Random(seed), True) for seed in range(20)]
    assert {setup.in_deck for setup in setups} == {True, False}
    assert all((setup.truth["scores"] in scores) == setup.in_deck for setup in setups)


def test_any_card_is_judged_by_its_name():
    lying = {"cards": [{"name": name, "centre": [x, 0], "within": 40} for name, x in (("ace", 0), (None, 100))]}

    def outcome(*names):
        return judge(lying, {"cards": [{"name": name, "centre": [100 * at, 5]} for at, name in enumerate(names)]})[0]

    assert [outcome("ace", None), outcome("ace"), outcome(None, None)] == ["right", "right", "asked"]
    assert [outcome("king", None), outcome("ace", "ace")] == ["wrong", "wrong"]
