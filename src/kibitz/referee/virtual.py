"""The same referee as at a live table, on a clock that jumps: for replays, the demo and tests."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from kibitz.referee.camera.card_fixes import CardToLearn
from kibitz.referee.camera.card_learner import after_learning, news_of_learning
from kibitz.referee.camera.sighting import Sighting
from kibitz.referee.commands.order import parse_order
from kibitz.referee.events import Event, Refiled, Tick
from kibitz.referee.matches.open_matches import OpenMatches
from kibitz.referee.panel.presenter import Presenter
from kibitz.referee.ports import Panel
from kibitz.referee.referee import Referee
from kibitz.referee.snapshot import Snapshot
from kibitz.referee.table import Table
from kibitz.rules.message import Json, Message, Refusal
from kibitz.scorebook.book import Scorebook
from kibitz.scorebook.edition_store import StoredEdition
from kibitz.vision.edition import Edition
from kibitz.vision.photo import Image
from kibitz.vision.reading import Reading


class _OneEdition:
    def __init__(self, edition: Edition | None) -> None:
        self.editions: tuple[StoredEdition, ...] = ()
        if edition:
            self.hold(edition)

    def hold(self, edition: Edition) -> None:
        facts = edition.reader.facts()
        self.editions = (StoredEdition(id="0" * 16, game=edition.game, name=edition.name, hash="0" * 64, facts=facts),)

    def get(self, edition: str | None) -> StoredEdition | None:
        return self.editions[0] if edition and self.editions else None

    def find(self, edition: str) -> StoredEdition:
        return self.editions[0]

    def prefer(self, edition: str) -> None:
        """There is only one."""


class VirtualTable:
    """With an edition it has a camera. A panel's edges must be stamped by `clock`."""

    def __init__(self, edition: Edition | None = None, book: Scorebook | None = None, sheets: bool = True) -> None:
        self.edition = edition  # with the cards that have been learnt in play
        self._to_learn: list[CardToLearn] = []
        self.edition_store = _OneEdition(edition)
        self.now = 0.0
        matches = OpenMatches(book or Scorebook(), self.edition_store, sheets=sheets)
        table = Table(matches, edition is not None, self._to_learn.append)
        self.referee = Referee(table, self.now)
        self._presenter = Presenter(None)
        self._previous: Reading | None = None

    @property
    def snapshot(self) -> Snapshot:
        return self.referee.snapshot

    def clock(self) -> float:
        return self.now

    def connect(self, panel: Panel) -> None:
        self._presenter = Presenter(panel)
        self._presenter.present(self.snapshot)
        panel.listen(self.step)

    def step(self, event: Event) -> Message | None:
        refused = self.referee.step(event, self.now)
        self._presenter.present(self.snapshot)
        if self._to_learn:
            self._learn(self._to_learn.pop(0))
        return refused

    def _learn(self, job: CardToLearn) -> None:
        assert self.edition is not None
        failure = None
        try:
            self.edition, self._previous = after_learning(self.edition, job).checked(), None
            self.edition_store.hold(self.edition)
        except Refusal as refusal:
            failure = refusal.message
        self.step(Refiled(news_of_learning(failure)))

    def advance(self, to: float) -> None:
        while (deadline := self.referee.next_deadline()) <= to:
            self.now = max(self.now, deadline)
            self.step(Tick())
        self.now = max(self.now, to)

    def command(self, command: Json) -> Message | None:
        """Returns the reason if it is refused."""
        try:
            order = parse_order(command, self.now)
        except Refusal as refusal:
            return refusal.message
        return self.step(order)

    def frame(self, image: Image) -> None:
        assert self.edition is not None
        self._previous = self.edition.reader.read(image, self._previous)
        self.sight(image, self._previous)

    def sight(self, image: Image, reading: Any) -> None:
        self.step(Sighting(self.now, image, reading, self.referee.table.aim))

    def result(self) -> Json:
        """The match as `kibitz replay` prints it, but for `refused`."""
        match = self.referee.table.match
        if match is None:
            raise Refusal("no_match")
        state, names = match.state, [name or _unnamed(seat, match.names) for seat, name in enumerate(match.names)]
        totals = {} if state.totals is None else {"totals": dict(zip(names, state.totals, strict=True))}
        ending = {"over": state.over, "winners": [names[seat] for seat in state.winners]}
        return match.game.result(state, names) | totals | ending | ({"abandoned": True} if state.abandoned else {})


def _unnamed(seat: int, taken: Sequence[str | None]) -> str:
    """Results are keyed by name, so it has to differ from the others'."""
    name = f"Player {seat + 1}"
    return f"{name} ({seat + 1})" if name in taken else name
