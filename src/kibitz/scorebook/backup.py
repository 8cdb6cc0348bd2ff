"""Everything in one zip file. Restoring adds what is lacking and never removes anything."""

from __future__ import annotations

import io
import json
import logging
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Annotated, Any, Literal

from pydantic import Field

from kibitz.inputs import MEGABYTE, Model, Name, check_version, parse_json, validated
from kibitz.rules.message import Json, Refusal, say
from kibitz.scorebook.book import MAX_PEOPLE
from kibitz.scorebook.edition_store import MAX_EDITIONS, StoredEdition
from kibitz.scorebook.records import Entry, Hash, Id, Person, Record, Spelling
from kibitz.scorebook.store import Store

VERSION = 2
CONTENTS = "kibitz.json"
MAX_BACKUP_BYTES = 1000 * MEGABYTE
MAX_MEMBER_BYTES = 48 * MEGABYTE
MAX_UNPACKED_BYTES = 4 * MAX_BACKUP_BYTES
MAX_SPELLINGS = 20 * MAX_PEOPLE  # far more than anyone merges by hand
PHOTOS_UP_TO = 0.9  # of the largest backup; the rest is left for the older matches' sheets
FIRST_ZIP_DATE, LAST_ZIP_DATE = (1980, 1, 1, 0, 0, 0), (2107, 12, 31, 0, 0, 0)
UNZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, OverflowError, RuntimeError, ValueError)

log = logging.getLogger(__name__)


class _Edition(Model):
    name: Name
    hash: Hash


class _Contents(Model):
    format: Literal["kibitz-backup"]
    people: Annotated[list[Person], Field(max_length=MAX_PEOPLE)]
    spellings: Annotated[tuple[Spelling, ...], Field(max_length=MAX_SPELLINGS)] = ()
    matches: list[Id]  # the newest first
    editions: Annotated[list[_Edition], Field(max_length=MAX_EDITIONS)]


class _Outflow(io.RawIOBase):
    """It cannot seek, so zipfile never goes back to what has been sent."""

    def __init__(self) -> None:
        self._pieces: list[bytes] = []
        self.size = 0

    def write(self, data: Any) -> int:
        self._pieces.append(bytes(data))
        self.size += len(data)
        return len(data)

    def take(self) -> bytes:
        pieces, self._pieces = self._pieces, []
        return b"".join(pieces)


def stream_backup(store: Store) -> Iterator[bytes]:
    """The zip, a member at a time. It takes no room on the disk, which may be why it is wanted."""
    date, outflow = min(max(time.localtime()[:6], FIRST_ZIP_DATE), LAST_ZIP_DATE), _Outflow()
    with zipfile.ZipFile(outflow, "w") as archive:
        for name, content in _members(store, lambda: outflow.size < PHOTOS_UP_TO * MAX_BACKUP_BYTES):
            member = zipfile.ZipInfo(name, date)
            member.external_attr = 0o600 << 16
            # Photos do not shrink. Level 0 and not "stored", which some programs cannot read from a streamed zip.
            archive.writestr(member, content, zipfile.ZIP_DEFLATED, 0 if name.endswith(".jpg") else None)
            yield outflow.take()
    yield outflow.take()


def restore_backup(
    store: Store, file: IO[bytes], check: Callable[[Record], None], shelve: Callable[[bytes, str], StoredEdition]
) -> Json:
    """Adds all of it or, if that is refused, nothing. Returns how many were new or, of the matches, completed."""
    with _opened(file) as archive:
        check_version(document := parse_json(archive.read(CONTENTS)), VERSION)
        contents = validated(_Contents, document)
        for record in _records(archive, contents):
            check(record)
        archive.require_intact()
        known = {stored_edition.hash for stored_edition, _ in _edition_files(store)}
        on_the_shelf = {stored_edition.id for stored_edition in store.edition_store.editions}
        editions = [edition for edition in contents.editions if edition.hash not in known]
        added = set()
        try:
            for edition in reversed(editions):
                added.add(shelve(archive.read(f"editions/{edition.hash}.json"), edition.name).id)
            matches = store.book.restore(contents.people, _records(archive, contents), contents.spellings)
        except BaseException:
            store.edition_store.withdraw(added - on_the_shelf)
            raise
        _restore_photos(store, archive, contents)
        return {"matches": matches, "editions": len(editions)}


