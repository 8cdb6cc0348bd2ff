"""Choosing a game and its players on the panel, between matches."""

from __future__ import annotations

from kibitz.referee.effects import News
from kibitz.referee.games.registry import game_named, games_by_button
from kibitz.referee.panel.lights import Lights
from kibitz.referee.ports import ANSWER_BUTTONS, SEAT_BUTTONS, Light
from kibitz.referee.table import Table
from kibitz.rules.message import say


class Menu:
    def __init__(self, table: Table) -> None:
        self._table = table

    @property
    def is_open(self) -> bool:
        return not self._table.running and (self._table.match is None or self._table.chosen is not None)

    def join_or_leave(self, button: int) -> None:
        self._table.form.join_or_leave(button)

    def pick(self, colour: str) -> None:
        """The first tap chooses the button's game, and the second starts it."""
        table, game = self._table, games_by_button()[colour]
        if table.chosen == game:
            table.start(table.form.start_from_panel(game))
        else:
            if table.chosen is None:
                table.form.clear()  # names that were left in it may be those of people who have gone home
            table.choose(game, "tick")
            table.news.append(News(say("choose_players", game=game)))
            if game_named(game).oldest_starts and not table.form.joined:
                table.news.append(News(say("oldest_joins_first")))

    def lights(self) -> Lights:
        game = game_named(self._table.chosen) if self._table.chosen else None
        if game is None or game.menu_button is None:
            return dict.fromkeys(ANSWER_BUTTONS, "slow")
        ready: Light = "slow" if len(self._table.form.joined) in game.seats else "on"
        joined: dict[str, Light] = {SEAT_BUTTONS[button - 1]: "on" for button in self._table.form.joined}
        return joined | {game.menu_button: ready}
