"""Random boards: the simulator's prints in any colours, with grain, veins, lettering and emblems over them."""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np

from kibitz.simulator.mirror.art import board_picture
from kibitz.simulator.mirror.design import illustrated, random_design
from kibitz.simulator.paint import Canvas, circle, rotated
from kibitz.simulator.pictures import star
from kibitz.vision.base.geometry import Array
from kibitz.vision.base.sampling import halved
from kibitz.vision.mirror.pose import MARGIN_PX, SQUARE_PX, SQUARES, by_square
from training import SIDE, VIEW_PX
from training.chance import Chance, blurred, linear

_SHADES = np.indices((SIDE, SIDE)).sum(axis=0) % 2


@dataclass(frozen=True, eq=False)
class Board:
    albedo: Array
    plain: bool  # it is checkered and no more, so that it can be taught without its bare photo
    square_colours: Array  # of the two shades, in grey levels
    grain: Array  # [y, x], in log brightness; each light brings it out otherwise
    gloss: Array  # [y, x]
    satin: Array  # [y, x], in log brightness: where the lamp makes the board glow, and not the pieces
    border_px: int  # beyond which lies the table
    table: Array

    def on_a_day(self, chance: Chance) -> Array:
        """Its albedo. Veneers change with the light, crumbs come and go, and the table may be another."""
        lustre = np.ones((VIEW_PX, VIEW_PX), np.float32)
        by_square(lustre)[:] = (1 + 0.6 * chance.random() * chance.normal(SIDE, SIDE))[..., None, None]
        glow = self.satin * chance.choice((1, 1, chance.random()))
        albedo = self.albedo * np.exp(self.grain * lustre * chance.uniform(0.4, 1.6) + glow)[..., None]
        for _ in range(chance.choice((0, 0, 0, 3, 15))):
            start = np.array([chance.randrange(VIEW_PX), chance.randrange(VIEW_PX)])
            end = (start + chance.heading() * chance.log_uniform(0.5, 8)).astype(int)
            cv2.line(
                albedo,
                start.tolist(),
                end.tolist(),
                (albedo[start[1], start[0]] * 0.6 + 0.2 * chance.random()).tolist(),
            )
        board = (slice(MARGIN_PX - self.border_px, VIEW_PX - MARGIN_PX + self.border_px),) * 2
        table = self.table.copy() if chance.maybe(0.7) else _table(chance)
        table[board] = albedo[board]
        return table


def random_board(chance: Chance) -> Board:
    is_checkered = chance.maybe(0.72)
    plain = is_checkered and chance.maybe(0.78)
    light, dark = (
        (chance.pale(), chance.dark()) if chance.maybe(0.88) else (chance.colour(value=(0.5, 1)), chance.colour())
    )
    design = random_design(chance)
    design = replace(
        design if is_checkered else illustrated(design, chance),
        start=tuple("".join(chance.choices("lnmLNM.......", k=SIDE)) for _ in range(SIDE)),
        square=SQUARE_PX,
        margin=MARGIN_PX,
        light=tuple(light.tolist()),
        dark=tuple(dark.tolist()),
        frame=tuple(chance.choice((light, dark, chance.colour())).tolist()),
        labelled=not plain and chance.maybe(0.5),
        folds=chance.maybe(0.1 if plain else 0.4),
    )
    canvas = Canvas(design.size, 2, design.frame)
    canvas.image = board_picture(design, 2).copy()
    if plain and chance.maybe(0.75):
        by_square(picture := halved(canvas.image))[:] = np.array([light, dark])[_SHADES][:, :, None, None]
        canvas.image = cv2.resize(picture, None, fx=2, fy=2, interpolation=cv2.INTER_NEAREST)
    _decorate(canvas, chance, plain, (light, dark))
    picture = halved(canvas.image)
    colours = np.array([np.median(by_square(picture)[shade == _SHADES], axis=(0, 1, 2)) for shade in (0, 1)], "f")
    albedo, grain = linear(picture), _grain(chance)
    if not plain and chance.maybe(0.3):
        veins = np.exp(-chance.uniform(5, 60) * chance.blotches(chance.randint(12, 60)) ** 2)
        albedo += veins[..., None] * chance.uniform(0.1, 0.7) * (linear(chance.colour()) - albedo)
    gloss = np.exp(0.4 * chance.gauss(0, 1) * albedo.mean(axis=2) + chance.uniform(0, 2) * grain)
    gloss *= np.exp(chance.uniform(0, 0.15) * chance.blotches(*chance.choices((20, 60, 150), k=2)))
    satin = chance.maybe(0.35) * chance.uniform(0.1, 0.6) * np.clip(0.5 + chance.blotches(chance.randint(3, 5)), 0, 2)
    return Board(albedo, plain, colours, grain, gloss, satin, min(chance.randint(2, 28), MARGIN_PX), _table(chance))


