"""Points go in and come out in pixels of the owner's photo, though a very large one is read reduced."""

import json
from pathlib import Path

import cv2
import numpy as np
import pytest

from kibitz.rules import GAMES
from kibitz.simulator.table import random_table
from kibitz.vision import photo as photos
from kibitz.vision.edition import load_edition
from kibitz.vision.points import with_points_scaled
from tests.cli.test_files import assert_one_line, saved


@pytest.fixture
def enlarge(monkeypatch):
    """Doubles a photo's width, and lowers the limit so that only the doubled one is above it."""

    def doubled(name):
        image = cv2.imread(name)
        monkeypatch.setattr(photos, "MAX_MEGAPIXELS", 2 * image.shape[0] * image.shape[1] / 1e6)
        cv2.imwrite(f"large-{name}", image.repeat(2, axis=0).repeat(2, axis=1))
        return f"large-{name}"

    return doubled


def points_of(lesson):
    return {key: value for key, value in lesson.model_dump().items() if not key.endswith("photo")}


@pytest.mark.parametrize("game", GAMES)
def test_a_large_photo_teaches_the_same_edition(kibitz, files, enlarge, game):
    lesson = files(game)
    large = with_points_scaled(lesson, 2) | {"photo": enlarge("photo.jpg")}
    assert large["corners"][0][0] == 2 * lesson["corners"][0][0]
    if "empty_photo" in lesson:  # it stays small, and so do the points in it
        large["seals"] = lesson["seals"]
    assert kibitz("teach", saved("large.json", large), "--out", "mine.json").exit_code == 0
    mine, usual = (load_edition(Path(name)).lessons[0] for name in ("mine.json", "edition.json"))
    assert points_of(mine) == points_of(usual)
    assert mine.photo.decoded().shape == usual.photo.decoded().shape


def test_a_point_outside_is_told_with_the_size_that_the_owner_knows(kibitz, files, enlarge):
    lesson = files("reflection") | {"photo": enlarge("photo.jpg"), "corners": [[0, 0], [1e5, 0], [9, 9], [0, 9]]}
    height, width = cv2.imread(lesson["photo"]).shape[:2]
    assert_one_line(kibitz("teach", saved("large.json", lesson), "--out", "mine.json"), f"{width}×{height}")


@pytest.mark.parametrize("command", ["read", "propose"])
def test_cards_are_learnt_and_found_where_the_owner_sees_them(kibitz, enlarge, command):
    deck = random_table("cards", 1).with_deck(4).lessons()[0]
    Path("cards.jpg").write_bytes(deck["cards"][0]["photo"].data)
    large = enlarge("cards.jpg")
    cards = [card | {"photo": large, "corners": (2 * np.array(card["corners"])).tolist()} for card in deck["cards"]]
    assert kibitz("teach", saved("deck.json", deck | {"cards": cards}), "--out", "mine.json").exit_code == 0
    found = json.loads(kibitz(command, "--edition", "mine.json", "--json", large).stdout)["cards"]
    middles = {card["name"]: np.mean(card["corners"], axis=0) for card in found}
    for card in cards:
        assert middles[card["name"]] == pytest.approx(np.mean(card["corners"], axis=0), abs=6)


def test_two_numbers_that_are_no_point_stay_as_they_are():
    reading = {"size": [8, 8], "tokens": {"red": [3, "left"]}, "layouts": [{"centre": [5, 7]}]}
    assert with_points_scaled(reading, 4) == reading | {"layouts": [{"centre": [20, 28]}]}
