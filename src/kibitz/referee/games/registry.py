"""Where a game is registered."""

from __future__ import annotations

import logging
from typing import Any

from kibitz.inputs import bad_value
from kibitz.referee.games.game import Game
from kibitz.referee.games.leaves.game import LeavesGame
from kibitz.referee.games.mirror.game import MirrorGame
from kibitz.referee.games.pad import PadGame
from kibitz.referee.games.reflection.game import ReflectionGame
from kibitz.referee.texts.words import add_texts
from kibitz.rules.message import Refusal, say
from kibitz.scorebook.plays import Measure
from kibitz.scorebook.records import Record

GAMES: dict[str, Game[Any, Any, Any]] = {}

log = logging.getLogger(__name__)


def register(game: Game[Any, Any, Any]) -> None:
    """Before the referee and the app are made."""
    if game.name in GAMES or game.menu_button in games_by_button():
        raise ValueError(f"The name or the menu button of {game.name} is taken")
    if game.texts:
        add_texts(game.texts)
    GAMES[game.name] = game


def games_by_button() -> dict[str, str]:
    return {game.menu_button: name for name, game in GAMES.items() if game.menu_button}


def game_named(name: str) -> Game[Any, Any, Any]:
    if name not in GAMES:
        raise bad_value("game", say("value_not_among", choices=list(GAMES)))
    return GAMES[name]


def measures_of(record: Record) -> list[Measure]:
    """Of a finished match, for its game's figures. A sheet that cannot be measured is kept all the same."""
    try:
        return [
            Measure(seat, figure.name, value, out_of)
            for figure in game_named(record.setup.game).figures
            for seat, (value, out_of) in figure.measure(record).items()
            if seat in range(len(record.setup.players))
        ]
    except Refusal as refusal:
        log.warning("The match %s adds nothing to its game's figures: %s", record.id, refusal.message.code)
        return []


register(ReflectionGame())
register(LeavesGame())
register(MirrorGame())
register(PadGame())
