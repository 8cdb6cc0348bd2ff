"""Seats change hands on the page, and corrections wait for the other player."""

from playwright.sync_api import expect

from tests.browser.test_phones import give
from tests.web.seated import ATTACK, FACING, SEALS

SMALL = {"viewport": {"width": 390, "height": 720}}


def seated(table, phone):
    phones = [phone(table, **SMALL), phone(table, **SMALL)]
    players = [{"name": "Fox"}, {"name": "Owl"}]
    phones[0].command({"do": "start", "game": "mirror", "players": players, "options": {"start": FACING}})
    for seat, one in enumerate(phones):
        one.command({"do": "sit", "player": seat}, {"do": "seals", "player": seat, "seals": SEALS[seat]})
    return phones


def test_a_seat_is_taken_over_given_up_and_taken_back(table_with_panel, phone):
    table = table_with_panel
    gold, blue = seated(table, phone)
    new = phone(table, **SMALL)
    new.tap("Settings", "Set a PIN")
    give(new, "New PIN: 4 to 12 digits", "2468")
    give(new, "The new PIN again", "2468")
    new.shows("Forgotten the PIN?")
    new.tap("Table", "Take over for Fox")
    new.button("Use the PIN").wait_for()
    new.tap("Use the panel")
    new.shows("Hold the panel's middle")
    new.inspect("takeover")
    new.tap("Ask Owl")
    blue.says("Another phone asks for the seat of Fox")
    blue.tap("Yes")
    gold.shows("Another phone has taken the seat of Fox")
    new.shows("registered on another phone")
    expect(new.square("d1")).to_have_accessible_name("d1: gold master")
    new.button("Give up my seat").scroll_into_view_if_needed()
    new.inspect("taken-over")

    gold.tap("Take over for Fox", "Use the PIN")
    gold.shows("Forgotten the PIN?")
    gold.inspect("pin")
    give(gold, "The owner's PIN", "2468")
    expect(gold.square("d1")).to_have_accessible_name("d1: gold master, red")
    gold.tap("Give up my seat")
    expect(new.button("I am Fox")).to_be_visible()


def test_a_position_waits_for_consent_and_its_pieces_keep_their_seals(table, phone):
    gold, blue = seated(table, phone)
    gold.shows("Guess before the move")
    assert blue.page.get_by_text("Guess before the move").count() == 0
    gold.tap("Set the position", "Save")
    gold.closed_dialog()
    gold.tap("Set the position")
    for origin, target in (("a4", "b4"), ("d4", "c4")):
        gold.tap("empty")
        gold.square(origin).tap()
        gold.tap("blue master")
        gold.square(target).tap()
    gold.inspect("position")
    gold.tap("Save")
    blue.says("master a4 to b4, master d4 to c4")
    blue.inspect("consent")
    expect(gold.heading).to_be_in_viewport()
    gold.inspect("consent-awaited")
    blue.tap("Yes")
    expect(blue.square("b4")).to_have_accessible_name("b4: blue master, red")


def test_a_position_is_not_saved_over_a_move_made_meanwhile(table, phone):
    gold, blue = seated(table, phone)
    blue.tap("Set the position")
    blue.square("a1").tap()
    gold.command({"do": "move", **ATTACK})
    blue.tap("Save")
    blue.was_refused("The game has moved on.")
