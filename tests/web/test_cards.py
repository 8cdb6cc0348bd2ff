"""The routes for an edition's cards, on a deck of named pictures."""

import json
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from kibitz.referee.camera import card_history, library
from kibitz.rules.message import Refusal
from kibitz.scorebook import edition_store
from kibitz.simulator.optics import Optics
from kibitz.simulator.rig import Rig
from kibitz.simulator.table import random_table
from kibitz.vision import edition as editions
from kibitz.vision.lesson import Photo
from kibitz.vision.photo import decode_photo
from tests.station import refusal


@pytest.fixture(scope="module")
def deck():
    """Three cards in one photo."""
    table = random_table("cards", 3).with_deck(3)
    cards = replace(table, rig=Rig(Optics(table.design.span, tilt=6))).lessons()[0]["cards"]
    [photo] = {card.pop("photo") for card in cards}
    return json.loads(json.dumps({"photo": photo, "cards": cards}, default=Photo.as_url))


@pytest.fixture
def empty(phone):
    return "/editions/" + phone.ok("POST", "/editions", json={"game": "cards", "name": "Ours"})["id"]


@pytest.fixture
def ours(phone, empty, deck):
    phone.ok("POST", f"{empty}/cards", json=deck)
    return empty


def cards_of(phone, edition):
    return phone.ok("GET", f"{edition}/cards")["cards"]


def names_of(phone, edition):
    return [card["name"] for card in cards_of(phone, edition)]


def test_proposed_cards_are_learnt_and_then_known(station, phone, empty, deck):
    def proposed(**more):
        return phone.ok("POST", f"{empty}/proposals", json={"photo": deck["photo"], **more})["cards"]

    assert [card["known"] for card in proposed()] == [None] * 3
    added = phone.ok("POST", f"{empty}/cards", json=deck)
    assert {card["known"] for card in proposed()} == set(added["ids"])
    assert [card["known"] for card in proposed(outlines=[deck["cards"][1]["corners"]])] == [added["ids"][1]]
    station.restart()
    assert cards_of(phone, empty) == added["cards"]
    first = added["cards"][0]
    picture = decode_photo(phone.ok("GET", f"{empty}/cards/{first['picture']}"))
    assert picture.shape[:2] == (first["height"], first["width"])


def test_a_known_card_is_not_added_twice(phone, ours, deck):
    before = phone.ok("GET", f"{ours}/cards")
    assert phone.ok("POST", f"{ours}/cards", json=deck)["hash"] == before["hash"]
    turned = [card | {"corners": (np.roll(card["corners"], 2, axis=0) + 1).tolist()} for card in deck["cards"]]
    again = phone.ok("POST", f"{ours}/cards", json=deck | {"cards": turned})
    assert again["ids"] == [card["id"] for card in before["cards"]] == [card["id"] for card in again["cards"]]


def test_every_change_can_be_undone_in_turn(phone, ours):
    learnt = cards_of(phone, ours)
    first, second, _ = (f"{ours}/cards/{card['id']}" for card in learnt)
    renamed = phone.ok("PATCH", first, json={"name": "Zoë"})["cards"]
    assert renamed == [learnt[0] | {"name": "Zoë"}, *learnt[1:]]
    recut = phone.ok("PATCH", first, json={"corners": np.roll(learnt[0]["corners"], 1, axis=0).tolist()})["cards"]
    assert (recut[0]["width"], recut[0]["height"]) == (learnt[0]["height"], learnt[0]["width"])
    seen = phone.ok("DELETE", second)
    assert seen["cards"] == [recut[0], recut[2]] and refusal(phone.get(f"{second}.jpg")) == (404, "no_such_card")
    assert phone.ok("POST", f"{ours}/cards/undo", json={"hash": seen["hash"]})["cards"] == recut
    assert refusal(phone.post(f"{ours}/cards/undo", json={"hash": seen["hash"]})) == (409, "cards_changed")
    for expected in (renamed, learnt, []):
        assert phone.ok("POST", f"{ours}/cards/undo", json={})["cards"] == expected
    assert not phone.ok("GET", f"{ours}/cards")["undoable"]
    assert refusal(phone.post(f"{ours}/cards/undo", json={})) == (409, "nothing_to_undo")


def test_a_change_can_be_undone_after_a_restart_and_a_damaged_history_costs_no_card(deck, tmp_path):
    def restarted():
        return library.Library(edition_store.EditionStore(tmp_path))

    learnt = editions.teach({"game": "cards", "name": "Ours", **deck})
    edition = restarted().add(learnt).id
    for card in learnt.cards[:2]:
        restarted().change_cards(edition, lambda old, card=card: old.without_card(card.id))
    restarted().undo_cards(edition)
    assert restarted().opened(edition)[1].cards == learnt.cards[1:]
    assert restarted().can_undo_cards(edition)
    [history] = tmp_path.glob("*.undo.json")
    history.write_bytes(history.read_bytes()[:100])
    assert not restarted().can_undo_cards(edition)
    assert restarted().opened(edition)[1].cards == learnt.cards[1:]
    restarted().edition_store.delete(edition)
    assert not history.exists()


