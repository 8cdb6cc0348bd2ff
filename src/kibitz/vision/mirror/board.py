"""Finds the board in a frame by its own picture, and follows it from frame to frame."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from kibitz.rules.mirror.board import MIN_SIDE
from kibitz.vision.base.geometry import Array, Size, is_convex_clockwise, lengths, projected, shift
from kibitz.vision.base.light import evened
from kibitz.vision.base.reference import Reference
from kibitz.vision.base.sampling import Pyramid, sampled
from kibitz.vision.mirror.guesses import guesses, round_about
from kibitz.vision.mirror.mesh import UNIT_SQUARE, Mesh
from kibitz.vision.mirror.placing import Find, Placer
from kibitz.vision.mirror.pose import MARGIN_PX, SQUARE_PX, Pose, in_view
from kibitz.vision.photo import Image
from kibitz.vision.quantiles import ranked

MIN_FIT = 0.22  # correlation with the picture that a board keeps under an arm
MIN_SCORE = 0.17  # that, times the share of its corners that show; a checked cloth stays below
POOR_SCORE = 0.5  # of the usual fit; below it the squares may have been found half a square off
HALF_ROW = 0.6  # of a row of the squares' corners, that pieces may hide on a board which is plainly in place
GOOD_SCORE = 0.35  # of the usual fit; no other pattern on the table will do better, so the search ends
MAX_STEPS = 3  # of a row or two each, from a guess to the board
WINDOW_PX = 15  # round a corner of the squares, by which that is followed; pieces mostly leave it free
MIN_ALIKE = 0.6  # correlation of such a window with the picture's
FULLY_ALIKE = 0.85  # one line gives 0.7 where two should cross, as on squares of half the size
UNLIKE_BY_NOISE = 0.05  # what noise and another focus take off that correlation
MIN_FOLLOWED = 0.25  # share of the corners; an arm may hide the rest
MAX_BEND = 0.12  # squares by which a corner may lie off the flat board
IN_PLACE_PX = 0.7  # of the view; the comparison allows for a whole pixel


@dataclass(frozen=True, eq=False)
class Board:
    picture: Image  # the view of the bare board
    taught: Pose
    photo_size: Size  # of the photo in which it had that pose
    checkered: bool
    in_photo: Array  # a mask of the picture at half its size: the part that the photo held
    made_up: bool = False  # the picture is put together from a checkering's empty squares
    usual_fit: float = 0.5

    def set_up_in(self, photo: Pyramid) -> Board:
        """Notes how well the picture fits its own photo, pieces and all."""
        return replace(self, usual_fit=self._on_squares(photo, self.taught, self.taught).fit)

    def find(self, frame: Pyramid, last: Pose | None = None) -> Find | None:
        """Where an arm leaves two places open, the `last` one counts."""
        best: Find | None = None
        fit_to_beat = MIN_FIT / 2
        for mesh, reach, exact in guesses(frame, self.taught, self.photo_size, self.checkered, self._by_features):
            rough = (
                self._placer.on_squares(frame, mesh, reach, last)
                if exact
                else self._placer.anywhere(frame, mesh, reach)
            )
            found = (
                self._settled(frame, rough, last, exact) if rough.fit > (MIN_FIT if exact else MIN_FIT / 2) else None
            )
            is_poor = not found or found.score < POOR_SCORE * self.usual_fit
            if is_poor and not self.checkered and rough.fit > fit_to_beat:
                fit_to_beat = rough.fit
                finds = filter(None, [found, *self._half_a_square_off(frame, rough, last)])
                found = max(finds, key=lambda one: one.score, default=None)
            if found and found.score > (best.score if best else MIN_SCORE):
                best = found
                # Squares that had to be bent far from the guess may have been matched with the wrong ones.
                as_guessed = best.pose.lies_at(rough.pose.corners)
                if as_guessed and best.certain and best.score > GOOD_SCORE * self.usual_fit:
                    break
        return best

    def _half_a_square_off(self, frame: Pyramid, rough: Find, last: Pose | None) -> list[Find | None]:
        """Rows of dark pieces pass for the lines between the squares, and so does the board's own edge."""
        poses = (Pose(rough.pose.mesh.renumbered(shift(*half)), rough.pose.size) for half in UNIT_SQUARE[1:] / 2)
        return [self._settled(frame, replace(rough, pose=pose), last, exact=False) for pose in poses]

    def lying_at(self, pose: Pose) -> Find:
        return Find(pose, self.usual_fit, True, self._alike_turns)

    def followed(self, frame: Pyramid, last: Pose, view: Image) -> Find | None:
        """Where it lies, if that is near the `last` pose, in which the `view` is."""
        pose, alike = self._follow(frame, last, view)
        # After a shift by whole squares a row would be missing.
        if pose and np.mean(alike > MIN_ALIKE) > 1 - HALF_ROW / max(pose.size):
            return self.lying_at(pose)
        return self._confirmed(frame, pose) if pose else None

    def nudged(self, frame: Pyramid, pose: Pose) -> Pose | None:
        """The exact pose of a board that is known to lie within a third of a square of this one."""
        moved, alike = self._follow(frame, pose)
        return moved if np.mean(alike > MIN_ALIKE) > 1 / 2 else None

    def aligned(self, frame: Pyramid, pose: Pose) -> tuple[Pose, Image]:
        """The exact pose and its view, from one that may have been found in another turn.

        Loose taps leave the picture a little askew, so that it fits only in the turn in which it was followed.
        """
        view = pose.view(frame)
        exact = pose if self.made_up else self._follow(frame, pose, view)[0] or pose
        return exact, view if exact is pose else exact.view(frame)

    def evenly_tapped(self, photo: Pyramid) -> Pose:
        """The taught pose, moved so that the squares lie alike in every turn. Loose taps would pass for print."""
        turns = self._alike_turns
        poses = [(self.nudged(photo, self.taught.turned(turn)), turn) for turn in turns]
        corners = [pose.turned(-turn % 4).corners for pose, turn in poses if pose]
        return Pose.at(np.mean(corners, axis=0), self.taught.size) if len(corners) == len(turns) else self.taught

    def _confirmed(self, frame: Pyramid, pose: Pose) -> Find | None:
        """After a shift by whole squares, or a turn, the corners of the squares would be in place too."""
        found = self._on_squares(frame, pose, pose)
        if found.fit < MIN_FIT or not found.certain or not found.pose.lies_at(pose.corners):
            return None
        turn = min(range(4), key=lambda turn: math.dist(pose.corners[turn], found.pose.corners[0]))
        return Find(pose, found.fit, True, tuple((other + turn) % 4 for other in found.turns))

    def _follow(self, frame: Pyramid, pose: Pose, view: Image | None = None) -> tuple[Pose | None, Array]:
        """The exact pose from one that is off by up to a third of a square, and how like its picture each corner looks.

        It is `pose` itself if that is exact.
        """
        nodes = self._nodes
        for _ in range(3):
            slips, alike = self._slips(pose.view(frame) if view is None else view)
            followed = alike > MIN_ALIKE
            if followed.mean() < MIN_FOLLOWED:
                return None, alike
            usual_slip = ranked(lengths(slips[followed]), 0.75)
            if usual_slip < IN_PLACE_PX and view is not None:
                break
            moved = self._fitted(pose, nodes[followed], nodes[followed] + slips[followed] / SQUARE_PX, alike[followed])
            if moved is None:
                return None, alike
            pose, view = moved, None
            if usual_slip < 2 * IN_PLACE_PX:
                break
        return pose, alike

    def _settled(self, frame: Pyramid, found: Find, last: Pose | None, exact: bool) -> Find | None:
        """Once the squares are exact, it shows which of them are the board's."""
        pose, alike = self._follow(frame, found.pose)
        for _ in range(0 if exact else MAX_STEPS):
            if pose is None:
                break
            found = self._on_squares(frame, pose, last)
            if found.pose.lies_at(pose.corners):
                pose = found.pose
                break
            pose, alike = self._follow(frame, found.pose)
        shown = float(np.interp(alike, (MIN_ALIKE, FULLY_ALIKE), (0, 1)).mean())
        return replace(found, pose=pose, shown=shown) if pose else None

    @cached_property
    def _reference(self) -> Reference:
        return Reference(self.picture)

    def _by_features(self, frame: Pyramid, pitch: float) -> Pose | None:
        found = self._reference.find(frame, pitch / SQUARE_PX)
        size = self.taught.size
        return None if found is None else Pose.at(projected(found, in_view(UNIT_SQUARE * size)), size)

    def _on_squares(self, frame: Pyramid, pose: Pose, last: Pose | None) -> Find:
        mesh, reach, _ = round_about(pose)
        return self._placer.on_squares(frame, mesh, reach, last)

    @cached_property
    def _alike_turns(self) -> tuple[int, ...]:
        """The quarter turns after which the squares lie as before, and a checkering has its shades in place."""
        shades = np.indices(self.taught.size).sum(axis=0) % 2 * self.checkered
        return tuple(turn for turn in range(4) if np.array_equal(np.rot90(shades, turn), shades))

    @cached_property
    def _placer(self) -> Placer:
        return Placer(self.picture, self.taught)

    @cached_property
    def _nodes(self) -> Array:
        """The squares' corners that are followed. A picture that is made up has no true rim."""
        inner = self.made_up and min(self.taught.size) > MIN_SIDE
        return np.asarray(self.taught.nodes[1:-1, 1:-1] if inner else self.taught.nodes).reshape(-1, 2)

    @cached_property
    def _print(self) -> tuple[Image, Array, Array]:
        """Its detail, the pixels of the squares' corners, and the window round each."""
        detail, corners = _fine(self.picture), in_view(self._nodes)
        return detail, corners, _windows(detail, corners)

    def _slips(self, view: Image) -> tuple[Array, Array]:
        """For each of those corners: by how many pixels it lies off its place in the view, and how like it looks."""
        known, corners, windows = self._print
        seen, stop = _fine(view), (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.05)
        moved, _, _ = cv2.calcOpticalFlowPyrLK(
            known, seen, corners, corners.copy(), winSize=(WINDOW_PX,) * 2, maxLevel=1, criteria=stop
        )
        slips, alike = moved - corners, (windows * _windows(seen, moved)).sum(axis=1)
        return slips, alike * (lengths(slips) < MARGIN_PX)

    def _fitted(self, pose: Pose, nodes: Array, seen_at: Array, alike: Array) -> Pose | None:
        points = pose.mesh.pixels(seen_at)
        homography, flat = cv2.findHomography(nodes, points, cv2.RANSAC, MAX_BEND * pose.pitch, maxIters=50)
        if homography is None or flat.sum() < max(len(UNIT_SQUARE), MIN_FOLLOWED * len(self._nodes)):
            return None
        kept = flat.ravel() > 0
        # A corner that looks less like its picture has a piece or the table beside it, which pulls it off its place.
        doubts = np.maximum((1 - alike[kept]) / max(float(1 - ranked(alike, 0.75)), UNLIKE_BY_NOISE), 1)
        moved = Pose(Mesh(homography, nodes[kept], points[kept], doubts).without_strays(), pose.size)
        outline = projected(homography, UNIT_SQUARE * pose.size)
        is_near = lengths(outline - pose.corners).max() < 2 * pose.pitch
        return moved if is_near and is_convex_clockwise(outline) else None


def _fine(view: Image) -> Image:
    return evened(cv2.GaussianBlur(view, (5, 5), 0), WINDOW_PX)


def _windows(detail: Image, middles: Array) -> Array:
    """[window, pixel], each with no mean and at unit length."""
    offsets = np.mgrid[-6:7:1.5, -6:7:1.5].reshape(2, -1).T.astype(np.float32)
    values = sampled(detail, middles[:, None] + offsets).astype(np.float32)
    values -= values.mean(axis=1, keepdims=True)
    return np.asarray(values / (lengths(values)[:, None] + 1))
