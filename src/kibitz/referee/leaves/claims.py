"""What the frames say about one claim: right, wrong, wait for an arm, or ask."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import partial

from kibitz.referee.leaves.comparison import compare
from kibitz.referee.leaves.middle import Shown
from kibitz.referee.leaves.places import CARD, HEAP, Build
from kibitz.referee.prompt import Picture
from kibitz.rules.match import Seat
from kibitz.rules.message import Message, say
from kibitz.vision.leaves.pictures import side_by_side
from kibitz.vision.leaves.reading import Leaf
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
        self._builds = [build]
        self._best, self._frame = 0, frame

    def add(self, build: Build, frame: Image) -> None:
        if not (doubts := self._builds[self._best].doubts):
            return
        self._builds.append(build)
        if build.doubts < doubts or (build.doubts == doubts and self._builds[self._best].covered > build.covered):
            self._best, self._frame = len(self._builds) - 1, frame

    def finding(self, player: Seat, pattern: Shown | None) -> Finding:
        first, best = self._builds[0], self._builds[self._best]
        at_press = self._best == 0
        finding = _examine(player, pattern, best, self._frame)
        if at_press or finding.hidden or pattern is None:
            return finding
        appeared = not first.covered and len(first.leaves) < HEAP
        if appeared or any(_moved(build, best) for build in self._builds[: self._best]):
            return Finding(None, say("leaves_cards_moved", player=player), finding.picture)
        return finding


def _examine(player: Seat, pattern: Shown | None, build: Build, frame: Image) -> Finding:
    def whole_frame() -> Image:
        return frame

    def ask(question: Message, picture: Picture = whole_frame) -> Finding:
        return Finding(None, question, picture, hidden=build.covered and build.doubts > 0)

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
    if layout.unseen and (build.covered or layout.unseen > CARD or len(ringed) == 1):
        # What hides a leaf, a finger or a crooked card, can change how the one beside it looks.
        return ask(say("leaves_some_leaves", player=player), picture)
    if not comparison.correct:
        return Finding(False, say("leaves_differing", count=len(ringed)), picture)
    if build.loose:
        return ask(say("leaves_fifth_card", player=player))
    return Finding(True, say("leaves_all_agree"), picture)


def _moved(earlier: Build, now: Build) -> bool:
    """Whether leaves that were seen earlier are no longer where they were."""
    present = now.leaves

    def stayed(leaf: Leaf) -> bool:
        near = (other for other in present if math.dist(leaf.at, other.at) < NUDGE * now.pitch[0])
        return any(set(leaf.kinds) & set(other.kinds) for other in near)

    gone = sum(not stayed(leaf) for leaf in earlier.leaves)
    return gone >= MOVED_LEAVES or 0 < len(earlier.leaves) <= 2 * gone
