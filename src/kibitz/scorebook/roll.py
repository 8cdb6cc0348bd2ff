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
        self._listed: dict[str, str] | None = None  # file names by match; a usual start does not wait for them

    def add(self, record: Record) -> None:
        name = f"{record.id}-{int(record.started_at)}-" + re.sub(r"\W", "_", record.setup.game)
        try:
            self._folder.mkdir(exist_ok=True)
            if not (self._folder / name).exists():
                (self._folder / name).touch()
        except OSError as error:
            log.warning("The match %s was not put on the roll: %s", record.id, error)
        if self._listed is not None:
            self._listed[record.id] = name

    def strike(self, match: str) -> None:
        if name := self._names().pop(match, None):
            (self._folder / name).unlink(missing_ok=True)

    def ids(self) -> set[str]:
        return set(self._names())

    def describe(self, match: str) -> Message:
        if (found := NAME.fullmatch(self._names().get(match, ""))) is None:
            return say("match_with_id", id=match)
        date = datetime.fromtimestamp(int(found["started"]))
        return say("match_of_date", game=found["game"], date=f"{date:%Y-%m-%d %H:%M}", id=match)

    def _names(self) -> dict[str, str]:
        if self._listed is None:
            names = (NAME.fullmatch(path.name) for path in self._folder.glob("*"))
            self._listed = {found["id"]: found[0] for found in names if found}
        return self._listed
