"""A process's memory, as Linux counts it."""

from __future__ import annotations

from pathlib import Path
from typing import Literal

from kibitz.inputs import MEGABYTE

MOST_MEGABYTES = 250


def megabytes(process: int | Literal["self"], kind: Literal["VmRSS", "VmHWM"]) -> float:
    """VmRSS is what it holds now, and VmHWM the most that it has held."""
    status = dict(line.split(":", 1) for line in Path(f"/proc/{process}/status").read_text().splitlines())
    return int(status[kind].split()[0]) * 1024 / MEGABYTE
