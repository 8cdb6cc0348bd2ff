import json
from dataclasses import replace

import pytest
from click.testing import CliRunner

from kibitz.cli import main
from kibitz.rules import GAMES
from kibitz.simulator.bench.accuracy import Tally
from kibitz.simulator.bench.sets import photo_set
from kibitz.simulator.scenes import Scene, random_scene
from kibitz.simulator.table import random_table
from kibitz.vision.edition import teach_from_file

ROWS = ["a a b b", "a b c d", "c c c d", "d a b c"]
HALF_TURNED = [row[::-1] for row in reversed(ROWS)]
MIRRORED = [row[::-1] for row in ROWS]


def layout(rows, matches, x=100):
    return {"centre": [x, 100], "within": 50, "rows": rows, "matches": matches}


def leaves(*layouts, pattern=ROWS):
    return {"status": "ok", "pattern": pattern, "layouts": list(layouts)}


@pytest.mark.parametrize(
    ("truth", "found", "outcome"),
    [
        (leaves(layout(ROWS, True)), leaves(layout(HALF_TURNED, True, x=120), pattern=HALF_TURNED), "right"),
        (leaves(), leaves(pattern=MIRRORED), "wrong"),
        (leaves(layout(ROWS, True)), leaves(), "wrong"),
        (leaves(), leaves(layout(ROWS, True)), "wrong"),
        (leaves(layout(MIRRORED, False)), leaves(layout(ROWS, True)), "wrong"),
        (leaves(layout(MIRRORED, False)), leaves(), "asked"),
        (leaves(), {"status": "unsure", "reason": "glare"}, "asked"),
        (leaves(), {"status": "empty"}, "wrong"),
        ({"status": "empty"}, leaves(), "wrong"),
        ({"status": "empty"}, {"status": "empty"}, "right"),
    ],
)
def test_readings_are_judged(truth, found, outcome):
    assert Scene(b"", truth, True, "plain").verdict("leaves", found)[0] == outcome


def test_a_token_that_is_not_there_is_wrong():
    scene = Scene(b"", {"status": "ok", "tokens": {"red": 1}}, True, "plain")
    verdict = scene.verdict("reflection", {"status": "ok", "tokens": {"red": 1, "blue": 2}})
    assert verdict == ("wrong", "tokens: {'blue': 2}, should be {}")


@pytest.mark.parametrize("game", GAMES)
def test_a_seed_gives_the_same_scene_again(game):
    first, again, other = (random_scene(random_table(game, 3), number) for number in (1, 1, 2))
    assert first == again
    assert first.jpeg != other.jpeg


@pytest.mark.parametrize(("game", "of_set"), [("leaves", "plain"), ("cards", "plain-learnt")])
def test_a_cached_set_is_the_drawn_one(game, of_set, tmp_path):
    drawn = photo_set(game, 3, 2, tmp_path, of_set)
    assert photo_set(game, 3, 2, tmp_path, of_set) == drawn


def test_a_wrong_reading_fails_the_run_and_is_kept(tmp_path):
    photos = photo_set("mirror", 4, 3)
    lies = [replace(scene, truth={"status": "ok", "rows": []}, clear=True) for scene in photos.scenes]
    tally = Tally("mirror")
    tally.count(replace(photos, scenes=lies), keep=tmp_path)
    assert tally.wrong > 0
    assert not tally.passed
    assert len(list(tmp_path.glob("mirror-4/*-wrong.jpg"))) == tally.wrong
    assert teach_from_file(tmp_path / "mirror-4" / "teach1.json").game == "mirror"


def test_too_many_questions_fail_the_run():
    assert Tally("mirror", right=97, asked=3, in_clear_view=100, asked_in_clear_view=3).passed
    assert not Tally("mirror", right=96, asked=4, in_clear_view=100, asked_in_clear_view=4).passed


def test_a_refused_edition_fails_the_run():
    assert not Tally("mirror", editions=2, refused=1, right=20, in_clear_view=20).passed


def test_a_choice_that_leaves_nothing_to_measure_is_refused():
    run = CliRunner().invoke(main, "bench accuracy --game mirror --set plain-learnt")
    assert (run.exit_code, "nothing to measure" in run.stderr) == (1, True)


def test_the_command_counts_every_photo():
    run = CliRunner().invoke(main, "bench accuracy --game mirror --set plain --photos 3 --seed 4 --json")
    result = json.loads(run.stdout)
    assert result["right"] + result["asked"] + result["wrong"] == 3
    assert run.exit_code == (0 if result["passed"] else 1)
