"""Learns layouts, spheres and tokens from lessons, and refuses with advice the lessons that cannot work."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from kibitz.rules.message import Refusal
from kibitz.vision.photo import Image
from kibitz.vision.reflection.bodies import BODY, FLAT_REACH, extents, lit_colour
from kibitz.vision.reflection.circles import SPOKES, Circle, centres_of, steps_out, traced
from kibitz.vision.reflection.colours import Palette, same_surface
from kibitz.vision.reflection.layout import Layout, Light
from kibitz.vision.reflection.lesson import ReflectionLesson
from kibitz.vision.reflection.lines import Line, Rays, ink_of, widened, without_lines
from kibitz.vision.reflection.numerals import Numerals
from kibitz.vision.reflection.reader import ReflectionReader
from kibitz.vision.reflection.search import MIN_DISC_PX, Placed
from kibitz.vision.reflection.spheres import SphereSet
from kibitz.vision.reflection.survey import survey
from kibitz.vision.reflection.taps import Rounds, disc_shape
from kibitz.vision.reflection.tokens import TokenSet
from kibitz.vision.reflection.verdict import card_doubts
from kibitz.vision.reflection.view import CARD_SIDE, Array, Box, moved, pose_of, sampled, scale_at, view_of, window

MIN_CARD_PX = 120  # the card's shorter side in the photo
MAX_ASPECT = 2.5
DISC_RADII = np.geomspace(9, 30, 13)  # px
SPHERE_RADII = np.geomspace(6, 22, 14)
TOKEN_RADII = np.geomspace(9, 36, 15)
ROUND = 0.4  # the least roundness of a tapped disc, sphere or token; lines may cross it
BLACK_AND_WHITE = np.array(
    [(0.15,) * 3, (0.6,) * 3, (1,) * 3]
)  # such a token may show no outline on a table of its colour
FAINTEST_LINE = 0.25  # of the median line's ink
ARTWORK_SLACK = 3  # px
MAX_ARTWORK = 0.06  # of the view; more is a hand or a shadow in the lesson's photo


def learn(lessons: Sequence[ReflectionLesson]) -> ReflectionReader:
    first = lessons[0]
    if not first.spheres or not first.tokens:
        raise Refusal("reflection_first_lesson")
    photo = first.photo.decoded()
    card = _taught_card(first, photo)
    light = Light(card.layout, card.view, card.legible)
    spheres = _spheres(first, photo, card, light)
    tokens, swatches = _tokens(first, photo, card, light)
    for palette in (spheres.palette, tokens.palette):
        if alike := palette.alike():
            raise Refusal("reflection_colours_alike", one=alike[0], other=alike[1])
    size = np.array([first.photo.width, first.photo.height])
    share = scale_at(card.pose, card.layout.card.centre) * CARD_SIDE / size.min()
    layouts = [_with_artwork(photo, card, spheres, tokens)]
    for lesson in lessons[1:]:
        photo = lesson.photo.decoded()
        layouts.append(_with_artwork(photo, _taught_card(lesson, photo), spheres, tokens))
    return ReflectionReader(tuple(layouts), spheres, tokens, swatches, np.array(first.corners) / size, share)


def card_at(corners: Array) -> Box:
    sides = np.linalg.norm(corners - np.roll(corners, -1, axis=0), axis=1)
    if sides.min() < MIN_CARD_PX:
        raise Refusal("reflection_card_too_small", pixels=MIN_CARD_PX)
    if sides.max() > MAX_ASPECT * sides.min():
        raise Refusal("reflection_card_misshapen")
    return Box.card(sides[1::2].sum() / sides[::2].sum())


def _taught_card(lesson: ReflectionLesson, photo: Image) -> Placed:
    corners = np.array(lesson.corners)
    card = card_at(corners)
    pose = pose_of(card, corners)
    numbers = tuple(axis.number for axis in lesson.axes)
    starts = _on_card(card, pose, [axis.start for axis in lesson.axes])
    rounds = Rounds.near(photo, pose, starts, DISC_RADII, 1.1)
    best = rounds.roundness.mean(axis=1).argmax()
    if rounds.roundness[best].min() < ROUND:
        raise Refusal("reflection_no_disc_at_tap", number=numbers[rounds.roundness[best].argmin()])
    radius, discs = float(DISC_RADII[best]), moved(pose, rounds.centres[best])
    if (short := MIN_DISC_PX / (radius * scale_at(pose, card.centre))) > 1:
        side = np.linalg.norm(corners - np.roll(corners, 1, axis=0), axis=1).min()
        raise Refusal("reflection_card_too_small", pixels=math.ceil(short * side))
    for _ in range(3):  # a slanted card looks shorter than it is, and only the discs tell by how much
        radius, stretch = disc_shape(view_of(photo, pose, card), moved(np.linalg.inv(pose), discs), radius)
        card = Box.card(card.size[1] / card.size[0] / stretch)
        pose = pose_of(card, corners)
    view, centres = view_of(photo, pose, card), moved(np.linalg.inv(pose), discs)
    lines = [Line(*ends) for ends in zip(centres, _on_card(card, pose, [a.end for a in lesson.axes]), strict=True)]
    return Placed(_layout(view, card, numbers, lines, radius), pose, view, *np.ones((2, len(numbers)), bool))


def _on_card(card: Box, pose: Array, taps: Sequence[tuple[float, float]]) -> Array:
    points = moved(np.linalg.inv(pose), np.array(taps))
    if not (card.depth(points) > -5).all():
        raise Refusal("reflection_tap_off_card")
    return points


def _layout(view: Image, card: Box, numbers: tuple[int, ...], lines: list[Line], radius: float) -> Layout:
    centres, ends = np.array([line.start for line in lines]), np.array([line.end for line in lines])
    for (one, here), (other, there) in combinations(zip(numbers, centres, strict=True), 2):
        if np.linalg.norm(here - there) < radius:
            raise Refusal("reflection_same_disc", one=one, other=other)
    field = card.inset(max(radius, min(np.median(card.depth(ends)), np.median(card.depth(centres)) + 2.5 * radius)))
    paths = centres[:, None] + (ends - centres)[:, None] * np.linspace(0.2, 0.95, 30)[:, None]
    dark, light = (np.percentile(sampled(widened(ink_of(view, d), 5), paths), 50, axis=1) for d in (True, False))
    ink = max(dark, light, key=np.mean)
    rays = Rays(centres, radius, field, view.shape)
    for number, line, count, own in zip(numbers, lines, rays.counts, ink, strict=True):
        if not count or np.linalg.norm(line.end - line.start) < 2 * radius or own < FAINTEST_LINE * np.median(ink):
            raise Refusal("reflection_no_line_at_tap", number=number)
    two_ended = any(
        one.offsets(np.array([other.start, other.end])).max() < radius / 2 for one, other in combinations(lines, 2)
    )
    paper = np.median(view[field.slices][::4, ::4], axis=(0, 1))
    fill = np.median([Circle(centre, radius, 1).colour(view) for centre in centres], axis=0)
    numerals = Numerals(view, card, centres, radius)
    white_discs = bool(fill.min() > 0.8 * paper.min())
    rim = card.inset(radius / 2).corners
    border = np.median(sampled(view, np.linspace(rim, np.roll(rim, 1, axis=0), 20)), axis=(0, 1))
    colours = np.array([paper, border, fill]) / np.maximum(fill if white_discs else paper, 1)
    return Layout(card, field, numbers, numerals, rays, ink is dark, two_ended, white_discs, colours[:2], colours[2])


def _spheres(lesson: ReflectionLesson, photo: Image, taught: Placed, light: Light) -> SphereSet:
    names = list(lesson.spheres)
    taps = _on_card(taught.layout.card, taught.pose, list(lesson.spheres.values()))
    rounds = Rounds.near(photo, taught.pose, taps, SPHERE_RADII, 0.9)
    best = rounds.outermost()
    if rounds.roundness[best].min() < ROUND:
        raise Refusal("reflection_no_sphere_at_tap", colour=names[rounds.roundness[best].argmin()])
    plain = without_lines(taught.view, taught.layout.dark_lines)
    centres, radius = rounds.centres[best], float(SPHERE_RADII[best])
    for _ in range(3):  # tracing leans towards the radius that it starts from
        circles = traced(plain, centres, radius, steps_out)
        centres, radius = centres_of(circles), float(np.median([circle.radius for circle in circles]))
    colours = {name: c.colour(taught.view) / light.at(c.centre) for name, c in zip(names, circles, strict=True)}
    return SphereSet(Palette(colours), radius)


def _tokens(lesson: ReflectionLesson, photo: Image, taught: Placed, light: Light) -> tuple[TokenSet, dict[str, str]]:
    names = list(lesson.tokens)
    taps = moved(np.linalg.inv(taught.pose), np.array(list(lesson.tokens.values())))
    rounds = Rounds.near(photo, taught.pose, taps, TOKEN_RADII, 1.5)
    best = rounds.filled(photo, taught.pose, taps).outermost()
    radius = float(TOKEN_RADII[best])
    colours, radii, reaches = {}, [], []
    for name, tap, centre, roundness in zip(names, taps, rounds.centres[best], rounds.roundness[best], strict=True):
        half = round(BODY[-1] * radius)
        part = window(photo, taught.pose, Box(*(centre - half), *(centre + half)))
        [foot] = traced(part, np.full((1, 2), half), radius)
        tapped = lit_colour(Circle(tap - centre + half, radius / 2, 1).inside(part))
        whole = lit_colour(foot.inside(part))  # on a patterned cloth the roundest thing may not be the token
        colours[name] = whole if same_surface(whole / light.white, tapped / light.white) else tapped
        if roundness < ROUND and not any(same_surface(tapped / light.white, grey) for grey in BLACK_AND_WHITE):
            raise Refusal("reflection_no_token_at_tap", token=name)
        radii.append(foot.radius)
        spokes = sampled(part, foot.centre + foot.radius * SPOKES[:, None] * BODY[:, None])
        reaches.append(extents(spokes / light.white, colours[name] / light.white).max())
    tall = any(FLAT_REACH < reach < BODY[-1] for reach in reaches)
    swatches = {name: "#" + bytes(colour[::-1].astype(np.uint8)).hex() for name, colour in colours.items()}
    palette = Palette({name: colour / light.white for name, colour in colours.items()})
    return TokenSet(palette, float(np.median(radii)), tall), swatches


def _with_artwork(photo: Image, taught: Placed, spheres: SphereSet, tokens: TokenSet) -> Layout:
    """What else the lesson's field shows, such as a title, is taken to be printed on every card."""
    seen = survey(photo, taught, spheres, tokens)
    artwork = widened(seen.patches | seen.strokes, ARTWORK_SLACK)
    explained = all(seen.lines) and not seen.suspects
    if explained and any(card_doubts(taught.layout, seen, spheres.radius)) and artwork.mean() < MAX_ARTWORK:
        return replace(taught.layout, artwork=artwork)
    return taught.layout
