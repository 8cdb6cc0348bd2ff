"""A laptop and a phone: both card games to their end by photos alone, the quick check, and a report."""

import re

import pytest
from playwright.sync_api import expect

from kibitz.referee.reports.archive import replay_report
from kibitz.rules.reflection.card import SIDES
from tests.browser.test_play_by_hand import set_up
from tests.handheld import REFLECTION, card_photo, claim_photo

CARD, CLAIM = "Photograph the card", "Photograph the claim"


@pytest.fixture
def one(table, phone):
    opened = phone(table, viewport={"width": 390, "height": 720})
    opened.tap("Quick check")
    expect(opened.page.locator("input[capture=environment]")).to_have_count(2)  # the practice kit's boxes are there
    return opened


def open_camera(phone, label):
    """Returns what takes the photo."""
    with phone.page.expect_file_chooser() as opening:
        phone.page.get_by_text(label).tap()
    return lambda jpeg: opening.value.set_files({"name": "image.jpg", "mimeType": "image/jpeg", "buffer": jpeg})


def test_the_quick_check_and_its_report(one):
    one.inspect("check")
    open_camera(one, CARD)(card_photo(1, 3))
    scores = [str(REFLECTION.card(1).score(3, side)).replace("-", "−") for side in SIDES]
    expect(one.page.locator("tr.taken td strong")).to_have_text(scores)
    expect(one.page.locator(".axis-scores tr")).to_have_count(12)
    one.inspect("check-reflection")
    [reading] = replay_report(one.download("This was read wrongly").read_bytes())["readings"]
    assert reading["same"] and reading["read"]["tokens"] == {"orange": 3}

    open_camera(one, CLAIM)(claim_photo(1, 2))
    one.shows(re.compile("leaf differs|leaves differ"))
    one.inspect("check-leaves")
    open_camera(one, CLAIM)(claim_photo(1, 1))
    one.shows("Right!")


def test_reflection(one):
    one.tap("Table")
    one.inspect("home-with-check")
    set_up(one, "Reflection")
    one.tap(*["Fewer: Rounds"] * 8, "Start")
    open_camera(one, CARD)(card_photo(None))
    one.was_refused("Hold the phone flat")
    one.inspect("photo-unclear")

    open_camera(one, CARD)(card_photo(1, 3, 7))
    for player in ("Fox, axis 3", "Owl, axis 7"):
        one.says(player)
        one.page.locator(".side").first.click()  # two quick taps on one spot count as one
    one.says("Round 2")
    expect(one.page.get_by_role("img", name="The photo of round 1")).to_have_js_property("naturalWidth", 864)

    open_camera(one, CARD)(card_photo(2, 5))
    one.says("Owl, which number")
    one.inspect("photo-question")
    one.tap("On 9")
    for player in ("Owl, axis 9", "Fox, axis 5"):
        one.says(player)
        one.page.locator(".side").last.click()
    first, second = REFLECTION.card(1), REFLECTION.card(2)
    one.has_totals(*(first.score(a, "left") + second.score(b, "right") for a, b in ((3, 5), (7, 9))))
    one.shows("Rematch")


def test_leaves(one, table, phone):
    other = phone(table)
    one.tap("Table")
    set_up(one, "Bunte Blätter")
    one.tap("Fewer: Cards to win", "Start")
    fox, owl = (one.page.locator(f".stop.seat-{seat}") for seat in (0, 1))
    fox.tap()
    one.says("layout of Fox")
    one.inspect("photo-claim")
    take_late = open_camera(other, CLAIM)
    open_camera(one, CLAIM)(claim_photo(1, 2))
    one.shows(re.compile("leaf differs|leaves differ"))
    one.has_totals(0, 1)
    one.inspect("photo-verdict")

    owl.tap()
    other.says("layout of Owl")
    take_late(claim_photo(1, 2))
    other.was_refused("The match has moved on")
    open_camera(one, CLAIM)(claim_photo(3, 3))
    one.says("Owl wins!")
    result = replay_report(one.download("This was read wrongly").read_bytes())
    assert result["winners"] == ["Player 2"] and [reading["same"] for reading in result["readings"]] == [True] * 3
