"""What a game gives so that a photo from the hand can settle things."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Generic

from kibitz.inputs import Model
from kibitz.referee.effects import Effects, Picture
from kibitz.referee.matches.so_far import MatchSoFar, S
from kibitz.referee.texts.prompt import Prompt
from kibitz.rules.match import Seat
from kibitz.rules.message import Json, Message, Refusal
from kibitz.vision.photo import Image
from kibitz.vision.reading import R, Reading

# Yields the actions that a photo proves, or returns the question that has to be answered first. It is called again
# after each answer, until it returns None.
Ruling = Callable[[], Effects[Prompt | None]]


class Subject(Model):
    """What a photo is taken of. The phone names it, so that a late photo cannot settle the next round or claim."""

    round: int
    player: Seat | None = None


@dataclass(frozen=True)
class Verdict:
    message: Message
    picture: Picture
    correct: bool | None = None  # None where it is open, or no matter of right and wrong


@dataclass(frozen=True)
class Check:
    verdicts: Sequence[Verdict]
    details: Json = field(default_factory=dict)  # the game's own keys in the API's answer


class PhotoJudge(ABC, Generic[S, R]):
    """`check` and `ruling` refuse a photo that shows too little, and say what is missing."""

    @abstractmethod
    def check(self, photo: Image, reading: R) -> Check:
        """What the photo shows, with no match."""

    @abstractmethod
    def subject(self, state: S) -> Subject | None:
        """What a photo would settle now, if anything."""

    @abstractmethod
    def ruling(self, match: MatchSoFar[S], photo: Image, reading: R) -> Ruling:
        """Only called while there is a subject."""


def unclear(reading: Reading, lacking: Message) -> Refusal:
    """The reader's own doubt says more than what is lacking."""
    return Refusal("photo_unclear", cause=(reading.doubt or lacking).as_json())
