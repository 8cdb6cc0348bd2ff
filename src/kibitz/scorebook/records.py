"""A match as it is stored. The same form is used in the database, its spare copies and backups."""

from __future__ import annotations

import json
import secrets
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from kibitz.inputs import Invalid, Model, Name, Word
from kibitz.rules.match import Seat
from kibitz.rules.message import Json
from kibitz.rules.pad import LAST_DATE, MAX_NOTE_LENGTH

MAX_PLAYERS = 20
MAX_ENTRIES = 5000  # in one match; a long game has a few hundred


def _int_if_whole(number: float) -> int | float:
    return int(number) if number % 1 == 0 else number


Id = Annotated[str, Field(pattern=r"^[0-9a-f]{16}$")]
Hash = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
PhotoName = Annotated[str, Field(pattern=r"^[0-9a-f]{16}-[0-9]{1,6}\.jpg$")]
Points = Annotated[int | float, Field(ge=-(2**40), le=2**40), AfterValidator(_int_if_whole)]
Seconds = Annotated[float, Field(ge=0, le=LAST_DATE)]
Pixel = Annotated[float, Field(ge=-100_000, le=100_000)]


def new_id() -> str:
    return secrets.token_hex(8)


class Person(Model):
    id: Id
    name: Name


class Spelling(Model):
    """Someone who has been merged into `person`. Their id, and their name if it is given, stand for that person."""

    id: Id
    name: Name | None
    person: Id


class Player(Model):
    person: Id | None = None
    name: Name | None = None
    button: Annotated[int, Field(ge=1, le=4)] | None = None
    token: Word | None = None
    place: tuple[Pixel, Pixel] | None = None


class Setup(Model):
    game: Word
    players: Annotated[tuple[Player, ...], Field(min_length=1, max_length=MAX_PLAYERS)]
    options: Json = Field(default_factory=dict)
    edition: Hash | None = None
    parallel: bool = False  # played beside the table: it never has the camera or the panel


def stands_for_any_game(options: Json) -> bool:
    """A game with a `title` among its options, even an empty one, is a sheet for whatever was played."""
    return "title" in options


class Told(Model):
    """A message, in which players are still seats."""

    code: str
    values: Json = Field(default_factory=dict)


class Entry(Model):
    seq: Annotated[int, Field(ge=1, le=MAX_ENTRIES)]
    t: Seconds
    command: Json
    by: Literal["table", "camera"] = "table"
    outcome: tuple[Told, ...] = ()
    about: dict[str, int] = Field(default_factory=dict)  # the round, claim or move
    amends: tuple[int, ...] = ()  # the entries that this one takes back
    photo: PhotoName | None = None
    command_id: str | None = None

    @field_validator("command")
    @classmethod
    def _says_what(cls, command: Json) -> Json:
        if not isinstance(command.get("do"), str):
            raise Invalid("value_no_command")
        return command

    @property
    def mark(self) -> tuple[object, ...]:
        """What tells it from another entry of its number. A note's content is left out, since a backup empties it."""
        command = None if self.command["do"] == "note" else json.dumps(self.command, sort_keys=True)
        return self.t, command, self.amends


class Standing(Model):
    """The sheet as it was last judged. History shows this and does not ask the rules again."""

    over: bool = False
    abandoned: bool = False
    resigned: tuple[Seat, ...] = ()
    winners: tuple[Seat, ...] = ()
    totals: tuple[Points, ...] | None = None
    points: tuple[tuple[Points | None, ...], ...] = ()  # by round, then by seat
    highest_wins: bool = True
    duration: Seconds = 0
    played_at: Seconds | None = None  # where the play was dated otherwise than by its start
    note: Annotated[str, Field(max_length=MAX_NOTE_LENGTH)] = ""
    sheet: Json = Field(default_factory=dict)


class Handover(Model):
    """A seat has changed hands. Its private entries up to `until`, since the handover before, are this phone's."""

    seat: Seat
    phone: str | None  # None where that is not known, as in a restored match
    until: int


class Record(Model):
    id: Id
    started_at: Seconds
    setup: Setup
    standing: Standing
    entries: Annotated[tuple[Entry, ...], Field(max_length=MAX_ENTRIES)] = ()
    phones: dict[Seat, str] = Field(default_factory=dict)
    handovers: tuple[Handover, ...] = ()
    command_id: str | None = None  # of the command that started it

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        seats, standing = len(self.setup.players), self.standing
        rows = [*standing.points, *([] if standing.totals is None else [standing.totals])]
        if any(len(row) != seats for row in rows) or not {*standing.winners, *standing.resigned} <= set(range(seats)):
            raise Invalid("value_sheet_misfits")
        if [entry.seq for entry in self.entries] != list(range(1, len(self.entries) + 1)):
            raise Invalid("value_entries_misnumbered")
        return self

    def changed(self, **fields: Any) -> Record:
        return self.model_copy(update=fields)

    def with_players(self, players: tuple[Player, ...]) -> Record:
        return self.changed(setup=self.setup.model_copy(update={"players": players}))

    @property
    def played_at(self) -> float:
        return self.started_at if self.standing.played_at is None else self.standing.played_at

    @property
    def undone(self) -> set[int]:
        return {seq for entry in self.entries for seq in entry.amends}