def test_the_edition_that_the_camera_has_left_is_let_go(deck, tmp_path):
    shelf = library.Library(edition_store.EditionStore(tmp_path))
    first, second = (shelf.add(editions.teach({"game": "cards", "name": name, **deck})).id for name in "AB")
    left = weakref.ref(shelf.reader_for_camera(first))
    assert shelf.reader_for_camera(first) is left()
    shelf.reader_for_camera(second)
    assert left() is None


def test_undo_holds_a_bounded_number_of_cards(phone, ours, monkeypatch):
    monkeypatch.setattr(card_history, "MAX_CARDS", 2)
    first = f"{ours}/cards/{cards_of(phone, ours)[0]['id']}"
    for name in "ABC":
        phone.ok("PATCH", first, json={"name": name})
    undone = [phone.post(f"{ours}/cards/undo", json={}).status_code for _ in range(3)]
    assert (undone, names_of(phone, ours)[0]) == ([200, 200, 409], "A")


def test_changes_at_the_same_time_all_count(station, phone, ours):
    def rename(card):
        station.services.library.change_cards(
            ours.rpartition("/")[2], lambda old: old.with_card_edited(card["id"], {"name": card["id"]})
        )

    with ThreadPoolExecutor(3) as phones:
        list(phones.map(rename, cards := cards_of(phone, ours)))
    assert names_of(phone, ours) == [card["id"] for card in cards]


def test_the_edition_is_parsed_once_for_a_gallery_and_its_edits(station, phone, ours, monkeypatch):
    station.restart()
    parsed, decode = [], library.decode_edition
    monkeypatch.setattr(library, "decode_edition", lambda data: parsed.append(len(data)) or decode(data))
    for card in cards_of(phone, ours):
        phone.ok("GET", f"{ours}/cards/{card['picture']}")
        phone.ok("PATCH", f"{ours}/cards/{card['id']}", json={"name": card["id"]})
    assert len(parsed) == 1


def test_an_earlier_hash_finds_the_edition_and_its_name_stays(station, phone, ours):
    earlier = phone.ok("PATCH", ours, json={"name": "Renamed"})["hash"]
    phone.ok("DELETE", f"{ours}/cards/{cards_of(phone, ours)[0]['id']}")
    station.restart()
    assert len(cards_of(phone, f"/editions/{earlier}")) == 2
    [listed] = phone.ok("GET", "/editions")["editions"]
    assert listed["name"] == "Renamed"
    files = {path.stem for path in (station.folder / "editions").iterdir()}
    assert files == {"index", listed["hash"], f"{listed['id']}.undo"}


def test_bad_cards_are_refused_with_their_cause_and_change_nothing(station, phone, ours, deck, monkeypatch):
    before, card = phone.ok("GET", f"{ours}/cards"), deck["cards"][0]
    a, b, c, d = card["corners"]
    first = f"{ours}/cards/{before['cards'][0]['id']}"
    crossed = phone.post(f"{ours}/cards", json=deck | {"cards": [card, card | {"corners": [a, c, b, d]}]})
    assert crossed.json["error"]["text"].startswith("Card 2: corners: the corners cross")
    assert refusal(phone.post(f"{ours}/cards", json=deck | {"photo": str(Path(__file__))}))[1] == "about_card"
    assert refusal(phone.post(f"{ours}/proposals", json=deck | {"outlines": [[a, a, a, a]]}))[1] == "corners_crossed"
    assert refusal(phone.ask("PATCH", first, json={"name": ""})) == (400, "bad_value")
    assert refusal(phone.ask("PATCH", f"{ours}/cards/{'0' * 12}", json={})) == (404, "no_such_card")
    with monkeypatch.context() as small:
        small.setattr(editions, "MAX_CARDS", 2)
        assert refusal(phone.post(f"{ours}/cards", json=deck)) == (409, "too_many_cards")

    def full(path, data):
        raise Refusal("file_unwritable", cause="No space left on device")

    monkeypatch.setattr(edition_store, "write_atomically", full)
    assert refusal(phone.ask("DELETE", first)) == (507, "file_unwritable")
    assert phone.ok("GET", f"{ours}/cards") == before


def test_a_board_has_no_cards_and_named_cards_are_no_game(station, phone, ours, practice_edition):
    board = station.services.library.add(practice_edition("mirror"))
    assert refusal(phone.get(f"/editions/{board.id}/cards")) == (409, "game_without_cards")
    started = phone.send("start", game="leaves", players=[{}, {}], edition=ours.rpartition("/")[2])
    assert refusal(started) == (409, "edition_of_other_game")
