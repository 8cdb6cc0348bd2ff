"""Where a game is registered."""

from __future__ import annotations

from typing import Any

from kibitz.referee.games.game import Game
from kibitz.referee.games.leaves.game import LeavesGame
from kibitz.referee.games.mirror.game import MirrorGame
from kibitz.referee.games.pad import PadGame
from kibitz.referee.games.reflection.game import ReflectionGame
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
