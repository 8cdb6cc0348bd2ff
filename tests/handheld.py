"""Photos of the practice kit as a phone takes them: upright, a little slanted, the cards off the middle."""

from functools import cache

from kibitz.simulator.leaves import stage as leaves
from kibitz.simulator.optics import Optics
from kibitz.simulator.reflection.stage import stage
from kibitz.simulator.rig import Rig
from kibitz.simulator.table import practice_table

REFLECTION, LEAVES = (practice_table(game).design for game in ("reflection", "leaves"))
TOKENS = [name for name, _ in REFLECTION.tokens]
UPRIGHT = (1200, 1600)


@cache
def card_photo(card, *axes):
    """The tokens stand on these numbers, in the order of the seats."""
    things = stage(REFLECTION, None if card is None else REFLECTION.card(card), dict(zip(TOKENS, axes, strict=False)))
    return Rig(Optics(2.6 * max(REFLECTION.size), UPRIGHT, field=60, tilt=15, roll=20, aim=(10, 15))).jpeg(things)


@cache
def claim_photo(pattern, built):
    """Pattern number `pattern`, and below it a layout that makes number `built`, or a heap."""
    build = None if built is None else LEAVES.solution(built)
    things = leaves.stage(LEAVES, LEAVES.pattern(pattern), {0: build})
    return Rig(Optics(0.85 * LEAVES.span, UPRIGHT, field=60, tilt=15, roll=8, aim=(0, 0.15 * LEAVES.span))).jpeg(things)
