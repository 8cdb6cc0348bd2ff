"""Finds the players' tokens on the card: flat ones, and tall ones that lean away from their feet."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array, distances, lengths, ringed
from kibitz.vision.base.sampling import Pyramid, sampled
from kibitz.vision.quantiles import nearest_rank
from kibitz.vision.reflection.bodies import BODY, FLAT_REACH, TALL_REACH, Token, extents, lit_colour
from kibitz.vision.reflection.circles import (
    SPOKES,
    SUNFLOWER,
    Circle,
    Edges,
    centres_of,
    insides,
    peaks,
    radii_of,
    traced,
)
from kibitz.vision.reflection.colours import ALIKE, Palette, same_surface, tone, without_sheen
from kibitz.vision.reflection.layout import Placed
from kibitz.vision.reflection.numerals import INNER

ON_NUMBER = 1.0  # token radii between the centres of a token and of the number that it stands on
OVER_NUMBER = 1.45  # the same, where the token covers the number's centre
BLENDING = 0.25  # of the print around a token, that has its colour
ROUND_ON_NUMBER = 0.12  # roundness worth tracing where a numeral is hidden
ROUND_ELSEWHERE = 0.35
MAX_SPOTS = 200
EVEN = 0.7  # share of a token's middle that has its colour, the rest being highlights
BLANK = 0.95  # the same in a badge's colour, since a half-hidden badge still shows a part of its numeral
COVERED = 0.88  # the same for the part of a numeral that it stands on
FAINT_RIM = 0.45  # share of a token's outline that must be seen; a cube's is half round
MOST_RIM = 0.75
WHOLE_RIM = 0.88  # more than a fingertip has
BLUR = 3  # px along an edge, in which its two sides mix
GLARING = 0.6  # log brightness by which the border is lighter than it was taught
GREYISH = 0.2  # warmth of tone, either way, within which a token is white, grey or black
BLACKISH = -0.8  # log brightness
PALE_SKIN, DARK_SKIN = 0.07, 0.18  # how much warmer in tone skin is than a white token, and than a black one
EDGE = 0.12  # change of tone, within a fifth of a token's radius, at which a surface ends

_BODY_POINTS = SPOKES[:, None] * BODY[:, None]


def _are_spheres(feet: Sequence[Circle], spheres: Sequence[Circle]) -> Array:
    """Whether each that was traced as a foot is only one of these circles of a sphere's size."""
    within = distances(centres_of(feet), centres_of(spheres)) < radii_of(spheres)  # [foot, sphere]
    as_small = radii_of(feet)[:, None] < 1.2 * radii_of(spheres)
    less_round = np.less.outer([foot.rim for foot in feet], [sphere.rim for sphere in spheres])
    return np.asarray((within & (as_small | less_round)).any(axis=1))


@dataclass(frozen=True)
class _Spot:
    """A place of one colour, at which a token may stand. In all colours, white is 1."""

    placed: Placed
    foot: Circle
    colour: Array
    white: Array  # in the frame
    like_fill: bool  # it has the colour behind the nearest numeral

    @cached_property
    def beside(self) -> tuple[Array, Array]:
        """The card's colours around it: as they are seen, and as they are printed."""
        around, layout = self.foot.around(1.5), self.placed.layout
        depths = layout.card.depth(around)
        around = around[depths >= min(BLUR, depths.max())]
        return sampled(self.placed.view, around) / self.white, layout.printed_at(around)

    @property
    def in_glare(self) -> bool:
        seen, printed = (nearest_rank(tone(colours)[:, 0], 0.8) for colours in self.beside)
        return bool(self.colour.mean() >= 1 and seen - printed > GLARING)

    def hides_numeral(self, index: int) -> bool:
        """Paper between two fingers is half round too, but some of the numeral or of a finger shows in it."""
        layout = self.placed.layout
        points = layout.centres[index] + INNER * layout.radius * SUNFLOWER
        under = sampled(self.placed.view, points[lengths(points - self.foot.centre) < 0.9 * self.foot.radius])
        hidden = same_surface(under / 255, self.white * self.colour / 255).sum()
        return bool(hidden >= max(COVERED * len(under), len(points) / 3))


