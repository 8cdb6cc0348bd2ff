"""A printed page: writing and lines, placed in millimetres."""

from __future__ import annotations

import io
from collections.abc import Iterable
from functools import lru_cache
from importlib import resources

from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont

from kibitz.referee.texts.words import Language, words
from kibitz.rules.message import Message
from kibitz.simulator.sheet import PAGE_MM, PRINT_PX_PER_MM
from kibitz.vision.photo import Point

INK, CUT_LINE = "#202020", "#b0b0b0"
LINE_SPACING = 1.35  # of the letters' height


def px(*lengths: float) -> tuple[int, ...]:
    return tuple(round(length * PRINT_PX_PER_MM) for length in lengths)


@lru_cache(maxsize=16)
def font(height: float, bold: bool = False) -> ImageFont.FreeTypeFont:
    """Atkinson Hyperlegible, which is made for poor eyes. Pillow's own typeface has no umlauts."""
    file = resources.files(__package__) / "fonts" / f"AtkinsonHyperlegible-{'Bold' if bold else 'Regular'}.ttf"
    return ImageFont.truetype(io.BytesIO(file.read_bytes()), height * PRINT_PX_PER_MM)


def wrapped(text: str, typeface: ImageFont.FreeTypeFont, width: float) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and typeface.getlength(f"{lines[-1]} {word}") <= width * PRINT_PX_PER_MM:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


class Page:
    def __init__(self, language: Language) -> None:
        self.language = language
        self.image = Pillow.new("RGB", (PAGE_MM[0] * PRINT_PX_PER_MM, PAGE_MM[1] * PRINT_PX_PER_MM), "white")
        self.pen = ImageDraw.Draw(self.image)

    def write(
        self, message: Message, at: Point, height: float, width: float, bold: bool = False, centred: bool = False
    ) -> float:
        """`at` is the top left corner of a column of that width. Returns the mm that it took, downwards."""
        typeface = font(height, bold)
        lines = wrapped(words(message, self.language), typeface, width)
        for number, line in enumerate(lines):
            x, y = px(at[0] + centred * width / 2, at[1] + LINE_SPACING * height * number)
            self.pen.text((x, y), line, INK, typeface, anchor="ma" if centred else "la")
        return LINE_SPACING * height * len(lines)

    def line(self, start: Point, end: Point, colour: str = INK) -> None:
        self.pen.line(px(*start, *end), colour, 3)


def as_pdf(pages: Iterable[Page], title: Message) -> bytes:
    pdf, dpi = io.BytesIO(), PRINT_PX_PER_MM * 25.4
    # Page by page, since all of them at once would take half a gigabyte.
    for number, page in enumerate(pages):
        name = words(title, page.language)
        page.image.save(pdf, "PDF", append=number > 0, resolution=dpi, title=name, quality=90, subsampling=0)
    return pdf.getvalue()