def _members(store: Store, has_room_for_photos: Callable[[], bool]) -> Iterator[tuple[str, bytes]]:
    listed, matches = [heading.id for heading in store.book.headings()], []
    editions = {}
    for stored_edition, data in _edition_files(store):
        if stored_edition.hash not in editions:
            editions[stored_edition.hash] = stored_edition.name
            yield f"editions/{stored_edition.hash}.json", data
    for match in listed:
        try:
            record = store.book.match(match)
        except Refusal as refusal:
            if refusal.message.code != "no_such_match":
                raise
            continue  # deleted during the download
        matches.append(match)
        public = record.changed(entries=tuple(map(_without_note, record.entries)))
        yield f"matches/{match}.json", public.model_dump_json(exclude={"phones", "handovers", "command_id"}).encode()
        for name in _photos(record):
            if has_room_for_photos() and (photo := store.photo_store.photo(name)):
                yield f"photos/{name}", photo
    contents = {
        "format": "kibitz-backup",
        "version": VERSION,
        "people": [person.model_dump() for person in store.book.people()],
        "spellings": [spelling.model_dump() for spelling in store.book.spellings()],
        "matches": matches,
        "editions": [{"name": name, "hash": digest} for digest, name in editions.items()],
    }
    yield CONTENTS, json.dumps(contents).encode()


def _without_note(entry: Entry) -> Entry:
    """A private note stays in the log as an empty one, since entries refer to each other by number."""
    is_note = entry.command["do"] == "note"
    return entry.model_copy(update={"command": entry.command | {"seals": [], "text": ""}}) if is_note else entry


def _edition_files(store: Store) -> Iterator[tuple[StoredEdition, bytes]]:
    """A damaged edition must neither stop a backup nor keep its good copy out."""
    for stored_edition in store.edition_store.editions:
        try:
            yield stored_edition, store.edition_store.read(stored_edition.hash)
        except Refusal:
            log.warning("The edition %s is damaged", stored_edition.hash)


def _photos(record: Record) -> list[str]:
    return [entry.photo for entry in record.entries if entry.photo and entry.photo.startswith(record.id)]


def _restore_photos(store: Store, archive: _Archive, contents: _Contents) -> None:
    """As far as they fit. The sheets are in by now, so nothing here may refuse the restore."""
    try:
        for record in _records(archive, contents):
            for name in (name for name in reversed(_photos(record)) if archive.has(f"photos/{name}")):
                store.photo_store.adopt(name, archive.read(f"photos/{name}"), record.started_at)
    except (Refusal, OSError) as error:
        log.warning("Not all photos were restored: %r", error)


def _records(archive: _Archive, contents: _Contents) -> Iterator[Record]:
    for match in contents.matches:
        record = validated(Record, parse_json(archive.read(f"matches/{match}.json")))
        yield record.changed(phones={}, handovers=(), command_id=None)


class _Archive:
    """A backup, also one that was unpacked and zipped again: in a folder, with backslashes, or in capitals."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise Refusal("file_too_large", megabytes=MAX_UNPACKED_BYTES // MEGABYTE)
        if {member.compress_type for member in archive.infolist()} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
            raise Refusal("not_a_backup", cause=say("zip_repacked").as_json())
        self._members = {member.filename.replace("\\", "/").lower(): member for member in archive.infolist()}
        tops = [name.removesuffix(CONTENTS) for name in self._members if name.rpartition("/")[2] == CONTENTS]
        least_deep = min((top.count("/") for top in tops), default=0)
        tops = [top for top in tops if top.count("/") == least_deep]
        if len(tops) > 1:
            raise Refusal("not_a_backup", cause=say("zip_several_backups").as_json())
        self._top = tops[0] if tops else ""

    def has(self, name: str) -> bool:
        return self._top + name in self._members

    def read(self, name: str) -> bytes:
        if not self.has(name):
            raise Refusal("not_a_backup", cause=say("zip_lacks", name=name).as_json())
        member = self._members[self._top + name]
        if member.file_size > MAX_MEMBER_BYTES:
            raise Refusal("file_too_large", megabytes=MAX_MEMBER_BYTES // MEGABYTE)
        with _unzipping(), self._archive.open(member) as stream:
            return stream.read(member.file_size)

    def require_intact(self) -> None:
        with _unzipping():
            if damaged := self._archive.testzip():
                raise Refusal("not_a_backup", cause=say("zip_damaged", name=damaged[:100]).as_json())


@contextmanager
def _opened(file: IO[bytes]) -> Iterator[_Archive]:
    with _unzipping():
        archive = zipfile.ZipFile(file)
    with archive:
        yield _Archive(archive)


@contextmanager
def _unzipping() -> Iterator[None]:
    try:
        yield
    except UNZIP_ERRORS as error:
        raise Refusal("not_a_backup", cause=say("zip_unreadable").as_json()) from error
