"""Refuses, with advice, a new lesson that cannot work. The last check is to read its own photo."""

from __future__ import annotations

from itertools import combinations

import numpy as np

from kibitz.rules.message import Refusal
from kibitz.vision.base.geometry import lengths
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.quantiles import nearest_rank
from kibitz.vision.reflection.artwork import Artwork
from kibitz.vision.reflection.layout import Placed
from kibitz.vision.reflection.lesson import ReflectionLesson
from kibitz.vision.reflection.lines import Ink, points_on, without_lines
from kibitz.vision.reflection.reader import ReflectionReader
from kibitz.vision.reflection.search import Search, side_of
from kibitz.vision.reflection.spheres import CONTRAST, SOME_RIM, contrasts_of
from kibitz.vision.reflection.taps import marks_at
from kibitz.vision.reflection.teaching import on_card, tapped_spheres

FAINTEST_MARK = 0.3  # of the print that the median number has
FAINTEST_LINE = 0.25  # of the median line's ink


def check(reader: ReflectionReader, lesson: ReflectionLesson) -> None:
    """The lesson is the reader's last."""
    artwork = reader.artworks[-1]
    placed = Placed.on_itself(artwork.layout, artwork.layout.card.pose_at(lesson.corners))
    _check_axes(lesson, artwork, placed)
    if len(reader.artworks) == 1:
        _check_spheres(lesson, artwork, placed)
        if reader.tokens.unseen:
            raise Refusal("reflection_no_token_at_tap", token=reader.tokens.unseen[0])
        for palette in (artwork.palette, reader.tokens.palette):
            if alike := palette.alike():
                raise Refusal("reflection_colours_alike", one=alike[0], other=alike[1])
    photo, corners = Pyramid(lesson.photo.decoded()), np.array(lesson.corners)
    reading = reader.read_within(photo, Search(photo, corners.mean(axis=0), side_of(corners)))
    if reading is None or len(reading.hidden) + len(reading.tokens) > 1:
        raise Refusal("reflection_numbers_unreadable", field="photo")


def _check_axes(lesson: ReflectionLesson, artwork: Artwork, placed: Placed) -> None:
    layout = artwork.layout
    starts = on_card(layout.card, placed.pose, [axis.start for axis in lesson.axes])
    for (one, here), (other, there) in combinations(zip(layout.numbers, starts, strict=True), 2):
        if lengths(here - there) < layout.radius:
            raise Refusal("reflection_same_disc", one=one, other=other)
    _, _, prints = marks_at(layout.view, starts)
    if prints.min() < FAINTEST_MARK * nearest_rank(prints):
        raise Refusal("reflection_no_disc_at_tap", number=layout.numbers[prints.argmin()])
    inks = Ink(layout.view, artwork.dark_lines).on(points_on(artwork.lines))
    for number, line, ink in zip(layout.numbers, artwork.lines, inks, strict=True):
        if lengths(line.end - line.start) < 2 * layout.radius or ink < FAINTEST_LINE * nearest_rank(inks):
            raise Refusal("reflection_no_line_at_tap", number=number)


def _check_spheres(lesson: ReflectionLesson, artwork: Artwork, placed: Placed) -> None:
    plain = without_lines(placed.view, artwork.dark_lines)
    circles = tapped_spheres(lesson, placed, plain)
    for colour, circle, contrast in zip(lesson.spheres, circles, contrasts_of(circles, plain, placed), strict=True):
        if circle.rim < SOME_RIM or contrast < CONTRAST:
            raise Refusal("reflection_no_sphere_at_tap", colour=colour)
