"""What the frames say about one claim: right, wrong, wait for an arm, or ask."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import partial

from kibitz.referee.effects import Picture
from kibitz.referee.games.leaves.comparison import Comparison, compare
from kibitz.referee.games.leaves.middle import Shown
from kibitz.referee.games.leaves.places import CARD, HEAP, Build
from kibitz.rules.leaves.pattern import SIZE, turned
from kibitz.rules.match import Seat
from kibitz.rules.message import Message, say
from kibitz.vision.leaves.pictures import side_by_side
from kibitz.vision.leaves.reading import Leaf, Leaves
from kibitz.vision.photo import Image

NUDGE = 0.35  # short pitches by which a sleeve may drag a card, or a finger cut into a leaf
MOVED_LEAVES = 2  # gone from their places, to show that a card has moved; one may be a finger's doing


@dataclass(frozen=True)
class Finding:
    """A verdict, or else the question to ask."""

    correct: bool | None
    message: Message
    picture: Picture
    hidden: bool = False  # an arm is in the way, and will go


class Evidence:
    """What has been seen at one player's place, from the last frame before the press to the first clear view."""

    def __init__(self, build: Build, frame: Image) -> None:
        self._builds, self._first_frame = [build], frame
        self._best, self._best_frame = 0, frame

    def add(self, build: Build, frame: Image) -> None:
        best = self._builds[self._best]
        if best.doubts or best.covered:
            self._builds.append(build)
            if (build.doubts, build.covered) < (best.doubts, best.covered):
                self._best, self._best_frame = len(self._builds) - 1, frame

    def finding(self, player: Seat, pattern: Shown | None) -> Finding:
        first, best = self._builds[0], self._builds[self._best]
        finding = _examine(player, pattern, first, self._first_frame)
        if finding.correct is not None or best is first or pattern is None:
            return finding
        finding = _examine(player, pattern, best, self._best_frame)
        appeared = not first.covered and len(first.leaves) < HEAP
        if not finding.hidden and (appeared or any(_moved(build, best) for build in self._builds[: self._best])):
            return Finding(None, say("leaves_cards_moved", player=player), finding.picture)
        return finding


def _examine(player: Seat, pattern: Shown | None, build: Build, frame: Image) -> Finding:
    def whole_frame() -> Image:
        return frame

    def ask(question: Message, picture: Picture = whole_frame) -> Finding:
        return Finding(None, question, picture, hidden=build.covered)

    if pattern is None:
        return Finding(None, say("leaves_pattern_unseen", player=player), whole_frame)
    if build.disputed or len(build.layouts) > 1:
        return ask(say("leaves_whose_layout", player=player))
    layout = next(iter(build.layouts), None)
    if layout is None or not layout.anchored:
        if build.outside:
            return Finding(None, say("leaves_layout_outside", player=player), whole_frame)
        if build.unfinished:
            return Finding(False, say("leaves_unfinished"), whole_frame)
        return ask(say("leaves_layout_unseen", player=player))

    comparison = compare(pattern.leaves, layout)
    ringed = comparison.differing or comparison.doubtful
    picture = partial(side_by_side, pattern.frame, pattern.leaves, frame, layout, comparison.quarters, ringed)
    if comparison.correct is None:
        one = len(ringed) == 1
        return ask(say("leaves_one_leaf", player=player) if one else say("leaves_some_leaves", player=player), picture)
    if comparison.differing and not proves(comparison, layout, build.covered):
        return ask(say("leaves_some_leaves", player=player), picture)
    if not comparison.correct:
        return Finding(False, say("leaves_differing", count=len(ringed)), picture)
    if build.loose and not layout.fifth_card:
        return Finding(None, say("leaves_fifth_card", player=player), whole_frame)
    return Finding(True, say("leaves_all_agree"), picture)


def proves(comparison: Comparison, layout: Leaves, covered: bool) -> bool:
    """What hides a leaf, a finger or a crooked card, can change how the one beside it looks."""
    sure = tuple(tuple((r, c) in layout.seen and layout.seen[r, c].sure for c in range(SIZE)) for r in range(SIZE))
    surely_differs = any(turned(sure, comparison.quarters)[row][column] for row, column in comparison.differing)
    if layout.unseen:
        return surely_differs and not covered and layout.unseen <= CARD and len(comparison.differing) > 1
    return surely_differs or not covered


def _moved(earlier: Build, now: Build) -> bool:
    """Whether leaves that were seen earlier are no longer where they were."""
    present = now.leaves

    def stayed(leaf: Leaf) -> bool:
        near = (other for other in present if math.dist(leaf.at, other.at) < NUDGE * now.pitch[0])
        return any(set(leaf.kinds) & set(other.kinds) for other in near)

    sure = [leaf for leaf in earlier.leaves if leaf.sure]
    gone = sum(not stayed(leaf) for leaf in sure)
    return gone >= MOVED_LEAVES or 0 < len(sure) <= 2 * gone
