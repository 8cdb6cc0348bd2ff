"""The stored editions as vision needs them: checked on the way in, learnt when first used, and changed in turn."""

from __future__ import annotations

import json
import threading
from collections.abc import Callable
from typing import Any

from kibitz.inputs import parse_json
from kibitz.referee.camera.card_history import CardChange, card_changes, keep_card_changes
from kibitz.rules.message import Refusal
from kibitz.scorebook.edition_store import EditionStore, StoredEdition
from kibitz.vision.edition import Edition, decode_edition
from kibitz.vision.reading import Reader

KEPT_OPEN = 2  # editions: the one in play, and one that is being taught


class Library:
    def __init__(self, edition_store: EditionStore) -> None:
        self.edition_store = edition_store
        self._open: dict[str, Edition] = {}  # by hash, the least recently used first
        self._at_camera: str | None = None  # the edition's id
        # Three locks, so that an edition which is open never waits for one that is being opened or changed.
        self._listing, self._opening, self._changing = threading.Lock(), threading.Lock(), threading.RLock()

    def add(self, edition: Edition) -> StoredEdition:
        return self.edition_store.put(edition.encoded(), edition.game, edition.name, edition.reader.facts())

    def add_file(self, data: bytes, name: str | None = None) -> StoredEdition:
        edition = decode_edition(data)
        return self.edition_store.put(data, edition.game, name or edition.name, edition.reader.facts())

    def file(self, edition: str) -> bytes:
        """The edition under the name that it has now."""
        return json.dumps(
            parse_json(self.edition_store.read(edition)) | {"name": self.edition_store.find(edition).name}
        ).encode()

    def reader(self, edition: str) -> Reader[Any]:
        return self.opened(edition)[1].reader

    def reader_for_camera(self, edition: str) -> Reader[Any]:
        """Lets go of the edition that the camera read with before, whose pictures take up to 25 MB."""
        stored_edition = self.edition_store.find(edition)
        if (before := self.edition_store.get(self._at_camera)) and before.id != stored_edition.id:
            with self._listing:
                self._open.pop(before.hash, None)
        self._at_camera = stored_edition.id
        return self.reader(edition)

    def opened(self, edition: str) -> tuple[StoredEdition, Edition]:
        """The edition, with the store's entry for that very version of it."""
        stored_edition = self.edition_store.find(edition)
        if found := self._recall(stored_edition.hash):
            return stored_edition, found
        with self._opening:
            stored_edition = self.edition_store.find(edition)
            if (found := self._recall(stored_edition.hash)) is None:
                self._make_room()
                found = decode_edition(self.edition_store.read(stored_edition.hash))
            self._keep_open(stored_edition.hash, found)
        return stored_edition, found

    def change(self, edition: str, change: Callable[[Edition], Edition]) -> StoredEdition:
        """Each change starts from the one before, so none is lost. The new reader is ready before anyone asks."""
        with self._changing:
            old, before = self.opened(edition)
            after = change(before)
            if after == before:
                return old
            data, facts = after.renamed(old.name).encoded(), after.reader.facts()
            with self._opening:
                new = self.edition_store.replace(old.id, data, facts)
                self._keep_open(new.hash, after, instead_of=old.hash)
            return new

    def change_cards(self, edition: str, change: Callable[[Edition], Edition]) -> StoredEdition:
        """A change that `undo_cards` can take back."""
        with self._changing:
            old, before = self.opened(edition)
            after = change(before)
            changes = card_changes(self.edition_store, old)
            new = self.change(old.id, lambda _: after)
            if after.cards != before.cards:
                changes.append(CardChange.between(before, after))
            if changes and new.hash != old.hash:
                keep_card_changes(self.edition_store, new, changes)
            return new

    def can_undo_cards(self, edition: str) -> bool:
        return bool(card_changes(self.edition_store, self.edition_store.find(edition)))

    def undo_cards(self, edition: str, seen_hash: str | None = None) -> StoredEdition:
        with self._changing:
            old = self.edition_store.find(edition)
            if seen_hash not in (None, old.hash):
                raise Refusal("cards_changed")
            if not (changes := card_changes(self.edition_store, old)):
                raise Refusal("nothing_to_undo")
            new = self.change(old.id, changes.pop().undone_in)
            keep_card_changes(self.edition_store, new, changes)
            return new

    def _make_room(self) -> None:
        """Before another is opened and not after, since opening is when most memory is in use."""
        with self._listing:
            self._open = dict(list(self._open.items())[1 - KEPT_OPEN :])

    def _recall(self, digest: str) -> Edition | None:
        with self._listing:
            if found := self._open.pop(digest, None):
                self._open[digest] = found
            return found

    def _keep_open(self, digest: str, edition: Edition, instead_of: str | None = None) -> None:
        with self._listing:
            others = [(key, other) for key, other in self._open.items() if key not in (digest, instead_of)]
            self._open = dict([*others, (digest, edition)][-KEPT_OPEN:])
