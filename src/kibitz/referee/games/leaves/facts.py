"""What the referee needs to know of an edition, of all that its reader says."""

from __future__ import annotations

from kibitz.inputs import Model
from kibitz.vision.photo import Point

Face = tuple[tuple[str, ...], ...]  # the kinds of leaf on one side of a puzzle card, by row


class LeavesFacts(Model):
    kinds: dict[str, str | None]  # each name with its colour
    middle: Point  # where the pattern card lies, in shares of the frame
    square: bool  # whether a puzzle card also fits after a quarter turn
    puzzle: list[tuple[Face, Face]] | None = None  # the cards' fronts and backs, once they are taught
