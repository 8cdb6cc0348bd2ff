"""Learns artwork and tokens from lessons. It also opens stored editions, so it refuses as little as it can."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from kibitz.rules.message import Refusal
from kibitz.rules.reflection.card import Colour
from kibitz.vision.base.geometry import Array, projected, side_lengths
from kibitz.vision.base.sampling import Pyramid, sampled
from kibitz.vision.photo import Image, Point
from kibitz.vision.quantiles import nearest_rank
from kibitz.vision.reflection.artwork import Artwork
from kibitz.vision.reflection.backdrop import STRIDE, Backdrop, field_colours
from kibitz.vision.reflection.bodies import BODY, FLAT_REACH, extents, lit_colour
from kibitz.vision.reflection.circles import SPOKES, Circle, Edges, traced
from kibitz.vision.reflection.colours import Palette, same_surface
from kibitz.vision.reflection.deck import LearntCards
from kibitz.vision.reflection.landmarks import Landmarks
from kibitz.vision.reflection.layout import Layout, Placed, white_of
from kibitz.vision.reflection.lesson import ReflectionCard, ReflectionLesson
from kibitz.vision.reflection.lines import Line, Rays, stroke_of, without_lines
from kibitz.vision.reflection.reader import ReflectionReader
from kibitz.vision.reflection.search import side_of
from kibitz.vision.reflection.spheres import (
    FAINT_SPHERE,
    MOST_RIM,
    TRUE_COLOUR,
    WHOLE_RIM,
    Sizes,
    colours_of,
    contrasts_of,
    retraced,
)
from kibitz.vision.reflection.survey import HALO, printed_over_lines
from kibitz.vision.reflection.taps import Rounds, marks_at, stretch_of
from kibitz.vision.reflection.tokens import TokenSet
from kibitz.vision.reflection.view import Box, view_of, window

MIN_CARD_PX = 120  # the card's shorter side in the photo
MAX_ASPECT = 2.5
MOST_SLANT = 1.2  # by which a card may look shorter than it is
OFF_CARD = 5  # px by which a tap may miss the card
LOOSE_END = 6  # px of a line's end, which may merge with the border
SPHERE_RADII = np.geomspace(6, 24, 15)  # px
OTHER_SIZES = 1.8  # times smaller or larger than a tapped sphere, that others on the card may be
BLANK_CARDS = 4  # learnt cards that are looked at for what all cards share
TOKEN_RADII = np.geomspace(9, 36, 15)
ROUND = 0.4  # the least roundness of a tapped token
# Such a token may show no outline on a table of its colour.
BLACK_AND_WHITE = np.array([(0.15,) * 3, (0.6,) * 3, (1,) * 3])


def learn(lessons: Sequence[ReflectionLesson], cards: Sequence[ReflectionCard]) -> ReflectionReader:
    first = lessons[0]
    if not first.spheres or not first.tokens:
        raise Refusal("reflection_first_lesson")
    photo = Pyramid(first.photo.decoded())
    artworks = [_artwork(first, photo, None)]
    layout = artworks[0].layout
    tokens, swatches = _tokens(first, photo, Placed.on_itself(layout, layout.card.pose_at(first.corners)))
    artworks += [_artwork(lesson, Pyramid(lesson.photo.decoded()), artworks[0]) for lesson in lessons[1:]]
    learnt, corners = LearntCards(cards, artworks), np.array(first.corners)
    share = side_of(corners) / min(photo.size)
    return ReflectionReader(
        tuple(_with_learnt(one, learnt) for one in artworks), learnt, tokens, swatches, corners / photo.size, share
    )


def card_at(corners: Array) -> Box:
    sides = side_lengths(corners)
    if sides.min() < MIN_CARD_PX:
        raise Refusal("reflection_card_too_small", pixels=MIN_CARD_PX)
    if sides.max() > MAX_ASPECT * sides.min():
        raise Refusal("reflection_card_misshapen")
    return Box.card(sides[1::2].sum() / sides[::2].sum())


def on_card(card: Box, pose: Array, taps: Sequence[Point]) -> Array:
    points = projected(np.linalg.inv(pose), taps)
    if not (card.depth(points) > -OFF_CARD).all():
        raise Refusal("reflection_tap_off_card")
    return points


def _artwork(lesson: ReflectionLesson, photo: Pyramid, first: Artwork | None) -> Artwork:
    """The spheres' colours are those of the `first` lesson."""
    card = card_at(np.array(lesson.corners))
    artwork, spheres = _measured(lesson, photo, card, first)
    if not spheres:
        return artwork
    stretch = stretch_of(without_lines(artwork.layout.view, artwork.dark_lines), spheres)
    return _measured(lesson, photo, Box.card(card.aspect / np.clip(stretch, 1 / MOST_SLANT, MOST_SLANT)), first)[0]


