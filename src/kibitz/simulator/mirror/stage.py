"""Lays out any moment of a game of Mirror, Mirror."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from random import Random

import numpy as np

from kibitz.simulator.mirror.art import board_picture, lying_piece, standing_piece
from kibitz.simulator.mirror.design import Design
from kibitz.simulator.paint import Points, rotated
from kibitz.simulator.things import Pose, Thing, card

BOARD_MM = 2.0  # its thickness


def board_pose(design: Design) -> Pose:
    return Pose(turn=design.turn)


def beside(design: Design, side: int, along: float = 0.0) -> Points:
    """A point on the board's own axes, past its edge at the picture's right (1) or left (-1), `along` squares down."""
    across = design.size[1] if design.turn % 180 else design.size[0]
    return rotated((side * (across / 2 + 1.25 * design.square), along * design.square), -design.turn)


def spot(design: Design) -> Points:
    """Where a defender is shown."""
    return beside(design, 1)


def board(design: Design, pose: Pose) -> Thing:
    return card(board_picture(design), design.size, 1.5, BOARD_MM).placed(pose)


def shown(design: Design, piece: str, seal: str, pose: Pose, at: Points, turn: float = 0.0) -> Thing:
    return lying_piece(design, piece, seal).placed(pose.then(at, 90 - design.turn + turn))


def stage(
    design: Design,
    rows: Sequence[str],
    pose: Pose | None = None,
    *,
    seals: Mapping[tuple[int, int], str] | None = None,
    at_spot: tuple[str, str] | None = None,
    lost: str = "",
    slop: float = 0.4,
    seed: int = 0,
) -> list[Thing]:
    """`rows` are as in a lesson's `start`, and `lost` holds such letters too. `at_spot` is a letter and its seal.

    `seals` go by row and column; any other is random. A `slop` of 1 is as untidy as players get.
    """
    pose = pose or board_pose(design)
    staged = [board(design, pose)]
    for row, column in np.ndindex(design.ranks, design.files):
        if (piece := rows[row][column]) != ".":
            rng = Random(f"{seed} {row} {column}")  # so that a piece stays put while others move
            off_centre = rotated((slop * rng.uniform(0, 0.16) * design.square, 0), rng.uniform(0, 360))
            turn = slop * rng.uniform(-22, 22) + (0 if piece.isupper() else 180)
            seal = (seals or {}).get((row, column)) or rng.choice(design.seals)[0]
            at = pose.then(design.centre(row, column) + off_centre, turn)
            staged.append(standing_piece(design, piece, seal).placed(at, BOARD_MM))
    for index, piece in enumerate(lost):
        rng = Random(f"{seed} lost {index}")
        place = beside(design, -1, 0.85 * (index % 7 - 3)) + rotated(
            (-0.9 * design.square * (index // 7), 0), -design.turn
        )
        staged.append(standing_piece(design, piece, "yellow").placed(pose.then(place, rng.uniform(0, 360))))
    if at_spot:
        rng = Random(f"{seed} spot")
        off_spot = rotated((slop * rng.uniform(0, 0.3) * design.square, 0), rng.uniform(0, 360))
        staged.append(shown(design, *at_spot, pose, spot(design) + off_spot, slop * rng.uniform(-40, 40)))
    return staged
