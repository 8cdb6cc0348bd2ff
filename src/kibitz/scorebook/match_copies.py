"""A plain file for each match and one for the people, from which a damaged database is rebuilt.

Beside `ID.json` there may be `ID.steps`, with a line for each later step; `ID.behind`, which says that a write has
failed; and `ID.deleted`, which is the spare while its match is being deleted.
"""

from __future__ import annotations

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal, TypeVar

from kibitz.inputs import Model, check_version, writing
from kibitz.rules.message import Refusal
from kibitz.scorebook.records import Id, Person, Record, Spelling
from kibitz.scorebook.steps import take_steps
from kibitz.scorebook.tables import PEOPLE, Kept

VERSION = 2
LAST = "last"
ANY_ID = "[0-9a-f]" * 16
M = TypeVar("M", bound=Model)

log = logging.getLogger(__name__)


class _Match(Model):
    version: Literal[1, 2] = 2
    number: int
    revision: int = 0
    match: Record


class SparePeople(Model):
    version: Literal[1, 2] = 2
    revision: int = 0
    people: tuple[Person, ...]
    spellings: tuple[Spelling, ...] = ()


class _Last(Model):
    version: Literal[1, 2] = 2
    match: Id


class MatchCopies:
    """Writes are not synced, since the database is what outlasts a power cut; and they never fail a commit."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._last: str | None = None
        self.unwritten: set[str] = set()  # those whose write has failed since the start

    def keep_match(self, kept: Kept) -> None:
        with self._updating(match := kept.record.id):
            self._write(match, _Match(number=kept.number, revision=kept.revision, match=kept.record))
            self._path(match, "steps").unlink(missing_ok=True)

    def keep_step(self, match: str, step: str) -> None:
        """For a spare that is up to date but for this."""
        with self._updating(match), self._path(match, "steps").open("a", encoding="utf-8") as file:
            file.write(step + "\n")

    def keep_people(self, people: SparePeople) -> None:
        with self._updating(PEOPLE):
            self._write(PEOPLE, people)

    def note_last(self, match: str) -> None:
        """So that a start finds the last write without going through them all."""
        if match != self._last:
            try:
                self._write(LAST, _Last(match=match))
                self._last = match
            except OSError as error:
                log.warning("The last match was not noted: %s", error)

    @contextmanager
    def deleting(self, match: str) -> Iterator[None]:
        """The spare is put back if the block fails. Renaming needs no room, which writing it anew would."""
        spare, aside = self._path(match), self._path(match, "deleted")
        with writing():
            if had_spare := spare.is_file():
                spare.replace(aside)
        try:
            yield
        except BaseException:
            if had_spare:
                aside.replace(spare)
            raise

    def is_deleted(self, match: str) -> bool:
        return self._path(match, "deleted").exists()

    def is_behind(self, name: str) -> bool:
        return name in self.unwritten or self._path(name, "behind").exists()

    def drop(self, match: str) -> None:
        self.unwritten.discard(match)
        for kind in ("json", "steps", "behind", "deleted"):
            self._path(match, kind).unlink(missing_ok=True)

    def set_aside(self, match: str) -> None:
        """What is left of a lost match stays, for whoever wants to pick it over."""
        for kind in ("json", "steps"):
            if (path := self._path(match, kind)).exists():
                path.replace(self._folder / f"damaged-{path.name}")
        self.drop(match)

    def ids(self) -> set[str]:
        """Of every match that has left a trace here."""
        return {path.stem for path in self._folder.glob(f"{ANY_ID}.*")} | (self.unwritten - {PEOPLE})

    def last(self) -> str | None:
        last = self._read(LAST, _Last)
        return last.match if last else None

    def people(self) -> SparePeople | None:
        return self._read(PEOPLE, SparePeople)

    def match(self, match: str) -> Kept | None:
        """As far as it can be read. Where that is not to its end, it counts as behind."""
        spare = self._read(match, _Match)
        if spare is None or spare.match.id != match:
            return None
        record = spare.match
        if self._path(match, "steps").exists():
            try:
                record = self._after_steps(record)
            except (OSError, ValueError, TypeError, LookupError) as error:
                log.error("The steps of the spare copy %s cannot be read: %s", match, type(error).__name__)
                self.unwritten.add(match)
        return Kept(spare.number, spare.revision, record)

    def _after_steps(self, record: Record) -> Record:
        document = record.model_dump(mode="json")
        for line in self._path(record.id, "steps").read_bytes().splitlines():
            try:
                step = json.loads(line)
            except ValueError:  # such as the last line after a power cut
                self.unwritten.add(record.id)
                break
            if step["seq"] > len(record.entries):
                take_steps(document["standing"], [step])
                document["entries"].append(step)
        return Record.model_validate(document)

    @contextmanager
    def _updating(self, name: str) -> Iterator[None]:
        try:
            yield
            self._path(name, "behind").unlink(missing_ok=True)
            self.unwritten.discard(name)
        except OSError as error:
            log.warning("The spare copy %s was not written: %s", name, error)
            self.unwritten.add(name)
            with suppress(OSError):  # an empty file fits on a full disk; where not even that works, the log has it
                self._path(name, "behind").touch()

    def _path(self, name: str, kind: str = "json") -> Path:
        return self._folder / f"{name}.{kind}"

    def _write(self, name: str, spare: Model) -> None:
        self._folder.mkdir(exist_ok=True)
        (draft := self._folder / "draft").write_text(spare.model_dump_json(), encoding="utf-8")
        draft.replace(self._path(name))

    def _read(self, name: str, kind: type[M]) -> M | None:
        """None if it is missing or damaged. One of a newer kibitz is refused."""
        path = self._path(name)
        try:
            check_version(document := json.loads(path.read_bytes()), VERSION)
            return kind.model_validate(document)
        except FileNotFoundError:
            return None
        except (OSError, ValueError, RecursionError, Refusal) as error:
            if isinstance(error, Refusal) and error.message.code == "newer_format":
                raise Refusal("about_file", file=str(path), cause=error.message.as_json()) from error
            log.error("The spare copy %s cannot be read: %s", path, error)
            return None
