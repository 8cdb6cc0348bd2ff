"""The real table: the one match that has the camera and the panel, and what is awaited there."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

from kibitz.referee.camera.card_fixes import CardFixes, LearnCard
from kibitz.referee.camera.sighting import Aim
from kibitz.referee.camera.watch import Watch
from kibitz.referee.effects import Effects, News, Reply, T
from kibitz.referee.events import CardFixed, Photographed
from kibitz.referee.games.registry import game_named
from kibitz.referee.matches.actions import Answer, ConfirmCard, Hint, Undo
from kibitz.referee.matches.confirmations import Confirmations
from kibitz.referee.matches.consent import next_to_agree, next_to_allow
from kibitz.referee.matches.match import Match
from kibitz.referee.matches.open_matches import OpenMatches
from kibitz.referee.matches.rematch import seats_for_rematch
from kibitz.referee.matches.seating import Seating
from kibitz.referee.matches.setups import Start, set_up
from kibitz.referee.photos.open_photo import OpenPhoto
from kibitz.referee.ports import Signal
from kibitz.referee.setup_form import SetupForm
from kibitz.referee.texts.prompt import Prompt, lit
from kibitz.referee.texts.words import Equipment
from kibitz.rules.match import Action, Seat
from kibitz.rules.message import Message, Refusal, say

RETRY = 2.0  # seconds before the camera's verdict is tried again after it could not be saved


class Table:
    def __init__(
        self, matches: OpenMatches, has_camera: bool, learn_card: LearnCard | None = None, has_panel: bool = True
    ) -> None:
        self.matches, self.has_camera, self.has_panel = matches, has_camera, has_panel
        self.seating, self.confirmations = Seating(), Confirmations()
        self.watch: Watch[Any, Any, Any] | None = None
        self.photo = OpenPhoto()
        self.cards = CardFixes(learn_card)
        self.chosen: str | None = None  # the game that is being set up
        self.form = SetupForm()
        self.camera_fault: Message | None = None
        self.trouble: Message | None = None
        self.prompt = Prompt(say("choose_game"))
        self.news: list[News] = []
        self.now, self.deadline = 0.0, math.inf
        self._resumed = False

    @property
    def match(self) -> Match[Any] | None:
        return self.matches.at_table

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
        if stored_edition := self.matches.edition_of(record.setup):
            return Aim(record.id, stored_edition.id, stored_edition.hash)
        # An edition that was deleted after its match is no fault of the camera's.
        return Aim(record.id, edition) if self.running else None

    @property
    def lacks(self) -> tuple[Equipment, ...]:
        """What no text may talk of."""
        has: dict[Equipment, bool] = {"panel": self.has_panel, "spot": bool(self.watch and self.watch.reads_spot)}
        return tuple(thing for thing, is_there in has.items() if not is_there)

    @property
    def step(self) -> int:
        return self.match.step if self.match else 0

    def choose(self, game: str | None, signal: Signal = "ask") -> None:
        """Putting a secret game aside opens the camera, so it cannot be done behind the table's back."""
        if game:
            chosen = game_named(game)
            if self.running:
                raise Refusal("match_running")
            self.form.open(chosen)
        was_secret, self.chosen = self.secret, game
        if was_secret and not self.secret and self.has_camera:
            self.news.append(News(say("camera_open_again"), signal))

    def start(self, start: Start, phones: dict[Seat, str] | None = None, command_id: str | None = None) -> None:
        if self.running:
            raise Refusal("match_running")
        setup = set_up(start, self.matches.book, self.matches.edition_store, self.has_camera)
        self.take_up(self.matches.created(setup, phones or self.seating.phones_for(setup, self.now), command_id))
        self.choose(None)
        self.form.clear()
        goal = self.match.goal if self.match else None
        self.news.append(News(say("match_started", game=setup.game, goal=goal.as_json() if goal else "")))

    def rematch(self, command_id: str | None = None) -> None:
        if self.match is None:
            raise Refusal("no_match")
        record, seats = self.match.record, seats_for_rematch(self.match)
        phones = {new: record.phones[old] for new, old in enumerate(seats) if old in record.phones}
        self.start(self.matches.once_more(self.match), phones, command_id)

    def resume(self, match: Match[Any]) -> None:
        """Brings an unfinished match from the scorebook to the table."""
        if self.running:
            raise Refusal("match_running")
        if match.state.over:
            raise Refusal("match_over")
        self.bring(match)

    def bring(self, match: Match[Any]) -> None:
        """Puts a match from the scorebook in the place of the one that has ended."""
        self.matches.book.make_latest(match.record.id)
        self.take_up(match)
        self.choose(None)

    def take_up(self, match: Match[Any]) -> None:
        """Gives a match the camera and the panel."""
        self.matches.at_table, self.trouble = match, None
        self.confirmations.withdraw()
        match.start_clock(self.now)
        self.watch_afresh()

    def clear(self) -> None:
        self.matches.at_table = self.watch = None

    def watch_afresh(self) -> None:
        """Starts watching afresh, or stops while the camera is out of order."""
        self.watch = None
        if self.match and self.aim and not self.camera_fault:
            stored_edition = self.matches.edition_of(self.match.record.setup)
            game = self.match.game
            self.watch = game.watch(self.match, game.facts_from(stored_edition.facts)) if stored_edition else None

    def follow_edition(self) -> None:
        """The match goes on with its edition as that is now, and the watch keeps what it knows of the round."""
        match = self.match
        if match is None or (stored_edition := self.matches.edition_of(match.record.setup)) is None:
            return
        if self.watch:
            self.watch.facts = match.game.facts_from(stored_edition.facts)
        if match.record.setup.edition != stored_edition.hash:
            match.change(
                match.record.changed(setup=match.record.setup.model_copy(update={"edition": stored_edition.hash}))
            )

    def fix_card(self, fix: CardFixed) -> None:
        if self.watch is None:
            raise Refusal("card_gone")
        self.carry_out(self.cards.fix(self.watch, fix))

    def judge_photo(self, photo: Photographed) -> None:
        if self.watch:
            raise Refusal("photo_not_needed")
        self.photo.take(self.match, photo)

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
            return self.carry_out(self.cards.confirm_in_play(self.watch, action.content))
        if isinstance(action, Undo):
            agreed = range(self.match.state.seats) if trusted else [] if action.player is None else [action.player]
            return self._undo(self.match, action, frozenset(agreed))
        if self.watch is None or self.carry_out(self.watch.accepts(action)):
            self.match.do(action)
            if self.watch:
                self.watch.heard(action)
        return None

    def propose(self, action: Action, agreed: frozenset[Seat]) -> None:
        """Carries out a phone's action once the seats that have a say in it have agreed, one after another."""
        match = self.match
        if match is None or (seat := next_to_allow(match, action, agreed)) is None:
            self.act(action)
            return
        match.state.after(action)  # nobody is asked about what the rules refuse
        question = say("agree_to_change", player=seat, change=match.game.described(match.state, action).as_json())
        self.confirm(question, partial(self.propose, action, agreed | {seat}), only=seat)

    def answer(self, answer: Answer) -> None:
        prompt = self.prompt
        if not prompt.choices or answer.question not in (None, prompt.id(self.step)):
            raise Refusal("question_gone")
        if answer.choice not in prompt.choices:
            raise Refusal("no_such_choice", choices=list(prompt.choices))
        self.confirmations.withdraw()
        if effects := prompt.choices[answer.choice].take():
            self.carry_out(effects)

    def confirm(self, message: Message, yes: Reply, only: Seat | None = None) -> Prompt:
        return self.confirmations.ask(message, yes, only, self.step, self.now)

    def carry_out(self, effects: Effects[T]) -> T:
        """The one place where what a watch or an answer proposes reaches the match."""
        if self.match is None:
            raise Refusal("no_match")
        return self.match.carry_out(effects)

    def advance(self, now: float, seen_until: float) -> None:
        self.now, self.deadline = now, math.inf
        seen = None
        if not self._resumed:
            self._resume()
        if self.running and self.chosen:  # the last match has been reopened
            self.choose(None)
        if self.match:
            self.match.keep_time(now)
        try:
            seen = self.photo.advance(None if self.watch else self.match)
        except Refusal as refusal:
            self.news.append(News(refusal.message, "ask"))
        if self.watch:
            try:
                seen = self.carry_out(self.watch.advance(now, seen_until))
                self.deadline = self.watch.deadline
                self.cards.look_for_picture(self.watch)
            except Refusal as refusal:
                seen, self.deadline = Prompt(refusal.message, answers={"yellow": "fast", "red": "fast"}), now + RETRY
        self.confirmations.advance(self.step, now)
        if self.confirmations.open:
            self.prompt, self.deadline = self.confirmations.open, min(self.deadline, self.confirmations.deadline)
        elif self.running:
            self.prompt = seen or self.running.game.prompt(self.running)
        elif self.match and not self.chosen:
            state = self.match.state
            result = Prompt(self.match.ending(state), lit(state.winners, "fast"), {"blue": "on"})
            self.prompt = self.match.game.last_question(state) or result
        else:
            self.prompt = Prompt(say("choose_players", game=self.chosen) if self.chosen else say("choose_game"))
        if self.match:
            self.news += self.match.news
            self.match.news = []

    def _resume(self) -> None:
        """On a full disk the scorebook may not open. It says so itself, and is tried again on every step."""
        try:
            record = self.matches.book.latest()
        except Refusal as refusal:
            if refusal.message not in self.matches.book.faults:
                raise
            return
        self._resumed = True
        try:
            if record:
                self.take_up(self.matches.opened(record))
        except Refusal as refusal:
            self.trouble = say("cannot_resume", cause=refusal.message.as_json())

    def _undo(self, match: Match[Any], undo: Undo, agreed: frozenset[Seat]) -> None:
        step = next(iter(match.last_step()), None)
        if step and undo.entry not in (None, step.seq):
            raise Refusal("page_outdated")
        if step and (seat := next_to_agree(match, agreed)) is not None:
            agree = partial(self._undo, match, Undo(step.seq), agreed | {seat})
            self.confirm(say("agree_to_undo", player=seat), agree, only=seat)
            return
        match.undo()
        if self.watch:
            self.watch.heard(undo)
