"""What the frames say about one claim: right, wrong, wait for an arm, or ask."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from kibitz.referee.events import Sighting
from kibitz.referee.leaves.comparison import compare, could_be_same
from kibitz.referee.leaves.places import Build, depth_in
from kibitz.referee.prompt import Picture
from kibitz.referee.watch import whole_frame
from kibitz.rules.leaves.pattern import SIZE, turned
from kibitz.rules.leaves.solver import BASE, ON_TOP
from kibitz.rules.match import Seat
from kibitz.rules.message import Message, say
from kibitz.vision.leaves.pictures import side_by_side
from kibitz.vision.leaves.reading import Leaves, LeavesReading, LooseCard

STILL = 0.08  # of a layout's length: a card that has moved less has only been nudged

Seen = Sighting[LeavesReading]


@dataclass(frozen=True)
class Finding:
    """A verdict, or else the question to ask. With `hidden`, a clear view may still answer it."""

    correct: bool | None
    message: Message
    picture: Picture | None = None
    hidden: bool = False


def examine(player: Seat, pattern: Seen | None, seen: Seen, build: Build) -> Finding:
    frame = whole_frame(seen)
    if pattern is None or pattern.reading.pattern is None:
        return Finding(None, say("leaves_pattern_unseen", player=player), frame)
    if build.shared or len(build.layouts) > 1:
        return Finding(None, say("leaves_whose_layout", player=player), frame)
    if not build.layouts:
        if build.outside:
            return Finding(None, say("leaves_layout_outside", player=player), frame)
        if build.covered or not build.heaps:
            return Finding(None, say("leaves_layout_unseen", player=player), frame, hidden=build.covered)
        return Finding(False, say("leaves_unfinished"), frame)
    layout = build.layouts[0]
    comparison = compare(pattern.reading.pattern, layout)
    ringed = comparison.differing or comparison.doubtful
    picture = partial(
        side_by_side, pattern.frame, pattern.reading.pattern, seen.frame, layout, comparison.quarters, ringed
    )
    if build.covered and sum(len(kinds) > 1 for row in layout.kinds for kinds in row) >= SIZE:
        # With a whole line of leaves hidden, those in view could belong one line further on.
        return Finding(None, say("leaves_layout_unseen", player=player), frame, hidden=True)
    if comparison.correct is False:
        return Finding(False, say("leaves_differing", count=len(ringed)), picture)
    if comparison.correct is None:
        message = (
            say("leaves_one_leaf", player=player) if len(ringed) == 1 else say("leaves_some_leaves", player=player)
        )
        return Finding(None, message, picture, hidden=build.covered and not layout.certain)
    if any(depth_in(layout.corners, card.centre) < 0 for card in build.loose):
        return Finding(None, say("leaves_fifth_card", player=player), frame)
    return Finding(True, say("leaves_all_agree"), picture)


def moved_since(earlier: Sequence[Build], now: Build, layout_px: float) -> bool:
    """Whether anything seen at the place since the press is not where the layout now has it."""
    if not now.layouts:
        return any(build.layouts for build in earlier)
    layout = now.layouts[0]
    return any(
        any(
            math.dist(old.centre, layout.centre) > STILL * layout_px or not could_be_same(old, layout)
            for old in build.layouts
        )
        or any(not _part_of(card, layout, layout_px) and not _still_there(card, now, layout_px) for card in build.loose)
        for build in earlier
    )


def _still_there(card: LooseCard, build: Build, layout_px: float) -> bool:
    return any(math.dist(card.centre, other.centre) <= STILL * layout_px for other in build.loose)


def _part_of(card: LooseCard, layout: Leaves, layout_px: float) -> bool:
    (x0, y0), (x1, y1), _, (x3, y3) = layout.corners
    for row, column in (*BASE, *ON_TOP):
        across, down = (column + 1) / 4, (row + 1) / 4
        centre = (x0 + across * (x1 - x0) + down * (x3 - x0), y0 + across * (y1 - y0) + down * (y3 - y0))
        block = tuple(line[column : column + 2] for line in layout.rows[row : row + 2])
        if math.dist(centre, card.centre) <= STILL * layout_px and any(turned(card.rows, q) == block for q in range(4)):
            return True
    return False
