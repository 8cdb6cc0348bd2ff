"""A tap acts on what the person saw, even when the page changes under their finger."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_play_by_camera import abandon
from tests.station import CARD

# A finger that is already on its way: it lands the moment that the page says `text`.
LATE_FINGER = """([text, label]) => {
  const main = document.querySelector("main"), fetched = window.fetch;
  window.commandsSent = new Promise((resolve) => new MutationObserver((_, observer) => {
    if (!main.textContent.includes(text)) return;
    observer.disconnect();
    let sent = 0;
    window.fetch = (url, options) => ((sent += url.endsWith("/commands")), fetched(url, options));
    [...main.querySelectorAll("button")].find((one) => one.textContent.includes(label)).click();
    setTimeout(() => resolve(sent), 50);
  }).observe(main, { subtree: true, childList: true, characterData: true }));
}"""
THREE = [{"name": "Fox"}, {"name": "Owl"}, {"name": "Hare"}]
STOPS = [{"do": "stop", "player": 0}, {"do": "stop", "player": 1}]
WRONG, RIGHT = ({"do": "judge", "correct": correct} for correct in (False, True))
PLACED = [{"do": "card", "card": CARD}, *({"do": "place", "player": seat, "axis": seat + 1} for seat in (0, 1))]
FACING = {"options": {"start": ["m..m", ".m..", ".M..", "M..M"]}, "players": THREE[:2]}
ATTACK = {"do": "move", "from": "b2", "to": "b3"}
SCORE = {"do": "score", "player": 0, "round": 1, "score": 5}


def start(game, **fields):
    return {"do": "start", "game": game, "players": THREE} | fields


@pytest.mark.parametrize(
    ("before", "change", "text", "label"),
    [
        ([start("reflection")], {"do": "count", "player": 0, "front": {}}, "Score it for Owl", "Score it for"),
        ([start("reflection"), *PLACED], {"do": "side", "player": 0, "side": "left"}, "Fox scores", "owards"),
        ([start("leaves"), *STOPS], WRONG, "Is the layout of Owl", "No"),
        ([start("leaves"), STOPS[0]], RIGHT, "Fox takes the card", "Stop!2Owl"),
        ([start("mirror", **FACING), ATTACK], {"do": "guess", "seal": "red"}, "show the seal", "red"),
        ([start("pad"), SCORE, SCORE | {"player": 1}], {"do": "undo"}, "Taken back", "Undo"),
        ([start("pad"), SCORE], {"do": "finish"}, "Rematch", "Rematch"),
    ],
    ids=["count", "side", "answer", "stop", "seal", "undo", "rematch"],
)
def test_a_button_that_has_just_changed_its_meaning_takes_no_tap(table, phone, before, change, text, label):
    one = phone(table)
    one.command(*before)
    one.page.reload()
    expect(one.button("Rules")).to_be_visible()
    one.page.evaluate(LATE_FINGER, [text, label])
    one.command(change)
    assert one.page.evaluate("commandsSent") == 0
    with one.page.expect_request("**/commands"):
        one.page.locator("main button", has_text=label).first.tap()


def test_finishing_takes_no_tap_when_a_score_has_just_changed_the_winner(table, phone):
    one = phone(table)
    one.command(start("pad"), SCORE)
    one.tap("Finish the match")
    one.page.evaluate(LATE_FINGER.replace('"main"', '"dialog"'), ["One score is missing", "Finish anyway"])
    one.command(SCORE | {"player": 1, "score": 9})
    assert one.page.evaluate("commandsSent") == 0
    one.tap("Finish anyway")
    one.says("Owl wins!")


def test_the_last_verdict_shows_the_claim_that_its_button_overrules(table, phone):
    one = phone(table)
    one.command(start("leaves"), STOPS[0], RIGHT, STOPS[1], RIGHT, {"do": "overrule", "claim": 1})
    one.has_totals(0, 1, 0)
    assert "Owl" in one.page.locator("section", has_text="Last verdict").inner_text()
    one.tap("Overrule")
    one.has_totals(0, 0, 0)


def test_saving_a_correction_takes_the_axis_that_was_picked(table, phone):
    one = phone(table)
    one.command(start("reflection"), *PLACED[:2], {"do": "side", "player": 0, "side": "left"})
    one.page.get_by_role("button", name="correct round 1 for Fox").tap()
    one.page.get_by_role("combobox").select_option(label="2")
    one.tap("Save")
    one.closed_dialog()
    assert one.view()["match"]["sheet"]["rounds"][0]["turns"][0]["axis"] == 2


def test_in_the_demo_the_side_pictures_are_the_visitors(serve, phone):
    one = phone(serve("demo"))
    abandon(one)
    one.command(start("reflection", players=THREE[:2]))
    one.page.locator("section", has_text="Simulated table").get_by_role("button", name="Owl").tap()
    expect(one.page.locator(".news")).to_contain_text(re.compile(r"Fox.*\d"))  # the simulated player has placed first
    sides = one.page.locator("section", has_text="which half")
    assert sides.count() == 0
    one.page.get_by_role("button", name="Token on").first.tap()
    with one.page.expect_request("**/commands") as sent:
        sides.locator(".side").first.tap()
    assert sent.value.post_data_json["player"] == 1


def test_hidden_seals_stay_hidden_at_a_reload(table, phone):
    one = phone(table)
    one.command(start("mirror", **FACING), {"do": "sit", "player": 0})
    one.page.get_by_label("Show my seals and notes").uncheck()
    one.page.reload()
    assert not one.page.get_by_label("Show my seals and notes").is_checked()
