"""How the real board stands to the match. The watch is always in one of these phases."""

from __future__ import annotations

from dataclasses import dataclass

from kibitz.rules.mirror.board import Board, Square


@dataclass(frozen=True)
class CatchingUp:
    """The watch is new, or the match was changed by hand. The board may show that, or a move on from it."""

    outdated: tuple[Board, ...] = ()  # how the board looked before those changes, which is no move


@dataclass(frozen=True)
class BeingSet(CatchingUp):
    """A position was entered. Nothing counts as a move until the board shows it."""


@dataclass(frozen=True)
class InStep:
    """The board has been seen to agree with the match, so a change is a move, a lifted piece or a foul."""

    shown: Board


@dataclass(frozen=True)
class Illegal(InStep):
    """An illegal position has been announced, and is not announced again until it has been mended."""

    squares: tuple[Square, ...]  # those that made it illegal


Phase = CatchingUp | InStep