def _decorate(canvas: Canvas, chance: Chance, plain: bool, shades: tuple[Array, Array]) -> None:
    """An emblem may look like a piece, and must count as print all the same."""
    half, ink = SIDE * SQUARE_PX / 2, tuple(chance.colour().tolist())
    lines, middles = np.linspace(-half, half, SIDE + 1), (np.arange(SIDE) - (SIDE - 1) / 2) * SQUARE_PX
    if chance.maybe(0.3):
        width = chance.uniform(0.6, 2.5)
        for at in lines if chance.maybe(0.5) else lines[::SIDE]:
            canvas.line((at, -half), (at, half), width, ink)
            canvas.line((-half, at), (half, at), width, ink)
    if chance.maybe(0.4):
        for turn in range(0, 360, 90):
            for at in middles:
                canvas.text(chance.choice("abcdeFGH12345"), rotated((at, half + 8), turn), 9, ink)
    if plain or chance.maybe(0.55):
        return
    radius, share = chance.uniform(4, 14), chance.choice((0.15, 0.4, 1, 1))
    shape = chance.choice((circle(radius), star(radius, chance.randint(4, 12), chance.uniform(0.25, 0.7))))
    hollow, inverted = chance.uniform(-0.8, 0.85), chance.maybe(0.5)
    for y, x in np.ndindex(SIDE, SIDE):
        own, other = (tuple(shades[(y + x + step) % 2].tolist()) for step in (0, 1))
        if chance.maybe(share):
            canvas.shape(shape + (middles[x], middles[y]), other if inverted else ink)  # noqa: RUF005
            if hollow > 0:
                canvas.shape(hollow * shape + (middles[x], middles[y]), own)


def _grain(chance: Chance) -> Array:
    """Each square is cut from its own veneer, or they are all printed on one sheet."""
    depth = chance.log_uniform(0.01, 0.2) if chance.maybe(0.6) else 0.005
    ways = [chance.blotches(chance.randint(8, 30), chance.randint(50, 200)) for _ in range(2)]
    grain, along, across = ways[0] + 0.5 * blurred(ways[1], 2), ways[0], ways[1].T.copy()
    if chance.maybe(0.7):
        turned = _SHADES * chance.maybe(0.5) if chance.maybe(0.7) else chance.normal(SIDE, SIDE) > 0
        veneers = np.where(turned[..., None, None], by_square(across), by_square(along))
        veneers += (chance.random() * chance.normal(SIDE, SIDE))[..., None, None]
        by_square(grain)[:] = veneers * np.where(_SHADES, 1, chance.uniform(0.2, 1))[..., None, None]
    if chance.maybe(0.12):  # stone
        grain[SQUARES] = (chance.blotches(20) + 0.6 * chance.blotches(60))[SQUARES] * 0.7
    return np.asarray(depth * grain, np.float32)


def _table(chance: Chance) -> Array:
    pattern = chance.log_uniform(0.02, 0.6) * chance.blotches(chance.randint(5, 80), chance.randint(5, 80))
    return np.asarray(linear(chance.colour()) * np.exp(pattern)[..., None])
