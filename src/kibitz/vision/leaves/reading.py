"""What one frame shows of a game of Bunte Blätter."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from kibitz.rules.leaves.pattern import SIZE, Cell, Grid, Pattern, matches, turned
from kibitz.rules.message import Json
from kibitz.vision.leaves.card import as_rows
from kibitz.vision.leaves.lattice import Pitch
from kibitz.vision.photo import Point, Quad
from kibitz.vision.reading import Reading

if TYPE_CHECKING:
    from kibitz.vision.leaves.scene import Scene


@dataclass(frozen=True)
class Leaf:
    at: Point
    kinds: tuple[str, ...]  # what it could be
    sure: bool = True  # to be a whole leaf: no part of one, and no gap between fingers


@dataclass(frozen=True)
class Leaves:
    """4×4 leaves on the table: the pattern card or a finished layout."""

    kinds: Grid[tuple[str, ...]]  # what each leaf could be, the likeliest first; a single kind when it is certain
    corners: Quad  # pixels, clockwise from the outer corner of row 0, column 0
    centre: Point
    seen: Mapping[Cell, Leaf]  # the leaves that were made out; the others could be any kind
    fifth_card: bool = False  # was seen on top, by its learnt face; not to see it proves nothing

    @property
    def unseen(self) -> int:
        return SIZE * SIZE - len(self.seen)

    @property
    def rows(self) -> Pattern:
        return tuple(tuple(kinds[0] for kinds in row) for row in self.kinds)

    @cached_property
    def doubts(self) -> int:
        return sum(len(kinds) > 1 for row in self.kinds for kinds in row)

    @property
    def certain(self) -> bool:
        return not self.doubts

    @property
    def anchored(self) -> bool:
        """With an outer row or column wholly unseen, the leaves in view could belong one line further on."""
        return all({cell[axis] for cell in self.seen} >= {0, SIZE - 1} for axis in (0, 1))


@dataclass(frozen=True, kw_only=True)
class LeavesReading(Reading):
    """An unsure reading still holds whatever was found: at a claim, a hand covers the pattern but not the layout."""

    pattern: Leaves | None = None  # the card at the taught middle
    guess: Leaves | None = None  # where only the outline of one was made out there
    layouts: tuple[Leaves, ...] = ()  # a partly hidden one too, where each hidden leaf could be any kind
    strays: tuple[Leaf, ...] = ()  # the leaves of puzzle cards that are part of no layout
    loose: tuple[Point, ...] = ()  # the centres of puzzle cards that lie on their own
    arms: tuple[tuple[Point, ...], ...] = ()  # outlines of hands and sleeves over the table, in pixels
    frame_size: tuple[int, int] = (0, 0)  # width, height
    pitch: Pitch = (0.0, 0.0)  # of the puzzle cards' leaves in this frame
    scene: Scene | None = field(default=None, compare=False, repr=False)  # spares reading again what stays as it is

    @property
    def layout_px(self) -> float:
        """The longer side of a finished layout."""
        return SIZE * self.pitch[1]

    def findings(self) -> Json:
        assert self.pattern is not None
        pattern = self.pattern.rows
        layouts = [
            {"centre": [round(v) for v in one.centre], "rows": as_rows(one.rows), "matches": matches(pattern, one.rows)}
            for one in self.layouts
        ]
        return {"pattern": as_rows(pattern), "layouts": layouts}

    def agrees_with(self, findings: Json) -> bool:
        """Cards have no top, so two readings may give the same leaves turned another way."""
        assert self.pattern is not None
        layouts = findings.get("layouts")
        if not isinstance(layouts, list) or len(layouts) != len(self.layouts):
            return False
        earlier = [layout.get("rows") for layout in layouts if isinstance(layout, dict)]
        found_again = all(any(rows in earlier for rows in _every_way(layout)) for layout in self.layouts)
        return found_again and findings.get("pattern") in _every_way(self.pattern)


def _every_way(leaves: Leaves) -> list[list[str]]:
    return [list(as_rows(turned(leaves.rows, quarters))) for quarters in range(4)]
