"""What every game's lesson has: a photo and the corners tapped in it. A lesson is what teach.json holds."""

from __future__ import annotations

import base64
import binascii
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, Self

import cv2
import numpy as np
from pydantic import BeforeValidator, PlainSerializer, PlainValidator, ValidationInfo, model_validator

from kibitz.inputs import Invalid, Model, fold, read_bytes, validated
from kibitz.rules.message import Json, Refusal
from kibitz.vision.photo import MAX_PHOTO_BYTES, Image, Point, Quad, decode_photo, decode_reduced, encode_jpeg, is_heic
from kibitz.vision.points import scaled

DATA_PREFIX = "data:"
RECODED_QUALITY = 95


@dataclass(frozen=True)
class Photo:
    """Stays encoded: a decoded phone photo would take 36 MB for as long as the edition is open."""

    data: bytes = field(repr=False)
    width: int
    height: int
    reduction: int = 1  # by which points that the owner gives with it have yet to be divided
    full_size: tuple[int, int] | None = field(default=None, compare=False)  # as the owner has it, for messages

    @classmethod
    def of(cls, data: bytes) -> Photo:
        """A very large photo or a HEIC is kept as a JPEG, which opens quickly and with no further library."""
        decoded = decode_reduced(data)
        if decoded.reduction > 1 or is_heic(data):
            data = encode_jpeg(decoded.image, RECODED_QUALITY, full_colour=True)
        height, width = decoded.image.shape[:2]
        return cls(data, width, height, decoded.reduction, decoded.full_size)

    def decoded(self) -> Image:
        return decode_photo(self.data)

    def as_url(self) -> str:
        return f"{DATA_PREFIX};base64,{base64.b64encode(self.data).decode()}"

    def require_inside(self, what: str, *points: Point) -> None:
        if not all(0 <= x <= self.width and 0 <= y <= self.height for x, y in points):
            width, height = self.full_size or (self.width, self.height)
            raise Refusal("point_outside_photo", what=what, width=width, height=height)

    def clockwise(self, what: str, corners: Quad) -> Quad:
        """Returns the corners if they lie in the photo and go once round, clockwise."""
        self.require_inside(what, *corners)
        outline = np.array(corners, np.float32)
        area = cv2.contourArea(outline, oriented=True)
        if area == 0 or not cv2.isContourConvex(outline):
            raise Refusal("corners_crossed", what=what)
        if area < 0:
            raise Refusal("corners_anticlockwise", what=what)
        return corners


def _photo(value: Any, info: ValidationInfo) -> Photo:
    return value if isinstance(value, Photo) else load_named_photo(value, info.context)


def load_named_photo(value: Any, folder: Path | None) -> Photo:
    """A data URL, or a path where there is a folder: an upload must not name files on the server."""
    if isinstance(value, str) and value.startswith(DATA_PREFIX):
        try:
            return Photo.of(base64.b64decode(value.partition(",")[2], validate=True))
        except binascii.Error as error:
            raise Refusal("photo_damaged") from error
    if not isinstance(value, str) or folder is None:
        raise Invalid("value_not_a_photo")
    try:
        return Photo.of(read_bytes(folder / value.replace("\\", "/"), MAX_PHOTO_BYTES))
    except Refusal as refusal:
        raise Refusal("about_file", file=value, cause=refusal.message.as_json()) from refusal


LessonPhoto = Annotated[Photo, PlainValidator(_photo), PlainSerializer(Photo.as_url)]


def _named_once(points: Any) -> Any:
    if isinstance(points, dict) and len({fold(name) for name in points}) < len(points):
        raise Invalid("value_name_twice")
    return points


NamedOnce = BeforeValidator(_named_once)  # for points by name, where `Red` and `red` are one


class _Draft(Model):
    corners: Quad | None = None


def tapped_corners(known: Json) -> Quad | None:
    """Of a lesson that is not complete yet."""
    return validated(_Draft, known).corners


class PointsInPhoto(Model):
    """The points are given in pixels of the owner's photo. Once validated, they are pixels of `photo.decoded()`."""

    photo: LessonPhoto

    def photo_of(self, key: str) -> Photo:
        """The photo that this field's points lie in."""
        return self.photo

    @model_validator(mode="after")
    def _in_reduced_pixels(self) -> Self:
        photos = {key: value for key, value in self if isinstance(value, Photo)}
        if all(photo.reduction == 1 for photo in photos.values()):
            return self
        moved = {key: scaled(value, 1 / self.photo_of(key).reduction) for key, value in self}
        return self.model_copy(update=moved | {key: replace(photo, reduction=1) for key, photo in photos.items()})


class Lesson(PointsInPhoto):
    corners: Quad
