"""The message catalogue: every code in English and German, from the files in catalogue/."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Collection, Mapping
from functools import cache
from importlib import resources
from typing import Any, Literal

from kibitz.rules.message import Message

Language = Literal["en", "de"]
LANGUAGES: tuple[Language, ...] = ("en", "de")

# {player} is shown as it is. {seal:word} is looked up as word_<value>, and shown as it is where that is missing.
# {count|one card|# cards} is the first form for 1, -1 or a list of one, and else the second, with the number for #.
PLACEHOLDER = re.compile(r"\{(?P<name>\w+)(?:(?P<word>:word)|\|(?P<one>[^{}|]*)\|(?P<many>[^{}|]*))?\}")

# {player:seat} is a seat or a list of seats, which `named` turns into names. Beyond this file it reads {player}.
SEAT = re.compile(r"\{(\w+):seat\}")

# Where a table lacks one of these, the text of CODE_without_THING is used for CODE, if there is one.
Equipment = Literal["panel", "spot"]

Texts = Mapping[str, Mapping[str, str]]  # by code, then by language


@cache
def _as_written() -> dict[str, Mapping[str, str]]:
    merged: dict[str, Mapping[str, str]] = {}
    for file in (resources.files(__package__) / "catalogue").iterdir():
        part = tomllib.loads(file.read_text(encoding="utf-8"))
        if doubled := part.keys() & merged.keys():
            raise ValueError(f"{file.name} repeats the codes {sorted(doubled)}")
        merged |= part
    return merged


@cache
def catalogue() -> dict[str, dict[str, str]]:
    return {
        code: {language: SEAT.sub(r"{\1}", text) for language, text in texts.items()}
        for code, texts in _as_written().items()
    }


@cache
def seat_values() -> dict[str, frozenset[str]]:
    """By code, the names of the values that are seats."""
    return {code: frozenset(SEAT.findall(texts["en"])) for code, texts in _as_written().items()}


def add_texts(texts: Texts) -> None:
    """For a game that has no file in catalogue/."""
    if doubled := texts.keys() & _as_written().keys():
        raise ValueError(f"The codes {sorted(doubled)} are taken")
    _as_written().update(texts)
    catalogue.cache_clear()
    seat_values.cache_clear()


def words(message: Message, language: Language = "en", lacks: Collection[Equipment] = ()) -> str:
    texts = catalogue()

    def spell(value: Any, translate: bool) -> str:
        if isinstance(value, dict):
            return words(Message(value["code"], value["values"]), language, lacks)
        if isinstance(value, list | tuple):
            return ", ".join(spell(one, translate) for one in value)
        return texts.get(f"word_{value}", {}).get(language, str(value)) if translate else str(value)

    def filled(found: re.Match[str]) -> str:
        value = message.values[found["name"]]
        if found["one"] is None:
            return spell(value, bool(found["word"]))
        count = len(value) if isinstance(value, list | tuple) else value
        return str(found["one" if count in (1, -1) else "many"]).replace("#", str(count))

    twins = (f"{message.code}_without_{thing}" for thing in lacks)
    code = next((twin for twin in twins if twin in texts), message.code)
    return PLACEHOLDER.sub(filled, texts[code][language])


def in_the_plural(text: str) -> str:
    """The text with plain placeholders only."""

    def plain(found: re.Match[str]) -> str:
        return found[0] if found["many"] is None else found["many"].replace("#", f"{{{found['name']}}}")

    return PLACEHOLDER.sub(plain, text)
