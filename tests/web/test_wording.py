"""The whole catalogue, and what bad input brings out of it, as a player would read it."""

import ast
import errno
import re
from typing import Annotated, Literal

import pytest
from pydantic import Field

from kibitz.device.settings import parse_settings
from kibitz.inputs import Model, Name, os_cause, parse_json, validated
from kibitz.referee.texts.words import LANGUAGES, PLACEHOLDER, catalogue, in_the_plural, words
from kibitz.rules.message import Message, Refusal, say
from tests.test_catalogue import MAKERS, NODES, placeholders

# Frequent in English sentences, and no German words.
ENGLISH = re.compile(
    r"(?i)\b(the|is|are|of|and|not|should|must|be|has|have|with|this|that|it|at|to|for|from|or|you|your|no|one"
    r"|value|input|line|file|missing|error|card|cards|round|player|match|level)\b"
)
NOT_PROSE = re.compile(r"`[^`]*`|\{\w+(:word)?\}|sudo .*|--\w+|\(NO\)|\w+\.\w+")
LIBRARIES = re.compile(r"Expecting|Input should|Tuple|String should|Errno|after validation|No such file|Not Found")
# Values that count things and can be 1. Limits, such as `most`, and sizes in pixels never are.
COUNTS = {
    "count",
    "seconds",
    "found",
    "fresh",
    "fronts",
    "limit",
    "rounds",
    "cards",
    "wins",
    "points",
    "plays",
    "matches",
}
PANEL = {"en": r"(?i)\b(buttons?|panel|press\w*)\b", "de": r"(?i)\b(kn[oö]pfe?|pult|drück\w*|gedrückt)\b"}
# Said only in answer to a press or a knock, of the panel's own hardware, or on paper that lies beside it.
NEEDS_PANEL = re.compile(
    r"(doctor|panel|guide)_\w+|page_(knocking\w*|button\w*|use_panel|panel\w*)|button_\w+|cannot_shut_down"
    r"|confirm_leave|oldest_joins_first"
    r"|phone_admitted|pin_was_removed|question_is_new|seat_not_playing"
)


def english_in(german):
    return [found[0] for found in ENGLISH.finditer(NOT_PROSE.sub("", german))]


def test_no_english_stands_inside_german():
    found = {code: english_in(in_the_plural(texts["de"])) for code, texts in catalogue().items()}
    assert {code: english for code, english in found.items() if english} == {}


def test_a_cause_that_is_shown_is_always_a_message():
    def is_message(node):
        called = getattr(node, "func", None)
        return getattr(called, "attr", None) == "as_json" or getattr(called, "id", "") in ("os_cause", "syntax_cause")

    checked = 0
    for path, node in NODES:
        if getattr(getattr(node, "func", None), "id", "") in MAKERS and isinstance(node.args[0], ast.Constant):
            cause = next((keyword.value for keyword in node.keywords if keyword.arg == "cause"), None)
            if cause and "cause" in placeholders(catalogue()[node.args[0].value]["en"]):
                checked += 1
                assert is_message(cause), f"{path}:{node.lineno}"
    assert checked > 30


def test_a_count_before_a_plural_has_its_singular():
    for code, texts in catalogue().items():
        counted = re.findall(r"\{(\w+)\} (?:more )?[a-z]+s\b", texts["en"])
        assert COUNTS.isdisjoint(counted) and "(s)" not in texts["en"], code


@pytest.mark.parametrize(
    ("message", "english", "german"),
    [
        (say("leaves_differing", count=1), "One leaf differs.", "Ein Blatt weicht ab."),
        (say("leaves_differing", count=3), "3 leaves differ.", "3 Blätter weichen ab."),
        (say("doctor_faults", count=0), "0 faults.", "0 Fehler."),
        (say("reflection_place", players=["#{players}"]), "token on a number: #{players}.", "Setz deinen Stein"),
        (say("reflection_place", players=["A", "B"]), "tokens on numbers: A, B.", "Setzt euren Stein"),
    ],
)
def test_plurals(message, english, german):
    assert english in words(message) and german in words(message, "de")


def test_programs_that_know_no_plurals_get_texts_that_they_can_fill(phone):
    plain, whole = (phone.ok("GET", f"/messages?language=de{more}") for more in ("", "&plurals=true"))
    assert plain["leaves_differing"] == "{count} Blätter weichen ab." and "|" in whole["leaves_differing"]
    assert not any(found["many"] for text in plain.values() for found in PLACEHOLDER.finditer(text))


@pytest.mark.parametrize("language", LANGUAGES)
def test_without_a_panel_no_text_talks_of_buttons(language):
    texts = catalogue()
    shown = {code: texts.get(f"{code}_without_panel", texts[code])[language] for code in texts}
    talking = [code for code, text in shown.items() if re.search(PANEL[language], NOT_PROSE.sub("", text))]
    assert [code for code in talking if not NEEDS_PANEL.fullmatch(code)] == []


