"""What the referee needs to know of an edition, of all that its reader says."""

from __future__ import annotations

from kibitz.inputs import Model


class MirrorFacts(Model):
    start: tuple[str, ...]  # the rows of the start position
    reads_seals: bool = False
