import io
import sys

import cv2
import numpy as np
import pillow_heif
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from kibitz.rules.message import Refusal
from kibitz.vision import photo as photos
from kibitz.vision.lesson import Photo
from kibitz.vision.photo import FORMATS, decode_photo, decode_reduced

ORIENTATION = 0x0112
pillow_heif.register_heif_opener()


def corners():
    """Red at the top left, green at the top right, and blue below."""
    image = Image.new("RGB", (128, 96), "blue")
    image.paste("red", (0, 0, 64, 48))
    image.paste("lime", (64, 0, 128, 48))
    return image


def saved(image, kind="JPEG", **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def alike(bgr, image):
    expected = np.asarray(image.convert("RGB"))[..., ::-1]
    return bgr.shape == expected.shape and np.abs(bgr.astype(int) - expected).mean() < 6


@pytest.mark.parametrize("kind", [*FORMATS, "HEIF"])
def test_every_format_comes_in_bgr_order(kind):
    photo = decode_photo(saved(corners(), kind))
    assert (photo[20, 20].argmax(), photo[20, 100].argmax(), photo[80, 20].argmax()) == (2, 1, 0)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_phone_photo_comes_upright(kind, orientation):
    (exif := Image.Exif())[ORIENTATION] = orientation
    data = saved(corners(), kind, exif=exif)
    assert alike(decode_photo(data), ImageOps.exif_transpose(Image.open(io.BytesIO(data))))


@pytest.mark.parametrize(("mode", "kind"), [("L", "JPEG"), ("CMYK", "JPEG"), ("RGBA", "PNG"), ("P", "PNG")])
def test_other_colour_modes_are_read(mode, kind):
    image = corners().convert(mode)
    assert alike(decode_photo(saved(image, kind)), image)


def test_a_second_picture_or_a_film_behind_the_photo_is_ignored():
    assert alike(decode_photo(saved(corners()) + b"ftypmp42" * 100), corners())
    assert alike(decode_photo(saved(corners(), "MPO", save_all=True, append_images=[corners().rotate(180)])), corners())


@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"kind": "PNG"}, {"kind": "HEIF"}])
def test_a_file_cut_off_anywhere_is_refused(options):
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 256, (96, 128, 3), np.uint8))
    data = saved(noise, **options)
    for length in range(0, len(data) - 30, len(data) // 97):
        with pytest.raises(Refusal, match=r"photo_damaged|not_a_photo"):
            decode_photo(data[:length])


def test_an_oversized_photo_is_refused_before_it_is_decoded(monkeypatch):
    monkeypatch.delattr(cv2, "imdecode")
    data = bytearray(saved(corners()))
    size = data.index(b"\xff\xc0") + 5
    for side in (11000, 60000):
        data[size : size + 4] = side.to_bytes(2) * 2
        with pytest.raises(Refusal, match="photo_too_large"):
            decode_photo(bytes(data))


def test_a_tiny_photo_is_refused():
    with pytest.raises(Refusal, match="photo_too_small"):
        decode_photo(saved(Image.new("RGB", (500, 8))))


@pytest.mark.parametrize("kind", FORMATS)
@given(changes=st.lists(st.tuples(st.integers(0, 220), st.integers(0, 255)), min_size=1, max_size=4))
def test_a_damaged_header_gives_a_picture_or_a_refusal(kind, changes):
    (exif := Image.Exif())[ORIENTATION] = 6
    data = bytearray(saved(corners(), kind, exif=exif))
    for place, value in changes:
        data[place] = value
    try:
        assert decode_photo(bytes(data)).shape[2] == 3
    except Refusal as refusal:
        assert "photo" in refusal.message.code


@pytest.mark.parametrize(
    ("size", "reduction"), [((6500, 4000), 1), ((6501, 4000), 2), ((8064, 6048), 2), ((12000, 9000), 4)]
)
def test_only_a_photo_above_26_megapixels_is_reduced(size, reduction):
    (exif := Image.Exif())[ORIENTATION] = 6
    decoded = decode_reduced(saved(Image.new("L", size), exif=exif))
    assert (decoded.reduction, decoded.full_size) == (reduction, size[::-1])
    assert decoded.image.shape[:2] == tuple(-(-side // reduction) for side in size)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "HEIF"])
@pytest.mark.parametrize("orientation", [1, 3, 6, 8])
def test_a_reduced_photo_comes_upright(monkeypatch, kind, orientation):
    monkeypatch.setattr(photos, "MAX_MEGAPIXELS", 0.02)
    (exif := Image.Exif())[ORIENTATION] = orientation
    decoded = decode_reduced(saved(corners().resize((256, 192), Image.NEAREST), kind, exif=exif.tobytes()))
    assert alike(decoded.image, corners().rotate({1: 0, 3: 180, 6: -90, 8: 90}[orientation], expand=True))


def test_a_format_that_is_decoded_whole_has_the_lower_limit():
    with pytest.raises(Refusal, match="photo_too_large") as refused:
        decode_photo(saved(Image.new("1", (8000, 6600)), "PNG"))
    assert refused.value.message.values == {"megapixels": 52}


def test_without_the_library_heic_is_refused_and_a_lesson_made_from_one_still_opens(monkeypatch):
    kept = Photo.of(heic := saved(corners(), "HEIF"))
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    with pytest.raises(Refusal, match="photo_heic_unsupported"):
        decode_photo(heic)
    assert alike(kept.decoded(), corners())


def test_a_lesson_keeps_an_ordinary_photo_byte_for_byte():
    assert Photo.of(data := saved(corners())).data == data
