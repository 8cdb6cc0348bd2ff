"""Plays from elsewhere."""

from __future__ import annotations

from flask import Blueprint

from kibitz.referee.imports.importer import MAX_IMPORT_BYTES, import_plays
from kibitz.rules.message import Json
from kibitz.web.guards import body, limit_body, require_owner
from kibitz.web.history import refiled
from kibitz.web.services import services

routes = Blueprint("imports", __name__)


@routes.post("/import")
def import_file() -> Json:
    require_owner()
    limit_body(MAX_IMPORT_BYTES)
    with services().heavy.turn():
        report = import_plays(services().store.book, body(MAX_IMPORT_BYTES))
    return refiled() | report.as_json()
