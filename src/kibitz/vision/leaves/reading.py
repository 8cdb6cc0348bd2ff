"""What one frame shows of a game of Bunte Blätter."""

from __future__ import annotations

from dataclasses import dataclass, field

from kibitz.rules.leaves.pattern import Grid, Pattern, matches
from kibitz.rules.message import Json
from kibitz.vision.photo import Image, Point, Quad
from kibitz.vision.reading import Reading


@dataclass(frozen=True)
class Leaves:
    """4×4 leaves on the table: the pattern card or a finished layout."""

    kinds: Grid[tuple[str, ...]]  # what each leaf could be, the likeliest first; a single kind when it is certain
    corners: Quad  # pixels, clockwise from the outer corner of row 0, column 0
    centre: Point

    @property
    def rows(self) -> Pattern:
        return tuple(tuple(kinds[0] for kinds in row) for row in self.kinds)

    @property
    def certain(self) -> bool:
        return all(len(kinds) == 1 for row in self.kinds for kinds in row)


@dataclass(frozen=True)
class LooseCard:
    """A puzzle card that is part of no finished layout."""

    centre: Point
    rows: Pattern  # 2×2


@dataclass(frozen=True, kw_only=True)
class LeavesReading(Reading):
    """An unsure reading still holds whatever was found: at a claim, a hand covers the pattern but not the layout."""

    pattern: Leaves | None = None  # the card at the taught middle
    layouts: tuple[Leaves, ...] = ()  # a partly hidden one too, where each hidden leaf could be any kind
    loose: tuple[LooseCard, ...] = ()
    heaps: tuple[Point, ...] = ()  # the centres of groups of puzzle cards that are certainly no finished layout
    arms: tuple[tuple[Point, ...], ...] = ()  # outlines of hands and sleeves over the table, in pixels
    frame_size: tuple[int, int] = (0, 0)  # width, height
    layout_px: float = 0.0  # the longer side of a finished layout in this frame
    scale: float | None = None  # the size of cards here against the taught photo, once any were seen
    brightness: Image | None = field(default=None, compare=False, repr=False)  # a thumbnail, to tell what moves next

    def findings(self) -> Json:
        assert self.pattern is not None
        pattern = self.pattern.rows
        layouts = [
            {"centre": [round(v) for v in one.centre], "rows": _words(one.rows), "matches": matches(pattern, one.rows)}
            for one in self.layouts
        ]
        return {"pattern": _words(pattern), "layouts": layouts}


def _words(rows: Pattern) -> list[str]:
    return [" ".join(row) for row in rows]
