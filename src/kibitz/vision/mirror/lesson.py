"""What the owner teaches: the board in its start position, and perhaps bare, with the seals beside it."""

from __future__ import annotations

from typing import Annotated, Literal

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from kibitz.inputs import Folded
from kibitz.rules.message import Refusal
from kibitz.rules.mirror.board import MAX_SIDE, Board
from kibitz.vision.lesson import Lesson, LessonPhoto, Photo
from kibitz.vision.photo import Image, Point

Seal = Annotated[Literal["red", "yellow", "blue"], Folded]
Row = Annotated[str, BeforeValidator(lambda row: "".join(row.split()) if isinstance(row, str) else row)]


class MirrorLesson(Lesson):
    start: Annotated[tuple[Row, ...], Field(max_length=MAX_SIDE)]
    empty_photo: LessonPhoto | None = None
    seals: dict[Seal, Point] | None = None  # in the empty photo, where there is one
    spot: Point | None = None

    def photo_of(self, key: str) -> Photo:
        return (self.empty_photo or self.photo) if key == "seals" else self.photo

    @model_validator(mode="after")
    def _possible(self) -> MirrorLesson:
        board = Board.from_rows(self.start)
        if len(board.pieces) == board.files * board.ranks:
            raise Refusal("mirror_no_bare_square")
        self.photo.clockwise("corners", self.corners)
        if self.seals:
            if missing := [seal for seal in ("red", "yellow", "blue") if seal not in self.seals]:
                raise Refusal("mirror_seal_missing", seal=missing[0])
            self.photo_of("seals").require_inside("seals", *self.seals.values())
        if self.spot:
            self.photo.require_inside("spot", self.spot)
        return self

    @property
    def size(self) -> tuple[int, int]:
        return len(self.start[0]), len(self.start)

    @property
    def standing(self) -> Image:
        """[side, y, x]: whether a piece of gold's, or of blue's, starts on that square."""
        letters = np.array([list(row) for row in self.start])
        return np.array([np.char.isupper(letters), np.char.islower(letters)])
