"""The table at one moment, as a value that other threads can hold."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from kibitz.referee.effects import Picture
from kibitz.referee.panel.lights import Lights
from kibitz.referee.photos.judge import Subject
from kibitz.referee.ports import Signal
from kibitz.referee.texts.words import Equipment
from kibitz.rules.match import Seat
from kibitz.rules.message import Json, Message
from kibitz.scorebook.records import Record
from kibitz.vision.taught_card import SeenCard


@dataclass(frozen=True)
class Announced:
    number: int
    batch: int  # the number of the first that was announced together with it
    message: Message
    signal: Signal
    seat: Seat | None


@dataclass(frozen=True)
class Question:
    id: str
    choices: Mapping[str, Message]
    only: Seat | None
    picture: Picture | None = field(compare=False)


@dataclass(frozen=True)
class ShownCard:
    """The card in play, for the table to check."""

    appearance: str
    in_doubt: bool
    card: SeenCard
    picture: Picture = field(compare=False)


@dataclass(frozen=True, kw_only=True)
class Snapshot:
    """Holds secrets: it leaves the process only through `view`. Its messages already carry names."""

    record: Record | None
    step: int
    undo: int | None  # the entry that an undo would take back
    private: Mapping[Seat, Json | None]
    live: Json | None  # None when no camera follows the match
    photo_subject: Subject | None  # what a photo from the hand would settle
    card: ShownCard | None
    waiting: Message
    needs_attention: bool
    question: Question | None
    news: tuple[Announced, ...]
    lights: Lights
    chosen: str | None
    joined: tuple[int, ...]  # the buttons whose players have joined on the panel
    form: Json | None  # of the chosen game
    goal: Message | None
    secret: bool
    has_camera: bool
    lacks: tuple[Equipment, ...]
    camera_fault: Message | None
    faults: tuple[Message, ...]
    knocking: str | None
    refiled: int  # counts changes to people, editions and past matches
    pad_changes: Mapping[str, int]  # of the pads beside the table that changed last
