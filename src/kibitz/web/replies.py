"""Responses that are not JSON."""

from __future__ import annotations

from collections.abc import Iterable

from flask import Response

from kibitz.vision.photo import Image, encode_jpeg, shrunk

PICTURE_PX = 1280  # the longer side of a picture for a phone


def picture(image: Image) -> Response:
    return Response(encode_jpeg(shrunk(image, PICTURE_PX)), mimetype="image/jpeg")


def download(content: bytes | Iterable[str], name: str, mimetype: str) -> Response:
    """`name` is made of ids and never of what users typed."""
    return Response(content, mimetype=mimetype, headers={"Content-Disposition": f'attachment; filename="{name}"'})
