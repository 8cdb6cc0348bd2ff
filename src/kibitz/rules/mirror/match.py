"""A match of Mirror, Mirror: turns, attacks and seals."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from kibitz.rules.match import Action, Seat, State
from kibitz.rules.message import Json, Refusal
from kibitz.rules.mirror.actions import Foul, Guess, Move, Note, Register, Seal, SetPosition, Settle, Show
from kibitz.rules.mirror.board import BLUE, GOLD, Board, Piece, Square

MOST_OF_A_COLOUR = 4
MAX_NOTE_LENGTH = 60


@dataclass(frozen=True)
class Played:
    origin: Square
    target: Square
    before: Board
    guess: Seal | None = None
    seal: Seal | None = None  # the defender's, once it has been shown
    captured: bool | None = None  # None for a plain move, and until an attack is decided
    lost_red: bool | None = None  # None while nobody has said
    shown_before: Mapping[str, Seal] = field(default_factory=dict, compare=False)

    @property
    def piece(self) -> Piece:
        return self.before.pieces[self.origin]

    @property
    def defender(self) -> Piece | None:
        return self.before.pieces.get(self.target)

    @property
    def lost(self) -> Piece | None:
        return None if self.captured is None else self.defender if self.captured else self.piece

    @property
    def after(self) -> Board:
        return self.repelled if self.captured is False else self.before.moved(self.origin, self.target)

    @property
    def repelled(self) -> Board:
        """The board if the attacker leaves play."""
        return self.before.without(self.origin)

    @property
    def outcome(self) -> Json:
        return {"from": self.origin, "to": self.target} | ({} if self.captured is None else {"captured": self.captured})

    @property
    def line(self) -> Json:
        mover = {"player": self.piece.side, "kind": self.piece.kind}
        return self.outcome | mover | {"board": self.after.rows, "guess": self.guess, "seal": self.seal}


@dataclass(frozen=True, kw_only=True)
class Mirror(State):
    seats: int = 2
    board: Board
    next_side: Seat = GOLD  # before any pass
    moves: tuple[Played, ...] = ()
    lines: tuple[Json, ...] = ()  # the moves as the sheet lists them; kept, so that no move goes through them all
    attack: Played | None = None  # made, but not yet decided
    early_guess: Seal | None = None
    registered: Mapping[str, Seal] = field(default_factory=dict)  # by piece; secret
    notes: Mapping[str, Note] = field(default_factory=dict)  # by piece; secret
    set_at: int | None = None  # how many moves had been made when the position was last set by hand
    settings: int = 0  # how often it was
    fouls: int = 0

    @cached_property
    def turn(self) -> Seat | None:
        """A side with no legal move passes; None when neither has one."""
        return next((side for side in (self.next_side, 1 - self.next_side) if any(self.board.moves(side))), None)

    @property
    def last(self) -> Played | None:
        """The move that led to this position."""
        return self.moves[-1] if self.moves and self.set_at != len(self.moves) else None

    @property
    def shown(self) -> dict[str, Seal]:
        """The seals that attacks have shown to both players, by piece."""
        if not self.moves:
            return {}
        move = self.moves[-1]
        return {**move.shown_before, **({move.defender.id: move.seal} if move.defender and move.seal else {})}

    @property
    def maybe_red(self) -> Piece | None:
        """The piece just lost, while its owner has not said whether it was red. Playing on means no."""
        return self.last.lost if self.last and self.last.lost_red is None and not self.attack else None

    @property
    def drawn_unless_red(self) -> bool:
        """The loss of a piece has left neither side a move, and its seal can still decide the game."""
        given_up = self.abandoned or bool(self.resigned)
        return self.maybe_red is not None and self.turn is None and self.loser is None and not given_up

    @property
    def awaits_word(self) -> bool:
        """A player has yet to name a guess or a seal."""
        return self.attack is not None or self.maybe_red is not None

    @property
    def lost_pieces(self) -> set[Piece]:
        return {move.lost for move in self.moves if move.lost} - set(self.board.pieces.values())

    def seal_of(self, piece: Piece) -> Seal | None:
        return self.shown.get(piece.id) or self.registered.get(piece.id)

    def has_registered(self, side: Seat) -> bool:
        return any(piece.id in self.registered for piece in self.board.of(side).values())

    def prepares(self, action: Action) -> bool:
        return isinstance(action, Guess) and self.attack is None

    @property
    def loser(self) -> Seat | None:
        if (last := self.last) and last.lost and (last.lost_red or len(self.board.of(last.lost.side)) <= 1):
            return last.lost.side
        return None

    @property
    def _decided(self) -> bool:
        return self.loser is not None or self.turn is None

    @property
    def _leaders(self) -> tuple[Seat, ...]:
        return () if self.loser is None else (1 - self.loser,)

    def _after(self, action: Action) -> Self:
        match action:
            case Move(origin, target):
                return self._moved(origin, target)
            case Guess(seal):
                return (
                    self._attacking(replace(self.attack, guess=seal))
                    if self.attack
                    else replace(self, early_guess=seal)
                )
            case Show():
                return self._shown(action)
            case Settle(captured):
                if self.attack is None:
                    raise Refusal("no_attack")
                return self._done(replace(self.attack, captured=captured))
            case Register():
                return self._registered(action)
            case Note(player, piece, _, text, name):
                if piece not in {one.id for one in self.board.of(1 - player).values()}:
                    raise Refusal("note_on_opponent")
                if max(len(text), len(name or "")) > MAX_NOTE_LENGTH:
                    raise Refusal("note_too_long", most=MAX_NOTE_LENGTH)
                return replace(self, notes={**self.notes, piece: action})
            case SetPosition(rows, player, named):
                board = self._recognised(Board.from_rows(rows), named or {})
                cleared = replace(self, attack=None, early_guess=None, set_at=len(self.moves))
                return replace(cleared, board=board, next_side=player, settings=self.settings + 1)
            case Foul():
                return replace(self, fouls=self.fouls + 1)
        raise Refusal("not_in_this_game", do=action.do)

    def _moved(self, origin: Square, target: Square) -> Self:
        if self.attack:
            raise Refusal("attack_undecided")
        assert self.turn is not None
        self.board.require_legal(self.turn, origin, target)
        move = Played(origin, target, self.board)
        return self._attacking(replace(move, guess=self.early_guess)) if move.defender else self._done(move)

    def _attacking(self, attack: Played) -> Self:
        assert attack.defender is not None
        seal = attack.seal or self.seal_of(attack.defender)
        if attack.guess and seal:
            return self._done(replace(attack, seal=seal, captured=attack.guess == seal))
        return replace(self, attack=attack, early_guess=None)

    def _done(self, move: Played) -> Self:
        if move.lost and (seal := (move.seal if move.captured else None) or self.seal_of(move.lost)):
            move = replace(move, lost_red=seal == "red")
        played = self._with_move(move)
        return replace(played, board=move.after, next_side=1 - move.piece.side, attack=None, early_guess=None)

    def _with_move(self, move: Played) -> Self:
        moves = (*self.moves, replace(move, shown_before=self.shown))
        return replace(self, moves=moves, lines=(*self.lines, move.line))

    def _without_last_move(self) -> Self:
        return replace(self, moves=self.moves[:-1], lines=self.lines[:-1])

    def _shown(self, show: Show) -> Self:
        last = self.last
        if self.abandoned or self.resigned or (self.over and show.of is None and not self.drawn_unless_red):
            raise Refusal("match_over")
        if last and self.maybe_red and show.of != "defender":
            return self._without_last_move()._with_move(replace(last, lost_red=show.seal == "red"))
        if show.of == "lost" or show.seal is None:
            raise Refusal("no_seal_lacking")
        if self.attack:
            return self._attacking(replace(self.attack, seal=show.seal))
        if last is None or last.guess is None:
            raise Refusal("no_attack")
        # What is shown counts, even where a registered seal has already decided the attack.
        before = replace(self._without_last_move(), board=last.before)
        return before._attacking(Played(last.origin, last.target, last.before, last.guess, show.seal))

    def _registered(self, register: Register) -> Self:
        own = self.board.of(register.player)
        if self.has_registered(register.player) and (self.attack or any(move.defender for move in self.moves)):
            raise Refusal("seals_are_fixed")
        if register.seals.keys() != own.keys():
            raise Refusal("seal_for_each_piece")
        counts = Counter(register.seals.values())
        if counts["red"] != 1 or max(counts.values()) > MOST_OF_A_COLOUR:
            raise Refusal("seal_counts", most=MOST_OF_A_COLOUR)
        return replace(self, registered={**self.registered, **{own[s].id: seal for s, seal in register.seals.items()}})

    def _recognised(self, new: Board, named: Mapping[Square, str]) -> Board:
        """A piece keeps its seal and notes if it is named, stayed put, or is the only one of its kind to have moved."""
        self.board.require_same_size(new)
        if min(len(new.of(GOLD)), len(new.of(BLUE))) < 2:
            raise Refusal("two_pieces_each")
        pieces = self._named_pieces(new, named)
        for square, old in self.board.pieces.items():
            if square in new.pieces and new.pieces[square].letter == old.letter and old not in pieces.values():
                pieces.setdefault(square, old)
        displaced = [old for old in self.board.pieces.values() if old not in pieces.values()]
        arrived = {square: piece for square, piece in new.pieces.items() if square not in pieces}
        for square, piece in arrived.items():
            sources = [old for old in displaced if old.letter == piece.letter]
            alone = len(sources) == 1 == sum(other.letter == piece.letter for other in arrived.values())
            pieces[square] = sources[0] if alone else replace(piece, id=f"{square}-{self.settings + 1}")
        return replace(new, pieces=pieces)

    def _named_pieces(self, new: Board, named: Mapping[Square, str]) -> dict[Square, Piece]:
        free = {piece.id: piece for piece in (*self.board.pieces.values(), *self.lost_pieces)}
        pieces = {}
        for square, name in named.items():
            piece = free.pop(name, None)
            if piece is None or square not in new.pieces or new.pieces[square].letter != piece.letter:
                raise Refusal("no_such_piece", square=square[:8])
            pieces[square] = piece
        return pieces
