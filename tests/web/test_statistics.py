"""The pages of titles and people, the search and the ladder, with values worked out by hand."""

import json
from datetime import datetime

import pytest

from kibitz.web.statistics import PAGE
from tests.station import SCRIPTS, refusal, repacked


def at(day):
    return datetime.fromisoformat(f"{day}T12:00").timestamp()


def play(phone, title, scores, winners=None, day=None, note=None, **options):
    """`scores` are by name, with None for a blank."""
    match = phone.start("pad", list(scores), options={"title": title, **options})["id"]
    for seat, score in enumerate(scores.values()):
        if score is not None:
            phone.do("score", player=seat, round=1, score=score)
    if day or note:
        phone.do("describe", played_at=day and at(day), note=note)
    phone.do("finish", winners=winners)
    return match


def ids(phone):
    return {person["name"]: person["id"] for person in phone.ok("GET", "/people")["people"]}


def person(phone, name):
    return phone.ok("GET", f"/people/{ids(phone)[name]}")


def title(phone, name):
    [found] = [one for one in phone.ok("GET", "/titles")["titles"] if (one["name"] or one["game"]) == name]
    return phone.ok("GET", f"/titles/{found['id']}")


def found(phone, **query):
    return [one["id"] for one in phone.ok("GET", "/plays", query_string=query)["plays"]]


def picked(rows, *keys):
    return [tuple(row[key] for key in keys) for row in rows]


def duels(page):
    return {duel["opponent"]["name"]: (duel["plays"], duel["ahead"], duel["behind"]) for duel in page["duels"]}


def figures(page):
    return {one["name"]: one["figures"][0]["value"] for one in page["people"]}


def test_each_title_has_its_page_in_any_letter_case(station, phone):
    first = play(phone, "wingspan", {"Ann": 80, "Bo": 71.5}, day="2025-03-01")
    play(phone, "WINGSPAN", {"Ann": 60, "Bo": 80, None: 10}, day="2025-05-01")
    play(phone, "Wingspan", {"Ann": 3, "Bo": 2}, day="2025-05-02")
    play(phone, "Azul", {"Ann": 1})
    phone.start("pad", options={"title": "Azul", "rounds": 5})
    phone.do("score", player=0, round=1, score=99)
    phone.do("abandon")
    page = title(station.stranger(), "Wingspan")
    assert (page["plays"], page["average"], page["record"]) == (3, 306.5 / 7, 80)
    assert page["record_play"] == {"match": first, "seat": 0, "name": "Ann", "played_at": at("2025-03-01")}
    rows = picked(page["people"], "name", "plays", "win_rate", "average", "record")
    assert rows == [("Ann", 3, 2 / 3, 143 / 3, 80), ("Bo", 3, 1 / 3, 153.5 / 3, 80)]
    assert picked(page["months"], "month", "plays") == [("2025-03", 1), ("2025-05", 2)]
    ann = person(phone, "Ann")
    assert picked(ann["titles"], "name", "plays", "wins", "record") == [("Wingspan", 3, 2, 80), ("Azul", 1, 1, 1)]
    assert (ann["games"], duels(ann)) == ([{"game": "pad", "played": 4, "won": 3, "best": None}], {"Bo": (3, 2, 1)})
    assert title(phone, "Azul")["options"]["rounds"] is None
    assert refusal(phone.get("/titles/chess")) == (404, "no_such_title")


def test_where_the_lowest_wins_neither_a_blank_nor_a_resignation_is_a_record(phone):
    play(phone, "Hearts", {"Ann": 26, "Bo": 40, "Cy": None}, highest_wins=False, skip_blank=True)
    phone.start("pad", options={"title": "Hearts", "highest_wins": False})
    phone.do("score", player=0, round=1, score=1)
    phone.do("resign", player=1)
    page = title(phone, "Hearts")
    assert (page["plays"], page["average"], page["record"]) == (2, 33, 26)
    assert picked(person(phone, "Cy")["titles"], "plays", "average", "record") == [(1, None, None)]
    assert duels(person(phone, "Bo")) == {"Ann": (2, 0, 2), "Cy": (1, 0, 0)}


def test_team_mates_and_cooperative_plays_are_no_duels_and_the_named_winner_is_ahead(phone):
    play(phone, "Tichu", dict.fromkeys(["Ann", "Bo", "Cy"]), [0, 1], teams=["Red", "red", "Blue"])
    play(phone, "Pandemic", dict.fromkeys(["Ann", "Di"]), [], cooperative=True)
    play(phone, "Azul", {"Ann": 5, "Cy": 9, "Ed": 7}, [0])
    assert duels(person(phone, "Ann")) == {"Cy": (2, 2, 0), "Ed": (1, 1, 0)}
    assert duels(person(phone, "Cy")) == {"Ann": (2, 0, 2), "Bo": (1, 0, 1), "Ed": (1, 1, 0)}
    assert picked([title(phone, "Pandemic")], "plays", "win_rate", "duels") == [(1, 0, [])]


def test_the_ladder_counts_the_month_in_which_a_match_was_played(phone):
    for scores in ({"Ann": 2, "Bo": 1}, {"Ann": 1, "Cy": 2}, {"Di": 2, "Bo": 1}):
        play(phone, "Azul", scores, day="2025-03-31")
    play(phone, "Azul", {"Bo": 1})
    rungs = picked(phone.ok("GET", "/ladder?month=2025-03")["people"], "rank", "name", "wins", "plays")
    assert rungs == [(1, "Cy", 1, 1), (1, "Di", 1, 1), (3, "Ann", 1, 2), (4, "Bo", 0, 2)]
    assert picked(phone.ok("GET", "/ladder")["people"], "name") == [("Bo",)]
    assert refusal(phone.get("/ladder?month=March")) == (400, "bad_value")


