"""The history's pages, with a few hundred matches."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from kibitz.cli.bench.made_up_history import PEOPLE, made_up_plays
from tests.browser.conftest import Server
from tests.station import Station
from tests.web.test_statistics import play

SMALL = {"viewport": {"width": 360, "height": 640}, "locale": "de-DE"}
LONG_NAME = "<b>Maximiliane Freifrau von Hohenzollern"
CUT_OR_OVERLAPPING = """() => [...document.querySelectorAll("svg.chart")].flatMap((chart) => {
  const frame = chart.getBoundingClientRect(), texts = [...chart.querySelectorAll("text")];
  const meet = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 2 && b.top < a.bottom - 2;
  return texts.filter((text) => {
    const box = text.getBoundingClientRect();
    const cut = box.left < frame.left || box.right > frame.right || box.top < frame.top || box.bottom > frame.bottom;
    return cut || texts.some((other) => other !== text && meet(box, other.getBoundingClientRect()));
  }).map((text) => text.textContent);
})"""


@pytest.fixture(scope="module")
def cafe(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cafe")
    with closing(Station(folder)) as station:
        station.services.store.book.restore(PEOPLE, made_up_plays(260))
        phone = station.phone()
        play(phone, "Acquire", {"Zoë": -999_999.5, LONG_NAME: 1_000_000}, day="2022-12-24", note="With cake")
        play(phone, "ACQUIRE", {"Zoë": 7.5, LONG_NAME: 3, "Bo": None})
        play(phone, "Hearts", {"Zoe": 1, "Bo": 2}, highest_wins=False)
    server = Server("serve", "--camera", "none", "--data", str(folder))
    yield server
    server.kill()


def rows(phone):
    return phone.page.locator(".plays li")


def test_titles_and_people_fit_a_small_phone_in_german(cafe, phone):
    one = phone(cafe, **SMALL)
    one.tap("Punkte", "Titel")
    one.page.get_by_role("link", name="ACQUIRE").tap()
    expect(one.page.locator(".headline-numbers dd")).to_have_text(["2", "2,8", "1000000"])
    expect(one.page.get_by_role("img", name="24.12.2022: −999999,5 · 1000000")).to_be_visible()
    assert one.page.evaluate(CUT_OR_OVERLAPPING) == []
    one.inspect("title")
    one.page.locator(".reached", has_text=LONG_NAME).tap()
    one.says(LONG_NAME)
    expect(one.page.locator(".duel .unbroken")).to_have_text(["1 : 1", "0 : 0"])
    assert one.page.locator("b").count() == 0
    one.tap("Punkte", "Personen", "Guest 1")
    expect(one.page.get_by_role("img", name="Oktober 2025")).to_be_visible()
    expect(rows(one)).to_have_count(20)
    assert one.page.evaluate(CUT_OR_OVERLAPPING) == []
    one.inspect("person")
    one.tap("Punkte", "Titel")
    one.page.get_by_role("link", name="Bunte Blätter").tap()
    expect(one.page.locator(".headline-numbers div").last).to_have_text("Schnellstes richtiges Stopp20 s")


def test_the_history_is_searched_filtered_and_paged(cafe, phone):
    one = phone(cafe, admitted=False, viewport={"width": 390, "height": 720})
    one.tap("Scores", "Older matches")
    expect(rows(one)).to_have_count(40)
    one.fill("Search", "CAKE")
    expect(rows(one)).to_contain_text(["With cake"])
    expect(rows(one)).to_have_count(1)
    one.fill("Search", "")
    one.tap("Filter")
    one.page.get_by_role("combobox", name="Game").select_option(label="ACQUIRE")
    expect(rows(one)).to_have_count(2)
    one.fill("To", "2022-12-24")
    expect(rows(one)).to_have_count(1)
    one.inspect("search")
    rows(one).first.tap()
    one.tap("Statistics of Acquire")
    one.says("ACQUIRE")
    one.tap("Scores")
    one.page.get_by_role("combobox", name="Person").select_option(label="Bo")
    one.shows("No match was found.")
    one.tap("Remove the filters")
    expect(rows(one)).to_have_count(20)


def test_a_taken_name_leads_to_a_merge_which_the_television_follows(cafe, phone):
    one, television = phone(cafe), phone(cafe, admitted=False, viewport={"width": 1280, "height": 720}, is_mobile=False)
    television.page.goto(f"{cafe.address}#/tv")
    expect(television.page.locator(".ladder tbody th")).to_have_text(["Zoe", "Zoë", LONG_NAME, "Bo"])
    one.tap("Scores", "People", "Zoe", "Rename")
    one.fill("Name", "zoë")
    one.tap("OK")
    one.was_refused("Are Zoe and Zoë the same person?")
    one.inspect("merge")
    one.tap("Merge")
    one.shows("Also spelt Zoe")
    expect(one.page.locator(".headline-numbers dd")).to_have_text(["3", "2", "67%"])
    expect(television.page.locator(".ladder tbody tr").first.locator("> *")).to_have_text(["1.", "Zoë", "2", "2"])
    television.inspect("television-ladder")
    one.tap("Merge")
    one.page.get_by_role("combobox", name="Person").select_option(label="Bo")
    one.tap("OK")
    one.shows("Are Zoë and Bo the same person?")
    one.tap("Merge")
    one.was_refused("both have a seat")
