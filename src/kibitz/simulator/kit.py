"""The practice kit as a PDF: the demo's own cards, tokens, board and pieces, to print and cut out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from PIL import Image as Pillow

from kibitz.referee.texts.words import Language
from kibitz.rules.message import Message, say
from kibitz.simulator.page import CUT_LINE, Page, as_pdf, px
from kibitz.simulator.panel_pages import panel_pages
from kibitz.simulator.sheet import HEADING_MM, MARGIN_MM, PAGE_MM, Sheet
from kibitz.simulator.simulation import simulation_of

RULER_MM = 100
FOLD_MARK_MM = 1.8
TEXT_WIDTH_MM = PAGE_MM[0] - 2 * MARGIN_MM


def _with_ruler(title: Message, language: Language) -> Page:
    page, y = Page(language), MARGIN_MM + 10
    page.write(title, (MARGIN_MM, MARGIN_MM), 5, TEXT_WIDTH_MM, bold=True)
    page.line((MARGIN_MM, y), (MARGIN_MM + RULER_MM, y))
    for x in range(MARGIN_MM, MARGIN_MM + RULER_MM + 1, 10):
        page.line((x, y - 2), (x, y))
    page.write(say("kit_ruler", length=RULER_MM), (MARGIN_MM + RULER_MM + 3, y - 3), 3, TEXT_WIDTH_MM - RULER_MM)
    return page


def _cover(games: Sequence[str], language: Language) -> Page:
    page, y = _with_ruler(say("kit_title"), language), MARGIN_MM + HEADING_MM + 8.0
    assembly = [simulation_of(game).assembly for game in games]
    for note in (say("kit_printing"), say("kit_playing"), *assembly, say("guide_in_kit")):
        y += page.write(note, (MARGIN_MM, y), 4.2, TEXT_WIDTH_MM) + 6
    return page


def _printed(sheet: Sheet, language: Language) -> Page:
    page = _with_ruler(sheet.title, language)
    for cutout, (x, y) in zip(sheet.cutouts, sheet.places(), strict=True):
        right, bottom = x + cutout.size[0], y + cutout.size[1]
        page.pen.rectangle(px(x - 0.2, y - 0.2, right + 0.1, bottom + 0.1), CUT_LINE)
        for fold in cutout.folds:
            page.line((x - FOLD_MARK_MM, y + fold), (right + FOLD_MARK_MM, y + fold))
        left, top = px(x, y)
        page.image.paste(Pillow.fromarray(cutout.picture[..., ::-1]), (left, top))
    return page


def _pages(games: Sequence[str], language: Language) -> Iterator[Page]:
    yield _cover(games, language)
    for simulation in map(simulation_of, games):
        for sheet in simulation.sheets(simulation.practice()):
            yield _printed(sheet, language)
    yield from panel_pages(games, language)


def kit_pdf(games: Sequence[str], language: Language) -> bytes:
    return as_pdf(_pages(games, language), say("kit_title"))
