"""The form of the match that is being set up. The table keeps it, so every phone and the panel fill in the same one."""

from __future__ import annotations

from typing import Annotated, Any

from pydantic import Field

from kibitz.inputs import MAX_NAME_LENGTH, Model, Word, bad_value, validated
from kibitz.referee.games.game import Game
from kibitz.referee.matches.setups import Start
from kibitz.referee.ports import SEAT_BUTTONS
from kibitz.rules.message import Json, say
from kibitz.scorebook.records import MAX_PLAYERS, Id, Pixel

Chair = Annotated[int, Field(ge=1, le=MAX_PLAYERS)]  # numbered clockwise, as the panel's buttons are


class FormPlayer(Model):
    name: Annotated[str, Field(max_length=MAX_NAME_LENGTH)] = ""  # as typed so far
    token: Word | None = None
    place: tuple[Pixel, Pixel] | None = None


class ChangeForm(Model):
    """Holds only what has changed, so that two phones can type at once. A player that is null leaves."""

    game: Word
    players: dict[Chair, FormPlayer | None] = Field(default={})
    first: Chair | None = None
    options: Json = Field(default={})
    edition: Id | None = None
    camera: bool | None = None


class SetupForm:
    def __init__(self) -> None:
        self.joined: list[int] = []  # the buttons that were pressed to play, in that order; they outlast a match
        self._version = 0
        self.clear()

    def clear(self) -> None:
        self._game: Game[Any, Any, Any] | None = None
        self._players: dict[int, FormPlayer] = {}
        self._first: int | None = None
        self._options: Json = {}
        self._edition: str | None = None
        self._camera = True

    def open(self, game: Game[Any, Any, Any]) -> None:
        """Names that were typed for another game stay."""
        if game is not self._game:
            named = [(chair, FormPlayer(name=player.name)) for chair, player in sorted(self._named().items())]
            self.clear()
            self._game, self._players = game, dict(named[: game.seats[-1]])
            self._follow_panel()

    def join_or_leave(self, button: int) -> None:
        self.joined = [one for one in self.joined if one != button] if button in self.joined else [*self.joined, button]
        self._follow_panel()

    def change(self, change: ChangeForm) -> None:
        """A change that the start, or the choice of another game, has overtaken does nothing."""
        game = self._game
        if game is None or game.name != change.game:
            return
        players = dict(self._players)
        for chair, given in change.players.items():
            if chair > (chairs := max(len(SEAT_BUTTONS), game.seats[-1])):
                raise bad_value("players", say("value_too_large", limit=chairs))
            if given is None:
                players.pop(chair, None)
            else:
                players[chair] = players.get(chair, FormPlayer()).model_copy(
                    update=given.model_dump(exclude_unset=True)
                )
        game.require_players(len(players))
        options = self._options | change.options
        known = game.options(options, None).model_dump()
        self._players, self._options = players, {key: value for key, value in options.items() if key in known}
        self._first, self._edition = change.first or self._first, change.edition or self._edition
        self._camera = self._camera if change.camera is None else change.camera
        self._version += 1

    def as_json(self) -> Json:
        return {
            "version": self._version,
            "players": {str(chair): player.model_dump() for chair, player in sorted(self._players.items())},
            "first": self._clockwise(list(self._players))[0],
            "options": self._options,
            "edition": self._edition,
            "camera": self._camera,
        }

    def start_from_panel(self, game: str) -> Start:
        """Those who have pressed their buttons play, with whatever phones have entered for them."""
        entered = {button: self._players.get(button, FormPlayer()) for button in self._clockwise(self.joined)}
        players = [
            player.model_dump() | {"name": player.name.strip() or None, "button": button}
            for button, player in entered.items()
        ]
        choices = {"options": self._options, "edition": self._edition, "camera": self._camera}
        return validated(Start, {"game": game, "players": players, **choices})

    def _named(self) -> dict[int, FormPlayer]:
        return {chair: player for chair, player in self._players.items() if player.name.strip()}

    def _clockwise(self, chairs: list[int]) -> list[int]:
        """From the one that starts. Where that is the oldest player, they are asked to press their button first."""
        pressed_first = self.joined[:1] if self._game and self._game.oldest_starts else []
        first = next((chair for chair in (self._first, *pressed_first) if chair and chair in chairs), 1)
        return sorted(chairs, key=lambda chair: (chair - first) % MAX_PLAYERS)

    def _follow_panel(self) -> None:
        """Those who have pressed their buttons take the places of the players who have no name yet."""
        if self._game is None:
            return
        players, seats = self._named(), self._game.seats
        for chairs, enough in ((self.joined, seats[-1]), (range(1, len(SEAT_BUTTONS) + 1), seats[0])):
            for chair in chairs:
                if len(players) < enough:
                    players[chair] = self._players.get(chair, FormPlayer())
        self._players = players
        self._version += 1
