"""What the owner taps: on the card of a lesson, and on each card that is learnt."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Annotated, Self

import cv2
import numpy as np
from pydantic import Field, model_validator

from kibitz.inputs import Folded, Invalid, Model, Word
from kibitz.rules.message import Refusal
from kibitz.rules.reflection.card import COLOURS, MAX_SPHERES, Colour
from kibitz.vision.base.geometry import area_of
from kibitz.vision.lesson import Lesson, NamedOnce, Photo
from kibitz.vision.photo import Point
from kibitz.vision.taught_card import TaughtCard

MIN_AXES = 5  # four numbers fix the card's place, and a fifth checks it
MAX_AXES = 24
MAX_TOKENS = 8
OFF_CARD = 0.03  # of a card's side, by which a tap may miss it; less than the margin that its picture is kept with


class TaughtAxis(Model):
    number: Annotated[int, Field(ge=0, le=99)]
    start: Point = Field(alias="from")
    end: Point = Field(alias="to")


def _require_possible(axes: list[TaughtAxis], photo: Photo) -> None:
    if len({axis.number for axis in axes}) < len(axes):
        raise Invalid("value_axis_twice")
    photo.require_inside("axes", *(point for axis in axes for point in (axis.start, axis.end)))


class ReflectionLesson(Lesson):
    """A further lesson of an edition may leave out the spheres and the tokens."""

    axes: Annotated[list[TaughtAxis], Field(min_length=MIN_AXES, max_length=MAX_AXES)]
    spheres: Annotated[dict[Annotated[Colour, Folded], Point], NamedOnce] = Field(default={})
    tokens: Annotated[dict[Word, Point], Field(max_length=MAX_TOKENS), NamedOnce] = Field(default={})

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if self.spheres and (missing := [colour for colour in COLOURS if colour not in self.spheres]):
            raise Invalid("value_spheres_lacking", colours=missing)
        self.photo.clockwise("corners", self.corners)
        _require_possible(self.axes, self.photo)
        self.photo.require_inside("spheres", *self.spheres.values())
        self.photo.require_inside("tokens", *self.tokens.values())
        return self


class ReflectionCard(TaughtCard):
    axes: Annotated[list[TaughtAxis], Field(min_length=1, max_length=MAX_AXES)]
    spheres: Annotated[dict[Annotated[Colour, Folded], list[Point]], NamedOnce]

    @model_validator(mode="after")
    def _possible(self) -> Self:
        _require_possible(self.axes, self.photo)
        centres = [centre for centres in self.spheres.values() for centre in centres]
        if len(centres) > MAX_SPHERES:
            raise Invalid("value_too_many_spheres", most=MAX_SPHERES)
        if any(axis.start == axis.end for axis in self.axes):
            raise Invalid("value_axis_without_length")
        card = np.array(self.corners, np.float32)
        slack = OFF_CARD * math.sqrt(area_of(card))
        points = (*centres, *(point for axis in self.axes for point in (axis.start, axis.end)))
        if any(cv2.pointPolygonTest(card, point, True) < -slack for point in points):
            raise Refusal("reflection_tap_off_card")
        return self

    def with_points_moved(self, move: Callable[[Point], Point]) -> Self:
        axes = [axis.model_copy(update={"start": move(axis.start), "end": move(axis.end)}) for axis in self.axes]
        spheres = {colour: list(map(move, centres)) for colour, centres in self.spheres.items()}
        return self.model_copy(update={"axes": axes, "spheres": spheres})
