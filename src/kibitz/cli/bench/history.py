"""Whether the history page and a resume stay as quick when the scorebook has grown tenfold."""

from __future__ import annotations

import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from kibitz.cli.wiring import Devices, open_services
from kibitz.device.settings import Settings
from kibitz.referee.virtual import VirtualTable
from kibitz.scorebook.records import Record, new_id
from kibitz.scorebook.store import Store
from kibitz.simulator.bench.figure import Figure
from kibitz.simulator.demo import NAMES, start_command
from kibitz.web.app import API, create_app

FEW, MANY = 1_000, 10_000
MOST_TIMES = 2
REPEATS = 15


def history_figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory(prefix="kibitz-bench-") as scratch:
        few, many = (Path(scratch) / str(count) for count in (FEW, MANY))
        _fill(few, FEW)
        _fill(many, MANY)
        # In turn, so that whatever else the machine does weighs on both alike.
        times = [(*_seconds(few), *_seconds(many)) for _ in range(REPEATS)]
    resume_few, page_few, resume_many, page_many = map(min, zip(*times, strict=True))
    yield Figure(f"resume: {MANY:,} matches against {FEW:,}", resume_many / resume_few, "times", MOST_TIMES)
    yield Figure(f"history page: {MANY:,} matches against {FEW:,}", page_many / page_few, "times", MOST_TIMES)


def _fill(folder: Path, count: int) -> None:
    with closing(Store(folder)) as store:
        table = VirtualTable(book=store.book)
        finished = _played(table, rounds=3)
        for _ in range(count - 2):
            store.book.save(finished.changed(id=new_id()))
        _played(table, rounds=2)


def _played(table: VirtualTable, rounds: int) -> Record:
    table.command(start_command("leaves"))
    for _ in range(rounds):
        for name, correct in zip(NAMES, (False, True), strict=False):
            table.command({"do": "stop", "player": name})
            table.command({"do": "judge", "correct": correct})
    assert table.snapshot.record is not None
    return table.snapshot.record


def _seconds(folder: Path) -> tuple[float, float]:
    """Until the unfinished match is taken up again; and for the requests that the history page makes."""
    start = time.perf_counter()
    with open_services(folder, Settings(), Devices) as services:
        resumed = time.perf_counter() - start
        client = create_app(services).test_client()
        start = time.perf_counter()
        answers = [client.get(f"{API}/{route}") for route in ("matches", "people")]
        listed = time.perf_counter() - start
        assert services.loop.snapshot.record and all(answer.status_code == 200 for answer in answers)
    return resumed, listed
