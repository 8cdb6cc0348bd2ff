"""Reads a card that is not learnt, and accounts for everything on it: spheres, tokens, lines, and what is none."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from kibitz.rules.message import Message, say
from kibitz.vision.base.geometry import Array, lengths
from kibitz.vision.base.sampling import Pyramid, sampled
from kibitz.vision.photo import Image
from kibitz.vision.quantiles import nearest_rank
from kibitz.vision.reflection.artwork import Artwork
from kibitz.vision.reflection.backdrop import LIKE_INK, STRIDE, field_colours
from kibitz.vision.reflection.bodies import Token
from kibitz.vision.reflection.circles import Circle, Edges
from kibitz.vision.reflection.colours import FAR, tone
from kibitz.vision.reflection.fingers import reaching_in
from kibitz.vision.reflection.layout import Layout, Placed
from kibitz.vision.reflection.lines import Line, without_lines
from kibitz.vision.reflection.spheres import AROUND, CONTRAST, Ball, colours_of, named
from kibitz.vision.reflection.tokens import TokenSet
from kibitz.vision.reflection.view import widened

HALO = 3  # px around a sphere or a mark that blur mixes with it
FLANK = 6  # px around a token, where its side and the darkest of its shadow blot out a line
FIELD_EDGE = 5  # px along the field's edge, where the border may show
PATCH_AREA = 0.3  # of the smallest sphere: an unexplained patch this large may be one, or hide one
HAND_AREA = 3  # spheres


@dataclass(frozen=True)
class Doubt:
    message: Message
    spot: Array


@dataclass(frozen=True)
class Survey:
    """What a placed card shows: the best guess at all of it, and where that is unsure."""

    placed: Placed
    spheres: Sequence[Ball]
    lines: Sequence[Line]  # for each of the layout's numbers
    tokens: Sequence[Token]
    doubts: Sequence[Doubt]
    overlaid: bool  # something larger than a token lies on it


def doubt_near(layout: Layout, code: str, spot: Array) -> Doubt:
    return Doubt(say(code, number=layout.by_nearness(spot)[0]), spot)


def printed_over_lines(layout: Layout, spheres: Sequence[Circle]) -> Image:
    """Marks the spheres and the numbers."""
    marks = np.zeros(layout.view.shape[:2], np.uint8)
    for circle in (*spheres, *(Circle(centre, layout.radius, 1) for centre in layout.centres)):
        circle.paint(marks, HALO)
    return marks


def survey(frame: Pyramid, placed: Placed, artwork: Artwork, token_set: TokenSet) -> Survey:
    layout, sizes = placed.layout, artwork.sizes
    plain = without_lines(placed.view, artwork.dark_lines)
    edges = Edges(cv2.pyrDown(plain), max(sizes.largest, token_set.radius) / 2)

    def is_telling(spots: Array) -> Array:
        colours = colours_of([Circle(spot, sizes.smallest, 1) for spot in spots], plain, placed)
        has_name = np.array([gap < FAR for _, gap in artwork.palette.names(colours)])
        return np.asarray(
            has_name | (artwork.backdrop.strangeness(colours) > 1) | artwork.backdrop.is_outshone(colours)
        )

    circles = sizes.circles(layout.field, plain, edges, is_telling)
    inner = [circle for circle in circles if layout.field.depth(circle.centre) > circle.radius]
    tokens = token_set.find(frame, placed, token_set.round_spots(placed, edges, inner), inner)
    joined = [c for c in circles if any(token.may_have_joined(c, layout.field) for token in tokens)]
    marks = [Circle(centre, layout.radius, 1) for centre in layout.centres]
    circles = [c for c in circles if not any(t.owns(c) for t in tokens) and not any(m.holds(c.centre) for m in marks)]
    balls = named(circles, plain, placed, artwork.palette, artwork.backdrop)
    balls = [ball for ball in balls if ball.sure or not _is_artwork(ball.circle, plain, placed, artwork)]

    printed = printed_over_lines(layout, [ball.circle for ball in balls])
    standing, solid = np.zeros((2, *printed.shape), np.uint8)
    for token in tokens:
        token.paint(standing)
        token.foot.paint(solid) if token.blends else token.paint(solid)
    patches = list(_patches(placed, plain, artwork, printed | widened(solid, HALO)))
    hidden = (~placed.legible).sum() > sum(token.number is not None for token in tokens)
    large = any(area > HAND_AREA * np.pi * sizes.usual**2 for _, area in patches)
    lines, followed = artwork.lines, [False] * len(artwork.lines)
    if not (hidden and large):
        lines, followed = artwork.rays.follow(placed.view, printed | widened(standing, FLANK), artwork.lines)

    unclear = [ball.circle for ball in balls if not ball.sure] + joined
    doubts = [
        *(doubt_near(layout, "reflection_covered", spot) for spot, _ in patches),
        *(
            Doubt(say("reflection_line_unclear", number=number), (line.start + line.end) / 2)
            for number, line, sure in zip(layout.numbers, lines, followed, strict=True)
            if not sure
        ),
        *(doubt_near(layout, "reflection_sphere_unclear", circle.centre) for circle in unclear),
        *(
            Doubt(say("reflection_token_in_field", token=token.name), token.foot.centre)
            for token in tokens
            if token.could_hide(layout.field, sizes.smallest)
        ),
    ]
    if not balls:
        doubts.append(Doubt(say("reflection_no_spheres"), layout.field.centre))
    return Survey(placed, balls, lines, tokens, doubts, bool(large or (hidden and (patches or not all(followed)))))


def _is_artwork(circle: Circle, plain: Image, placed: Placed, artwork: Artwork) -> bool:
    """Whether the blank card has the same round thing there, such as a moon."""
    [seen], own = colours_of([circle], plain, placed), circle.colour(artwork.blank) / 255
    around = sampled(artwork.blank, circle.around(AROUND)) / 255
    stands_out = nearest_rank(lengths(tone(around) - tone(own))) > CONTRAST
    return bool(stands_out and lengths(tone(seen) - tone(own)) < CONTRAST)


def _patches(placed: Placed, plain: Image, artwork: Artwork, explained: Image) -> Iterator[tuple[Array, float]]:
    """The centre and the area of each part of the field that is not the backdrop, the largest first."""
    field = placed.layout.field
    looked_at = np.zeros_like(explained)
    looked_at[field.inset(FIELD_EDGE).slices] = 1
    open_field = (looked_at > explained)[field.slices][::STRIDE, ::STRIDE]
    colours = field_colours(placed, plain)
    strange = artwork.backdrop.strangeness(colours) > 1
    # Where the backdrop has a sphere's own colour, only the blank card can say that a patch of it is no sphere.
    for ink in artwork.backdrop.has_among(artwork.palette):
        blank = tone(artwork.blank[field.slices][::STRIDE, ::STRIDE] / np.float32(255))
        strange |= (lengths(tone(colours) - tone(ink)) < LIKE_INK) & (lengths(tone(colours) - blank) > CONTRAST)
    strange |= reaching_in(plain, placed.layout)[field.slices][::STRIDE, ::STRIDE]
    strange &= open_field
    solid = cv2.morphologyEx(strange.view(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    _, _, stats, centres = cv2.connectedComponentsWithStats(solid)
    areas = stats[1:, cv2.CC_STAT_AREA] * STRIDE**2
    for index in np.argsort(-areas):
        if areas[index] >= PATCH_AREA * np.pi * artwork.sizes.smallest**2:
            yield field.corners[0] + STRIDE * centres[index + 1], float(areas[index])
