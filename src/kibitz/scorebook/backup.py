"""Everything in one zip file. Restoring adds what is lacking and never removes anything."""

from __future__ import annotations

import json
import logging
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Annotated, Literal

from pydantic import Field

from kibitz.inputs import MEGABYTE, Model, Name, check_version, parse_json, validated
from kibitz.rules.message import Json, Refusal
from kibitz.scorebook.book import MAX_PEOPLE
from kibitz.scorebook.records import Hash, Id, Person, Record
from kibitz.scorebook.shelf import MAX_EDITIONS
from kibitz.scorebook.store import Store

VERSION = 1
CONTENTS = "kibitz.json"
MAX_BACKUP_BYTES = 1000 * MEGABYTE
MAX_MEMBER_BYTES = 48 * MEGABYTE
MAX_UNPACKED_BYTES = 4 * MAX_BACKUP_BYTES

log = logging.getLogger(__name__)


class _Edition(Model):
    name: Name
    hash: Hash


class _Contents(Model):
    format: Literal["kibitz-backup"]
    people: Annotated[list[Person], Field(max_length=MAX_PEOPLE)]
    matches: list[Id]  # the newest first
    editions: Annotated[list[_Edition], Field(max_length=MAX_EDITIONS)]


def write_backup(store: Store, file: IO[bytes]) -> None:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        matches = [heading.id for heading in store.book.headings()]
        editions = dict(_intact_editions(store))
        for digest in editions:
            archive.writestr(f"editions/{digest}.json", store.shelf.read(digest))
        for match in matches:
            record = store.book.match(match)
            archive.writestr(f"matches/{match}.json", record.model_dump_json(exclude={"phones"}))
            for name in _photos(record):
                # The oldest photos are left out where they would make the backup too large to restore.
                if file.tell() < 0.9 * MAX_BACKUP_BYTES and (photo := store.album.photo(name)):
                    archive.writestr(f"photos/{name}", photo, zipfile.ZIP_STORED)
        contents = {
            "format": "kibitz-backup",
            "version": VERSION,
            "people": [person.model_dump() for person in store.book.people()],
            "matches": matches,
            "editions": [{"name": name, "hash": digest} for digest, name in editions.items()],
        }
        archive.writestr(CONTENTS, json.dumps(contents))


def restore_backup(
    store: Store, file: IO[bytes], check: Callable[[Record], None], shelve: Callable[[bytes, str], object]
) -> Json:
    """The whole file is read, and every match checked, before anything is added. Returns how many were new."""
    with _opened(file) as archive:
        check_version(document := parse_json(_member(archive, CONTENTS)), VERSION)
        contents = validated(_Contents, document)
        for record in _records(archive, contents):
            check(record)
        if damaged := archive.testzip():
            raise Refusal("not_a_backup", cause=f"{damaged[:100]} is damaged")
        known = dict(_intact_editions(store))
        editions = [edition for edition in contents.editions if edition.hash not in known]
        for edition in reversed(editions):
            shelve(_member(archive, f"editions/{edition.hash}.json"), edition.name)
        ids = store.book.adopt_people(contents.people)
        matches, names = 0, set(archive.namelist())
        for record in _records(archive, contents):
            players = (p.model_copy(update={"person": ids.get(p.person or "", p.person)}) for p in record.setup.players)
            matches += store.book.adopt(record.with_players(tuple(players)))
            for name in (name for name in reversed(_photos(record)) if f"photos/{name}" in names):
                store.album.adopt(name, _member(archive, f"photos/{name}"), record.started_at)
        return {"matches": matches, "editions": len(editions)}


def _intact_editions(store: Store) -> Iterator[tuple[str, str]]:
    """Each one's hash and name. A damaged edition must neither stop a backup nor keep its good copy out."""
    for shelved in store.shelf.editions:
        try:
            store.shelf.read(shelved.id)
        except Refusal:
            log.warning("The edition %s is damaged", shelved.hash)
        else:
            yield shelved.hash, shelved.name


def _photos(record: Record) -> list[str]:
    return [entry.photo for entry in record.entries if entry.photo and entry.photo.startswith(record.id)]


def _records(archive: zipfile.ZipFile, contents: _Contents) -> Iterator[Record]:
    for match in contents.matches:
        yield validated(Record, parse_json(_member(archive, f"matches/{match}.json"))).changed(phones={})


@contextmanager
def _opened(file: IO[bytes]) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(file) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise Refusal("file_too_large", megabytes=MAX_UNPACKED_BYTES // MEGABYTE)
            if {member.compress_type for member in archive.infolist()} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
                raise Refusal("not_a_backup", cause="it has been packed anew with another method")
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, OverflowError, RuntimeError, ValueError) as error:
        raise Refusal("not_a_backup", cause=str(error)[:200]) from error


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    try:
        member = archive.getinfo(name)
    except KeyError as error:
        raise Refusal("not_a_backup", cause=f"{name} is missing") from error
    if member.file_size > MAX_MEMBER_BYTES:
        raise Refusal("file_too_large", megabytes=MAX_MEMBER_BYTES // MEGABYTE)
    with archive.open(member) as stream:
        return stream.read(member.file_size)
