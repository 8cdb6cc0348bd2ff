"""Lights a board and what stands on it with random lamps, and adds what the room and the varnish do."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array, grid, lengths
from kibitz.vision.mirror.pose import MARGIN_PX, SQUARE_PX
from training import SIDE, VIEW_PX
from training.chance import Chance, blurred
from training.figures import Cloud, Owner

LOW = 0.45  # the height up to which a shadow is sharp
CONTACT = 0.3  # of the nooks' darkness, that the lamps have too: none is a point
SELF_SHADOW = 0.2  # by which something must be higher than a point, to shade it

PLACES = ((grid(*[np.arange(VIEW_PX)] * 2) + 0.5 - MARGIN_PX) / SQUARE_PX).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Lamp:
    slant: Array  # where the shadow of a point one square high falls
    colour: Array  # its part of the light on the bare board
    softness: float  # pixels of blur in that shadow


@dataclass(frozen=True, eq=False)
class Room:
    lamps: list[Lamp]
    ambient: Array
    nooks: float  # the share of the ambient light that is missing close to a piece


def random_room(chance: Chance) -> Room:
    ambient, count = chance.uniform(0.1, 0.95), chance.choice((1, 1, 1, 1, 2, 2, 3))
    shares, spread = np.array([chance.uniform(0.3, 1) for _ in range(count)]), chance.choice((0.03, 0.08, 0.2, 0.3))
    lamps = [
        Lamp(
            chance.heading() * chance.triangular(0, 1.9, 0.35), share * chance.tint(spread), chance.log_uniform(0.8, 9)
        )
        for share in (shares / shares.sum() * (1 - ambient)).tolist()
    ]
    return Room(lamps, ambient * chance.tint(spread), chance.uniform(0.25, 1))


def lit(
    chance: Chance, albedo: Array, clouds: Sequence[Cloud], camera: Array, room: Room, polish: float
) -> tuple[Array, Array]:
    """The light from each pixel, and its `Owner`."""
    owners = np.zeros(VIEW_PX**2, np.uint8)
    if not sum(len(cloud.points) for cloud in clouds):
        return albedo * sum((lamp.colour for lamp in room.lamps), room.ambient), owners.reshape(VIEW_PX, -1)
    points = np.vstack([cloud.points for cloud in clouds])
    x, y, z = np.ascontiguousarray(points.T)
    rise = z / (camera[2] - z)
    pixels, seen = _highest(_pixels(x + (x - camera[0]) * rise, y + (y - camera[1]) * rise), z)
    normals, colours = (
        np.vstack(parts)[seen] for parts in zip(*((one.normals, one.albedo) for one in clouds), strict=True)
    )
    owners[pixels] = np.repeat([cloud.owner for cloud in clouds], [len(cloud.points) for cloud in clouds])[seen]

    under = _heights(_pixels(x, y), z) > 0
    nooks = sum(blurred((under[:-1].reshape(VIEW_PX, -1)).astype(np.float32), reach) for reach in (1.5, 6)) / 2
    on_board = (1 - room.nooks * nooks)[..., None] * room.ambient
    upwards, bounce = (1 + normals[:, 2:]) / 2, albedo[::8, ::8].mean(axis=(0, 1)) * chance.uniform(0.2, 1.6)
    on_things = (room.ambient * upwards + bounce * (1 - upwards)) * (1 - room.nooks * 0.4 * np.exp(-3 * z[seen, None]))
    towards_camera, gleam = _unit(camera - points[seen]), np.zeros_like(on_things)
    tightness = chance.log_uniform(8, 150)
    for lamp in room.lamps:
        falls = _pixels(x + lamp.slant[0] * z, y + lamp.slant[1] * z)
        shading = _heights(falls, z)
        on_board += (1 - _shadow(shading[:-1].reshape(VIEW_PX, -1), lamp.softness))[..., None] * lamp.colour
        towards_lamp = _unit(np.array([*-lamp.slant, 1], np.float32))
        is_shaded = (shading[falls[seen]] > z[seen] + SELF_SHADOW) & (falls[seen] < VIEW_PX**2)
        reaching = np.maximum(normals @ towards_lamp, 0) / towards_lamp[2] * (1 - chance.uniform(0.3, 1) * is_shaded)
        on_things += reaching[:, None] * lamp.colour
        mirrored = (normals * _unit(towards_camera + towards_lamp)).sum(axis=1)
        gleam += (polish * np.sqrt(tightness) / 10 * np.exp(tightness * (mirrored - 1)) * reaching)[
            :, None
        ] * lamp.colour
    light = albedo * on_board * (1 - CONTACT * room.nooks * nooks)[..., None]
    light.reshape(-1, 3)[pixels] = colours * on_things + gleam + 0.03 * polish * room.ambient
    return light, owners.reshape(VIEW_PX, -1)


def unevenly(chance: Chance, light: Array, owners: Array, harshness: float) -> Array:
    """With the lamp's fall, a second colour of light, someone's shadow, and flicker."""
    fall = chance.uniform(0, 0.3) * chance.blotches(chance.randint(2, 4))
    if chance.maybe(0.15 * harshness):
        fall += chance.uniform(0.1, 0.4) * np.sin(
            PLACES @ chance.heading() * chance.uniform(1, 5) + chance.uniform(0, 7)
        )
    light = light * np.exp(fall[..., None] + chance.blotches(3)[..., None] * np.log(chance.tint(0.06 * harshness)))
    # Upright faces and the board get their light from different sides, and a satin board mirrors some more.
    on_things = chance.gauss(0, 0.13) + chance.uniform(0, 0.15) * chance.blotches(3)
    if chance.maybe(0.03 + 0.06 * harshness):
        on_things -= chance.uniform(0.3, 1.2) * np.clip(0.8 + 0.3 * chance.blotches(3), 0, 1.2)
    light *= np.exp((on_things[..., None] + np.log(chance.tint(0.06))) * (owners > 0)[..., None])
    if chance.maybe(0.35 * harshness):
        edge = (PLACES - SIDE / 2) @ chance.heading() + chance.uniform(0, 1.5) * chance.blotches(chance.randint(3, 9))
        shadow = blurred((edge > chance.uniform(-1, 3)).astype(np.float32), chance.log_uniform(1.2, 20))
        # Upright faces lose more or less of their light than the board does.
        shadow *= np.where(owners > 0, np.float32(chance.uniform(0.7, 1.25)), np.float32(1))
        light *= np.exp(shadow[..., None] * np.log(chance.uniform(0.25, 0.75) * chance.tint(0.1)))
    return light


def with_reflections(chance: Chance, light: Array, owners: Array, gloss: Array, harshness: float) -> Array:
    """The room, or a lamp, mirrored in the board is broken by the pieces, unless their tops shine too."""
    is_board = owners == Owner.BOARD
    room = np.exp(chance.uniform(0, 0.6) * chance.blotches(chance.randint(2, 5))) * chance.log_uniform(0.002, 0.035)
    room *= np.where(is_board, gloss * np.float32(chance.random()), np.float32(chance.random()))
    light = light + room[..., None] * chance.tint(0.2)
    for _ in range(chance.choice((1, 1, 2)) * chance.maybe(0.08 + 0.35 * harshness)):
        if chance.maybe(0.85):
            away = (PLACES - [chance.uniform(0, SIDE) for _ in "xy"]).astype("f") @ (
                np.eye(2) + 0.2 * chance.normal(2, 2)
            ).astype("f")
            peak = chance.log_uniform(0.04, 2.5 if chance.maybe(0.4) else 1)
            sheen = peak * np.exp(-((lengths(away) / chance.log_uniform(0.5, 2.6)) ** chance.uniform(1.2, 3)))
        else:
            field = chance.blotches(chance.randint(2, 18), chance.randint(2, 12))
            sheen = chance.log_uniform(0.02, 0.14) * np.clip(0.5 + 0.3 * field, 0, 1.1) ** 2
        if chance.maybe(0.75):
            sheen *= np.where(is_board, gloss, np.float32(chance.triangular(0, 0.9, 0.1)))
        light = light + sheen[..., None] * chance.tint(0.2)
    return light


def _unit(vectors: Array) -> Array:
    return np.asarray(vectors / lengths(vectors)[..., None])


def _pixels(x: Array, y: Array) -> Array:
    """Indexes into the flattened view. All that lies outside it has the index after the last."""
    column, row = (np.floor(one * SQUARE_PX + MARGIN_PX).astype(np.intp) for one in (x, y))
    return np.where(
        (np.minimum(column, row) >= 0) & (np.maximum(column, row) < VIEW_PX), row * VIEW_PX + column, VIEW_PX**2
    )


def _heights(pixels: Array, z: Array) -> Array:
    heights = np.zeros(VIEW_PX**2 + 1, np.float32)
    np.maximum.at(heights, pixels, z + np.float32(1e-3))
    return heights


def _highest(pixels: Array, z: Array) -> tuple[Array, Array]:
    """The pixels that show a point, and that point's index."""
    keys = np.full(VIEW_PX**2 + 1, -1, np.int64)
    np.maximum.at(keys, pixels, (np.maximum(z, 0) * 4096).astype(np.int64) << 32 | np.arange(len(z)))
    showing = np.flatnonzero(keys[:-1] >= 0)
    return showing, keys[showing] & 0xFFFFFFFF


def _shadow(heights: Array, softness: float) -> Array:
    """The higher the thing, the softer its shadow."""
    heights = cv2.morphologyEx(heights, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    low, high = ((heights > 0) & (heights <= LOW)).astype(np.float32), (heights > LOW).astype(np.float32)
    return np.minimum(blurred(low, 0.4 + softness / 3) + blurred(high, softness), 1)
