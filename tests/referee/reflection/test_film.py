import math

import numpy as np

from kibitz.referee.virtual import VirtualTable
from kibitz.simulator.paint import WHITE, rectangle
from kibitz.simulator.props import Arm
from kibitz.simulator.reflection.stage import pack, stage
from kibitz.simulator.table import practice_table
from kibitz.simulator.things import Layer, Pose, Print, Thing, prism


def mirror_on(design, axis, pose):
    start, end = design.on_card(axis.start), design.on_card(axis.end)
    glass = np.array([(-55, 0.8, 45), (55, 0.8, 45), (55, 0.8, 0), (-55, 0.8, 0)] * 2, float)
    mirror = Thing((prism(rectangle(110, 1.5), 45, WHITE), Print(glass, None)), Layer.STANDING)
    return mirror.placed(pose.then((start + end) / 2, math.degrees(math.atan2(*(end - start)[::-1]))))


def test_drawn_frames_with_hands_the_pack_a_bump_and_the_mirror(practice_edition):
    kit, table = practice_table("reflection"), VirtualTable(practice_edition("reflection"))
    design, first, second = kit.design, kit.design.card(3), kit.design.card(4)
    players = [{"name": "ann", "token": "green"}, {"name": "bob", "token": "black"}]
    table.command({"do": "start", "game": "reflection", "players": players, "options": {"rounds": 2}})
    laid, bumped, hand = Pose((5, -4), 130), Pose((-9, 6), 141), Arm().reaching((0, 0), 20)

    def film(card, tokens, pose, *more):
        table.frame(kit.rig.frame([pack(design, design.card(9)), *stage(design, card, tokens, pose), *more]))
        table.advance(table.now + 0.6)

    def side(player, side):
        assert table.command({"do": "side", "player": player, "side": side}) is None

    film(design.card(2), {}, laid)
    film(design.card(2), {}, laid, hand)
    film(first, {}, laid)
    film(first, {"black": 7}, laid, hand)
    film(first, {"black": 7}, laid)
    film(first, {"black": 7, "green": 12}, bumped)
    side("bob", "left")
    film(first, {"green": 12}, bumped, mirror_on(design, first.axis(7), bumped))
    side("ann", "right")
    film(first, {}, bumped, mirror_on(design, first.axis(12), bumped))
    film(second, {}, bumped)
    film(second, {"green": 1, "black": 2}, bumped)
    side("ann", "left")
    side("bob", "left")

    def turn(card, player, axis, side):
        return {"player": player, "axis": axis, "side": side, "score": card.score(axis, side)}

    assert table.result()["rounds"] == [
        [turn(first, "bob", 7, "left"), turn(first, "ann", 12, "right")],
        [turn(second, "bob", 2, "left"), turn(second, "ann", 1, "left")],
    ]
    assert table.result()["over"]
