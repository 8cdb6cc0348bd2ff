import codecs
import csv
import io
import re
from datetime import datetime

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kibitz.referee.imports.importer import import_plays
from kibitz.referee.texts.words import LANGUAGES, words
from kibitz.rules.message import Message, Refusal
from kibitz.scorebook.book import Scorebook
from tests.bg_stats import GAMES, PLAYERS, PLAYS, export, play
from tests.station import SCRIPTS, refusal

NOTHING_ELSE = {"left_out": [], "changed": []}
OF_A_SHEET = ("id", "title", "winners", "totals", "points", "highest_wins", "abandoned", "resigned", "note")


def bring(phone, data):
    return phone.ok("POST", "/import", data=data)


def sheets(phone, *more):
    """The oldest first."""
    matches = sorted(phone.ok("GET", "/export.json")["matches"], key=lambda match: (match["played_at"], match["id"]))
    return [
        {key: match[key] for key in (*OF_A_SHEET, *more)} | {"names": [one["name"] for one in match["players"]]}
        for match in matches
    ]


def told(messages):
    texts = [[words(Message(**message), language) for language in LANGUAGES] for message in messages]
    return [english for english, _ in texts]


def resaved(data, change=lambda rows: rows, **dialect):
    """As a spreadsheet saves it again."""
    rows = change(list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""))))
    writer = csv.DictWriter(text := io.StringIO(), list(rows[0]), **dialect)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def with_dates(form):
    return lambda rows: [row | {"date": datetime.fromisoformat(row["date"]).strftime(form)} for row in rows]


@pytest.fixture
def filled(phone):
    assert bring(phone, export()) == {"added": len(PLAYS), "known": 0} | NOTHING_ELSE
    return phone


def test_an_export_of_bg_stats_is_taken_as_it_was_played(filled):
    sums, tie, lowest, lost, alone, teams, nobody = sheets(filled, "options", "played_at", "duration")
    assert (sums["names"], sums["totals"], sums["winners"]) == (["Ida", "Jörg", "IDA (2)"], [23, 8, -9], [0])
    assert (sums["note"], sums["duration"]) == ('Close;\n"very", =close', 1800)
    assert datetime.fromtimestamp(sums["played_at"]) == datetime(2024, 5, 1, 20, 15)
    assert (tie["totals"], tie["winners"], tie["duration"]) == ([41.5, 41.5], [1], 0)
    assert (lowest["points"], lowest["winners"], lowest["highest_wins"]) == ([[None, 0, 12]], [1], False)
    assert (lost["totals"], lost["winners"], lost["options"]["cooperative"]) == (None, [], True)
    assert (alone["title"], alone["winners"]) == (GAMES[2]["name"].strip(), [0])
    assert (teams["names"], teams["winners"]) == (["Ida", None, "Jörg", None], [0, 1])
    assert teams["options"]["teams"] == ["Team 1", "Team 1", "Team 2", "Team 2"]
    assert (nobody["totals"], nobody["winners"]) == ([1, 33.333], [])
    assert [person["name"] for person in filled.ok("GET", "/people")["people"]] == ["Ida", "IDA (2)", "Jörg"]


def test_importing_twice_adds_nothing_and_brings_nobody_back(filled):
    filled.ok("DELETE", f"/people/{filled.ok('GET', '/people')['people'][0]['id']}")
    before = sheets(filled), filled.ok("GET", "/people")
    for data in (export(), export(PLAYS[::-1]).replace(b"AB-", b"ab-"), filled.ok("GET", "/export.csv")):
        assert bring(filled, data) == {"added": 0, "known": len(PLAYS)} | NOTHING_ELSE
    assert (sheets(filled), filled.ok("GET", "/people")) == before


def test_a_later_export_adds_its_new_plays_to_the_same_people(phone):
    known = phone.play("pad", ("jörg", "Kim"))["players"][0]["person"]
    bring(phone, export(PLAYS[:2]))
    assert bring(phone, export()) == {"added": len(PLAYS) - 2, "known": 2} | NOTHING_ELSE
    assert sum(game["played"] for game in phone.ok("GET", f"/people/{known}")["games"]) == len(PLAYS) + 1


