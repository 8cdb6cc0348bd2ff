"""What phones enter in Mirror, Mirror: who has a say in it, how it is put to them, and what cannot be meant."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from kibitz.rules.match import Action, Seat
from kibitz.rules.message import Message, Refusal, say
from kibitz.rules.mirror.actions import Guess, Move, Register, SetPosition, Settle, Show
from kibitz.rules.mirror.board import BLUE, GOLD, Piece, Square
from kibitz.rules.mirror.match import Mirror

BOTH = (GOLD, BLUE)


def attacker(state: Mirror, action: Action) -> Seat | None:
    """Whose attack this move or guess is."""
    if isinstance(action, Guess):
        return state.attack.piece.side if state.attack else state.turn
    return state.turn if isinstance(action, Move) and action.target in state.board.pieces else None


def deciders(state: Mirror, action: Action) -> Sequence[Seat]:
    """A seal that is asked for is its owner's word. Whatever else decides or changes an attack is for both."""
    attack = state.attack
    match action:
        case Show(of=of) if state.maybe_red and of != "defender":
            return (state.maybe_red.side,)
        case Show() if attack and attack.seal is None:
            return (1 - attack.piece.side,)
        case Guess() if attack and attack.guess:
            return BOTH
        case Show() | Settle() | SetPosition():
            return BOTH
    return ()


def described(state: Mirror, action: Action) -> Message:
    match action:
        case Show(seal, of) if state.maybe_red and of != "defender":
            return say("mirror_change_lost_red" if seal == "red" else "mirror_change_lost_other")
        case Show(seal):
            return say("mirror_change_seal", seal=seal)
        case Guess(seal):
            return say("mirror_guessed", seal=seal)
        case Settle(captured):
            return say("mirror_change_captured" if captured else "mirror_change_repelled")
    after = state.after(action)
    old, new = state.board.pieces, after.board.pieces
    changed = sorted(square for square in {*old, *new} if old.get(square) != new.get(square))
    moved_away = {square for square, piece in old.items() if square not in new and piece in new.values()}
    changes = [_square(state, square, new.get(square)) for square in changed if square not in moved_away]
    changes.append(say("mirror_turn", player=after.next_side))
    return say("mirror_change_position", changes=[change.as_json() for change in changes])


def checked(state: Mirror, action: Action, withheld: Sequence[Action]) -> Action:
    if isinstance(action, Register):
        if any(isinstance(earlier, Register) for earlier in withheld):
            raise Refusal("seals_of_another_phone")
        _require_as_shown(state, action)
    return _checked_position(state, action) if isinstance(action, SetPosition) else action


def mixed_up(before: Mirror, after: Mirror) -> list[Square]:
    """Where a position has new pieces in place of ones that could not be told apart."""
    gone = {piece.letter for piece in _gone(before, after)}
    return sorted(square for square, piece in _strangers(before, after).items() if piece.letter in gone)


def _require_as_shown(state: Mirror, register: Register) -> None:
    shown, attack = state.shown, state.attack
    if attack and attack.defender and attack.seal:
        shown[attack.defender.id] = attack.seal
    for square, piece in state.board.of(register.player).items():
        if piece.id in shown and register.seals.get(square) != shown[piece.id]:
            raise Refusal("seal_was_shown", square=square, seal=shown[piece.id])


def _checked_position(state: Mirror, position: SetPosition) -> SetPosition:
    """A piece that is put back is the one that was lost, if it can be no other."""
    after = state.after(position)
    same_turn = state.over or after.turn == state.turn
    if after.board.pieces == state.board.pieces and same_turn and state.attack is None:
        raise Refusal("position_unchanged")
    strangers, off_board = _strangers(state, after), state.lost_pieces - set(after.board.pieces.values())
    named = dict(position.pieces or {})
    for square, piece in strangers.items():
        candidates = [one for one in off_board | _gone(state, after) if one.letter == piece.letter]
        if len(candidates) == 1 == sum(other.letter == piece.letter for other in strangers.values()):
            named[square] = candidates[0].id
    return replace(position, pieces=named or None)


def _gone(before: Mirror, after: Mirror) -> set[Piece]:
    return set(before.board.pieces.values()) - set(after.board.pieces.values())


def _strangers(before: Mirror, after: Mirror) -> dict[Square, Piece]:
    known = {*before.board.pieces.values(), *before.lost_pieces}
    return {square: piece for square, piece in after.board.pieces.items() if piece not in known}


def _square(state: Mirror, square: Square, piece: Piece | None) -> Message:
    if piece is None:
        return say("mirror_square_empty", square=square)
    if origin := next((origin for origin, old in state.board.pieces.items() if old == piece), None):
        return say("mirror_square_from", square=square, kind=piece.kind, origin=origin)
    return say("mirror_square_holds", square=square, kind=piece.kind, player=piece.side)
