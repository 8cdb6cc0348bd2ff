"""What an edition's pieces look like, learnt from the taught start position."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array, lengths
from kibitz.vision.mirror.bases import base_outlines, bases
from kibitz.vision.mirror.marks import MAP_PX, SPREAD, Backdrop, Marks, flat, in_spreads, squares_of
from kibitz.vision.photo import Image

RADIUS_PX = (2.5, 6.5)  # of a map; the least and the most that a piece has, from a thin figure to a draughtsman
BASE = 0.62  # of that radius: the disc that every piece covers, even if it leans or is blurred
OWN_SHADING = 0.2  # in tone; a piece in the very colour of its square still has lit and shaded faces
SAME_PAINT = 1.5  # spreads between two pixels of one colour
HUES_APART = (2.5, 4.0)  # spreads between the sides' hues, from which those begin to count and count fully
CANDIDATES = 120  # pixels that are tried as a side's colour

_MIDDLE = slice(MAP_PX // 4, -MAP_PX // 4)  # of a square


@dataclass(frozen=True, eq=False)
class Pieces:
    colours: Array  # gold's and blue's, in the light of the board's picture
    radius_px: float
    sharpness: Array  # for each side, the outline of a faint piece over its `steps`
    paint_px: float = 0  # the radius within which a piece shows its side, where that is more than its base
    unclear: int = 0  # how many of the taught pieces lie between the sides

    @classmethod
    def learnt(cls, picture: Image, start: Image, standing: Array) -> Pieces:
        """`standing` is [side, y, x]: whether a piece of that side stands there in the `start` view."""
        marks = Backdrop(picture).marks_on(start)
        radius_px = round(_radius(marks, standing[0] | standing[1]), 1)
        colours = _own_colours([_colours_on(marks, squares, radius_px + 0.5) for squares in standing])
        marks = Backdrop(picture, 1 + _hue_say(colours)).marks_on(start)
        shown = base_outlines(marks, BASE * radius_px).max(axis=2) / steps(marks, marks.lit(colours))
        sharpness = [np.quantile(side[squares], 0.15) for side, squares in zip(shown, standing, strict=True)]
        return cls(colours, radius_px, np.array(sharpness))

    @property
    def base_px(self) -> float:
        return BASE * self.radius_px

    @cached_property
    def hue_say(self) -> float:
        """From 0, where brightness alone tells the sides apart, to 1."""
        return _hue_say(self.colours)

    def backdrop(self, view: Image) -> Backdrop:
        return Backdrop(view, 1 + self.hue_say)

    @property
    def apart(self) -> float:
        """The sides' colours, in spreads."""
        gold, blue = in_spreads(self.colours[None])[0]
        return float(lengths(gold - blue))


def contrasts(marks: Marks, sides: Array) -> Array:
    """[side, y, x, probe]: in spreads, how each side would differ from the middle of each square."""
    probes = squares_of(marks.expected)[:, :, _MIDDLE, _MIDDLE][:, :, ::2, ::2]
    return np.asarray(sides[..., None, :] - probes.reshape(*probes.shape[:2], -1, 3))


def steps(marks: Marks, sides: Array) -> Array:
    """[side, y, x]: in tone, by how much a piece would stand out from that square, even if it is shaded."""
    contrast = contrasts(marks, sides)
    in_shade = np.maximum(np.abs(contrast[..., 0]) - 1, 0) * SPREAD[0]
    return np.asarray(np.hypot(in_shade, lengths(contrast[..., 1:]) * SPREAD[1]).mean(axis=-1) + OWN_SHADING)


def _hue_say(colours: Array) -> float:
    gold, blue = in_spreads(colours[None])[0]
    return float(np.interp(lengths((gold - blue)[1:]), HUES_APART, (0, 1)))


def _radius(marks: Marks, occupied: Array) -> float:
    """Of the largest disc in a smallish piece. It shows best on those that stand out most."""
    unlike, outlines = squares_of(lengths(marks.difference * SPREAD))[occupied], squares_of(marks.outline)[occupied]
    usual, strongest = (np.quantile(one[:, _MIDDLE, _MIDDLE], 0.8, (1, 2), keepdims=True) for one in (unlike, outlines))
    bodies = (unlike > usual / 2) | (outlines > 0.8 * strongest) | squares_of(marks.foreign)[occupied]
    bodies = bodies[usual.ravel() >= np.median(usual)]
    radii = [cv2.distanceTransform(np.pad(body, 1).view(np.uint8), cv2.DIST_L2, 5).max() for body in bodies]
    return float(np.clip(np.quantile(radii, 0.3), *RADIUS_PX))


def _colours_on(marks: Marks, squares: Array, radius: float) -> Array:
    """Those of the pixels of the pieces on these squares."""
    best_feet = (flat(marks.outline)[squares] @ bases(radius)).argmax(axis=1)
    return np.asarray(marks.relit()[squares][bases(radius).T[best_feet] > 0])


def _own_colours(sides: list[Array]) -> Array:
    """For each side, a common colour that the other has not. Both have portraits, mirrors and the board."""
    tones, own = [in_spreads(colours[None])[0] for colours in sides], []
    for colours, mine, theirs in zip(sides, tones, tones[::-1], strict=True):
        candidates = mine[:: len(mine) // CANDIDATES + 1, None]
        like_mine, like_theirs = (lengths(candidates - one) < SAME_PAINT for one in (mine, theirs))
        shares = like_mine.mean(axis=1)
        best = np.where(shares > shares.max() / 2, shares - like_theirs.mean(axis=1), -1).argmax()
        own.append(np.median(colours[like_mine[best]], axis=0))
    return np.array(own)
