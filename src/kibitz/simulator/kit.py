"""The practice kit as a PDF: the demo's own cards, tokens, board and pieces, to print and cut out."""

from __future__ import annotations

import io
import textwrap
from collections.abc import Iterator, Sequence

from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont

from kibitz.referee.texts.words import Language, words
from kibitz.rules.message import Message, say
from kibitz.simulator.sheet import HEADING_MM, MARGIN_MM, PAGE_MM, PRINT_PX_PER_MM, Sheet
from kibitz.simulator.simulation import simulation_of
from kibitz.vision.photo import Point

RULER_MM = 100
FOLD_MARK_MM = 1.8
LETTERS_A_LINE = 88
INK, CUT_LINE = "#202020", "#b0b0b0"
# Pillow's own typeface, the only one that is sure to be installed, has ASCII alone.
IN_ASCII = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue", "ß": "ss"})


def _px(*lengths: float) -> tuple[int, ...]:
    return tuple(round(length * PRINT_PX_PER_MM) for length in lengths)


class _Page:
    def __init__(self, title: Message, language: Language) -> None:
        self.language = language
        self.image = Pillow.new("RGB", (PAGE_MM[0] * PRINT_PX_PER_MM, PAGE_MM[1] * PRINT_PX_PER_MM), "white")
        self.pen = ImageDraw.Draw(self.image)
        self.write(title, (MARGIN_MM, MARGIN_MM), 5)
        y = MARGIN_MM + 10
        self.line((MARGIN_MM, y), (MARGIN_MM + RULER_MM, y))
        for x in range(MARGIN_MM, MARGIN_MM + RULER_MM + 1, 10):
            self.line((x, y - 2), (x, y))
        self.write(say("kit_ruler", length=RULER_MM), (MARGIN_MM + RULER_MM + 3, y - 3), 3)

    def write(self, message: Message, at: Point, height: float) -> float:
        """Returns the mm that it took, downwards."""
        lines = textwrap.wrap(words(message, self.language).translate(IN_ASCII), LETTERS_A_LINE)
        font = ImageFont.load_default(height * PRINT_PX_PER_MM)
        for number, line in enumerate(lines):
            x, y = _px(at[0], at[1] + 1.45 * height * number)
            self.pen.text((x, y), line, INK, font)
        return 1.45 * height * len(lines)

    def line(self, start: Point, end: Point) -> None:
        self.pen.line(_px(*start, *end), INK, 3)


def _cover(games: Sequence[str], language: Language) -> _Page:
    page, y = _Page(say("kit_title"), language), MARGIN_MM + HEADING_MM + 8.0
    for note in (say("kit_printing"), say("kit_playing"), *(simulation_of(game).assembly for game in games)):
        y += page.write(note, (MARGIN_MM, y), 4) + 6
    return page


def _printed(sheet: Sheet, language: Language) -> _Page:
    page = _Page(sheet.title, language)
    for cutout, (x, y) in zip(sheet.cutouts, sheet.places(), strict=True):
        right, bottom = x + cutout.size[0], y + cutout.size[1]
        page.pen.rectangle(_px(x - 0.2, y - 0.2, right + 0.1, bottom + 0.1), CUT_LINE)
        for fold in cutout.folds:
            page.line((x - FOLD_MARK_MM, y + fold), (right + FOLD_MARK_MM, y + fold))
        left, top = _px(x, y)
        page.image.paste(Pillow.fromarray(cutout.picture[..., ::-1]), (left, top))
    return page


def _pages(games: Sequence[str], language: Language) -> Iterator[_Page]:
    yield _cover(games, language)
    for simulation in map(simulation_of, games):
        for sheet in simulation.sheets(simulation.practice()):
            yield _printed(sheet, language)


def kit_pdf(games: Sequence[str], language: Language) -> bytes:
    pdf = io.BytesIO()
    # Page by page, since all of them at once would take half a gigabyte.
    for number, page in enumerate(_pages(games, language)):
        title = words(say("kit_title"), language)
        dpi = PRINT_PX_PER_MM * 25.4
        page.image.save(pdf, "PDF", append=number > 0, resolution=dpi, title=title, quality=90, subsampling=0)
    return pdf.getvalue()
