"""Past matches and people, their exports, and backups."""

from __future__ import annotations

import json
import logging
import shutil
import tempfile
from collections.abc import Generator, Iterator
from datetime import date
from itertools import chain

from flask import Blueprint, Response, request

from kibitz.inputs import Model, Name, validated, writing
from kibitz.referee.events import Refiled
from kibitz.referee.games.registry import game_named
from kibitz.referee.view import match_view, may_see_photos, recording_view, summary
from kibitz.rules.message import Json, Refusal
from kibitz.scorebook.backup import MAX_BACKUP_BYTES, restore_backup, stream_backup
from kibitz.scorebook.exports import bg_stats_link, csv_lines
from kibitz.scorebook.plays import title_id
from kibitz.scorebook.records import Id, Record
from kibitz.scorebook.statistics import person_page
from kibitz.web.guards import json_body, limit_body, require_admitted, require_owner, require_pictures, viewer
from kibitz.web.paging import page_of
from kibitz.web.replies import download
from kibitz.web.services import services
from kibitz.web.statistics import declared_figures

routes = Blueprint("history", __name__)

log = logging.getLogger(__name__)


class _Naming(Model):
    name: Name


class _Merging(Model):
    into: Id


@routes.get("/matches")
def matches() -> Json:
    return page_of("matches", services().store.book.history)


@routes.get("/matches/<match>")
def one_match(match: str) -> Json:
    seen = match_view(services().store.book.match(match), services().loop.snapshot, viewer())
    return seen | {"bg_stats": bg_stats_link(seen), "title_id": title_id(seen["game"], seen["options"])}


@routes.delete("/matches/<match>")
def delete_match(match: str) -> Json:
    require_owner()
    parts = services()
    if (current := parts.loop.snapshot.record) and current.id == match and not current.standing.over:
        raise Refusal("match_running")
    parts.store.book.delete(match)
    try:
        parts.store.photo_store.drop(match)
    except OSError as error:
        log.warning("The photos of the deleted match %s stay until they are the oldest: %s", match, error)
    return refiled()


@routes.get("/matches/<match>/photos/<int:seq>.jpg")
def photo(match: str, seq: int) -> Response:
    asking, store = require_admitted(), services().store
    record = store.book.match(match)
    if not may_see_photos(record, services().loop.snapshot, asking):
        raise Refusal("secret_until_end")
    # The name is made here and not taken from the entry, which may come from a backup and name another match's.
    if (data := store.photo_store.photo(f"{record.id}-{seq}.jpg")) is None:
        raise Refusal("no_such_picture")
    return Response(data, mimetype="image/jpeg")


@routes.get("/matches/<match>/sheet.csv")
def match_csv(match: str) -> Response:
    record = services().store.book.match(match)
    return download(csv_lines([summary(record)]), f"kibitz-{record.id}.csv", "text/csv")


@routes.get("/matches/<match>/recording.json")
def recording(match: str) -> Response:
    record = services().store.book.match(match)
    return download(json.dumps(recording_view(record)).encode(), f"kibitz-{record.id}.json", "application/json")


@routes.get("/export.csv")
def all_csv() -> Response:
    return download(csv_lines(map(summary, services().store.book.headings())), "kibitz.csv", "text/csv")


@routes.get("/export.json")
def all_json() -> Response:
    records = services().store.book.headings()

    def lines() -> Iterator[str]:
        yield '{"version": 1, "matches": [\n'
        for index, record in enumerate(records):
            yield "," * bool(index) + json.dumps(summary(record) | {"sheet": record.standing.sheet}) + "\n"
        yield "]}\n"

    return download(lines(), "kibitz.json", "application/json")


@routes.get("/people")
def people() -> Json:
    return {"people": [person.model_dump() for person in services().store.book.people()]}


@routes.get("/people/<person>")
def one_person(person: str) -> Json:
    book = services().store.book
    found = book.person(person)
    return found.model_dump() | book.read(lambda db: person_page(db, found.id, declared_figures()))


@routes.patch("/people/<person>")
def rename_person(person: str) -> Json:
    require_admitted()
    services().store.book.rename(person, validated(_Naming, json_body()).name)
    return refiled() | one_person(person)


@routes.post("/people/<person>/merge")
def merge_person(person: str) -> Json:
    require_owner()
    services().store.book.merge(person, validated(_Merging, json_body()).into)
    return refiled() | one_person(person)


@routes.delete("/people/<person>")
def forget_person(person: str) -> Json:
    require_owner()
    services().store.book.forget(person)
    return refiled()


@routes.get("/backup.zip")
def backup() -> Response:
    require_pictures()
    parts = services()

    def pieces() -> Generator[bytes]:
        with parts.heavy.turn():
            for piece in stream_backup(parts.store):
                if parts.loop.snapshot.secret:  # such a game has begun meanwhile; the download breaks off
                    raise Refusal("secret_until_end")
                yield piece

    first = next(rest := pieces())  # here, where a refusal can still be the answer
    response = download(chain([first], rest), f"kibitz-{date.today()}.zip", "application/zip")
    response.call_on_close(rest.close)
    return response


@routes.post("/restore")
def restore() -> Json:
    require_owner()
    limit_body(MAX_BACKUP_BYTES)
    parts = services()
    with parts.heavy.turn(), writing(), tempfile.TemporaryFile(dir=parts.store.folder) as file:
        shutil.copyfileobj(request.stream, file)
        file.flush()
        added = restore_backup(parts.store, file, _require_playable, parts.library.add_file)
    return refiled() | added


def refiled() -> Json:
    """Tells the referee, and through it every page, that the store has changed. That stands in any case."""
    try:
        services().loop.submit(Refiled())
    except Refusal as refusal:
        log.warning("The table has not followed a change of the store: %s", refusal)
    return {}


def _require_playable(record: Record) -> None:
    game = game_named(record.setup.game)
    game.options(record.setup.options, None)
    game.require_players(len(record.setup.players))
