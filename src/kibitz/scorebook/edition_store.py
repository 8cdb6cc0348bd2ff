"""The editions that have been taught: each a file named by its hash, and an index of them."""

from __future__ import annotations

import hashlib
import logging
import threading
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Literal

from pydantic import Field

from kibitz.inputs import (
    MEGABYTE,
    Model,
    Name,
    check_version,
    parse_json,
    read_bytes,
    validated,
    write_atomically,
    writing,
)
from kibitz.rules.message import Json, Message, Refusal, say
from kibitz.scorebook.records import Hash, Id, new_id

MAX_EDITIONS = 50
EARLIER_KEPT = 2000  # hashes, at 86 bytes of the index each; an edition gets a new one with every card that is fixed

log = logging.getLogger(__name__)


class StoredEdition(Model):
    id: Id  # outlasts further lessons and cards, which change the hash
    game: str
    name: Name
    hash: Hash
    facts: Json


class _Index(Model):
    version: Literal[1] = 1
    editions: tuple[StoredEdition, ...] = ()  # the most recently used first
    stocked: bool = False  # the practice kit's editions were added once, so deleting them is for good
    earlier: dict[Hash, Id] = Field(default={})  # the editions' earlier hashes, the oldest first


class EditionStore:
    def __init__(self, folder: Path) -> None:
        self._folder, self._lock = folder, threading.RLock()
        self._index = folder / "index.json"
        self.editions: tuple[StoredEdition, ...] = ()
        self.damage: Message | None = None
        self.stocked = False
        self._earlier: dict[str, str] = {}
        if self._index.exists():
            try:
                check_version(document := parse_json(read_bytes(self._index, MEGABYTE)), 1)
                index = validated(_Index, document)
                self.editions, self.stocked, self._earlier = index.editions, index.stocked, index.earlier
            except Refusal as refusal:
                self.damage = say("about_file", file=str(self._index), cause=refusal.message.as_json())
                if refusal.message.code == "newer_format":
                    raise Refusal("about_file", **self.damage.values) from refusal

    def find(self, edition: str) -> StoredEdition:
        if (stored_edition := self.get(edition)) is None:
            raise Refusal("no_such_edition")
        return stored_edition

    def get(self, edition: str | None) -> StoredEdition | None:
        """By its id or its hash, or by an earlier hash, which matches go on naming."""
        editions = self.editions
        for name in (edition, self._earlier.get(edition or "")):
            for stored_edition in editions:
                if name in (stored_edition.id, stored_edition.hash):
                    return stored_edition
        return None

    def read(self, edition: str) -> bytes:
        stored_edition = self.find(edition)
        try:
            data = self._path(stored_edition.hash).read_bytes()
        except OSError as error:
            raise Refusal("edition_damaged", name=stored_edition.name) from error
        if hashlib.sha256(data).hexdigest() != stored_edition.hash:
            raise Refusal("edition_damaged", name=stored_edition.name)
        return data

    def put(self, data: bytes, game: str, name: str, facts: Json, replacing: str | None = None) -> StoredEdition:
        digest = hashlib.sha256(data).hexdigest()
        with self._lock:
            old = self.find(replacing) if replacing else next((s for s in self.editions if s.hash == digest), None)
            if old is None and len(self.editions) >= MAX_EDITIONS:
                raise Refusal("too_many_editions", most=MAX_EDITIONS)
            new = StoredEdition(id=old.id if old else new_id(), game=game, name=name, hash=digest, facts=facts)
            self._write(self._path(digest), data)
            earlier_before = self._earlier
            if old and old.hash != digest:
                earlier = [pair for pair in self._earlier.items() if pair[0] != old.hash]
                self._earlier = dict([*earlier, (old.hash, old.id)][-EARLIER_KEPT:])
            try:
                self._list((new, *(other for other in self.editions if other.id != new.id)))
            except Refusal:
                self._earlier = earlier_before
                self._discard(digest)  # or the next start would shelve what has been refused
                raise
            if old:
                self._discard(old.hash)
            return new

    def replace(self, edition: str, data: bytes, facts: Json) -> StoredEdition:
        with self._lock:
            old = self.find(edition)
            return self.put(data, old.game, old.name, facts, replacing=old.id)

    def read_history(self, edition: str) -> bytes | None:
        """What is kept of the changes to its cards, if anything."""
        path = self._history_path(edition)
        return path.read_bytes() if path.exists() else None

    def write_history(self, edition: str, data: bytes) -> None:
        with self._lock:
            self._write(self._history_path(edition), data)

    def rename(self, edition: str, name: str) -> None:
        with self._lock:
            old = self.find(edition)
            self._list(tuple(s.model_copy(update={"name": name}) if s is old else s for s in self.editions))

    def prefer(self, edition: str) -> None:
        """Makes it the one that the panel starts its game with."""
        with self._lock:
            used = self.find(edition)
            if used is not next(s for s in self.editions if s.game == used.game):
                self._list((used, *(other for other in self.editions if other is not used)))

    def delete(self, edition: str) -> None:
        with self._lock:
            old = self.find(edition)
            history = self._history_path(old.id)
            self._list(tuple(other for other in self.editions if other is not old))
            history.unlink(missing_ok=True)
            self._discard(old.hash)

    def withdraw(self, editions: Collection[str]) -> None:
        """Takes back what has just been put, even on a full disk: the files go first, to make room for the index."""
        with self._lock:
            gone = [stored_edition for stored_edition in self.editions if stored_edition.id in editions]
            self.editions = tuple(
                stored_edition for stored_edition in self.editions if stored_edition.id not in editions
            )
            for stored_edition in gone:
                self._discard(stored_edition.hash)
            if gone:
                self._list(self.editions)

    def mark_stocked(self) -> None:
        with self._lock:
            self.stocked = True
            self._list(self.editions)

    def reindex(self, shelve: Callable[[bytes], object]) -> None:
        """Hands every edition file that the index lacks to `shelve`: the cure for a damaged index."""
        for path in sorted(self._folder.glob("?" * 64 + ".json")):
            if all(stored_edition.hash != path.stem for stored_edition in self.editions):
                try:
                    shelve(path.read_bytes())
                except (OSError, Refusal) as error:
                    log.error("The edition %s cannot be read: %r", path, error)

    def _path(self, digest: str) -> Path:
        return self._folder / f"{digest}.json"

    def _history_path(self, edition: str) -> Path:
        return self._folder / f"{self.find(edition).id}.undo.json"

    def _discard(self, digest: str) -> None:
        if all(stored_edition.hash != digest for stored_edition in self.editions):
            self._path(digest).unlink(missing_ok=True)

    def _list(self, editions: tuple[StoredEdition, ...]) -> None:
        index = _Index(editions=editions, stocked=self.stocked, earlier=self._earlier)
        self._write(self._index, index.model_dump_json().encode())
        self.editions = editions

    def _write(self, path: Path, data: bytes) -> None:
        with writing():
            self._folder.mkdir(exist_ok=True)
        write_atomically(path, data)
