"""Which version of the recording format a score pad needs."""

from __future__ import annotations

from kibitz.inputs import MAX_NAME_LENGTH
from kibitz.rules.message import Json
from kibitz.rules.pad import Describe, Finish, Score
from kibitz.scorebook.records import Record

PLAYERS_IN_VERSION_1 = 8
OPTIONS_OF_VERSION_1 = ("title", "rounds", "highest_wins")


def recording_version(record: Record) -> int:
    """2 where a kibitz that knows only version 1 would refuse a command, or crown someone else."""
    setup = record.setup
    needs_2 = (
        len(setup.players) > PLAYERS_IN_VERSION_1,
        len(setup.options.get("title") or "") > MAX_NAME_LENGTH,
        any(value for name, value in setup.options.items() if name not in OPTIONS_OF_VERSION_1),
        any(_is_new(entry.command) for entry in record.entries),
    )
    return 2 if any(needs_2) else 1


def _is_new(command: Json) -> bool:
    if command["do"] == Score.do:
        return not isinstance(command.get("score"), int)
    return command["do"] == Describe.do or (command["do"] == Finish.do and command.get("winners") is not None)
