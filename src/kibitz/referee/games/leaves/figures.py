"""A player's quickest right claim.

The log does not say when a card was turned, so a round is timed from the end of the one before, or the match's start.
"""

from __future__ import annotations

from collections.abc import Iterator

from kibitz.inputs import Model, validated
from kibitz.referee.games.figure import Figure, Reached
from kibitz.rules.leaves.match import Judge, Skip, Stop
from kibitz.rules.match import Seat
from kibitz.scorebook.records import Record, Seconds

QUICKEST = 1.0  # seconds; nobody lays five cards in less, so such a round was entered after it had been played


class _Claim(Model):
    player: Seat
    correct: bool


class _Round(Model):
    claims: list[_Claim]
    taker: Seat | None


class _Sheet(Model):
    rounds: list[_Round]


class _Press(Model):
    player: Seat
    pressed_at: Seconds = 0


def _quickest_claims(record: Record) -> dict[Seat, Reached]:
    rounds = validated(_Sheet, record.standing.sheet).rounds
    won_by_claim = {
        (number, claim.player)
        for number, one in enumerate(rounds, 1)
        for claim in one.claims
        if claim.correct and claim.player == one.taker
    }
    times = [(seconds, seat) for number, seat, seconds in _presses(record) if (number, seat) in won_by_claim]
    return {seat: (seconds, 1) for seconds, seat in sorted(times, reverse=True) if seconds >= QUICKEST}


def _presses(record: Record) -> Iterator[tuple[int, Seat, float]]:
    """Each press that stands: its round, its seat, and the seconds that the round had lasted."""
    undone, last_verdict = record.undone, 0.0
    began: dict[int, float] = {}
    for entry in (entry for entry in record.entries if entry.seq not in undone):
        if entry.command["do"] in (Judge.do, Skip.do):
            last_verdict = entry.t
        elif entry.command["do"] == Stop.do:
            press, number = validated(_Press, entry.command), entry.about.get("round", 0)
            yield number, press.player, (press.pressed_at or entry.t) - began.setdefault(number, last_verdict)


QUICKEST_CLAIM = Figure("quickest_claim", "quickest", _quickest_claims)
