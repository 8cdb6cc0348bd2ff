"""The table's present: the match being played, the camera's watch on it, and the question that is open."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from kibitz.referee.camera.card_fixes import CardFixes, LearnCard
from kibitz.referee.camera.watch import Watch
from kibitz.referee.events import Aim
from kibitz.referee.games.registry import game_named
from kibitz.referee.matches.actions import Answer, ConfirmCard, Hint, Undo
from kibitz.referee.matches.match import KeepPhoto, Match, ending
from kibitz.referee.matches.setups import Editions, Start, set_up
from kibitz.referee.ports import Signal
from kibitz.referee.texts.prompt import News, Prompt, lit, yes_or_no
from kibitz.rules.match import Action, Seat
from kibitz.rules.message import Message, Refusal, say
from kibitz.scorebook.book import Scorebook
from kibitz.scorebook.records import LAST_DATE, Record, Setup, Standing, new_id
from kibitz.scorebook.shelf import Shelved

CONFIRM_WITHIN = 30.0  # seconds; after that a request that nobody confirmed lapses
RETRY = 2.0  # seconds before the camera's verdict is tried again after it could not be saved
STILL_SEATED = 900.0  # seconds for which a press at the door holds a seat that no other phone could take over


class Table:
    def __init__(
        self,
        book: Scorebook,
        shelf: Editions,
        has_camera: bool,
        keep_photo: KeepPhoto | None = None,
        wall_clock: Callable[[], float] = time.time,
        sheets: bool = True,
        learn_card: LearnCard | None = None,
    ) -> None:
        self.book, self.shelf, self.has_camera = book, shelf, has_camera
        self._keep_photo, self._wall_clock, self._sheets = keep_photo, wall_clock, sheets
        self.match: Match[Any] | None = None
        self.watch: Watch[Any, Any] | None = None
        self.cards = CardFixes(learn_card)
        self.chosen: str | None = None  # the game that is being set up
        self.camera_fault: Message | None = None
        self.trouble: Message | None = None
        self.prompt = Prompt(say("choose_game"))
        self.news: list[News] = []
        self.now, self.deadline = 0.0, math.inf
        self._phones: dict[int, tuple[str, float]] = {}  # by button: the phone that it let in, and when
        self._resumed = False
        self._began = 0.0  # on the monotonic clock
        self._asking: tuple[Prompt, int, float] | None = None  # with the match's step, and when it lapses

    @property
    def running(self) -> Match[Any] | None:
        return self.match if self.match and not self.match.state.over else None

    @property
    def secret(self) -> bool:
        """Whether the camera can see what the players must not."""
        return bool((self.chosen and game_named(self.chosen).secret) or (self.running and self.running.game.secret))

    @property
    def aim(self) -> Aim | None:
        record = self.match.record if self.match else None
        if not (self.has_camera and record and (edition := record.setup.edition)):
            return None
        if shelved := self._edition_of(record.setup):
            return Aim(record.id, shelved.id, shelved.hash)
        # An edition that was deleted after its match is no fault of the camera's.
        return Aim(record.id, edition) if self.running else None

    @property
    def step(self) -> int:
        return self.match.step if self.match else 0

    def opened(self, record: Record) -> Match[Any]:
        return Match(game_named(record.setup.game), record, self.book.save, self._keep_photo, self._sheets)

    def choose(self, game: str | None, signal: Signal = "ask") -> None:
        """Putting a secret game aside opens the camera, so it cannot be done behind the table's back."""
        if game:
            game_named(game)
            if self.running:
                raise Refusal("match_running")
        was_secret, self.chosen = self.secret, game
        if was_secret and not self.secret and self.has_camera:
            self.news.append(News(say("camera_open_again"), signal))

    def seat_phone(self, button: int, phone: str) -> None:
        self._phones = {b: one for b, one in self._phones.items() if one[0] != phone} | {button: (phone, self.now)}

    def start(self, start: Start, phones: dict[Seat, str] | None = None, command_id: str | None = None) -> None:
        if self.running:
            raise Refusal("match_running")
        setup = set_up(start, self.book, self.shelf, self.has_camera)
        phones, date = phones or self._seated_phones(setup), min(max(0, self._wall_clock()), LAST_DATE)
        record = Record(
            id=new_id(), started_at=date, setup=setup, standing=Standing(), phones=phones, command_id=command_id
        )
        match = self.opened(record)
        match.change(record.changed(standing=match.standing(match.state)))
        self.take_up(match)
        self.choose(None)
        self.news.append(News(say("match_started", game=setup.game)))

    def rematch(self, command_id: str | None = None) -> None:
        if self.match is None:
            raise Refusal("no_match")
        setup = self.match.record.setup
        edition = shelved.id if (shelved := self._edition_of(setup)) else None
        known = {person.id for person in self.book.people()}
        players = tuple(p if p.person in known else p.model_copy(update={"person": None}) for p in setup.players)
        start = Start(game=setup.game, players=players, options=setup.options, edition=edition)
        self.start(start.model_copy(update={"camera": setup.edition is not None}), self.match.record.phones, command_id)

    def resume(self, match: Match[Any]) -> None:
        """Brings an unfinished match from the scorebook to the table."""
        if self.running:
            raise Refusal("match_running")
        if match.state.over:
            raise Refusal("match_over")
        self.book.make_latest(match.record.id)
        self.take_up(match)
        self.choose(None)

    def clear(self) -> None:
        self.match = self.watch = None

    def open_eyes(self) -> None:
        """Starts watching afresh, or stops while the camera is out of order."""
        self.watch = None
        if self.match and self.aim and not self.camera_fault:
            shelved = self._edition_of(self.match.record.setup)
            self.watch = self.match.game.watch(self.match, shelved.facts) if shelved else None

    def follow_edition(self) -> None:
        """The match goes on with its edition as that is now, and the watch keeps what it knows of the round."""
        match = self.match
        if match is None or (shelved := self._edition_of(match.record.setup)) is None:
            return
        if self.watch:
            self.watch.facts = shelved.facts
        if match.record.setup.edition != shelved.hash:
            match.change(match.record.changed(setup=match.record.setup.model_copy(update={"edition": shelved.hash})))

    def act(self, action: Action, trusted: bool = False) -> None:
        """Carries out a player's action. A `trusted` undo needs nobody's consent."""
        if isinstance(action, Answer):
            return self.answer(action)
        if self.match is None:
            raise Refusal("no_match")
        if isinstance(action, Hint):
            if self.watch is None:
                raise Refusal("needs_camera")
            return self.watch.hint(action.whole)
        if isinstance(action, ConfirmCard):
            return self.cards.confirm(self.watch, action.content)
        if isinstance(action, Undo):
            agreed = range(self.match.state.seats) if trusted else [] if action.player is None else [action.player]
            return self._undo(self.match, action, set(agreed))
        if self.watch is None or self.watch.accepts(action):
            self.match.do(action)
            if self.watch:
                self.watch.heard(action)
        return None

    def answer(self, answer: Answer) -> None:
        prompt = self.prompt
        if not prompt.choices or answer.question not in (None, prompt.id(self.step)):
            raise Refusal("question_gone")
        if answer.choice not in prompt.choices:
            raise Refusal("no_such_choice", choices=list(prompt.choices))
        self._asking = None
        prompt.choices[answer.choice].take()

    def confirm(self, message: Message, yes: Callable[[], object], only: Seat | None = None) -> Prompt:
        prompt = yes_or_no(message, only, yes, lambda: None)
        if only is not None:
            prompt = replace(prompt, seats=lit([only], "slow"), answers={}, only=only)
        self._asking = (prompt, self.step, self.now + CONFIRM_WITHIN)
        return prompt

    def withdraw_question(self) -> None:
        self._asking = None

    def match_time(self, at: float) -> float:
        return max(0.0, at - self._began)

    def advance(self, now: float, seen_until: float) -> None:
        self.now, self.deadline = now, math.inf
        seen = None
        if not self._resumed:
            self._resume()
        if self.running and self.chosen:  # the last match has been reopened
            self.choose(None)
        if self.match:
            self.match.t = max(self.match.t, self.match_time(now))
        if self.watch:
            try:
                seen = self.watch.advance(now, seen_until)
                self.deadline = self.watch.deadline
                self.cards.look_for_picture(self.watch)
            except Refusal as refusal:
                seen, self.deadline = Prompt(refusal.message, answers={"yellow": "fast", "red": "fast"}), now + RETRY
        if self._asking and (self._asking[1] != self.step or now >= self._asking[2]):
            self._asking = None
        if self._asking:
            self.prompt, self.deadline = self._asking[0], min(self.deadline, self._asking[2])
        elif self.running:
            self.prompt = seen or self.running.game.prompt(self.running)
        elif self.match and not self.chosen:
            state = self.match.state
            self.prompt = Prompt(ending(state.winners, state.abandoned), lit(state.winners, "fast"), {"blue": "on"})
        else:
            self.prompt = Prompt(say("choose_players", game=self.chosen) if self.chosen else say("choose_game"))
        if self.match:
            self.news += self.match.news
            self.match.news = []

    def _resume(self) -> None:
        """On a full disk the scorebook may not open. It says so itself, and is tried again on every step."""
        try:
            record = self.book.latest()
        except Refusal as refusal:
            if refusal.message not in self.book.faults:
                raise
            return
        self._resumed = True
        try:
            if record:
                self.take_up(self.opened(record))
        except Refusal as refusal:
            self.trouble = say("cannot_resume", cause=refusal.message.as_json())

    def _edition_of(self, setup: Setup) -> Shelved | None:
        """A stored match may come from elsewhere, so its hash is not trusted to name an edition of its game."""
        shelved = self.shelf.get(setup.edition)
        return shelved if shelved and shelved.game == setup.game else None

    def _seated_phones(self, setup: Setup) -> dict[Seat, str]:
        since = self.now - STILL_SEATED if game_named(setup.game).secret else -math.inf
        phones = {button: phone for button, (phone, at) in self._phones.items() if at >= since}
        return {seat: phones[player.button] for seat, player in enumerate(setup.players) if player.button in phones}

    def take_up(self, match: Match[Any]) -> None:
        self.match, self._began, self.trouble = match, self.now - match.t, None
        self.open_eyes()

    def _undo(self, match: Match[Any], undo: Undo, agreed: set[Seat]) -> None:
        step = next(iter(match.last_step()), None)
        if step and undo.entry not in (None, step.seq):
            raise Refusal("page_outdated")
        lacking = [seat for seat in range(match.state.seats) if seat not in agreed]
        reopens = match.game.secret and match.state.over  # since the end, anyone could look at the seals
        if step and lacking and (reopens or match.game.undo_needs_all(step.before, step.action)):
            agree = partial(self._undo, match, Undo(step.seq), agreed | {lacking[0]})
            self.confirm(say("agree_to_undo", player=lacking[0]), agree, only=lacking[0])
            return
        match.undo()
        if self.watch:
            self.watch.heard(undo)
