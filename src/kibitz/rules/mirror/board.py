"""The board and how its pieces move. Squares are named as in chess, with a1 at gold's left hand."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from kibitz.rules.match import Seat
from kibitz.rules.message import Refusal

Square = str
Kind = Literal["lady", "knight", "master"]

GOLD, BLUE = 0, 1
MIN_SIDE, MAX_SIDE = 3, 16
KINDS: dict[str, Kind] = {"l": "lady", "n": "knight", "m": "master"}
_LETTERS = {kind: letter for letter, kind in KINDS.items()}
_STEPS = tuple((dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy)
_LEAPS = tuple((dx, dy) for dx in (-2, -1, 1, 2) for dy in (-2, -1, 1, 2) if abs(dx) != abs(dy))


@dataclass(frozen=True)
class Piece:
    id: str  # the square it started on, so that seals and notes can follow it
    side: Seat
    kind: Kind

    @property
    def letter(self) -> str:
        return _LETTERS[self.kind].upper() if self.side == GOLD else _LETTERS[self.kind]


def square_at(file: int, rank: int) -> Square:
    return f"{chr(ord('a') + file)}{rank + 1}"


@dataclass(frozen=True)
class Board:
    files: int
    ranks: int
    pieces: Mapping[Square, Piece]

    @classmethod
    def from_rows(cls, rows: Sequence[str]) -> Board:
        """The last rank first; L, N and M are gold's lady, knight and master, lower case is blue, a dot is empty."""
        ranks, files = len(rows), len(rows[0]) if rows else 0
        if not (MIN_SIDE <= ranks <= MAX_SIDE and MIN_SIDE <= files <= MAX_SIDE):
            raise Refusal("board_size", least=MIN_SIDE, most=MAX_SIDE)
        if bad := next((n for n, row in enumerate(rows, 1) if not re.fullmatch(f"[lnmLNM.]{{{files}}}", row)), 0):
            raise Refusal("board_row", row=bad, files=files)
        letters = {square_at(f, ranks - 1 - r): letter for r, row in enumerate(rows) for f, letter in enumerate(row)}
        pieces = {
            square: Piece(square, GOLD if letter.isupper() else BLUE, KINDS[letter.lower()])
            for square, letter in letters.items()
            if letter != "."
        }
        if {piece.side for piece in pieces.values()} != {GOLD, BLUE}:
            raise Refusal("board_needs_both_sides")
        return cls(files, ranks, pieces)

    @property
    def squares(self) -> list[list[Square]]:
        """The last rank first."""
        return [[square_at(file, rank) for file in range(self.files)] for rank in reversed(range(self.ranks))]

    @property
    def rows(self) -> list[str]:
        return ["".join(self.pieces[s].letter if s in self.pieces else "." for s in row) for row in self.squares]

    def of(self, side: Seat) -> dict[Square, Piece]:
        return {square: piece for square, piece in self.pieces.items() if piece.side == side}

    def moves(self, side: Seat) -> Iterator[tuple[Square, Square]]:
        return ((origin, target) for origin in self.of(side) for target in self.targets(origin))

    def targets(self, origin: Square) -> list[Square]:
        piece = self.pieces[origin]
        if piece.kind == "lady":
            reached = self._jumps(origin)
        else:
            steps = _STEPS if piece.kind == "master" else _LEAPS
            reached = {square for step in steps if (square := self._beside(origin, *step))}
        return sorted(s for s in reached if s not in self.pieces or self.pieces[s].side != piece.side)

    def require_legal(self, side: Seat, origin: Square, target: Square) -> None:
        for square in (origin, target):
            if not any(square in row for row in self.squares):
                raise Refusal("no_such_square", square=square[:8])
        piece = self.pieces.get(origin)
        if piece is None:
            raise Refusal("no_piece_there", square=origin)
        if piece.side != side:
            raise Refusal("not_your_turn", player=side)
        if origin == target:
            raise Refusal("no_move")
        if target in self.of(side):
            raise Refusal("own_piece_there", square=target)
        if target not in self.targets(origin):
            raise {
                "master": Refusal("master_steps"),
                "knight": Refusal("knight_leaps"),
                "lady": Refusal("lady_jumps"),
            }[piece.kind]

    def require_same_size(self, other: Board) -> None:
        if (other.files, other.ranks) != (self.files, self.ranks):
            raise Refusal("other_board_size", files=self.files, ranks=self.ranks)

    def moved(self, origin: Square, target: Square) -> Board:
        return replace(self, pieces={**self.without(origin).pieces, target: self.pieces[origin]})

    def without(self, square: Square) -> Board:
        return replace(self, pieces={s: piece for s, piece in self.pieces.items() if s != square})

    def _beside(self, square: Square, dx: int, dy: int) -> Square | None:
        file, rank = ord(square[0]) - ord("a") + dx, int(square[1:]) - 1 + dy
        return square_at(file, rank) if 0 <= file < self.files and 0 <= rank < self.ranks else None

    def _jumps(self, origin: Square) -> set[Square]:
        others = self.pieces.keys() - {origin}  # she is in the hand, so she cannot jump herself
        reached, frontier = {origin}, [origin]
        while frontier:
            square = frontier.pop()
            for dx, dy in _STEPS:
                if self._beside(square, dx, dy) not in others:
                    continue
                landing = self._beside(square, 2 * dx, 2 * dy)
                if landing and landing not in reached:
                    reached.add(landing)
                    if landing not in others:
                        frontier.append(landing)
        return reached - {origin}
