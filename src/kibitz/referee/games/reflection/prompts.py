"""How a player is asked for their side."""

from __future__ import annotations

from kibitz.referee.texts.prompt import YES_NO, Prompt, lit
from kibitz.rules.message import say
from kibitz.rules.reflection.card import SIDES
from kibitz.rules.reflection.match import Reflection, Turn


def side_prompt(state: Reflection, number: int, turn: Turn) -> Prompt:
    """Left and right mislead the player opposite, so the sides are told by their neighbouring numbers."""
    card = state.rounds[number - 1].card
    assert card is not None and turn.axis is not None
    left, right = (
        say("reflection_towards_edge") if near is None else say("reflection_towards", axis=near)
        for near in (card.towards(turn.axis, side) for side in SIDES)
    )
    message = say(
        "reflection_side", player=turn.player, axis=turn.axis, round=number, left=left.as_json(), right=right.as_json()
    )
    return Prompt(message, lit([turn.player]), YES_NO)
