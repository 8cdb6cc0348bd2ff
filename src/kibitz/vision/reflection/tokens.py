"""Finds the players' tokens on the card: flat ones, and tall ones that lean away from their feet."""

from __future__ import annotations

import math
from dataclasses import dataclass

import cv2
import numpy as np

from kibitz.vision.photo import Image
from kibitz.vision.quantiles import nearest_rank
from kibitz.vision.reflection.bodies import BODY, FLAT_REACH, TALL_REACH, Token, extents, lit_colour
from kibitz.vision.reflection.circles import SPOKES, SUNFLOWER, Circle, Edges, centres_of, insides, peaks, traced
from kibitz.vision.reflection.colours import ALIKE, SHEENS, Palette, same_surface, tone, unlikeness, without_sheen
from kibitz.vision.reflection.layout import Light
from kibitz.vision.reflection.numerals import INNER
from kibitz.vision.reflection.search import Placed
from kibitz.vision.reflection.view import Array, distances, lengths, ringed, sampled

ON_NUMBER = 1.1  # disc radii between the centres of a token and of the number that it stands on
OVER_NUMBER = 1.6  # the same, where the token covers the number's centre
CORNER = 2.2  # token radii from a corner of the card
PAPERY = 0.05  # unlikeness by which a token may look more like the paper than like itself
ROUND_ON_NUMBER = 0.12  # roundness worth tracing where a numeral is hidden
ROUND_ELSEWHERE = 0.35
MAX_SPOTS = 200
EVEN = 0.7  # share of a token's middle that has its colour, the rest being highlights
BLANK = 0.95  # the same in the discs' colour, since a half-hidden disc still shows a part of its numeral
COVERED = 0.88  # the same for the part of a numeral that it stands on
FAINT_RIM = 0.45  # share of a token's outline that must be seen; a cube's is half round
WHOLE_RIM = 0.88  # more than a fingertip has
BLUR = 3  # px along an edge, in which its two sides mix
GLARING = 0.6  # log brightness by which the border is lighter than it was taught
GREYISH = 0.2  # warmth of tone, either way, within which a token is white, grey or black
BLACKISH = -0.8  # log brightness
PALE_SKIN, DARK_SKIN = 0.07, 0.18  # how much warmer in tone skin is than a white token, and than a black one
NO_SHEEN = 1e-5  # of white: a rounding error
EDGE = 0.12  # change of tone, within a fifth of a token's radius, at which a surface ends

_BODY_POINTS = SPOKES[:, None] * BODY[:, None]


def _is_sphere(foot: Circle, circle: Circle) -> bool:
    """Whether what was traced as a foot is only that circle of a sphere's size."""
    return circle.holds(foot.centre) and (foot.radius < 1.2 * circle.radius or foot.rim < circle.rim)


def _border(placed: Placed, foot: Circle, white: Array) -> Array:
    """The colours of the card's border around a token."""
    layout, around = placed.layout, foot.around(1.5)
    on_border = (layout.card.depth(around) > BLUR) & (layout.field.depth(around) < -BLUR)
    return np.asarray(sampled(placed.view, around[on_border]) / white)


def _hides_numeral(placed: Placed, foot: Circle, colour: Array, nearest: int) -> bool:
    """Paper between two fingers is half round too, but some of the numeral or of a finger shows in it."""
    numerals = placed.layout.numerals
    points = numerals.centres[nearest] + INNER * numerals.radius * SUNFLOWER
    under = sampled(placed.view, points[lengths(points - foot.centre) < 0.9 * foot.radius])
    return bool(same_surface(under / 255, colour / 255).sum() >= max(COVERED * len(under), len(points) / 3))


def _like_skin(colour: Array, taught: Array) -> bool:
    """What goes on beyond a token's reach and is not like skin is a token on a table of its own colour."""
    brightness, warmth, _ = tone(taught)
    warmer = tone(colour)[1] - (warmth if abs(warmth) < GREYISH else 0)
    return bool(warmer > (DARK_SKIN if brightness < BLACKISH else PALE_SKIN))


def _in_glare(placed: Placed, foot: Circle, colour: Array, white: Array) -> bool:
    lighter = tone(_border(placed, foot, white))[:, 0] - tone(placed.layout.papers[1])[0]
    return bool(colour.mean() >= 1 and len(lighter) and nearest_rank(lighter, 0.8) > GLARING)


