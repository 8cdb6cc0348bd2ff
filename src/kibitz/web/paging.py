"""Lists of matches, a page at a time."""

from __future__ import annotations

from collections.abc import Callable

from flask import request

from kibitz.inputs import validated
from kibitz.referee.view import summary
from kibitz.rules.message import Json
from kibitz.scorebook.book import NEWEST
from kibitz.scorebook.records import Record

PAGE = 20  # matches


def page_of(key: str, numbered: Callable[[int, int], list[tuple[int, Record]]]) -> Json:
    """The summaries from the request's `before` on. `numbered` takes that number and a limit."""
    before = max(-NEWEST, min(NEWEST, validated(int, request.args.get("before", NEWEST))))
    found = numbered(before, PAGE + 1)
    return {key: [summary(record) for _, record in found[:PAGE]], "next": found[PAGE - 1][0] if found[PAGE:] else None}
