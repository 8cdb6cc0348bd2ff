"""The share of the best score that a player has found."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from kibitz.inputs import Model, validated
from kibitz.referee.games.figure import Figure, Reached, added_by_seat
from kibitz.rules.match import MAX_SCORE, Seat
from kibitz.scorebook.records import Record


class _Turn(Model):
    player: Seat
    score: int | None


class _Best(Model):
    score: Annotated[int, Field(le=MAX_SCORE)]


class _Round(Model):
    turns: list[_Turn]
    best: _Best | None


class _Sheet(Model):
    rounds: list[_Round]


def _best_found(record: Record) -> dict[Seat, Reached]:
    """Only a round whose card is known has a best score. A turn finds none of it at the least, and all at the most."""
    return added_by_seat(
        (turn.player, min(max(turn.score, 0), one.best.score), one.best.score)
        for one in validated(_Sheet, record.standing.sheet).rounds
        if one.best and one.best.score > 0
        for turn in one.turns
        if turn.score is not None
    )


BEST_FOUND = Figure("best_found", "share", _best_found)
