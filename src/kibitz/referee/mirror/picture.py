"""What the camera says of the board, held against the positions that the rules allow."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from kibitz.rules.match import Action
from kibitz.rules.message import Message, Refusal, say
from kibitz.rules.mirror.actions import Move, Settle
from kibitz.rules.mirror.board import Board, Square
from kibitz.rules.mirror.match import Mirror

SIDES = "gb"  # how a reading spells the sides
EMPTY = "."


def standing(state: Mirror) -> Board:
    """What should stand on the table. During an attack that is the attacker on the target."""
    return state.attack.after if state.attack else state.board


def content(board: Board, square: Square) -> str:
    return SIDES[board.pieces[square].side] if square in board.pieces else EMPTY


@dataclass(frozen=True)
class Picture:
    squares: Mapping[Square, str]  # what each could hold, the likeliest first

    @classmethod
    def of(cls, rows: tuple[tuple[str, ...], ...], board: Board, turned: bool = False) -> Picture:
        seen = [square for row in rows for square in row]
        names = [square for row in board.squares for square in row]
        return cls(dict(zip(names, reversed(seen) if turned else seen, strict=True)))

    @property
    def certain(self) -> bool:
        return all(len(could_be) == 1 for could_be in self.squares.values())

    def against(self, board: Board) -> list[Square]:
        """The squares on which the board cannot be what is seen."""
        return [square for square, could_be in self.squares.items() if content(board, square) not in could_be]

    def shows(self, board: Board) -> bool:
        return all(content(board, square) in could_be for square, could_be in self.squares.items())

    def confirms(self, before: Board, after: Board) -> bool:
        """Every square that changes is seen for certain."""
        changed = (s for s in self.squares if content(before, s) != content(after, s))
        return all(len(self.squares[square]) == 1 for square in changed)

    def lacks_only(self, board: Board) -> list[Square]:
        """The squares from which pieces have been lifted, if nothing else differs."""
        differing = self.against(board)
        return differing if all(EMPTY in self.squares[square] for square in differing) else []


@dataclass(frozen=True)
class Line:
    """Some actions, and where they lead."""

    actions: tuple[Action, ...]
    state: Mirror

    @property
    def moves(self) -> list[Move]:
        return [action for action in self.actions if isinstance(action, Move)]


def explanations(state: Mirror, picture: Picture) -> list[Line]:
    """The single moves that lead to the picture, or else the pairs of moves.

    An attacker that has left looks like a piece in the hand, so it counts only once play has gone on.
    """
    singles = list(_onward(Line((), _blind(state))))
    if found := [line for line in singles if picture.shows(standing(line.state))]:
        return found
    # A move changes two squares, and an attack lost before it one more.
    near = (line for line in singles if len(picture.against(standing(line.state))) <= 3)
    return [line for first in near for line in _onward(first) if picture.shows(standing(line.state))]


def lost_attacks(state: Mirror, picture: Picture) -> list[Line]:
    """The attacks that would explain the picture if the players had settled them against the attacker."""
    lost = (line for line in _onward(Line((), _blind(state))) if line.state.attack)
    settled = (Line((*line.actions, Settle(False)), line.state.after(Settle(False))) for line in lost)
    return [line for line in settled if picture.shows(line.state.board)]


def _blind(state: Mirror) -> Mirror:
    """What stands on the table does not depend on seals, and what the referee makes of it must not either."""
    return replace(state, early_guess=None, registered={})


def _onward(line: Line) -> Iterator[Line]:
    settlements: list[tuple[Action, ...]] = [(Settle(True),), (Settle(False),)] if line.state.attack else [()]
    for settle in settlements:
        state = line.state.after(settle[0]) if settle else line.state
        if not state.over and state.turn is not None:
            for origin, target in state.board.moves(state.turn):
                yield Line((*line.actions, *settle, move := Move(origin, target)), state.after(move))


def why_illegal(state: Mirror, picture: Picture) -> Message:
    board = standing(state)
    differing = picture.against(board)
    left = [square for square in differing if picture.squares[square] == EMPTY]
    arrived = [square for square in differing if square not in left]
    if state.attack:
        return say("attack_undecided")
    if len(left) == len(arrived) == 1 and content(board, left[0]) in picture.squares[arrived[0]]:
        try:
            state.after(Move(left[0], arrived[0]))
        except Refusal as refusal:
            return refusal.message
    if not left:
        return say("mirror_extra_piece", squares=arrived)
    return say("mirror_several_moved", squares=differing)
