"""How the board can have come to look as it does: by legal moves, by a piece in the hand, or by a foul."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from kibitz.referee.games.mirror.picture import EMPTY, SIDES, Picture, content, standing
from kibitz.rules.match import Action
from kibitz.rules.message import Message, Refusal, say
from kibitz.rules.mirror.actions import Move, Settle
from kibitz.rules.mirror.board import Square
from kibitz.rules.mirror.match import Mirror

MOST_IN_HAND = 2  # an attacker and its defender


@dataclass(frozen=True)
class Line:
    """Some actions, and where they lead."""

    actions: tuple[Action, ...]
    state: Mirror

    @property
    def moves(self) -> list[Move]:
        return [action for action in self.actions if isinstance(action, Move)]

    @property
    def spelt(self) -> list[str]:
        return [f"{move.origin}–{move.target}" for move in self.moves]

    def confirmed_by(self, picture: Picture) -> bool:
        """Only the last move has to be seen for certain: that play went on vouches for the one before.

        A move onto the square of an attacker that was lost unseen could as well be an attack out of turn.
        """
        last = self.state.attack or self.state.moves[-1]
        if Settle(False) in self.actions[1:] and self.moves[0].origin == last.target:
            return False
        return picture.confirms_move(last.before, last.origin, last.target)


def legal_lines(state: Mirror, picture: Picture) -> list[Line]:
    """The single moves that lead to the picture, or else the pairs of moves.

    An attacker that has left looks like a piece in the hand, so it counts only once play has gone on.
    """
    singles = list(_onward(_blind(state), picture))
    if found := [line for line in singles if picture.shows(standing(line.state))]:
        return found
    return [line for first in singles for line in _onward(first, picture) if picture.shows(standing(line.state))]


def lost_attacks(state: Mirror, picture: Picture) -> list[Line]:
    """The attacks that would explain the picture if the players had settled them against the attacker."""
    attacks = (line for line in _onward(_blind(state), picture) if line.state.attack)
    settled = (Line((*line.actions, Settle(False)), line.state.after(Settle(False))) for line in attacks)
    return [line for line in settled if picture.shows(line.state.board)]


def _blind(state: Mirror) -> Line:
    """What stands on the table does not depend on seals, and what the referee makes of it must not either."""
    return Line((), replace(state, early_guess=None, registered={}))


def _onward(line: Line, picture: Picture) -> Iterator[Line]:
    """One move more, by any piece that the picture does not show in its place."""
    settlements: list[tuple[Action, ...]] = [(Settle(True),), (Settle(False),)] if line.state.attack else [()]
    for settle in settlements:
        state = line.state.after(settle[0]) if settle else line.state
        if state.over or state.turn is None:
            continue
        for origin in state.board.of(state.turn):
            if picture.squares[origin] != SIDES[state.turn]:
                for target in state.board.targets(origin):
                    yield Line((*line.actions, *settle, move := Move(origin, target)), state.after(move))


def lifted(state: Mirror, picture: Picture) -> list[Square]:
    """The pieces that are in somebody's hand, if that is all, or all but for one legal move."""
    boards = [state.attack.after, state.attack.repelled] if state.attack else [state.board]
    for board in boards:
        # Where the attack may have ended the game, the players may be packing up.
        if (missing := picture.lacks_only(board)) and (len(missing) <= MOST_IN_HAND or state.awaits_word):
            return missing
    onward = (standing(line.state) for line in _onward(_blind(state), picture) if line.confirmed_by(picture))
    return next((missing for board in onward if len(missing := picture.lacks_only(board)) == 1), [])


def longer_chain(state: Mirror, picture: Picture) -> Move | None:
    """The whole move of a lady who has gone on after touching down."""
    last = state.last
    if state.attack or last is None or last.defender or last.piece.kind != "lady":
        return None
    onward = set(state.board.targets(last.target)) & set(last.before.targets(last.origin))
    ends = [end for end in onward if picture.shows(state.board.moved(last.target, end))]
    if len(ends) == 1 and picture.confirms_move(state.board, last.target, ends[0]):
        return Move(last.origin, ends[0])
    return None


def taken_back(state: Mirror, picture: Picture) -> bool:
    """The last move is unmade, perhaps with another in its place."""
    last = state.attack or state.last
    if last is None:
        return False
    others = (last.before.moved(*move) for move in last.before.moves(last.piece.side))
    return picture.shows(last.before) or any(map(picture.shows, others))


def why_illegal(state: Mirror, picture: Picture) -> Message:
    if taken_back(state, picture):
        return say("mirror_taken_back")
    if state.attack:
        outcomes = [_blind(state).state.after(Settle(captured)) for captured in (True, False)]
        nearest = min(outcomes, key=lambda outcome: len(picture.against(outcome.board)))
        return _barred_move(nearest, picture) or say("attack_undecided")
    if why := _barred_move(state, picture):
        return why
    differing = picture.against(state.board)
    if all(EMPTY not in picture.squares[square] for square in differing):
        return say("mirror_extra_piece", squares=differing)
    return say("mirror_several_moved", squares=differing)


def _barred_move(state: Mirror, picture: Picture) -> Message | None:
    """Why the rules refuse it, if one piece has moved."""
    board = state.board
    differing = picture.against(board)
    left = [square for square in differing if EMPTY in picture.squares[square]]
    arrived = [square for square in differing if square not in left]
    if state.turn is None or not len(left) == len(arrived) == 1:
        return None
    if content(board, left[0]) in picture.squares[arrived[0]]:
        try:
            board.require_legal(state.turn, left[0], arrived[0])
        except Refusal as refusal:
            return refusal.message
    return None
