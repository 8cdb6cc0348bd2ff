"""One measured figure, and the target that it is held against."""

from __future__ import annotations

from dataclasses import dataclass

from kibitz.rules.message import Json


@dataclass(frozen=True)
class Figure:
    what: str
    value: float
    unit: str
    most: float | None = None  # without a target it is a baseline

    @property
    def passed(self) -> bool:
        return self.most is None or self.value <= self.most

    def as_json(self) -> Json:
        return {**vars(self), "value": round(self.value, 3), "passed": self.passed}

    def summary(self) -> str:
        verdict = "" if self.most is None else f"at most {self.most:g}: {'pass' if self.passed else 'MISS'}"
        return f"{self.what:<66}{self.value:9.2f} {self.unit:<9}{verdict}".rstrip()
