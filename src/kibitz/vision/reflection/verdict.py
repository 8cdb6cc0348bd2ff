"""Turns a survey into a reading: what is certain, and the first reason to doubt the rest."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np

from kibitz.rules.message import say
from kibitz.rules.reflection.card import COLOURS, Axis, Card, Sphere
from kibitz.vision.base.geometry import Array, as_point, as_quad, projected
from kibitz.vision.photo import Point
from kibitz.vision.reflection.faces import Face
from kibitz.vision.reflection.layout import Layout
from kibitz.vision.reflection.lines import Line
from kibitz.vision.reflection.reading import ReflectionReading, close_calls_of
from kibitz.vision.reflection.spheres import Ball
from kibitz.vision.reflection.survey import Survey
from kibitz.vision.taught_card import SeenCard

NUMBERS_OFFERED = 3  # for a token between numbers


def verdict(seen: Survey, face: Face | None = None) -> ReflectionReading:
    """`face` is what the survey compared the frame with."""
    placed, layout, card = seen.placed, seen.placed.layout, card_of(seen.placed.layout, seen.spheres, seen.lines)
    close_calls = () if seen.doubts else close_calls_of(card, [ball.circle.rim for ball in seen.spheres])
    # A hand or the mirror has round parts too, so beside them only a token's whole outline counts.
    found = [token for token in seen.tokens if token.distinct or not (seen.overlaid or seen.doubts)]
    names, numbers = Counter(token.name for token in found), Counter(token.number for token in found)
    single = [token for token in found if names[token.name] == 1]
    tokens = {t.name: t.number for t in single if t.number is not None and numbers[t.number] == 1}
    strays = {
        t.name: tuple(layout.by_nearness(t.foot.centre)[:NUMBERS_OFFERED]) for t in single if t.name not in tokens
    }
    hidden = tuple(n for n, shown in zip(layout.numbers, placed.legible, strict=True) if not shown and n not in numbers)
    doubts = chain(
        (doubt.message for doubt in seen.doubts),
        (say("reflection_token_twice", token=name) for name, count in names.items() if count > 1),
        (say("reflection_token_astray", token=name, number=near[0]) for name, near in strays.items()),
        (say("reflection_number_hidden", number=number) for number in hidden),
        (say("reflection_cut_unclear", colour=card.spheres[n].colour, number=axis) for axis, n in close_calls),
    )
    doubt = next(doubts, None)
    return ReflectionReading(
        status="unsure" if doubt else "ok",
        doubt=doubt,
        in_play=_in_frame(seen, face.id if face and not seen.doubts else None),
        recognised=face is not None,
        corners=as_quad(placed.corners),
        card=None if seen.doubts else card,
        guess=card,
        overlaid=seen.overlaid,
        tokens=tokens,
        strays=strays,
        spheres=tuple(sphere for sphere, ball in zip(card.spheres, seen.spheres, strict=True) if ball.sure),
        hidden=hidden,
        close_calls=close_calls,
    )


def card_of(layout: Layout, balls: Sequence[Ball], lines: Sequence[Line]) -> Card:
    width = float(layout.card.size[0])
    starts, ends, centres = _parts((_points(balls, lines) - layout.card.corners[0]) / width, len(lines))
    axes = tuple(map(Axis, layout.numbers, starts, ends))
    spheres = (Sphere(ball.colour, at, ball.circle.radius / width) for ball, at in zip(balls, centres, strict=True))
    return Card(layout.card.aspect, axes, tuple(spheres))


def _in_frame(seen: Survey, known: str | None) -> SeenCard:
    placed, card = seen.placed, seen.placed.layout.card
    on_card = np.clip(_points(seen.spheres, seen.lines), card.corners[0], card.corners[2])
    starts, ends, centres = _parts(projected(placed.pose, on_card).round(2), len(seen.lines))
    axes = [{"number": n, "from": a, "to": b} for n, a, b in zip(placed.layout.numbers, starts, ends, strict=True)]
    spheres = {c: [at for ball, at in zip(seen.spheres, centres, strict=True) if ball.colour == c] for c in COLOURS}
    spots = tuple(as_point(projected(placed.pose, doubt.spot)) for doubt in seen.doubts)
    covered = bool(seen.overlaid or seen.tokens or not placed.legible.all())
    return SeenCard(as_quad(placed.corners), {"axes": axes, "spheres": spheres}, known, spots, covered)


def _points(balls: Sequence[Ball], lines: Sequence[Line]) -> Array:
    return np.array([one.start for one in lines] + [one.end for one in lines] + [one.circle.centre for one in balls])


def _parts(points: Array, lines: int) -> tuple[list[Point], list[Point], list[Point]]:
    """The lines' starts, their ends, and the spheres' centres."""
    pairs = [(x, y) for x, y in points.tolist()]
    return pairs[:lines], pairs[lines : 2 * lines], pairs[2 * lines :]
