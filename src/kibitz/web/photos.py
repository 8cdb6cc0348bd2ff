"""Photos from a phone in the hand, and reports of a wrong reading."""

from __future__ import annotations

from flask import Blueprint, Response, request

from kibitz.inputs import validated
from kibitz.referee.camera.sighting import Aim
from kibitz.referee.events import Photographed
from kibitz.referee.games.registry import GAMES
from kibitz.referee.photos.judge import Subject
from kibitz.referee.reports.archive import Right, packed
from kibitz.referee.reports.recent import Seen, as_kept
from kibitz.referee.texts.report import reading_report
from kibitz.referee.view import nameless_recording
from kibitz.referee.view_types import View
from kibitz.rules.message import Json, Refusal
from kibitz.vision.photo import MAX_PHOTO_BYTES, Image, decode_photo, shrunk
from kibitz.vision.reading import Reading, read_handheld
from kibitz.web.guards import body, require_admitted, require_pictures
from kibitz.web.play import get_view
from kibitz.web.replies import PICTURE_PX, data_url, download
from kibitz.web.services import services

routes = Blueprint("photos", __name__)


@routes.post("/editions/<edition>/check")
def check(edition: str) -> Json:
    require_admitted()
    game = GAMES.get(services().store.edition_store.find(edition).game)
    if game is None or game.photos is None:
        raise Refusal("no_photos_in_game")
    with services().heavy.turn():
        image, reading, _ = _uploaded_and_read(edition)
        checked = game.photos.check(image, reading)
        verdicts = [
            {
                "message": verdict.message.as_json(),
                "correct": verdict.correct,
                "picture": data_url(shrunk(verdict.picture(), PICTURE_PX)),
            }
            for verdict in checked.verdicts
        ]
    return {"verdicts": verdicts, **checked.details}


@routes.post("/matches/<match>/photo")
def judge(match: str) -> View:
    require_admitted()
    parts = services()
    game = parts.store.book.match(match).setup.game
    subject = validated(Subject, request.args.to_dict())
    if game not in GAMES or GAMES[game].photos is None:
        raise Refusal("no_photos_in_game")
    stored = next((one for one in parts.store.edition_store.editions if one.game == game), None)
    if stored is None:
        raise Refusal("photo_needs_edition", game=game)
    with parts.heavy.turn():
        parts.loop.submit(Photographed(Aim(match, stored.id, stored.hash), subject, *_uploaded_and_read(stored.id)))
    return get_view()


@routes.get("/matches/<match>/report.zip")
def report_match(match: str) -> Response:
    require_pictures()
    parts, right = services(), validated(Right, {"note": request.args.get("note", "")})
    with parts.heavy.turn():
        frames = parts.loop.recent.of_match(match)
        recording, corrections = nameless_recording(parts.store.book.match(match))
        require_pictures()  # again, so that no frame can be from a game that was chosen meanwhile
        if not frames:
            raise Refusal("nothing_to_report")
        edition = parts.library.opened(frames[-1].aim.edition)[1]
        return _report(
            packed(edition, frames, Right(note=right.note, corrections=corrections), recording), edition.game
        )


@routes.post("/editions/<edition>/report.zip")
def report_check(edition: str) -> Response:
    """The phone sends the photo again, so nothing of a quick check has to be kept."""
    require_pictures()
    parts, right = services(), validated(Right, {"note": request.args.get("note", "")})
    with parts.heavy.turn():
        stored, opened = parts.library.opened(edition)
        _, reading, jpeg = _uploaded_and_read(edition)
        frame = Seen(0.0, Aim("", stored.id), jpeg, reading_report(reading), handheld=True)
        return _report(packed(opened, [frame], right), opened.game)


def _uploaded_and_read(edition: str) -> tuple[Image, Reading, bytes]:
    """What is read is the JPEG that a report would hold: it replays exactly, and no longer says where it was taken."""
    jpeg = as_kept(decode_photo(body(MAX_PHOTO_BYTES)))
    image = decode_photo(jpeg)
    return image, read_handheld(services().library.reader(edition), image), jpeg


def _report(archive: bytes, game: str) -> Response:
    return download(archive, f"kibitz-report-{game}.zip", "application/zip")
