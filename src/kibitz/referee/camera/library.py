"""The stored editions as vision needs them: checked on the way in, learnt when first used, and changed in turn."""

from __future__ import annotations

import json
import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from kibitz.inputs import parse_json
from kibitz.rules.message import Refusal
from kibitz.scorebook.edition_store import EditionStore, StoredEdition
from kibitz.vision.deck_file import MAX_CARDS
from kibitz.vision.edition import Edition, decode_edition
from kibitz.vision.reading import Reader
from kibitz.vision.taught_card import TaughtCard

KEPT_OPEN = 2  # editions: the one in play, and one that is being taught
UNDO_DEPTH = 50  # changes to cards, of all editions together; fewer where they displaced over MAX_CARDS cards


@dataclass(frozen=True)
class CardChange:
    """What it takes to undo a change to an edition's cards."""

    edition: str  # its id
    order: tuple[str | None, ...]  # the cards' ids before
    displaced: tuple[TaughtCard, ...]  # those that were replaced or deleted


class Library:
    def __init__(self, edition_store: EditionStore) -> None:
        self.edition_store = edition_store
        self._open: dict[str, Edition] = {}  # by hash, the least recently used first
        self._card_changes: list[CardChange] = []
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
            new = self.change(old.id, lambda _: after)
            if after.cards != before.cards:
                now = {card.id: card for card in after.cards}
                displaced = tuple(card for card in before.cards if now.get(card.id) != card)
                self._remember(CardChange(old.id, tuple(card.id for card in before.cards), displaced))
            return new

    def last_card_change(self, edition: str) -> CardChange | None:
        identity = self.edition_store.find(edition).id
        return next((change for change in reversed(self._card_changes) if change.edition == identity), None)

    def undo_cards(self, edition: str, seen_hash: str | None = None) -> StoredEdition:
        with self._changing:
            if seen_hash not in (None, self.edition_store.find(edition).hash):
                raise Refusal("cards_changed")
            if (last := self.last_card_change(edition)) is None:
                raise Refusal("nothing_to_undo")
            stored_edition = self.change(edition, lambda now: _before(last, now))
            self._card_changes = [change for change in self._card_changes if change is not last]
            return stored_edition

    def _remember(self, change: CardChange) -> None:
        changes = [*self._card_changes, change][-UNDO_DEPTH:]
        while sum(len(one.displaced) for one in changes) > MAX_CARDS:
            del changes[0]
        self._card_changes = changes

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


def _before(change: CardChange, now: Edition) -> Edition:
    by_id = {card.id: card for card in (*now.cards, *change.displaced)}
    return replace(now, cards=tuple(by_id[identity] for identity in change.order))
