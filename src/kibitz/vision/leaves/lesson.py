"""What the owner teaches before any cards."""

from __future__ import annotations

from typing import Annotated, Self

from pydantic import Field, model_validator

from kibitz.inputs import Word, bad_value
from kibitz.rules.message import say
from kibitz.vision.lesson import Lesson, LessonPhoto, NamedOnce
from kibitz.vision.photo import Point, Quad

MAX_KINDS = 8


class LeavesLesson(Lesson):
    """Either taps in a photo of a pattern card and a puzzle card, or the five puzzle cards' fronts and backs."""

    corners: Quad | None = None  # type: ignore[assignment]
    puzzle_corners: Quad | None = None
    leaves: Annotated[dict[Word, Point], Field(min_length=2, max_length=MAX_KINDS), NamedOnce] | None = None
    backs_photo: LessonPhoto | None = None

    @model_validator(mode="after")
    def _complete(self) -> Self:
        missing = [name for name in ("corners", "puzzle_corners", "leaves") if getattr(self, name) is None]
        if missing and not (self.backs_photo and len(missing) == 3):
            raise bad_value(missing[0], say("value_missing"))
        return self
