"""Mirror, Mirror's seals, on every route that there is."""

import itertools
import logging
import re
import secrets

import numpy as np
import pytest

from tests.station import refusal, until
from tests.web.routes import requests_of

SQUARES = (("a1", "b1", "c1"), ("a4", "b4", "c4"))
# Gold attacks a3 with a wrong guess and loses a2, whose seal nobody is shown. Only blue's a4, yellow, is shown.
PLAY = [("move", {"from": "a1", "to": "a2"}), ("move", {"from": "a4", "to": "a3"})]
PLAY += [("guess", {"seal": "blue"}), ("move", {"from": "a2", "to": "a3"})]
DEALS = [
    (("yellow", "red", "blue"), ("yellow", "blue", "red")),
    (("blue", "yellow", "red"), ("yellow", "red", "yellow")),
]
DATE = re.compile(
    rb'"(?:started_at|played_at|last_played)": ?[\d.]+|\d{4}-\d\d-\d\d(?: |%20)\d\d(?::|%3A)\d\d(?::|%3A)\d\d'
)
PICTURE = re.compile(rb"\xff\xd8\xff|base64,/9j/|PK\x03\x04")  # a JPEG, one in a data URL, or a zip of them
HARMLESS = ("/kit.pdf", "/panel.pdf", "/invite", "/invite/printed")  # the same drawings for everyone, and a random code


def seated(station):
    phones = [station.phone(), station.phone()]
    phones[0].start("mirror", camera=False)
    for seat, phone in enumerate(phones):
        phone.do("sit", player=seat)
    return phones


def register(phones, deal):
    for seat, phone in enumerate(phones):
        phone.do("seals", player=seat, seals=dict(zip(SQUARES[seat], deal[seat], strict=True)))


def all_answers(station, phone):
    """Changes are asked for too, with an empty body, but for those that would delete what is looked at."""
    store = station.services.store
    arguments = {
        "match": [record.id for record in store.book.headings()],
        "person": [person.id for person in store.book.people()],
        "edition": [stored_edition.id for stored_edition in store.edition_store.editions],
        "seq": range(1, 5),
    }
    answers = {}
    for method, rule, path in requests_of(station.app, **arguments):
        if method != "DELETE" and rule not in (*HARMLESS, "/knock"):
            with phone.ask(method, path) as response:
                chunks = response.iter_encoded()
                content = b"".join(itertools.islice(chunks, 2) if rule == "/events" else chunks)
            answers[method, path] = (response.status_code, DATE.sub(b"", content))
    return answers


def test_two_matches_that_differ_only_in_unshown_seals_look_the_same(stations, practice_edition, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG, "kibitz")

    def seen_from_outside(deal):
        numbers = itertools.count()
        monkeypatch.setattr(secrets, "token_hex", lambda size: f"{next(numbers):016x}")
        caplog.clear()
        station = stations()
        station.services.library.add(practice_edition("mirror"))
        station.services.store.edition_store.editions[0].facts["start"] = ["mmm.", "....", "....", "MMM."]
        phones, outsiders = seated(station), [station.phone(), station.stranger()]
        station.camera.image = image = np.full((120, 160, 3), len(deal[0][0]) * 30, np.uint8)  # the letters show
        until(lambda: station.services.loop.feed.latest is image)
        register(phones, deal)
        piece = phones[0].view["match"]["sheet"]["pieces"]["b4"]["id"]
        phones[0].do("note", player=0, piece=piece, seals=[deal[0][0]], text=f"mine is {deal[0][0]}")
        seen = []
        for do, fields in PLAY:
            outsiders[0].do(do, **fields)
            seen.append([all_answers(station, phone) for phone in outsiders])
        assert outsiders[0].view["match"]["sheet"]["moves"][-1]["captured"] is False
        return seen, caplog.messages, [phone.view["you"]["private"] for phone in phones]

    (one, one_log, one_own), (other, other_log, other_own) = map(seen_from_outside, DEALS)
    assert (one, one_log) == (other, other_log)
    assert one_own[0] != other_own[0] and one_own[1] != other_own[1]
    assert sum(status == 200 for status, _ in one[-1][0].values()) >= 12


