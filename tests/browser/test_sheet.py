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
