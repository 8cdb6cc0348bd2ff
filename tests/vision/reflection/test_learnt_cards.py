"""Cards that are known by their own picture: learnt ones, and the one that the frames before showed."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from kibitz.referee.texts.report import reading_report
from kibitz.rules.message import Refusal
from kibitz.simulator.light import Glare
from kibitz.simulator.paint import WHITE, rgb
from kibitz.simulator.props import Arm
from kibitz.simulator.reflection.artwork import Artwork
from kibitz.simulator.reflection.setups import truth
from kibitz.simulator.reflection.stage import stage
from kibitz.simulator.scenes import random_scene
from kibitz.simulator.table import random_table, taught
from kibitz.simulator.things import Pose
from kibitz.vision.edition import teach
from kibitz.vision.photo import decode_photo

TOKENS = {"orange": 1, "black": 6, "green": 9}
TURNED = Pose((10, -8), 200)
SAME_POINT_PX = 8


@pytest.fixture(scope="module")
def box(variant):
    return variant(lines="same", artwork=Artwork(badge="square", sphere_scales=(0.8, 1.15))).with_deck(4)


@pytest.fixture(scope="module")
def deck(box):
    return box.deck()


@pytest.fixture(scope="module")
def unlearnt(box):
    return taught(box.lessons())


@pytest.fixture(scope="module")
def edition(unlearnt, deck):
    return teach(deck, onto=unlearnt)


def shot(table, card, tokens=None, *more, pose=TURNED):
    return table.rig.frame([*stage(table.design, card, tokens, pose), *more])


def test_a_learnt_card_is_known_under_tokens(box, edition):
    card = box.design.card(2)
    reading = edition.reader.read(shot(box, card, TOKENS))
    assert reading_report(reading) == truth(card, TOKENS)
    assert (reading.in_play.known, reading.in_play.covered) == (edition.cards[2].id, True)


def test_a_learnt_card_is_known_under_glare_and_a_hands_edge(box, edition):
    glared = replace(box, rig=replace(box.rig, light=replace(box.rig.light, glare=Glare((0, 0), 40, 0.25))))
    for frame in (
        shot(glared, box.design.card(1)),
        shot(box, box.design.card(1), None, Arm().reaching((52, 0), 0), pose=Pose()),
    ):
        assert edition.reader.read(frame).in_play.known == edition.cards[1].id


@pytest.mark.parametrize("sphere", range(4))
def test_a_near_twin_is_read_and_never_taken_for_its_sibling(box, edition, sphere):
    twin, before = box.design.twin(2, sphere), edition.reader.read(shot(box, box.design.card(2)))
    for previous in (None, before):
        reading = edition.reader.read(shot(box, twin, TOKENS), previous)
        assert (reading_report(reading), reading.in_play.known) == (truth(twin, TOKENS), None)


def test_a_learnt_sphere_half_under_a_pale_fingertip_is_asked_about_and_not_left_out():
    table = random_table("reflection", 21003).with_deck()
    reading = taught(table.all_lessons()).reader.read(decode_photo(random_scene(table, 11).jpeg))
    assert (reading.status, reading.doubt.code) == ("unsure", "reflection_covered")


def test_a_pale_fingertip_in_the_field_of_an_unlearnt_card_is_asked_about():
    table = random_table("reflection", 21003).with_deck()
    reading = taught(table.lessons()).reader.read(decode_photo(random_scene(table, 11).jpeg))
    assert (reading.status, reading.doubt.code, reading.card) == ("unsure", "reflection_covered", None)


@pytest.mark.parametrize("one_less", [True, False])
def test_a_card_with_one_sphere_more_or_less_is_another(box, unlearnt, one_less):
    whole = box.design.card(1)
    less = replace(whole, spheres=whole.spheres[:-1])
    first, second = (whole, less) if one_less else (less, whole)
    reading = unlearnt.reader.read(shot(box, second), unlearnt.reader.read(shot(box, first)))
    assert reading_report(reading) == truth(second, {})


def test_a_hidden_sphere_leaves_the_card_in_doubt(box, edition):
    card = box.design.card(2)
    reading = edition.reader.read(shot(box, card, {"purple": tuple(box.design.on_card(card.spheres[0].centre))}))
    assert (reading.status, reading.card, reading.in_play.known) == ("unsure", None, None)


def test_the_confirmed_content_counts_whichever_corner_was_tapped_first(box, unlearnt, deck):
    own = deck["cards"][0]
    swapped = own["spheres"] | {"red": own["spheres"]["green"], "green": own["spheres"]["red"]}
    turned = own | {"corners": np.roll(own["corners"], 1, axis=0).tolist(), "spheres": swapped}
    frame = shot(box, box.design.card(0))
    known, read = (one.reader.read(frame).card for one in (teach(deck | {"cards": [turned]}, onto=unlearnt), unlearnt))
    places = [
        sorted(s.centre for s in c.spheres if s.colour == colour) for c, colour in ((known, "green"), (read, "red"))
    ]
    assert np.abs(np.subtract(*places)).max() < 0.02


def test_one_picture_with_two_contents_is_refused_and_with_one_is_not(edition, deck):
    own = deck["cards"][0]
    again = own | {"corners": (np.array(own["corners"]) + 1).tolist()}
    assert len(teach(deck | {"cards": [again]}, onto=edition).cards) == 5
    with pytest.raises(Refusal, match="reflection_cards_alike"):
        teach(deck | {"cards": [again | {"spheres": own["spheres"] | {"green": []}}]}, onto=edition)


def test_a_white_pawn_on_a_white_card_covers_its_number_at_once(variant):
    tokens = (("white", rgb("eeeeea")), ("black", rgb("242428")))
    table = variant(border=WHITE, field=WHITE, tokens=tokens, token_shape="pawn")
    reader, card = taught(table.lessons()).reader, table.design.card(3)
    bare = reader.read(shot(table, card))
    for number in (2, 7, 11):
        reading = reader.read(shot(table, card, {"white": number}), bare)
        assert reading.card is not None
        assert (reading.tokens, reading.hidden) in (({"white": number}, ()), ({}, (number,)))


def test_laid_out_cards_are_proposed_and_once_learnt_known(unlearnt, edition, deck):
    photo = deck["cards"][0]["photo"]
    proposed = unlearnt.reader.cards_in(photo.decoded())
    laid = [card for card in deck["cards"] if card["photo"] is photo]
    assert len(proposed) == len(laid) > 1
    for card in laid:
        seen = min(proposed, key=lambda one: np.linalg.norm(np.mean(one.corners, 0) - np.mean(card["corners"], 0)))
        for colour, taps in card["spheres"].items():
            gaps = np.linalg.norm(np.array(taps)[:, None] - seen.content["spheres"][colour], axis=-1)
            assert gaps.shape[0] == gaps.shape[1] and gaps.min(axis=1).max() < SAME_POINT_PX
    known = {card.known for card in edition.reader.cards_in(photo.decoded())}
    assert known == {card.id for card in edition.cards[: len(laid)]}


def test_a_card_without_an_outline_is_proposed(box, unlearnt):
    frame = shot(box, box.design.card(1))
    corners = np.array(unlearnt.reader.read(frame).corners)
    inner = np.int32(corners.mean(axis=0) + 0.98 * (corners - corners.mean(axis=0)))
    frame[cv2.fillConvexPoly(np.zeros(frame.shape[:2], np.uint8), inner, 1) == 0] = box.design.border[::-1]
    [card] = unlearnt.reader.cards_in(frame)
    assert np.abs(card.corners - corners).max() < SAME_POINT_PX


def test_an_outline_with_no_card_in_it_gets_a_proposal_that_is_all_doubt(box, unlearnt):
    [card] = unlearnt.reader.cards_in(shot(box, None), [((600, 400), (1000, 400), (1000, 800), (600, 800))])
    assert len(card.doubts) >= len(card.content["axes"]) == 12
