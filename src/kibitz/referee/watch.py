"""Follows one match through the camera's readings. Time is only ever what the referee hands in."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Generic

from kibitz.referee.events import Sighting
from kibitz.referee.game import S
from kibitz.referee.match import Match
from kibitz.referee.prompt import PUT_RIGHT, Picture, Prompt
from kibitz.rules.match import Action
from kibitz.rules.message import Json, Refusal, say
from kibitz.vision.photo import Image
from kibitz.vision.reading import R
from kibitz.vision.taught_card import SeenCard, TaughtCard

PATIENCE = 4.0  # seconds of an unsure picture before the table is told; hands pass in less


@dataclass(frozen=True)
class CardInPlay:
    frame: Image
    card: SeenCard
    in_doubt: bool  # the round cannot be judged until the table has confirmed or fixed the card


class Watch(ABC, Generic[S, R]):
    def __init__(self, match: Match[S], facts: Json) -> None:
        self.match, self.facts = match, facts
        self.latest: Sighting[R] | None = None
        self.now = 0.0
        self.seen_until = 0.0  # every frame before this has been read
        self.deadline = math.inf
        self.urgent: float | None = None  # the frame just before this moment is needed before any other
        self._unsure_since: float | None = None

    @property
    def state(self) -> S:
        return self.match.state

    def saw(self, sighting: Sighting[R]) -> None:
        if sighting.reading.status != "unsure":
            self._unsure_since = None
        elif self._unsure_since is None:
            self._unsure_since = sighting.at
        self._note(sighting)
        self.latest = sighting

    def advance(self, now: float, seen_until: float) -> Prompt | None:
        """Acts on what has settled, and returns what the camera has to add to the game's own prompt."""
        self.now, self.seen_until, self.deadline = now, seen_until, math.inf
        return self._look(self.latest) if self.latest else Prompt(say("looking"), answers={"yellow": "slow"})

    def accepts(self, action: Action) -> bool:
        """Sees a player's action first. It may refuse it, or deal with it and return False."""
        return True

    def heard(self, action: Action) -> None:
        """A player's action has been committed."""

    def hint(self, whole: bool) -> None:
        raise Refusal("not_in_this_game", do="hint")

    def card_in_play(self) -> CardInPlay | None:
        """The card that the round is played on, in the clearest frame that there is of it."""
        return None

    def card_confirmed(self, card: TaughtCard) -> None:
        """The table has said what the card in play shows. Its points are pixels of that same frame."""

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

    @abstractmethod
    def _note(self, sighting: Sighting[R]) -> None: ...

    @abstractmethod
    def _look(self, sighting: Sighting[R]) -> Prompt | None: ...


def whole_frame(sighting: Sighting[R]) -> Picture:
    frame = sighting.frame
    return lambda: frame
