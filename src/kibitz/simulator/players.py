"""People at the drawn table. They read the score sheet, but reach the referee only by the camera and the buttons."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Generic, Protocol, TypeVar

from kibitz.referee.panel.controls import NO, YES
from kibitz.referee.ports import SEAT_BUTTONS
from kibitz.referee.snapshot import Snapshot
from kibitz.referee.texts.names import named
from kibitz.rules.match import Seat
from kibitz.rules.message import Json, Message
from kibitz.scorebook.records import Record
from kibitz.simulator.props import BRIGHT, SKINS, Arm
from kibitz.simulator.things import Pose, Thing
from kibitz.vision.photo import Point

D = TypeVar("D")
Script = Generator[float, None, None]  # does something step by step, and yields the seconds to wait in between

TAP_S = 0.1
REACH_S = 0.6  # for which a hand is over the table
NOTICED_WITHIN_S = 15.0  # a player who has waited so long for the referee gives up
GLANCE_S = 0.1  # between two looks at the sheet
ARMS = (Arm(SKINS[1], BRIGHT[8]), Arm(SKINS[4], BRIGHT[6]), Arm(SKINS[2], None), Arm(SKINS[0], BRIGHT[7]))


class Buttons(Protocol):
    def drive(self, button: str, down: bool) -> None: ...


@dataclass(frozen=True)
class Gesture:
    label: Message
    script: Callable[[], Script]


@dataclass(frozen=True)
class Plan:
    gesture: str
    after: float  # seconds of thinking


class Players(ABC, Generic[D]):
    """The people of one match, and the things on their table."""

    def __init__(self, design: D, snapshot: Snapshot, buttons: Buttons, rng: Random) -> None:
        self.design, self.snapshot, self.rng, self._buttons = design, snapshot, rng, buttons
        self.deeds: list[Json] = []  # what really happened, to hold the referee's result against
        self.changes = 0  # counts the times that the table has changed its look
        self.awaiting_referee = False
        self._arm: Thing | None = None
        self._sit_down()

    @property
    def record(self) -> Record:
        assert self.snapshot.record is not None
        return self.snapshot.record

    @property
    def sheet(self) -> Json:
        return self.record.standing.sheet

    @property
    def playing(self) -> list[Seat]:
        return [seat for seat in range(len(self.record.setup.players)) if seat not in self.record.standing.resigned]

    def things(self) -> list[Thing]:
        return [*self._on_table(), *filter(None, [self._arm])]

    @abstractmethod
    def gestures(self, seat: Seat) -> dict[str, Gesture]:
        """What the seat can do now."""

    @abstractmethod
    def plan(self, seat: Seat, gestures: Sequence[str]) -> Plan:
        """What a simulated player makes of them."""

    def answer(self) -> Script | None:
        """The true answer to the referee's question, on the panel. None if it is not theirs to answer."""
        question, message = self.snapshot.question, self.snapshot.waiting
        if message.code == "card_needs_fixing":
            return self._turn_up_another()
        if question is None or question.only is not None or "yes" not in question.choices:
            return None
        shown = self.snapshot.card if message.code == "card_in_doubt" else None
        is_true = self._shows_the_card(shown.card.content) if shown else self._is_true(message)
        return None if is_true is None else self._press(YES if is_true else NO)

    @abstractmethod
    def straighten(self) -> Script:
        """What people do when the referee cannot see: they set things down again, a little differently."""

    @abstractmethod
    def _is_true(self, question: Message) -> bool | None:
        """None for a question that is not about the table, such as a visitor's wish to leave."""

    def _shows_the_card(self, proposal: Json) -> bool:
        """In a game with cards: whether the page's proposal looks like the card that lies there."""
        return False

    def _turn_up_another(self) -> Script:
        """In a game with cards."""
        return self.straighten()

    def _seat_asked(self, question: Message) -> Seat | None:
        """Whom a question is about. It has their name, as people are told it."""
        names = [player.name for player in self.record.setup.players]
        told = {seat: named(Message(question.code, {"player": seat}), names).values["player"] for seat in self.playing}
        return next((seat for seat, name in told.items() if name == question.values.get("player")), None)

    @abstractmethod
    def _sit_down(self) -> None:
        """Sets the table up for the match as it stands."""

    @abstractmethod
    def _on_table(self) -> list[Thing]: ...

    def _chair(self, seat: Seat) -> int:
        """Button 1 is at the picture's bottom, the others follow clockwise."""
        return (self.record.setup.players[seat].button or seat + 1) - 1

    def _reach(self, seat: Seat, to: Point, bearing: float | None = None, height: float = 35.0) -> Script:
        """The hand is gone when this ends, and what the script does next is seen with it."""
        chair = self._chair(seat)
        self._arm = ARMS[chair].reaching(to, 90 * chair + 70 if bearing is None else bearing, height)
        self.changes += 1
        yield REACH_S
        self._arm = None
        self.changes += 1

    def _press(self, button: str, seconds: float = TAP_S) -> Script:
        self._buttons.drive(button, True)
        try:
            yield seconds
        finally:  # the match may be gone by now
            self._buttons.drive(button, False)

    def _press_own(self, seat: Seat, seconds: float = TAP_S) -> Script:
        return self._press(SEAT_BUTTONS[self._chair(seat)], seconds)

    def _slid(self, pose: Pose) -> Pose:
        """Another place for a card in the middle."""
        return Pose((self.rng.uniform(-5, 5), self.rng.uniform(-5, 5)), pose.turn + self.rng.uniform(-20, 20))

    def _until_noticed(self, before: Json) -> Script:
        """Waits for the sheet to differ from what it was."""
        self.awaiting_referee = True
        for _ in range(round(NOTICED_WITHIN_S / GLANCE_S)):
            if self.sheet != before:
                break
            yield GLANCE_S
        self.awaiting_referee = False