@dataclass(frozen=True)
class TokenSet:
    palette: Palette[str]
    radius: float
    tall: bool

    def find(self, frame: Image, placed: Placed, edges: Edges, light: Light, spheres: list[Circle]) -> list[Token]:
        """`edges` are those of the view at half its size."""
        feet = traced(cv2.blur(placed.view, (3, 3)), self._spots(placed, edges, spheres), self.radius)
        feet = [f for f in feet if f.rim >= FAINT_RIM and not any(_is_sphere(f, circle) for circle in spheres)]
        feet.sort(key=lambda foot: -foot.rim)
        whites = light.at(centres_of(feet))
        middles = insides(placed.view, feet) / whites[:, None]
        colours = lit_colour(middles)
        least = np.where(same_surface(placed.layout.fill, colours), BLANK, EVEN)
        even = same_surface(middles, colours[:, None]).mean(axis=1) >= least
        tokens: list[Token] = []
        for index in np.flatnonzero(even):
            foot = feet[index]
            apart = all(math.dist(foot.centre, token.foot.centre) > 1.6 * self.radius for token in tokens)
            if apart and (token := self._token(frame, placed, foot, colours[index], whites[index])):
                tokens.append(token)
        tokens = [token for token in tokens if not token.fingertip]
        placed_names = {token.name for token in tokens if token.number is not None}
        # Bare paper between lines can look like a token of its colour, but no token is in two places.
        return [t for t in tokens if t.number is not None or not (t.blends and t.name in placed_names)]

    def _spots(self, placed: Placed, edges: Edges, spheres: list[Circle]) -> Array:
        numerals = placed.layout.numerals
        roundness = edges.roundness(self.radius / 2)
        spots = 2 * peaks(roundness, ROUND_ON_NUMBER, self.radius / 4, MAX_SPOTS)
        gaps = distances(spots, numerals.centres)
        on_hidden = (gaps[:, ~placed.legible] < ON_NUMBER * numerals.radius).any(axis=1)
        elsewhere = (placed.layout.card.depth(spots) > 0) & (sampled(roundness, spots / 2) > ROUND_ELSEWHERE)
        plain_spheres = centres_of([circle for circle in spheres if circle.rim >= WHOLE_RIM])
        elsewhere &= (distances(spots, plain_spheres) > self.radius / 2).all(axis=1)
        clear = (gaps[:, placed.legible] > self.radius).all(axis=1)
        return np.vstack([spots[clear & (on_hidden | elsewhere)], numerals.centres[~placed.legible]])

    def _name(self, placed: Placed, foot: Circle, colour: Array, white: Array) -> str | None:
        """A sheen pales a token towards white, so it must have one name with the sheen and without."""
        colours = [colour]
        if len(border := _border(placed, foot, white)):
            colours.append(without_sheen(colour, nearest_rank(border), placed.layout.papers[1]))
        names = {name for name, _ in self.palette.names(np.array(colours)) if name}
        # With no sheen, this is white in shade, not black in a sheen.
        if not names and abs(colours[-1] - colour).max() < NO_SHEEN:
            names = {name for name, gap in self.palette.names(colour[None], SHEENS[:1]) if name and gap < ALIKE}
        return names.pop() if len(names) == 1 else None

    def _token(self, frame: Image, placed: Placed, foot: Circle, colour: Array, white: Array) -> Token | None:
        layout = placed.layout
        if (name := self._name(placed, foot, colour, white)) is None:
            return None
        spokes = cv2.perspectiveTransform(ringed(foot.centre[None], self.radius, _BODY_POINTS)[0], placed.pose)
        colours = cv2.blur(sampled(frame, spokes), (2, 1)) / white
        reach, most = extents(colours, colour), TALL_REACH if self.tall else FLAT_REACH
        blends = bool(same_surface(layout.papers, colour).any())
        endless = tone(colours[reach == BODY[-1]])
        goes_on = (lengths(endless[:, 2:] - endless[:, :-2]) < EDGE).all(axis=1).sum() > 1
        finger = goes_on and _like_skin(colour, self.palette.colours[name])
        closed = not blends and reach.max() <= most and nearest_rank(reach, 0.2) >= 0.8
        own, *papers = unlikeness(colour, np.vstack([self.palette.colours[name], layout.papers]))
        # The card's own rounded corner is a part of such an outline.
        cornered = blends and lengths(layout.card.corners - foot.centre).min() < CORNER * self.radius
        distinct = bool(closed or (foot.rim >= WHOLE_RIM and min(papers) > own - PAPERY and not cornered))
        rim = foot.centre + self.radius * SPOKES * np.clip(reach, foot.radius / self.radius, most)[:, None]
        outline = cv2.convexHull(rim.astype(np.float32))[:, 0]
        gaps = lengths(layout.numerals.centres - foot.centre) / layout.numerals.radius
        nearest = gaps.argmin()
        # The roundest part of a cube lies off its middle.
        covers = closed and cv2.pointPolygonTest(outline, layout.numerals.centres[nearest].tolist(), False) > 0
        on_number = gaps[nearest] < (OVER_NUMBER if covers else ON_NUMBER) and not placed.legible[nearest]
        # Glare can leave a number as blank as a token of the discs' colour.
        blank = on_number and same_surface(layout.fill, colour)
        if blank and (placed.traces[nearest] or (not closed and _in_glare(placed, foot, colour, white))):
            return None
        if blends and not distinct and not _hides_numeral(placed, foot, white * colour, int(nearest)):
            return None
        if not (distinct or on_number):
            return None
        number = layout.numbers[nearest] if on_number else None
        return Token(name, foot, outline, blends, distinct, number, finger and foot.rim < WHOLE_RIM)
