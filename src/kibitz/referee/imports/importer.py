"""Adds a file's plays to the scorebook: all that are good and new, in one commit."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from kibitz.inputs import MEGABYTE, decode_text, parse_json
from kibitz.referee.imports.bg_stats import bg_stats_plays
from kibitz.referee.imports.play import Found, as_record, person_id
from kibitz.referee.imports.sheets import sheet_plays
from kibitz.rules.message import Json, Message, Refusal, say
from kibitz.scorebook.book import NoSuchMatch, Scorebook
from kibitz.scorebook.records import Person, Record

MAX_IMPORT_BYTES = 50 * MEGABYTE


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
    report = Report()
    people: dict[str, Person] = {}
    new: dict[str, tuple[float, str]] = {}  # by id, the date and the record as JSON, which takes far less memory
    for found in _plays(data):
        play, label = found.play, found.label.as_json()
        if isinstance(play, Message):
            report.left_out.append(say("import_about", play=label, cause=play.as_json()))
        elif play.id in new or _is_here(book, play.id):
            report.known += 1
        else:
            try:
                new[play.id] = play.started_at, as_record(play).model_dump_json()
            except Refusal as refusal:
                report.left_out.append(say("import_about", play=label, cause=refusal.message.as_json()))
                continue
            report.changed += [say("import_about", play=label, cause=change.as_json()) for change in play.changes]
            for name in filter(None, (seat.name for seat in play.seats)):
                people.setdefault(person_id(name), Person(id=person_id(name), name=name))
    newest_first = sorted(new.values(), key=lambda dated: dated[0], reverse=True)
    if new:
        report.added = book.restore(list(people.values()), (Record.model_validate_json(one) for _, one in newest_first))
    return report


def _plays(data: bytes) -> Iterator[Found]:
    """The content tells which kind of file it is, whatever its name."""
    if data.startswith(b"PK\x03\x04"):
        raise Refusal("import_is_zip")
    if re.match(r"\s*[{\[]", text := decode_text(data)):
        return bg_stats_plays(parse_json(data))
    return sheet_plays(text)


def _is_here(book: Scorebook, match: str) -> bool:
    try:
        book.match(match)
    except NoSuchMatch:
        return False
    return True
