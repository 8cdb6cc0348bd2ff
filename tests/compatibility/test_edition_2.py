"""Editions of version 2, which hold learnt cards, open whole. The samples are never changed."""

import json
from pathlib import Path

import pytest

from kibitz.vision.edition import load_edition


@pytest.mark.parametrize("game", ["reflection", "leaves", "cards"])
def test_nothing_is_lost_and_each_card_is_known_by_its_picture(game):
    path = Path(__file__).with_name("edition-2") / f"{game}.json"
    stored, edition = json.loads(path.read_text()), load_edition(path)
    again = json.loads(edition.encoded())
    assert len(stored["cards"]) >= 2
    for part in ("lessons", "cards"):
        assert all(now.items() >= was.items() for was, now in zip(stored[part], again[part], strict=True))
    known = [edition.deck_reader.cards_in(card.photo.decoded(), [card.corners])[0].known for card in edition.cards]
    assert known == [card["id"] for card in stored["cards"]]
