"""Reads a frame: finds the board, tells its ends, judges each square, and looks at the spot."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from kibitz.rules.message import Json, Message, say
from kibitz.rules.mirror.board import square_at
from kibitz.vision.mirror.cover import Cover, find_cover
from kibitz.vision.mirror.drawing import drawn
from kibitz.vision.mirror.ends import Ends, bearing
from kibitz.vision.mirror.evidence import Evidence
from kibitz.vision.mirror.lattice import UNIT_SQUARE
from kibitz.vision.mirror.looks import Looks
from kibitz.vision.mirror.outline import find_outline
from kibitz.vision.mirror.overhang import footprints
from kibitz.vision.mirror.pose import Pose, over_view
from kibitz.vision.mirror.reading import MirrorReading
from kibitz.vision.mirror.scale import CONTENTS, VACANT, Verdicts
from kibitz.vision.mirror.seals import Scene, Seals
from kibitz.vision.mirror.squares import judge
from kibitz.vision.mirror.tones import Surface
from kibitz.vision.mirror.unmoved import in_place
from kibitz.vision.photo import Image

MIN_LEVEL = 30  # grey levels of a light square, below which colours are noise
SEEN_PART = 0.6  # of a square's side; this much of its middle must lie in the frame
MAX_ZOOM = 1.6  # a doubtful board that is this much larger or smaller than taught is some other pattern
MAX_NAMED = 4  # squares in one doubt


def square_names(squares: Image) -> list[str]:
    names = [square_at(x, len(squares) - 1 - y) for y, x in np.argwhere(squares).tolist()]
    return sorted(names)[:MAX_NAMED] + ["…"] * (len(names) > MAX_NAMED)


@dataclass(frozen=True)
class Look:
    """The board, taken to lie in one pose."""

    pose: Pose
    view: Image
    surface: Surface
    evidence: Evidence
    leans: Image
    verdicts: Verdicts


@dataclass(frozen=True)
class MirrorReader:
    taught: Pose
    square_share: float  # a taught square's side, over the photo's long side
    looks: Looks
    ends: Ends
    seals: Seals | None
    known: Json

    def facts(self) -> Json:
        return self.known

    def draw(self, frame: Image, reading: MirrorReading) -> Image:
        return drawn(frame, reading, self.seals.spot if self.seals else None)

    def read(self, frame: Image, previous: MirrorReading | None = None) -> MirrorReading:
        last = previous.last_pose if previous else None
        if last and last.is_like(self.taught) and (tracked := self._tracked(frame, last)):
            return tracked
        outline = find_outline(frame, self.taught.size, last.corners if last else None)
        if outline is None or not (outline.certain or self._plausible(outline.pose, frame)):
            if np.quantile(frame[::16, ::16], 0.98) < MIN_LEVEL:
                return self._blind(say("mirror_too_dark"), last)
            return MirrorReading(status="empty", last_pose=last)
        poses = [pose for pose in outline.pose.turns() if pose.is_like(self.taught)]
        if not outline.certain or not poses:
            return replace(self._blind(say("mirror_board_unclear"), last), covered=True)
        index, near = self.ends.nearest(poses, bearing(last) if last else None)
        return self._from(frame, self.look(frame, poses[index]), near, last)

    def _tracked(self, frame: Image, last: Pose) -> MirrorReading | None:
        """Under a hand the board need not be found exactly, since the referee waits for a clear view."""
        placed = in_place(view := last.view(frame), last.light)
        if placed == "wholly":
            return self._from(frame, self.look(frame, last, view), near=True, last=last)
        if placed == "partly":
            reading = self._reading(frame, self.look(frame, last, view))
            return reading if reading.covered else None
        return None

    def _from(self, frame: Image, look: Look, near: bool, last: Pose | None) -> MirrorReading:
        """`look` may be from the wrong end."""
        turns = look.pose.turns()
        options = [turn for turn, pose in enumerate(turns) if pose.is_like(self.taught)]
        turn = self.ends.quarter_turns(options, look.view, look.verdicts.standing, near, followed=last is not None)
        if turn is None:
            return self._blind(say("mirror_ends_unclear"), last)
        look = self.look(frame, turns[turn]) if turn else look
        if look.surface.usual_white.max() < MIN_LEVEL:
            return self._blind(say("mirror_too_dark"), look.pose)
        return self._reading(frame, look)

    def look(self, frame: Image, pose: Pose, view: Image | None = None) -> Look:
        view, leans = pose.view(frame) if view is None else view, pose.leans(frame)
        surface = Surface.of(view, pose.light)
        evidence, verdicts = judge(self.looks, surface, leans)
        return Look(pose, view, surface, evidence, leans, verdicts)

    def _plausible(self, pose: Pose, frame: Image) -> bool:
        return bool(1 / MAX_ZOOM < pose.pitch / max(frame.shape[:2]) / self.square_share < MAX_ZOOM)

    def _reading(self, frame: Image, look: Look) -> MirrorReading:
        pose = look.pose
        middle_parts = pose.middles[:, :, None] + SEEN_PART * (UNIT_SQUARE - 0.5)
        outside = np.asarray(~pose.in_frame(frame, middle_parts).all(axis=2))
        pieces = footprints(look.verdicts.possible[:VACANT], look.evidence, look.leans)
        cover = find_cover(look.view, look.surface, pieces, over_view(outside))
        verdicts = look.verdicts.allowing(outside | cover.hand | (cover.glare & look.verdicts.possible[VACANT]))
        shown = self.seals.read(Scene(frame, pose, look.surface), self.looks.tones) if self.seals else None
        doubt = _doubt(verdicts, outside, cover) or (shown if isinstance(shown, Message) else None)
        return MirrorReading(
            status="unsure" if doubt else "ok",
            doubt=doubt,
            corners=pose.corners,
            squares=verdicts.spelt(),
            covered=bool(cover.hand.any()),
            seal=shown if isinstance(shown, str) else None,
            spot_clear=shown is None,
            last_pose=pose,
        )

    def _blind(self, doubt: Message, last: Pose | None) -> MirrorReading:
        files, ranks = self.taught.size
        return MirrorReading(status="unsure", doubt=doubt, squares=((CONTENTS,) * files,) * ranks, last_pose=last)


def _doubt(verdicts: Verdicts, outside: Image, cover: Cover) -> Message | None:
    if outside.any():
        return say("mirror_out_of_view", squares=square_names(outside))
    if cover.hand.any():
        return say("mirror_covered", squares=square_names(cover.hand))
    if (dazzled := cover.glare & verdicts.doubtful).any():
        return say("mirror_glare", squares=square_names(dazzled))
    if verdicts.doubtful.any():
        return say("mirror_squares_unclear", squares=square_names(verdicts.doubtful))
    return None
