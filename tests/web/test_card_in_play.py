"""What the table says of the card in play, at a running table whose watch reports what the test tells it to."""

import cv2
import numpy as np
import pytest

from kibitz.referee.camera.watch import FIX_WITHIN, CardInPlay, Watch
from kibitz.referee.effects import nothing
from kibitz.referee.games.reflection.game import ReflectionGame
from kibitz.referee.virtual import VirtualTable
from kibitz.rules.message import Refusal
from kibitz.scorebook import edition_store
from kibitz.simulator.reflection.stage import stage
from kibitz.simulator.table import practice_table
from kibitz.simulator.things import MIDDLE, Pose
from kibitz.vision.edition import teach
from kibitz.vision.photo import decode_photo, encode_jpeg
from kibitz.vision.taught_card import SeenCard
from tests.station import refusal, until

TURNED = Pose((14, -9), 170)
CLOSE_PX = 4


class Told(Watch):
    in_play = None

    def __init__(self, match, facts):
        super().__init__(match, facts)
        self.confirmed = []

    def card_in_play(self):
        return self.in_play

    def card_confirmed(self, card):
        self.confirmed.append(card)
        self.in_play = CardInPlay(self.in_play.frame, self.in_play.card, False, self.in_play.since)
        return nothing(None)

    def _note(self, sighting):
        pass

    def _look(self, sighting):
        return nothing(self._ask_about_card())


@pytest.fixture(scope="module")
def views(practice_edition):
    """By name, a frame and what is proposed for its card."""
    kit, reader = practice_table("reflection"), practice_edition("reflection").deck_reader
    laid = {"first": (1, MIDDLE), "turned": (1, TURNED), "next": (2, MIDDLE)}
    frames = {name: kit.rig.frame(stage(kit.design, kit.design.card(n), pose=pose)) for name, (n, pose) in laid.items()}
    seen = {name: (frame, reader.cards_in(frame)[0]) for name, frame in frames.items()}
    hidden, card = frames["first"].copy(), seen["first"][1]
    cv2.circle(hidden, np.int32(card.content["spheres"]["blue"][0]), 90, (130, 160, 215), cv2.FILLED)
    return seen | {"under a hand": (hidden, card)}


@pytest.fixture(autouse=True)
def told(monkeypatch):
    monkeypatch.setattr(ReflectionGame, "watch", lambda _, match, facts: Told(match, facts))


class Playing:
    def __init__(self, station, phone, edition, views):
        self.station, self.phone, self.views = station, phone, views
        self.edition = station.services.library.add(edition).id
        phone.start("reflection")
        self.watch = until(lambda: self.table.watch and self.table.watch.latest and self.table.watch)

    @property
    def table(self):
        return self.station.services.loop._referee.table

    def lay(self, name, since=1.0, in_doubt=True, **more):
        frame, seen = self.views[name]
        self.watch.in_play = CardInPlay(frame, SeenCard(seen.corners, seen.content, **more), in_doubt, since)
        self.station.wait(1)

    def fixed(self):
        """What a phone is shown, with the red spheres called green."""
        shown = self.phone.ok("GET", "/card")
        return shown | {"spheres": without_red(shown["spheres"])}

    def send(self, card):
        self.phone.ok("POST", "/card", json=card)

    def shows_its_spheres(self, card):
        """Whether the learnt card's picture is blue wherever it has a blue sphere."""
        picture = decode_photo(self.phone.ok("GET", f"/editions/{self.edition}/cards/{card['picture']}")).astype(int)
        blue, _, red = np.transpose([picture[round(y), round(x)] for x, y in card["spheres"]["blue"]])
        return (blue > red + 30).all()

    def learnt(self):
        """Once the learner's thread has done all that it was given."""
        self.table.cards._learn.__self__._thread.submit(int).result()
        self.station.wait(1)
        return self.phone.ok("GET", f"/editions/{self.edition}/cards")["cards"]


@pytest.fixture
def playing(station, phone, practice_edition, views):
    return Playing(station, phone, practice_edition("reflection"), views)


def without_red(spheres):
    assert spheres["red"]
    return spheres | {"red": [], "green": [*spheres["green"], *spheres["red"]]}


def lie_alike(spheres, others):
    def apart(colour):
        return np.abs(np.array(spheres[colour])[:, None] - np.array(others[colour])).max(axis=2).min(axis=1).max()

    return all(len(spheres[c]) == len(others[c]) and (not others[c] or apart(c) < CLOSE_PX) for c in others)


def test_a_fix_counts_for_the_round_and_is_learnt_while_the_watch_goes_on(playing, phone):
    playing.lay("first")
    assert (phone.view["waiting"]["code"], phone.view["card"]["in_doubt"]) == ("card_in_doubt", True)
    playing.send(fix := playing.fixed())
    assert lie_alike(playing.watch.confirmed[0].spheres, fix["spheres"]) and not phone.view["card"]["in_doubt"]
    [card] = playing.learnt()
    assert card["spheres"]["red"] == [] and phone.view["news"][-1]["message"]["code"] == "card_learnt"
    assert playing.table.watch is playing.watch
    assert phone.view["match"]["edition"] == phone.ok("GET", "/editions")["editions"][0]["hash"]


