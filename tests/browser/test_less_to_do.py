"""The shared set-up form, Reflection by hand, the courtiers' names, and what can be printed."""

import json
import re
import shutil
import subprocess

import cv2
import pytest
from playwright.sync_api import expect

from kibitz.rules.reflection.card import SIDES
from kibitz.simulator.table import practice_table, taught
from kibitz.vision.photo import decode_photo
from tests.browser.phone import FETCH

SMALL = {"viewport": {"width": 360, "height": 640}}
GERMAN = SMALL | {"locale": "de-DE"}
NAMES = ("Großmutter", "Maximilian", "Zoë", "Bo")
FACES = 8
BELOW_THE_TABS = """() => [...document.querySelectorAll(".stage button, dialog button")]
  .filter((one) => !document.querySelector("dialog") || one.closest("dialog"))
  .filter((one) => {
    const limit = one.closest("dialog") ? innerHeight : document.querySelector("nav").getBoundingClientRect().top;
    const { bottom, right } = one.getBoundingClientRect();
    return bottom + scrollY > limit + 1 || right > innerWidth;
  }).map((one) => one.ariaLabel ?? one.textContent)"""


def fits(phone, name):
    phone.inspect(name)
    assert phone.page.evaluate(BELOW_THE_TABS) == []


def start(phone, game, names=NAMES[:2], **more):
    phone.command({"do": "start", "game": game, "players": [{"name": name} for name in names], **more})


def test_two_phones_fill_in_one_form_and_the_oldest_starts(table, phone):
    one, other = phone(table, **SMALL), phone(table)
    one.tap("Reflection")
    other.shows("The oldest player starts")
    one.page.get_by_label("Player 1", exact=True).press_sequentially("Annabelle")
    other.fill("Player 2", "Opa")
    other.tap("Fewer: Rounds", "Add a player")
    expect(other.page.get_by_label("Player 1", exact=True)).to_have_value("Annabelle")
    expect(one.page.get_by_label("Player 3", exact=True)).to_be_visible()
    one.tap("Opa starts")
    expect(other.page.get_by_label("Player 3", exact=True)).to_have_value("Annabelle")
    one.inspect("shared-form")
    assert not re.search("(?i)button|panel", one.page.locator("main").inner_text())
    other.tap("Start")
    one.says("Opa turns the card")
    one.shows("Goal: most points in 9 rounds")
    assert [player["name"] for player in one.view()["match"]["players"]] == ["Opa", None, "Annabelle"]


def test_without_a_panel_nothing_sends_a_player_to_it_and_an_overrule_moves_the_card(table, phone):
    host, guest = phone(table), phone(table, admitted=False)
    guest.shows("scan the QR code on the table")
    start(host, "leaves")
    guest.says('then tap "Stop!"')
    host.tap("Rules")
    host.shows("The tap decides")
    for one in (host, guest):
        assert not re.search("(?i)button|panel|Let me in", one.page.locator("#app").inner_text())
    host.command({"do": "stop", "player": 0}, {"do": "judge", "correct": True}, {"do": "overrule"})
    expect(guest.page.locator(".waiting")).to_contain_text("Großmutter hands the card of round 1 to Maximilian.")


def test_counts_outlast_a_tap_on_a_name(table, phone):
    one = phone(table, **GERMAN)
    start(one, "reflection", NAMES)
    one.shows("Karte fotografieren")  # the fullest screen
    one.tap("rot: 5", "Mehr: rot", "blau: 2", "Geschnitten: 0", "gelb, geschnitten: 1", "Zoë")
    expect(one.button("Für Zoë eintragen")).to_contain_text("= 7")
    one.shows("Schachtel: Übungsset")
    fits(one, "counting")
    one.tap("Für Zoë eintragen")
    one.has_totals(0, 0, 7, 0)
    expect(one.button("Für Großmutter eintragen")).to_contain_text("= 0")
    one.tap("Rückgängig")
    one.shows("Zurückgenommen: „Zoë bekommt 7.“")


