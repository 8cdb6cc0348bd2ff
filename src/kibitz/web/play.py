"""The table as it is now: its view, live updates, commands and pictures."""

from __future__ import annotations

import json
import time
from collections.abc import Iterator
from dataclasses import replace

from flask import Blueprint, Response, jsonify, request

from kibitz.inputs import bad_value
from kibitz.referee.commands.order import Order, Rematch, Sit, Viewer, parse_order
from kibitz.referee.matches.open_matches import started_by
from kibitz.referee.matches.setups import Start
from kibitz.referee.snapshot import Snapshot
from kibitz.referee.texts.words import LANGUAGES, catalogue, in_the_plural
from kibitz.referee.view import pad_view, view
from kibitz.referee.view_types import View
from kibitz.rules.message import Json, Refusal, say
from kibitz.scorebook.records import new_id
from kibitz.vision.photo import Image
from kibitz.web.guards import gave_pin, json_body, phone, require_admitted, require_pictures, viewer
from kibitz.web.replies import picture
from kibitz.web.services import Services, services

routes = Blueprint("play", __name__)

LOOK_EVERY = 1.0  # seconds; admissions and the demo change without a new snapshot
PING_EVERY = 3.0  # seconds; a page that has gone is noticed only by writing to it


def current_view(parts: Services, own: str, snapshot: Snapshot | None = None) -> View:
    frame = parts.loop.feed.latest if parts.loop.feed else None
    size = None if frame is None else (frame.shape[1], frame.shape[0])
    return view(
        snapshot or parts.loop.snapshot,
        Viewer(own, parts.admissions.admitted(own)),
        size,
        parts.demo.view() if parts.demo else None,
        parts.loop.recent.match,
    )


def latest_frame() -> Image:
    feed = services().loop.feed
    frame = feed.latest if feed else None
    require_pictures()  # after taking the frame, so that it cannot be one from a game chosen in between
    if frame is None:
        raise Refusal("no_picture")
    return frame


@routes.get("/view")
def get_view() -> View:
    return current_view(services(), phone())


@routes.get("/events")
def events() -> Response:
    parts, own = services(), phone()
    if not parts.streams.acquire(blocking=False):
        raise Refusal("too_many_pages")

    def stream() -> Iterator[str]:
        snapshot, sent, written = None, None, 0.0
        yield "retry: 1000\n\n"
        while not parts.loop.stopped:
            snapshot = parts.loop.after(snapshot, LOOK_EVERY)
            if (seen := current_view(parts, own, snapshot)) != sent:
                sent, written = seen, time.monotonic()
                yield f"data: {json.dumps(seen)}\n\n"
            elif time.monotonic() - written >= PING_EVERY:
                written = time.monotonic()
                yield "event: ping\ndata: {}\n\n"

    response = Response(stream(), mimetype="text/event-stream")
    response.call_on_close(parts.streams.release)
    return response


@routes.post("/commands")
def command() -> Json:
    loop, asking = services().loop, require_admitted()
    at = loop.clock()
    order = parse_order(json_body(), at, asking)
    if isinstance(order.command, Sit) and order.command.take_over:
        order = replace(order, viewer=replace(asking, gave_pin=gave_pin()))
    if order.id is None and isinstance(order.command, Start | Rematch):
        order = replace(order, id=new_id())  # by which the new match is found
    loop.submit(order)
    return {**get_view(), **_pad_of(order)}


def _pad_of(order: Order) -> Json:
    """The pad beside the table that a command has started or changed, which the view does not show."""
    book, snapshot, command = services().store.book, services().loop.snapshot, order.command
    names_another = order.match not in (None, snapshot.record and snapshot.record.id)
    if not (command.parallel if isinstance(command, Start) else names_another):
        return {}
    is_new = isinstance(command, Start | Rematch)
    record = started_by(book, order.id or "") if is_new else book.match(order.match or "")
    if record is None or not record.setup.parallel:
        return {}
    return {"pad": pad_view(record, snapshot, viewer())}


@routes.get("/messages")
def messages() -> Response:
    language = request.args.get("language", "en")
    if language not in LANGUAGES:
        raise bad_value("language", say("value_not_among", choices=LANGUAGES))
    texts = {code: texts[language] for code, texts in catalogue().items()}
    if request.args.get("plurals") == "true":
        return jsonify(texts)
    return jsonify({code: in_the_plural(text) for code, text in texts.items()})  # for programs that know only {name}


@routes.get("/camera.jpg")
def camera() -> Response:
    return picture(latest_frame())


@routes.get("/question.jpg")
def question_picture() -> Response:
    question = services().loop.snapshot.question
    require_pictures()
    if question is None or question.picture is None:
        raise Refusal("no_such_picture")
    return picture(question.picture())
