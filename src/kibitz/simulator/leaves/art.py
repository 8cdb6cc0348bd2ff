"""The look of the leaves, the dividers and the cards that they are printed on."""

from __future__ import annotations

from functools import lru_cache
from random import Random

import numpy as np

from kibitz.rules.leaves.pattern import SIZE, Pattern
from kibitz.simulator.leaves.artwork import Artwork
from kibitz.simulator.leaves.design import MORE_DIVIDERS, Design, Kind
from kibitz.simulator.paint import BLACK, WHITE, Canvas, Points, circle, mixed, rectangle, rgb, rotated, rounded
from kibitz.simulator.things import Pose
from kibitz.vision.photo import Image, Point

RIM_MM = 1.5


def _outline(shape: str) -> Points:
    """A leaf with its tip up, centred, and reaching 1 from the centre."""
    angle = np.linspace(-np.pi, np.pi, 120, endpoint=False)  # from the tip
    away = np.abs(angle)
    if shape in ("beech", "willow", "oak"):
        width = {"beech": 0.66, "willow": 0.44, "oak": 0.56 + 0.15 * np.cos(11 * away)}[shape]
        taper = 0.8 if shape == "oak" else 1.5
        points = np.column_stack([np.sign(angle) * width * np.sin(away) ** taper, -np.cos(angle)])
    else:
        radius = {
            "maple": (1 - 0.45 * np.abs(np.sin(3 * angle)) ** 0.8) * (1 - 0.45 * (away / np.pi) ** 3),
            "chestnut": (0.5 + 0.5 * np.abs(np.cos(3.5 * angle)) ** 0.7) * (1 - 0.1 * away),
            "lime": 0.78 + 0.3 * np.exp(-3.5 * away) - 0.3 * np.exp(4 * (away - np.pi)),
            "ginkgo": np.interp(away, (0, 0.14, 1.2, 1.45, 2.2, np.pi), (0.7, 1, 1, 0.6, 0.36, 0.6)),
        }[shape]
        points = np.column_stack([radius * np.sin(angle), -radius * np.cos(angle)])
    points -= (points.min(axis=0) + points.max(axis=0)) / 2
    return np.asarray(points / np.linalg.norm(points, axis=1).max())


def _leaf(canvas: Canvas, design: Design, name: str, centre: Points, cell: float, turn: float) -> None:
    kind = next(kind for kind in design.kinds if kind.name == name)
    radius, vein = design.leaf_share * cell / 2, mixed(kind.colour, BLACK, 0.3)

    def placed(points: Points) -> Points:
        return np.asarray(centre + rotated(points * radius, turn))

    if design.artwork:
        _painted_leaf(canvas, design.artwork, kind, Pose((centre[0], centre[1]), turn), radius)
        return
    canvas.shape(placed(_outline(kind.shape)), vein)
    canvas.shape(placed(_outline(kind.shape) * 0.94), kind.colour)
    ribs = [((0, y), (side * 0.26, y - 0.26)) for y in (-0.05, 0.3) for side in (-1, 1)]
    for start, end in (placed(np.array(rib)) for rib in [((0, 0.95), (0, -0.5)), *ribs]):
        canvas.line(start, end, radius * 0.04, vein)


