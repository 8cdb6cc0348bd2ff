"""Reads a frame: finds the board, tells its ends, judges each square, and looks at the spot."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from kibitz.rules.message import Json, Message, say
from kibitz.rules.mirror.board import square_at
from kibitz.vision.base.geometry import Array
from kibitz.vision.base.light import too_dark
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.mirror.board import Board
from kibitz.vision.mirror.changes import ClearView
from kibitz.vision.mirror.drawing import drawn
from kibitz.vision.mirror.ends import Ends, bearing
from kibitz.vision.mirror.lines import Lines
from kibitz.vision.mirror.marks import Marks, flat
from kibitz.vision.mirror.mesh import UNIT_SQUARE
from kibitz.vision.mirror.placing import Find
from kibitz.vision.mirror.pose import Pose
from kibitz.vision.mirror.reading import MirrorReading
from kibitz.vision.mirror.seals import Scene, Seals
from kibitz.vision.mirror.squares import DAZZLED, blotted, judged, shining
from kibitz.vision.mirror.verdicts import CONTENTS, Verdicts
from kibitz.vision.photo import Image
from kibitz.vision.quantiles import ranked

SEEN_PART = 0.6  # of a square's side; this much of its middle must lie in the frame
MIN_LEVEL = 25  # grey levels of the board's lighter parts, below which colours are noise
MANY = 0.1  # of the squares
MAX_NAMED = 4  # squares in one doubt


def square_names(squares: Array) -> list[str]:
    names = [square_at(x, len(squares) - 1 - y) for y, x in np.argwhere(squares).tolist()]
    return sorted(names)[:MAX_NAMED] + ["…"] * (len(names) > MAX_NAMED)


@dataclass(frozen=True, eq=False)
class Look:
    """The board, taken to lie in one pose."""

    pose: Pose
    view: Image
    lines: Array  # those that show
    marks: Marks
    verdicts: Verdicts
    hand: Array  # [y, x]: whether it is over that square


@dataclass(frozen=True)
class MirrorReader:
    board: Board
    lines: Lines
    sides: Array  # gold's and blue's colours
    ends: Ends
    seals: Seals | None
    known: Json

    def facts(self) -> Json:
        return self.known

    def draw(self, frame: Image, reading: MirrorReading) -> Image:
        return drawn(frame, reading, self.seals.spot if self.seals else None)

    def read(self, frame: Image, previous: MirrorReading | None = None) -> MirrorReading:
        pyramid = Pyramid(frame)
        if previous is None or previous.last_pose is None or previous.last_pose.size != self.board.taught.size:
            return self._read_fully(pyramid, None, None, MirrorReading(status="empty"))
        last, clear = previous.last_pose, previous.last_clear
        view = last.view(pyramid)
        if clear is None:
            return self._read_fully(pyramid, self.board.followed(pyramid, last, view), view, previous)
        lines = self.lines.seen_in(view)
        unmoved, engulfed = lines.in_place and clear.is_unshifted(view), clear.engulfed(view, lines.shown)
        # Nothing counts while a hand moves in. What stays gets a full look, so that no mistake here can last.
        moving_in = (engulfed if previous.last_engulfed is None else engulfed & ~previous.last_engulfed).any()
        if moving_in and unmoved:
            verdicts = clear.under_hand(view, engulfed)
            doubt = say("mirror_covered", squares=square_names(engulfed))
            reading = self._with_spot(Scene(pyramid, last, clear.marks), verdicts, doubt, True, previous)
            return replace(reading, last_engulfed=engulfed)
        found = self.board.lying_at(last) if unmoved else self.board.followed(pyramid, last, view)
        return replace(self._read_fully(pyramid, found, view, previous), last_engulfed=engulfed)

    def _read_fully(
        self, frame: Pyramid, followed: Find | None, view: Image | None, before: MirrorReading
    ) -> MirrorReading:
        """The `view` is in the pose of the frame `before`."""
        last = before.last_pose
        found = followed or self.board.find(frame, last)
        if (found is None or not found.certain) and too_dark(frame.frame):
            return self._blind(say("mirror_too_dark"), before)
        if found is None:
            return MirrorReading(status="empty", last_pose=last, last_clear=before.last_clear)
        if not found.certain:
            return replace(self._blind(say("mirror_board_unclear"), before), covered=True)
        look = self._from_golds_end(frame, found, last, view)
        return self._reading(frame, look, before) if look else self._blind(say("mirror_ends_unclear"), before)

    def look(self, frame: Pyramid, pose: Pose, view: Image | None = None) -> Look:
        view = pose.view(frame) if view is None else view
        marks = Marks.between(self.board.picture, view)
        known, lines = pose.in_frame(frame) & self.board.in_photo, self.lines.seen_in(view).shown
        judgement = judged(marks, self.sides, pose.leans(frame), known)
        hidden = blotted(marks, judgement.verdicts, self.lines.printed, lines) & flat(known).all(axis=2)
        verdicts = judgement.verdicts.allowing(hidden)
        return Look(pose, view, lines, marks, verdicts, judgement.hand)

    def _from_golds_end(self, frame: Pyramid, found: Find, last: Pose | None, view: Image | None) -> Look | None:
        poses = [found.pose.turned(turn) for turn in found.turns]
        index, near = self.ends.nearest(poses, bearing(last) if last else None)
        look = (
            self.look(frame, last, view) if last and poses[index] is last else self._aligned_look(frame, poses[index])
        )
        options = [(turn - found.turns[index]) % 4 for turn in found.turns]
        # A board that looks unlike its picture may have been turned round since the frame before.
        followed = last is not None and not look.hand.any() and look.verdicts.doubtful.mean() < MANY
        turn = self.ends.quarter_turns(options, look.view, look.verdicts.standing, near, followed)
        return None if turn is None else self._aligned_look(frame, look.pose.turned(turn)) if turn else look

    def _aligned_look(self, frame: Pyramid, pose: Pose) -> Look:
        return self.look(frame, *self.board.aligned(frame, pose))

    def _reading(self, frame: Pyramid, look: Look, before: MirrorReading) -> MirrorReading:
        pose = look.pose
        if ranked(look.marks.levels[::4, ::4].ravel(), 0.9) < MIN_LEVEL:
            return self._blind(say("mirror_too_dark"), before)
        middle_parts = pose.middles[:, :, None] + SEEN_PART * (UNIT_SQUARE - 0.5)
        outside = np.zeros_like(look.hand)
        if not frame.holds(np.array(pose.corners)).all():
            outside = np.asarray(~frame.holds(pose.mesh.pixels(middle_parts)).all(axis=2))
        hidden = outside | look.hand
        verdicts, covered = look.verdicts.allowing(hidden), bool(look.hand.any())
        if before.last_clear and not covered:
            verdicts = before.last_clear.settling(look.view, verdicts, hidden, self.sides, pose.leans(frame))
        scene = Scene(frame, pose, look.marks)
        reading = self._with_spot(scene, verdicts, _doubt(verdicts, outside, look), covered, before)
        if covered:
            return reading
        return replace(reading, last_clear=ClearView(look.marks, verdicts, look.lines))

    def _with_spot(
        self, scene: Scene, verdicts: Verdicts, doubt: Message | None, covered: bool, before: MirrorReading
    ) -> MirrorReading:
        # No seal counts while a hand is over the board. All that matters then is when the last one is taken away.
        spot = before.last_shown
        waits = covered and spot is not None and spot.finding is None
        if self.seals and not waits:
            spot = self.seals.read(scene, self.sides, spot)
        shown = spot.finding if spot else None
        doubt = doubt or (shown if isinstance(shown, Message) else None)
        return MirrorReading(
            status="unsure" if doubt else "ok",
            doubt=doubt,
            corners=scene.pose.corners,
            squares=verdicts.spelt(),
            covered=covered,
            seal=shown if isinstance(shown, str) else None,
            spot_clear=shown is None and not waits,
            last_pose=scene.pose,
            last_shown=spot,
            last_clear=before.last_clear,
        )

    def _blind(self, doubt: Message, before: MirrorReading) -> MirrorReading:
        files, ranks = self.board.taught.size
        squares = ((CONTENTS,) * files,) * ranks
        return MirrorReading(
            status="unsure", doubt=doubt, squares=squares, last_pose=before.last_pose, last_clear=before.last_clear
        )


def _doubt(verdicts: Verdicts, outside: Array, look: Look) -> Message | None:
    if outside.any():
        return say("mirror_out_of_view", squares=square_names(outside))
    if look.hand.any():
        return say("mirror_covered", squares=square_names(look.hand))
    if not verdicts.doubtful.any():
        return None
    if (dazzled := verdicts.doubtful & (shining(look.marks) > DAZZLED)).any():
        return say("mirror_glare", squares=square_names(dazzled))
    return say("mirror_squares_unclear", squares=square_names(verdicts.doubtful))
