"""The referee's own questions, such as "End the match?". They come before the game's, and lapse."""

from __future__ import annotations

import math
from dataclasses import replace

from kibitz.referee.effects import Reply
from kibitz.referee.texts.prompt import Prompt, lit, yes_or_no
from kibitz.rules.match import Seat
from kibitz.rules.message import Message

CONFIRM_WITHIN = 30.0  # seconds; after that a request that nobody confirmed lapses


class Confirmations:
    def __init__(self) -> None:
        self.open: Prompt | None = None
        self.deadline = math.inf
        self._step = 0  # the match's, when it was asked

    def ask(self, message: Message, yes: Reply, only: Seat | None, step: int, now: float) -> Prompt:
        prompt = yes_or_no(message, only, yes, lambda: None)
        if only is not None:
            prompt = replace(prompt, seats=lit([only], "slow"), answers={}, only=only)
        self.open, self._step, self.deadline = prompt, step, now + CONFIRM_WITHIN
        return prompt

    def withdraw(self) -> None:
        self.open, self.deadline = None, math.inf

    def advance(self, step: int, now: float) -> None:
        if step != self._step or now >= self.deadline:
            self.withdraw()
