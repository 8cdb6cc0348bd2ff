"""Mirror, Mirror's sheet, announcements and buttons. Only `private` may read a seal that has not been shown."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict
from typing import TypedDict, cast

from kibitz.inputs import Model, validated
from kibitz.referee.effects import News, proposing
from kibitz.referee.games.game import Game
from kibitz.referee.games.mirror import by_hand
from kibitz.referee.games.mirror.facts import MirrorFacts
from kibitz.referee.games.mirror.figures import RIGHT_GUESSES
from kibitz.referee.games.mirror.watch import MirrorWatch
from kibitz.referee.matches.so_far import MatchSoFar
from kibitz.referee.texts.prompt import Choice, Prompt, lit
from kibitz.rules.match import Action, Seat
from kibitz.rules.message import Json, Message, say
from kibitz.rules.mirror.actions import SEALS, Foul, Guess, Move, Note, Register, Seal, SetPosition, Settle, Show
from kibitz.rules.mirror.board import BLUE, GOLD, Board, Square
from kibitz.rules.mirror.match import Mirror, Played

# For play with no edition. The start squares are printed on the owner's board, which may differ.
USUAL_START = ("lnmmnl", "..lnl.", "......", "......", "......", "......", ".LNL..", "LNMMNL")


class MirrorOptions(Model):
    start: tuple[str, ...] | None = None


class MirrorSheet(TypedDict):
    board: Sequence[str]
    pieces: dict[Square, Json]
    turn: Seat | None
    legal: Mapping[Square, Collection[Square]]
    attack: Json | None
    early_guess: Seal | None
    moves: list[Json]
    registered: list[bool]  # by seat
    illegal_positions: int


class MirrorGame(Game[Mirror, MirrorOptions, MirrorFacts]):
    name = "mirror"
    figures = (RIGHT_GUESSES,)
    menu_button = "red"
    seats = range(2, 3)
    actions = (Move, Guess, Show, Settle, Register, Note, SetPosition, Foul)
    secret = True
    required = ("start",)

    def facts_from(self, stored: Json) -> MirrorFacts:
        return validated(MirrorFacts, stored)

    def options(self, given: Json, facts: MirrorFacts | None) -> MirrorOptions:
        usual = facts.start if facts else USUAL_START
        start = validated(MirrorOptions, given).start
        board = Board.from_rows(usual if start is None else start)
        if facts:
            Board.from_rows(usual).require_same_size(board)
        return MirrorOptions(start=tuple(board.rows))

    def goal(self, options: MirrorOptions) -> Message:
        return say("goal_red_letter")

    def begin(self, seats: int, options: MirrorOptions) -> Mirror:
        return Mirror(board=Board.from_rows(options.start or USUAL_START))

    def about(self, state: Mirror) -> dict[str, int]:
        return {"move": len(state.moves) + (state.attack is not None)}

    def sheet(self, state: Mirror) -> MirrorSheet:
        board, attack, shown = state.board, state.attack, state.shown
        movable = {} if state.over or attack or state.turn is None else board.of(state.turn)
        return {
            "board": board.rows,
            "pieces": {s: asdict(piece) | {"seal": shown.get(piece.id)} for s, piece in board.pieces.items()},
            "turn": None if state.over else state.turn,
            "legal": {square: board.targets(square) for square in movable},
            "attack": {"from": attack.origin, "to": attack.target, "guess": attack.guess} if attack else None,
            "early_guess": state.early_guess,
            "moves": list(state.lines),
            "registered": [state.has_registered(side) for side in (GOLD, BLUE)],
            "illegal_positions": state.fouls,
        }

    def private(self, state: Mirror, seat: Seat, withheld: Sequence[Action]) -> Json:
        registered_here = not any(isinstance(action, Register) for action in withheld)
        own = [piece.id for piece in state.board.of(seat).values() if registered_here]
        foreign = set(map(id, withheld))  # not by equality, or writing the same note would tell that it is there
        notes = {piece: note for piece, note in state.notes.items() if note.player == seat and id(note) not in foreign}
        return {
            "seals": {piece: state.registered[piece] for piece in own if piece in state.registered},
            "notes": {piece: _noted(note) for piece, note in notes.items()},
        }

    def result(self, state: Mirror, names: Sequence[str]) -> Json:
        moves = [move.outcome for move in state.moves]
        return {"moves": moves, "board": state.board.rows, "illegal_positions": state.fouls}

    def announce(self, before: Mirror, action: Action, after: Mirror) -> list[News]:
        news = []
        if isinstance(action, Register):
            news.append(News(say("mirror_registered", player=action.player)))
        elif isinstance(action, SetPosition):
            news.append(News(say("mirror_position_set")))
            if squares := by_hand.mixed_up(before, after):
                news.append(News(say("mirror_pieces_mixed_up", squares=squares), "ask"))
        elif isinstance(action, Move) and (move := after.attack or after.last):
            values = {"player": move.piece.side, "kind": move.piece.kind, "origin": move.origin, "target": move.target}
            message = say("mirror_attacks", **values) if move.defender else say("mirror_moved", **values)
            news.append(News(message, seat=move.piece.side))
        elif isinstance(action, Guess) and after.moves == before.moves:
            news.append(News(say("mirror_guessed", seal=action.seal)))
        if (last := after.last) and last != before.last:
            if last.lost and not (
                before.maybe_red and isinstance(action, Show) and last.captured == before.moves[-1].captured
            ):
                news.append(_outcome(last))
            if last.lost and last.lost_red:
                news.append(News(say("mirror_red_lost", player=last.lost.side)))
            if not after.over and after.turn != after.next_side:
                news.append(News(say("mirror_passes", player=after.next_side)))
        return news

    def prompt(self, match: MatchSoFar[Mirror]) -> Prompt:
        state = match.state
        if attack := state.attack:
            side = attack.piece.side
            if attack.guess is None:
                return Prompt(say("mirror_guess", player=side), lit([side]), dict.fromkeys(SEALS, "slow"))
            return Prompt(say("mirror_show", player=1 - side), lit([1 - side], "slow"), dict.fromkeys(SEALS, "slow"))
        assert state.turn is not None
        if lost := state.maybe_red:
            # The next player may be entering a guess, so this is not answered with the colour buttons.
            message = say("mirror_was_it_red", player=lost.side, other=state.turn)
            return Prompt(message, lit([state.turn]) | lit([lost.side], "slow"), {}, _was_it_red(), only=lost.side)
        return Prompt(say("mirror_turn", player=state.turn), lit([state.turn]))

    def last_question(self, state: Mirror) -> Prompt | None:
        if not (state.drawn_unless_red and (lost := state.maybe_red)):
            return None
        message = say("mirror_drawn_unless_red", player=lost.side)
        return Prompt(message, lit([lost.side], "slow"), {}, _was_it_red(), only=lost.side)

    def checked(self, state: Mirror, action: Action, withheld: Sequence[Action]) -> Action:
        return by_hand.checked(state, action, withheld)

    def player_of(self, state: Mirror, action: Action) -> Seat | None:
        return by_hand.attacker(state, action)

    def deciders(self, state: Mirror, action: Action) -> Sequence[Seat]:
        return by_hand.deciders(state, action)

    def described(self, state: Mirror, action: Action) -> Message:
        return by_hand.described(state, action)

    def owner_of(self, action: Action) -> Seat | None:
        return action.player if isinstance(action, Register | Note) else None

    def is_answer(self, action: Action) -> bool:
        return isinstance(action, Show) and action.of != "defender"

    def undo_needs_all(self, before: Mirror, action: Action) -> bool:
        return isinstance(action, Move) and action.target in before.board.pieces

    def colour_tapped(self, state: Mirror, colour: str, seat: Seat | None) -> Action | None:
        seal = cast(Seal, colour)
        return Show(seal, "defender") if state.attack and state.attack.guess else Guess(seal)

    def watch(self, match: MatchSoFar[Mirror], facts: MirrorFacts) -> MirrorWatch:
        return MirrorWatch(match, facts)


def _noted(note: Note) -> Json:
    return {"seals": note.seals, "text": note.text} | ({"name": note.name} if note.name else {})


def _was_it_red() -> dict[str, Choice]:
    red, other = proposing(Show("red", "lost")), proposing(Show(None, "lost"))
    return {"yes": Choice(say("yes"), red), "no": Choice(say("no"), other)}


def _outcome(move: Played) -> News:
    side = move.piece.side
    if move.seal is None:
        message = say("mirror_captured", player=side) if move.captured else say("mirror_repelled", player=side)
    elif move.captured:
        message = say("mirror_guess_right", seal=move.seal, player=1 - side)
    else:
        message = say("mirror_guess_wrong", seal=move.seal, player=side)
    return News(message, "right" if move.captured else "wrong", side)
