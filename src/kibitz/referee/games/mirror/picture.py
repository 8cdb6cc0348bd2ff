"""What the camera says of the board, held against a position."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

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
    def of(cls, rows: tuple[tuple[str, ...], ...], board: Board) -> Picture | None:
        """None if no square can be made out."""
        seen = [square for row in rows for square in row]
        if all(len(could_be) > len(SIDES) for could_be in seen):
            return None
        return cls(dict(zip((square for row in board.squares for square in row), seen, strict=True)))

    @property
    def certain(self) -> bool:
        return all(len(could_be) == 1 for could_be in self.squares.values())

    def turned(self) -> Picture:
        """As seen from the other end."""
        return Picture(dict(zip(self.squares, reversed(list(self.squares.values())), strict=True)))

    def against(self, board: Board) -> list[Square]:
        """The squares on which the board cannot be what is seen."""
        return [square for square, could_be in self.squares.items() if content(board, square) not in could_be]

    def shows(self, board: Board) -> bool:
        return all(content(board, square) in could_be for square, could_be in self.squares.items())

    def confirms(self, before: Board, after: Board) -> bool:
        """No square that changes can be as it was."""
        changed = (s for s in self.squares if content(before, s) != content(after, s))
        return all(content(before, square) not in self.squares[square] for square in changed)

    def confirms_move(self, before: Board, origin: Square, target: Square) -> bool:
        """The piece has certainly arrived, and it has certainly left or else no other of its side can have."""
        side = content(before, origin)
        leavers = [square for square in before.of(before.pieces[origin].side) if self.squares[square] != side]
        left = side not in self.squares[origin] or leavers == [origin]
        return left and content(before, target) not in self.squares[target]

    def lacks_only(self, board: Board) -> list[Square]:
        """The squares from which pieces have been lifted, if nothing else differs."""
        differing = self.against(board)
        return differing if all(EMPTY in self.squares[square] for square in differing) else []