def _measured(
    lesson: ReflectionLesson, photo: Pyramid, card: Box, first: Artwork | None
) -> tuple[Artwork, list[Circle]]:
    pose = card.pose_at(lesson.corners)
    view = view_of(photo, pose, card)
    centres, radius, _ = marks_at(view, on_card(card, pose, [axis.start for axis in lesson.axes]))
    ends = on_card(card, pose, [axis.end for axis in lesson.axes])
    inside_marks = np.median(card.depth(centres)) + 2.5 * radius
    field = card.inset(float(np.clip(min(np.median(card.depth(ends)), inside_marks), radius, card.size.min() / 3)))
    numbers = tuple(axis.number for axis in lesson.axes)
    layout = Layout(view, card, field, numbers, centres, radius, white_of(view, card))
    tapped = [Line(*one) for one in zip(centres, ends, strict=True)]
    stroke, lines = stroke_of(view, tapped, printed_over_lines(layout, []), radius)
    layout = replace(layout, centres=np.array([line.start for line in lines]))
    line_ends = float(np.clip(nearest_rank(card.depth(ends), 0.8), field.left - card.left, card.size.min() / 3))
    rays = Rays(layout.centres, radius, card.inset(line_ends + LOOSE_END), view.shape, stroke)

    placed, plain = Placed.on_itself(layout, pose), without_lines(view, stroke.dark)
    if first:
        palette, radii = first.palette, [first.sizes.smallest, first.sizes.largest]
    else:
        circles = tapped_spheres(lesson, placed, plain)
        palette = Palette(dict(zip(lesson.spheres, colours_of(circles, plain, placed), strict=True)))
        radii = [circle.radius for circle in circles]
    spheres = _spheres(placed, plain, palette, Sizes(min(radii) / OTHER_SIZES, max(radii) * OTHER_SIZES))
    contrasts = contrasts_of(spheres, plain, placed)
    least = nearest_rank(contrasts) * FAINT_SPHERE if spheres else 0
    sure = [one for one, contrast in zip(spheres, contrasts, strict=True) if one.rim >= WHOLE_RIM and contrast > least]
    radii += [circle.radius for circle in sure]
    hidden = _around(plain, spheres + ([] if first else circles))
    backdrop = Backdrop([_between(placed, plain, hidden)])
    blank = cv2.convertScaleAbs(cv2.inpaint(plain, hidden, 2, cv2.INPAINT_TELEA) * (255 / layout.white))
    sizes = Sizes(min(radii), max(radii))
    return Artwork(layout, Landmarks(layout), lines, rays, sizes, palette, backdrop, blank), sure


def _with_learnt(artwork: Artwork, learnt: LearntCards) -> Artwork:
    """Several cards show more of the backdrop than one, and their median is the blank card."""
    sample = map(learnt.face, range(min(len(learnt.cards), BLANK_CARDS)))
    faces = [face for face in sample if face.layout.card is artwork.layout.card]
    if not faces:
        return artwork
    blanks, fields, radii = [artwork.blank], [], [artwork.sizes.smallest, artwork.sizes.largest]
    for face in faces:
        plain = without_lines(face.layout.view, artwork.dark_lines)
        blanks.append(cv2.convertScaleAbs(plain * (255 / face.layout.white)))
        fields.append(_between(Placed.on_itself(face.layout, np.eye(3)), plain, _around(plain, face.circles)))
        radii += [circle.radius for circle in face.circles if circle.rim >= WHOLE_RIM]
    # With fewer than four, a sphere would show in the median.
    blank = nearest_rank(np.array(blanks)) if len(blanks) > 3 else artwork.blank
    return replace(
        artwork, blank=blank, backdrop=artwork.backdrop.with_more(fields), sizes=Sizes(min(radii), max(radii))
    )


