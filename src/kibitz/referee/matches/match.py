"""The log is the match: the state is what the entries that still stand lead to."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile
from typing import Any, Generic, cast

from kibitz.referee.effects import Author, Effects, News, Picture, T
from kibitz.referee.games.game import Game
from kibitz.referee.matches.actions import Undo, as_command, parse_command
from kibitz.referee.matches.so_far import Done, S
from kibitz.rules.match import Abandon, Action, Resign
from kibitz.rules.message import Message, Refusal, say
from kibitz.scorebook.records import MAX_ENTRIES, Entry, Record, Standing, Told

KeepPhoto = Callable[[str, Picture], object]


class Match(Generic[S]):
    """Nothing here changes until `save` has returned, so whatever is shown has been committed."""

    def __init__(
        self,
        game: Game[S, Any, Any],
        record: Record,
        save: Callable[[Record], None],
        keep_photo: KeepPhoto | None = None,
        sheets: bool = True,
    ) -> None:
        self.game, self.record, self._save, self._keep_photo = game, record, save, keep_photo
        self._sheets = sheets
        self._options = game.options(record.setup.options, None)
        self._start = game.begin(len(record.setup.players), self._options)
        undone = record.undone
        standing = [(entry.seq, self.parse(entry.command)) for entry in record.entries if entry.seq not in undone]
        self.state, self.history = self._fold((seq, action) for seq, action in standing if not isinstance(action, Undo))
        # Seconds into the match, which the referee keeps up. Corrections come later than its end.
        self.t = max([record.standing.duration, *(entry.t for entry in record.entries[-1:])])
        self.step = step_of(record, game.actions)
        self.command_id: str | None = None  # of the order being carried out
        self.command_ids = {entry.command_id for entry in record.entries}
        self.news: list[News] = []
        self._began = 0.0  # on the referee's clock

    @property
    def names(self) -> list[str | None]:
        return [player.name for player in self.record.setup.players]

    @property
    def goal(self) -> Message | None:
        return self.game.goal(self._options)

    def parse(self, command: dict[str, object]) -> Action:
        return parse_command(command, self.game.actions, self.names)

    def start_clock(self, now: float) -> None:
        """The time while a match was put away does not count."""
        self._began = now - self.t

    def time_at(self, moment: float) -> float:
        return max(0.0, moment - self._began)

    def keep_time(self, now: float) -> None:
        self.t = max(self.t, self.time_at(now))

    def carry_out(self, effects: Effects[T]) -> T:
        """Commits the proposals and notes the news, one by one, and returns what their source returns."""
        while True:
            try:
                effect = next(effects)
            except StopIteration as end:
                return cast(T, end.value)
            if isinstance(effect, News):
                self.news.append(effect)
            elif isinstance(effect.action, Undo):
                self.undo()
            else:
                instead_of = self.last_step() if effect.replaces_last_step else ()
                self.do(effect.action, effect.by, effect.picture, effect.why, instead_of)

    def do(
        self,
        action: Action,
        by: Author = "table",
        picture: Picture | None = None,
        why: News | None = None,
        instead_of: Sequence[Done[S]] = (),
    ) -> None:
        before, history = self._without(instead_of) if instead_of else (self.state, self.history)
        after = before.after(action)
        news = self.game.announce(before, action, after)
        if why:
            news.insert(1, why)
        if isinstance(action, Resign):
            news.insert(0, News(say("resigned", player=action.player), seat=action.player))
        done = Done(len(self.record.entries) + 1, action, before)
        self._commit(action, after, [*history, done], news, instead_of, by, picture)

    def last_step(self) -> list[Done[S]]:
        """What an undo would take back, the step itself first."""
        backwards = (done for done in reversed(self.history) if done.action.role != "aside")
        parts: list[Done[S]] = []
        for done in backwards:
            if done.action.role == "step":
                preparing = list(takewhile(lambda earlier: earlier.before.prepares(earlier.action), backwards))
                return [done, *reversed(parts), *reversed(preparing)]
            parts.append(done)
        return []

    def undo(self) -> None:
        if not (taken := self.last_step()):
            raise Refusal("nothing_to_undo")
        state, history = self._without(taken)
        told = self.record.entries[taken[0].seq - 1].outcome
        what = told[0].model_dump() if told else say("last_step").as_json()
        self._commit(Undo(), state, history, [News(say("undone", what=what))], taken, "table", None)

    def change(self, record: Record) -> None:
        """For what is no part of the log: names, phones, the edition."""
        self._save(record)
        self.record = record

    def standing(self, state: S) -> Standing:
        return Standing(
            over=state.over,
            abandoned=state.abandoned,
            resigned=tuple(sorted(state.resigned)),
            winners=state.winners,
            totals=state.totals,
            points=tuple(map(tuple, self.game.points(state))),
            highest_wins=self.game.highest_wins(self._options),
            duration=self.record.standing.duration if self.state.over and state.over else self.t,
            played_at=self.game.played_at(state),
            note=self.game.note(state),
            sheet=dict(self.game.sheet(state)) if self._sheets else {},
        )

    def ending(self, state: S) -> Message:
        if state.abandoned:
            return say("abandoned")
        if len(winners := state.winners) > 1:
            return say("win_shared", players=list(winners))
        return say("wins", player=winners[0]) if winners else self.game.no_winner()

    def _commit(
        self,
        action: Action,
        state: S,
        history: list[Done[S]],
        news: list[News],
        amends: Sequence[Done[S]],
        by: Author,
        picture: Picture | None,
    ) -> None:
        seq = len(self.record.entries) + 1
        if seq > MAX_ENTRIES - (not isinstance(action, Abandon)):
            raise Refusal("match_too_long", most=MAX_ENTRIES)
        if state.over and (not self.state.over or state.winners != self.state.winners):
            news.append(News(self.ending(state), "win"))
        if self.game.secret and self.state.over and not state.over:
            news.append(News(say("secrets_were_open"), "ask"))
        photo = f"{self.record.id}-{seq}.jpg" if picture and self._keep_photo else None
        entry = Entry(
            seq=seq,
            t=round(self.t, 3),
            command=as_command(action),
            by=by,
            outcome=tuple(Told(**one.message.as_json()) for one in news),
            about=self.game.about(state),
            amends=tuple(done.seq for done in amends),
            photo=photo,
            command_id=self.command_id,
        )
        self.change(self.record.changed(entries=(*self.record.entries, entry), standing=self.standing(state)))
        self.state, self.history = state, history
        self.command_ids.add(self.command_id)
        self.step = self.step if action.simultaneous else seq
        self.news += news
        if photo and picture and self._keep_photo:
            self._keep_photo(photo, picture)

    def _without(self, taken: Sequence[Done[S]]) -> tuple[S, list[Done[S]]]:
        gone = {done.seq for done in taken}
        first = next(index for index, done in enumerate(self.history) if done.seq in gone)
        later = ((done.seq, done.action) for done in self.history[first:] if done.seq not in gone)
        try:
            state, history = self._fold(later, self.history[first].before)
        except Refusal as refusal:
            raise Refusal("cannot_undo") from refusal
        return state, self.history[:first] + history

    def _fold(self, actions: Iterable[tuple[int, Action]], state: S | None = None) -> tuple[S, list[Done[S]]]:
        state, history = state or self._start, []
        for seq, action in actions:
            history.append(Done(seq, action, state))
            state = state.after(action)
        return state, history


def step_of(record: Record, actions: Iterable[type[Action]]) -> int:
    """Changes whenever a command made on an older page could mean something else."""
    at_once = {kind.do for kind in actions if kind.simultaneous}
    return next((entry.seq for entry in reversed(record.entries) if entry.command["do"] not in at_once), 0)
