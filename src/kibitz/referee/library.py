"""The shelf's editions as vision needs them: checked on the way in, and learnt when first used."""

from __future__ import annotations

import json
import threading
from typing import Any

from kibitz.inputs import parse_json
from kibitz.scorebook.shelf import Shelf, Shelved
from kibitz.vision.edition import Edition, decode_edition
from kibitz.vision.reading import Reader

READERS_KEPT = 2  # the one in play, and one on trial


class Library:
    def __init__(self, shelf: Shelf) -> None:
        self.shelf = shelf
        self._readers: dict[str, Reader[Any]] = {}  # by hash, the least recently used first
        self._lock = threading.Lock()

    def add(self, edition: Edition, replacing: str | None = None) -> Shelved:
        return self.shelf.put(edition.encoded(), edition.game, edition.name, edition.reader.facts(), replacing)

    def add_file(self, data: bytes, name: str | None = None) -> Shelved:
        edition = decode_edition(data)
        return self.shelf.put(data, edition.game, name or edition.name, edition.reader.facts())

    def file(self, edition: str) -> bytes:
        """The edition under the name that it has now."""
        return json.dumps(parse_json(self.shelf.read(edition)) | {"name": self.shelf.find(edition).name}).encode()

    def reader(self, edition: str) -> Reader[Any]:
        digest = self.shelf.find(edition).hash
        with self._lock:
            reader = self._readers.pop(digest, None) or decode_edition(self.shelf.read(digest)).reader
            self._readers = dict([*self._readers.items(), (digest, reader)][-READERS_KEPT:])
        return reader
