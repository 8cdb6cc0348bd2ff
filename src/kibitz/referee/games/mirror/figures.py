"""The share of a player's guesses that were right. It reads the public sheet, and never a registered seal."""

from __future__ import annotations

from kibitz.inputs import Model, validated
from kibitz.referee.games.figure import Figure, Reached, added_by_seat
from kibitz.rules.match import Seat
from kibitz.scorebook.records import Record


class _Move(Model):
    player: Seat
    captured: bool | None = None  # None for a plain move


class _Sheet(Model):
    moves: list[_Move]


def _right_guesses(record: Record) -> dict[Seat, Reached]:
    """An attack captures if its guess is right, also one that the players have settled between themselves."""
    moves = validated(_Sheet, record.standing.sheet).moves
    return added_by_seat((move.player, move.captured, 1) for move in moves if move.captured is not None)


RIGHT_GUESSES = Figure("right_guesses", "share", _right_guesses)
