"""Illustrated boxes are learnt by photos and taps, and their cards fixed in play and in the gallery."""

from dataclasses import replace
from itertools import groupby

from playwright.sync_api import expect

from kibitz.simulator.optics import Optics
from kibitz.simulator.rig import Rig
from kibitz.simulator.table import random_table, taught
from kibitz.vision.edition import load_edition
from tests.browser.checking import check_photo, fix_leaves
from tests.browser.test_teaching import mark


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
    owner.shows("Cards that I know: 0")


def exported(owner):
    owner.page.evaluate("location.hash = '#/editions'")
    owner.page.get_by_text("Ours", exact=True).tap()
    return load_edition(owner.download("Export"))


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
        owner.tap(f"Learn them ({len(cards)})")
        owner.shows("Cards that I know:")
    owner.shows("Turn each puzzle card over where it lies")
    check_photo(owner, backs, fix_leaves, mark)
    owner.shows("Backs paired with their fronts: 20 of 20")
    owner.page.locator(".onward button").tap()
    owner.shows("Lay out as many cards as fit")
    assert len(exported(owner).reader.facts()["puzzle"]) == 5


def test_any_cards_are_learnt_by_their_names(table, phone):
    owner, box = phone(table), illustrated("cards", 3)
    cards = box.lessons()[0]["cards"]
    owner.tap("Boxes", "Teach other cards")
    owner.fill("Name", "Ours")
    owner.tap("OK")
    owner.shows("Cards that I know: 0")
    check_photo(owner, cards, lambda one, card: one.fill("Name", f"<b>{card['name']}"), mark)
    owner.tap("Learn them (3)", "Done")
    owner.shows(f"<b>{cards[0]['name']}")
    owner.inspect("gallery-named")
    owner.tap("Boxes")
    owner.inspect("editions-cards")
    owner.page.get_by_text("Ours", exact=True).tap()
    owner.tap("Try it")
    owner.upload("Upload a photo", cards[0]["photo"].data)
    owner.shows("I can read this.")
    assert {card.name for card in exported(owner).cards} == {f"<b>{card['name']}" for card in cards}
