"""What no one player may decide alone."""

from __future__ import annotations

from typing import Any

from kibitz.referee.matches.match import Match
from kibitz.rules.match import Seat


def next_to_agree(match: Match[Any], agreed: frozenset[Seat]) -> Seat | None:
    """Whose consent an undo still lacks."""
    step = next(iter(match.last_step()), None)
    reopens_secrets = match.game.secret and match.state.over  # since the end, anyone could look at the seals
    if step is None or not (reopens_secrets or match.game.undo_needs_all(step.before, step.action)):
        return None
    return next((seat for seat in range(match.state.seats) if seat not in agreed), None)
