"""The claimant's arm lies across a right layout, as it does at most claims."""

from dataclasses import replace
from functools import cache
from random import Random

import pytest

from kibitz.referee.virtual import VirtualTable
from kibitz.simulator.leaves.design import DARK_STOCKS, LIGHT_STOCKS
from kibitz.simulator.leaves.stage import arm_across, layout, place, stage
from kibitz.simulator.optics import Optics
from kibitz.simulator.paint import rgb
from kibitz.simulator.props import SKINS, Arm
from kibitz.simulator.rig import Rig
from kibitz.simulator.table import practice_table
from kibitz.vision.edition import teach


@cache
def box(stock):
    table = practice_table("leaves")
    design = replace(table.design, stock=rgb(stock))
    table = replace(table, design=design, rig=Rig(Optics(design.span, (1024, 768), tilt=6)))
    heaps = stage(design, design.pattern(1), {0: None, 2: None})
    built = stage(design, design.pattern(1), {2: None}) + layout(
        design, design.solution(1), 0, place(design, 0), Random(1)
    )
    return table.rig, teach(table.lessons()[0]), built, table.rig.frame(heaps), table.rig.frame(built)


@pytest.mark.parametrize("skin", SKINS, ids=map(str, range(len(SKINS))))
@pytest.mark.parametrize("stock", LIGHT_STOCKS + DARK_STOCKS)
def test_no_skin_on_any_stock_makes_a_right_claim_wrong(stock, skin):
    rig, edition, built, puzzling, clear = box(stock)
    table = VirtualTable(edition)
    table.command({"do": "start", "game": "leaves", "players": [{"button": 1}, {"button": 3}]})
    for frame in (puzzling, rig.frame([*built, arm_across(0, Arm(skin, sleeve=None))])):
        table.advance(table.now + 3)
        table.frame(frame)
    table.command({"do": "stop", "player": 0})
    table.advance(table.now + 2)
    assert table.result()["claims"] == []
    table.frame(clear)
    table.advance(table.now + 1)
    verdicts = [claim["correct"] for claim in table.result()["claims"]]
    assert verdicts == [True] or (verdicts == [] and table.snapshot.question)
