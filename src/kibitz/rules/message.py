"""What kibitz tells people: a code and its values, put into words only at the edge."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]


@dataclass(frozen=True)
class Message:
    code: str
    values: Mapping[str, Any] = field(default_factory=dict)

    def as_json(self) -> Json:
        return {"code": self.code, "values": dict(self.values)}


def say(code: str, /, **values: Any) -> Message:
    return Message(code, values)


class Refusal(Exception):
    """Something cannot be done, for a reason that a player or the owner understands."""

    def __init__(self, code: str, /, **values: Any) -> None:
        super().__init__(code, values)
        self.message = Message(code, values)
