"""From a "Stop!" on a mock pin to the verdict on the LEDs, through the real threads and the disk."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator, Mapping
from statistics import median

from kibitz.cli.bench.running_table import BenchStation, bench_station
from kibitz.device.gpio import mock_pins
from kibitz.device.panel import GpioPanel
from kibitz.device.settings import Settings
from kibitz.referee.ports import SEAT_BUTTONS, Light
from kibitz.rules.message import Refusal
from kibitz.simulator.bench.figure import Figure
from kibitz.simulator.bench.film import JPEG_QUALITY
from kibitz.simulator.bench.speed import DECODES, decode_seconds
from kibitz.simulator.demo import start_command
from kibitz.simulator.editions import built_in
from kibitz.simulator.leaves.stage import stage
from kibitz.simulator.table import practice_table
from kibitz.vision.photo import Image, encode_jpeg

PRESSES = 11
PAGES = 20
MOST_DECODES = 15
MOST_WITH_PAGES = 1.25  # times as long as with none, which leaves room for the noise between two runs
PAUSE_S = 0.3  # for the photo of the verdict before to be written
VERDICT_WITHIN_S = 30.0


class _WatchedPanel(GpioPanel):
    def __init__(self) -> None:
        super().__init__(Settings(), mock_pins())
        self.claimant = SEAT_BUTTONS[0]
        self.said_right = threading.Event()

    def show(self, lights: Mapping[str, Light]) -> None:
        super().show(lights)
        if lights == {self.claimant: "on", "blue": "on"}:
            self.said_right.set()


def press_figures() -> Iterator[Figure]:
    table = practice_table("leaves")
    design = table.design
    before, finished = (
        table.rig.frame(stage(design, design.pattern(1), {0: build, 1: build})) for build in (None, design.solution(1))
    )
    with bench_station(panel := _WatchedPanel()) as running_table:
        running_table.services.library.add(built_in("leaves"))
        alone = median(_press_seconds(running_table, panel, before, finished) for _ in range(PRESSES))
        pages = [running_table.open_page() for _ in range(PAGES)]
        watched = median(_press_seconds(running_table, panel, before, finished) for _ in range(PRESSES))
    decode = decode_seconds(encode_jpeg(finished, JPEG_QUALITY))
    yield Figure("leaves: press to LED, the last frame still unread", alone / decode, DECODES, MOST_DECODES)
    yield Figure(f"leaves: the same with {len(pages)} pages open", watched / alone, "times", MOST_WITH_PAGES)


def _press_seconds(running_table: BenchStation, panel: _WatchedPanel, before: Image, finished: Image) -> float:
    running_table.command(start_command("leaves"))
    running_table.show(before)
    running_table.catch_up()
    time.sleep(PAUSE_S)
    running_table.show(finished)
    # The two take turns, since the LEDs may still be showing the verdict before.
    panel.claimant = next(button for button in SEAT_BUTTONS if button != panel.claimant)
    panel.said_right.clear()
    start = time.perf_counter()
    panel.drive(panel.claimant, True)
    if not panel.said_right.wait(VERDICT_WITHIN_S):
        raise Refusal("demo_stalled", cause=running_table.services.loop.snapshot.waiting.as_json())
    seconds = time.perf_counter() - start
    panel.drive(panel.claimant, False)
    running_table.command({"do": "abandon"})
    return seconds
