"""What lies beside the panel: a card for each game, and labels for the buttons."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from kibitz.referee.games.registry import games_by_button
from kibitz.referee.panel.guide import Line, Press, guide
from kibitz.referee.ports import ANSWER_BUTTONS, SEAT_BUTTONS
from kibitz.referee.texts.words import Language, words
from kibitz.rules.message import say
from kibitz.simulator.page import CUT_LINE, INK, Page, as_pdf, font, px
from kibitz.simulator.sheet import MARGIN_MM, PAGE_MM
from kibitz.vision.photo import Point

# All lengths are millimetres.
WIDTH = PAGE_MM[0] - 2 * MARGIN_MM
PIECE_HEIGHT = 126  # two go on a page
PADDING = 5
BUTTON = 8  # across
BUTTON_PITCH = 12.5
HOLD_WIDTH = 21
HEADING_WIDTH = 17  # the columns left of the texts
BUTTONS_WIDTH = 37
LETTERS = 4.2
ROW_GAP = 1.3
LABEL_HEIGHT = 30
FILLS = {"seat": "#ffffff", "yellow": "#f5cd2e", "blue": "#2f6fd0", "red": "#d2342b"}
HALF_HEART = ((0, -0.5), (0.25, -0.9), (0.6, -1), (0.95, -0.85), (1.15, -0.5), (1.1, -0.1), (0.8, 0.35), (0, 1.15))
# As the page draws the seals, so that no meaning rests on colour. Arrows would be taken for the mirror's sides.
SHAPES = {
    "yellow": ((0, -1.2), (1.15, 0.8), (-1.15, 0.8)),
    "blue": ((-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)),
    "red": (*HALF_HEART, *((-x, y) for x, y in reversed(HALF_HEART))),
}


def panel_pdf(games: Sequence[str], language: Language) -> bytes:
    return as_pdf(panel_pages(games, language), say("guide_title"))


def panel_pages(games: Sequence[str], language: Language) -> Iterator[Page]:
    pieces = [*games, None]
    for first in range(0, len(pieces), 2):
        page = Page(language)
        for top, game in zip((MARGIN_MM, PAGE_MM[1] - MARGIN_MM - PIECE_HEIGHT), pieces[first:], strict=False):
            if game:
                draw_card(page, game, top)
            else:
                draw_labels(page, top)
        yield page


def draw_card(page: Page, game: str, top: float) -> float:
    """Returns the height that its writing took."""
    page.pen.rectangle(px(MARGIN_MM, top, MARGIN_MM + WIDTH, top + PIECE_HEIGHT), outline=CUT_LINE, width=3)
    left, y = MARGIN_MM + PADDING, top + PADDING - 1
    page.write(say("guide_key"), (left + 70, y + 0.5), 3.2, WIDTH - 2 * PADDING - 70)
    y += page.write(say("game_name", game=game), (left, y), 7, 70, bold=True) + ROW_GAP
    for part in guide(game):
        page.line((left, y), (MARGIN_MM + WIDTH - PADDING, y), CUT_LINE)
        y += ROW_GAP
        page.write(part.heading, (left, y + 2), 3.4, HEADING_WIDTH, bold=True)
        for line in part.lines:
            y += _draw_line(page, line, (left + HEADING_WIDTH, y)) + ROW_GAP
    return y - top


def _draw_line(page: Page, line: Line, at: Point) -> float:
    x, middle = at[0] + BUTTON / 2, at[1] + BUTTON / 2
    for index, press in enumerate(line.presses):
        if index:
            _letters(page, "/" if line.any_one else "›", (x - BUTTON_PITCH / 2, middle), 4.5)
        width = _draw_button(page, press, (x, middle), BUTTON)
        x += width - BUTTON + BUTTON_PITCH
    left = at[0] + BUTTONS_WIDTH
    return max(BUTTON, page.write(line.text, (left, at[1] + 1), LETTERS, MARGIN_MM + WIDTH - PADDING - left) + 1)


def _draw_button(page: Page, press: Press, centre: Point, size: float) -> float:
    """A hold is drawn long, with the word in it. Returns the width."""
    (x, y), radius, width = centre, size / 2, HOLD_WIDTH if press.held else size
    ink = INK if press.button in ("seat", "yellow") else "white"
    box = px(x - radius, y - radius, x - radius + width, y + radius)
    page.pen.rounded_rectangle(box, px(radius)[0], FILLS[press.button], INK, 4)
    mark = size / 4.5
    if press.button == "seat":  # a head and shoulders
        page.pen.ellipse(px(x - mark / 1.7, y - 1.35 * mark, x + mark / 1.7, y - 0.15 * mark), ink)
        page.pen.pieslice(px(x - 1.15 * mark, y, x + 1.15 * mark, y + 2.3 * mark), 180, 360, ink)
    else:
        page.pen.polygon([px(x + mark * dx, y + mark * dy) for dx, dy in SHAPES[press.button]], ink)
    if press.held:
        _letters(page, words(say("guide_hold"), page.language), (x + width / 2 - 1.4, y), 3.6, ink)
    return width


def draw_labels(page: Page, top: float) -> float:
    """Each can be cut off, since buttons stand as far apart as their box allows. Returns the height that they took."""
    y = top + page.write(say("guide_labels"), (MARGIN_MM, top), LETTERS, WIDTH) + PADDING
    width = WIDTH / len(SEAT_BUTTONS)
    for index in range(len(SEAT_BUTTONS)):
        left = _label(page, index, width, y)
        _draw_button(page, Press("seat"), (left + width / 3, y + LABEL_HEIGHT / 2), 14)
        _letters(page, str(index + 1), (left + 2 * width / 3, y + LABEL_HEIGHT / 2), 16)
    y, width = y + LABEL_HEIGHT + PADDING, WIDTH / len(ANSWER_BUTTONS)
    for index, colour in enumerate(ANSWER_BUTTONS):
        left = _label(page, index, width, y)
        _draw_button(page, Press(colour), (left + 9, y + LABEL_HEIGHT / 2), 13)
        x, room = left + 18, width - 20
        below = y + 4 + page.write(say(f"guide_label_{colour}"), (x, y + 4), 7, room, bold=True)
        below += page.write(say(f"guide_label_hold_{colour}"), (x, below), 3.6, room)
        page.write(say("guide_label_menu", game=games_by_button()[colour]), (x, below), 3.6, room)
    return y + LABEL_HEIGHT - top


def _label(page: Page, index: int, width: float, top: float) -> float:
    left = MARGIN_MM + index * width
    page.pen.rectangle(px(left, top, left + width, top + LABEL_HEIGHT), outline=CUT_LINE, width=3)
    return left


def _letters(page: Page, text: str, centre: Point, height: float, ink: str = INK) -> None:
    x, y = px(*centre)
    page.pen.text((x, y), text, ink, font(height, bold=True), anchor="mm")
