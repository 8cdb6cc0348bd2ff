"""Finds what it can of a lesson, so that the owner mostly confirms."""

from __future__ import annotations

import numpy as np

from kibitz.rules.message import Json, Refusal
from kibitz.vision.lesson import tapped_corners
from kibitz.vision.mirror.evidence import slopes, unrest
from kibitz.vision.mirror.lattice import UNIT_SQUARE
from kibitz.vision.mirror.learning import MIN_SQUARE_PX
from kibitz.vision.mirror.looks import CORE, Looks
from kibitz.vision.mirror.outline import find_outline
from kibitz.vision.mirror.pose import Pose
from kibitz.vision.mirror.squares import judge
from kibitz.vision.mirror.tones import SHADE, Surface, unlikeness
from kibitz.vision.photo import Image

RESTLESS = 1.2  # unrest above a calm square's, from which a square is first taken to hold a piece
STANDS_OUT = 0.2  # in tone; or else its middle differs this much from the bare square
MIN_GUESSES = 2
MIN_NODES = 8  # crossings; a smaller board has to be tapped
ROUNDS = 2  # of learning the looks from a guess, and guessing again


def propose(photo: Image, known: Json) -> Json:
    """The `corners`, and as `start` the board's size and whose pieces stand where. All are called masters."""
    tapped = tapped_corners(known)
    outline = find_outline(photo, None, tapped)
    if outline is None or (tapped and not outline.pose.lies_at(tapped)):
        return {}
    if not (tapped or _worth_proposing(outline.pose, photo)):
        return {}
    pose = outline.pose.counted_from(tapped[0]) if tapped else _with_gold_below(photo, outline.pose)
    found: Json = {"corners": [list(corner) for corner in pose.corners]}
    if (standing := _standing(photo, pose)) is not None:
        found["start"] = ["".join(row) for row in np.select(list(standing), ["M", "m"], ".")]
    return {key: value for key, value in found.items() if not known.get(key)}


def _worth_proposing(pose: Pose, photo: Image) -> bool:
    """A few crossings line up by chance in any texture."""
    in_photo = pose.in_frame(photo, UNIT_SQUARE * pose.size).all()
    return bool(in_photo and pose.pitch >= MIN_SQUARE_PX and len(pose.lattice.nodes) >= MIN_NODES)


def _first_guess(surface: Surface) -> tuple[Image, Image]:
    """[y, x]: whether a piece seems to stand there, and the tone of the square's middle."""
    middles = np.median(surface.tones[..., CORE, CORE], axis=(-2, -1))
    unrests = unrest(slopes(surface))
    calm = np.where(surface.light, *(np.quantile(unrests[shade], 0.1) for shade in (surface.light, ~surface.light)))
    return (unrests > calm + RESTLESS) | (unlikeness(middles - surface.bare, SHADE) > STANDS_OUT), middles


def _with_gold_below(photo: Image, pose: Pose) -> Pose:
    """Gold is the lighter and yellower side, so its end is the one towards which the pieces grow so."""
    occupied, middles = _first_guess(Surface.of(pose.view(photo), pose.light))
    if occupied.sum() < MIN_GUESSES:
        return pose.counted_from((0, 0))
    goldness = middles[0] + middles[1]
    weights = (goldness - goldness[occupied].mean()) * occupied

    def downwards(turn: int) -> float:
        turned = np.rot90(weights, turn)
        return float(turned.sum(axis=1) @ np.linspace(-1, 1, len(turned)))

    return pose.turns()[max(range(len(UNIT_SQUARE)), key=downwards)]


def _standing(photo: Image, pose: Pose) -> Image | None:
    """Each side starts in its own half, which is enough to learn the looks from."""
    surface = Surface.of(pose.view(photo), pose.light)
    lower = pose.middles[..., 1] > pose.size[1] / 2
    standing: Image = _first_guess(surface)[0] & np.array([lower, ~lower])
    for _ in range(ROUNDS):
        if not standing.any(axis=(1, 2)).all() or standing.any(axis=0).all():
            return None
        try:
            looks = Looks.learnt(surface, standing, None)
        except Refusal:  # both halves look alike, so the guesses were print or shadows
            return None
        likeliest = judge(looks, surface, pose.leans(photo))[1].scores.argmax(axis=0)
        standing = np.array([likeliest == 0, likeliest == 1])
    return standing
