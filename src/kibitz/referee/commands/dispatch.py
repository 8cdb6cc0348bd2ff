"""Commands from pages and recordings: who may give them, and that none acts twice or on an older state."""

from __future__ import annotations

from collections import deque
from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field

from kibitz.inputs import Model, Name, Word, fold, validated
from kibitz.referee.events import Order, Viewer
from kibitz.referee.matches.actions import Answer, Undo, seat_of
from kibitz.referee.matches.match import Match
from kibitz.referee.matches.setups import Start, identified
from kibitz.referee.table import Table
from kibitz.rules.match import Abandon, Action, Resign, Seat
from kibitz.rules.message import Json, Refusal
from kibitz.rules.mirror.actions import Note, Register, Show
from kibitz.scorebook.records import Id

REMEMBERED = 256  # ids of recent commands; those that made an entry are in the log as well


class _Envelope(Model):
    id: Annotated[str, Field(min_length=1, max_length=64, pattern=r"^[\x20-\x7e]+$")] | None = None
    match: Id | None = None
    step: int | None = None


class _Choose(Model):
    game: Word | None = None


class _Naming(Model):
    person: Id | None = None
    name: Name | None = None


class Orders:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._done: deque[str] = deque(maxlen=REMEMBERED)

    def carry_out(self, order: Order) -> None:
        if order.viewer and not order.viewer.admitted:
            raise Refusal("not_admitted")
        envelope, table = validated(_Envelope, order.command), self._table
        match = table.match
        if envelope.match and (match is None or match.record.id != envelope.match):
            match = table.opened(table.book.match(envelope.match))
        logged = match.command_ids if match else ()
        if envelope.id and (envelope.id in self._done or envelope.id in logged):
            return
        do = fold(order.command.get("do"))
        may_be_repeated = envelope.id and do in ("start", "rematch")
        if may_be_repeated and any(record.command_id == envelope.id for _, record in table.book.history()):
            return
        if do == "start":
            table.start(validated(Start, order.command), command_id=envelope.id)
        elif do == "choose":
            table.choose(validated(_Choose, order.command).game)
        elif match is None:
            raise Refusal("no_match")
        elif do == "name":
            self._name(match, order.command)
        elif do == "continue":
            if match is not table.running:
                table.resume(match)
        elif match is not table.match:
            self._amend_past(match, order.command, envelope)
        elif do == "rematch":
            table.rematch(envelope.id)
        elif do == "sit":
            sit(match, seat_of(order.command.get("player"), match.names), order.viewer.phone if order.viewer else None)
        else:
            self._play(match, order, envelope)
        if envelope.id:
            self._done.append(envelope.id)

    def _name(self, match: Match[Any], command: Json) -> None:
        players, naming = list(match.record.setup.players), validated(_Naming, command)
        seat = seat_of(command.get("player"), match.names)
        others = [player.name for other, player in enumerate(players) if other != seat]
        [players[seat]] = identified([players[seat].model_copy(update=naming.model_dump())], self._table.book, others)
        match.change(match.record.with_players(tuple(players)))

    def _amend_past(self, match: Match[Any], command: Json, envelope: _Envelope) -> None:
        action = match.parse(command) if fold(command.get("do")) not in ("rematch", "sit") else None
        if action is None or not (action.corrects or isinstance(action, Abandon)):
            raise Refusal("page_outdated")
        _require_current(match, action, envelope)
        match.command_id = envelope.id
        match.do(action)

    def _play(self, match: Match[Any], order: Order, envelope: _Envelope) -> None:
        stamp = {"pressed_at": round(self._table.match_time(order.at), 4)}
        action = match.parse(order.command | stamp if order.viewer else stamp | order.command)
        _require_current(match, action, envelope)
        if order.viewer:
            action = self._permitted(match, action, order.viewer)
        match.command_id = envelope.id
        try:
            self._table.act(action, trusted=order.viewer is None)
        finally:
            match.command_id = None

    def _permitted(self, match: Match[Any], action: Action, viewer: Viewer) -> Action:
        """Any admitted phone may play for the table, but where there are secrets a seat speaks for itself."""
        phones = match.record.phones
        own = next((seat for seat, phone in phones.items() if phone == viewer.phone), None)
        if isinstance(action, Register | Note) and action.player != own:
            raise Refusal("not_your_seat", player=action.player)
        if isinstance(action, Undo) and action.player is None:
            action = replace(action, player=own)
        speaker = action.player if isinstance(action, Resign | Undo) else None
        if isinstance(action, Answer) or (isinstance(action, Show) and action.of != "defender"):
            speaker = self._table.prompt.only
        if match.game.secret and speaker is not None and phones.get(speaker, viewer.phone) != viewer.phone:
            raise Refusal("not_your_seat", player=speaker)
        return action


def sit(match: Match[Any], seat: Seat, phone: str | None) -> None:
    """A seat stays with its phone for the match."""
    phones = match.record.phones
    if phone is None or phones.get(seat) == phone:
        return
    if match.game.secret and seat in phones:
        raise Refusal("seat_taken", player=seat)
    if match.game.secret and phone in phones.values():
        raise Refusal("already_seated")
    match.change(match.record.changed(phones={s: p for s, p in phones.items() if p != phone} | {seat: phone}))


def _require_current(match: Match[Any], action: Action, envelope: _Envelope) -> None:
    if not action.simultaneous and envelope.step not in (None, match.step):
        raise Refusal("page_outdated")
