"""Learns the cards that the table fixed on a thread of its own, since a new reader can take seconds."""

from __future__ import annotations

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from kibitz.referee.camera.card_fixes import CardToLearn
from kibitz.referee.camera.library import Library
from kibitz.referee.effects import News
from kibitz.referee.events import Event, Refiled
from kibitz.rules.message import Message, Refusal, say
from kibitz.vision.edition import Edition

log = logging.getLogger(__name__)


class CardLearner:
    def __init__(self, library: Library, post: Callable[[Event], object]) -> None:
        self._library, self._post = library, post
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="cards")

    def learn(self, job: CardToLearn) -> None:
        self._thread.submit(self._learn, job)

    def close(self) -> None:
        """Waits for the cards that are on their way."""
        self._thread.shutdown()

    def _learn(self, job: CardToLearn) -> None:
        failure = None
        try:
            self._library.change_cards(job.edition, lambda edition: after_learning(edition, job))
        except Refusal as refusal:
            failure = refusal.message
        except Exception as error:  # the match goes on, whatever vision throws
            log.exception("A card could not be learnt")
            failure = say("vision_failed", cause=repr(error))
        self._post(Refiled(news_of_learning(failure)))


def after_learning(edition: Edition, job: CardToLearn) -> Edition:
    return edition.with_content_of(job.card) if job.covered else edition.with_cards(edition.identified([job.card]))


def news_of_learning(failure: Message | None) -> News:
    return News(say("card_not_learnt", cause=failure.as_json()), "ask") if failure else News(say("card_learnt"))
