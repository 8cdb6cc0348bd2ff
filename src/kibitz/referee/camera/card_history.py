"""The last changes to an edition's cards. They are stored beside it, so that a slip can be undone on another day."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from kibitz.inputs import Model, parse_json, validated
from kibitz.rules.message import Json, Refusal
from kibitz.scorebook.edition_store import EditionStore, StoredEdition
from kibitz.vision.deck_file import MAX_CARDS
from kibitz.vision.edition import Edition, card_kind

UNDO_DEPTH = 50  # changes to one edition; fewer where they displaced over MAX_CARDS cards

log = logging.getLogger(__name__)


class CardChange(Model):
    """What it takes to undo one."""

    order: list[str | None]  # the cards' ids before
    displaced: list[Json]  # the cards that were replaced or deleted

    @classmethod
    def between(cls, before: Edition, after: Edition) -> CardChange:
        now = {card.id: card for card in after.cards}
        displaced = (card for card in before.cards if now.get(card.id) != card)
        return cls(
            order=[card.id for card in before.cards],
            displaced=[card.model_dump(mode="json", by_alias=True, exclude_none=True) for card in displaced],
        )

    def undone_in(self, edition: Edition) -> Edition:
        displaced = (validated(card_kind(edition.game), card) for card in self.displaced)
        by_id = {card.id: card for card in (*edition.cards, *displaced)}
        if not by_id.keys() >= set(self.order):
            raise Refusal("nothing_to_undo")
        return replace(edition, cards=tuple(by_id[identity] for identity in self.order))


class _History(Model):
    version: Literal[1] = 1
    hash: str  # of the edition after the last change; after a power cut between the two files it is another
    changes: list[CardChange]  # the oldest first


def card_changes(store: EditionStore, edition: StoredEdition) -> list[CardChange]:
    """The edition itself is whole without them, so a damaged file only leaves nothing to undo."""
    try:
        data = store.read_history(edition.id)
        history = validated(_History, parse_json(data)) if data else None
    except (OSError, Refusal) as error:
        log.error("The changes to the cards of %s cannot be read: %r", edition.id, error)
        return []
    return history.changes if history and history.hash == edition.hash else []


def keep_card_changes(store: EditionStore, edition: StoredEdition, changes: Sequence[CardChange]) -> None:
    """The edition has been changed by now, so a full disk only leaves nothing to undo."""
    kept = list(changes[-UNDO_DEPTH:])
    while sum(len(change.displaced) for change in kept) > MAX_CARDS:
        del kept[0]
    try:
        store.write_history(edition.id, _History(hash=edition.hash, changes=kept).model_dump_json().encode())
    except Refusal as refusal:
        log.error("The changes to the cards of %s cannot be saved: %r", edition.id, refusal)
