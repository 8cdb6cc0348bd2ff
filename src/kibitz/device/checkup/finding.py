from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from kibitz.rules.message import Message

# "skipped": nothing is known to be wrong, but nothing was checked.
Level = Literal["ok", "skipped", "warning", "fault"]


@dataclass(frozen=True)
class Finding:
    level: Level
    message: Message
