"""Score pads beside the table, and counting a hand of cards for one. Their commands go through `play`."""

from __future__ import annotations

from flask import Blueprint

from kibitz.referee.view import pad_view
from kibitz.rules.message import Json, Refusal
from kibitz.rules.pad import exact_sum
from kibitz.scorebook.book import NoSuchMatch
from kibitz.scorebook.records import Record
from kibitz.vision.cards.hand import whole_hand
from kibitz.vision.cards.reader import CardsReading
from kibitz.vision.photo import MAX_PHOTO_BYTES, decode_photo, shrunk
from kibitz.vision.points import scaled
from kibitz.web.guards import body, phone, require_admitted, viewer
from kibitz.web.links import invite_fragment, qr_link
from kibitz.web.paging import page_of
from kibitz.web.replies import PICTURE_PX, data_url
from kibitz.web.services import services

routes = Blueprint("pads", __name__)


@routes.get("/pads")
def open_pads() -> Json:
    return page_of("pads", services().store.book.open_pads)


@routes.get("/pads/<match>")
def one_pad(match: str) -> Json:
    return pad_view(_pad(match), services().loop.snapshot, viewer())


@routes.get("/pads/<match>/invite")
def invite(match: str) -> Json:
    require_admitted()
    pad, code = _pad(match).id, services().admissions.guest_code(phone())
    return qr_link(f"{invite_fragment(code)}&pad={pad}")


@routes.post("/editions/<edition>/count")
def count(edition: str) -> Json:
    """There is no `sum` unless every card that was found has its points."""
    require_admitted()
    parts = services()
    if (game := parts.store.edition_store.find(edition).game) != "cards":
        raise Refusal("edition_of_other_game", edition=game, game="cards")
    with parts.heavy.turn():
        photo = decode_photo(body(MAX_PHOTO_BYTES))
        reading: CardsReading = parts.library.reader(edition).read(photo)
        if reading.doubt:
            raise Refusal(reading.doubt.code, **reading.doubt.values)
        picture = shrunk(photo, PICTURE_PX)
        height, width = picture.shape[:2]
        cards = [
            {
                "corners": scaled(card.corners, width / photo.shape[1]),
                "name": card.content["name"],
                "points": card.content.get("points"),
            }
            for card in whole_hand(photo, reading.cards)
        ]
    points = [card["points"] for card in cards]
    total = exact_sum(points) if points and None not in points else None
    return {"cards": cards, "sum": total, "photo": data_url(picture), "width": width, "height": height}


def _pad(match: str) -> Record:
    if (record := services().store.book.match(match)).setup.game != "pad":
        raise NoSuchMatch
    return record
