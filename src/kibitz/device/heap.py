"""Sets glibc's allocator up for a process that passes camera frames between threads."""

from __future__ import annotations

import ctypes
import platform

# From malloc.h
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8
REUSED_BYTES = 32 * 2**20  # a few frames


def tune_heap() -> None:
    """One heap, or each thread keeps its own freed frames; and those are reused, not faulted in again for each read."""
    if platform.libc_ver()[0] != "glibc":
        return
    mallopt = ctypes.CDLL(None).mallopt
    mallopt(M_ARENA_MAX, 1)
    mallopt(M_MMAP_THRESHOLD, REUSED_BYTES)
    mallopt(M_TRIM_THRESHOLD, REUSED_BYTES)
