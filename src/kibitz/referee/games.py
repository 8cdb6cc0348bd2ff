"""Where a game is registered."""

from __future__ import annotations

from typing import Any

from kibitz.referee.game import Game
from kibitz.referee.leaves.game import LeavesGame
from kibitz.referee.mirror.game import MirrorGame
from kibitz.referee.pad import PadGame
from kibitz.referee.reflection.game import ReflectionGame
from kibitz.rules.message import Refusal

GAMES: dict[str, Game[Any]] = {
    "reflection": ReflectionGame(),
    "leaves": LeavesGame(),
    "mirror": MirrorGame(),
    "pad": PadGame(),
}


def game_named(name: str) -> Game[Any]:
    if name not in GAMES:
        raise Refusal("bad_value", where="game", cause=f"should be one of {', '.join(GAMES)}")
    return GAMES[name]
