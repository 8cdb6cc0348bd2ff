"""What the routes work with."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol, cast

from flask import current_app

from kibitz.referee.camera.library import Library
from kibitz.referee.loop import Loop
from kibitz.referee.texts.words import Language
from kibitz.rules.message import Json
from kibitz.scorebook.store import Store
from kibitz.web.admissions import Admissions
from kibitz.web.limits import CHANGES_PER_WINDOW, MAX_STREAMS, WINDOW, OneAtATime, RateLimit


class Demo(Protocol):
    """A simulated table and panel, which the visitor may reach into."""

    def view(self) -> Json: ...

    def sit(self, seat: int | None) -> None: ...

    def act(self, gesture: str) -> None:
        """Raises a Refusal for a gesture that makes no sense now."""

    def press(self, button: str, down: bool) -> None: ...


@dataclass(frozen=True)
class Services:
    loop: Loop
    store: Store
    library: Library
    admissions: Admissions
    kit: Callable[[Language], bytes]  # the practice kit's PDF, in a language
    panel_cards: Callable[[Language], bytes]  # the same for what lies beside the panel
    address: Callable[[], str | None] = lambda: None  # where phones reach the page, if they can
    host_names: Sequence[str] = ()
    demo: Demo | None = None
    streams: threading.Semaphore = field(default_factory=lambda: threading.Semaphore(MAX_STREAMS))
    heavy: OneAtATime = field(default_factory=OneAtATime)
    changes: RateLimit = field(default_factory=lambda: RateLimit(CHANGES_PER_WINDOW, WINDOW))


def services() -> Services:
    return cast(Services, current_app.extensions["kibitz"])
