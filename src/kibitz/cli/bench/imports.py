"""Whether an import takes no more than its share when the file has grown tenfold."""

from __future__ import annotations

import json
import random
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

from kibitz.cli.store import open_store
from kibitz.referee.imports.importer import import_plays
from kibitz.rules.message import Json
from kibitz.simulator.bench.figure import Figure

FEW, MANY = 1_000, 10_000
MOST_TIMES = 12
TITLES, PEOPLE = 200, 50


def import_figures() -> Iterator[Figure]:
    # The small file before and after the large one, so that whatever else the machine does weighs on both alike.
    _warming_up, before, many, after = map(_seconds, (FEW // 10, FEW, MANY, FEW))
    yield Figure(f"import: {MANY:,} plays", many, "s")
    yield Figure(f"import: {MANY:,} plays against {FEW:,}", many / ((before + after) / 2), "times", MOST_TIMES)


def _seconds(plays: int) -> float:
    data = json.dumps(_export(plays)).encode()
    with tempfile.TemporaryDirectory(prefix="kibitz-bench-") as scratch, closing(open_store(Path(scratch))) as store:
        start = time.perf_counter()
        report = import_plays(store.book, data)
        seconds = time.perf_counter() - start
    assert report.added == plays
    return seconds


def _export(plays: int) -> Json:
    dice = random.Random(0)

    def play(number: int) -> Json:
        seats = dice.sample(range(PEOPLE), dice.randint(2, 5))
        return {
            "uuid": str(number),
            "gameRefId": dice.randrange(TITLES),
            "playDate": str(datetime(2015, 1, 1) + timedelta(hours=7 * number)),
            "playerScores": [
                {"playerRefId": player, "score": f"{dice.randrange(90)}+7", "winner": seat == 0}
                for seat, player in enumerate(seats)
            ],
        }

    return {
        "games": [{"id": number, "name": f"Game {number}"} for number in range(TITLES)],
        "players": [{"id": number, "name": f"Person {number}"} for number in range(PEOPLE)],
        "plays": [play(number) for number in range(plays)],
    }
