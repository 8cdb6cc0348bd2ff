"""Adds those of a file's plays to the scorebook that are good and new."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from kibitz.inputs import MEGABYTE, decode_text, parse_json
from kibitz.referee.imports.as_pad import as_record
from kibitz.referee.imports.bg_stats import bg_stats_plays
from kibitz.referee.imports.play import Found, Play
from kibitz.referee.imports.sheets import sheet_plays
from kibitz.rules.message import Json, Message, Refusal, say
from kibitz.scorebook.book import Scorebook
from kibitz.scorebook.records import Person

MAX_IMPORT_BYTES = 50 * MEGABYTE
PLAYS_PER_COMMIT = 500  # a press at the table waits for the commit in hand; smaller ones write the indexes more often


class _New(NamedTuple):
    label: Message
    play: Play


@dataclass
class Report:
    added: int = 0
    known: int = 0  # those that were here already
    left_out: list[Message] = field(default_factory=list)
    changed: list[Message] = field(default_factory=list)  # added, but not quite as the file has them

    def as_json(self) -> Json:
        lists = {"left_out": self.left_out, "changed": self.changed}
        return {"added": self.added, "known": self.known} | {
            key: [message.as_json() for message in messages] for key, messages in lists.items()
        }


def import_plays(book: Scorebook, data: bytes) -> Report:
    """A refusal means that nothing was added. If the disk fills up later, the report names what is lacking."""
    report = Report()
    new = sorted(_new_plays(book, data, report), key=lambda one: one.play.started_at, reverse=True)
    for start in range(0, len(new), PLAYS_PER_COMMIT):
        try:
            _add(book, new[start : start + PLAYS_PER_COMMIT], report)
        except Refusal as refusal:
            if not report.added:
                raise
            report.left_out += [_about(one.label, refusal.message) for one in new[start:]]
            break
    return report


def _new_plays(book: Scorebook, data: bytes, report: Report) -> list[_New]:
    new: dict[str, _New] = {}
    for found in _plays(data):
        if isinstance(found.play, Message):
            report.left_out.append(_about(found.label, found.play))
        elif found.play.id in new or book.has(found.play.id):
            report.known += 1
        else:
            new[found.play.id] = _New(found.label, found.play)
    return list(new.values())


def _add(book: Scorebook, plays: Sequence[_New], report: Report) -> None:
    records, left_out, changed = [], [], []
    for label, play in plays:
        try:
            records.append(as_record(play))
            changed += [_about(label, change) for change in play.changes]
        except Refusal as refusal:
            left_out.append(_about(label, refusal.message))
    players = (player for record in records for player in record.setup.players)
    report.added += book.restore([Person(id=p.person, name=p.name) for p in players if p.person and p.name], records)
    report.left_out += left_out
    report.changed += changed


def _about(label: Message, cause: Message) -> Message:
    return say("import_about", play=label.as_json(), cause=cause.as_json())


def _plays(data: bytes) -> Iterator[Found]:
    """The content tells which kind of file it is, whatever its name."""
    if data.startswith(b"PK\x03\x04"):
        raise Refusal("import_is_zip")
    if re.match(r"\s*[{\[]", text := decode_text(data)):
        return bg_stats_plays(parse_json(data))
    return sheet_plays(text)
