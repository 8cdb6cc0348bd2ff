"""A phone takes a seat, takes one over, or gives its own up."""

from __future__ import annotations

from functools import partial
from typing import Any

from kibitz.referee.commands.order import LeaveSeat, Sit, Viewer
from kibitz.referee.matches.actions import seat_of
from kibitz.referee.matches.match import Match
from kibitz.referee.matches.seating import require_free_to_sit
from kibitz.referee.table import Table
from kibitz.rules.message import Refusal, say


def change_seat(table: Table, match: Match[Any], command: Sit | LeaveSeat, viewer: Viewer | None) -> None:
    """Where there are secrets, a seat that is held takes the owner's PIN or the next player's consent."""
    seat = seat_of(command.player, match.names) if isinstance(command, Sit) else None
    if viewer is None or (phone := viewer.phone) is None:
        return
    if seat is None or isinstance(command, LeaveSeat):
        table.seating.leave(match, phone)
        return
    sit = partial(table.seating.sit, match, seat, phone)
    is_contested = match.game.secret and match.record.phones.get(seat, phone) != phone
    if is_contested and not command.take_over:
        raise Refusal("seat_taken", player=seat)
    if is_contested and not viewer.gave_pin:
        require_free_to_sit(match, phone)
        other = (seat + 1) % match.state.seats
        table.confirm(say("agree_to_takeover", player=other, holder=seat), sit, only=other)
    else:
        sit()
