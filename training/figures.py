"""Random pieces as clouds of points: discs, turned figures, blocks, and portraits that stand on a base."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from kibitz.vision.base.geometry import Array, lengths
from kibitz.vision.mirror.pose import SQUARE_PX
from training.chance import Chance, linear

STEP = 0.7 / SQUARE_PX  # between two points, so that no pixel falls through
KINDS = 3  # of piece in a set
TEXTURE_PX = 64

Profile = Sequence[tuple[float, float, float, float]]  # from the foot up: height, half width, half depth, and overhang


class Owner(IntEnum):
    BOARD = 0
    GOLD = 1
    BLUE = 2
    HAND = 3
    NOBODY = 4


@dataclass(frozen=True, eq=False)
class Cloud:
    """Each array is [point, 3]."""

    points: Array
    normals: Array
    albedo: Array
    owner: Owner = Owner.NOBODY

    def placed(self, at: Array, angle: float) -> Cloud:
        cos, sin = np.cos(angle), np.sin(angle)
        turn = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]], np.float32)
        return replace(self, points=self.points @ turn + np.array([*at, 0], np.float32), normals=self.normals @ turn)


def random_set(chance: Chance, colours: Array) -> list[list[Cloud]]:
    """[side][kind]. The colours are in grey levels."""
    style = chance.choices((_discs, _turned, _standing_portraits, _blocks), (25, 36, 29, 10))[0]
    shapes, grain, bumps = style(chance), chance.log_uniform(0.01, 0.2), chance.choice((0, 0, 0.1, 0.35))
    paints, sides = linear(colours), []
    for owner, paint in zip((Owner.GOLD, Owner.BLUE), paints, strict=True):
        kinds = []
        for shape, pictured in shapes:
            albedo = paint * chance.tint(0.03) * np.exp(grain * _texture(chance, shape.points, 4, 24)[:, None])
            albedo = np.where(pictured[:, None], shape.albedo, albedo * np.exp(0.07 * chance.gauss(0, 1)))
            normals = shape.normals + bumps * np.stack([_texture(chance, shape.points, 14, 14) for _ in "xyz"], axis=1)
            kinds.append(Cloud(shape.points, normals / lengths(normals)[:, None], albedo.astype("f"), owner))
        sides.append(kinds)
    return sides


def random_stray(chance: Chance) -> Cloud:
    """A coin, a sweet or a die."""
    shape, _ = chance.choice((_discs, _blocks))(chance)[0]
    return replace(shape, albedo=np.broadcast_to(linear(chance.colour((0.5, 1), (0.45, 1))), shape.points.shape))


Shapes = list[tuple[Cloud, Array]]  # for each kind; and which of its points keep their own colour on either side


def _discs(chance: Chance) -> Shapes:
    radius, height = chance.uniform(0.27, 0.47), chance.uniform(0.08, 0.34)
    bevel, dome = chance.choice((0.01, 0.02, 0.04, 0.08)), chance.choice((0, 0, 0, -0.05, 0.04, 0.12))
    grooves, pace, emblem = chance.choice((0, 0, 0.008, 0.02)), chance.uniform(8, 22), chance.uniform(-3, 0.6)
    shapes = []
    for top in (height, height, height * chance.choice((1, 1, 1, 2))):
        face = [
            (top + dome * (1 - share**2) + grooves * np.sin(pace * share), (radius - bevel) * share)
            for share in np.linspace(1, 0, 14)
        ]
        disc = _lathed(chance, [(z, r, r, 0) for z, r in [(0, radius), (top - bevel, radius), *face]])
        shapes.append((disc, lengths(disc.points[:, :2]) < emblem * radius))
    return shapes


def _turned(chance: Chance) -> Shapes:
    broadest, tallest, waist = chance.uniform(0.25, 0.44), chance.uniform(0.9, 2.0), chance.uniform(0.25, 0.65)
    shapes = []
    for kind, size in enumerate((0.52, chance.uniform(0.6, 0.8), chance.uniform(0.8, 1))):
        radius, head = broadest * (0.55 + 0.45 * size), chance.uniform(0.45, 0.8)
        rows = [(0, 1), (0.06, 1), (0.1, 0.85), (0.15, 0.85), (0.24, waist + 0.15), (0.6, waist), (0.63, head + 0.05)]
        rows += [(0.67, head + 0.05), (0.7, waist), (0.8, head)]
        ball, cup = (
            [(0.9, 0.9 * head), (0.97, 0.5 * head), (1, 0)],
            [(1, head), (1, 0.7 * head), (0.94, 0.6 * head), (0.94, 0)],
        )
        crown = [(0.88, head), (0.9, 0.25), (0.97, 0.25), (1, 0)]
        rows += chance.choice((ball, cup, crown)) if kind else ball
        profile = [(z * tallest * size, r * radius, r * radius, 0.0) for z, r in rows]
        if kind == 1 and chance.maybe(0.6):  # a knight
            neck = [
                (0.3, 0.8, 0.45, 0),
                (0.65, 0.6, 0.35, -0.2),
                (0.75, 1.05, 0.35, 0.25),
                (0.95, 0.7, 0.3, 0),
                (1, 0.3, 0, -0.2),
            ]
            profile[4:] = [(z * tallest * size, a * radius, b * radius, over * radius) for z, a, b, over in neck]
        figure = _lathed(chance, profile)
        shapes.append(
            (figure, figure.points[:, 2] > (0.93 if kind == 2 and chance.maybe(0.15) else 2) * tallest * size)
        )
    return shapes


def _standing_portraits(chance: Chance) -> Shapes:
    width, foot, thickness = chance.uniform(0.24, 0.42), chance.log_uniform(0.02, 0.16), chance.log_uniform(0.015, 0.1)
    depth, height = width * chance.choice((1, chance.uniform(0.45, 1))), chance.uniform(0.7, 1.55)
    slab, arch, roundness = width * chance.uniform(0.75, 1.1), chance.choice((1, 0.5)), chance.choice((2, 12))
    base = _lathed(chance, [(0, width, depth, 0), (foot, width, depth, 0), (foot, 0, 0, 0)], roundness)
    outline = [
        (foot, slab, thickness),
        (0.8 * height, slab, thickness),
        (height, arch * slab, thickness),
        (height, arch * slab, 0),
    ]
    upright = _lathed(chance, [(*row, 0) for row in outline], 12)
    points, normals = np.vstack([base.points, upright.points]), np.vstack([base.normals, upright.normals])
    x, _, z = points.T
    pictured = (np.abs(normals[:, 1]) > 0.7) & (np.abs(x) < chance.uniform(0.6, 0.95) * slab)
    pictured &= (z > chance.uniform(0.15, 0.4) * height) & (z < chance.uniform(0.75, 0.95) * height)
    plain_base = (np.arange(len(z)) < len(base.points)) & chance.maybe(0.06)
    shapes = []
    for _ in range(KINDS):
        albedo = np.where(plain_base[:, None], linear(chance.colour((0, 0.2))), _picture(chance, points))
        shapes.append((Cloud(points, normals, albedo), pictured | plain_base))
    return shapes


def _blocks(chance: Chance) -> Shapes:
    """Cubes, cones and wooden people."""
    width, height, roundness = chance.uniform(0.2, 0.38), chance.uniform(0.25, 1.0), chance.choice((2, 4, 12))
    depth, widths = width * chance.uniform(0.5, 1), [1, *(chance.uniform(0.3, 1) for _ in range(4))]
    widths = chance.choice((widths, sorted(widths, reverse=True), [1] * 5))
    rows = [(height * at / 4, width * share, depth * max(share, 0.6), 0) for at, share in enumerate(widths)]
    block = _lathed(chance, [*rows, (height, 0, 0, 0)], roundness)
    return [(block, np.zeros(len(block.points), bool))] * KINDS


def _lathed(chance: Chance, profile: Profile, roundness: float = 2) -> Cloud:
    """Its sections are ellipses, and nearly rectangles at a high `roundness`. It has a random picture all over."""
    rows = np.array(profile, np.float32)
    along = np.r_[
        0, np.abs(np.diff(rows, axis=0) * (0.75, 1, 1, 1)).max(axis=1).cumsum() + 1e-6 * np.arange(1, len(rows))
    ]
    steps = np.linspace(0, along[-1], int(along[-1] / STEP) + 3)
    z, across, deep, over = (np.interp(steps, along, column)[:, None] for column in rows.T)
    angles = np.linspace(0, 2 * np.pi, int(2 * np.pi * rows[:, 1].max() / STEP * (1 if roundness == 2 else 1.5)))
    cos, sin = np.cos(angles), np.sin(angles)
    reach = (np.abs(cos) ** roundness + np.abs(sin) ** roundness) ** (-1 / roundness)
    surface = np.stack(np.broadcast_arrays(across * reach * cos + over, deep * reach * sin, z), axis=-1)
    normals = (np.cross(np.gradient(surface, axis=1), np.gradient(surface, axis=0)) + np.array([0, 0, 1e-9])).reshape(
        -1, 3
    )
    points = surface.reshape(-1, 3).astype(np.float32)
    return Cloud(points, (normals / lengths(normals)[:, None]).astype(np.float32), _picture(chance, points))


def _texture(chance: Chance, points: Array, across: int, down: int) -> Array:
    x, y = (((points[:, 0] + 0.5), (points[:, 1] + points[:, 2] + 0.5)) * np.array([[TEXTURE_PX]])).astype(int)
    return np.asarray(chance.blotches(across, down, TEXTURE_PX)[y % TEXTURE_PX, x % TEXTURE_PX])


def _picture(chance: Chance, points: Array) -> Array:
    inks = linear(np.array([chance.colour((0, 0.8)), chance.pale(), chance.colour((0, 0.8))]))
    return np.asarray(inks[np.digitize(_texture(chance, points, 4, 4), (-0.4, 0.4))])
