"""Deck files through teach and propose."""

import json
from pathlib import Path

import pytest

from kibitz.simulator.table import random_table
from kibitz.vision.deck_file import MAX_CARDS
from tests.cli.test_files import assert_one_line, saved


@pytest.fixture(scope="module")
def lesson():
    return random_table("cards", 1).with_deck(4).lessons()[0]


@pytest.fixture
def deck(kibitz, lesson):
    Path("laid out.jpg").write_bytes(lesson["cards"][0]["photo"].data)
    return lesson | {"cards": [card | {"photo": "laid out.jpg"} for card in lesson["cards"]]}


def test_cards_are_added_and_then_proposed_as_known(kibitz, deck):
    first, rest = deck | {"cards": deck["cards"][:1]}, deck | {"cards": deck["cards"][1:]}
    assert kibitz("teach", saved("first.json", first), "--out", "one.json").exit_code == 0
    Path("rest.json").write_text(json.dumps(rest, indent=1).replace("\n", "\r\n"), encoding="utf-8-sig")
    assert kibitz("teach", "rest.json", "--add-to", "one.json", "--out", "all.json").exit_code == 0
    for edition, known in (("one.json", 1), ("all.json", 4)):
        cards = json.loads(kibitz("propose", "--edition", edition, "--json", "laid out.jpg").stdout)["cards"]
        assert len(cards) == 4
        assert {card["name"] for card in cards if card["known"]} == {card["name"] for card in deck["cards"][:known]}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"name": ""}, "name"),
        ({"photo": "gone.jpg"}, "gone.jpg"),
        ({"photo": None}, "photo: is missing"),
        ({"points": "many"}, "points"),
        ({"corners": [[10, 10], [10, 200], [150, 200], [150, 10]]}, "anticlockwise"),
        ({"corners": [[10, 10], [30, 10], [30, 40], [10, 40]]}, "closer"),
        ({"corners": [[10, 10], [400, 10], [400, 60], [10, 60]]}, "do not outline a card"),
    ],
)
def test_a_bad_card_is_named_and_nothing_is_written(kibitz, deck, change, cause):
    deck["cards"][2] |= change
    assert_one_line(kibitz("teach", saved("deck.json", deck), "--out", "out.json"), "deck.json", "Card 3", cause)
    assert not Path("out.json").exists()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"cards": []}, "cards"),
        ({"cards": [{}] * (MAX_CARDS + 1)}, "at most 200 cards"),
        ({"game": "reflection"}, "Teach one card"),
        ({"game": "mirror"}, "no cards to learn"),
    ],
)
def test_a_deck_that_cannot_be_learnt_gets_one_line(kibitz, deck, change, cause):
    assert_one_line(kibitz("teach", saved("deck.json", deck | change), "--out", "out.json"), "deck.json", cause)


def test_a_board_has_no_cards_to_propose(kibitz, files):
    files("mirror")
    assert_one_line(kibitz("propose", "--edition", "edition.json", "photo.jpg"), "edition.json", "no cards")
