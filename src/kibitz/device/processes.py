"""What each system does in its own way with a process: its priority, and counting its memory and its writing."""

from __future__ import annotations

import sys
from pathlib import Path

import psutil

NICENESS = 10
THREAD_COUNTS = Path("/proc/thread-self/io")


def lower_own_priority() -> None:
    own = psutil.Process()
    if sys.platform == "win32":
        own.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        own.nice(max(own.nice(), NICENESS))  # only root may raise it


def bytes_held(process: int) -> int:
    return psutil.Process(process).memory_info().rss


def most_bytes_held(process: int) -> int:
    """macOS keeps no peak that can be asked for, so there it is what the process holds now."""
    if sys.platform == "linux":
        status = dict(line.split(":", 1) for line in Path(f"/proc/{process}/status").read_text().splitlines())
        return int(status["VmHWM"].split()[0]) * 1024
    memory = psutil.Process(process).memory_info()
    return int(getattr(memory, "peak_wset", memory.rss))


def bytes_written_by_thread() -> int:
    """0 on a system that does not count them."""
    lines = THREAD_COUNTS.read_text().splitlines() if THREAD_COUNTS.exists() else []
    return sum(int(line.split()[1]) for line in lines if line.startswith("wchar:"))
