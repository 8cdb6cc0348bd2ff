"""What no one player may decide alone."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from kibitz.referee.matches.match import Match
from kibitz.rules.match import Action, Seat


def next_to_agree(match: Match[Any], agreed: frozenset[Seat]) -> Seat | None:
    """Whose consent an undo still lacks."""
    step = next(iter(match.last_step()), None)
    reopens_secrets = match.game.secret and match.state.over  # since the end, anyone could look at the seals
    if step is None:
        return None
    if reopens_secrets or match.game.undo_needs_all(step.before, step.action):
        return next((seat for seat in range(match.state.seats) if seat not in agreed), None)
    return _next_with_phone(match, match.game.deciders(step.before, step.action), agreed)


def next_to_allow(match: Match[Any], action: Action, agreed: frozenset[Seat]) -> Seat | None:
    """Whose consent a phone's action still lacks."""
    return _next_with_phone(match, match.game.deciders(match.state, action), agreed)


def _next_with_phone(match: Match[Any], seats: Sequence[Seat], agreed: frozenset[Seat]) -> Seat | None:
    return next((seat for seat in seats if seat in match.record.phones and seat not in agreed), None)
