"""Setting a match up: the game, its edition, its options and who plays."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated, Protocol

from pydantic import Field

from kibitz.inputs import Model, Word
from kibitz.referee.games.registry import game_named
from kibitz.referee.ports import SEAT_BUTTONS
from kibitz.rules.message import Json, Refusal
from kibitz.scorebook.book import Scorebook
from kibitz.scorebook.edition_store import StoredEdition
from kibitz.scorebook.records import MAX_PLAYERS, Player, Setup


class Editions(Protocol):
    editions: tuple[StoredEdition, ...]

    def find(self, edition: str) -> StoredEdition: ...

    def get(self, edition: str | None) -> StoredEdition | None: ...

    def prefer(self, edition: str) -> None: ...


class Start(Model):
    game: Word
    players: Annotated[tuple[Player, ...], Field(max_length=MAX_PLAYERS)]
    options: Json = Field(default_factory=dict)
    edition: str | None = None  # by default the one last used for the game
    camera: bool = True
    parallel: bool = False  # beside the table, whatever is played there


def set_up(start: Start, book: Scorebook, edition_store: Editions, has_camera: bool) -> Setup:
    game = game_named(start.game)
    game.require_players(len(start.players))
    if start.parallel and not game.parallel:
        raise Refusal("needs_the_table", game=start.game)
    stored_edition = None
    if start.edition:
        stored_edition = edition_store.find(start.edition)
        if stored_edition.game != start.game:
            raise Refusal("edition_of_other_game", edition=stored_edition.game, game=start.game)
    elif start.camera and has_camera:
        stored_edition = next((one for one in edition_store.editions if one.game == start.game), None)
    facts = game.facts_from(stored_edition.facts) if stored_edition else None
    options = game.options(game.options_beside(start.options) if start.parallel else start.options, facts)
    game.begin(len(start.players), options)  # what it refuses must not add anybody to the book
    players = _without_buttons(start.players) if start.parallel else _with_buttons(start.players)
    if stored_edition:
        players = game.seated(players, facts)
        edition_store.prefer(stored_edition.id)
    edition = stored_edition.hash if stored_edition and start.camera else None
    players = identified(players, book)
    return Setup(
        game=start.game, players=players, options=options.model_dump(), edition=edition, parallel=start.parallel
    )


def identified(players: Sequence[Player], book: Scorebook, taken: Sequence[str | None] = ()) -> tuple[Player, ...]:
    """Each named player as a person in the book, which gains those that it lacks."""
    names = [book.person(p.person).name if p.person else p.name and book.present_name(p.name) for p in players]
    given = [name.casefold() for name in (*names, *taken) if name]
    if twice := next((name for name in names if name and given.count(name.casefold()) > 1), None):
        raise Refusal("name_taken", name=twice)
    people = [book.person(p.person) if p.person else book.person_named(p.name) if p.name else None for p in players]
    return tuple(
        player.model_copy(update={"person": person.id, "name": name}) if person else player
        for player, person, name in zip(players, people, names, strict=True)
    )


def _without_buttons(players: Sequence[Player]) -> tuple[Player, ...]:
    return tuple(player.model_copy(update={"button": None}) for player in players)


def _with_buttons(players: Sequence[Player]) -> tuple[Player, ...]:
    given = [player.button for player in players if player.button]
    if len(set(given)) < len(given):
        raise Refusal("button_each")
    free = (button for button in range(1, len(SEAT_BUTTONS) + 1) if button not in given)
    return tuple(player.model_copy(update={"button": player.button or next(free, None)}) for player in players)
