"""The export of the app BG Stats: JSON with `games`, `players`, and `plays` that refer to both."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import Annotated, Any

from pydantic import BeforeValidator, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

from kibitz.inputs import MAX_NAME_LENGTH, MAX_TITLE_LENGTH, Model, validated
from kibitz.referee.imports.dates import Dates
from kibitz.referee.imports.play import MAX_PLAYS, Found, Participant, Play, id_for
from kibitz.referee.imports.text import one_line, printable, shortened
from kibitz.rules.match import Points, require_score
from kibitz.rules.message import Json, Message, Refusal, say
from kibitz.rules.pad import LAST_DATE, MAX_NOTE_LENGTH
from kibitz.rules.typed_score import typed_score

SHOWN_LENGTH = 60  # of each value that names a play in the report

# Ids, teams and scores come as text or as numbers.
Text = Annotated[str, BeforeValidator(lambda value: str(value) if type(value) in (int, float) else value)]


class _Entry(Model):
    model_config = ConfigDict(alias_generator=to_camel)

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, given: Any) -> Any:
        return {key: value for key, value in given.items() if value is not None} if isinstance(given, dict) else given


class _Game(_Entry):
    name: Text
    highest_wins: bool = True
    no_points: bool = False
    cooperative: bool = False


class _Player(_Entry):
    name: Text = ""
    is_anonymous: bool = False


class _PlayerScore(_Entry):
    player_ref_id: Text
    score: Text = ""
    winner: bool = False
    team: Text = ""


class _Play(_Entry):
    uuid: Text = ""
    game_ref_id: Text
    play_date: str
    duration_min: Annotated[float, Field(ge=0, le=LAST_DATE // 60)] = 0
    ignored: bool = False
    uses_teams: bool = False
    comments: Text = ""
    player_scores: list[_PlayerScore] = Field(default_factory=list)


class _Export(_Entry):
    """Its entries are checked one by one, so that a bad one spoils only the plays that need it."""

    games: list[Any]
    players: list[Any]
    plays: list[Any]


def bg_stats_plays(document: Any) -> Iterator[Found]:
    if not isinstance(document, dict) or "plays" not in document:
        raise Refusal("import_unknown_file")
    export = validated(_Export, document)
    if len(export.plays) > MAX_PLAYS:
        raise Refusal("import_too_many", most=MAX_PLAYS)
    games, names = _by_id(export.games), _names(_by_id(export.players))
    dates = Dates(str(given.get("playDate")) for given in export.plays if isinstance(given, dict))
    for number, given in enumerate(export.plays, 1):
        try:
            play: Play | Message = _play(validated(_Play, given), games, names, dates)
        except Refusal as refusal:
            play = refusal.message
        yield Found(_label(number, given, games), play)


def _by_id(entries: Sequence[Any]) -> dict[str, Json]:
    return {str(entry["id"]): entry for entry in entries if isinstance(entry, dict) and "id" in entry}


def _names(players: Mapping[str, Json]) -> dict[str, str | None]:
    """By id, with None for the anonymous player. Of two people with one name, the second becomes "Ada (2)"."""
    given = {key: name for key, entry in players.items() if (name := _name(entry)) is not None}
    reserved, used = {name.casefold() for name in given.values()}, set()
    next_numbers: dict[str, Iterator[int]] = {}
    names: dict[str, str | None] = {}
    for key, name in given.items():
        unique = name
        if name and name.casefold() in used:
            numbers = next_numbers.setdefault(name.casefold(), count(2))
            while unique.casefold() in reserved:
                mark = f" ({next(numbers)})"
                unique = shortened(name, MAX_NAME_LENGTH - len(mark)) + mark
            reserved.add(unique.casefold())
        used.add(unique.casefold())
        names[key] = unique or None
    return names


def _name(entry: Json) -> str | None:
    """Empty for the anonymous player. None for a damaged entry, whose plays the report then names."""
    try:
        player = validated(_Player, entry)
    except Refusal:
        return None
    return "" if player.is_anonymous else one_line(player.name, MAX_NAME_LENGTH)


def _label(number: int, given: Any, games: Mapping[str, Json]) -> Message:
    entry = given if isinstance(given, dict) else {}
    known_by = (games.get(str(entry.get("gameRefId")), {}).get("name"), entry.get("playDate"), entry.get("uuid"))
    details = [one_line(value, SHOWN_LENGTH) for value in known_by if isinstance(value, str)]
    return say("import_play", number=number, details=details) if details else say("import_bare_play", number=number)


def _play(play: _Play, games: Mapping[str, Json], names: Mapping[str, str | None], dates: Dates) -> Play:
    if play.ignored:
        raise Refusal("import_ignored")
    if play.game_ref_id not in games:
        raise Refusal("import_game_missing")
    if any(one.player_ref_id not in names for one in play.player_scores):
        raise Refusal("import_player_missing")
    game = validated(_Game, games[play.game_ref_id])
    changes: list[Message] = []
    seats = _seats(play, names, changes)
    if len(title := one_line(game.name, 2 * MAX_TITLE_LENGTH)) > MAX_TITLE_LENGTH:
        changes.append(say("import_title_cut", most=MAX_TITLE_LENGTH))
    if len(note := printable(play.comments)) > MAX_NOTE_LENGTH:
        changes.append(say("import_note_cut", most=MAX_NOTE_LENGTH))
    options = {
        "title": shortened(title, MAX_TITLE_LENGTH) or None,
        "highest_wins": game.highest_wins,
        "no_points": game.no_points and all(seat.scores == (None,) for seat in seats),
        "cooperative": game.cooperative,
    }
    return Play(
        id=id_for(f"BG Stats {play.uuid.strip().lower() or json.dumps([title, play.model_dump()])}"),
        started_at=dates.read(play.play_date),
        options=options,
        seats=seats,
        seconds=play.duration_min * 60,
        note=shortened(note, MAX_NOTE_LENGTH),
        changes=tuple(changes),
    )


def _seats(play: _Play, names: Mapping[str, str | None], changes: list[Message]) -> tuple[Participant, ...]:
    """The app counts its teams from 0, and people from 1. Whoever sits twice is a guest the second time."""
    teams = [one.team.strip() if play.uses_teams else "" for one in play.player_scores]
    team_names = {team: f"Team {number}" for number, team in enumerate(dict.fromkeys(filter(None, teams)), 1)}
    seated: set[str | None] = set()
    seats = []
    for one, team in zip(play.player_scores, teams, strict=True):
        name = None if names[one.player_ref_id] in seated else names[one.player_ref_id]
        seated.add(name)
        seats.append(Participant(name, (_score(one.score, changes),), one.winner, team_names.get(team)))
    return tuple(seats)


def _score(typed: str, changes: list[Message]) -> Points | None:
    """Who won does not hang on it, so a play with a score that cannot be read is still worth having."""
    try:
        score = typed_score(typed)
        require_score(score or 0)
    except Refusal as refusal:
        changes.append(say("import_score_blank", cause=refusal.message.as_json()))
        return None
    return score
