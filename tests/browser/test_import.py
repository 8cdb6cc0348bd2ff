from playwright.sync_api import expect

from tests.bg_stats import PLAYS, export, play


def test_a_history_is_brought_along(table, phone):
    owner = phone(table)
    owner.tap("Settings")
    owner.upload("Import plays", b"milk, eggs", "notes.txt")
    owner.was_refused("neither an export of BG Stats")
    owner.upload("Import plays", export([*PLAYS, play(30, 9, (1,))]), "BGStatsExport.json")
    owner.shows("7 plays imported, 0 already here, 1 left out.")
    owner.shows("Play 8 (2024-05-30 20:15:00, AB-30): Its game is missing")
    owner.inspect("import-report")
    owner.tap("See the scores")
    owner.shows("Müh & Not")


def test_imported_plays_show_no_blank_as_0_and_their_corrections_reach_the_statistics(table, phone):
    owner, onlooker = phone(table), phone(table, admitted=False)
    owner.tap("Settings")
    owner.upload("Import plays", export([*PLAYS, play(16, 2, (1, None, True), (2, None, False))]), "plays.json")
    owner.tap("See the scores")
    owner.shows("Charades: Team 1 wins!")
    owner.page.get_by_role("link", name="Müh & Not: Jörg wins!").tap()
    owner.has_totals("–", 0, 12)
    onlooker.tap("Scores", "Titles")
    onlooker.page.get_by_role("link", name="Müh & Not").tap()
    expect(onlooker.page.locator(".headline-numbers dd")).to_have_text(["2", "6", "0"])

    owner.tap("Scores")
    owner.page.get_by_role("link", name="Müh & Not: Ida wins!").tap()
    owner.has_totals("–", "–")
    owner.page.locator(".sheet .cell").first.tap()
    expect(owner.page.locator(".keypad")).to_be_visible()
    owner.tap(*"−3", "Save")
    owner.has_totals(-3, "–")
    expect(onlooker.page.locator(".headline-numbers dd")).to_have_text(["2", "3", "−3"])
