"""Refuses, with advice, a new lesson that cannot work. The last check is to read its own photo."""

from __future__ import annotations

from itertools import combinations

import cv2
import numpy as np

from kibitz.rules.message import Refusal
from kibitz.vision.base.geometry import lengths, size_of
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.quantiles import nearest_rank
from kibitz.vision.reflection.artwork import Artwork
from kibitz.vision.reflection.layout import Placed, likely_poses
from kibitz.vision.reflection.lesson import ReflectionLesson
from kibitz.vision.reflection.lines import Ink, points_on, without_lines
from kibitz.vision.reflection.reader import ReflectionReader
from kibitz.vision.reflection.search import Lead, Search, side_of
from kibitz.vision.reflection.spheres import CONTRAST, SOME_RIM, contrasts_of
from kibitz.vision.reflection.taps import marks_at
from kibitz.vision.reflection.teaching import on_card, tapped_spheres
from kibitz.vision.reflection.view import CARD_SIDE, view_of

TURN, SOFTER = 35, 0.7  # degrees and px of blur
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
    if not _is_found_again(reader, lesson):
        raise Refusal("reflection_numbers_unreadable", field="photo")


def _is_found_again(reader: ReflectionReader, lesson: ReflectionLesson) -> bool:
    """In one turn only, in its own photo, turned and softened as a later frame would be: any picture matches itself."""
    corners = np.array(lesson.corners)
    middle, side = corners.mean(axis=0), side_of(corners)
    part, _ = Pyramid(lesson.photo.decoded()).zoomed(min(1, CARD_SIDE / side), middle, side)
    side, size = min(side, CARD_SIDE), size_of(part)
    canvas = round(2.4 * side)
    turn = cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), TURN, 1)
    turn[:, 2] += (canvas - np.array(size)) / 2
    frame = Pyramid(cv2.GaussianBlur(cv2.warpAffine(part, turn, (canvas, canvas)), (0, 0), SOFTER))
    reading = reader.read_within(frame, Search(frame, np.full(2, canvas / 2), side))
    if reading is None or len(reading.hidden) + len(reading.tokens) > 1:
        return False
    layout = reader.artworks[-1].layout
    poses = likely_poses(frame, layout, Lead(np.array(reading.corners)).turns(layout.card))
    return sum(bool(layout.numerals.sight(view_of(frame, pose, layout.card)).legible.all()) for pose in poses) <= 1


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
