"""Each game to its end on two phones, with no camera; then a correction and the exports."""

import csv
import json
import re
from urllib.parse import unquote

import pytest
from playwright.sync_api import expect

from kibitz.referee.replay import replay_file

MARKUP, FORMULA = "<b>Zoë", "=1+1"


def set_up(phone, game, names=("Fox", "Owl")):
    phone.tap(game)
    for number, name in enumerate(names, 1):
        phone.fill(f"Player {number}", name)


def rows_of(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def test_reflection(table, phone):
    one, other = phone(table), phone(table, color_scheme="dark")
    one.inspect("home")
    set_up(one, "Reflection", (MARKUP, FORMULA))
    one.tap(*["Fewer: Rounds"] * 8)
    one.inspect("start")
    one.tap("Start")
    other.says(f"{MARKUP} turns the card")

    one.tap("More: red", "More: red", "More: blue", "More: green")
    expect(one.button(f"Score it for {MARKUP}")).to_contain_text("= 4")
    one.inspect("reflection-count")
    one.tap(f"Score it for {MARKUP}")
    other.has_totals(4, 0)
    other.tap("More: yellow", f"Score it for {FORMULA}")
    one.has_totals(4, -2)
    one.tap(FORMULA)
    one.tap("Cut: 0")
    one.tap("More: green, cut", f"Score it for {FORMULA}")
    other.has_totals(4, -1)
    other.tap(f"Score it for {MARKUP}")
    one.says(f"{MARKUP} wins!")
    other.inspect("reflection-end-dark")

    one.tap("Rematch")
    other.says("Round 1")
    other.tap("Scores")
    other.shows("Not finished")
    other.inspect("history")
    other.page.get_by_role("link", name="wins!").tap()
    other.tap(f"−2: correct round 1 for {FORMULA}")
    other.fill("Score", "9")
    other.inspect("correct")
    other.tap("Save")
    other.says(f"{FORMULA} wins!")
    other.has_totals(4, 10)
    other.inspect("match")
    assert other.page.locator("b").count() == 0

    assert [(row["player"], row["points"]) for row in rows_of(other.download("CSV"))] == [
        *[(MARKUP, "4"), (MARKUP, "0")],
        *[(f"'{FORMULA}", "9"), (f"'{FORMULA}", "1")],
    ]
    assert json.loads(other.download("JSON").read_text())["totals"] == [4, 10]
    assert replay_file(other.download("Recording for a bug report"), None)["winners"] == [FORMULA]
    link = other.page.get_by_role("link", name="BG Stats").get_attribute("href")
    assert [player["score"] for player in json.loads(unquote(link.partition("data=")[2]))["players"]] == [4, 10]

    other.tap("Scores", "People", FORMULA)
    expect(other.page.locator(".facts span")).to_have_text(["1 match", "1 win", "Average 10", "Record 10"])


def test_leaves(table, phone):
    one, other = phone(table), phone(table)
    set_up(one, "Bunte Blätter")
    one.tap("Add a player", "Fewer: Cards to win", "Start")
    other.tap("Stop! Owl")
    one.says("Is the layout of Owl right?")
    one.inspect("leaves-question")
    one.tap("No")
    expect(other.button("Stop! Owl")).to_be_disabled()
    other.tap("Overrule")
    one.has_totals(0, 1, 0)
    one.tap("Undo")
    other.shows("No scores yet.")
    expect(other.page.locator(".waiting .context")).to_have_text("Taken back: “The table overrules the verdict.”")
    other.tap("Stop! Fox", "Yes")
    one.has_totals(1, 0, 0)
    one.tap("Stop! Fox", "Yes")
    other.says("Fox wins!")

    other.tap("Step by step", "Player 3")
    other.fill("Name", "Hare")
    other.tap("OK")
    other.closed_dialog()
    other.tap("–: correct round 1 for Hare")
    other.inspect("leaves-correct")
    other.tap("Hare")
    one.has_totals(1, 0, 1)
    one.says("Build it")
    assert {row["player"]: row["total"] for row in rows_of(other.download("CSV"))} == {
        "Fox": "1",
        "Owl": "0",
        "Hare": "1",
    }


def move(phone, origin, target):
    phone.square(origin).tap()
    expect(phone.square(target)).to_have_class(re.compile("reachable"))
    phone.square(target).tap()


def test_mirror(table, phone):
    gold, blue, guest = phone(table), phone(table, color_scheme="dark"), phone(table, admitted=False)
    set_up(gold, "Mirror, Mirror")
    gold.tap("Start", "I am Fox")
    blue.tap("I am Owl")
    gold.tap("More", "Close")
    gold.closed_dialog()

    gold.tap("Set the position")
    for square in gold.page.locator("dialog .square:has(.piece)").evaluate_all("all => all.map(one => one.ariaLabel)"):
        gold.square(square[:2]).tap()
    for brush, squares in {
        "gold knight": ["b2"],
        "gold master": ["a1", "f1"],
        "blue master": ["d6", "a8", "f8"],
    }.items():
        gold.tap(brush)
        for square in squares:
            gold.square(square).tap()
    gold.inspect("mirror-position")
    gold.tap("Save")
    gold.closed_dialog()
    blue.tap("Yes")
    blue.shows("The position was set by hand.")

    blue.tap("Register my seals")
    for colour, square in (("red (0)", "d6"), ("yellow (0)", "a8"), ("blue (0)", "f8")):
        blue.tap(colour)
        blue.square(square).tap()
    blue.inspect("mirror-seals")
    blue.tap("Save")
    blue.closed_dialog()
    gold.square("d6").tap()
    gold.tap("red")
    gold.fill("Note", "<i>shy")
    gold.tap("Save")
    gold.closed_dialog()

    move(gold, "b2", "d3")
    blue.says("Owl to move")
    expect(blue.heading).to_be_in_viewport()
    move(blue, "d6", "e5")
    expect(gold.square("e5")).to_have_accessible_name("e5: blue master, red, <i>shy")
    expect(gold.square("a8")).to_have_accessible_name("a8: blue master")
    expect(blue.square("a8")).to_have_accessible_name("a8: blue master, yellow")
    expect(guest.square("e5")).to_have_accessible_name("e5: blue master")
    gold.square("d3").tap()
    gold.inspect("mirror")
    blue.inspect("mirror-dark")
    gold.square("e5").tap()
    gold.says("name the seal")
    expect(gold.button("red")).to_be_in_viewport()
    gold.inspect("mirror-attack")
    gold.tap("red")
    guest.says("Fox wins!")

    blue.tap("Step by step", "Next step", "Next step")
    blue.shows("Fox: knight b2 to d3.")
    blue.inspect("mirror-review")
    moves = replay_file(blue.download("Recording for a bug report"), None)["moves"]
    assert moves[-1] == {"from": "d3", "to": "e5", "captured": True}
    blue.tap("Correct the last seal", "yellow")
    blue.says("Fox, do you agree?")
    gold.tap("Yes")
    expect(guest.square("e5")).to_have_accessible_name("e5: blue master, yellow")


def test_the_plain_pad_at_the_table(table, phone):
    one, other = phone(table), phone(table)
    players = [{"name": "Fox"}, {"name": "Owl"}]
    one.command({"do": "start", "game": "pad", "players": players, "options": {"highest_wins": False}})
    other.tap("Round 1: Owl")
    other.fill("Score of Owl", "-3")
    one.tap("Round 1: Fox", "7", "Save", "Close")
    one.inspect("pad")
    other.has_totals(7, "–")
    other.tap("Save")  # what was being typed has outlasted the other phone's entry
    one.has_totals(7, -3)
    one.tap("Round 2: Owl", "0", "Close", "Finish the match", "Finish anyway")
    other.says("Owl wins!")
    expect(other.page.locator("tbody td")).to_have_text(["7", "−3", "…", "0"])
    other.tap("7: correct round 1 for Fox", "−", "3", "Save")
    one.says("A shared win: Fox, Owl!")


@pytest.mark.parametrize("scores", [(6, -5, 12), (-1_000_000, 1_000_000, -999_999)])
def test_a_score_is_never_parted_from_its_sign(table, phone, scores):
    one = phone(table)
    one.command({"do": "start", "game": "pad", "players": [{}] * 3})
    one.command(*({"do": "score", "player": seat, "round": 1, "score": score} for seat, score in enumerate(scores)))
    one.has_totals(*scores)
    one.inspect(f"scores{scores[0]}")


def test_resigning_and_abandoning(table, phone):
    one = phone(table)
    one.tap("Bunte Blätter", "Start", "More")
    one.inspect("menu")
    one.page.get_by_role("group", name="Player 1").get_by_role("button", name="Resign").tap()
    one.shows("Does Player 1 leave the match?")
    one.tap("Resign")
    one.says("Player 2 wins!")
    one.tap("Rematch")
    one.says("turns up a pattern")
    one.tap("More", "Abandon the match")
    one.shows("End the match with no winner?")
    one.tap("Abandon the match")
    one.says("The match was abandoned.")


def test_the_start_form_opens_at_its_top_and_a_side_keeps_its_colour(table, phone):
    one, colour = phone(table, viewport={"width": 360, "height": 640}), "(node) => getComputedStyle(node).background"
    one.tap("Bunte Blätter", "Start", "More", "Abandon the match", "Abandon the match")
    one.says("abandoned")
    one.tap("Mirror, Mirror")
    one.shows("Who plays?")
    expect(one.heading).to_be_in_viewport()
    on_the_form = one.page.locator(".badge.seat-0").first.evaluate(colour)
    one.tap("Start")
    assert one.page.locator(".scoreboard .badge.seat-0").evaluate(colour) == on_the_form
