"""Follows the game by weighing the legal moves against what is seen."""

from __future__ import annotations

from functools import partial
from typing import Literal, cast

from kibitz.referee.commands import Undo
from kibitz.referee.events import Sighting
from kibitz.referee.match import Match
from kibitz.referee.mirror.picture import Line, Picture, content, explanations, lost_attacks, standing, why_illegal
from kibitz.referee.prompt import PUT_RIGHT, Choice, News, Prompt, lit, yes_or_no
from kibitz.referee.watch import PATIENCE, Watch, whole_frame
from kibitz.rules.match import Action
from kibitz.rules.message import Json, say
from kibitz.rules.mirror.actions import Foul, Guess, Move, Seal, SetPosition, Settle, Show
from kibitz.rules.mirror.board import Board, Square
from kibitz.rules.mirror.match import Mirror
from kibitz.vision.mirror.reading import MirrorReading

SETTLED = 0.7  # seconds for which the board lies clear and unchanged before a move counts
ILLEGAL = 1.5  # seconds before a position is called illegal; a slip is mended in less
IN_THE_HAND = 10.0  # seconds before a lifted piece is missed
MOST_CHOICES = 8

Seen = Sighting[MirrorReading]


class MirrorWatch(Watch[Mirror, MirrorReading]):
    def __init__(self, match: Match[Mirror], facts: Json) -> None:
        super().__init__(match, facts)
        self._since = self._seal_since = 0.0  # when the board, and the spot, last changed
        self._turned = False  # the board was turned round while the camera could not see
        self._in_step = False  # the table has shown the position since it was last set or changed by hand
        self._outdated: Picture | None = None  # the board as it stood when the position was changed by hand
        self._in_foul = False
        self._declined: Picture | None = None
        self._spot_was_clear = not any(move.defender for move in self.state.moves)
        self._wrong_squares: dict[Square, str] = {}
        self._line: tuple[Mirror, Picture, list[Line]] | None = None  # the last search, which holds while both do

    def heard(self, action: Action) -> None:
        if isinstance(action, Undo | SetPosition | Move):
            self._in_step, self._in_foul = False, False
            self._outdated = self._picture(self.latest) if self.latest else None

    def live(self) -> Json:
        return {"wrong_squares": self._wrong_squares}

    def _note(self, sighting: Seen) -> None:
        new, old = sighting.reading, self.latest.reading if self.latest else None
        if old is None or (new.rows, new.covered) != (old.rows, old.covered):
            self._since = sighting.at
        if old is None or new.seal != old.seal:
            self._seal_since = sighting.at
        if new.status == "ok" and new.seal is None:
            self._spot_was_clear = True

    def _picture(self, sighting: Seen) -> Picture | None:
        reading = sighting.reading
        return Picture.of(reading.squares, self.state.board, self._turned) if reading.squares else None

    def _look(self, sighting: Seen) -> Prompt | None:
        self._wrong_squares = {}
        picture = self._picture(sighting)
        if picture is None or sighting.reading.covered or not self._lasted(self._since, SETTLED):
            if self.state.over:
                return None
            if sighting.reading.status == "empty" and self._lasted(self._since, PATIENCE):
                return Prompt(say("mirror_no_board"), answers=PUT_RIGHT)
            return self._doubt(sighting) if picture is None or self._lasted(self._since, IN_THE_HAND) else None
        if not self.state.over and (prompt := self._follow(sighting, picture)):
            return prompt
        self._read_seal(sighting)
        return self._outcome_not_shown(picture) if not self.state.over else None

    def _follow(self, sighting: Seen, picture: Picture) -> Prompt | None:
        state, board = self.state, standing(self.state)
        if picture.shows(board):
            if self._in_foul:
                self.match.news.append(News(say("mirror_put_back")))
            self._in_step, self._in_foul, self._outdated = True, False, None
            return None if picture.certain or not self._lasted(self._since, IN_THE_HAND) else self._doubt(sighting)
        if any(picture.shows(passing) for passing in self._passing_boards()):
            return None
        if picture.certain and Picture.of(sighting.reading.squares, board, not self._turned).shows(board):
            self._turned, self._in_step = not self._turned, True
            return None
        if picture != self._outdated and picture != self._declined:
            if lines := self._explanations(picture):
                return self._explained(sighting, picture, lines)
            if self._in_step and self._extend(sighting, picture):
                return None
        self._wrong_squares = {square: content(board, square) for square in picture.against(board)}
        if not self._in_step:
            return Prompt(say("mirror_set_board"), answers=PUT_RIGHT)
        if missing := self._lifted(picture):
            if self._lasted(self._since, IN_THE_HAND):
                choices = self._choices(sighting, lost_attacks(state, picture))
                message = say("mirror_attack_lost" if choices else "mirror_piece_missing", squares=missing)
                return Prompt(message, answers=PUT_RIGHT, choices=choices)
            self._wrong_squares = {}
            return None
        if any(len(picture.squares[square]) > 1 for square in self._wrong_squares):
            return self._doubt(sighting)
        if not self._lasted(self._since, ILLEGAL):
            self._wrong_squares = {}
            return None
        taken_back = self._taken_back(picture)
        why = say("mirror_taken_back") if taken_back else why_illegal(state, picture)
        if not self._in_foul:
            self.match.do(Foul(), "camera", whole_frame(sighting), News(why, "wrong"))
            self._in_foul = True
        if taken_back and state.last and picture != self._declined:
            side = state.last.piece.side
            return yes_or_no(say("mirror_allow", player=side), side, self._allow, partial(self._decline, picture))
        return Prompt(say("mirror_illegal", cause=why.as_json()), answers=PUT_RIGHT)

    def _explanations(self, picture: Picture) -> list[Line]:
        if self._line is None or self._line[0] is not self.state or self._line[1] != picture:
            self._line = (self.state, picture, explanations(self.state, picture))
        return self._line[2]

    def _explained(self, sighting: Seen, picture: Picture, lines: list[Line]) -> Prompt | None:
        if len(lines) == 1 and picture.confirms(standing(self.state), standing(lines[0].state)):
            self._play(sighting, lines[0], "camera")
            return None
        if not self._lasted(self._since, ILLEGAL):
            return None
        if len(lines) == 1:
            play = partial(self._play, sighting, lines[0], "table")
            message = say("mirror_was_it", moves=_spelt(lines[0]))
            return yes_or_no(message, lines[0].state.turn, play, partial(self._decline, picture))
        return Prompt(say("mirror_which_move"), answers=PUT_RIGHT, choices=self._choices(sighting, lines))

    def _choices(self, sighting: Seen, lines: list[Line]) -> dict[str, Choice]:
        return {
            str(n): Choice(say("mirror_moves", moves=_spelt(line)), partial(self._play, sighting, line, "table"))
            for n, line in enumerate(lines[:MOST_CHOICES], 1)
        }

    def _play(self, sighting: Seen, line: Line, by: Literal["table", "camera"]) -> None:
        for action in line.actions:
            # A guess that was entered early can decide an attack that this line took for settled by the players.
            if self.state.over or (isinstance(action, Settle) and not self.state.attack):
                break
            self.match.do(action, by, whole_frame(sighting) if isinstance(action, Move) else None)
        self._in_step, self._in_foul, self._outdated = True, False, None

    def _passing_boards(self) -> list[Board]:
        """How the table may look on its way to an attack's outcome."""
        attack = self.state.attack or self.state.last
        if attack is None or attack.defender is None or attack.captured:
            return []
        gone = attack.before.without(attack.origin)
        return [gone, gone.without(attack.target), attack.before.moved(attack.origin, attack.target)]

    def _outcome_not_shown(self, picture: Picture) -> Prompt | None:
        last = self.state.last
        if last and last.captured is False and not self.state.attack and last.target in picture.against(last.after):
            self._wrong_squares = {last.target: content(last.after, last.target)}
            if not self.state.maybe_red:
                message = say("mirror_show_outcome", player=last.piece.side, square=last.target)
                return Prompt(message, lit([last.piece.side], "slow"), PUT_RIGHT)
        return None

    def _lifted(self, picture: Picture) -> list[Square]:
        """Pieces in the hand: up to two with no move made, or one after a move."""
        if 0 < len(missing := picture.lacks_only(standing(self.state))) <= 2:
            return missing
        if self.state.attack or self.state.turn is None:
            return []
        boards = (self.state.board.moved(*move) for move in self.state.board.moves(self.state.turn))
        return next((missing for board in boards if len(missing := picture.lacks_only(board)) == 1), [])

    def _extend(self, sighting: Seen, picture: Picture) -> bool:
        """A lady who goes on after touching down is warned, and her move is extended."""
        last = self.state.last
        if self.state.attack or last is None or last.defender or last.piece.kind != "lady":
            return False
        onward = set(self.state.board.targets(last.target)) & set(last.before.targets(last.origin))
        ends = [end for end in onward if picture.shows(last.before.moved(last.origin, end))]
        step = self.match.last_step()
        if len(ends) != 1 or not picture.confirms(self.state.board, last.before.moved(last.origin, ends[0])):
            return False
        guess = self.state.early_guess
        why = News(say("mirror_lady_paused", player=last.piece.side), "ask")
        self.match.do(Move(last.origin, ends[0]), "camera", whole_frame(sighting), why, instead_of=step)
        if guess and self.state.attack:
            self.match.do(Guess(guess))
        return True

    def _taken_back(self, picture: Picture) -> bool:
        """The last move is unmade, perhaps with another in its place."""
        last = self.state.last
        if self.state.attack or last is None or last.defender:
            return False
        others = (last.before.moved(*move) for move in last.before.moves(last.piece.side))
        return any(picture.shows(board) for board in (last.before, *others))

    def _allow(self) -> None:
        self.match.undo()
        self._in_foul = False

    def _decline(self, picture: Picture) -> None:
        self._declined = picture

    def _read_seal(self, sighting: Seen) -> None:
        """A piece that has lain at the spot since an earlier attack is not this attack's defender."""
        seal, attack = cast(Seal | None, sighting.reading.seal), self.state.attack or self.state.last
        if seal is None or not self._spot_was_clear or not self._lasted(self._seal_since, SETTLED):
            return
        if attack and attack.defender and (self.state.attack or attack.guess) and not self.state.resigned:
            self._spot_was_clear = False
            if attack.seal != seal and not self.state.abandoned:
                self.match.do(Show(seal, "defender"), "camera", whole_frame(sighting))


def _spelt(line: Line) -> list[str]:
    return [f"{move.origin}–{move.target}" for move in line.moves]
