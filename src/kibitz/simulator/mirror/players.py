"""People who play Mirror, Mirror: they move, attack, guess, show their seals and clear away the loser."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from kibitz.referee.panel.gestures import HOLD
from kibitz.rules.match import Seat
from kibitz.rules.message import Message, say
from kibitz.rules.mirror.actions import SEALS
from kibitz.rules.mirror.board import BLUE, GOLD, Board, Piece, Square
from kibitz.simulator.mirror.design import DEAL, Design
from kibitz.simulator.mirror.stage import board_pose, spot, stage
from kibitz.simulator.players import Gesture, Plan, Players, Script
from kibitz.simulator.things import Thing
from kibitz.vision.photo import Point

BOLDNESS = 3.0  # squares: how much more a player likes an attack than a step towards one
WHIM = 1.0  # squares: the spread of a player's liking for a move


class MirrorPlayers(Players[Design]):
    """The table is kept as the sheet keeps it: the board before an attack, and that attack."""

    def _sit_down(self) -> None:
        self._start = self._board = Board.from_rows(self.record.setup.options["start"])
        self._dealt: dict[str, str] = {}  # by piece
        for side in (GOLD, BLUE):
            own = [piece.id for piece in self._start.of(side).values()]
            self._dealt |= zip(self.rng.sample(own, len(own)), DEAL, strict=False)
        self._lifted: Square | None = None
        self._astray = False  # a piece stands where it may not go
        self._straightened = 0  # times
        self._copy_sheet()

    def _on_table(self) -> list[Thing]:
        board, defender = self._board, None
        if self._attack:
            board, defender = board.moved(*self._attack), board.pieces[self._attack[1]]
        seals = {self._cell(square): self._seal(piece) for square, piece in board.pieces.items()}
        at_spot = (defender.letter, self._seal(defender)) if defender and self._showing else None
        lost = "".join(piece.letter for piece in self._lost())
        return stage(self.design, board.rows, seals=seals, at_spot=at_spot, lost=lost, seed=self._straightened)

    def gestures(self, seat: Seat) -> dict[str, Gesture]:
        sheet, question = self.sheet, self.snapshot.question
        if self.awaiting_referee:  # the sheet lags behind the board, and that is nothing to tidy
            return {}
        if (self._board.rows, self._attack) != (sheet["board"], self._attack_on_sheet()):
            tidy = {"tidy": Gesture(say("demo_tidy"), partial(self._tidy, seat))}
            return tidy if self._astray == (seat == sheet["turn"]) else {}
        if question and question.only is not None and self._has_lost_red(question.only):
            admit = Gesture(say("demo_admit_red"), partial(self._admit, seat))
            return {"admit": admit} if seat == question.only else {}
        if self._attack:
            return self._in_attack(seat, self._board.pieces[self._attack[1]])
        if seat != sheet["turn"]:
            return {}
        return self._with_piece(seat, self._lifted) if self._lifted else self._choice_of_pieces(seat)

    def _in_attack(self, seat: Seat, defender: Piece) -> dict[str, Gesture]:
        guessed = self.sheet["attack"]["guess"] is not None
        if seat == defender.side:
            return {"show": Gesture(say("demo_show_seal"), partial(self._show, seat))} if guessed else {}
        guesses: dict[str, Gesture] = {
            seal: Gesture(say("demo_guess", seal=seal), partial(self._guess, seal, defender)) for seal in SEALS
        }
        return {} if guessed else guesses

    def _choice_of_pieces(self, seat: Seat) -> dict[str, Gesture]:
        return {
            f"take-{square}": Gesture(say("demo_take", kind=piece.kind, square=square), partial(self._take, square))
            for square, piece in sorted(self._board.of(seat).items())
            if self._board.targets(square)
        }

    def _with_piece(self, seat: Seat, origin: Square) -> dict[str, Gesture]:
        board, gestures = self._board, {}
        targets = board.targets(origin)
        for target in targets:
            label = say("demo_attack", square=target) if target in board.pieces else say("demo_move", square=target)
            gestures[f"to-{target}"] = Gesture(label, partial(self._move, seat, origin, target))
        barred = [square for row in board.squares for square in row if square not in (*targets, *board.pieces)]
        if barred:
            far = max(barred, key=lambda square: math.dist(self._cell(square), self._cell(origin)))
            gestures["foul"] = Gesture(say("demo_foul", square=far), partial(self._foul, seat, origin, far))
        return gestures | {"other": Gesture(say("demo_other_piece"), partial(self._take, None))}

    def plan(self, seat: Seat, gestures: Sequence[str]) -> Plan:
        if self._attack and "red" in gestures:
            return Plan(self.sheet["pieces"][self._attack[1]]["seal"] or self.rng.choice(DEAL), 1.5)
        if "other" in gestures and self._lifted:
            return Plan(f"to-{self._favourite(seat, [self._lifted])[1]}", 0.2)
        if gestures[0].startswith("take-"):
            return Plan(f"take-{self._favourite(seat, list(self._board.of(seat)))[0]}", self.rng.uniform(1, 2))
        return Plan(gestures[0], 2.0)

    def straighten(self) -> Script:
        if self._showing and self._attack and self._attack_on_sheet():  # a seal that is not seen is entered by hand
            yield from self._press(self._seal(self._board.pieces[self._attack[1]]))
        else:
            yield from self._hand_to(GOLD, (0, 0))
            self._straightened += 1

    def _is_true(self, question: Message) -> bool | None:
        if question.code == "mirror_allow":  # they never take a move back
            return False
        if "moves" not in question.values:
            return None
        return list(question.values["moves"]) == [f"{deed['from']}–{deed['to']}" for deed in self.deeds[-1:]]

    def _favourite(self, seat: Seat, origins: Sequence[Square]) -> tuple[Square, Square]:
        enemies = self._board.of(1 - seat)

        def distance(square: Square) -> float:
            return min(math.dist(self._cell(square), self._cell(enemy)) for enemy in enemies)

        def liking(move: tuple[Square, Square]) -> float:
            return BOLDNESS * (move[1] in enemies) - distance(move[1]) + self.rng.gauss(0, WHIM)

        return max(((origin, target) for origin in origins for target in self._board.targets(origin)), key=liking)

    def _cell(self, square: Square) -> tuple[int, int]:
        return next((r, row.index(square)) for r, row in enumerate(self._start.squares) if square in row)

    def _seal(self, piece: Piece) -> str:
        """A visitor who registers seals has dealt them anew."""
        registered = (self.snapshot.private.get(piece.side) or {}).get("seals", {})
        return str(registered.get(piece.id) or self._dealt.get(piece.id, "yellow"))

    def _lost(self) -> list[Piece]:
        standing = {piece.id for piece in self._board.pieces.values()}
        return [piece for piece in self._start.pieces.values() if piece.id not in standing]

    def _has_lost_red(self, seat: Seat) -> bool:
        return any(piece.side == seat and self._seal(piece) == "red" for piece in self._lost())

    def _attack_on_sheet(self) -> tuple[Square, Square] | None:
        attack = self.sheet["attack"]
        return (attack["from"], attack["to"]) if attack else None

    def _copy_sheet(self) -> None:
        pieces = {s: Piece(one["id"], one["side"], one["kind"]) for s, one in self.sheet["pieces"].items()}
        self._board, self._attack = replace(self._start, pieces=pieces), self._attack_on_sheet()
        self._showing, self._astray, self._lifted = False, False, None

    def _hand_to(self, seat: Seat, to: Point) -> Script:
        return self._reach(seat, to, bearing=self.design.turn + 180 * seat + 75, height=self.design.slab[2] + 15)

    def _place_of(self, square: Square) -> Point:
        return board_pose(self.design).then(self.design.centre(*self._cell(square))).at

    def _take(self, square: Square | None) -> Script:
        self._lifted = square
        yield 0

    def _move(self, seat: Seat, origin: Square, target: Square) -> Script:
        before, self._lifted = self.sheet, None
        yield from self._hand_to(seat, self._place_of(target))
        if target in self._board.pieces:
            self._attack = origin, target
        else:
            self._board = self._board.moved(origin, target)
        self.deeds.append({"from": origin, "to": target})
        yield from self._until_noticed(before)

    def _foul(self, seat: Seat, origin: Square, target: Square) -> Script:
        before, self._lifted = self.sheet, None
        yield from self._hand_to(seat, self._place_of(target))
        self._board, self._astray = self._board.moved(origin, target), True
        yield from self._until_noticed(before)

    def _guess(self, seal: str, defender: Piece) -> Script:
        before = self.sheet
        if self.deeds:
            self.deeds[-1]["captured"] = seal == self._seal(defender)
        yield from self._press(seal)
        yield from self._until_noticed(before)

    def _show(self, seat: Seat) -> Script:
        before = self.sheet
        yield from self._hand_to(seat, board_pose(self.design).then(spot(self.design)).at)
        self._showing = True
        yield from self._until_noticed(before)

    def _tidy(self, seat: Seat) -> Script:
        yield from self._hand_to(seat, (0, 0))
        self._copy_sheet()

    def _admit(self, seat: Seat) -> Script:
        before = self.sheet
        yield from self._press_own(seat, HOLD + 0.3)
        yield from self._until_noticed(before)
