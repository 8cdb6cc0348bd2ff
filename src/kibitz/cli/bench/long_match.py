"""Whether a move late in a very long Mirror, Mirror match costs what an early one does."""

from __future__ import annotations

import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path

from kibitz.device.processes import bytes_written_by_thread
from kibitz.referee.virtual import VirtualTable
from kibitz.rules.message import Refusal
from kibitz.scorebook.store import Store
from kibitz.simulator.bench.figure import Figure
from kibitz.simulator.demo import start_command

EARLY, LATE = 100, 2000  # moves
MEASURED = 100  # moves from there on
MOST_TIMES = 2
START = ("mmm.", "....", "....", "MMM.")
TO_AND_FRO = (("a1", "a2"), ("a4", "a3"), ("a2", "a1"), ("a3", "a4"))


def long_match_figures() -> Iterator[Figure]:
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="kibitz-bench-")))
        early, late = (
            _after(moves, stack.enter_context(closing(Store(scratch / str(moves))))) for moves in (EARLY, LATE)
        )
        # In turn, so that whatever else the machine does weighs on both alike.
        costs = [(*_cost(early), *_cost(late)) for _ in range(MEASURED)]
    cpu_early, bytes_early, cpu_late, bytes_late = map(sum, zip(*costs, strict=True))
    what = f"Mirror move {LATE:,} against move {EARLY:,}"
    yield Figure(f"{what}: CPU time", cpu_late / cpu_early, "times", MOST_TIMES)
    if bytes_early:
        yield Figure(f"{what}: bytes written", bytes_late / bytes_early, "times", MOST_TIMES)


def _after(moves: int, store: Store) -> VirtualTable:
    table = VirtualTable(book=store.book)
    table.command(start_command("mirror") | {"options": {"start": START}})
    for _ in range(moves):
        _move(table)
    return table


def _move(table: VirtualTable) -> None:
    origin, target = TO_AND_FRO[table.snapshot.step % len(TO_AND_FRO)]
    if refused := table.command({"do": "move", "from": origin, "to": target, "id": f"move {table.snapshot.step}"}):
        raise Refusal(refused.code, **refused.values)


def _cost(table: VirtualTable) -> tuple[float, int]:
    written, cpu = bytes_written_by_thread(), time.thread_time()
    _move(table)
    return time.thread_time() - cpu, bytes_written_by_thread() - written
