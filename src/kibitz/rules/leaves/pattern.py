"""Square grids of leaves, and when two of them are the same."""

from __future__ import annotations

from typing import TypeVar

Leaf = TypeVar("Leaf")
Grid = tuple[tuple[Leaf, ...], ...]
Pattern = Grid[str]
Cell = tuple[int, int]  # row, column

SIZE = 4


def turned(grid: Grid[Leaf], quarters: int = 1) -> Grid[Leaf]:
    """The grid after so many quarter turns clockwise."""
    for _ in range(quarters % 4):
        grid = tuple(zip(*reversed(grid), strict=True))
    return grid


def matches(pattern: Pattern, layout: Pattern) -> bool:
    """A layout is right in any of the four rotations, never mirrored."""
    return any(turned(layout, quarters) == pattern for quarters in range(4))
