"""Which phone holds which seat."""

from __future__ import annotations

import math
from typing import Any

from kibitz.referee.games.registry import game_named
from kibitz.referee.matches.match import Match
from kibitz.rules.match import Seat
from kibitz.rules.message import Refusal
from kibitz.scorebook.records import Record, Setup

STILL_SEATED = 900.0  # seconds for which a press that let a phone in holds a seat that no other could take over


class Seating:
    """Remembers which button let each phone in, so that the next match finds them seated."""

    def __init__(self) -> None:
        self._by_button: dict[int, tuple[str, float]] = {}  # the phone that it let in, and when

    def note(self, button: int, phone: str, now: float) -> None:
        others = {other: one for other, one in self._by_button.items() if one[0] != phone}
        self._by_button = others | {button: (phone, now)}

    def phones_for(self, setup: Setup, now: float) -> dict[Seat, str]:
        since = now - STILL_SEATED if game_named(setup.game).secret else -math.inf
        phones = {button: phone for button, (phone, at) in self._by_button.items() if at >= since}
        return {seat: phones[player.button] for seat, player in enumerate(setup.players) if player.button in phones}


def seat_of_phone(record: Record, phone: str | None) -> Seat | None:
    return next((seat for seat, own in record.phones.items() if own == phone), None)


def sit(match: Match[Any], seat: Seat, phone: str | None) -> None:
    """A seat stays with its phone for the match."""
    phones = match.record.phones
    if phone is None or phones.get(seat) == phone:
        return
    if match.game.secret and seat in phones:
        raise Refusal("seat_taken", player=seat)
    if match.game.secret and phone in phones.values():
        raise Refusal("already_seated")
    match.change(match.record.changed(phones={s: p for s, p in phones.items() if p != phone} | {seat: phone}))