def _painted_leaf(canvas: Canvas, artwork: Artwork, kind: Kind, pose: Pose, radius: float) -> None:
    pose = Pose(pose.at) if artwork.upright else pose
    outline = _outline(kind.shape) * radius
    if artwork.shadowed:
        canvas.shape(pose.of(outline) + 0.08 * radius, mixed(artwork.picture.ground, BLACK, 0.45))
    canvas.shape(pose.of(outline), mixed(kind.colour, BLACK, 0.35))
    canvas.shape(pose.of(outline * 0.95), mixed(kind.colour, WHITE, artwork.shading / 2))
    canvas.shape(pose.of(outline[len(outline) // 2 :] * 0.95), mixed(kind.colour, BLACK, artwork.shading))
    vein = mixed(kind.colour, WHITE if artwork.pale_veins else BLACK, 0.45)
    canvas.line(pose.of((0, radius)), pose.of((0, -0.6 * radius)), radius * 0.06, vein)
    for rib in np.linspace(0.1, 0.3, artwork.ribs):
        foot = pose.of((0, radius * (4 * rib - 0.65)))
        for side in (-1, 1):
            tip = outline[round(len(outline) * (0.5 + side * rib))] * 0.8
            canvas.line(foot, pose.of(tip), radius * 0.035, vein)


def _ornamental_divider(canvas: Canvas, kind: str, end: Points, rng: Random) -> None:
    """From `-end` to `end`."""
    along = end / np.linalg.norm(end)
    for at in np.linspace(-end, end, round(float(np.linalg.norm(end)) * (0.5 if kind == "stitches" else 1))):
        stray = at + np.array([rng.uniform(-0.7, 0.7), rng.uniform(-0.7, 0.7)])
        if kind == "berries":
            canvas.disc(stray, rng.uniform(0.7, 1.2), mixed(rgb("3c4c9a"), WHITE, rng.uniform(0, 0.3)))
        elif kind == "snow":
            canvas.disc(stray, rng.uniform(0.9, 1.6), mixed(WHITE, rgb("9db8cc"), rng.random()))
        elif kind == "rope":
            twist = 1.4 * rotated(along, 50)
            canvas.line(at - twist, at + twist, 1.3, mixed(rgb("c9a66a"), BLACK, rng.uniform(0, 0.35)))
        else:
            for stitch in (1.3 * rotated(along, 45), 1.3 * rotated(along, -45)):
                canvas.line(at - stitch, at + stitch, 0.5, rgb("2a9a9a"))


def _divider(canvas: Canvas, kind: str, end: Points, rng: Random) -> None:
    """From `-end` to `end`."""
    length = 2 * float(np.linalg.norm(end))
    for share in np.linspace(-1, 1, round(length / {"stones": 2.6, "sticks": 7, "moss": 0.8, "needles": 1.2}[kind])):
        at, shade = end * share + (rng.uniform(-0.4, 0.4), rng.uniform(-0.4, 0.4)), rng.uniform(0, 0.3)
        if kind == "stones":
            canvas.shape(
                at + rotated(circle(1, 10) * (1.4, 1), rng.uniform(0, 180)), mixed(rgb("80838a"), WHITE, shade)
            )
        elif kind == "moss":
            canvas.disc(at, rng.uniform(0.5, 1.1), mixed(rgb("6c8a3a"), BLACK, shade))
        else:
            reach, spread, width, ink = (4.5, 7, 1.1, "8a6540") if kind == "sticks" else (2.2, 35, 0.35, "3f6e55")
            half = rotated(end * 2 * reach / length, rng.uniform(-spread, spread))
            canvas.line(at - half, at + half, width, mixed(rgb(ink), BLACK, shade))


def _pictured_stock(design: Design, artwork: Artwork, face: object, size: Point, px_per_mm: float) -> Canvas:
    picture = artwork.picture.of_card(face) if artwork.own_pictures else artwork.picture
    inside = size[0] - 2 * RIM_MM, size[1] - 2 * RIM_MM
    if design.rim:
        canvas = Canvas(size, px_per_mm, design.rim)
        canvas.paste(picture.painted(inside, px_per_mm).image, (0, 0))
    else:
        canvas = picture.painted(size, px_per_mm)
    if artwork.framed:
        corners = rectangle(*inside)
        for start, end in zip(corners, np.roll(corners, 1, axis=0), strict=True):
            canvas.line(start, end, 0.5, rgb("a8873c"))
    return canvas


def _stock(design: Design, face: object, size: Point, px_per_mm: float) -> Canvas:
    if design.artwork:
        return _pictured_stock(design, design.artwork, face, size, px_per_mm)
    canvas = Canvas(size, px_per_mm, design.rim or design.stock)
    canvas.shape(rounded(size[0] - 2 * RIM_MM, size[1] - 2 * RIM_MM, design.corner), design.stock)
    if design.blotches:
        canvas.weather(design.seed, design.blotches, 5)
    return canvas


def pattern_cell(design: Design, row: int, column: int) -> Points:
    """A leaf's centre on a pattern card."""
    pitch = np.subtract(design.pattern_size, 2 * design.pattern_margin) / SIZE
    return np.asarray(pitch * (column - 1.5, row - 1.5))


@lru_cache(maxsize=16)
def pattern_picture(design: Design, pattern: Pattern, px_per_mm: float = 6, twin_of: Pattern | None = None) -> Image:
    """A near twin has the picture of the pattern that it is a twin of, and its leaves point the same ways."""
    face = twin_of or pattern
    canvas, rng = _stock(design, face, design.pattern_size, px_per_mm), Random(str(face))
    cell = (min(design.pattern_size) - 2 * design.pattern_margin) / SIZE * 1.08
    for row, column in np.ndindex(SIZE, SIZE):
        _leaf(canvas, design, pattern[row][column], pattern_cell(design, row, column), cell, rng.uniform(0, 360))
    return canvas.image


@lru_cache(maxsize=40)
def puzzle_picture(design: Design, leaves: Pattern, divider: str, px_per_mm: float = 4) -> Image:
    canvas, rng = _stock(design, (leaves, divider), design.puzzle_size, px_per_mm), Random(str(leaves))
    half = np.divide(design.puzzle_size, 2)
    for row, column in np.ndindex(2, 2):
        _leaf(canvas, design, leaves[row][column], half * (column - 0.5, row - 0.5), half.min(), rng.uniform(0, 360))
    for end in np.diag(half - 3):
        (_ornamental_divider if divider in MORE_DIVIDERS else _divider)(canvas, divider, end, rng)
    return canvas.image
