"""What the referee needs to know of an edition, of all that its reader says."""

from __future__ import annotations

from kibitz.inputs import Model


class ReflectionFacts(Model):
    tokens: dict[str, str]  # each name with its colour, in the order of the buttons
