"""What the players must do now is on the screen, with no scrolling, and no number is cut."""

import ast
import inspect
import json
import re
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path

import pytest
from playwright.sync_api import expect

import kibitz.referee
from kibitz.referee.texts.prompt import Prompt
from kibitz.referee.texts.words import catalogue
from kibitz.simulator.reflection.design import practice
from tests.browser.on_screen import faults_on_screen
from tests.browser.showing import Showing
from tests.browser.situations import SCENES

TELEVISION = {"is_mobile": False, "has_touch": False}
SCREENS = {
    "390": {"viewport": {"width": 390, "height": 720}},
    "360": {"viewport": {"width": 360, "height": 640}, "locale": "de-DE"},
    "1920": {"viewport": {"width": 1920, "height": 1080}, **TELEVISION},
    "1280": {"viewport": {"width": 1280, "height": 720}, "locale": "de-DE", "color_scheme": "dark", **TELEVISION},
}
PHONES = ("390", "360")
REFEREE = Path(kibitz.referee.__file__).parent


@pytest.fixture(scope="module")
def played(practice_edition):
    """The situations by name, and for each prompt's code the lines of the referee that made it."""
    lines, make = defaultdict(set), Prompt.__init__

    def noting(prompt, *given, **named):
        make(prompt, *given, **named)
        frame = inspect.currentframe()
        while frame := frame.f_back:
            lines[prompt.message.code].add((frame.f_code.co_filename, frame.f_lineno))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Prompt, "__init__", noting)
        situations = [one for scene, game in SCENES.items() for one in scene(practice_edition(game))]
    by_name = {one.name: one for one in situations}
    assert len(by_name) == len(situations)
    return by_name, lines


