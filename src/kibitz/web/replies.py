"""Pictures and files in responses."""

from __future__ import annotations

import base64
from collections.abc import Iterable

from flask import Response

from kibitz.rules.message import Json
from kibitz.vision.photo import Image, encode_jpeg, shrunk

PICTURE_PX = 1280  # the longer side of a picture for a phone
LESSON_QUALITY = 92


def picture(image: Image) -> Response:
    return Response(encode_jpeg(shrunk(image, PICTURE_PX)), mimetype="image/jpeg")


def data_url(image: Image, quality: int = 82, full_colour: bool = False) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(encode_jpeg(image, quality, full_colour)).decode()}"


def teaching_photo_of(image: Image) -> Json:
    """Good enough to come back and be learnt from."""
    photo = data_url(image, LESSON_QUALITY, full_colour=True)
    return {"photo": photo, "width": image.shape[1], "height": image.shape[0]}


def download(content: bytes | Iterable[str] | Iterable[bytes], name: str, mimetype: str) -> Response:
    """`name` is made of ids and never of what users typed."""
    return Response(content, mimetype=mimetype, headers={"Content-Disposition": f'attachment; filename="{name}"'})
