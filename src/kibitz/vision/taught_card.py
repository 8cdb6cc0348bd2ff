"""A card with its content: as a reader proposes it, and as the owner confirmed it and the edition keeps it."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from kibitz.rules.message import Json, Refusal
from kibitz.vision.base.geometry import as_point, as_quad, extent_of, outline_of, pose_between, projected
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.lesson import Photo, PointsInPhoto
from kibitz.vision.photo import Point, Quad, encode_jpeg

MIN_CARD_PX = 32  # a card's shorter side in the photo that it is learnt from
MAX_ASPECT = 3  # its longer side over its shorter; more is a slip of the finger
KEPT_PX = (96, 448)  # the least for the kept picture's shorter side, and the most for its longer
KEPT_MARGIN = 0.05  # of the card's shorter side, so that a corner which was tapped too far in can be moved out
KEPT_QUALITY = 90
ID_LENGTH = 12


class TaughtCard(PointsInPhoto):
    """One face of a card. Each game adds the fields of its content."""

    corners: Quad
    id: Annotated[str, Field(pattern=f"^[0-9a-f]{{{ID_LENGTH}}}$")] | None = None  # given by the edition

    @model_validator(mode="after")
    def _outlines_a_card(self) -> Self:
        self.photo.clockwise("corners", self.corners)
        short, long = sorted(extent_of(self.corners))
        if short < MIN_CARD_PX:
            raise Refusal("card_too_small", pixels=MIN_CARD_PX)
        if long > MAX_ASPECT * short:
            raise Refusal("card_misshapen")
        return self

    def with_points_moved(self, move: Callable[[Point], Point]) -> Self:
        """A game whose content has points in the photo must override this, and move each of them."""
        return self

    def content(self) -> Json:
        return self.model_dump(mode="json", by_alias=True, exclude_none=True, exclude=set(TaughtCard.model_fields))

    def cut_out(self, photo: Pyramid) -> Self:
        """The card with a small straightened picture in place of its photo, and with an id."""
        extent = np.array(extent_of(self.corners))
        extent *= min(max(1, KEPT_PX[0] / extent.min()), KEPT_PX[1] / extent.max())
        (width, height), margin = extent.round().astype(int).tolist(), round(KEPT_MARGIN * extent.min())
        corners, size = outline_of((width, height)) + margin, (width + 2 * margin, height + 2 * margin)
        data = encode_jpeg(photo.straightened(pose_between(corners, self.corners), size), KEPT_QUALITY, True)
        onto_picture = pose_between(self.corners, corners)
        moved = self.with_points_moved(lambda point: as_point(projected(onto_picture, point)))
        identity = self.id or hashlib.sha256(data).hexdigest()[:ID_LENGTH]
        return moved.model_copy(update={"photo": Photo(data, *size), "corners": as_quad(corners), "id": identity})


@dataclass(frozen=True)
class SeenCard:
    """A card in a photo, and what the reader makes of it. All points are the photo's pixels."""

    corners: Quad
    content: Json  # the game's fields of a taught card: the learnt ones, or else the reader's best guess
    known: str | None = None  # the id of the learnt card that it is
    doubts: tuple[Point, ...] = ()  # where the guess is unsure, for the owner to look first
    covered: bool = False  # by a token, a hand or glare, so that its picture should not be learnt

    def as_json(self) -> Json:
        return {"corners": self.corners, **self.content, "known": self.known, "doubts": self.doubts}
