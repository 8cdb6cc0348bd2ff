"""Whether a resume and the history's pages stay as quick when the scorebook has grown tenfold."""

from __future__ import annotations

import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from kibitz.cli.bench.made_up_history import PEOPLE, made_up_plays
from kibitz.cli.store import open_store
from kibitz.cli.wiring import Devices, open_services
from kibitz.device.settings import Settings
from kibitz.referee.virtual import VirtualTable
from kibitz.scorebook.plays import title_id
from kibitz.simulator.bench.figure import Figure
from kibitz.simulator.demo import start_command
from kibitz.web.app import API, create_app

FEW, MANY = 1_000, 10_000
REPEATS = 15
PERSON, TITLE = PEOPLE[0].id, title_id("pad", {"title": "Game 1"})
# What is timed, how many times as long it may take, and the requests that the page makes for it.
RESUME = "resume", 2
PAGES = {
    ("history page", 2): ("plays", "titles", "people", "ladder?month=2024-06"),
    ("a person's page", 3): (f"people/{PERSON}", f"plays?person={PERSON}"),
    ("a title's page", 3): (f"titles/{TITLE}", f"plays?title={TITLE}"),
    ("a refereed game's page", 3): ("titles/leaves", "plays?title=leaves"),
    ("a search with filters", 3): (f"plays?text=guest+2&title={TITLE}&since=1710000000",),
    ("a search that finds nothing", None): ("plays?text=nowhere",),  # the only one that reads every play
}


def history_figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory(prefix="kibitz-bench-") as scratch:
        few, many = (Path(scratch) / str(count) for count in (FEW, MANY))
        _fill(few, FEW)
        _fill(many, MANY)
        # In turn, so that whatever else the machine does weighs on both alike.
        runs = [(_seconds(few), _seconds(many)) for _ in range(REPEATS)]
    for index, (what, most) in enumerate([RESUME, *PAGES]):
        times = min(slow[index] for _, slow in runs) / min(quick[index] for quick, _ in runs)
        yield Figure(f"{what}: {MANY:,} matches against {FEW:,}", times, "times", most)


def _fill(folder: Path, count: int) -> None:
    with closing(open_store(folder)) as store:
        store.book.restore(PEOPLE, made_up_plays(count - 1))
        VirtualTable(book=store.book).command(start_command("leaves"))


def _seconds(folder: Path) -> list[float]:
    """Until the unfinished match is taken up again, and for each page. Each is asked for once, after a fresh start."""
    start = time.perf_counter()
    with open_services(folder, Settings(), Devices) as services:
        seconds = [time.perf_counter() - start]
        client = create_app(services).test_client()
        assert client.get(f"{API}/view").get_json()["match"]  # Flask's own first steps are no page's cost
        for routes in PAGES.values():
            start = time.perf_counter()
            answers = [client.get(f"{API}/{route}") for route in routes]
            seconds.append(time.perf_counter() - start)
            assert all(answer.status_code == 200 for answer in answers)
    return seconds
