"""Who plays a rematch."""

from __future__ import annotations

from typing import Any

from kibitz.referee.matches.match import Match
from kibitz.rules.match import Resign, Seat


def seats_for_rematch(match: Match[Any]) -> list[Seat]:
    """Whoever left stays out, unless too few would remain: then the last to resign only gave the match up."""
    leavers = [done.action.player for done in match.history if isinstance(done.action, Resign)]
    spare = match.state.seats - match.game.seats[0]
    return [seat for seat in range(match.state.seats) if seat not in leavers[:spare]]