def _around(view: Image, spheres: Sequence[Circle]) -> Image:
    marks = np.zeros(view.shape[:2], np.uint8)
    for circle in spheres:
        circle.paint(marks, 2 * HALO)
    return marks


def _between(placed: Placed, plain: Image, spheres: Image) -> Array:
    """The field's colours where it has no spheres."""
    free = (spheres == 0)[placed.layout.field.slices][::STRIDE, ::STRIDE]
    return np.asarray(field_colours(placed, plain)[free | ~free.any()])


def tapped_spheres(lesson: ReflectionLesson, placed: Placed, plain: Image) -> list[Circle]:
    taps = on_card(placed.layout.card, placed.pose, list(lesson.spheres.values()))
    rounds = Rounds.near(Pyramid(plain), np.eye(3), taps, SPHERE_RADII, 0.9)
    best = [replace(rounds, roundness=rounds.roundness[:, [tap]]).outermost() for tap in range(len(taps))]
    circles = [Circle(rounds.centres[size, tap], SPHERE_RADII[size], 0) for tap, size in enumerate(best)]
    for _ in range(3):
        circles = retraced(plain, circles)
    return [replace(circle, radius=float(np.clip(circle.radius, *SPHERE_RADII[[0, -1]]))) for circle in circles]


def _spheres(placed: Placed, plain: Image, palette: Palette[Colour], sizes: Sizes) -> list[Circle]:
    """What on the lesson's card is round and has a sphere's colour. Only one of each colour was tapped."""
    circles = sizes.circles(placed.layout.field, plain, Edges(cv2.pyrDown(plain), sizes.largest / 2))
    names = palette.names(colours_of(circles, plain, placed)) if circles else []
    return [
        circle
        for circle, (name, gap) in zip(circles, names, strict=True)
        if name and (gap < TRUE_COLOUR or circle.rim >= MOST_RIM)
    ]


def _tokens(lesson: ReflectionLesson, photo: Pyramid, taught: Placed) -> tuple[TokenSet, dict[str, str]]:
    names = list(lesson.tokens)
    taps = projected(np.linalg.inv(taught.pose), np.array(list(lesson.tokens.values())))
    rounds = Rounds.near(photo, taught.pose, taps, TOKEN_RADII, 1.5)
    best = rounds.filled(photo, taught.pose, taps).outermost()
    radius = float(TOKEN_RADII[best])
    colours, radii, reaches, unseen = {}, [], [], []
    for name, tap, centre, roundness in zip(names, taps, rounds.centres[best], rounds.roundness[best], strict=True):
        half = round(BODY[-1] * radius)
        part = window(photo, taught.pose, Box(*(centre - half), *(centre + half)))
        [foot] = traced(part, np.full((1, 2), half), radius)
        tapped = lit_colour(Circle(tap - centre + half, radius / 2, 1).inside(part))
        whole = lit_colour(foot.inside(part))  # on a patterned cloth the roundest thing may not be the token
        colours[name] = whole if same_surface(whole / taught.white, tapped / taught.white) else tapped
        if roundness < ROUND and not any(same_surface(tapped / taught.white, grey) for grey in BLACK_AND_WHITE):
            unseen.append(name)
        radii.append(foot.radius)
        spokes = sampled(part, foot.centre + foot.radius * SPOKES[:, None] * BODY[:, None])
        reaches.append(extents(spokes / taught.white, colours[name] / taught.white).max())
    # A single one may be a flat token that runs on into a patch of the cloth.
    tall = 3 * sum(FLAT_REACH < reach < BODY[-1] for reach in reaches) >= len(reaches)
    swatches = {name: "#" + bytes(colour[::-1].astype(np.uint8)).hex() for name, colour in colours.items()}
    palette = Palette({name: colour / taught.white for name, colour in colours.items()})
    return TokenSet(palette, float(np.median(radii)), tall, tuple(unseen)), swatches
