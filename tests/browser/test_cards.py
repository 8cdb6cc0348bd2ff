"""Illustrated boxes are learnt by photos and taps, and their cards fixed in play and in the gallery."""

import math
from collections import Counter
from dataclasses import replace
from itertools import groupby
from random import Random

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from kibitz.inputs import write_atomically
from kibitz.simulator.optics import Optics
from kibitz.simulator.reflection.setups import tapped_card
from kibitz.simulator.reflection.stage import stage
from kibitz.simulator.rig import Rig
from kibitz.simulator.simulation import Owner
from kibitz.simulator.table import random_table, taught
from kibitz.simulator.things import MIDDLE
from kibitz.vision.edition import load_edition
from kibitz.vision.photo import encode_jpeg
from tests.browser.checking import check_photo, confirm, fix_leaves, fix_spheres, on_screen, say_sphere
from tests.browser.test_teaching import give_photo, mark, mark_and_go_on, name_marks, onward

PURPLE = (140, 50, 140)
GERMAN = {"locale": "de-DE", "viewport": {"width": 390, "height": 720}}


class Camera:
    """A folder plays as a camera, a photo every two seconds. All of these are links to the one that `show` writes."""

    def __init__(self, folder):
        self.folder, self._photo = folder / "camera", folder / "now.jpg"
        self.folder.mkdir()
        for number in range(1000):
            (self.folder / f"{number}.jpg").symlink_to(self._photo)

    def show(self, frame):
        write_atomically(self._photo, encode_jpeg(frame, 92))


@pytest.fixture
def camera(tmp_path):
    return Camera(tmp_path)


def illustrated(game, faces):
    table = random_table(game, 3, illustrated=True).with_deck(faces)
    return replace(table, name="Ours", rig=Rig(Optics(table.design.span, tilt=6)))


def by_photo(table):
    return [list(cards) for _, cards in groupby(table.deck()["cards"], lambda card: card["photo"])]


def open_box(owner, table):
    owner.tap("Boxes")
    owner.upload("Import an edition", taught(table.lessons()[:1]).encoded(), "edition.json")
    owner.page.get_by_text("Ours", exact=True).tap()
    owner.tap("Learn the whole box")
    owner.shows("I know 0 cards")


def exported(owner):
    owner.page.evaluate("location.hash = '#/editions'")
    owner.page.get_by_text("Ours", exact=True).tap()
    return load_edition(owner.download("Export"))


def colours_of(card):
    return Counter(sphere.colour for sphere in card.spheres)


def spheres_of_round(phone):
    view = phone.page.evaluate("fetch('/api/v1/view').then((response) => response.json())")
    return Counter(sphere["colour"] for sphere in view["match"]["sheet"]["rounds"][0]["card"]["spheres"])


def first_red(box, card):
    """Its centre and radius in the frame."""
    tapped = tapped_card(box.design, card, MIDDLE, Owner(box.rig, Random(0), 0))
    radius = next(sphere.radius for sphere in card.spheres if sphere.colour == "red")
    return tapped["spheres"]["red"][0], radius * math.dist(*tapped["corners"][:2])


def misprinted(box, card, tokens=None):
    """A frame in which one red sphere is purple, so that nobody can be sure of it."""
    frame, (centre, radius) = box.rig.frame(stage(box.design, card, tokens)), first_red(box, card)
    return cv2.circle(frame, np.int32(centre), round(radius) + 2, PURPLE, cv2.FILLED, cv2.LINE_AA)


def teach_first_card(owner, lesson):
    owner.tap("Boxes", "Teach Reflection")
    give_photo(owner, lesson["photo"])
    mark_and_go_on(owner, lesson["corners"])
    axes = sorted(lesson["axes"], key=lambda axis: axis["number"])
    mark_and_go_on(owner, [axis[end] for axis in axes for end in ("from", "to")])
    mark_and_go_on(owner, [lesson["spheres"][colour] for colour in ("red", "blue", "green", "yellow")])
    mark(owner, lesson["tokens"].values())
    name_marks(owner, lesson["tokens"])
    onward(owner)
    owner.fill("Name", "Ours")
    owner.tap("Learn it")