def _goes_on(colours: Array) -> bool:
    """Whether more than one of these spokes meets no edge."""
    tones = tone(colours)
    return bool((lengths(tones[:, 2:] - tones[:, :-2]) < EDGE).all(axis=1).sum() > 1)


def _like_skin(colour: Array, taught: Array) -> bool:
    """What goes on beyond a token's reach and is not like skin is a token on a table of its own colour."""
    brightness, warmth, _ = tone(taught)
    warmer = tone(colour)[1] - (warmth if abs(warmth) < GREYISH else 0)
    return bool(warmer > (DARK_SKIN if brightness < BLACKISH else PALE_SKIN))


@dataclass(frozen=True)
class TokenSet:
    palette: Palette[str]
    radius: float
    tall: bool
    unseen: tuple[str, ...]  # at whose taps the lesson showed nothing like a token

    def round_spots(self, placed: Placed, edges: Edges, spheres: Sequence[Circle]) -> Array:
        """Where tokens may stand on a card whose own picture is not known. `edges` are the view's at half its size."""
        layout, roundness = placed.layout, edges.roundness(self.radius / 2)
        spots = 2 * peaks(roundness, ROUND_ON_NUMBER, self.radius / 4, MAX_SPOTS)
        on_hidden = (distances(spots, layout.centres[~placed.legible]) < ON_NUMBER * self.radius).any(axis=1)
        is_round = (layout.card.depth(spots) > 0) & (sampled(roundness, spots / 2) > ROUND_ELSEWHERE)
        no_sphere = (distances(spots, centres_of([c for c in spheres if c.rim >= WHOLE_RIM])) > self.radius / 2).all(1)
        return np.asarray(spots[on_hidden | (is_round & no_sphere)])

    def round_spots_near(self, placed: Placed, centre: Array) -> Array:
        half = 2 * round(1.2 * self.radius)
        part = cv2.pyrDown(cv2.getRectSubPix(placed.view, (2 * half + 1,) * 2, centre.tolist()))
        roundness = Edges(part, self.radius / 2).roundness(self.radius / 2)
        offsets = 2 * peaks(roundness, ROUND_ON_NUMBER, self.radius / 4, MAX_SPOTS) - half
        return np.asarray(centre + offsets[lengths(offsets) < ON_NUMBER * self.radius])

    def find(
        self, frame: Pyramid, placed: Placed, spots: Array, spheres: Sequence[Circle], beside_hand: bool = False
    ) -> list[Token]:
        """The tokens near these spots, and those on hidden numbers. Beside a hand, only clear outlines are tried."""
        centres = placed.layout.centres
        spots = spots[(distances(spots, centres[placed.legible]) > self.radius).all(axis=1)]
        unmarked = (distances(centres, spots) > self.radius / 4).all(axis=1)
        spots = np.vstack([spots, centres[unmarked & ~placed.legible]])
        if not len(spots):
            return []
        feet = traced(cv2.blur(placed.view, (3, 3)), spots, self.radius)
        # A cube has no round outline, and is taken where it was seen.
        feet += [Circle(spot, self.radius, 0) for spot in spots[self._near_hidden(placed, spots)]]
        feet = [foot for foot in feet if foot.rim >= MOST_RIM or not beside_hand]
        if not feet:
            return []
        feet.sort(key=lambda foot: -foot.rim)
        whites = placed.white_at(centres_of(feet))
        middles = insides(placed.view, feet) / whites[:, None]
        colours = lit_colour(middles)
        like_fill = same_surface(placed.layout.fills[distances(centres_of(feet), centres).argmin(axis=1)], colours)
        even = same_surface(middles, colours[:, None]).mean(axis=1) >= np.where(like_fill, BLANK, EVEN)
        # Away from the numbers, the card's own print is no token, however round it is.
        printed = nearest_rank(insides(placed.layout.view, feet), axis=1) / placed.layout.white
        outlined = np.array([foot.rim >= FAINT_RIM for foot in feet], bool)
        possible = self._near_hidden(placed, centres_of(feet)) | (outlined & ~same_surface(printed, colours))
        tokens: list[Token] = []
        for index in np.flatnonzero(even & possible & ~_are_spheres(feet, spheres)):
            foot = feet[index]
            apart = all(math.dist(foot.centre, token.foot.centre) > 1.6 * self.radius for token in tokens)
            spot = _Spot(placed, foot, colours[index], whites[index], like_fill[index])
            if apart and (token := self._token(frame, spot)):
                tokens.append(token)
        return [token for token in tokens if not token.fingertip and not any(token.is_beside(t) for t in tokens)]

    def _near_hidden(self, placed: Placed, points: Array) -> Array:
        gaps = distances(points, placed.layout.centres[~placed.legible])
        return np.asarray((gaps < OVER_NUMBER * self.radius).any(axis=1))

    def _name(self, spot: _Spot) -> str | None:
        """A sheen pales a token towards white, so it must have one name with the sheen and without."""
        colours = np.array([spot.colour, without_sheen(spot.colour, *map(nearest_rank, spot.beside))])
        names = {name for name, _ in self.palette.names(colours) if name}
        # With no sheen, this is white in shade, not black in a sheen.
        if not names and np.abs(colours[0] - colours[1]).max() < 1e-5:
            names = {name for name, gap in self.palette.names(colours[:1], with_sheen=False) if name and gap < ALIKE}
        return names.pop() if len(names) == 1 else None

    def _likely_name(self, spot: _Spot) -> str | None:
        """For what has a token's whole shape, and so is no finger and no shadow."""
        if spot.foot.rim < MOST_RIM:
            return None
        seen, printed = map(nearest_rank, spot.beside)
        lit_evenly = tone(seen)[0] > tone(printed)[0] - EDGE
        by_hue = self.palette.by_hue(spot.colour, seen)
        return by_hue or (self.palette.in_even_light(spot.colour, self.tall) if lit_evenly else None)

    def _token(self, frame: Pyramid, spot: _Spot) -> Token | None:
        placed, foot, colour, layout = spot.placed, spot.foot, spot.colour, spot.placed.layout
        sure_name = self._name(spot)
        if (name := sure_name or self._likely_name(spot)) is None:
            return None
        spokes = cv2.perspectiveTransform(ringed(foot.centre[None], self.radius, _BODY_POINTS)[0], placed.pose)
        colours = cv2.blur(frame.sampled(spokes), (2, 1)) / spot.white
        reach, most = extents(colours, colour), TALL_REACH if self.tall else FLAT_REACH
        blends = bool(same_surface(spot.beside[1], colour).mean() > BLENDING)
        closed = not blends and reach.max() <= most and nearest_rank(reach, 0.2) >= 0.8
        distinct = bool(closed or foot.rim >= WHOLE_RIM)
        rim = foot.centre + self.radius * SPOKES * np.clip(reach, foot.radius / self.radius, most)[:, None]
        outline = cv2.convexHull(rim.astype(np.float32))[:, 0]

        gaps = lengths(layout.centres - foot.centre) / self.radius
        nearest = int(gaps.argmin())
        # The roundest part of a cube lies off its middle.
        covers = closed and cv2.pointPolygonTest(outline, layout.centres[nearest].tolist(), False) > 0
        on_number = gaps[nearest] < (OVER_NUMBER if covers else ON_NUMBER) and not placed.legible[nearest]
        has_shape = (distinct or foot.rim >= FAINT_RIM) if on_number else (distinct and not blends)
        # Glare can leave a number as blank as a token of its badge's colour.
        washed_out = on_number and spot.like_fill and (placed.traces[nearest] or (not closed and spot.in_glare))
        if not has_shape or not (sure_name or (distinct and not blends)) or washed_out:
            return None
        if blends and not distinct and not spot.hides_numeral(nearest):
            return None
        finger = (
            not distinct and _goes_on(colours[reach == BODY[-1]]) and _like_skin(colour, self.palette.colours[name])
        )
        return Token(name, foot, outline, blends, distinct, layout.numbers[nearest] if on_number else None, finger)
