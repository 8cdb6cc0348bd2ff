"""Finds what it can of a lesson, so that the owner mostly confirms."""

from __future__ import annotations

import cv2
import numpy as np

from kibitz.rules.message import Json
from kibitz.vision.base.geometry import Array, area_of, lengths, overlap
from kibitz.vision.base.outlines import find_outlines
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.lesson import tapped_corners
from kibitz.vision.mirror.bare import made_up, unrest_in
from kibitz.vision.mirror.checkered import checkered_between, whole_checkering
from kibitz.vision.mirror.learning import MIN_SQUARE_PX
from kibitz.vision.mirror.marks import SPREAD, Marks, in_spreads, squares_of
from kibitz.vision.mirror.pieces import side_colours
from kibitz.vision.mirror.pose import Pose
from kibitz.vision.mirror.ruling import ruling_within
from kibitz.vision.mirror.squares import judged
from kibitz.vision.mirror.verdicts import VACANT
from kibitz.vision.photo import Image, Quad

MAX_OUTLINES = 6  # the largest in the photo, of which one may be the board's
LARGER = 1.1  # times the area; less is the same board, which its crossings give more exactly
CALM_SHARE = 0.3  # of the squares of each shade, that are first taken to be empty
SAME_COLOUR = 0.3  # spreads; even a piece of a square's own wood is lit otherwise
ROUNDS = 2  # of learning the pieces from a guess, and guessing again


def propose(image: Image, known: Json) -> Json:
    """The `corners`, and as `start` the board's size and whose pieces stand where. All are called masters."""
    photo, tapped = Pyramid(image), tapped_corners(known)
    pose = _between(photo, tapped) if tapped else _anywhere(photo)
    if pose is None or pose.pitch < MIN_SQUARE_PX:
        return {}
    pose = pose if tapped else _with_gold_below(photo, pose)
    found: Json = {"corners": [list(corner) for corner in pose.corners]}
    if (standing := _standing(photo, pose)) is not None:
        found["start"] = ["".join(row) for row in np.select(list(standing), ["M", "m"], ".")]
    return {key: value for key, value in found.items() if not known.get(key)}


def _between(photo: Pyramid, corners: Quad) -> Pose | None:
    if not cv2.isContourConvex(np.array(corners, np.float32)):
        return None
    if checkered := checkered_between(photo, corners):
        return checkered
    ruling = ruling_within(photo, corners, bordered=False)
    return ruling.pose if ruling else None


def _anywhere(photo: Pyramid) -> Pose | None:
    """The largest wins: the lines of a board that is not checkered cross too, and some pass for a small checkering."""
    rulings = (ruling_within(photo, outline, bordered=True) for outline in find_outlines(photo)[:MAX_OUTLINES])
    ruled, checkered = max(filter(None, rulings), key=lambda one: one.strength, default=None), whole_checkering(photo)
    if ruled is None or checkered is None:
        return ruled.pose if ruled else checkered
    is_larger = area_of(ruled.pose.corners) > LARGER * area_of(checkered.corners)
    return ruled.pose if is_larger or _lies_askew(checkered.corners, ruled.pose.corners) else checkered


def _lies_askew(corners: Quad, board: Quad) -> bool:
    """Whether it lies across the board and not along its edges, as the diagonals through a board's crossings do."""
    own, boards = (complex(*np.subtract(one[1], one[0])) for one in (corners, board))
    return overlap(corners, board) > 0.5 and ((own / boards) ** 4).real < 0  # over 22° off any side


def _first_guess(view: Image, leans: Array) -> tuple[Array, Marks]:
    """[y, x]: whether a piece seems to stand there, going by the calmest squares."""
    unrest = unrest_in(view)
    shade = np.indices(unrest.shape).sum(axis=0) % 2 == 0
    calm = unrest <= np.where(shade, *(np.quantile(unrest[one], CALM_SHARE) for one in (shade, ~shade)))
    marks = Marks.between(made_up(view, calm), view)
    return ~judged(marks, None, leans).verdicts.possible[VACANT], marks


def _with_gold_below(photo: Pyramid, pose: Pose) -> Pose:
    """Gold is the lighter and warmer side, so its end is the one towards which the pieces grow so."""
    occupied, marks = _first_guess(pose.view(photo), pose.leans(photo))
    if occupied.sum() < len("gb"):
        return pose.counted_from((0, 0))
    goldness = np.median(squares_of(marks.found / SPREAD)[:, :, 4:-4, 4:-4, :2].sum(axis=-1), axis=(2, 3))
    weights = (goldness - goldness[occupied].mean()) * occupied

    def downwards(turn: int) -> float:
        turned = np.rot90(weights, turn)
        return float(turned.sum(axis=1) @ np.linspace(-1, 1, len(turned)))

    return pose.turned(max(range(4), key=downwards))


def _standing(photo: Pyramid, pose: Pose) -> Array | None:
    """[side, y, x]. Each side starts in its own half, which is enough to learn the pieces from."""
    view, leans, lower = pose.view(photo), pose.leans(photo), pose.middles[..., 1] > pose.size[1] / 2
    standing: Array = _first_guess(view, leans)[0] & np.array([lower, ~lower])
    for _ in range(ROUNDS):
        if not standing.any(axis=(1, 2)).all() or standing.any(axis=0).all():
            return None
        marks = Marks.between(made_up(view, ~(standing[0] | standing[1])), view)
        if _are_the_boards(sides := side_colours(marks, standing), marks):
            return None  # what stands out is lettering
        verdicts = judged(marks, sides, leans).verdicts
        standing = ~verdicts.possible[VACANT] & verdicts.possible[:VACANT] & np.array([lower, ~lower])
    return standing if standing.any(axis=(1, 2)).all() else None


def _are_the_boards(colours: Array, marks: Marks) -> bool:
    squares = np.median(squares_of(marks.bare), axis=(2, 3)).reshape(-1, 3)
    return bool(lengths(in_spreads(colours)[:, None] - in_spreads(squares)).min(axis=1).max() < SAME_COLOUR)
