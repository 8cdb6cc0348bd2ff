"""Opens the data folder for a command."""

from __future__ import annotations

from pathlib import Path

from kibitz.inputs import MEGABYTE
from kibitz.referee.games.registry import measures_of
from kibitz.scorebook.store import Store


def open_store(data: Path, photo_quota_mb: int = 1000) -> Store:
    """The scorebook knows no game, so it is told here how to measure a match for the games' own figures."""
    return Store(data, photo_quota_mb * MEGABYTE, measures_of)
