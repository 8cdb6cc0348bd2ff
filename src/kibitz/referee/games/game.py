"""What the referee needs to know of a game, and all that is its own."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Generic, TypeVar

from kibitz.inputs import Model
from kibitz.referee.camera.watch import Facts, Watch
from kibitz.referee.effects import News
from kibitz.referee.games.figure import Figure
from kibitz.referee.matches.so_far import MatchSoFar, S
from kibitz.referee.photos.judge import PhotoJudge
from kibitz.referee.texts.prompt import Prompt
from kibitz.referee.texts.words import Texts
from kibitz.rules.match import Action, Points, Seat
from kibitz.rules.message import Json, Message, Refusal, say
from kibitz.scorebook.records import Player, Record

Options = TypeVar("Options", bound=Model)


class Game(ABC, Generic[S, Options, Facts]):
    """A subclass must give `name`, `actions` and the abstract methods. The rest is optional.

    `S` is its state in the rules, `Options` what a match can be started with, and `Facts` what it needs to know
    of an edition: None for a game without a camera.
    """

    name: ClassVar[str]
    actions: ClassVar[tuple[type[Action], ...]]
    seats: ClassVar[range] = range(2, 5)
    menu_button: ClassVar[str | None] = None  # the colour that chooses it on the panel; with none, a page does
    texts: ClassVar[Texts] = {}  # its messages, unless they have a file in texts/catalogue/
    oldest_starts: ClassVar[bool] = False
    secret: ClassVar[bool] = False  # the camera can see what the players must not
    parallel: ClassVar[bool] = False  # any number of its matches may be played beside the table
    required: ClassVar[tuple[str, ...]] = ()  # options that a recording without an edition has to give
    under_camera: ClassVar[str | None] = None  # what each player of a filmed recording has to give
    photos: ClassVar[PhotoJudge[Any, Any] | None] = None  # judges photos from a phone in the hand
    samples_path: ClassVar[str | None] = None  # where the API serves the pictures of `samples`, under an edition
    figures: ClassVar[tuple[Figure, ...]] = ()  # what its pages in the history show besides plays and scores

    def facts_from(self, stored: Json) -> Facts:
        """Parses what an edition's reader has said of it."""
        raise NotImplementedError(f"{self.name} has no editions")

    def samples(self, facts: Facts) -> Sequence[str]:
        """The things of an edition that its reader has a picture of, for the page."""
        return ()

    @abstractmethod
    def options(self, given: Json, facts: Facts | None) -> Options:
        """The given options, checked and completed, so that the log does not depend on later defaults."""

    def require_players(self, count: int) -> None:
        if count not in self.seats:
            raise Refusal("player_count", game=self.name, least=self.seats[0], most=self.seats[-1])

    def highest_wins(self, options: Options) -> bool:
        return True

    def options_beside(self, given: Json) -> Json:
        """With the defaults that differ for a match beside the table."""
        return given

    def options_for(self, options: Json, seats: Sequence[Seat]) -> Json:
        """The stored options, for a rematch of only these seats."""
        return options

    def goal(self, options: Options) -> Message | None:
        """What wins, short enough for one line on a phone."""
        return None

    def seated(self, players: Sequence[Player], facts: Facts) -> tuple[Player, ...]:
        """The players, checked and completed for this edition."""
        return tuple(players)

    @abstractmethod
    def begin(self, seats: int, options: Options) -> S:
        """The state before the first action."""

    @abstractmethod
    def about(self, state: S) -> dict[str, int]:
        """The round, claim or move that an entry which led to this state belongs to."""

    @abstractmethod
    def sheet(self, state: S) -> Mapping[str, object]:
        """What everyone may know, as a TypedDict of the game's own. It is stored, and goes to the page."""

    def private(self, state: S, seat: Seat, withheld: Sequence[Action]) -> Json | None:
        """What only this seat's phone may know, without what other phones have entered there: `withheld`."""
        return None

    def points(self, state: S) -> Sequence[Sequence[Points | None]]:
        """By round, then by seat."""
        return []

    def played_at(self, state: S) -> float | None:
        """The date that the players have given the match, in seconds since 1970."""
        return None

    def note(self, state: S) -> str:
        """What the players have written about the match, for all to read."""
        return ""

    def no_winner(self) -> Message:
        """What is said at an end that crowns nobody."""
        return say("drawn")

    @abstractmethod
    def result(self, state: S, names: Sequence[str]) -> Json:
        """The game's own keys in the output of `kibitz replay`."""

    def recording_version(self, record: Record) -> int:
        """The oldest version of the format that holds this match, so that an earlier kibitz replays what it can."""
        return 1

    @abstractmethod
    def announce(self, before: S, action: Action, after: S) -> list[News]:
        """What the table is told of an action."""

    @abstractmethod
    def prompt(self, match: MatchSoFar[S]) -> Prompt:
        """What is awaited when the camera has nothing to add."""

    def last_question(self, state: S) -> Prompt | None:
        """What is still asked after the end, because the answer can change it."""
        return None

    def checked(self, state: S, action: Action, withheld: Sequence[Action]) -> Action:
        """A phone's action, completed or refused. The rules cannot be as strict, since stored matches must open."""
        return action

    def player_of(self, state: S, action: Action) -> Seat | None:
        """The player for whom the table may enter this, and an opponent's phone may not."""
        return None

    def deciders(self, state: S, action: Action) -> Sequence[Seat]:
        """The seats that have to agree to this, as far as phones hold them."""
        return ()

    def described(self, state: S, action: Action) -> Message:
        """What the `deciders` are asked to agree to."""
        raise NotImplementedError(f"{self.name} asks for no consent")

    def owner_of(self, action: Action) -> Seat | None:
        """The seat whose own phone alone may send this."""
        return None

    def is_answer(self, action: Action) -> bool:
        """Whether it settles the open question, and so is for the player who was asked."""
        return False

    def undo_needs_all(self, before: S, action: Action) -> bool:
        return False

    def seat_pressed(self, state: S, seat: Seat, at: float) -> Action | None:
        """What a seat's button does, `at` seconds into the match."""
        return None

    def colour_tapped(self, state: S, colour: str, seat: Seat | None) -> Action | None:
        """`seat` is the one whose button was pressed just before, if any."""
        return None

    def confirmation(self, match: MatchSoFar[S], action: Action) -> Message | None:
        """What the panel asks before a tap that may have been a slip."""
        return None

    def watch(self, match: MatchSoFar[S], facts: Facts) -> Watch[S, Any, Facts] | None:
        """What follows a match through the camera."""
        return None
