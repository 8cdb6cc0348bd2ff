"""The one way out. Pages, the API and exports get these and nothing else, so secrecy is decided here."""

from __future__ import annotations

from itertools import islice

from kibitz.referee.commands.order import Viewer
from kibitz.referee.games.registry import game_named
from kibitz.referee.matches.match import step_of
from kibitz.referee.matches.seating import seat_of_phone
from kibitz.referee.snapshot import Snapshot
from kibitz.referee.texts.names import named
from kibitz.referee.texts.words import words
from kibitz.referee.view_types import View
from kibitz.rules.message import Json, Message, Refusal, say
from kibitz.scorebook.records import Entry, Record

LATEST_ENTRIES = 12


def view(
    state: Snapshot,
    viewer: Viewer,
    frame_size: tuple[int, int] | None = None,
    demo: Json | None = None,
    pictured: str | None = None,
) -> View:
    """`pictured` is the match of which frames are held for a report."""
    record, question = state.record, state.question
    seat = seat_of_phone(record, viewer.phone) if record else None
    sees_camera = may_see_camera(state, viewer)
    seats = game_named(state.chosen).seats if state.chosen else None
    return {
        "you": {
            "admitted": viewer.admitted,
            "seat": seat,
            "knocking": viewer.phone is not None and state.knocking == viewer.phone,
            "private": state.private.get(seat) if seat is not None and viewer.admitted else None,
        },
        "waiting": state.waiting.as_json(),
        "question": None
        if question is None
        else {
            "id": question.id,
            "choices": [{"choice": key, "label": label.as_json()} for key, label in question.choices.items()],
            "only": question.only,
            "picture": question.picture is not None and sees_camera,
        },
        "card": None if state.card is None else {"appearance": state.card.appearance, "in_doubt": state.card.in_doubt},
        "news": [
            {
                "number": one.number,
                "batch": one.batch,
                "message": one.message.as_json(),
                "signal": one.signal,
                "seat": one.seat,
            }
            for one in state.news
        ],
        "lights": dict(state.lights),
        "chosen": state.chosen,
        "seats": (seats[0], seats[-1]) if seats else None,
        "joined": state.joined,
        "form": state.form if viewer.admitted else None,
        "camera": {
            "present": state.has_camera,
            "fault": state.camera_fault.as_json() if state.camera_fault else None,
            "secret": state.secret,
            "visible": state.has_camera and sees_camera and not state.camera_fault,
            "size": frame_size,
        },
        "lacks": state.lacks,
        "faults": [fault.as_json() for fault in state.faults],
        "refiled": state.refiled,
        "pad_changes": dict(state.pad_changes),
        "match": None
        if record is None
        else match_view(record, state, viewer, LATEST_ENTRIES)
        | {
            "step": state.step,
            "undo": state.undo,
            "goal": state.goal and state.goal.as_json(),
            "live": state.live,
            "photograph": state.photo_subject and state.photo_subject.model_dump(),
            "reportable": pictured == record.id and may_see_photos(record, state, viewer),
        },
        "demo": demo,
    }


def summary(record: Record) -> Json:
    setup = record.setup
    return {
        "id": record.id,
        "game": setup.game,
        "title": str(setup.options.get("title") or words(say("game_name", game=setup.game))),
        "started_at": record.started_at,
        "options": setup.options,
        "edition": setup.edition,
        "parallel": setup.parallel,
        "players": [p.model_dump() | {"has_phone": seat in record.phones} for seat, p in enumerate(setup.players)],
        **record.standing.model_dump(exclude={"sheet"}),
        "played_at": record.played_at,
    }


def match_view(record: Record, state: Snapshot, viewer: Viewer, latest: int | None = None) -> Json:
    """The log gives each entry's outcome, never its command, which may hold seals."""
    names = [player.name for player in record.setup.players]
    unlisted = _unlisted(record)
    public = (entry for entry in reversed(record.entries) if entry.command.get("do") not in unlisted)
    entries = list(islice(public, latest or None))[::-1]
    since = entries[0].seq if entries else len(record.entries)
    undone = {seq for later in record.entries[since:] for seq in later.amends}
    photos = may_see_photos(record, state, viewer)

    def logged(entry: Entry) -> Json:
        return entry.model_dump(include={"seq", "t", "by", "about", "amends"}) | {
            "do": entry.command.get("do"),
            "outcome": [named(Message(told.code, told.values), names).as_json() for told in entry.outcome],
            "undone": entry.seq in undone,
            "photo": photos and entry.photo is not None,
        }

    return summary(record) | {"sheet": record.standing.sheet, "log": list(map(logged, entries))}


def pad_view(record: Record, state: Snapshot, viewer: Viewer) -> Json:
    """As the view's `match`, from the stored log alone: no page that looks has to wait for the referee."""
    actions = game_named(record.setup.game).actions
    never_undone, undone = {"undo", *(kind.do for kind in actions if kind.role != "step")}, record.undone
    steps = (entry.seq for entry in reversed(record.entries) if entry.command["do"] not in never_undone)
    undo = next((seq for seq in steps if seq not in undone), None)
    return match_view(record, state, viewer, LATEST_ENTRIES) | {"step": step_of(record, actions), "undo": undo}


def recording_view(record: Record) -> Json:
    """The match as commands that `kibitz replay` plays to the same result."""
    require_no_secrets(record)
    setup, events = record.setup, []
    unlisted = _unlisted(record)
    for entry in record.entries:
        if entry.amends and entry.command.get("do") != "undo":
            events.append({"t": entry.t, "do": "undo"})
        if entry.command.get("do") not in unlisted:
            # A null is the default everywhere but in `score`, where it blanks the cell.
            given = {key: value for key, value in entry.command.items() if value is not None or key == "score"}
            events.append({"t": entry.t, **given})
    players = [player.model_dump(include={"name", "token", "place"}, exclude_none=True) for player in setup.players]
    version = game_named(setup.game).recording_version(record)
    return {"version": version, "game": setup.game, "players": players, "options": setup.options, "events": events}


def nameless_recording(record: Record) -> tuple[Json, list[Json]]:
    """For a report to strangers: the recording, and those of its events that put something right."""
    recording = recording_view(record)
    players = [{key: value for key, value in player.items() if key != "name"} for player in recording["players"]]
    correcting = {"undo", *(kind.do for kind in game_named(record.setup.game).actions if kind.corrects)}
    return recording | {"players": players}, [event for event in recording["events"] if event["do"] in correcting]


def may_see_camera(state: Snapshot, viewer: Viewer) -> bool:
    return viewer.admitted and not state.secret


def may_see_photos(record: Record, state: Snapshot, viewer: Viewer) -> bool:
    """While a secret game is on, every photo is shut away: its pieces may stand in one of any other match."""
    return may_see_camera(state, viewer) and not _holds_secrets(record)


def require_no_secrets(record: Record) -> None:
    if _holds_secrets(record):
        raise Refusal("secret_until_end")


def _unlisted(record: Record) -> set[str]:
    return {kind.do for kind in game_named(record.setup.game).actions if kind.unlisted}


def _holds_secrets(record: Record) -> bool:
    return game_named(record.setup.game).secret and not record.standing.over
