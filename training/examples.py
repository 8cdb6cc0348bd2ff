"""Invents an edition, teaches it as kibitz would, and draws views of it with the truth about each square."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from kibitz.vision.base.geometry import Array, grid, lengths
from kibitz.vision.mirror.bare import made_up
from kibitz.vision.mirror.marks import Marks, in_spreads
from kibitz.vision.mirror.pieces import side_colours, spreads_apart
from kibitz.vision.mirror.planes import planes_of
from kibitz.vision.mirror.pose import by_square
from kibitz.vision.mirror.verdicts import VACANT
from kibitz.vision.photo import Image
from training import SIDE
from training.boards import Board, random_board
from training.cameras import Camera, cut_off, random_camera
from training.chance import Chance
from training.figures import Cloud, Owner, random_set, random_stray
from training.hands import random_hand
from training.lighting import PLACES, Room, lit, random_room, unevenly, with_reflections

VIEWS_PER_EDITION = 6
UNKNOWN = VACANT + 1  # a square's content, where something else than a piece lies on it
OWNER_STEP_PX = 8  # of a view; the network is also told who owns these pixels, which speeds its learning
MIN_SIDES_APART = 2.6  # spreads

_MIDDLES = grid(*[np.arange(SIDE) + 0.5] * 2)
_IS_DARK = np.indices((SIDE, SIDE)).sum(axis=0) % 2 == 1


@dataclass(frozen=True, eq=False)
class Example:
    view: Image
    planes: Array
    contents: Array  # [y, x]: an index into `CONTENTS`, or UNKNOWN
    hand: Array  # [y, x]: the share of that square that it hides
    owners: Array


@dataclass(frozen=True, eq=False)
class _Table:
    chance: Chance
    board: Board
    colours: Array
    pieces: list[list[Cloud]]
    polish: float
    camera: Camera
    camera_at: Array

    def view(self, contents: Array, room: Room, harshness: float, hand: bool = False) -> tuple[Image, Array]:
        """And the owner of each pixel."""
        chance, albedo = self.chance, self.board.on_a_day(self.chance)
        clouds = [*self._standing(contents, harshness)]
        for place in np.argwhere(contents == UNKNOWN)[:, ::-1] + 0.5:
            if chance.maybe(0.5):
                clouds.append(random_stray(chance).placed(place + 0.1 * chance.normal(2), chance.uniform(0, 7)))
            else:
                stain = np.exp(-((lengths(PLACES - place) / chance.uniform(0.3, 0.55)) ** chance.uniform(2, 6)))
                ink = chance.colour((0.6, 0.9), (1, 1)) / 255
                albedo *= (1 + stain[..., None] * (ink**2 - 1)).astype(np.float32)
        if hand:
            clouds.append(random_hand(chance, self.camera_at, np.vstack([self.colours, self.board.square_colours])))
        light, owners = lit(chance, albedo, clouds, self.camera_at, room, self.polish)
        light = with_reflections(
            chance, unevenly(chance, light, owners, harshness), owners, self.board.gloss, harshness
        )
        return self.camera.photographed(chance, light.astype(np.float32), harshness), owners

    def _standing(self, contents: Array, harshness: float) -> Iterator[Cloud]:
        chance = self.chance
        slop, askew = chance.uniform(0.03, 0.13 + 0.04 * harshness), chance.choice((0.15, 0.4, 9))
        facing, unlike = chance.choice((0, np.pi / 2)), chance.choice((0.01, 0.04, 0.09))
        places = [(x, y, contents[y, x]) for y, x in np.argwhere(contents < VACANT)]
        if (contents < VACANT).any() and chance.maybe(0.25):  # pieces that are out of play
            beside = chance.choice((-1, SIDE)) + chance.gauss(0, 0.08)
            row = [(beside, at, chance.randrange(2)) for at in range(SIDE) if chance.maybe(0.5)]
            places += row if chance.maybe(0.5) else [(y, x, side) for x, y, side in row]
        for x, y, side in places:
            off = np.clip(slop * chance.normal(2) * chance.choice((1, 1, 1, 1, 1, 1.8)), -0.36, 0.36)
            piece = chance.choices(self.pieces[side], (2, 1, 1))[0]
            piece = replace(
                piece, albedo=piece.albedo * chance.tint(unlike) * np.float32(np.exp(chance.gauss(0, 2 * unlike)))
            )
            yield piece.placed(np.add((x + 0.5, y + 0.5), off), facing + np.pi * side + chance.gauss(0, askew))

    def leans(self) -> Array:
        """As they are guessed: a zoomed or cropped photo misleads."""
        true = (_MIDDLES - self.camera_at[:2]) / (self.camera_at[2] - 1)
        doubt = self.chance.choice((0.3, 0.3, 1))
        return np.asarray(true * np.exp(doubt * self.chance.gauss(0.1, 0.45)) + 0.1 * doubt * self.chance.normal(2))


def examples_of(seed: int) -> list[Example]:
    """Views of one edition on several days. Some editions have the taught view among them."""
    chance = Chance(f"edition {seed}")
    while not (examples := list(_examples(chance))):
        pass
    return examples


def _examples(chance: Chance) -> Iterator[Example]:
    """None if its sides are not learnt well enough, as teaching would then refuse it."""
    board = random_board(chance)
    colours = _side_colours(chance, board)
    polish = chance.choice((0, 0.2, 0.6, 1)) * chance.random()
    table = _Table(
        chance, board, colours, random_set(chance, colours), polish, random_camera(chance), _camera_place(chance)
    )
    room, contents, harshness = random_room(chance), _start(chance), chance.choice((0, 0.1, 0.3))
    view, owners = table.view(contents, room, harshness)
    if board.plain and chance.maybe(0.65):
        bare = made_up(view, contents == VACANT)
    else:
        bare, _ = table.view(np.full_like(contents, VACANT), room, harshness)
    sides = side_colours(Marks.between(bare, view), np.array([contents == 0, contents == 1]))
    learnt_gap, true_gap = (np.subtract(*in_spreads(one)) for one in (sides, colours))
    if learnt_gap @ true_gap < max(lengths(learnt_gap) / 2, 1) * lengths(true_gap):
        return
    for number in range(VIEWS_PER_EDITION):
        if number or chance.maybe(0.7):
            table = replace(table, camera_at=_camera_place(chance)) if chance.maybe(0.4) else table
            contents, lamps = _position(chance), room if chance.maybe(0.25) else random_room(chance)
            view, owners = table.view(contents, lamps, chance.choice((0.2, 0.5, 1, 1)), hand=chance.maybe(0.17))
        known = cut_off(chance, view) if chance.maybe(0.15) else None
        planes = planes_of(Marks.between(bare, view), None if chance.maybe(0.02) else sides, table.leans(), known)
        sampled = owners[OWNER_STEP_PX // 2 :: OWNER_STEP_PX, OWNER_STEP_PX // 2 :: OWNER_STEP_PX]
        yield Example(view, planes, contents, by_square(owners == Owner.HAND).mean(axis=(2, 3)), sampled)


def _side_colours(chance: Chance, board: Board) -> Array:
    """Often a side is of the very wood of some squares."""
    while True:
        by_hue = [chance.colour((0.35, 0.95), (0.35, 0.95)) for _ in range(2)]
        colours = np.array([chance.pale(), chance.dark()] if chance.maybe(0.68) else by_hue)
        for side in (0, 1):
            if chance.maybe(0.25):
                colours[side] = np.minimum(
                    board.square_colours[side] * chance.tint(0.07) * chance.uniform(0.75, 1.2), 245
                )
        colours *= chance.choice((1, 1, 1, chance.uniform(0.45, 0.85)))
        if spreads_apart(colours) > MIN_SIDES_APART:
            return colours


def _camera_place(chance: Chance) -> Array:
    height, tilt = chance.log_uniform(7.5, 26), chance.triangular(0, 0.75, 0)
    return np.array([*(SIDE / 2 + chance.heading() * tilt * height * chance.choice((0.4, 1))), height], np.float32)


def _start(chance: Chance) -> Array:
    contents, is_draughts = np.full((SIDE, SIDE), VACANT), chance.maybe(0.35)
    rows = chance.choice((2, 3)) if is_draughts else 2
    contents[-rows:], contents[:rows] = 0, 1
    gaps = ~_IS_DARK if is_draughts else chance.normal(SIDE, SIDE) > chance.choice((0.5, 9))
    gaps[[0, -1], 1] = False
    return np.where(gaps, VACANT, contents)


def _position(chance: Chance) -> Array:
    """Pieces all over, or in rows. The sides are mixed, or the network would go by a piece's neighbours."""
    if chance.maybe(0.45):
        contents = np.rot90(_start(chance), chance.randrange(4)).copy()
        contents = np.where(
            (contents < VACANT) & (chance.normal(SIDE, SIDE) > chance.uniform(0, 0.8)), 1 - contents, contents
        )
        for _ in range(chance.randint(4, 20)):
            origin, target = ((chance.randrange(SIDE), chance.randrange(SIDE)) for _ in range(2))
            contents[target], contents[origin] = contents[origin], VACANT
    else:
        crowd, golden = chance.uniform(0.08, 0.55), chance.uniform(0.3, 0.7)
        contents = np.reshape(
            chance.choices(range(3), (crowd * golden, crowd * (1 - golden), 1 - crowd), k=SIDE**2), (SIDE, SIDE)
        )
    if chance.maybe(0.04):
        contents[chance.randrange(SIDE), chance.randrange(SIDE)] = UNKNOWN
    return contents
