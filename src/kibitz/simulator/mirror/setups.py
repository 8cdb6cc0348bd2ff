"""Mirror, Mirror as it is taught, and at random moments of play."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from kibitz.rules.message import Json
from kibitz.simulator.mirror.design import Design
from kibitz.simulator.mirror.stage import BOARD_MM, beside, board, board_pose, shown, spot, stage
from kibitz.simulator.optics import in_space
from kibitz.simulator.paint import circle, rectangle
from kibitz.simulator.rig import Rig
from kibitz.simulator.simulation import Owner, Setup
from kibitz.simulator.things import Pose, Thing

WOODEN_SLOP = 1.6  # times the usual; round pieces are put down with less care, and overlap their neighbours' squares


def on_show(design: Design) -> list[Thing]:
    return stage(design, design.start)


def lessons(design: Design, owner: Owner) -> list[Json]:
    pose = board_pose(design).then((0, 0), owner.rng.uniform(-3, 3))
    corners = in_space(pose.of(rectangle(*design.playing_size)), BOARD_MM)
    if design.wood:
        bare = {"empty_photo": owner.photo([board(design, pose)])} if design.wood.bare_photo else {}
        photo = owner.photo(stage(design, design.start, pose))
        return [{"photo": photo, "corners": owner.taps(corners), "start": list(design.start), **bare}]
    lying = {
        seal: shown(design, piece, seal, pose, beside(design, 1, along), owner.rng.uniform(-15, 15))
        for (seal, _), piece, along in zip(design.seals, "LnM", (-1.5, 0, 1.5), strict=True)
    }
    lesson = {
        "photo": owner.photo(stage(design, design.start, pose)),
        "empty_photo": owner.photo([board(design, pose), *lying.values()]),
        "corners": owner.taps(corners),
        "start": list(design.start),
        "seals": {seal: owner.tap(piece.parts[-1].points.mean(axis=0)) for seal, piece in lying.items()},
        "spot": owner.tap(pose.of(spot(design))),
    }
    return [lesson]


def truth(rows: Sequence[str], seal: str | None = None) -> Json:
    sides = ["".join("." if piece == "." else "g" if piece.isupper() else "b" for piece in row) for row in rows]
    return {"status": "ok", "rows": sides, "seal": seal}


def _random_position(design: Design, rng: Random) -> tuple[list[str], str]:
    """The rows after some pieces have wandered, and the pieces that have left play."""
    squares, progress, lost = list("".join(design.start)), rng.random(), ""
    for origin in [index for index, piece in enumerate(squares) if piece != "."]:
        piece = squares[origin]
        if rng.random() < 0.4 * progress and sum(one.isupper() == piece.isupper() for one in lost) < 7:
            squares[origin], lost = ".", lost + piece
        elif rng.random() < 1.3 * progress:
            target = rng.choice([index for index, other in enumerate(squares) if other == "."])
            squares[origin], squares[target] = ".", piece
    return ["".join(squares[at : at + design.files]) for at in range(0, len(squares), design.files)], lost


def random_setup(design: Design, rig: Rig, rng: Random, present: bool) -> Setup:
    knock = rng.choice((0.2, 0.2, 1))
    pose = Pose(
        (knock * rng.uniform(-18, 18), knock * rng.uniform(-12, 12)), design.turn + knock * rng.uniform(-12, 12)
    )
    rows, lost = _random_position(design, rng)
    seal = rng.choice(design.seals)[0] if rng.random() < 0.3 else None
    if design.wood:
        seal, design = (
            None,
            replace(design, wood=replace(design.wood, lustre=rng.random() ** 2, lamp=rng.randint(1, 99))),
        )
    at_spot = (rng.choice("LNMlnm"), seal) if seal else None
    slop = rng.uniform(0.3, 1) * (WOODEN_SLOP if design.wood else 1)
    things = stage(design, rows, pose, at_spot=at_spot, lost=lost, slop=slop, seed=rng.randrange(10**6))
    watched = [pose.of(rectangle(*design.size)), pose.of(spot(design) + circle(design.square, 8))]
    if not present:
        return Setup(
            stage(design, ["." * design.files] * design.ranks, pose, lost=lost)[1:], watched, {"status": "empty"}
        )
    return Setup(things, watched, truth(rows, seal))
