"""Follows the game by weighing the legal moves against what is seen."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from kibitz.referee.camera.sighting import Sighting
from kibitz.referee.camera.watch import PATIENCE, Watch, whole_frame
from kibitz.referee.effects import Author, Effects, News, Proposal
from kibitz.referee.games.mirror.explanations import (
    Line,
    legal_lines,
    lifted,
    longer_chain,
    lost_attacks,
    taken_back,
    why_illegal,
)
from kibitz.referee.games.mirror.facts import MirrorFacts
from kibitz.referee.games.mirror.phases import BeingSet, CatchingUp, Illegal, InStep, Phase
from kibitz.referee.games.mirror.picture import Picture, content, standing
from kibitz.referee.games.mirror.spot import Spot
from kibitz.referee.matches.actions import Undo
from kibitz.referee.matches.so_far import MatchSoFar
from kibitz.referee.texts.prompt import PUT_RIGHT, Choice, Prompt, lit, yes_or_no
from kibitz.rules.match import Action
from kibitz.rules.message import Json, say
from kibitz.rules.mirror.actions import Foul, Guess, Move, SetPosition, Settle, Show
from kibitz.rules.mirror.board import Board, Square
from kibitz.rules.mirror.match import Mirror
from kibitz.vision.mirror.reading import MirrorReading

SETTLED = 0.7  # seconds for which the board lies clear and unchanged before a move counts
ILLEGAL = 1.5  # seconds before a position is called illegal; a slip is mended in less
IN_THE_HAND = 10.0  # seconds before a lifted piece is missed, or a hand over the board is mentioned
MOST_CHOICES = 8  # with more, the picture is too poor to ask about
MOST_CHANGED = 4  # squares that two moves change; a picture that differs more may be of a turned board
TAKE_BACK = (Undo(),)  # among the declined lines

Seen = Sighting[MirrorReading]


class MirrorWatch(Watch[Mirror, MirrorReading, MirrorFacts]):
    def __init__(self, match: MatchSoFar[Mirror], facts: MirrorFacts) -> None:
        super().__init__(match, facts)
        self._spot = Spot(self.state)
        self._since = 0.0  # when the board last changed
        self._turned = False  # the board was turned round while the camera could not see
        self._phase: Phase = CatchingUp()
        self._recent: list[Board] = []  # how the table may look in this state
        self._declined: set[tuple[Action, ...]] = set()
        self._guessed_in_flux = False  # the early guess came while a move was under way, so it may be the answer's
        self._wrong_squares: dict[Square, str] = {}
        self._searched: tuple[Mirror, Picture, list[Line]] | None = None  # the last search, which holds while both do

    @property
    def reads_spot(self) -> bool:
        return self.facts.reads_seals

    def accepts(self, action: Action) -> Effects[bool]:
        """A guess does not reopen an attack that the players have visibly settled between themselves."""
        if not isinstance(action, Guess) or self.latest is None:
            return True
        picture, attack = self._clear_picture(self.latest), self.state.attack
        self._guessed_in_flux = picture is None or not picture.shows(standing(self.state))
        may_be_settled = self._guessed_in_flux and isinstance(self._phase, InStep)
        if attack is None or attack.guess or picture is None or not may_be_settled:
            return True
        if picture.shows(attack.repelled):
            yield Proposal(Settle(False), "camera", whole_frame(self.latest))
            return False
        lines = self._lines(picture)
        if len(lines) == 1 and lines[0].confirmed_by(picture):
            yield from self._play(self.latest, lines[0], "camera")
        return True

    def heard(self, action: Action) -> None:
        if isinstance(action, Show) and action.of != "lost":
            self._spot.shown(self.state)
        if isinstance(action, Undo | SetPosition):
            self._spot.forget()
        if isinstance(action, Undo | SetPosition | Move):
            outdated = (*self._outdated, *self._recent)
            self._phase = BeingSet(outdated) if isinstance(action, SetPosition) else CatchingUp(outdated)

    def live(self) -> Json:
        return {"wrong_squares": self._wrong_squares}

    @property
    def _outdated(self) -> tuple[Board, ...]:
        return self._phase.outdated if isinstance(self._phase, CatchingUp) else ()

    def _note(self, sighting: Seen) -> None:
        new, old = sighting.reading, self.latest.reading if self.latest else None
        if old is None or (new.rows, new.covered) != (old.rows, old.covered):
            self._since = sighting.at
        self._spot.note(new, sighting.at)

    def _clear_picture(self, sighting: Seen) -> Picture | None:
        picture = None if sighting.reading.covered else Picture.of(sighting.reading.squares, self.state.board)
        return picture.turned() if picture and self._turned else picture

    def _look(self, sighting: Seen) -> Effects[Prompt | None]:
        self._wrong_squares = {}
        last = self.state.attack or self.state.last
        self._recent = [standing(self.state), *([last.before.moved(last.origin, last.target)] if last else [])]
        picture = self._clear_picture(sighting)
        if picture is None:
            return self._in_the_way(sighting, IN_THE_HAND if sighting.reading.covered else PATIENCE)
        if not self._lasted(self._since, SETTLED):
            return None
        prompt = None if self.state.over else (yield from self._follow(sighting, picture))
        if not self._turned:  # or else the reader looks for the spot at the wrong end
            yield from self._read_seal(sighting, picture)
        return prompt or self._outcome_not_shown(picture)

    def _read_seal(self, sighting: Seen, picture: Picture) -> Effects[None]:
        seal = self._spot.defenders_seal(self.state, picture)
        if seal is None:
            self._spot.disregard_leftover(self.state, picture)
        elif self._lasted(self._spot.since, SETTLED):
            if self.state.attack or self.state.moves[-1].seal != seal:
                yield Proposal(Show(seal, "defender"), "camera", whole_frame(sighting))
            self._spot.shown(self.state)

    def _in_the_way(self, sighting: Seen, patience: float) -> Prompt | None:
        """A guess or a seal can be given without the camera, so asking for those comes first."""
        if self.state.over or self.state.awaits_word or not self._lasted(self._since, patience):
            return None
        if sighting.reading.status == "empty":
            return Prompt(say("mirror_no_board"), answers=PUT_RIGHT)
        return self._doubt(sighting)

    def _follow(self, sighting: Seen, picture: Picture) -> Effects[Prompt | None]:
        board = standing(self.state)
        if picture.shows(board):
            fouled = self._phase.squares if isinstance(self._phase, Illegal) else ()
            put_back = all(len(picture.squares[square]) == 1 for square in fouled)
            if put_back and all(picture.confirms(old, board) for old in self._outdated):
                if fouled:
                    yield News(say("mirror_put_back"))
                self._catch_up(board)
            return None if picture.certain else self._in_the_way(sighting, IN_THE_HAND)
        if any(map(picture.shows, self._on_the_way())):
            return None
        is_no_move = isinstance(self._phase, BeingSet) or any(map(picture.shows, self._outdated))
        lines = [] if is_no_move else self._lines(picture)
        confirmed = any(line.confirmed_by(picture) for line in lines)
        if confirmed and len(lines) == 1 and not lifted(self.state, picture):
            yield from self._play(sighting, lines[0], "camera")
            return None
        if not lines and self._is_turned(picture):
            self._turned = not self._turned
            return (yield from self._follow(sighting, picture.turned()))
        if not confirmed and isinstance(self._phase, InStep) and (chain := longer_chain(self.state, picture)):
            yield from self._extend(sighting, chain)
            return None
        if isinstance(self._phase, InStep) and (missing := lifted(self.state, picture)):
            return self._missed(sighting, picture, missing, lines)
        if lines:
            return self._asked(sighting, lines) if self._lasted(self._since, ILLEGAL) else None
        if isinstance(self._phase, CatchingUp):
            self._mark(picture)
            return Prompt(say("mirror_set_board"), answers=PUT_RIGHT)
        return (
            (yield from self._illegal(sighting, picture, self._phase)) if self._lasted(self._since, ILLEGAL) else None
        )

    def _catch_up(self, board: Board) -> None:
        self._phase, self._declined = InStep(board), set()

    def _mark(self, picture: Picture) -> None:
        board = standing(self.state)
        self._wrong_squares = {square: content(board, square) for square in picture.against(board)}

    def _lines(self, picture: Picture) -> list[Line]:
        if self._searched is None or self._searched[0] is not self.state or self._searched[1] != picture:
            self._searched = (self.state, picture, legal_lines(self.state, picture))
        return self._searched[2]

    def _is_turned(self, picture: Picture) -> bool:
        board, turned = standing(self.state), picture.turned()
        if picture.certain and turned.shows(board):
            return True
        changed_by_hand = bool(self._outdated) or isinstance(self._phase, BeingSet)
        far = len(picture.against(board)) > MOST_CHANGED and not changed_by_hand
        return far and (turned.shows(board) or any(len(line.moves) == 1 for line in legal_lines(self.state, turned)))

    def _play(self, sighting: Seen, line: Line, by: Author) -> Effects[None]:
        guess = self.state.early_guess if self._guessed_in_flux and len(line.moves) > 1 else None
        for action in line.actions:
            # An early guess can decide an attack that this line took for settled by the players, and otherwise.
            decided = isinstance(action, Settle) and not self.state.attack
            if self.state.over or (decided and action != Settle(bool(self.state.moves[-1].captured))):
                break
            if isinstance(action, Settle):
                guess = None
            if not decided:
                yield Proposal(action, by, whole_frame(sighting) if isinstance(action, Move) else None)
        if guess and self.state.attack:
            yield Proposal(Guess(guess))
        self._catch_up(standing(line.state))

    def _extend(self, sighting: Seen, chain: Move) -> Effects[None]:
        """A lady who goes on after touching down is warned, and her move is extended."""
        step, side = self.match.last_step(), self.state.moves[-1].piece.side
        guess = self.state.early_guess or step[0].before.early_guess
        why = News(say("mirror_lady_paused", player=side), "ask")
        yield Proposal(chain, "camera", whole_frame(sighting), why, replaces_last_step=True)
        self._catch_up(standing(self.state))
        if guess and self.state.attack:
            yield Proposal(Guess(guess))

    def _asked(self, sighting: Seen, lines: list[Line], code: str = "mirror_was_it") -> Prompt:
        """A page can pick any line by its number; the panel goes through them with yes and no."""
        left = [line for line in lines if line.actions not in self._declined]
        if not left or len(lines) > MOST_CHOICES:
            if picture := self._clear_picture(sighting):
                self._mark(picture)
            return Prompt(say("mirror_move_unclear"), answers=PUT_RIGHT)
        side, play = self.state.turn, partial(self._play, sighting, by="table")
        message = say(code if len(lines) == 1 else f"{code}_of_several", moves=left[0].spelt)
        prompt = yes_or_no(message, side, partial(play, left[0]), partial(self._declined.add, left[0].actions))
        numbered = {
            str(number): Choice(say("mirror_moves", moves=line.spelt), partial(play, line))
            for number, line in enumerate(lines, 1)
        }
        return replace(prompt, choices={**prompt.choices, **numbered}) if len(lines) > 1 else prompt

    def _missed(self, sighting: Seen, picture: Picture, missing: list[Square], lines: list[Line]) -> Prompt | None:
        if not self._lasted(self._since, PATIENCE if lines and not picture.certain else IN_THE_HAND):
            return None
        if any(line.actions not in self._declined for line in lines):
            return self._asked(sighting, lines)
        if self.state.awaits_word:
            return None
        self._mark(picture)
        lost, side = lost_attacks(self.state, picture), self.state.turn
        if side is None or len(lost) > MOST_CHOICES or all(line.actions in self._declined for line in lost):
            return Prompt(say("mirror_piece_missing", squares=missing), answers=PUT_RIGHT)
        # Whoever holds a piece may be about to guess, so this is not answered with the colour buttons.
        return replace(
            self._asked(sighting, lost, "mirror_attack_lost"), seats=lit([side], "slow"), answers={}, only=side
        )

    def _illegal(self, sighting: Seen, picture: Picture, phase: InStep) -> Effects[Prompt | None]:
        self._mark(picture)
        if not isinstance(phase, Illegal) and any(len(picture.squares[square]) > 1 for square in self._wrong_squares):
            return self._doubt(sighting)
        why, last = why_illegal(self.state, picture), self.state.last
        if not isinstance(phase, Illegal):
            yield Proposal(Foul(), "camera", whole_frame(sighting), News(why, "wrong"))
            self._phase = Illegal(phase.shown, tuple(self._wrong_squares))
        plain = last is not None and not last.defender and not self.state.attack
        if last and plain and TAKE_BACK not in self._declined and taken_back(self.state, picture):
            side = last.piece.side
            return yes_or_no(
                say("mirror_allow", player=side), side, self._allow, partial(self._declined.add, TAKE_BACK)
            )
        return Prompt(say("mirror_illegal", cause=why.as_json()), answers=PUT_RIGHT)

    def _allow(self) -> Effects[None]:
        yield Proposal(Undo())
        self._catch_up(self.state.board)

    def _on_the_way(self) -> list[Board]:
        """How the table may look between an attack and its outcome."""
        attack = self.state.attack or self.state.last
        if attack is None or attack.defender is None:
            return []
        if attack.captured:
            return [attack.repelled]
        if not self.state.attack and isinstance(self._phase, InStep) and self._phase.shown == self.state.board:
            return []
        charged = attack.before.moved(attack.origin, attack.target)
        return [attack.repelled, charged, charged.without(attack.target)]

    def _outcome_not_shown(self, picture: Picture) -> Prompt | None:
        state, last = self.state, self.state.last
        if state.over or state.attack or last is None or last.lost is None or picture.shows(state.board):
            return None
        if not any(map(picture.shows, self._on_the_way())):
            return None
        self._mark(picture)
        if state.maybe_red:
            return None
        code = "mirror_show_capture" if last.captured else "mirror_show_outcome"
        return Prompt(say(code, player=last.lost.side, square=last.target), lit([last.lost.side], "slow"), PUT_RIGHT)
