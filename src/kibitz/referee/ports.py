"""What the referee needs from the world. Every time is in seconds on one monotonic clock."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Literal, Protocol

from kibitz.referee.texts.words import Equipment
from kibitz.rules.message import Message, say
from kibitz.vision.photo import Image

Clock = Callable[[], float]

SEAT_BUTTONS = ("seat1", "seat2", "seat3", "seat4")
ANSWER_BUTTONS = ("yellow", "blue", "red")
BUTTONS = SEAT_BUTTONS + ANSWER_BUTTONS  # each has an LED of the same name

Light = Literal["off", "on", "slow", "fast"]
Signal = Literal["tick", "right", "wrong", "ask", "win"]


@dataclass(frozen=True)
class Frame:
    image: Image
    at: float


CAMERA_STARTING = say("camera_starting")  # the one fault that is no trouble, and is not announced


class CameraFault(Exception):
    """The camera is missing, busy, hung or unplugged. Calling `capture` again tries to take it back."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


class Camera(Protocol):
    def capture(self) -> Frame:
        """Waits a few seconds at most for a fresh frame, opening the device if need be, or raises CameraFault."""

    def close(self) -> None: ...


@dataclass(frozen=True)
class Edge:
    """A button went down or came up. Bounces are already left out."""

    button: str
    down: bool
    at: float


class Panel(Protocol):
    def listen(self, on_edge: Callable[[Edge], object]) -> None: ...

    def held(self) -> list[str]:
        """The buttons that are down at this instant."""

    def show(self, lights: Mapping[str, Light]) -> None:
        """Sets every LED; one that is not named goes off. Never blocks."""

    def sound(self, signal: Signal) -> None:
        """Beeps, where there is a buzzer. Never blocks."""

    def close(self) -> None: ...


class Speaker(Protocol):
    def speak(self, message: Message, lacks: Collection[Equipment] = ()) -> None:
        """Never blocks."""

    def close(self) -> None: ...
