"""The message catalogue against the Python and the JavaScript that use it."""

import ast
import re
from pathlib import Path

from kibitz.referee.texts.words import LANGUAGES, PLACEHOLDER, catalogue, in_the_plural, seat_values, words
from kibitz.rules.message import say

SOURCE = Path(__file__).parents[1] / "src/kibitz"
NODES = [(path, node) for path in SOURCE.rglob("*.py") for node in ast.walk(ast.parse(path.read_bytes()))]
SCRIPT = "\n".join(path.read_text(encoding="utf-8") for end in ("js", "html") for path in SOURCE.rglob(f"*.{end}"))
MAKERS = ("say", "Refusal", "Invalid")


def placeholders(text):
    return {found["name"] for found in PLACEHOLDER.finditer(text)}


def spelt_out(node):
    if isinstance(node, ast.IfExp):
        return spelt_out(node.body) + spelt_out(node.orelse)
    return [node.value] if isinstance(node, ast.Constant) else []


def test_every_text_is_in_both_languages_with_the_same_placeholders():
    for code, texts in catalogue().items():
        assert tuple(texts) == LANGUAGES and all(texts.values()), code
        english, german = ({one[:2] for one in PLACEHOLDER.findall(in_the_plural(text))} for text in texts.values())
        assert english - {("what", "")} <= german <= english, code  # `what` may be a file's key, which is English
        assert not re.search("[{}]", PLACEHOLDER.sub("", "".join(texts.values()))), code


def test_every_message_made_in_python_has_a_text_and_gives_its_values():
    calls = [(path, node) for path, node in NODES if getattr(getattr(node, "func", None), "id", "") in MAKERS]
    assert len(calls) > 100
    for path, call in calls:
        given = {keyword.arg for keyword in call.keywords}
        for code in spelt_out(call.args[0]):
            assert code in catalogue(), f"{path}:{call.lineno}"
            assert None in given or placeholders(catalogue()[code]["en"]) <= given, f"{path}:{call.lineno}"


def test_every_code_that_the_page_names_has_a_text():
    named = {*re.findall(r'\bt\("(\w+)"', SCRIPT), *re.findall(r'"(page_\w+)"', SCRIPT)}
    assert len(named) > 10 and named - catalogue().keys() == set()


def test_no_text_is_unused():
    """A code counts as used where it is spelt out, or fits one that is put together, such as f"kit_{game}"."""
    spelt = {node.value for _, node in NODES if isinstance(node, ast.Constant)} | set(re.findall(r'"(\w+)"', SCRIPT))
    templates = [
        "".join(part.value if isinstance(part, ast.Constant) else "*" for part in node.values)
        for _, node in NODES
        if isinstance(node, ast.JoinedStr)
    ]
    templates += [re.sub(r"\$\{.*?\}", "*", one) for one in re.findall(r"`((?:\w|\$\{[^{}`]*\})+)`", SCRIPT)]
    patterns = [
        one.replace("*", r"\w+") for one in templates if re.fullmatch(r"[\w*]*[a-z]{3}[\w*]*", one) and "_" in one
    ]
    codes = {re.sub("_without_(panel|spot)$", "", code) for code in catalogue()}
    assert [code for code in codes if code not in spelt and not re.fullmatch("|".join(patterns), code)] == []


def test_values_are_put_into_words_and_never_read_as_placeholders():
    inner = say("player_count", game="pad", least=1, most=8).as_json()
    assert words(say("about_file", file="{cause}", cause=inner)) == "{cause}: Score pad takes 1 to 8 players."
    assert words(say("win_shared", players=["A", say("player_number", number=2).as_json()]), "de").endswith(
        "A, Spieler 2!"
    )


def test_the_wizard_knows_the_step_only_of_refusals_that_there_are():
    script = (SOURCE / "web/static/js/teach/refusals.js").read_text(encoding="utf-8")
    listed = set(re.findall(r'"((?:reflection|leaves|mirror)_\w+)"', script))
    raised = {node.value for _, node in NODES if isinstance(node, ast.Constant)}
    assert len(listed) > 10 and listed - raised == set()


def test_a_value_that_is_given_as_a_player_is_declared_as_a_seat():
    """Or else people would be told a number for a name."""
    for path, node in NODES:
        if getattr(getattr(node, "func", None), "id", "") in MAKERS:
            given = {keyword.arg for keyword in node.keywords} & {"player", "players"}
            for code in spelt_out(node.args[0]):
                assert given <= seat_values()[code], f"{path}:{node.lineno}"
