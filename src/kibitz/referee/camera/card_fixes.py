"""Takes what the table says of the card in play to the round, and to the edition."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from kibitz.referee.camera.watch import CardInPlay, Watch
from kibitz.referee.effects import Effects, News
from kibitz.referee.events import CardFixed
from kibitz.referee.snapshot import ShownCard
from kibitz.rules.message import Json, Refusal, say
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.card_transfer import transferred
from kibitz.vision.taught_card import ID_LENGTH, SeenCard, TaughtCard


@dataclass(frozen=True)
class CardToLearn:
    edition: str
    card: TaughtCard  # cut out, with its id
    covered: bool = False  # then only its content is taken, for the learnt card of that id


LearnCard = Callable[[CardToLearn], object]  # must not block


@dataclass(frozen=True)
class _Fixed:
    appearance: str
    card: TaughtCard
    covered: bool
    awaits_picture: bool


class CardFixes:
    """A card's `appearance` names one stay of it in the middle, so that a late tap cannot act on the next card."""

    def __init__(self, learn: LearnCard | None) -> None:
        self._learn = learn
        self._last: _Fixed | None = None

    def shown(self, watch: Watch[Any, Any, Any] | None) -> ShownCard | None:
        """The card in play as the camera has it, or as the table has last fixed it."""
        if watch is None or (in_play := watch.card_in_play()) is None:
            return None
        appearance, last = _appearance(watch, in_play), self._last
        if last and last.appearance == appearance:
            known = None if last.awaits_picture else last.card.id
            fixed = SeenCard(last.card.corners, last.card.content(), known, covered=last.covered)
            return ShownCard(appearance, in_play.in_doubt, fixed, last.card.photo.decoded)
        return ShownCard(appearance, in_play.in_doubt, in_play.card, lambda: in_play.frame)

    def confirm_in_play(self, watch: Watch[Any, Any, Any] | None, content: Json | None) -> Effects[None]:
        """For a command, whose points are pixels of the frame that the card in play is in now."""
        if watch is None or (in_play := watch.card_in_play()) is None:
            raise Refusal("no_card_in_play")
        card = in_play.taught(watch.match.record.setup.game, content).cut_out(Pyramid(in_play.frame))
        yield from self.fix(
            watch, CardFixed(_appearance(watch, in_play), card, in_play.card.known, in_play.card.covered)
        )

    def fix(self, watch: Watch[Any, Any, Any], fix: CardFixed) -> Effects[None]:
        """A card that has left the middle meanwhile is still learnt, and leaves the new round alone."""
        if not fix.appearance.startswith(watch.match.record.id):
            raise Refusal("card_gone")
        in_play = watch.card_in_play()
        awaits_picture = fix.covered and fix.known is None
        card = fix.card.model_copy(update={"id": fix.known or _id_of(fix.appearance)})
        if in_play and _appearance(watch, in_play) == fix.appearance:
            yield from watch.card_confirmed(transferred(card, Pyramid(in_play.frame), in_play.card.corners))
            self._last = _Fixed(fix.appearance, card, fix.covered, awaits_picture)
        elif awaits_picture:
            raise Refusal("card_gone")
        if awaits_picture:
            yield News(say("card_awaits_picture"))
        else:
            self._hand_on(watch, card, fix.covered)

    def look_for_picture(self, watch: Watch[Any, Any, Any]) -> None:
        """A card that was fixed while something covered it is learnt from its first uncovered frame."""
        last = self._last
        if last is None or not last.awaits_picture or (in_play := watch.card_in_play()) is None:
            return
        if _appearance(watch, in_play) == last.appearance and not in_play.card.covered:
            frame = Pyramid(in_play.frame)
            card = transferred(last.card, frame, in_play.card.corners).cut_out(frame)
            self._last = replace(last, card=card, covered=False, awaits_picture=False)
            self._hand_on(watch, card, covered=False)

    def _hand_on(self, watch: Watch[Any, Any, Any], card: TaughtCard, covered: bool) -> None:
        if self._learn and (edition := watch.match.record.setup.edition):
            self._learn(CardToLearn(edition, card, covered))


def _appearance(watch: Watch[Any, Any, Any], in_play: CardInPlay) -> str:
    return f"{watch.match.record.id}-{in_play.since:.3f}"


def _id_of(appearance: str) -> str:
    """The same for every fix of one appearance, so that a second fix replaces the first."""
    return hashlib.sha256(appearance.encode()).hexdigest()[:ID_LENGTH]
