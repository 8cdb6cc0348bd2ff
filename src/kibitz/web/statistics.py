"""What the matches add up to: the search, the pages of titles, and the ladder."""

from __future__ import annotations

import time
from typing import Annotated

from flask import Blueprint, request
from pydantic import Field

from kibitz.inputs import Model, validated
from kibitz.referee.games.registry import GAMES
from kibitz.referee.texts.words import LANGUAGES, words
from kibitz.referee.view import summary
from kibitz.rules.message import Json, say
from kibitz.scorebook import statistics
from kibitz.scorebook.plays import month_of, scores_of, title_id
from kibitz.scorebook.records import Record
from kibitz.scorebook.search import Search, find
from kibitz.web.services import services

routes = Blueprint("statistics", __name__)

PAGE = 20  # plays


class _Month(Model):
    month: Annotated[str, Field(pattern=r"^[0-9]{4}-(0[1-9]|1[0-2])$")] | None = None


@routes.get("/plays")
def plays() -> Json:
    search = validated(Search, {key: value for key, value in request.args.items() if value})
    names = {game: " ".join(words(say("game_name", game=game), language) for language in LANGUAGES) for game in GAMES}
    page = services().store.book.read(lambda db: find(db, search, PAGE, names))
    return {"plays": list(map(_listed, page.records)), "next": page.next}


@routes.get("/titles")
def titles() -> Json:
    return {"titles": services().store.book.read(statistics.titles)}


@routes.get("/titles/<title>")
def one_title(title: str) -> Json:
    return services().store.book.read(lambda db: statistics.title_page(db, title, declared_figures()))


@routes.get("/ladder")
def ladder() -> Json:
    month = validated(_Month, request.args.to_dict()).month or month_of(time.time())
    return {"month": month, "people": services().store.book.read(lambda db: statistics.ladder(db, month))}


def declared_figures() -> statistics.Figures:
    return {name: {figure.name: figure.kind for figure in game.figures} for name, game in GAMES.items()}


def _listed(record: Record) -> Json:
    return summary(record) | {
        "title_id": title_id(record.setup.game, record.setup.options),
        "scores": scores_of(record),
    }
