"""The sheet shows every column and whole numbers, and the plot whole labels."""

import pytest
from playwright.sync_api import expect

from tests.browser.on_screen import CUT_NUMBERS, faults_on_screen
from tests.browser.situations import NAMES
from tests.browser.test_moments import SMALL

MORE_NAMES = [*NAMES, "Konstantin", *(f"Anna-Magdalena {letter}" for letter in "ABCDEFGHIJKLMNO")]
CLIPPED = (
    "(all) => all.filter((one) => one.scrollWidth > one.clientWidth + 1 || one.scrollHeight > one.clientHeight + 1)"
)


@pytest.mark.parametrize(("players", "lowest"), [(5, -21), (8, -1200), (20, -999_999.5)])
def test_every_name_and_number_is_whole(table, phone, players, lowest):
    one, scores = phone(table, **SMALL), [lowest + 3 * seat for seat in range(players)]
    one.command({"do": "start", "game": "pad", "players": [{"name": name} for name in MORE_NAMES[:players]]})
    one.command(*({"do": "score", "player": seat, "round": 1, "score": score} for seat, score in enumerate(scores)))
    one.command(*({"do": "score", "player": seat, "round": 2, "score": 0} for seat in range(players)))
    one.command({"do": "finish"})
    one.page.evaluate("(id) => { location.hash = `#/match/${id}`; }", one.view()["match"]["id"])
    expect(one.page.locator(".plot .end").first).to_contain_text("−")
    expect(one.page.locator(".player-name")).to_have_text(MORE_NAMES[:players])
    one.has_totals(*scores)
    assert one.page.evaluate(CUT_NUMBERS) == []
    assert one.page.locator(".player-name").evaluate_all(CLIPPED) == []
    one.page.locator(".points").first.evaluate("(node) => node.scrollIntoView()")
    one.inspect(f"sheet-{players}")

    one.page.set_viewport_size({"width": 1280, "height": 720})
    one.page.evaluate("location.hash = '#/tv'")
    expect(one.page.locator(".television .player-name")).to_have_count(players)
    one.page.evaluate("async () => { for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame); }")
    one.photograph(f"sheet-tv-{players}")
    assert faults_on_screen(one.page, ".television") == []


def test_a_seat_without_a_score_has_no_total_and_no_line(table, phone):
    one, players = phone(table, **SMALL), [{"name": name} for name in NAMES[:3]]
    one.command({"do": "start", "game": "pad", "players": players, "options": {"skip_blank": True}})
    one.command(*({"do": "score", "player": seat, "round": 1, "score": -seat} for seat in (1, 2)))
    match = one.view()["match"]["id"]
    one.page.evaluate("location.hash = '#/tv'")
    expect(one.page.locator(".scoreboard .total")).to_have_text(["–", "−1", "−2"])
    one.has_totals("–", -1, -2)
    one.page.evaluate("(id) => { location.hash = `#/match/${id}`; }", match)
    one.shows("Step by step")
    assert one.page.locator(".plot").count() == 0
    assert "0 min" not in one.page.locator(".context").inner_text()

    one.tap("Table")
    one.command({"do": "score", "player": 1, "round": 2, "score": -3}, {"do": "finish"})
    expect(one.page.locator(".podium strong")).to_have_text(["−2", "−4", "–"])
    one.tap("Step by step")
    expect(one.page.locator(".plot .who")).to_have_text(["2", "3"])


def test_many_winners_are_counted_and_not_listed(table, phone):
    one = phone(table, **SMALL)
    one.command({"do": "start", "game": "pad", "players": [{"name": name} for name in MORE_NAMES]})
    one.command(*({"do": "score", "player": seat, "round": 1, "score": min(seat, 2)} for seat in range(20)))
    one.command({"do": "finish"})
    one.page.evaluate("(id) => { location.hash = `#/match/${id}`; }", one.view()["match"]["id"])
    expect(one.heading).to_have_text("18 players share the win!")
