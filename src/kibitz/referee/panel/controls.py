"""What the panel's buttons mean. docs/panel.md is the table of it."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

from kibitz.referee.commands.dispatch import sit
from kibitz.referee.events import Knock
from kibitz.referee.games.registry import game_named
from kibitz.referee.matches.actions import Answer, Undo
from kibitz.referee.matches.setups import Start
from kibitz.referee.panel.lights import Display, Lights, of_prompt
from kibitz.referee.ports import ANSWER_BUTTONS, SEAT_BUTTONS, Edge, Light
from kibitz.referee.table import Table
from kibitz.referee.texts.prompt import News, Prompt
from kibitz.rules import GAMES
from kibitz.rules.match import Abandon, Resign, Seat
from kibitz.rules.message import Refusal, say
from kibitz.scorebook.records import Player

HOLD = 1.5  # seconds
DEAD_TIME = 0.7  # seconds in which a second tap, or one for a question that has just gone, is a slip
SELECTED_FOR = 10.0  # seconds for which a seat's press says whose the next answer is
KNOCK_FOR = 45.0  # seconds for which a phone waits to be let in
GAME_BUTTONS = dict(zip(ANSWER_BUTTONS, GAMES, strict=True))
YES, NO = "blue", "red"


class Controls:
    def __init__(self, table: Table, display: Display, shut_down: Callable[[], None]) -> None:
        self._table, self._display, self._shut_down = table, display, shut_down
        self._down: dict[str, float] = {}  # the buttons that may yet become a tap or a hold
        self.joined: set[int] = set()
        self._selected: tuple[Seat, float] | None = None
        self._tapped: dict[str, float] = {}
        self._question_seen = -math.inf
        self._question: tuple[str, float] | None = None  # the open one's id, and when it was put
        self._leaving: Prompt | None = None
        self._knock: tuple[Knock, float] | None = None
        self._door_open = False

    @property
    def deadline(self) -> float:
        return min([since + HOLD for since in self._down.values()] + [self._knock[1] if self._knock else math.inf])

    @property
    def knocking(self) -> str | None:
        return self._knock[0].phone if self._knock else None

    def knock(self, knock: Knock) -> None:
        if self.knocking not in (None, knock.phone):
            raise Refusal("another_phone_waits")
        self._knock, self._door_open = (knock, self._table.now + KNOCK_FOR), False

    def advance(self, now: float) -> None:
        prompt = self._table.prompt
        if prompt.choices and prompt.only is None:
            self._question_seen = now
        if not prompt.choices:
            self._question = None
        elif self._question is None or self._question[0] != prompt.id(self._table.step):
            self._question = (prompt.id(self._table.step), now)
        if self._knock and now >= self._knock[1]:
            self._knock = None

    def tick(self) -> None:
        """Only now is it sure that no release is waiting in the queue, as it may be behind a slow disk."""
        for button in [button for button, since in self._down.items() if self._table.now >= since + HOLD]:
            del self._down[button]
            self._held(button)

    def edge(self, edge: Edge) -> None:
        if not edge.down:
            if (since := self._down.pop(edge.button, None)) is None:
                return
            if edge.at >= since + HOLD:
                self._held(edge.button)
            else:
                self._tap(edge.button, since, edge.at)
        elif edge.button in ANSWER_BUTTONS or not self._seat_pressed(SEAT_BUTTONS.index(edge.button) + 1, edge.at):
            self._down[edge.button] = edge.at

    def lights(self) -> Lights:
        table = self._table
        players = table.match.record.setup.players if table.match else ()
        if self._admitting:
            return dict.fromkeys(SEAT_BUTTONS, "fast")
        if self._in_menu and not table.prompt.choices:
            if table.chosen not in GAMES:
                return dict.fromkeys(ANSWER_BUTTONS, "slow")
            ready: Light = "slow" if len(self.joined) in game_named(table.chosen).seats else "on"
            joined: dict[str, Light] = {SEAT_BUTTONS[button - 1]: "on" for button in self.joined}
            return joined | {ANSWER_BUTTONS[GAMES.index(table.chosen)]: ready}
        lights = of_prompt(table.prompt, players)
        if table.running and table.aim and table.camera_fault:
            lights.setdefault("yellow", "slow")
        return lights

    @property
    def _in_menu(self) -> bool:
        return not self._table.running and (self._table.match is None or self._table.chosen is not None)

    @property
    def _admitting(self) -> bool:
        """During a match the door opens only on request, so that a knock cannot swallow a "Stop!"."""
        return self._knock is not None and (self._door_open or not self._table.running)

    def _seat_of(self, button: int) -> Seat | None:
        players = self._table.match.record.setup.players if self._table.match else ()
        return next((seat for seat, player in enumerate(players) if player.button == button), None)

    def _seat_pressed(self, button: int, at: float) -> bool:
        """Seats act as they go down. Returns False where it matters whether this is a tap or a hold."""
        table, seat = self._table, self._seat_of(button)
        if self._knock and self._admitting:
            self._admit(self._knock[0], button, seat)
        elif self._in_menu:
            self.joined ^= {button}
        elif seat is None or table.match is None:
            raise Refusal("seat_not_playing", button=button)
        elif table.prompt is self._leaving:
            table.withdraw_question()
            table.act(Resign(seat))
        elif table.prompt.only == seat:
            return False
        elif action := table.match.game.seat_pressed(table.match.state, seat, round(table.match_time(at), 4)):
            table.act(action)
        else:
            self._selected = (seat, at)
        return True

    def _admit(self, knock: Knock, button: int, seat: Seat | None) -> None:
        table = self._table
        self._knock = None
        knock.admit()
        table.seat_phone(button, knock.phone)
        table.news.append(News(say("phone_admitted", button=button)))
        if table.running and seat is not None:
            sit(table.running, seat, knock.phone)

    def _tap(self, button: str, since: float, at: float) -> None:
        table = self._table
        if button in SEAT_BUTTONS:
            return self._answer_for_oneself(button, "no")
        asked = "yes" in table.prompt.choices and table.prompt.only is None
        if at - self._tapped.get(button, -math.inf) < DEAD_TIME:
            return None
        self._tapped[button] = at
        if self._admitting and button == NO:
            self._knock = None
        elif asked and button in (YES, NO):
            if self._question and since < self._question[1]:
                raise Refusal("question_is_new")
            table.answer(Answer("yes" if button == YES else "no"))
        elif not table.prompt.choices and at - self._question_seen < DEAD_TIME:
            pass
        elif self._in_menu:
            self._menu(GAME_BUTTONS[button])
        else:
            self._colour(button, at)
        return None

    def _answer_for_oneself(self, button: str, choice: str) -> None:
        seat = self._seat_of(SEAT_BUTTONS.index(button) + 1)
        if seat is not None and self._table.prompt.only == seat:
            self._table.answer(Answer(choice))

    def _menu(self, game: str) -> None:
        table = self._table
        if table.chosen == game:
            table.start(Start(game=game, players=tuple(Player(button=button) for button in sorted(self.joined))))
        else:
            table.choose(game, "tick")
            table.news.append(News(say("choose_players", game=game)))

    def _colour(self, colour: str, at: float) -> None:
        table, match = self._table, self._table.match
        assert match is not None
        seat = self._selected[0] if self._selected and at - self._selected[1] < SELECTED_FOR else None
        self._selected = None
        if colour == YES and match.state.over:
            table.rematch()
        elif action := match.game.colour_tapped(match.state, colour, seat):
            if question := match.game.confirmation(match, action):
                table.confirm(question, partial(table.act, action))
            else:
                table.act(action)
        elif colour == "yellow" and (totals := match.state.totals) is not None:
            scores = [say("score_of", player=seat, score=total).as_json() for seat, total in enumerate(totals)]
            table.news.append(News(say("scores", scores=scores)))
            self._display.count(totals, match.record.setup.players, table.now)
        else:
            raise Refusal("button_means_nothing")

    def _held(self, button: str) -> None:
        table = self._table
        if button in SEAT_BUTTONS:
            self._answer_for_oneself(button, "yes")
        elif button == "yellow":
            table.act(Undo())
        elif button == "blue":
            if self._knock is None:
                raise Refusal("no_phone_waits")
            self._door_open = True
        elif table.running:
            self._leaving = table.confirm(say("confirm_leave"), partial(table.act, Abandon()))
        elif self._in_menu:
            table.confirm(say("confirm_shut_down"), self._shut_down)
        else:
            table.clear()