def test_an_imported_play_is_corrected_like_any_other_and_never_takes_the_table(station, filled):
    match = sheets(filled)[0]["id"]
    filled.do("score", match=match, player=1, round=1, score=99)
    assert (sheets(filled)[0]["totals"], sheets(filled)[0]["winners"]) == ([23, 99, -9], [0])
    station.restart()
    assert filled.view["match"] is None


def test_a_play_that_came_without_scores_can_be_given_them(phone):
    bring(phone, export([play(1, 1, (1, None, True), (2, None, False))]))
    match = sheets(phone)[0]["id"]
    filled_in = phone.do("score", match=match, player=1, round=1, score=9)["pad"]
    assert (filled_in["points"], filled_in["winners"], filled_in["over"]) == ([[None, 9]], [0], True)
    assert refusal(phone.send("score", match=match, player=1, round=2, score=9)) == (409, "no_such_round")


def test_a_round_that_nobody_scored_in_keeps_its_place_through_csv(stations, phone):
    phone.start("pad", options={"title": "Tricks"})
    for number, score in [(1, 1), (2, 2), (3, 3), (2, None)]:
        phone.do("score", player=0, round=number, score=score)
    phone.do("finish")
    bring(elsewhere := stations().phone(), phone.ok("GET", "/export.csv"))
    assert sheets(elsewhere)[0]["points"] == [[1, None], [None, None], [3, None]]


def test_a_pad_without_a_title_has_none_after_csv(stations, phone):
    phone.start("pad")
    phone.do("finish")
    bring(elsewhere := stations().phone(), phone.ok("GET", "/export.csv"))
    assert [(title["id"], title["name"]) for title in elsewhere.ok("GET", "/titles")["titles"]] == [("pad", None)]


def test_bad_plays_are_named_and_the_rest_comes_in(phone):
    seat = (1, "1", True)
    bad = {
        "ignored": play(20, 1, seat, ignored=True),
        "game is missing": play(21, 9, seat),
        "players is missing": play(22, 1, (9, "1", True)),
        "“soon” is not a date": play(23, 1, seat, playDate="soon"),
        "“1901-01-01 00:00:00” is not a date": play(24, 1, seat, playDate="1901-01-01"),
        "1 to 20 players": play(25, 1, *[(4, None, False)] * 21),
        "takes 1 to": play(26, 1),
        "playerScores": play(27, 1, playerScores="none"),
    }
    report = bring(phone, export([*bad.values(), PLAYS[0], None]))
    *named, last = sorted(told(report["left_out"]), key=lambda text: int(re.search(r"\d+", text)[0]))
    assert (report["added"], len(sheets(phone)), last.partition(":")[0]) == (1, 1, "Play 10")
    for (cause, one), text in zip(bad.items(), named, strict=True):
        assert cause in text and one["uuid"] in text and one["playDate"] in text


def test_what_does_not_fit_is_named_and_the_play_is_kept(phone):
    games = [{"id": 1, "name": "T" * 150, "noPoints": True}]
    players = [{"id": number, "name": name} for number, name in enumerate(["N" * 50, "n" * 60, "Al", "al", "Al (2)"])]
    seats = [(0, "won", True), (1, "5", False), (2, "9999999", False), (3,), (4,), (4,)]
    report = bring(phone, export([play(1, 1, *seats, comments="c" * 3000)], games=games, players=players))
    for text, cause in zip(told(report["changed"]), ("“won”", "1000000", "title", "note"), strict=True):
        assert cause in text.replace(",", "")
    [sheet] = sheets(phone)
    assert sheet["names"] == ["N" * 39 + "…", "n" * 35 + "… (2)", "Al", "al (3)", "Al (2)", None]
    assert (sheet["points"][0][:3], sheet["winners"], len(sheet["title"])) == ([None, 5, None], [0], 100)


