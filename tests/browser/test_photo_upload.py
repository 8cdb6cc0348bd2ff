"""What the page makes of a phone's photo before it sends it."""

import base64
import io

from PIL import Image

from kibitz.vision.photo import decode_photo
from tests.vision.test_photo import ORIENTATION, alike, corners, saved

SENT = """async ([data, type]) => {
  const { photoForUpload } = await import("/static/js/photo-upload.js");
  const sent = await photoForUpload(new Blob([Uint8Array.from(atob(data), (c) => c.charCodeAt(0))], { type }));
  const reader = new FileReader();
  await new Promise((resolve) => ((reader.onload = resolve), reader.readAsDataURL(sent)));
  return reader.result.split(",")[1];
}"""


def test_a_huge_photo_is_shrunk_upright_and_others_go_as_they_are(table, phone):
    page = phone(table).page

    def sent(data, kind):
        return base64.b64decode(page.evaluate(SENT, [base64.b64encode(data).decode(), kind]))

    (exif := Image.Exif())[ORIENTATION] = 6
    shrunk = sent(saved(corners().resize((12000, 9000), Image.NEAREST), exif=exif), "image/jpeg")
    assert Image.open(io.BytesIO(shrunk)).size == (3072, 4096)
    assert alike(decode_photo(shrunk)[16::32, 16::32], corners().rotate(-90, expand=True))
    assert sent(small := saved(corners(), exif=exif), "image/jpeg") == small
    assert sent(heic := saved(corners(), "HEIF"), "image/heic") == heic  # Chromium cannot decode it
