"""Which phone may do what in a match."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from kibitz.referee.commands.order import Viewer
from kibitz.referee.matches.actions import Answer, Undo
from kibitz.referee.matches.match import Match
from kibitz.referee.matches.seating import seat_of_phone, withheld
from kibitz.rules.match import Action, Resign, Seat
from kibitz.rules.message import Refusal


def permitted(match: Match[Any], action: Action, viewer: Viewer, asked: Seat | None) -> Action:
    """Any admitted phone may play for the table, but where there are secrets a seat speaks for itself.

    `asked` is the one seat that the open question is put to, if there is one.
    """
    game, own = match.game, seat_of_phone(match.record, viewer.phone)
    if (owner := game.owner_of(action)) not in (None, own):
        raise Refusal("not_your_seat", player=owner)
    player = game.player_of(match.state, action)
    if own is not None and player != own and player in match.record.phones:
        raise Refusal("not_your_seat", player=player)
    if isinstance(action, Undo) and action.player is None:
        action = replace(action, player=own)
    speaker = action.player if isinstance(action, Resign | Undo) else None
    if isinstance(action, Answer) or game.is_answer(action):
        speaker = asked
    held_by_another = speaker is not None and match.record.phones.get(speaker, viewer.phone) != viewer.phone
    if game.secret and held_by_another:
        raise Refusal("not_your_seat", player=speaker)
    return game.checked(match.state, action, [] if owner is None else withheld(match, owner))
