"""The page beside a camera: the demo's, whose frames go through the real vision code."""

import re

from playwright.sync_api import expect

from tests.browser.test_teaching import onward


def abandon(phone):
    phone.tap("More", "Abandon the match")
    phone.shows("End the match with no winner?")
    phone.tap("Abandon the match")
    phone.says("abandoned")


def test_reflection_is_taught_by_confirming_and_then_played(serve, phone):
    demo = serve("demo")
    one = phone(demo, admitted=False)
    television = phone(demo, viewport={"width": 1280, "height": 720}, is_mobile=False, color_scheme="dark")
    television.tap("Settings", "Television view")
    abandon(one)
    one.tap("Reflection")
    one.shows("Who plays?")
    one.inspect("start-camera")
    one.tap("Boxes", "Teach Reflection", "Take the photo")
    for _ in range(5):
        onward(one)
    one.tap("Learn it")
    one.shows("I can read this.")

    one.tap("Go and play", "Fox", "Owl", *["Fewer: Rounds"] * 8, "Start")
    television.says("Fox")
    visitor = one.page.locator("section", has_text="Simulated table").get_by_role("button", name="Fox")
    visitor.tap()
    one.tap("Turn the next card", "Token on 3")
    sides = one.page.locator("section", has_text="which half")
    sides.get_by_role("button", name="Fox").tap()
    one.inspect("reflection-side")
    sides.locator(".side").first.tap()
    television.shows("Best: axis")
    one.inspect("reflection-verdict")
    television.inspect("television")
    visitor.tap()
    television.says(re.compile("wins|shared win"))

    one.tap("Step by step")
    expect(one.page.locator("img.photo")).to_have_js_property("naturalWidth", 1280)
    one.page.get_by_role("button", name="correct round 1 for Fox").tap()
    one.inspect("reflection-correct")
    one.tap("Right, seen from 3")
    television.shows("Corrected: Fox scores")


def test_a_claim_is_judged_with_its_picture_and_a_hint_is_given(serve, phone):
    one = phone(serve("demo", "--game", "leaves"))
    abandon(one)
    one.tap("Bunte Blätter", "Fox", "Owl", "Start")
    one.says("Fox")
    one.page.locator("section", has_text="Simulated table").get_by_role("button", name="Fox").tap()
    one.tap("Turn the next card", "Hint")
    expect(one.page.locator(".puzzle-card")).to_have_count(1)
    one.tap("Solution")
    expect(one.page.locator(".puzzle-card")).to_have_count(5)
    one.inspect("leaves-solution")
    one.tap("Build it with one card wrong")
    expect(one.button("Stop!")).to_be_visible()
    one.page.locator(".arcade").first.click()
    one.shows(re.compile("leaf differs|leaves differ"))
    expect(one.page.get_by_role("img", name="Wrong. Fox is out")).to_have_js_property("complete", True)
    one.inspect("leaves-verdict")
    one.tap("Overrule")
    one.has_totals(1, 0)


def test_mirror_shows_a_drawn_board_and_no_photo(serve, phone):
    one = phone(serve("demo", "--game", "mirror"))
    expect(one.page.locator(".moves li").nth(1)).to_be_visible()
    one.shows("The camera's picture is hidden")
    one.inspect("mirror-camera")
    one.tap("Scores")
    one.page.get_by_role("link", name="Not finished").tap()
    expect(one.page.locator(".board")).to_be_visible()
    assert one.page.locator("main img").count() == 0


def test_the_start_form_follows_the_panel(serve, phone):
    one = phone(serve("demo", "--game", "leaves"))
    abandon(one)
    one.tap("Bunte Blätter")
    one.shows("Who plays?")
    for seat in (0, 2, 3):
        one.page.locator(".arcade").nth(seat).click()
    expect(one.page.locator(".player option:checked")).to_have_text(["Button 1", "Button 3", "Button 4"])