def test_a_second_fix_starts_from_the_first_and_replaces_it(playing, phone):
    playing.lay("first")
    playing.send(playing.fixed())
    shown = phone.ok("GET", "/card")
    assert shown["spheres"]["red"] == []
    playing.send(shown | {"spheres": shown["spheres"] | {"green": []}})
    assert (
        [card["spheres"]["green"] for card in playing.learnt()] == [[]] == [playing.watch.confirmed[1].spheres["green"]]
    )


def test_a_fix_follows_a_card_that_was_turned_round_meanwhile(playing, views):
    playing.lay("first")
    fix = playing.fixed()
    playing.lay("turned")
    playing.send(fix)
    assert lie_alike(playing.watch.confirmed[0].spheres, without_red(views["turned"][1].content["spheres"]))


def test_a_late_fix_teaches_its_own_card_and_leaves_the_next_alone(playing, phone):
    playing.lay("first")
    fix = playing.fixed()
    playing.lay("next", since=9.0)
    playing.send(fix)
    [card] = playing.learnt()
    assert playing.watch.confirmed == [] and phone.view["card"]["in_doubt"]
    assert playing.shows_its_spheres(card)


def test_a_covered_card_is_learnt_from_its_first_uncovered_frame(playing):
    playing.lay("under a hand", covered=True)
    playing.send(playing.fixed())
    assert len(playing.watch.confirmed) == 1 and playing.learnt() == []
    assert playing.phone.view["news"][-1]["message"]["code"] == "card_awaits_picture"
    playing.lay("turned", in_doubt=False)
    [card] = playing.learnt()
    assert playing.shows_its_spheres(card) and card["spheres"]["red"] == []


def test_a_covered_card_that_has_gone_teaches_nothing(playing, phone):
    playing.lay("first", covered=True)
    playing.send(fix := playing.fixed())
    playing.lay("next", since=9.0)
    assert refusal(phone.post("/card", json=fix)) == (409, "card_gone") and playing.learnt() == []


def test_fixing_a_covered_learnt_card_keeps_its_picture(playing, phone):
    playing.lay("first")
    playing.send(phone.ok("GET", "/card"))
    [before] = playing.learnt()
    playing.lay("turned", since=9.0, in_doubt=False, known=before["id"], covered=True)
    playing.send(playing.fixed())
    [after] = playing.learnt()
    assert after["picture"] == before["picture"] and lie_alike(after["spheres"], without_red(before["spheres"]))


def test_the_panel_can_vouch_for_the_round_but_teaches_nothing(playing, station, phone):
    playing.lay("first")
    station.press("red")
    assert phone.view["waiting"]["code"] == "card_needs_fixing" and playing.watch.confirmed == []
    station.wait(FIX_WITHIN)
    station.press("blue")
    assert len(playing.watch.confirmed) == 1 and playing.learnt() == []


def test_a_card_that_cannot_be_stored_still_counts_and_the_table_is_told(playing, phone, monkeypatch):
    def full(path, data):
        raise Refusal("file_unwritable", cause="No space left on device")

    monkeypatch.setattr(edition_store, "write_atomically", full)
    playing.lay("first")
    playing.send(playing.fixed())
    assert playing.learnt() == [] and len(playing.watch.confirmed) == 1
    assert phone.view["news"][-1]["message"]["code"] == "card_not_learnt"


def test_the_match_is_followed_and_repeated_under_an_earlier_hash(playing, station, phone, views):
    """As after a power cut between storing the edition and storing the match."""
    frame, seen = views["first"]
    photo = phone.ok("POST", "/teaching/photo", data=encode_jpeg(frame))["photo"]
    deck = {"game": "reflection", "name": "Ours", "photo": photo, "cards": [seen.as_json()]}
    new = station.services.library.change_cards(playing.edition, lambda old: teach(deck, onto=old))
    station.restart()
    assert phone.view["match"]["edition"] != new.hash
    until(lambda: playing.table.watch and playing.table.watch.latest)
    phone.do("abandon")
    assert phone.do("rematch")["match"]["edition"] == new.hash


def test_a_replay_learns_as_a_live_table_does(practice_edition, views):
    table, (frame, seen) = VirtualTable(practice_edition("reflection")), views["first"]
    table.command({"do": "start", "game": "reflection", "players": [{}, {}]})
    assert table.command({"do": "confirm_card"}).code == "no_card_in_play"
    table.referee.table.watch.in_play = CardInPlay(frame, seen, True)
    content = seen.content | {"spheres": without_red(seen.content["spheres"])}
    assert table.command({"do": "confirm_card", "content": content}) is None
    assert [card.spheres["red"] for card in table.edition.cards] == [[]]
    assert practice_edition("reflection").cards == ()
