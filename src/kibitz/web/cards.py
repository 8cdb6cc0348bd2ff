"""Learning cards: proposals for a photo, the learnt cards of an edition, and the card in play."""

from __future__ import annotations

import zlib
from dataclasses import asdict
from typing import Annotated, cast

from flask import Blueprint, Response
from pydantic import Field

from kibitz.inputs import Model, validated
from kibitz.referee.events import CardFixed
from kibitz.rules.message import Json, Refusal
from kibitz.scorebook.records import Hash
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.deck_file import MAX_CARDS, cut_out_cards
from kibitz.vision.edition import MAX_EDITION_BYTES, Edition, card_kind
from kibitz.vision.lesson import LessonPhoto
from kibitz.vision.photo import Quad
from kibitz.vision.points import scaled, with_points_scaled
from kibitz.vision.reflection.reader import ReflectionReader
from kibitz.vision.reflection.reading import close_calls_of
from kibitz.vision.taught_card import ID_LENGTH, TaughtCard
from kibitz.web.guards import json_body, require_admitted, require_owner, require_pictures
from kibitz.web.history import refiled
from kibitz.web.replies import teaching_photo_of
from kibitz.web.services import services

routes = Blueprint("cards", __name__)

MAX_OUTLINES = 50  # in one request; no photo shows more cards large enough to learn


class _LaidOut(Model):
    photo: LessonPhoto
    outlines: Annotated[list[Quad], Field(min_length=1, max_length=MAX_OUTLINES)] | None = None


class _Undo(Model):
    hash: Hash | None = None


class _AsShown(Model):
    appearance: Annotated[str, Field(max_length=64)]
    known: Annotated[str, Field(pattern=f"^[0-9a-f]{{{ID_LENGTH}}}$")] | None = None
    covered: bool = False


@routes.post("/editions/<edition>/proposals")
def propose_cards(edition: str) -> Json:
    require_admitted()
    with services().heavy.turn():
        reader = _deck(edition).deck_reader
        given = validated(_LaidOut, json_body(MAX_EDITION_BYTES))
        for outline in given.outlines or ():
            validated(TaughtCard, {"photo": given.photo, "corners": outline})
        seen = reader.cards_in(given.photo.decoded(), scaled(given.outlines, 1 / given.photo.reduction))
        cards = [card.as_json() | {"covered": card.covered} for card in seen]
        return with_points_scaled({"cards": cards}, given.photo.reduction)


@routes.get("/editions/<edition>/cards")
def list_cards(edition: str) -> Json:
    require_admitted()
    card_kind(services().store.edition_store.find(edition).game)
    stored_edition, opened = services().library.opened(edition)
    undoable = services().library.can_undo_cards(edition)
    return {
        "cards": list(map(_listed, opened.cards)),
        "most": MAX_CARDS,
        "hash": stored_edition.hash,
        "undoable": undoable,
    }


@routes.get("/editions/<edition>/faces")
def list_faces(edition: str) -> Json:
    """For Reflection by hand: the learnt cards as the command `card` takes them."""
    require_admitted()
    if (game := services().store.edition_store.find(edition).game) != "reflection":
        raise Refusal("edition_of_other_game", edition=game, game="reflection")
    with services().heavy.turn():
        cards = cast(ReflectionReader, services().library.reader(edition)).learnt_cards
    faces = [{"id": key, "card": asdict(card), "close_calls": close_calls_of(card)} for key, card in cards.items()]
    return {"faces": faces}


@routes.post("/editions/<edition>/cards")
def add_cards(edition: str) -> Json:
    require_admitted()
    parts = services()
    with parts.heavy.turn():
        given = cut_out_cards(
            card_kind(parts.store.edition_store.find(edition).game), json_body(MAX_EDITION_BYTES), None
        )
        learnt: list[TaughtCard] = []

        def add(to: Edition) -> Edition:
            learnt.extend(to.identified(given))
            return to.with_cards(learnt)

        parts.library.change_cards(edition, add)
    return refiled() | list_cards(edition) | {"ids": [card.id for card in learnt]}


@routes.get("/editions/<edition>/cards/<card>.jpg")
def card_picture(edition: str, card: str) -> Response:
    require_pictures()
    return Response(_deck(edition).card(card).photo.data, mimetype="image/jpeg")


@routes.patch("/editions/<edition>/cards/<card>")
def edit_card(edition: str, card: str) -> Json:
    require_admitted()
    with services().heavy.turn():
        fields = json_body()
        services().library.change_cards(edition, lambda old: old.with_card_edited(card, fields))
    return refiled() | list_cards(edition)


@routes.delete("/editions/<edition>/cards/<card>")
def delete_card(edition: str, card: str) -> Json:
    require_owner()
    with services().heavy.turn():
        services().library.change_cards(edition, lambda old: old.without_card(card))
    return refiled() | list_cards(edition)


@routes.post("/editions/<edition>/cards/undo")
def undo_cards(edition: str) -> Json:
    require_admitted()
    with services().heavy.turn():
        services().library.undo_cards(edition, validated(_Undo, json_body()).hash)
    return refiled() | list_cards(edition)


@routes.get("/card")
def card_in_play() -> Json:
    shown = services().loop.snapshot.card
    require_pictures()
    if shown is None:
        raise Refusal("no_card_in_play")
    about = {"appearance": shown.appearance, "covered": shown.card.covered}
    return shown.card.as_json() | about | teaching_photo_of(shown.picture())


@routes.post("/card")
def fix_card_in_play() -> Json:
    """The photo comes back with the fix, so that both belong together whatever the camera has seen since."""
    require_admitted()
    parts = services()
    with parts.heavy.turn():
        shown = validated(_AsShown, document := json_body(MAX_EDITION_BYTES))
        if (record := parts.loop.snapshot.record) is None:
            raise Refusal("no_match")
        card = validated(card_kind(record.setup.game), document)
        card = card.cut_out(Pyramid(card.photo.decoded()))
    parts.loop.submit(CardFixed(shown.appearance, card, shown.known, shown.covered))
    return {}


def _deck(edition: str) -> Edition:
    card_kind(services().store.edition_store.find(edition).game)
    return services().library.opened(edition)[1]


def _listed(card: TaughtCard) -> Json:
    photo = card.photo
    picture = {"width": photo.width, "height": photo.height, "picture": f"{card.id}.jpg?{zlib.crc32(photo.data):x}"}
    return {"id": card.id, "corners": card.corners, **card.content(), **picture}