def test_a_twin_needs_no_other_values():
    for code, texts in catalogue().items():
        if twin := re.fullmatch(r"(\w+)_without_(panel|spot)", code):
            assert placeholders(texts["en"]) <= placeholders(catalogue()[twin[1]]["en"])


def test_the_spot_is_named_only_where_a_camera_reads_it(phone):
    phone.start("mirror", camera=False)
    for origin, target in (("a1", "a2"), ("a4", "a3"), ("a2", "a3")):
        phone.do("move", **{"from": origin, "to": target})
    view = phone.do("guess", seal="red")
    waiting = Message(**view["waiting"])
    assert view["lacks"] == ["spot"] and "spot" in words(waiting)
    assert words(waiting, lacks=view["lacks"]) == "Bo, show the seal, and enter its colour."
    assert "spot" not in catalogue()["page_rules_mirror"]["en"]


def test_german_undo_and_cancel_cannot_be_taken_for_back_and_abandon():
    undo, back, cancel, abandon = (words(say(f"page_{one}"), "de") for one in ("undo", "back", "cancel", "abandon"))
    assert undo == "Rückgängig" != back and cancel.lower() not in abandon.lower()


class Sample(Model):
    players: Annotated[tuple[Name, ...], Field(min_length=1, max_length=8)] = ("A",)
    rounds: Annotated[int, Field(ge=1, le=9)] = 1
    share: Annotated[float, Field(gt=0, lt=1)] = 0.5
    side: Literal["left", "right"] = "left"
    pin: Annotated[str, Field(pattern="^[0-9]+$")] = "1"
    on: bool = False
    seals: dict[Literal["red"], int] = Field(default={})


def refused(work, *arguments):
    with pytest.raises(Refusal) as caught:
        work(*arguments)
    return caught.value.message


@pytest.mark.parametrize(
    ("given", "english", "german"),
    [
        ({"players": ["A"] * 9}, "players: can have at most 8 entries", "höchstens 8 Einträge"),
        ({"players": []}, "needs at least one entry", "mindestens einen Eintrag"),
        ({"players": "A"}, "should be a list", "muss eine Liste sein"),
        ({"players": ["x" * 41]}, "players.0: can have at most 40 characters", "höchstens 40 Zeichen"),
        ({"players": [" "]}, "needs at least one character", "mindestens ein Zeichen"),
        ({"players": ["a\0"]}, "cannot hold control characters", "keine Steuerzeichen"),
        ({"players": [7]}, "should be text", "muss ein Text sein"),
        ({"rounds": 0}, "rounds: should be at least 1", "mindestens 1 sein"),
        ({"rounds": 10}, "should be at most 9", "höchstens 9 sein"),
        ({"rounds": 1.5}, "should be a whole number", "ganze Zahl"),
        ({"share": 0}, "should be more than 0", "größer als 0"),
        ({"share": "half"}, "should be a number", "eine Zahl"),
        ({"side": "up"}, "should be one of left, right", "eines hiervon sein: left, right"),
        ({"pin": "x"}, "pin: is not valid", "ist ungültig"),
        ({"on": "maybe"}, "`true` or `false`", "`true` oder `false`"),
        ({"seals": {"pink": 1}}, "seals.pink: should be one of red", "eines hiervon"),
        ([], "the content: should be an object", "der Inhalt muss ein Objekt"),
    ],
)
def test_a_bad_value_is_told_in_our_own_words(given, english, german):
    message = refused(validated, Sample, given)
    assert message.code == "bad_value" and english in words(message) and german in words(message, "de")


@pytest.mark.parametrize(
    ("parse", "data", "english"),
    [
        (parse_json, b" ", "it is empty"),
        (parse_json, b"<html>", "line 1, at character 1"),
        (parse_json, b'{"a": 1,\n }', "line "),
        (parse_json, b"[" * 100_000, "nested too deeply"),
        (parse_json, b"1" * 5000, "too long"),
        (parse_settings, b"\nlanguage = de\n#", "line 2, at character 12"),
    ],
    ids=range(6),
)
def test_broken_syntax_is_told_in_our_own_words(parse, data, english):
    message = refused(parse, data)
    assert english in words(message) and not LIBRARIES.search(words(message))
    assert english_in(words(message, "de")) == []


def test_every_error_of_the_system_is_told_in_our_own_words():
    for error in [*(OSError(number, "Its own words") for number in errno.errorcode), OSError(), ValueError("null")]:
        message = say("file_unreadable", cause=os_cause(error))
        assert "own words" not in words(message) and english_in(words(message, "de")) == []


@pytest.mark.parametrize("body", [b"", b"<html>", b"PK\3\4", b"[]", b'{"do": "start", "game": 7, "photo": 7}'])
def test_no_route_answers_bad_input_in_a_librarys_words(phone, body):
    paths = ("/commands", "/restore", "/editions", "/editions/import", "/teaching/proposal", "/nowhere", "/view")
    for path in paths:
        answer = phone.post(path, data=body)
        message = Message(answer.json["error"]["code"], answer.json["error"]["values"])
        assert not LIBRARIES.search(answer.text) and english_in(words(message, "de")) == [], path
