"""Recordings: checked as a whole first, then played through the referee."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from kibitz.inputs import MEGABYTE, Model, Word, bad_value, check_version, parse_json, read_bytes, validated
from kibitz.referee.games.registry import game_named
from kibitz.referee.matches.actions import parse_command
from kibitz.referee.virtual import VirtualTable
from kibitz.rules.message import Json, Refusal, say
from kibitz.scorebook.records import MAX_PLAYERS, Player
from kibitz.vision.edition import Edition
from kibitz.vision.photo import MAX_MEGAPIXELS, Image, load_reduced

VERSION = 2
MAX_RECORDING_BYTES = 10 * MEGABYTE
MAX_EVENTS = 20_000
MAX_SECONDS = 365 * 24 * 3600
RUN_ON = 5.0  # seconds for which a recording goes on after its last event


class _Event(Model):
    t: Annotated[float, Field(ge=0, le=MAX_SECONDS)]
    frame: Annotated[str, Field(min_length=1)] | None = None
    do: str | None = None


class _Recording(Model):
    game: Word
    players: Annotated[tuple[Player, ...], Field(max_length=MAX_PLAYERS)]
    options: Json | None = None
    events: Annotated[list[_Event], Field(max_length=MAX_EVENTS)]


def replay_file(path: Path, edition: Edition | None) -> Json:
    return replay(parse_json(read_bytes(path, MAX_RECORDING_BYTES)), path.parent, edition)


def replay(document: Any, folder: Path, edition: Edition | None = None) -> Json:
    check_version(document, VERSION)
    recording = validated(_Recording, document)
    _check(recording, document["events"], edition)
    table = VirtualTable(edition, sheets=False)  # drawing up a whole sheet at each step makes a long match crawl
    start = {
        "do": "start",
        "game": recording.game,
        "players": [player.model_dump(exclude={"person"}) for player in recording.players],
        "options": recording.options or {},
        "edition": table.edition_store.editions[0].id if edition else None,
        "camera": any(event.frame for event in recording.events),
    }
    if refusal := table.command(start):
        raise Refusal(refusal.code, **refusal.values)
    refused = []
    for index, (event, command) in enumerate(zip(recording.events, document["events"], strict=True)):
        table.advance(event.t)
        if event.frame:
            try:
                table.frame(_load_frame(folder / event.frame.replace("\\", "/")))
            except Refusal as error:
                raise Refusal("about_file", file=event.frame, cause=error.message.as_json()) from error
        elif table.command({key: value for key, value in command.items() if key != "match"}):
            refused.append(index)
    table.advance(table.now + RUN_ON)
    return table.result() | {"refused": refused}


def _check(recording: _Recording, commands: list[Json], edition: Edition | None) -> None:
    game, names = game_named(recording.game), [player.name for player in recording.players]
    if edition and edition.game != recording.game:
        raise Refusal("edition_of_other_game", edition=edition.game, game=recording.game)
    if any(event.frame for event in recording.events):
        if edition is None:
            raise Refusal("frames_need_edition")
        for seat, player in enumerate(recording.players):
            if game.under_camera and getattr(player, game.under_camera) is None:
                raise bad_value(f"players.{seat}.{game.under_camera}", say("value_missing"))
    for option in game.required if edition is None else ():
        if (recording.options or {}).get(option) is None:
            raise bad_value(f"options.{option}", say("value_missing_and_no_edition"))
    for index, (event, command) in enumerate(zip(recording.events, commands, strict=True)):
        if index and event.t < recording.events[index - 1].t:
            raise bad_value(f"events.{index}.t", say("value_too_early"))
        if (event.frame is None) == (event.do is None):
            raise bad_value(f"events.{index}", say("value_frame_or_command"))
        if event.do is not None:
            try:
                parse_command(command, game.actions, names)
            except Refusal as error:
                raise bad_value(f"events.{index}", error.message) from error


def _load_frame(path: Path) -> Image:
    """Never a reduced one, in which the players' places would lie elsewhere."""
    photo = load_reduced(path)
    if photo.reduction > 1:
        raise Refusal("photo_too_large", megapixels=MAX_MEGAPIXELS)
    return photo.image
