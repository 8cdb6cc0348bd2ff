"""A process's memory, as the benchmarks give it."""

from __future__ import annotations

import os

from kibitz.device.processes import bytes_held, most_bytes_held
from kibitz.inputs import MEGABYTE

MOST_MEGABYTES = 250


def own_megabytes() -> float:
    return bytes_held(os.getpid()) / MEGABYTE


def peak_megabytes(process: int | None = None) -> float:
    return most_bytes_held(process or os.getpid()) / MEGABYTE
