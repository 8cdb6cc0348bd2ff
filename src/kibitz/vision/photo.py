"""Photos from files and uploads: checked before they are decoded, upright, in OpenCV's BGR order."""

from __future__ import annotations

import io
import struct
import warnings
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image as Pillow
from PIL import ImageOps, UnidentifiedImageError

from kibitz.inputs import MEGABYTE, read_bytes
from kibitz.rules.message import Refusal

Image = NDArray[Any]
Point = tuple[float, float]
Quad = tuple[Point, Point, Point, Point]

MAX_PHOTO_BYTES = 25 * MEGABYTE
MAX_MEGAPIXELS = 26  # a recent phone's default is 24
MIN_SIDE_PX = 64
FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF")


def decode_photo(data: bytes) -> Image:
    try:
        with warnings.catch_warnings(action="ignore"), Pillow.open(io.BytesIO(data), formats=FORMATS) as photo:
            if photo.width * photo.height > MAX_MEGAPIXELS * 1e6:
                raise Refusal("photo_too_large", megapixels=MAX_MEGAPIXELS)
            if min(photo.size) < MIN_SIDE_PX:
                raise Refusal("photo_too_small", pixels=MIN_SIDE_PX)
            if photo.format in ("JPEG", "MPO") and photo.mode in ("RGB", "L"):
                return _decode_jpeg(data)
            ImageOps.exif_transpose(photo, in_place=True)
            return _as_bgr(photo)
    except UnidentifiedImageError as error:
        raise Refusal("not_a_photo") from error
    except Pillow.DecompressionBombError as error:
        raise Refusal("photo_too_large", megapixels=MAX_MEGAPIXELS) from error
    except (OSError, ValueError, SyntaxError, TypeError, struct.error, cv2.error) as error:
        raise Refusal("photo_damaged") from error


def _decode_jpeg(data: bytes) -> Image:
    """OpenCV gives BGR in a quarter of Pillow's time. It too obeys the EXIF rotation and refuses a truncated file."""
    image = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)
    if image is None:
        raise Refusal("photo_damaged")
    return image


def _as_bgr(photo: Pillow.Image) -> Image:
    if photo.mode.startswith("I;16"):
        photo = Pillow.fromarray((np.asarray(photo) >> 8).astype(np.uint8))
    pixels = (photo if photo.mode == "RGB" else photo.convert("RGB")).tobytes("raw", "BGR")
    return np.frombuffer(pixels, np.uint8).reshape(photo.height, photo.width, 3)


def load_photo(path: Path) -> Image:
    return decode_photo(read_bytes(path, MAX_PHOTO_BYTES))


def shrunk(image: Image, longest: int) -> Image:
    scale = longest / max(image.shape[:2])
    return image if scale >= 1 else cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


def encode_jpeg(image: Image, quality: int = 82, full_colour: bool = False) -> bytes:
    """Without `full_colour`, four pixels share a hue, which greys thin lines."""
    sampling = cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444 if full_colour else cv2.IMWRITE_JPEG_SAMPLING_FACTOR_420
    settings = [cv2.IMWRITE_JPEG_QUALITY, quality, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, sampling]
    return cv2.imencode(".jpg", image, settings)[1].tobytes()
