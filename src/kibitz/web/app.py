"""The app factory."""

from __future__ import annotations

import mimetypes

from flask import Flask, Response, jsonify, request
from werkzeug.exceptions import HTTPException

from kibitz.referee.texts.words import words
from kibitz.rules.message import Message, Refusal, say
from kibitz.web import access, cards, demo, editions, history, imports, pads, photos, play, statistics
from kibitz.web.guards import check_request, finish_response
from kibitz.web.limits import MAX_COMMAND_BYTES
from kibitz.web.services import Services
from kibitz.web.services import services as current_services

API = "/api/v1"
RULES_REFUSED = 409
STATUSES = {
    400: (
        *("bad_value", "not_json", "unknown_command", "no_such_player", "newer_format"),
        *("score_unreadable", "score_ambiguous", "pad_halves_only", "pad_note_too_long"),
        *("not_a_photo", "photo_damaged", "photo_heic_unsupported", "not_an_edition", "not_a_backup"),
        *("import_unknown_file", "import_is_zip", "import_not_csv", "import_column_missing", "import_date_ambiguous"),
    ),
    403: (
        *("not_admitted", "not_your_seat", "invite_unknown", "pin_needed", "pin_wrong"),
        *("foreign_host", "foreign_site", "secret_until_end"),
    ),
    404: (
        "no_such_match",
        "no_such_person",
        "no_such_title",
        "no_such_edition",
        "no_such_card",
        "no_such_picture",
        "not_a_demo",
    ),
    413: ("request_too_large", "file_too_large", "photo_too_large", "too_many_values", "import_too_many"),
    429: ("too_often",),
    500: ("referee_failed", "scorebook_failed", "kit_failed"),
    503: ("server_busy", "referee_busy", "too_many_pages", "no_picture"),
    507: ("disk_full", "file_unwritable"),
}
HTTP_CAUSES = {404: "http_not_found", 405: "http_wrong_method", 413: "http_too_large"}


def create_app(services: Services) -> Flask:
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may call it plain text, which no browser runs
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = MAX_COMMAND_BYTES
    app.json.sort_keys = False  # type: ignore[attr-defined]  # an edition's tokens are in the buttons' order
    app.extensions["kibitz"] = services
    app.before_request(check_request)
    app.after_request(finish_response)
    app.register_error_handler(Refusal, _refused)
    app.register_error_handler(HTTPException, _failed)
    for part in (play, access, history, imports, statistics, editions, cards, photos, pads, demo):
        app.register_blueprint(part.routes, url_prefix=API)
    editions.add_sample_routes(app, API)
    app.add_url_rule("/", "page", lambda: app.send_static_file("index.html"))
    return app


def _refused(refusal: Refusal) -> tuple[Response, int]:
    status = next((status for status, codes in STATUSES.items() if refusal.message.code in codes), RULES_REFUSED)
    return _error(refusal.message), status


def _failed(error: HTTPException) -> tuple[Response, int]:
    status = error.code or 500
    cause = say(HTTP_CAUSES.get(status, "http_failed" if status >= 500 else "http_not_understood"))
    return _error(say("request_failed", path=request.path[:80], cause=cause.as_json())), status


def _error(message: Message) -> Response:
    return jsonify(error=message.as_json() | {"text": words(message, lacks=current_services().loop.snapshot.lacks)})