def test_a_box_is_taught_by_photos_and_taps_and_a_card_is_fixed_in_mid_match(serve, phone, camera):
    box = illustrated("reflection", 3)
    [cards] = by_photo(box)
    camera.show(box.rig.frame(stage(box.design, None)))
    owner = phone(table := serve("serve", "--camera", str(camera.folder)))
    teach_first_card(owner, box.lessons()[0])
    owner.tap("Learn the whole box")
    check_photo(owner, cards, fix_spheres, mark)
    owner.page.reload()
    owner.tap("Card 1: checked")
    owner.inspect("box-reflection")
    owner.tap("Lines")
    owner.inspect("box-lines")
    owner.tap("Cancel", "That is right", "Learn 3 cards")
    owner.shows("I know 3 cards")

    owner.tap("Done", "Card 2")
    red = owner.button("Sphere: red")
    expect(red.first).to_be_visible()
    reds = red.count()
    owner.tap("Sphere: red", "blue", "Save", "Card 2")
    expect(red).to_have_count(reds - 1)
    owner.tap("Delete")
    owner.shows("I know 2 cards")
    owner.tap("Undo the last change")
    owner.shows("I know 3 cards")
    owner.inspect("gallery")
    owner.tap("Undo the last change", "Card 2")
    expect(red).to_have_count(reds)

    guest, stranger, new = phone(table, **GERMAN), phone(table, admitted=False), box.design.card(7)
    owner.tap("Back", "Table", "Reflection")
    owner.shows("Who plays?")
    owner.tap("Start")
    owner.says("turn")
    camera.show(misprinted(box, new))
    for one in (owner, guest):
        expect(one.page.locator(".spot.doubtful").first).to_be_visible()
    stranger.says("I am unsure of this card.")
    assert stranger.page.locator(".card-editor").count() == 0
    expect(guest.button("So stimmt es")).to_be_in_viewport(ratio=1)
    owner.inspect("card-in-doubt")
    guest.inspect("card-in-doubt-de")
    say_sphere(guest, on_screen(guest, [first_red(box, new)[0]])[0], "blau")  # a slip
    guest.tap("So stimmt es")
    owner.shows("I know this card from now on.")
    expect(owner.page.locator(".card-editor")).to_have_count(0)

    first, second, *_ = dict(box.design.tokens)
    camera.show(misprinted(box, new, {first: 2, second: 5}))
    owner.shows("which half")
    assert spheres_of_round(owner) == colours_of(new) - Counter(red=1) + Counter(blue=1)
    owner.tap("The card was read wrongly")
    owner.page.get_by_role("button", name="Sphere: blue").last.tap()
    owner.tap("red")
    owner.inspect("card-misread")
    confirm(owner)
    assert spheres_of_round(owner) == colours_of(new)
    owner.shows("which half")

    owner.tap("Boxes")
    owner.page.get_by_text("Ours", exact=True).tap()
    owner.tap("Learnt cards")
    owner.shows("I know 4 cards")
    owner.tap("Card 4")
    expect(red).to_have_count(colours_of(new)["red"])
    again = exported(owner).reader.read(misprinted(box, new))
    assert (again.status, colours_of(again.card)) == ("ok", colours_of(new))


def test_puzzle_cards_that_are_turned_over_are_paired(table, phone):
    owner, box = phone(table), illustrated("leaves", 4)
    patterns, _, fronts, backs = by_photo(box)
    open_box(owner, box)
    owner.inspect("box-photo")
    owner.upload("Upload a photo", patterns[0]["photo"].data)
    expect(owner.page.locator(".card-editor")).to_be_visible()
    owner.inspect("box-leaves")
    owner.tap("Back", "Another photo")
    for cards in (patterns, fronts):
        check_photo(owner, cards, fix_leaves, mark)
        owner.inspect("box-overview")
        owner.tap(f"Learn {len(cards)} cards")
        owner.shows("I know ")
    owner.shows("Turn each puzzle card over where it lies")
    check_photo(owner, backs, fix_leaves, mark)
    owner.shows("20 of 20 backs paired")
    owner.page.locator(".onward button").tap()
    owner.shows("Lay out as many cards as fit")
    assert len(exported(owner).reader.facts()["puzzle"]) == 5


def test_a_doubtful_pattern_is_fixed_while_stop_stays_within_reach(serve, phone, camera):
    box = illustrated("leaves", 4)
    [lesson, *_] = box.lessons()
    frame = lesson["photo"].decoded()
    pitch, leaf = math.dist(*lesson["corners"][:2]) / 4, next(iter(lesson["leaves"].values()))
    camera.show(cv2.circle(frame, np.int32(leaf), round(0.3 * pitch), (200, 160, 40), cv2.FILLED, cv2.LINE_AA))
    owner = phone(serve("serve", "--camera", str(camera.folder)))
    open_box(owner, box)
    owner.tap("Done", "Table", "Bunte Blätter")
    owner.shows("Who plays?")
    owner.tap("Start")
    expect(owner.page.locator(".read-leaves .doubtful").first).to_be_visible()
    expect(owner.page.locator(".stop").first).to_be_in_viewport(ratio=1)
    owner.inspect("pattern-in-doubt")
    owner.tap(next(iter(lesson["leaves"])))
    confirm(owner)
    owner.shows("I know this card from now on.")
    assert len(exported(owner).cards) == 1


def test_any_cards_are_learnt_by_their_names(table, phone):
    owner, box = phone(table), illustrated("cards", 3)
    cards = box.lessons()[0]["cards"]
    owner.tap("Boxes", "Teach other cards")
    owner.fill("Name", "Ours")
    owner.tap("OK")
    owner.shows("I know 0 cards")
    check_photo(owner, cards, lambda one, card: one.fill("Name", f"<b>{card['name']}"), mark)
    owner.tap("Learn 3 cards", "Done")
    owner.shows(f"<b>{cards[0]['name']}")
    owner.inspect("gallery-named")
    owner.tap("Boxes")
    owner.inspect("editions-cards")
    owner.page.get_by_text("Ours", exact=True).tap()
    owner.tap("Try it")
    owner.upload("Upload a photo", cards[0]["photo"].data)
    owner.shows("I can read this.")
    assert {card.name for card in exported(owner).cards} == {f"<b>{card['name']}" for card in cards}
