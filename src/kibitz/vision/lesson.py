"""What every game's lesson has: a photo and the corners tapped in it. A lesson is what teach.json holds."""

from __future__ import annotations

import base64
import binascii
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

import cv2
import numpy as np
from pydantic import BeforeValidator, PlainSerializer, PlainValidator, ValidationInfo

from kibitz.inputs import Model, fold, read_bytes, validated
from kibitz.rules.message import Json, Refusal
from kibitz.vision.photo import MAX_PHOTO_BYTES, Image, Point, Quad, decode_photo

DATA_PREFIX = "data:"


@dataclass(frozen=True)
class Photo:
    """Stays encoded: a decoded phone photo would take 36 MB for as long as the edition is open."""

    data: bytes = field(repr=False)
    width: int
    height: int

    @classmethod
    def of(cls, data: bytes) -> Photo:
        height, width = decode_photo(data).shape[:2]
        return cls(data, width, height)

    def decoded(self) -> Image:
        return decode_photo(self.data)

    def as_url(self) -> str:
        return f"{DATA_PREFIX};base64,{base64.b64encode(self.data).decode()}"

    def require_inside(self, what: str, *points: Point) -> None:
        if not all(0 <= x <= self.width and 0 <= y <= self.height for x, y in points):
            raise Refusal("point_outside_photo", what=what, width=self.width, height=self.height)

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
        raise ValueError("should be a photo")
    try:
        return Photo.of(read_bytes(folder / value.replace("\\", "/"), MAX_PHOTO_BYTES))
    except Refusal as refusal:
        raise Refusal("about_file", file=value, cause=refusal.message.as_json()) from refusal


LessonPhoto = Annotated[Photo, PlainValidator(_photo), PlainSerializer(Photo.as_url)]


def _named_once(points: Any) -> Any:
    if isinstance(points, dict) and len({fold(name) for name in points}) < len(points):
        raise ValueError("a name is given twice")
    return points


NamedOnce = BeforeValidator(_named_once)  # for points by name, where `Red` and `red` are one


class _Draft(Model):
    corners: Quad | None = None


def tapped_corners(known: Json) -> Quad | None:
    """Of a lesson that is not complete yet."""
    return validated(_Draft, known).corners


class Lesson(Model):
    photo: LessonPhoto
    corners: Quad
