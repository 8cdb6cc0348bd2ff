"""The actions that every game has, and any action as JSON: in the API, in recordings and in the log alike."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from kibitz.inputs import bad_value, fold, tidy, validated
from kibitz.rules.match import Abandon, Action, Points, Resign, Seat
from kibitz.rules.message import Json, Refusal, say
from kibitz.rules.typed_score import typed_score, with_minus_first


@dataclass(frozen=True)
class Undo(Action):
    do = "undo"
    entry: int | None = None
    player: Seat | None = None  # who agrees, where it needs both


@dataclass(frozen=True)
class Answer(Action):
    do = "answer"
    keywords = ("choice",)
    simultaneous = True  # it names its question instead
    choice: str
    question: str | None = None


@dataclass(frozen=True)
class Hint(Action):
    do = "hint"
    simultaneous = True
    whole: bool = False


@dataclass(frozen=True)
class ConfirmCard(Action):
    do = "confirm_card"
    content: Json | None = None  # as in a deck file; by default what was proposed


SHARED: tuple[type[Action], ...] = (Undo, Answer, ConfirmCard, Resign, Abandon)


def parse_command(command: Json, own: Sequence[type[Action]], names: Sequence[str | None]) -> Action:
    """`own` are the game's actions; a `player` is a seat's number, from 0, or one of `names`."""
    do = fold(command.get("do"))
    kind = next((kind for kind in (*own, *SHARED) if kind.do == do), None)
    if kind is None:
        raise Refusal("unknown_command", do=str(do)[:40], known=[kind.do for kind in (*own, *SHARED)])
    fields = {key: _folded(value) if key in kind.keywords else value for key, value in command.items()}
    fields |= {name: fields[spelt] for name, spelt in kind.spelt.items() if spelt in fields}
    if fields.get("player") is not None:
        fields["player"] = seat_of(fields["player"], names)
    fields |= {key: _number_in(fields[key]) for key in kind.typed if isinstance(fields.get(key), str)}
    for key in kind.seat_lists:
        if isinstance(fields.get(key), list):
            fields[key] = [seat_of(player, names) for player in fields[key]]
    if isinstance(fields.get("choice"), int):
        fields["choice"] = str(fields["choice"])
    try:
        action = validated(kind, fields)
        json.dumps(as_command(action), allow_nan=False, ensure_ascii=False).encode()
    except Refusal as refusal:
        where = refusal.message.values["where"]
        raise Refusal(
            "bad_value", **{**refusal.message.values, "where": kind.spelt.get(str(where), where)}
        ) from refusal
    except ValueError as error:
        raise bad_value(kind.do, say("value_impossible")) from error
    return action


def as_command(action: Any) -> Json:
    return {"do": action.do, **{action.spelt.get(name, name): value for name, value in asdict(action).items()}}


def seat_of(player: object, names: Sequence[str | None]) -> Seat:
    if type(player) is int and 0 <= player < len(names):
        return player
    for seat, name in enumerate(names):
        if name and isinstance(player, str) and name.casefold() == tidy(player).casefold():
            return seat
    raise Refusal("no_such_player", name=str(player)[:40])


def _number_in(text: str) -> Points:
    """Only a null blanks a cell, so that a text with no number in it cannot wipe a score out."""
    if (score := typed_score(with_minus_first(text))) is None:
        raise Refusal("score_unreadable", text=text[:40])
    return score


def _folded(value: Any) -> Any:
    if isinstance(value, dict):
        return {fold(key): fold(inner) for key, inner in value.items()}
    return [fold(inner) for inner in value] if isinstance(value, list) else fold(value)