def test_the_history_is_searched_and_filtered_by_the_date_of_play(phone):
    azul = play(phone, "Azul", {"Zoë": 1, "Bo": 2}, day="2025-05-01", note="100% cake")
    hearts = play(phone, "Hearts", {"Bo": 1, "Cy": 2}, day="2025-03-01")
    leaves = phone.play("leaves", ("Zoë", "Cy"))["id"]
    phone.ok("PATCH", f"/people/{ids(phone)['Cy']}", json={"name": "Cyrus"})
    assert found(phone) == found(phone, text=" ", title="") == [leaves, azul, hearts]
    texts = {"ZOE": [leaves, azul], "blatter": [leaves], "cake bo": [azul], "rus": [leaves, hearts], "%": [azul]}
    for text, expected in (texts | {"_": [], "'; --": [], "\0x": []}).items():
        assert found(phone, text=text) == expected, text
    assert found(phone, person=ids(phone)["Bo"], title=title(phone, "Hearts")["id"]) == [hearts]
    assert found(phone, since=at("2025-03-01"), until=at("2025-05-01")) == [hearts]
    assert found(phone, person="nobody") == []
    for query in ("since=soon", "until=nan", "after=1", f"after=1_{'9' * 30}", f"text={'x' * 101}"):
        assert refusal(phone.get(f"/plays?{query}")) == (400, "bad_value")


def test_an_open_pad_is_found_by_its_new_note_and_date(phone):
    match = phone.start("pad")["id"]
    phone.do("describe", played_at=at("2020-01-01"), note="cake")
    assert found(phone, text="cake", until=at("2020-01-02")) == [match]


def test_plays_of_one_moment_are_each_on_one_page(phone):
    played = [play(phone, "Azul", {"Ann": None}, day="2025-03-01") for _ in range(PAGE + 2)][::-1]
    for query in ({}, {"person": ids(phone)["Ann"]}):
        first = phone.ok("GET", "/plays", query_string=query)
        second = phone.ok("GET", "/plays", query_string=query | {"after": first["next"]})
        assert ([one["id"] for one in first["plays"] + second["plays"]], second["next"]) == (played, None)


def test_the_share_of_the_best_score_counts_the_rounds_whose_card_is_known(phone):
    match = phone.play("reflection")  # the card offers 2: Ann has -2 and Bo, after an undo, 2
    assert figures(title(phone, "reflection")) == {"Ann": 0, "Bo": 1}
    phone.do("correct", round=1, player=0, score=1, match=match["id"])
    page = title(phone, "reflection")
    assert (figures(page), page["figures"]) == (
        {"Ann": 0.5, "Bo": 1},
        [{"name": "best_found", "kind": "share", "value": 0.75}],
    )


def test_the_quickest_claim_is_one_that_was_right_and_still_stands(station, phone):
    def claim(seconds, player, correct):
        station.wait(seconds)
        phone.do("stop", player=player)
        station.wait(4)
        phone.do("judge", correct=correct)

    phone.start("leaves", ("Ann", "Bo", "Cy"), camera=False)
    claim(2, 0, True)
    phone.do("undo")
    phone.do("undo")
    claim(14, 0, True)  # 20 s into the match
    claim(3, 0, False)
    claim(5, 1, True)  # 12 s into the round
    claim(0, 2, True)  # entered after the fact
    claim(8, 1, True)
    assert figures(title(phone, "leaves")) == {"Ann": 20, "Bo": 8, "Cy": None}
    phone.do("correct", round=4, player=0)
    assert figures(title(phone, "leaves")) == {"Ann": 20, "Bo": 12, "Cy": None}


def test_guesses_count_once_the_match_is_over(phone):
    phone.start("mirror", camera=False)
    for command in SCRIPTS["mirror"][:-1]:
        phone.do(**command)
    phone.do("show", seal="blue")
    assert picked([title(phone, "mirror")], "plays", "people") == [(0, [])]
    phone.do("resign", player=1)
    phone.play("mirror")
    assert figures(title(phone, "mirror")) == {"Ann": None, "Bo": 0.5}


@pytest.mark.parametrize("sheet", [{}, {"moves": 7}, {"moves": [{"player": 9, "captured": True}]}])
def test_a_restored_sheet_that_cannot_be_measured_still_counts_as_a_play(stations, phone, sheet):
    def spoilt(name, content):
        if not name.startswith("matches/"):
            return content
        (match := json.loads(content))["standing"]["sheet"] = sheet
        return json.dumps(match)

    phone.play("mirror")
    (other := stations().phone()).ok("POST", "/restore", data=repacked(phone.ok("GET", "/backup.zip"), spoilt))
    page = title(other, "mirror")
    assert (page["plays"], page["figures"][0]["value"]) == (1, None)


def test_the_scores_of_a_cooperative_game_count_although_someone_went_home(phone):
    phone.start("pad", ("Ann", "Bo", "Cy"), options={"title": "Fireworks", "cooperative": True})
    phone.do("score", player=0, round=1, score=23)
    phone.do("resign", player=2)
    phone.do("finish", winners=[0, 1])
    assert title(phone, "Fireworks")["record"] == 23
