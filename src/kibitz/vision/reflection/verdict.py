"""Turns a survey into a reading: what is certain, and the first reason to doubt the rest."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import chain

import cv2
import numpy as np

from kibitz.rules.message import Message, say
from kibitz.rules.reflection.card import CUT_WITHIN, Axis, Card, Sphere
from kibitz.vision.photo import Image, Point
from kibitz.vision.reflection.layout import Layout
from kibitz.vision.reflection.reading import ReflectionReading
from kibitz.vision.reflection.search import Placed
from kibitz.vision.reflection.survey import Survey
from kibitz.vision.reflection.view import Array

PATCH_AREA = 0.2  # of a sphere: an unexplained patch this large may be one, or hide one
STROKE_AREA = 40  # px² of one unexplained stroke
CUT_DOUBT = 0.12  # sphere radii to either side of the cut's limit, within which a measurement cannot decide
NUMBERS_OFFERED = 3  # for a token between numbers


def verdict(placed: Placed, seen: Survey, sphere_radius: float) -> ReflectionReading:
    layout = placed.layout
    doubt = next(card_doubts(layout, seen, sphere_radius), None)
    obstructed = doubt is not None
    card = _card(layout, seen)
    close_calls = () if obstructed else _close_calls(card)
    # A hand or the mirror has round parts too, so beside them only a token's whole outline counts.
    found = [token for token in seen.tokens if token.distinct or not obstructed]
    names, numbers = Counter(token.name for token in found), Counter(token.number for token in found)
    single = [token for token in found if names[token.name] == 1]
    tokens = {t.name: t.number for t in single if t.number is not None and numbers[t.number] == 1}
    strays = {
        t.name: tuple(layout.by_nearness(t.foot.centre)[:NUMBERS_OFFERED]) for t in single if t.name not in tokens
    }
    hidden = tuple(n for n, shown in zip(layout.numbers, placed.legible, strict=True) if not shown and n not in numbers)
    lesser_doubts = chain(
        (say("reflection_token_twice", token=name) for name, count in names.items() if count > 1),
        (say("reflection_token_astray", token=name, number=near[0]) for name, near in strays.items()),
        (say("reflection_number_hidden", number=number) for number in hidden),
        (say("reflection_cut_unclear", colour=card.spheres[n].colour, number=axis) for axis, n in close_calls),
    )
    doubt = doubt or next(lesser_doubts, None)
    a, b, c, d = ((float(x), float(y)) for x, y in placed.corners)
    return ReflectionReading(
        status="unsure" if doubt else "ok",
        doubt=doubt,
        corners=(a, b, c, d),
        card=None if obstructed else card,
        tokens=tokens,
        strays=strays,
        spheres=card.spheres,
        hidden=hidden,
        close_calls=close_calls,
    )


def card_doubts(layout: Layout, seen: Survey, sphere_radius: float) -> Iterator[Message]:
    for place in _blots(layout, seen.patches, PATCH_AREA * np.pi * sphere_radius**2):
        yield say("reflection_covered", number=layout.by_nearness(place)[0])
    for number, line in zip(layout.numbers, seen.lines, strict=True):
        if line is None:
            yield say("reflection_line_unclear", number=number)
    for place in _blots(layout, seen.strokes, STROKE_AREA):
        yield say("reflection_covered", number=layout.by_nearness(place)[0])
    for suspect in seen.suspects:
        yield say("reflection_sphere_unclear", number=layout.by_nearness(suspect.centre)[0])
    for token in seen.tokens:
        if token.could_hide(layout.field, sphere_radius):
            yield say("reflection_token_in_field", token=token.name)
    if not seen.spheres:
        yield say("reflection_no_spheres")


def _blots(layout: Layout, marks: Image, least_area: float) -> Array:
    """The centres of the marked regions that large, the largest first."""
    if layout.artwork is not None:
        marks = marks & (layout.artwork == 0)
    if np.count_nonzero(marks) < least_area:
        return np.empty((0, 2))
    _, _, stats, centres = cv2.connectedComponentsWithStats(marks)
    areas = stats[1:, cv2.CC_STAT_AREA]
    return np.asarray(centres[1:][np.argsort(-areas)[: (areas >= least_area).sum()]])


def _card(layout: Layout, seen: Survey) -> Card:
    (width, height), origin = layout.card.size.tolist(), layout.card.corners[0]

    def on_card(point: Array) -> Point:
        x, y = ((point - origin) / width).tolist()
        return x, y

    lines = zip(layout.numbers, seen.lines, strict=True)
    axes = tuple(Axis(number, on_card(line.start), on_card(line.end)) for number, line in lines if line)
    spheres = tuple(Sphere(colour, on_card(c.centre), float(c.radius) / width) for colour, c in seen.spheres)
    return Card(height / width, axes, spheres)


def _close_calls(card: Card) -> tuple[tuple[int, int], ...]:
    """A sphere that is cut counts once and not twice or never, so each one at the limit puts a score in doubt."""
    return tuple(
        (axis.number, index)
        for axis in card.axes
        for index, sphere in enumerate(card.spheres)
        if abs(abs(axis.leftwards(sphere.centre)) / sphere.radius - CUT_WITHIN) < CUT_DOUBT
    )
