"""A refusal appears where the person is looking, and stays until it is dealt with."""

from playwright.sync_api import expect

from tests.browser.on_screen import faults_on_screen
from tests.browser.test_moments import FOUR, SMALL
from tests.browser.test_taps import start

NEAR_PX = 120


def test_it_stands_beside_the_button_and_covers_no_stop(table, phone):
    one = phone(table, **SMALL)
    one.page.clock.install()
    one.command(start("leaves", players=FOUR))
    refusal = {"error": {"code": "not_revealed", "values": {}}}
    one.page.route("**/commands", lambda route: route.fulfill(status=409, json=refusal), times=1)
    one.page.locator(".stop").last.tap()
    one.was_refused("Wait for the new pattern")
    notice, stops = (one.page.locator(part).bounding_box() for part in (".notice", ".stops"))
    assert 0 < stops["y"] - notice["y"] < NEAR_PX
    assert faults_on_screen(one.page, ".stops") == []
    one.photograph("refusal")
    one.page.clock.fast_forward(60_000)
    expect(one.page.locator(".notice")).to_be_visible()
    one.page.locator(".stop").last.tap()
    expect(one.page.locator(".notice")).to_have_count(0)


def test_it_is_in_front_of_a_dialog_and_can_be_closed_there(table, phone):
    one = phone(table, **SMALL)
    one.command(start("leaves", players=FOUR))
    one.tap("More", "Name")
    one.fill("Name", FOUR[1]["name"])
    one.tap("OK")
    notice = one.page.locator(".notice")
    expect(notice).to_contain_text(FOUR[1]["name"])
    one.was_refused(notice.inner_text())
    assert faults_on_screen(one.page, "dialog") == []
    assert abs(one.page.get_by_role("dialog").bounding_box()["y"] - notice.bounding_box()["y"]) < NEAR_PX
    one.inspect("refusal-dialog")
    notice.tap()
    expect(notice).to_have_count(0)
    expect(one.page.get_by_role("dialog")).to_be_visible()
