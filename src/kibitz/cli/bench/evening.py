"""Filmed matches, one after another, through all of kibitz on a fast clock: does its memory grow?"""

from __future__ import annotations

import multiprocessing
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from itertools import cycle, islice

import cv2

from kibitz.cli.bench.memory import MOST_MEGABYTES, own_megabytes, peak_megabytes
from kibitz.cli.bench.running_table import bench_station
from kibitz.device.heap import tune_heap
from kibitz.device.panel import open_panel
from kibitz.device.settings import Settings
from kibitz.inputs import MEGABYTE
from kibitz.rules.message import Json
from kibitz.simulator.bench.figure import Figure
from kibitz.simulator.bench.film import Film, Shot, filmed
from kibitz.simulator.bench.speed import FACES, with_faces
from kibitz.simulator.demo import FRAME_S
from kibitz.simulator.simulation import scenery_of
from kibitz.simulator.table import practice_table, taught
from kibitz.vision.photo import decode_photo

EVENING_FRAMES = 50_000
MOST_GROWTH = 1.05
SAMPLE_EVERY = 50  # frames


@dataclass
class _Evening:
    now: float = 0.0
    held: list[float] = field(default_factory=list)  # megabytes, as time goes on
    peak: float = 0.0
    matches: int = 0
    unfinished: int = 0


def evening_figures(games: Sequence[str], frames: int, seed: int) -> Iterator[Figure]:
    tables = [practice_table(game) for game in games]
    tables = [with_faces(table, FACES) if scenery_of(table.game).deck else table for table in tables]
    editions = [taught(table.all_lessons()) for table in tables]
    films = [filmed(edition, seed, table) for edition, table in zip(editions, tables, strict=True)]
    # In a process of its own, whose memory has never held the simulator's drawings.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        evening = process.submit(_play, [edition.encoded() for edition in editions], films, frames).result()
    film_megabytes = sum(len(shot.jpeg or b"") for film in films for shot in film.shots) / MEGABYTE
    third = len(evening.held) // 3
    growth = max(evening.held[-third:]) / max(evening.held[:third])
    yield Figure(f"evening: matches played in {frames:,} frames", evening.matches, "")
    yield Figure("evening: of those, not refereed to their end", evening.unfinished, "", 0)
    yield Figure("evening: most memory, the films aside", evening.peak - film_megabytes, "MB", MOST_MEGABYTES)
    yield Figure("evening: memory in the last third against the first", growth, "times", MOST_GROWTH)


def _play(editions: list[bytes], films: list[Film], frames: int) -> _Evening:
    cv2.setNumThreads(1)
    tune_heap()
    evening = _Evening()
    panel = open_panel(Settings(), mock=True, clock=lambda: evening.now)
    with bench_station(panel, lambda: evening.now) as running_table:
        while editions:
            running_table.services.library.add_file(editions.pop())
        threading.Thread(target=deque, args=(running_table.open_page(), 0), daemon=True).start()
        for number, (start, shot) in enumerate(islice(_endless(films), frames)):
            if start:
                if (last := running_table.services.loop.snapshot.record) and not last.standing.over:
                    evening.unfinished += 1
                    running_table.command({"do": "abandon"})
                evening.matches += last is not None
                running_table.command(start)
            evening.now += FRAME_S
            running_table.catch_up()
            for edge in shot.edges:
                panel.drive(edge.button, edge.down)
            if shot.jpeg:
                image = decode_photo(shot.jpeg)
            running_table.show(image.copy())  # a camera gives a new array each time
            running_table.catch_up()
            if number % SAMPLE_EVERY == 0:
                evening.held.append(own_megabytes())
        evening.peak = peak_megabytes()
    return evening


def _endless(films: Sequence[Film]) -> Iterator[tuple[Json | None, Shot]]:
    return ((None if index else film.start, shot) for film in cycle(films) for index, shot in enumerate(film.shots))
