"""An empty file for each match, named by its id, start and game, so that a match with no copy left can be named.

An empty file can be made even on a full disk.
"""

from __future__ import annotations

import logging
import re
from datetime import datetime
from pathlib import Path

from kibitz.rules.message import Message, say
from kibitz.scorebook.records import Record

NAME = re.compile(r"(?P<id>[0-9a-f]{16})-(?P<started>[0-9]{1,11})-(?P<game>\w+)")

log = logging.getLogger(__name__)


class Roll:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def add(self, record: Record) -> None:
        game = re.sub(r"\W", "_", record.setup.game)
        try:
            self._folder.mkdir(exist_ok=True)
            if not (path := self._folder / f"{record.id}-{int(record.started_at)}-{game}").exists():
                path.touch()
        except OSError as error:
            log.warning("The match %s was not put on the roll: %s", record.id, error)

    def strike(self, match: str) -> None:
        for path in self._folder.glob(f"{match}-*"):
            path.unlink()

    def ids(self) -> set[str]:
        return {found["id"] for found in self._names("*")}

    def describe(self, match: str) -> Message:
        for found in self._names(f"{match}-*"):
            date = datetime.fromtimestamp(int(found["started"]))
            return say("match_of_date", game=found["game"], date=f"{date:%Y-%m-%d %H:%M}", id=match)
        return say("match_with_id", id=match)

    def _names(self, pattern: str) -> list[re.Match[str]]:
        return [found for path in self._folder.glob(pattern) if (found := NAME.fullmatch(path.name))]
