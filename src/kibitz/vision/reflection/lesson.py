"""What the owner taps on one card."""

from __future__ import annotations

from typing import Annotated, Self

from pydantic import Field, model_validator

from kibitz.inputs import Folded, Model, Word
from kibitz.rules.reflection.card import COLOURS, Colour
from kibitz.vision.lesson import Lesson, NamedOnce
from kibitz.vision.photo import Point

MIN_AXES = 5  # four numbers fix the card's place, and a fifth checks it
MAX_AXES = 24
MAX_TOKENS = 8


class TaughtAxis(Model):
    number: Annotated[int, Field(ge=0, le=99)]
    start: Point = Field(alias="from")
    end: Point = Field(alias="to")


class ReflectionLesson(Lesson):
    """A further lesson of an edition may leave out the spheres and the tokens."""

    axes: Annotated[list[TaughtAxis], Field(min_length=MIN_AXES, max_length=MAX_AXES)]
    spheres: Annotated[dict[Annotated[Colour, Folded], Point], NamedOnce] = Field(default={})
    tokens: Annotated[dict[Word, Point], Field(max_length=MAX_TOKENS), NamedOnce] = Field(default={})

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if len({axis.number for axis in self.axes}) < len(self.axes):
            raise ValueError("two axes have the same number")
        if self.spheres and (missing := [colour for colour in COLOURS if colour not in self.spheres]):
            raise ValueError(f"spheres has no point for {', '.join(missing)}")
        self.photo.clockwise("corners", self.corners)
        self.photo.require_inside("axes", *(point for axis in self.axes for point in (axis.start, axis.end)))
        self.photo.require_inside("spheres", *self.spheres.values())
        self.photo.require_inside("tokens", *self.tokens.values())
        return self
