"""What the panel's buttons mean. guide.py and docs/panel.md say it to players."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

from kibitz.referee.effects import News
from kibitz.referee.matches.actions import Answer, Undo
from kibitz.referee.panel.admission import Admission
from kibitz.referee.panel.gestures import Gestures, Hold, Tap
from kibitz.referee.panel.lights import Display, Lights, of_prompt
from kibitz.referee.panel.menu import Menu
from kibitz.referee.ports import ANSWER_BUTTONS, SEAT_BUTTONS, Edge
from kibitz.referee.table import Table
from kibitz.referee.texts.prompt import Prompt
from kibitz.rules.match import Abandon, Resign, Seat
from kibitz.rules.message import Refusal, say

DEAD_TIME = 0.7  # seconds in which a second tap, or one for a question that has just gone, is a slip
SELECTED_FOR = 10.0  # seconds for which a seat's press says whose the next answer is
YES, NO = "blue", "red"


class Controls:
    def __init__(self, table: Table, display: Display, shut_down: Callable[[], None]) -> None:
        self._table, self._display, self._shut_down = table, display, shut_down
        self._gestures, self.menu, self.admission = Gestures(), Menu(table), Admission(table)
        self._selected: tuple[Seat, float] | None = None
        self._tapped: dict[str, float] = {}
        self._question_seen = -math.inf
        self._question: tuple[str, float] | None = None  # the open one's id, and when it was put
        self._leaving: Prompt | None = None

    @property
    def deadline(self) -> float:
        return min(self._gestures.deadline, self.admission.deadline)

    def advance(self, now: float) -> None:
        prompt = self._table.prompt
        if prompt.choices and prompt.only is None:
            self._question_seen = now
        if not prompt.choices:
            self._question = None
        elif self._question is None or self._question[0] != prompt.id(self._table.step):
            self._question = (prompt.id(self._table.step), now)
        self.admission.advance(now)

    def tick(self) -> None:
        """Only now is it sure that no release is waiting in the queue, as it may be behind a slow disk."""
        for hold in self._gestures.holds(self._table.now):
            self._held(hold.button)

    def edge(self, edge: Edge) -> None:
        if not edge.down:
            match self._gestures.released(edge):
                case Hold(button):
                    self._held(button)
                case Tap(button, since, at):
                    self._tap(button, since, at)
        elif edge.button in ANSWER_BUTTONS or not self._seat_pressed(SEAT_BUTTONS.index(edge.button) + 1, edge.at):
            self._gestures.pressed(edge)

    def lights(self) -> Lights:
        table = self._table
        players = table.match.record.setup.players if table.match else ()
        if self.admission.is_open:
            return dict.fromkeys(SEAT_BUTTONS, "fast")
        if self.menu.is_open and not table.prompt.choices:
            return self.menu.lights()
        lights = of_prompt(table.prompt, players)
        if table.running and table.aim and table.camera_fault:
            lights.setdefault("yellow", "slow")
        return lights

    def _seat_of(self, button: int) -> Seat | None:
        players = self._table.match.record.setup.players if self._table.match else ()
        return next((seat for seat, player in enumerate(players) if player.button == button), None)

    def _seat_pressed(self, button: int, at: float) -> bool:
        """Seats act as they go down. Returns False where it matters whether this is a tap or a hold."""
        table, seat = self._table, self._seat_of(button)
        if self.admission.is_open:
            self.admission.admit(button, seat)
        elif self.menu.is_open:
            self.menu.join_or_leave(button)
        elif seat is None or table.match is None:
            raise Refusal("seat_not_playing", button=button)
        elif table.prompt is self._leaving:
            table.confirmations.withdraw()
            table.act(Resign(seat))
        elif table.prompt.only == seat:
            return False
        elif action := table.match.game.seat_pressed(table.match.state, seat, round(table.match.time_at(at), 4)):
            table.act(action)
        else:
            self._selected = (seat, at)
        return True

    def _tap(self, button: str, since: float, at: float) -> None:
        table = self._table
        if button in SEAT_BUTTONS:
            return self._answer_for_oneself(button, "no")
        asked = "yes" in table.prompt.choices and table.prompt.only is None
        if at - self._tapped.get(button, -math.inf) < DEAD_TIME:
            return None
        self._tapped[button] = at
        if self.admission.is_open and button == NO:
            self.admission.close()
        elif asked and button in (YES, NO):
            if self._question and since < self._question[1]:
                raise Refusal("question_is_new")
            table.answer(Answer("yes" if button == YES else "no"))
        elif not table.prompt.choices and at - self._question_seen < DEAD_TIME:
            pass
        elif self.menu.is_open:
            self.menu.pick(button)
        else:
            self._colour(button, at)
        return None

    def _answer_for_oneself(self, button: str, choice: str) -> None:
        seat = self._seat_of(SEAT_BUTTONS.index(button) + 1)
        if seat is not None and self._table.prompt.only == seat:
            self._table.answer(Answer(choice))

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
            table.news.append(News(say("scores", scores=scores), keeps_lights=True))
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
            self.admission.request()
        elif table.running:
            self._leaving = table.confirm(say("confirm_leave"), partial(table.act, Abandon()))
        elif self.menu.is_open:
            table.confirm(say("confirm_shut_down"), self._shut_down)
        else:
            table.clear()