@pytest.mark.parametrize(("way_out", "way_in"), [("/backup.zip", "/restore"), ("/export.csv", "/import")])
def test_a_history_comes_back_whole(stations, filled, way_out, way_in):
    filled.start("pad", options={"title": "Nests", "rows": ["birds", "eggs", "food"], "target": 7.5})
    filled.do("score", player=1, round=3, score=-2.5)
    filled.do("describe", played_at=1_600_000_000, note="-1 for cheek")
    filled.do("finish")
    filled.start("pad", ("Ann", "Bo", "Cy"), options={"title": "Tricks", "rounds": 3})
    filled.do("score", player=0, round=1, score=4)
    filled.do("resign", player=0)
    filled.do("describe", played_at=1_600_000_001)
    filled.do("abandon")
    elsewhere = stations().phone()
    elsewhere.ok("POST", way_in, data=filled.ok("GET", way_out))
    assert sheets(elsewhere, "options", "played_at", "duration") == sheets(filled, "options", "played_at", "duration")
    assert elsewhere.ok("GET", "/export.csv").count(b"\n") == filled.ok("GET", "/export.csv").count(b"\n")


@pytest.mark.parametrize("game", SCRIPTS)
def test_the_sheet_of_any_game_comes_back_through_csv(stations, phone, game):
    phone.play(game)
    elsewhere, [played] = stations().phone(), sheets(phone)
    assert bring(elsewhere, phone.ok("GET", "/export.csv")) == {"added": 1, "known": 0} | NOTHING_ELSE
    assert sheets(elsewhere) == [played]


def test_a_blank_score_has_no_total_and_the_last_rank(filled):
    rows = csv.DictReader(io.StringIO(filled.ok("GET", f"/matches/{sheets(filled)[2]['id']}/sheet.csv").decode()))
    assert [(row["total"], row["rank"]) for row in rows] == [("", "3"), ("0", "1"), ("12", "2")]


def in_german(rows):
    words = {"yes": "WAHR", "no": "FALSCH", "41.5": "41,5"}
    return [{key: words.get(cell, cell) for key, cell in row.items()} for row in with_dates("%d.%m.%Y %H:%M")(rows)]


SAVED_AGAIN = {
    "german": lambda data: resaved(data, in_german, delimiter=";").encode("cp1252"),
    "american": lambda data: resaved(data, with_dates("%m/%d/%Y %I:%M %p")).encode(),
    "british": lambda data: resaved(data, with_dates("%d/%m/%y %H:%M")).encode(),
    "unicode text": lambda data: resaved(data, delimiter="\t").encode("utf-16"),
    "sorted": lambda data: resaved(data, lambda rows: sorted(rows, key=lambda row: row["player"])).encode(),
    "titled": lambda data: b"Our games,,\n\n" + data.removeprefix(codecs.BOM_UTF8) + b",,,\n\n",
    "capitals": lambda data: resaved(data, lambda rows: [{f" {k.upper()}": r[k] for k in r} for r in rows]).encode(),
    "accounts": lambda data: data.replace(b",-9,-9,", b",(9),9-,").replace(b",1800,", b',"1,800",'),
    "day counts": lambda data: data.replace(b"2024-05-01 20:15:00", b"45413.84375"),
    "twice": lambda data: data + data.removeprefix(codecs.BOM_UTF8),
}


@pytest.mark.parametrize("save", SAVED_AGAIN.values(), ids=SAVED_AGAIN)
def test_a_csv_that_a_spreadsheet_has_saved_reads_the_same(stations, filled, save):
    elsewhere = stations().phone()
    assert bring(elsewhere, save(filled.ok("GET", "/export.csv"))) == {"added": len(PLAYS), "known": 0} | NOTHING_ELSE
    assert sheets(elsewhere, "options", "played_at") == sheets(filled, "options", "played_at")


FIRST_RELEASE = """match,date,game,status,player,round,points,total,rank,winner
00000000000000a1,2024-01-02 10:00:00,Golf,finished,Ida,1,5,9,2,no
00000000000000a1,2024-01-02 10:00:00,Golf,finished,Ida,2,4,9,2,no
00000000000000a1,2024-01-02 10:00:00,Golf,finished,Player 2,1,3,3,1,yes
00000000000000a1,2024-01-02 10:00:00,Golf,finished,Player 2,2,,3,1,yes
00000000000000a2,2024-01-03 10:00:00,Golf,unfinished,Ida,1,5,5,1,no
"""


