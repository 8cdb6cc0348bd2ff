"""Teaching, trying and keeping editions."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, Literal

from flask import Blueprint, Flask, Response, request

from kibitz.inputs import Model, Name, validated
from kibitz.referee.games import registry
from kibitz.referee.games.game import Game
from kibitz.referee.texts.report import reading_report
from kibitz.referee.texts.words import LANGUAGES, Language
from kibitz.rules import GAMES
from kibitz.rules.message import Json, Refusal
from kibitz.vision.edition import MAX_EDITION_BYTES, Edition, teach
from kibitz.vision.lesson import LessonPhoto
from kibitz.vision.photo import MAX_PHOTO_BYTES, DecodedPhoto, decode_reduced, shrunk
from kibitz.vision.points import with_points_scaled
from kibitz.vision.reading import sight_of
from kibitz.web.guards import body, json_body, require_admitted, require_owner, require_pictures
from kibitz.web.history import refiled
from kibitz.web.play import latest_frame
from kibitz.web.replies import PICTURE_PX, data_url, download, picture, teaching_photo_of
from kibitz.web.services import services

routes = Blueprint("editions", __name__)

LESSON_PX = 2400  # the longer side; more only makes an edition larger


class _Naming(Model):
    name: Name


class _Draft(Model):
    game: Literal[GAMES]  # type: ignore[valid-type]
    photo: LessonPhoto


@routes.get("/editions")
def editions() -> Json:
    return {"editions": [stored_edition.model_dump() for stored_edition in services().store.edition_store.editions]}


@routes.post("/teaching/photo")
def teaching_photo() -> Json:
    """The uploaded photo, or else the camera's, upright and in the form that a lesson takes."""
    require_admitted()
    with services().heavy.turn():
        return teaching_photo_of(shrunk(_given_or_seen().image, LESSON_PX))


@routes.post("/teaching/proposal")
def proposal() -> Json:
    require_admitted()
    with services().heavy.turn():
        draft = validated(_Draft, document := json_body(MAX_EDITION_BYTES))
        known = {key: value for key, value in document.items() if key not in ("game", "name") and "photo" not in key}
        propose, reduction = sight_of(draft.game).propose, draft.photo.reduction
        found = propose(draft.photo.decoded(), with_points_scaled(known, 1 / reduction)) if propose else {}
        return with_points_scaled(found, reduction)


@routes.post("/editions")
def teach_edition() -> Json:
    require_admitted()
    with services().heavy.turn():
        document = json_body(MAX_EDITION_BYTES)
        begins_empty = document.get("game") == "cards" and "cards" not in document
        edition = Edition("cards", validated(_Naming, document).name, ()) if begins_empty else teach(document)
        stored_edition = services().library.add(edition)
    return refiled() | stored_edition.model_dump()


@routes.post("/editions/import")
def import_edition() -> Json:
    require_admitted()
    with services().heavy.turn():
        stored_edition = services().library.add_file(body(MAX_EDITION_BYTES))
    return refiled() | stored_edition.model_dump()


@routes.post("/editions/<edition>/lessons")
def add_lesson(edition: str) -> Json:
    require_admitted()
    parts = services()
    with parts.heavy.turn():
        old = parts.store.edition_store.find(edition)
        lesson = json_body(MAX_EDITION_BYTES) | {"game": old.game, "name": old.name}
        new = parts.library.change_cards(old.id, lambda onto: teach(lesson, onto=onto))
    return refiled() | new.model_dump()


@routes.post("/editions/<edition>/trial")
def trial(edition: str) -> Json:
    require_pictures()
    with services().heavy.turn():
        reader, photo = services().library.reader(edition), _given_or_seen()
        reading = reader.read(photo.image)
        return {
            "reading": with_points_scaled(reading_report(reading), photo.reduction),
            "picture": data_url(shrunk(reader.draw(photo.image, reading), PICTURE_PX)),
        }


@routes.patch("/editions/<edition>")
def rename_edition(edition: str) -> Json:
    require_admitted()
    edition_store = services().store.edition_store
    edition_store.rename(edition, validated(_Naming, json_body()).name)
    return refiled() | edition_store.find(edition).model_dump()


@routes.delete("/editions/<edition>")
def delete_edition(edition: str) -> Json:
    require_owner()
    edition_store, current = services().store.edition_store, services().loop.snapshot.record
    if (
        current
        and not current.standing.over
        and edition_store.get(current.setup.edition) == edition_store.find(edition)
    ):
        raise Refusal("match_running")
    edition_store.delete(edition)
    return refiled()


@routes.get("/editions/<edition>/edition.json")
def export_edition(edition: str) -> Response:
    require_pictures()
    stored_edition = services().store.edition_store.find(edition)
    with services().heavy.turn():
        return download(
            services().library.file(edition), f"{stored_edition.game}-{stored_edition.id}.json", "application/json"
        )


def add_sample_routes(app: Flask, prefix: str) -> None:
    for game in registry.GAMES.values():
        if game.samples_path:
            path = f"{prefix}/editions/<edition>/{game.samples_path}/<int:index>.jpg"
            app.add_url_rule(path, f"{game.name}_sample", partial(_sample, game))


def _sample(game: Game[Any, Any, Any], edition: str, index: int) -> Response:
    """The picture of one of an edition's things, such as a kind of leaf, in the order of its facts."""
    stored_edition = services().store.edition_store.find(edition)
    names = game.samples(game.facts_from(stored_edition.facts)) if stored_edition.game == game.name else ()
    if index >= len(names):
        raise Refusal("no_such_picture")
    return picture(services().library.reader(edition).sample(names[index]))  # type: ignore[attr-defined]


@routes.get("/kit.pdf")
def kit() -> Response:
    return _printable(services().kit, "kibitz-kit.pdf")


@routes.get("/panel.pdf")
def panel_cards() -> Response:
    return _printable(services().panel_cards, "kibitz-panel.pdf")


def _printable(draw: Callable[[Language], bytes], name: str) -> Response:
    require_admitted()
    language = request.args.get("language")
    with services().heavy.turn():
        return download(draw(language if language in LANGUAGES else "en"), name, "application/pdf")


def _given_or_seen() -> DecodedPhoto:
    if upload := body(MAX_PHOTO_BYTES):
        return decode_reduced(upload)
    frame = latest_frame()
    return DecodedPhoto(frame, 1, (frame.shape[1], frame.shape[0]))
