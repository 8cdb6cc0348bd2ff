"""Inside kibitz and in the log a player is a seat. People are told names."""

from __future__ import annotations

from collections.abc import Sequence

from kibitz.referee.texts.words import seat_values
from kibitz.rules.message import Message, say

LATER_VALUES = {"undone": {"what": say("last_step").as_json()}}  # for the logs of releases that did not store them


def named(message: Message, names: Sequence[str | None]) -> Message:
    """Puts names in for the values that the message's text declares as seats, as in `{player:seat}`."""
    seats = seat_values().get(message.code, frozenset())

    def name(seat: object) -> object:
        if isinstance(seat, list | tuple):
            return [name(one) for one in seat]
        if type(seat) is not int or not 0 <= seat < len(names):
            return seat
        return names[seat] or say("player_number", number=seat + 1).as_json()

    def within(value: object) -> object:
        if isinstance(value, dict) and isinstance(value.get("values"), dict):
            return named(Message(value.get("code", ""), value["values"]), names).as_json()
        return [within(one) for one in value] if isinstance(value, list) else value

    given = {**LATER_VALUES.get(message.code, {}), **message.values}
    values = {key: name(value) if key in seats else within(value) for key, value in given.items()}
    return Message(message.code, values)
