"""The photo that is being judged at the table, for as long as it has a question."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from kibitz.referee.events import Photographed
from kibitz.referee.matches.match import Match
from kibitz.referee.photos.judge import Ruling, Subject
from kibitz.referee.texts.prompt import Prompt
from kibitz.rules.message import Message, Refusal


def subject_of(match: Match[Any] | None) -> Subject | None:
    if match is None or match.game.photos is None or match.state.over:
        return None
    return match.game.photos.subject(match.state)


@dataclass(frozen=True)
class _Open:
    match: Match[Any]
    subject: Subject
    ruling: Ruling


class OpenPhoto:
    def __init__(self) -> None:
        self._open: _Open | None = None
        self._taken = 0

    def take(self, match: Match[Any] | None, photo: Photographed) -> None:
        """It replaces an earlier photo, unless it is refused."""
        is_in_time = match is not None and match.record.id == photo.aim.match and subject_of(match) == photo.subject
        if not (is_in_time and match and match.game.photos):
            raise Refusal("photo_too_late")
        self._open = _Open(match, photo.subject, match.game.photos.ruling(match, photo.image, photo.reading))
        self._taken += 1
        self.advance(match)

    def advance(self, match: Match[Any] | None) -> Prompt | None:
        """Commits what the photo proves by now, or returns its question. After a refusal the photo is dropped."""
        photo, self._open = self._open, None
        if photo is None or photo.match is not match or photo.subject != subject_of(match):
            return None
        if (question := photo.match.carry_out(photo.ruling())) is None:
            return None
        self._open = photo
        # The same question about another photo needs another id, for its picture and its answer.
        return replace(
            question, message=Message(question.message.code, {**question.message.values, "photo": self._taken})
        )
