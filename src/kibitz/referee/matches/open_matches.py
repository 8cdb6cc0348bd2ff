"""Opens and creates matches. Any number can take commands, and one of them has the camera and the panel."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any

from kibitz.referee.games.registry import game_named
from kibitz.referee.matches.beside import Beside
from kibitz.referee.matches.match import KeepPhoto, Match
from kibitz.referee.matches.rematch import seats_for_rematch
from kibitz.referee.matches.setups import Editions, Start
from kibitz.rules.match import Seat
from kibitz.rules.pad import LAST_DATE
from kibitz.scorebook.book import Scorebook
from kibitz.scorebook.edition_store import StoredEdition
from kibitz.scorebook.records import Record, Setup, Standing, new_id


class OpenMatches:
    def __init__(
        self,
        book: Scorebook,
        edition_store: Editions,
        keep_photo: KeepPhoto | None = None,
        wall_clock: Callable[[], float] = time.time,
        sheets: bool = True,
    ) -> None:
        self.book, self.edition_store = book, edition_store
        self._keep_photo, self._wall_clock, self._sheets = keep_photo, wall_clock, sheets
        self.at_table: Match[Any] | None = None
        self.beside = Beside(wall_clock)

    def addressed(self, match_id: str | None) -> Match[Any] | None:
        """The match that a command names, and by default the table's. Any other is opened from its log."""
        if match_id is None or (self.at_table and self.at_table.record.id == match_id):
            return self.at_table
        return self.beside.recall(match_id) or self.opened(self.book.match(match_id))

    def opened(self, record: Record) -> Match[Any]:
        return Match(game_named(record.setup.game), record, self.book.save, self._keep_photo, self._sheets)

    def created(self, setup: Setup, phones: dict[Seat, str], command_id: str | None = None) -> Match[Any]:
        """A new match, saved. It is not at the table until that takes it up."""
        date = min(max(0, self._wall_clock()), LAST_DATE)
        record = Record(
            id=new_id(), started_at=date, setup=setup, standing=Standing(), phones=phones, command_id=command_id
        )
        match = self.opened(record)
        match.change(record.changed(standing=match.standing(match.state)))
        return match

    def was_started_by(self, command_id: str) -> bool:
        return started_by(self.book, command_id) is not None

    def once_more(self, match: Match[Any]) -> Start:
        """How a rematch starts."""
        setup, seats = match.record.setup, seats_for_rematch(match)
        edition = stored_edition.id if (stored_edition := self.edition_of(setup)) else None
        known = {person.id for person in self.book.people()}
        staying = (setup.players[seat] for seat in seats)
        players = tuple(p if p.person in known else p.model_copy(update={"person": None}) for p in staying)
        options = match.game.options_for(setup.options, seats)
        camera = setup.edition is not None
        return Start(game=setup.game, players=players, options=options, edition=edition, camera=camera)

    def edition_of(self, setup: Setup) -> StoredEdition | None:
        """A stored match may come from elsewhere, so its hash is not trusted to name an edition of its game."""
        stored_edition = self.edition_store.get(setup.edition)
        return stored_edition if stored_edition and stored_edition.game == setup.game else None


def started_by(book: Scorebook, command_id: str) -> Record | None:
    """Among the latest matches, and without its entries."""
    return next((record for _, record in book.history() if record.command_id == command_id), None)