def without_a_case(situations, lines):
    """The lines of the referee that make a prompt, and the questions that it names, which no situation shows."""
    reached = set().union(*(lines[one.snapshot.waiting.code] for one in situations))
    shown = set(re.findall(r'"code": "(\w+)"', json.dumps([one.snapshot.waiting.as_json() for one in situations])))
    questions = {code for code, texts in catalogue().items() if "?" in texts["en"]}
    missing = []
    for path in sorted(REFEREE.rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            called = ast.unparse(node.func) if isinstance(node, ast.Call) else None
            if called in ("Prompt", "yes_or_no", "table.confirm") and (str(path), node.lineno) not in reached:
                missing.append(f"{path.relative_to(REFEREE)}:{node.lineno}")
            if isinstance(node, ast.Constant) and node.value in questions - shown:
                missing.append(node.value)
    return missing


def test_every_prompt_and_question_has_a_case(played):
    situations, lines = played
    assert without_a_case(situations.values(), lines) == [], "add them to situations.py"

    def without(code):
        return without_a_case([one for one in situations.values() if one.snapshot.waiting.code != code], lines)

    assert without("leaves_one_leaf") == ["leaves_one_leaf"]
    assert [place.partition(":")[0] for place in without("mirror_no_board")] == ["games/mirror/watch.py"]


def open_screen(phone, table, name, **options):
    return Showing(phone(table, **SCREENS[name], **options), "#/table" if name in PHONES else "#/tv")


def faults(screen):
    """Between matches only the prompt has to be in sight: the games and the start form are lists."""
    scopes = (".television", ".stage", "main :has(> h1)")
    return faults_on_screen(screen.page, next(one for one in scopes if screen.page.locator(one).count()))


@pytest.mark.parametrize("size", SCREENS)
def test_the_prompt_and_its_controls_are_within_the_screen(played, table, phone, size):
    screen, found = open_screen(phone, table, size), []
    for name, situation in played[0].items():
        if situation.demo and size not in PHONES:
            continue
        screen.show(situation)
        screen.phone.photograph(f"{size}-{name}")
        found += [f"{name}: {fault}" for fault in faults(screen)]
        shown = {selector: screen.page.locator(selector).count() for selector in expected(situation, size)}
        assert shown == expected(situation, size), name
    assert not found, "\n".join(found)


def expected(situation, size):
    """How many of each must be there, since what is left out cannot stick out."""
    snapshot, is_phone = situation.snapshot, size in PHONES
    record, question, code = snapshot.record, snapshot.question, snapshot.waiting.code
    game = record.setup.game if record and not snapshot.chosen else None
    running = game and not record.standing.over
    wanted = {}
    if question and is_phone and "onlooker" not in situation.name:
        wanted[".answers button"] = 0 if code == "card_in_doubt" else len(question.choices)
    if question and question.picture:
        wanted['img[src*="question.jpg"]'] = 1
    if code in ("card_in_doubt", "card_needs_fixing") and is_phone:
        wanted[".stage .card-editor"] = 1
    if code == "reflection_side" and is_phone:
        wanted[".stage .side .reflection"] = 2
    if code in ("mirror_guess", "mirror_show") and is_phone:
        wanted[".stage .seal-choices button"] = 3
    if code == "reflection_place" and situation.demo:
        wanted['.stage img[src*="camera.jpg"]'] = 1
    if game == "mirror" and running:
        wanted[".stage .square"] = 48
    if game == "leaves" and running and is_phone and not situation.demo:
        wanted[".stage .stop"] = 4
    if situation.name.endswith(("leaves_build-wrong", "leaves_turn-right")):
        wanted['.stage img[src*="/photos/"]'] = 1
    if game == "leaves" and code == "leaves_build" and snapshot.live and not is_phone:
        wanted[".pattern img"] = 16
    if game == "reflection" and not is_phone:
        wanted["tbody tr"] = len(record.standing.points)
    return wanted


@pytest.mark.parametrize("size", PHONES)
def test_each_step_with_a_learnt_deck_is_within_the_screen(played, table, phone, size):
    screen = open_screen(phone, table, size)
    cards = [asdict(practice().card(number)) for number in range(1, 13)]
    screen.faces = [{"id": str(index), "card": card, "close_calls": [[1, 0]]} for index, card in enumerate(cards)]
    screen.show(played[0]["reflection-hand-reflection_turn_and_count"])
    expect(screen.page.locator(".faces .tile").first).to_be_visible()
    screen.phone.photograph(f"{size}-deck")
    assert faults(screen) == []
    screen.show(played[0]["reflection-hand-reflection_count-picked"])
    for step, control in enumerate((".numbers .chip", ".on-card .primary", ".on-card .side")):
        first = screen.page.locator(control).first
        expect(first).to_be_enabled()  # or else the click would scroll while it waits
        screen.phone.photograph(f"{size}-deck-{step}")
        assert faults(screen) == [], control
        if "side" not in control:
            first.click()


def test_the_check_finds_what_is_out_of_sight_covered_or_cut(played, table, phone):
    screen = open_screen(phone, table, "360")
    screen.show(played[0]["reflection-camera-reflection_side-round-10"])
    assert faults(screen) == []
    for selector, style, fault in (
        (".sides", "margin-top: 300px", "out of sight"),
        (".sides", "margin-left: 300px; width: 330px", "larger than the screen"),
        (".side .room", "width: 30px", "is too small"),
        (".waiting", "position: relative; translate: 0 250px; z-index: 1", "is covered"),
        (".scoreboard .total", "width: 10px; overflow: hidden", "is cut"),
        (".points", "width: 60px", "is cut"),
    ):
        part = screen.page.locator(selector).first
        part.evaluate("(node, style) => { node.style.cssText = style; }", style)
        assert any(fault in one for one in faults(screen)), (selector, style)
        part.evaluate("(node) => { node.style.cssText = ''; }")


def test_the_television_shows_the_current_pattern_and_not_the_last_verdict(played, table, phone):
    screen, situation = open_screen(phone, table, "1920"), played[0]["leaves-camera-leaves_build-next"]
    screen.show(situation)
    shown = screen.page.locator("main img").evaluate_all("(all) => all.map((one) => one.alt)")
    assert shown == [kind for row in situation.snapshot.live["pattern"] for kind in row]
