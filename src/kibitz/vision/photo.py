"""Photos from files and uploads: checked before they are decoded, upright, in OpenCV's BGR order."""

from __future__ import annotations

import io
import struct
import warnings
from dataclasses import dataclass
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

MAX_PHOTO_BYTES = 50 * MEGABYTE  # a phone's JPEG of 108 megapixels has up to 40
MAX_MEGAPIXELS = 26  # of a decoded picture; a recent phone's default is 24, and a larger photo is reduced
MAX_JPEG_MEGAPIXELS = 120  # a JPEG is reduced while it is decoded
MAX_OTHER_MEGAPIXELS = 52  # any other format is decoded whole first, at some 8 bytes a pixel
MIN_SIDE_PX = 64
FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF")
HEIC_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")
JPEG_FLAGS = {1: cv2.IMREAD_COLOR, 2: cv2.IMREAD_REDUCED_COLOR_2, 4: cv2.IMREAD_REDUCED_COLOR_4}  # by reduction


@dataclass(frozen=True)
class DecodedPhoto:
    image: Image
    reduction: int  # pixels of the owner's photo along one pixel of the image
    full_size: tuple[int, int]  # width and height of the owner's photo, upright


def decode_photo(data: bytes) -> Image:
    """Where points go to or come from the owner, `decode_reduced` also tells how to scale them."""
    return decode_reduced(data).image


def decode_reduced(data: bytes) -> DecodedPhoto:
    formats = _heic_formats() if is_heic(data) else FORMATS
    try:
        with warnings.catch_warnings(action="ignore"), Pillow.open(io.BytesIO(data), formats=formats) as photo:
            return _decoded(photo, data)
    except UnidentifiedImageError as error:
        raise Refusal("photo_damaged" if is_heic(data) else "not_a_photo") from error
    except Pillow.DecompressionBombError as error:
        limit = MAX_JPEG_MEGAPIXELS if data.startswith(b"\xff\xd8") else MAX_OTHER_MEGAPIXELS
        raise Refusal("photo_too_large", megapixels=limit) from error
    except (OSError, ValueError, SyntaxError, TypeError, EOFError, RuntimeError, struct.error, cv2.error) as error:
        raise Refusal("photo_damaged") from error


def is_heic(data: bytes) -> bool:
    return data[4:8] == b"ftyp" and data[8:12] in HEIC_BRANDS


def _heic_formats() -> tuple[str]:
    """The library is loaded by the first such photo, since most tables never see one."""
    try:
        import pillow_heif

        pillow_heif.libheif_version()  # its compiled part fails only when it is used
    except ImportError as error:
        raise Refusal("photo_heic_unsupported") from error
    pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
    return ("HEIF",)


def _decoded(photo: Pillow.Image, data: bytes) -> DecodedPhoto:
    is_plain_jpeg = photo.format in ("JPEG", "MPO") and photo.mode in ("RGB", "L")
    megapixels, limit = photo.width * photo.height / 1e6, MAX_JPEG_MEGAPIXELS if is_plain_jpeg else MAX_OTHER_MEGAPIXELS
    if megapixels > limit:
        raise Refusal("photo_too_large", megapixels=limit)
    if min(photo.size) < MIN_SIDE_PX:
        raise Refusal("photo_too_small", pixels=MIN_SIDE_PX)
    reduction = min(factor for factor in JPEG_FLAGS if megapixels / factor**2 <= MAX_MEGAPIXELS)
    short, long = sorted(photo.size)
    if is_plain_jpeg:
        image = _decode_jpeg(data, reduction)
    else:
        ImageOps.exif_transpose(photo, in_place=True)
        image = _as_bgr(photo, reduction)
    return DecodedPhoto(image, reduction, (long, short) if image.shape[1] > image.shape[0] else (short, long))


def _decode_jpeg(data: bytes, reduction: int) -> Image:
    """OpenCV gives BGR in a quarter of Pillow's time. It too obeys the EXIF rotation and refuses a truncated file."""
    image = cv2.imdecode(np.frombuffer(data, np.uint8), JPEG_FLAGS[reduction])
    if image is None:
        raise Refusal("photo_damaged")
    return image


def _as_bgr(photo: Pillow.Image, reduction: int) -> Image:
    if photo.mode.startswith("I;16"):
        photo = Pillow.fromarray((np.asarray(photo) >> 8).astype(np.uint8))
    if photo.mode != "RGB":
        photo = photo.convert("RGB")
    if reduction > 1:
        photo = photo.reduce(reduction)
    return np.frombuffer(photo.tobytes("raw", "BGR"), np.uint8).reshape(photo.height, photo.width, 3)


def load_photo(path: Path) -> Image:
    return load_reduced(path).image


def load_reduced(path: Path) -> DecodedPhoto:
    return decode_reduced(read_bytes(path, MAX_PHOTO_BYTES))


def shrunk(image: Image, longest: int) -> Image:
    scale = longest / max(image.shape[:2])
    return image if scale >= 1 else cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


def encode_jpeg(image: Image, quality: int = 82, full_colour: bool = False) -> bytes:
    """Without `full_colour`, four pixels share a hue, which greys thin lines."""
    sampling = cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444 if full_colour else cv2.IMWRITE_JPEG_SAMPLING_FACTOR_420
    settings = [cv2.IMWRITE_JPEG_QUALITY, quality, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, sampling]
    return cv2.imencode(".jpg", image, settings)[1].tobytes()
