"""A command as a typed value. `parse_order` makes it where the JSON enters."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, cast

from pydantic import Field

from kibitz.inputs import Model, Name, Word, fold, validated
from kibitz.referee.matches.setups import Start
from kibitz.referee.setup_form import ChangeForm
from kibitz.rules.message import Json
from kibitz.scorebook.records import Id


@dataclass(frozen=True)
class Viewer:
    phone: str | None = None
    admitted: bool = False
    gave_pin: bool = False  # one is set, and this request holds it


class ChooseGame(Model):
    game: Word | None = None


class NamePlayer(Model):
    player: object = None  # a seat's number or a name; the match says which there are
    person: Id | None = None
    name: Name | None = None


class Sit(Model):
    player: object = None
    take_over: bool = False  # even if another phone holds the seat


class LeaveSeat(Model):
    pass


class Rematch(Model):
    pass


class Continue(Model):
    pass


@dataclass(frozen=True)
class Play:
    """An action in a match. Its game and its players give the words a meaning, so `Match.parse` finishes the job."""

    fields: Json


Command = Start | ChooseGame | ChangeForm | NamePlayer | Sit | LeaveSeat | Rematch | Continue | Play
_TABLE_COMMANDS: dict[str, type[Command]] = {
    "start": Start,
    "choose": ChooseGame,
    "form": ChangeForm,
    "name": NamePlayer,
    "sit": Sit,
    "leave_seat": LeaveSeat,
    "rematch": Rematch,
    "continue": Continue,
}


@dataclass(frozen=True)
class Order:
    """A command, and who sent it when. One with no viewer comes from a recording, and may speak for every seat."""

    command: Command
    at: float
    viewer: Viewer | None = None
    id: str | None = None  # so that it acts once, however often it is sent
    match: str | None = None  # by default the one at the table
    step: int | None = None  # the match's, as the sender saw it


class _Envelope(Model):
    id: Annotated[str, Field(min_length=1, max_length=64, pattern=r"^[\x20-\x7e]+$")] | None = None
    match: Id | None = None
    step: int | None = None


def parse_order(given: Json, at: float, viewer: Viewer | None = None) -> Order:
    envelope, do = validated(_Envelope, given), fold(given.get("do"))
    kind = _TABLE_COMMANDS.get(do) if isinstance(do, str) else None
    command = cast(Command, validated(kind, given)) if kind else Play(given)
    return Order(command, at, viewer, envelope.id, envelope.match, envelope.step)
