"""Which phone holds which seat. A seat can change hands; its secrets stay with the phone that entered them."""

from __future__ import annotations

import math
from typing import Any

from kibitz.referee.effects import News
from kibitz.referee.games.registry import game_named
from kibitz.referee.matches.match import Match
from kibitz.referee.matches.so_far import Done
from kibitz.rules.match import Action, Seat
from kibitz.rules.message import Json, Refusal, say
from kibitz.scorebook.records import Handover, Record, Setup

STILL_SEATED = 900.0  # seconds for which a press that let a phone in holds a seat in a game with secrets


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

    def sit(self, match: Match[Any], seat: Seat, phone: str) -> None:
        """Whoever has held the seat loses it. The opponent could do this too, so the table is told."""
        holder = match.record.phones.get(seat)
        if holder == phone:
            return
        require_free_to_sit(match, phone)
        _hand_over(match, seat, phone)
        self._forget(holder)
        if match.game.secret and (holder or withheld(match, seat)):
            match.news.append(News(say("seat_taken_over", player=seat), "ask", seat))

    def leave(self, match: Match[Any], phone: str) -> None:
        if (seat := seat_of_phone(match.record, phone)) is not None:
            _hand_over(match, seat, None)
            match.news.append(News(say("seat_given_up", player=seat)))
        self._forget(phone)

    def _forget(self, phone: str | None) -> None:
        self._by_button = {button: one for button, one in self._by_button.items() if one[0] != phone}


def seat_of_phone(record: Record, phone: str | None) -> Seat | None:
    return next((seat for seat, own in record.phones.items() if own == phone), None)


def require_free_to_sit(match: Match[Any], phone: str) -> None:
    if match.game.secret and seat_of_phone(match.record, phone) is not None:
        raise Refusal("already_seated")


def private_views(match: Match[Any]) -> dict[Seat, Json | None]:
    return {seat: match.game.private(match.state, seat, withheld(match, seat)) for seat in match.record.phones}


def withheld(match: Match[Any], seat: Seat) -> list[Action]:
    """The seat's private actions that another phone than its present one has entered."""
    handovers = [handover for handover in match.record.handovers if handover.seat == seat]
    if not handovers:
        return []
    holder = match.record.phones.get(seat)

    def author(seq: int) -> str | None:
        return next((handover.phone for handover in handovers if seq <= handover.until), holder)

    return [done.action for done in _private_steps(match, seat) if author(done.seq) != holder]


def _private_steps(match: Match[Any], seat: Seat) -> list[Done[Any]]:
    return [done for done in match.history if match.game.owner_of(done.action) == seat]


def _hand_over(match: Match[Any], seat: Seat, phone: str | None) -> None:
    record = match.record
    handovers = record.handovers
    accounted_for = max((handover.until for handover in handovers if handover.seat == seat), default=0)
    if any(done.seq > accounted_for for done in _private_steps(match, seat)):
        handovers += (Handover(seat=seat, phone=record.phones.get(seat), until=len(record.entries)),)
    others = {other: own for other, own in record.phones.items() if other != seat and own != phone}
    match.change(record.changed(phones=others | ({seat: phone} if phone else {}), handovers=handovers))
