"""The built-in editions, which read the demo's table and the printed practice kit."""

from __future__ import annotations

from kibitz.simulator.table import practice_table, taught
from kibitz.vision.edition import Edition


def built_in(game: str) -> Edition:
    """Taught like any other edition, from a drawn photo, which takes a moment."""
    return taught(practice_table(game).lessons())