def test_a_csv_of_the_first_release_is_read(phone):
    [left_out] = told(bring(phone, FIRST_RELEASE.encode())["left_out"])
    [sheet] = sheets(phone)
    assert (sheet["names"], sheet["points"], sheet["highest_wins"]) == (["Ida", None], [[5, 3], [4, None]], False)
    assert "line 6 (Golf, 2024-01-03 10:00:00): It was not finished" in left_out


@pytest.mark.parametrize(
    ("was", "now", "cause"),
    [
        ("Ida,2,4,", "Ida,2,four,", "Line 3: “four”"),
        ("Ida,2,4,", "Ida,2,6,", "do not add up"),
        ("Ida,2,4,", "Ida,1,4,", "disagree in the column “points”"),
        ("Ida,2,4,", "Ida,999999,4,", "999999"),
        ("3,1,yes", "3,1,perhaps", "“perhaps”"),
        ("2024-01-02", "2024-13-02", "is not a date"),
    ],
)
def test_a_sheet_that_was_spoilt_is_named_and_not_guessed_at(phone, was, now, cause):
    report = bring(phone, FIRST_RELEASE.replace(was, now).encode())
    assert report["added"] == 0 and cause in told(report["left_out"])[0]


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"", "import_unknown_file"),
        (b"\xff\xd8\xff\xe0 a photo", "import_unknown_file"),
        (b'{"version": 1, "matches": []}', "import_unknown_file"),
        (b"PK\x03\x04", "import_is_zip"),
        (export()[:-30], "not_json"),
        (export(games=3), "bad_value"),
        (FIRST_RELEASE.replace("winner", "won").encode(), "import_column_missing"),
        (FIRST_RELEASE.replace("2024-01-02", "1/2/2024").encode(), "import_date_ambiguous"),
        (FIRST_RELEASE.encode() + b'"' + b"x" * 200_000, "import_not_csv"),
    ],
    ids=range(9),
)
def test_a_file_that_cannot_be_read_changes_nothing(phone, data, code):
    assert (refusal(phone.post("/import", data=data)), sheets(phone)) == ((400, code), [])


def test_a_disk_that_fills_up_is_named_and_a_second_import_brings_the_rest(phone, monkeypatch):
    restore, room = Scorebook.restore, []

    def while_there_is_room(book, people, records):
        if not room:
            raise Refusal("disk_full")
        room.pop()
        return restore(book, people, records)

    monkeypatch.setattr("kibitz.referee.imports.importer.PLAYS_PER_COMMIT", 3)
    monkeypatch.setattr(Scorebook, "restore", while_there_is_room)
    assert (refusal(phone.post("/import", data=export())), sheets(phone)) == ((507, "disk_full"), [])
    room += [True]
    report = bring(phone, export())
    assert (report["added"], ["disk is full" in text for text in told(report["left_out"])]) == (3, [True] * 4)
    room += [True] * 2
    assert bring(phone, export()) == {"added": 4, "known": 3} | NOTHING_ELSE


def test_too_many_plays_are_refused(phone):
    assert refusal(phone.post("/import", data=export([0] * 50_001))) == (413, "import_too_many")


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=3,
)


def spoilt(entry):
    return st.dictionaries(st.sampled_from(sorted(entry)), ANYTHING, max_size=2).map(lambda other: entry | other)


@settings(max_examples=150, suppress_health_check=[HealthCheck.too_slow])
@given(spoilt(GAMES[0]), spoilt(PLAYERS[1]), spoilt(PLAYS[0]), spoilt(PLAYS[5]["playerScores"][2]))
def test_every_play_is_either_added_or_named(game, player, one, seat):
    plays = [one, play(2, 1, playerScores=[seat], usesTeams=True), PLAYS[2]]
    report = import_plays(Scorebook(), export(plays, games=[game, *GAMES[1:]], players=[player, *PLAYERS[::2]]))
    assert report.added + len(told(report.as_json()["left_out"])) == len(plays)