def test_with_a_learnt_deck_a_turn_takes_two_taps(table, phone):
    one = phone(table, **GERMAN)
    box = practice_table("reflection").with_deck(FACES)
    one.page.locator(".games").wait_for()
    assert "error" not in one.page.evaluate(FETCH, ["editions/import", json.loads(taught(box.all_lessons()).encoded())])
    start(one, "reflection", NAMES)
    one.shows("Welche Karte")
    fits(one, "pick-card")
    one.tap("Weitere Karten", "Karte 7")
    one.shows("Auf welcher Zahl")
    fits(one, "pick-number")
    one.tap("Andere Karte", "Karte 8")
    printed = box.design.card(7)
    scores = []
    for axis, side in zip((3, 4, 9, 10), SIDES * 2, strict=True):
        one.tap(str(axis))
        if not scores:
            one.shows("Zu welcher Hälfte")
            fits(one, "pick-half")
        one.tap(f"{'Links' if side == 'left' else 'Rechts'}, von der {axis} aus")
        scores.append(printed.score(axis, side))
        one.has_totals(*scores, *[0] * (len(NAMES) - len(scores)))
    one.tap("Rückgängig", "10")
    one.shows("Zu welcher Hälfte")
    one.tap("Andere Zahl", "Zählen", "Für Bo eintragen", "Karten")
    one.shows("Welche Karte")


def test_a_close_cut_is_put_to_the_table(table, phone):
    one = phone(table, **GERMAN)
    card = {
        "height": 1,
        "axes": [{"number": 1, "start": [0.5, 0.95], "end": [0.5, 0]}],
        "spheres": [{"colour": "green", "centre": [0.474, 0.5], "radius": 0.05}],
    }
    faces = json.dumps({"faces": [{"id": "a", "card": card, "close_calls": [[1, 0]]}]})
    one.page.route("**/faces", lambda route: route.fulfill(body=faces))
    start(one, "reflection")
    one.tap("Karte 1", "1")
    one.shows("eingekreiste Kugel")
    fits(one, "pick-cut")
    one.tap("Ja", "Links, von der 1 aus")
    one.has_totals(1, 0)


def test_a_seat_has_the_colour_of_its_token(table, phone):
    one = phone(table, **SMALL)
    one.tap("Reflection")
    one.page.get_by_label("Token of Player 1").wait_for()  # once the practice kit's edition is there
    editions = one.page.evaluate(FETCH, ["editions", None])["editions"]
    tokens = next(edition["facts"]["tokens"] for edition in editions if edition["game"] == "reflection")
    first, second, *_ = tokens
    one.page.get_by_label("Token of Player 1").select_option(label=second)
    one.inspect("token-colours")
    one.tap("Start")
    for seat, token in enumerate((second, first)):
        colour = "rgb({}, {}, {})".format(*bytes.fromhex(tokens[token][1:]))
        expect(one.page.locator(f".scoreboard .badge.seat-{seat}")).to_have_css("background-color", colour)


def test_a_courtier_keeps_its_name_on_its_namers_phone(table, phone):
    gold, blue = phone(table, **SMALL), phone(table)
    start(gold, "mirror")
    for seat, one in enumerate((gold, blue)):
        one.command({"do": "sit", "player": seat})
    gold.shows("give it its name")
    gold.square("d7").tap()
    gold.fill("Its name", "Balduin")
    fits(gold, "courtier")
    gold.tap("Save")
    gold.closed_dialog()
    gold.square("c7").tap()
    expect(gold.button("Balduin")).to_be_disabled()
    gold.tap("A", "Save")
    gold.command({"do": "move", "from": "d1", "to": "e2"})
    blue.command({"do": "move", "from": "d7", "to": "e5"})
    expect(gold.square("e5")).to_have_accessible_name("e5: blue knight, Balduin")
    expect(gold.page.locator(".note")).to_have_text(["A (c7)", "Balduin (e5)"])
    gold.inspect("courtiers")
    expect(blue.square("e5")).to_have_accessible_name("e5: blue knight")
    assert "Balduin" not in json.dumps(blue.view())


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="needs poppler's pdftoppm")
def test_the_qr_code_and_the_panels_cards_are_printed_from_the_page(table_with_panel, phone, tmp_path):
    owner = phone(table_with_panel, color_scheme="dark")
    owner.tap("Settings")
    assert owner.download("Cards and labels for the panel").read_bytes().startswith(b"%PDF")
    owner.tap("Print the QR code")
    owner.button("Print").wait_for()
    owner.inspect("printed-code")
    paper = owner.page.pdf(path=tmp_path / "code.pdf", format="A4")
    assert "Settings" not in subprocess.check_output(["pdftotext", "-", "-"], input=paper).decode()
    picture = decode_photo(subprocess.check_output(["pdftoppm", "-r", "60", "-png", "-"], input=paper))
    assert cv2.QRCodeDetector().detectAndDecode(picture)[0] == table_with_panel.address + table_with_panel.invite