def test_each_phone_is_told_its_own_seals_and_notes_only(station):
    phones = seated(station)
    register(phones, DEALS[0])
    pieces = {square: piece["id"] for square, piece in phones[0].view["match"]["sheet"]["pieces"].items()}
    phones[0].do("note", player=0, piece=pieces["a4"], text="shifty")
    station.restart()
    for seat, phone in enumerate(phones):
        assert phone.view["you"]["private"]["seals"] == {
            pieces[s]: seal for s, seal in zip(SQUARES[seat], DEALS[0][seat], strict=True)
        }
    assert ["shifty" in str(all_answers(station, phone)) for phone in phones] == [True, False]


def test_a_seat_that_is_held_is_not_had_for_a_tap(station):
    gold, blue = seated(station)
    third = station.phone()
    assert refusal(third.send("sit", player=0)) == refusal(blue.send("sit", player=0)) == (409, "seat_taken")
    assert [phone.view["you"]["seat"] for phone in (gold, blue, third)] == [0, 1, None]
    seals = dict(zip(SQUARES[0], DEALS[0][0], strict=True))
    for phone in (blue, third):
        assert refusal(phone.send("seals", player=0, seals=seals)) == (403, "not_your_seat")
        assert refusal(phone.send("resign", player=0)) == (403, "not_your_seat")


def test_no_route_serves_a_picture_from_the_choice_to_the_end(photographed, station, phone, practice_edition):
    def routes_with_pictures():
        answers = all_answers(station, phone).items()
        return {path.rpartition("/")[2] for (_, path), (_, content) in answers if PICTURE.search(content)}

    for game in ("mirror", "reflection"):  # the pieces may stand in any photo, whatever it was taken for
        phone.play(game)
    for game in ("mirror", "reflection"):
        station.services.library.add(practice_edition(game))
    everything = {"camera.jpg", "photo", "trial", "edition.json", "backup.zip", "1.jpg", "2.jpg", "3.jpg", "4.jpg"}
    assert routes_with_pictures() == everything
    phone.do("choose", game="mirror")
    assert routes_with_pictures() == set()
    phone.start("mirror", camera=False)
    phone.do(PLAY[0][0], **PLAY[0][1])
    assert refusal(phone.send("choose", game="pad")) == (409, "match_running")
    phone.do("choose", game=None)
    station.restart()
    assert routes_with_pictures() == set()
    phone.do("abandon")
    assert routes_with_pictures() == everything


def test_choosing_on_the_panel_shuts_the_camera_too(station, phone):
    station.press("red")
    assert refusal(phone.get("/camera.jpg")) == (403, "secret_until_end")


@pytest.mark.parametrize(
    "way_out",
    [
        {"do": "choose", "game": None},
        {"do": "choose", "game": "leaves"},
        {"do": "start", "game": "pad", "players": [{}]},
        {"do": "rematch"},
        {"do": "undo"},
    ],
)
def test_the_table_is_told_when_a_phone_takes_the_choice_back(phone, way_out):
    phone.play("pad")
    phone.do("choose", game="mirror")
    view = phone.do(**way_out)
    assert view["camera"]["visible"] and view["chosen"] != "mirror"
    assert ("camera_open_again", "ask") in [(news["message"]["code"], news["signal"]) for news in view["news"]]


def test_ending_the_match_for_a_look_cannot_be_taken_back_alone(station):
    gold, blue = phones = seated(station)
    register(phones, DEALS[0])
    gold.do("abandon")
    assert gold.do("undo")["match"]["over"]
    assert refusal(gold.send("answer", choice="yes")) == (403, "not_your_seat")
    view = blue.do("answer", choice="yes")
    assert (view["match"]["over"], view["news"][-1]["message"]["code"]) == (False, "secrets_were_open")


def test_a_damaged_row_or_spare_is_not_quoted_in_the_log(station, caplog):
    register(seated(station), DEALS[0])
    station.close()
    for path in (station.folder / "scorebook.sqlite", *station.folder.glob("spares/*")):
        path.write_bytes(path.read_bytes().replace(b'"do":"seals"', b'"xx":"seals"'))
    station.open()
    assert "is damaged" in caplog.text and "cannot be read" in caplog.text
    assert not re.search(r"\b(red|yellow|blue)\b", caplog.text)
