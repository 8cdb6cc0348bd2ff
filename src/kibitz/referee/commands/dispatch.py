"""Takes each command to its match, and sees that none acts twice or on an older state."""

from __future__ import annotations

from collections import deque
from typing import Any

from kibitz.referee.commands.order import ChooseGame, Continue, LeaveSeat, NamePlayer, Order, Play, Rematch, Sit
from kibitz.referee.commands.permissions import permitted
from kibitz.referee.commands.seats import change_seat
from kibitz.referee.matches.actions import Undo, seat_of
from kibitz.referee.matches.consent import next_to_allow
from kibitz.referee.matches.match import Match
from kibitz.referee.matches.seating import seat_of_phone
from kibitz.referee.matches.setups import Start, identified, set_up
from kibitz.referee.setup_form import ChangeForm
from kibitz.referee.table import Table
from kibitz.referee.texts.names import named
from kibitz.rules.match import Abandon, Action, Seat
from kibitz.rules.message import Refusal

REMEMBERED = 256  # ids of recent commands; those that made an entry are in the log as well


class Dispatcher:
    def __init__(self, table: Table) -> None:
        self._table, self._matches = table, table.matches
        self._done: deque[str] = deque(maxlen=REMEMBERED)
        self.refiled = 0  # counts the commands that have changed people or past matches

    def carry_out(self, order: Order) -> None:
        if order.viewer and not order.viewer.admitted:
            raise Refusal("not_admitted")
        command, match = order.command, self._matches.addressed(order.match)
        if self._is_repeated(order, match):
            return
        if isinstance(command, Start) and command.parallel:
            self._start_beside(command, order)
        elif isinstance(command, Start):
            self._table.start(command, command_id=order.id)
        elif isinstance(command, ChooseGame):
            self._table.choose(command.game)
        elif isinstance(command, ChangeForm):
            self._table.form.change(command)
        elif match is None:
            raise Refusal("no_match")
        elif match.record.setup.parallel:
            self._beside_table(match, order)
        elif isinstance(command, NamePlayer):
            self._name(match, command)
        elif isinstance(command, Continue):
            if match is not self._table.running:
                self._table.resume(match)
        elif match is not self._table.match:
            self._away_from_table(match, order)
        elif isinstance(command, Rematch):
            self._table.rematch(order.id)
        elif isinstance(command, Sit | LeaveSeat):
            change_seat(self._table, match, command, order.viewer)
        else:
            self._play(match, command, order)
        if order.match and match and match is not self._table.match and not match.record.setup.parallel:
            self.refiled += 1
        if order.id:
            self._done.append(order.id)

    def _is_repeated(self, order: Order, match: Match[Any] | None) -> bool:
        if order.id is None:
            return False
        if order.id in self._done or (match and order.id in match.command_ids):
            return True
        return isinstance(order.command, Start | Rematch) and self._matches.was_started_by(order.id)

    def _name(self, match: Match[Any], naming: NamePlayer) -> None:
        players, seat = list(match.record.setup.players), seat_of(naming.player, match.names)
        others = [player.name for other, player in enumerate(players) if other != seat]
        renamed = players[seat].model_copy(update={"person": naming.person, "name": naming.name})
        [players[seat]] = identified([renamed], self._matches.book, others)
        match.change(match.record.with_players(tuple(players)))

    def _start_beside(self, start: Start, order: Order) -> None:
        setup = set_up(start, self._matches.book, self._matches.edition_store, has_camera=False)
        self._matches.created(setup, {}, order.id)
        self.refiled += 1

    def _beside_table(self, match: Match[Any], order: Order) -> None:
        command, before = order.command, match.record
        self._matches.beside.take_up(match)
        try:
            if isinstance(command, Play):
                _play_beside(match, match.parse(command.fields), order)
            elif isinstance(command, NamePlayer):
                self._name(match, command)
            elif isinstance(command, Rematch):
                again = self._matches.once_more(match)
                self._start_beside(again.model_copy(update={"parallel": True}), order)
            else:
                raise Refusal("pad_stays_beside")
        except Refusal as refusal:  # or else the table's players would be named in it
            raise Refusal(refusal.message.code, **named(refusal.message, match.names).values) from refusal
        self._matches.beside.note_change(match.record.id)
        # A score on an open pad is news only to the pages that show it.
        is_listed_otherwise = (match.record.setup, match.record.played_at) != (before.setup, before.played_at)
        self.refiled += before.standing.over or match.state.over or is_listed_otherwise

    def _away_from_table(self, match: Match[Any], order: Order) -> None:
        """Such a match can be corrected or ended. Questions are put at the table, so it comes there for a consent."""
        action = match.parse(order.command.fields) if isinstance(order.command, Play) else None
        if action is None or not (action.corrects or isinstance(action, Abandon)):
            raise Refusal("page_outdated")
        _require_current(match, action, order)
        if order.viewer:
            action = permitted(match, action, order.viewer, None)
        if order.viewer is None or next_to_allow(match, action, _sender(match, order)) is None:
            match.command_id = order.id
            match.do(action)
            return
        match.state.after(action)  # what the rules refuse leaves the table as it is
        if self._table.running:
            raise Refusal("consent_needs_table")
        self._table.bring(match)
        self._table.propose(action, _sender(match, order))

    def _play(self, match: Match[Any], play: Play, order: Order) -> None:
        stamp = {"pressed_at": round(match.time_at(order.at), 4)}  # only a recording may give its own
        action = match.parse(play.fields | stamp if order.viewer else stamp | play.fields)
        _require_current(match, action, order)
        if order.viewer:
            action = permitted(match, action, order.viewer, self._table.prompt.only)
        match.command_id = order.id
        try:
            if order.viewer:
                self._table.propose(action, _sender(match, order))
            else:
                self._table.act(action, trusted=True)
        finally:
            match.command_id = None


def _play_beside(match: Match[Any], action: Action, order: Order) -> None:
    _require_current(match, action, order)
    if order.viewer:
        action = permitted(match, action, order.viewer, None)
    match.command_id = order.id
    if not isinstance(action, Undo):
        match.do(action)
    elif action.entry in (None, *(done.seq for done in match.last_step()[:1])):
        match.undo()
    else:
        raise Refusal("page_outdated")
    match.news.clear()  # they are in its log, and nobody speaks them


def _sender(match: Match[Any], order: Order) -> frozenset[Seat]:
    """The seat that agrees by sending the order, if its phone holds one."""
    seat = seat_of_phone(match.record, order.viewer.phone) if order.viewer else None
    return frozenset(() if seat is None else (seat,))


def _require_current(match: Match[Any], action: Action, order: Order) -> None:
    if not action.simultaneous and order.step not in (None, match.step):
        raise Refusal("page_outdated")
