"""Follows one match through the camera's readings. Time is only ever what the referee hands in."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

from kibitz.inputs import validated
from kibitz.referee.camera.sighting import Sighting
from kibitz.referee.effects import Effects, Picture, nothing
from kibitz.referee.matches.so_far import MatchSoFar, S
from kibitz.referee.texts.prompt import PUT_RIGHT, Prompt, yes_or_no
from kibitz.rules.match import Action
from kibitz.rules.message import Json, Refusal, say
from kibitz.vision.edition import card_kind
from kibitz.vision.lesson import Photo
from kibitz.vision.photo import Image
from kibitz.vision.reading import R
from kibitz.vision.taught_card import SeenCard, TaughtCard

Facts = TypeVar("Facts")

PATIENCE = 4.0  # seconds of an unsure picture before the table is told; hands pass in less
FIX_WITHIN = 30.0  # seconds for fixing a card on a phone, after which the panel is asked again


@dataclass(frozen=True)
class CardInPlay:
    frame: Image
    card: SeenCard
    in_doubt: bool  # the round cannot be judged until the table has confirmed or fixed the card
    since: float = 0.0  # when this card was first seen; it tells the card from the next, whatever the frame

    def taught(self, game: str, content: Json | None = None) -> TaughtCard:
        """With that content, or else as proposed. Its photo has the frame's size, and no data."""
        height, width = self.frame.shape[:2]
        placed = {"photo": Photo(b"", width, height), "corners": self.card.corners, "id": None}
        return validated(card_kind(game), (self.card.content if content is None else content) | placed)


class Watch(ABC, Generic[S, R, Facts]):
    """Yields the actions that the readings prove, and news. It commits nothing, and cannot change the match.

    A subclass must give `_note` and `_look`, and may override the other public methods but `saw` and `advance`.
    """

    def __init__(self, match: MatchSoFar[S], facts: Facts) -> None:
        self.match, self.facts = match, facts
        self.latest: Sighting[R] | None = None
        self.now = 0.0
        self.seen_until = 0.0  # every frame before this has been read
        self.deadline = math.inf
        self.urgent: float | None = None  # the frame just before this moment is needed before any other
        self._unsure_since: float | None = None
        self._card_denied: tuple[float, float] | None = None  # the card's `since`, and when the table said no

    @property
    def state(self) -> S:
        return self.match.state

    @property
    def reads_spot(self) -> bool:
        """Whether it reads what is laid at a spot beside the board."""
        return False

    def saw(self, sighting: Sighting[R]) -> None:
        if sighting.reading.status != "unsure":
            self._unsure_since = None
        elif self._unsure_since is None:
            self._unsure_since = sighting.at
        self._note(sighting)
        self.latest = sighting

    def advance(self, now: float, seen_until: float) -> Effects[Prompt | None]:
        """Proposes what has settled, and returns what the camera has to add to the game's own prompt."""
        self.now, self.seen_until, self.deadline = now, seen_until, math.inf
        if self.latest is None:
            return Prompt(say("looking"), answers={"yellow": "slow"})
        return (yield from self._look(self.latest))

    def accepts(self, action: Action) -> Effects[bool]:
        """Sees a player's action first. It may refuse it, or deal with it and return False."""
        return nothing(True)

    def heard(self, action: Action) -> None:
        """A player's action has been committed."""

    def hint(self, whole: bool) -> None:
        raise Refusal("not_in_this_game", do="hint")

    def card_in_play(self) -> CardInPlay | None:
        """The card that the round is played on, in the clearest frame that there is of it."""
        return None

    def card_confirmed(self, card: TaughtCard) -> Effects[None]:
        """The table has said what the card in play shows. Its points are pixels of that same frame.

        This also comes for a card that was not in doubt, and again for the same card. The round is then put right.
        """
        return nothing(None)

    def live(self) -> Json:
        """What the page may show of the table, beyond the sheet."""
        return {}

    def _lasted(self, since: float, seconds: float, until: float | None = None) -> bool:
        """Whether the camera has seen so long go by; if not, the referee will look again when it has."""
        if (self.seen_until if until is None else until) >= since + seconds:
            return True
        if since + seconds > self.now:
            self.deadline = min(self.deadline, since + seconds)
        return False

    def _doubt(self, sighting: Sighting[R]) -> Prompt | None:
        """Says what is in the way, once it has been there for a while."""
        doubt = sighting.reading.doubt
        if doubt and self._unsure_since is not None and self._lasted(self._unsure_since, PATIENCE):
            return Prompt(say("cannot_see", cause=doubt.as_json()), answers=PUT_RIGHT)
        return None

    def _ask_about_card(self) -> Prompt | None:
        """Asks while the card in play is in doubt. Phones show the proposal, and can fix it.

        A yes holds for the round but teaches nothing: on the panel it may be given without a look at the proposal.
        """
        in_play = self.card_in_play()
        if in_play is None or not in_play.in_doubt:
            return None
        denied = self._card_denied
        if denied and denied[0] == in_play.since and not self._lasted(denied[1], FIX_WITHIN, self.now):
            return Prompt(say("card_needs_fixing"), answers=PUT_RIGHT)
        yes, no = partial(self._accept_proposal, in_play), partial(self._deny_proposal, in_play)
        return yes_or_no(say("card_in_doubt"), None, yes, no)

    def _accept_proposal(self, in_play: CardInPlay) -> Effects[None]:
        return self.card_confirmed(in_play.taught(self.match.record.setup.game))

    def _deny_proposal(self, in_play: CardInPlay) -> None:
        self._card_denied = (in_play.since, self.now)

    @abstractmethod
    def _note(self, sighting: Sighting[R]) -> None:
        """Remembers what it needs of a reading. Called once for each, in order."""

    @abstractmethod
    def _look(self, sighting: Sighting[R]) -> Effects[Prompt | None]:
        """Yields what is proved by now, and returns what to say or ask. Called twice in every step."""


def whole_frame(sighting: Sighting[R]) -> Picture:
    frame = sighting.frame
    return lambda: frame
