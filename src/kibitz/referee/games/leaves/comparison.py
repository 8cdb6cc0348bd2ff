"""A layout against the pattern, where some leaves may be uncertain."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import product

from kibitz.rules.leaves.pattern import SIZE, Cell, Pattern, turned
from kibitz.vision.leaves.reading import Leaves

ANOTHER_CARD = 3  # differing leaves; fingers spoil one or two


@dataclass(frozen=True)
class Comparison:
    """With the layout turned the way that suits it best. Cells are the pattern's."""

    quarters: int
    differing: tuple[Cell, ...]
    doubtful: tuple[Cell, ...]

    @property
    def correct(self) -> bool | None:
        """None when a doubtful leaf decides."""
        return False if self.differing else None if self.doubtful else True


def compare(pattern: Leaves, layout: Leaves) -> Comparison:
    def turned_by(quarters: int) -> Comparison:
        kinds = turned(layout.kinds, quarters)
        pairs = {(r, c): (set(pattern.kinds[r][c]), set(kinds[r][c])) for r, c in product(range(SIZE), repeat=2)}
        differing = tuple(cell for cell, (a, b) in pairs.items() if not a & b)
        return Comparison(
            quarters, differing, tuple(cell for cell, (a, b) in pairs.items() if a & b and len(a | b) > 1)
        )

    return min(map(turned_by, range(4)), key=lambda one: (len(one.differing), len(one.doubtful)))


def unlike(one: Pattern, other: Pattern) -> int:
    """In how many leaves they differ, turned the way that suits them best."""
    cells = list(product(range(SIZE), repeat=2))
    ways = (turned(other, quarters) for quarters in range(4))
    return min(sum(one[row][column] != way[row][column] for row, column in cells) for way in ways)


def either(one: Leaves, other: Leaves) -> Leaves:
    """The first, with each leaf also what it is in the second."""
    rows = zip(one.kinds, turned(other.kinds, compare(one, other).quarters), strict=True)
    kinds = tuple(tuple(tuple(dict.fromkeys(a + b)) for a, b in zip(*row, strict=True)) for row in rows)
    return replace(one, kinds=kinds)


def could_be_same(one: Leaves, other: Leaves) -> bool:
    return compare(one, other).correct is not False
