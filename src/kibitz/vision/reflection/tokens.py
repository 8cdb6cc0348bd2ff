"""Finds the players' tokens on the card: flat ones, and tall ones that lean away from their feet."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array, distances, lengths, ringed
from kibitz.vision.base.sampling import Pyramid, sampled
from kibitz.vision.quantiles import nearest_rank
from kibitz.vision.reflection.bodies import BODY, FLAT_REACH, TALL_REACH, Token, extents, lit_colour
from kibitz.vision.reflection.circles import SPOKES, SUNFLOWER, Circle, Edges, centres_of, insides, peaks, traced
from kibitz.vision.reflection.colours import ALIKE, SHEENS, Palette, same_surface, tone, without_sheen
from kibitz.vision.reflection.layout import Placed
from kibitz.vision.reflection.numerals import INNER

ON_NUMBER = 1.0  # token radii between the centres of a token and of the number that it stands on
OVER_NUMBER = 1.45  # the same, where the token covers the number's centre
BLENDING = 0.25  # of the print around a token, that has its colour
ROUND_ON_NUMBER = 0.12  # roundness worth tracing where a numeral is hidden
ROUND_ELSEWHERE = 0.35
MAX_SPOTS = 200
EVEN = 0.7  # share of a token's middle that has its colour, the rest being highlights
BLANK = 0.95  # the same in the discs' colour, since a half-hidden disc still shows a part of its numeral
COVERED = 0.88  # the same for the part of a numeral that it stands on
FAINT_RIM = 0.45  # share of a token's outline that must be seen; a cube's is half round
MOST_RIM = 0.75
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


def _beside(placed: Placed, foot: Circle, white: Array) -> tuple[Array, Array]:
    """The card's colours around a token: as they are seen, and as they are printed."""
    around = foot.around(1.5)
    around = around[placed.layout.card.depth(around) >= min(BLUR, placed.layout.card.depth(around).max())]
    return sampled(placed.view, around) / white, placed.layout.printed_at(around)


def _fills(placed: Placed, feet: list[Circle]) -> Array:
    """The colour behind the numeral that is nearest to each."""
    layout = placed.layout
    nearest = layout.centres[distances(centres_of(feet), layout.centres).argmin(axis=1)]
    return nearest_rank(layout.printed_at(ringed(nearest, 0.85 * layout.radius, SUNFLOWER)), axis=1)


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
    seen, printed = (nearest_rank(tone(colours)[:, 0], 0.8) for colours in _beside(placed, foot, white))
    return bool(colour.mean() >= 1 and seen - printed > GLARING)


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

    def find(self, frame: Pyramid, placed: Placed, spots: Array, spheres: Sequence[Circle]) -> list[Token]:
        """The tokens near these spots, and those on hidden numbers."""
        centres = placed.layout.centres
        spots = spots[(distances(spots, centres[placed.legible]) > self.radius).all(axis=1)]
        spots = np.vstack([spots, centres[~placed.legible]])
        if not len(spots):
            return []
        feet = traced(cv2.blur(placed.view, (3, 3)), spots, self.radius)
        # A cube has no round outline, and is taken where it was seen.
        feet += [Circle(spot, self.radius, 0) for spot in spots[self._near_hidden(placed, spots)]]
        feet = [f for f in feet if not any(_is_sphere(f, circle) for circle in spheres)]
        feet.sort(key=lambda foot: -foot.rim)
        whites = placed.white_at(centres_of(feet))
        middles = insides(placed.view, feet) / whites[:, None]
        colours = lit_colour(middles)
        like_fill = same_surface(_fills(placed, feet), colours)
        even = same_surface(middles, colours[:, None]).mean(axis=1) >= np.where(like_fill, BLANK, EVEN)
        # Away from the numbers, the card's own print is no token, however round it is.
        printed = nearest_rank(insides(placed.layout.view, feet), axis=1) / placed.layout.white
        outlined = np.array([foot.rim >= FAINT_RIM for foot in feet], bool)
        possible = self._near_hidden(placed, centres_of(feet)) | (outlined & ~same_surface(printed, colours))
        tokens: list[Token] = []
        for index in np.flatnonzero(even & possible):
            foot = feet[index]
            apart = all(math.dist(foot.centre, token.foot.centre) > 1.6 * self.radius for token in tokens)
            if apart and (token := self._token(frame, placed, foot, colours[index], whites[index], like_fill[index])):
                tokens.append(token)
        return [token for token in tokens if not token.fingertip and not any(token.is_beside(t) for t in tokens)]

    def _near_hidden(self, placed: Placed, points: Array) -> Array:
        gaps = distances(points, placed.layout.centres[~placed.legible])
        return np.asarray((gaps < OVER_NUMBER * self.radius).any(axis=1))

    def _name(self, placed: Placed, foot: Circle, colour: Array, white: Array) -> str | None:
        """A sheen pales a token towards white, so it must have one name with the sheen and without."""
        colours = [colour, without_sheen(colour, *map(nearest_rank, _beside(placed, foot, white)))]
        names = {name for name, _ in self.palette.names(np.array(colours)) if name}
        # With no sheen, this is white in shade, not black in a sheen.
        if not names and abs(colours[-1] - colour).max() < NO_SHEEN:
            names = {name for name, gap in self.palette.names(colour[None], SHEENS[:1]) if name and gap < ALIKE}
        return names.pop() if len(names) == 1 else None

    def _likely_name(self, placed: Placed, foot: Circle, colour: Array, white: Array) -> str | None:
        """For what has a token's whole shape, and so is no finger and no shadow."""
        if foot.rim < MOST_RIM:
            return None
        seen, printed = map(nearest_rank, _beside(placed, foot, white))
        lit_evenly = not self.tall and tone(seen)[0] > tone(printed)[0] - EDGE
        return self.palette.by_hue(colour, seen) or (self.palette.in_even_light(colour) if lit_evenly else None)

    def _token(
        self, frame: Pyramid, placed: Placed, foot: Circle, colour: Array, white: Array, like_fill: bool
    ) -> Token | None:
        layout = placed.layout
        sure_name = self._name(placed, foot, colour, white)
        if (name := sure_name or self._likely_name(placed, foot, colour, white)) is None:
            return None
        spokes = cv2.perspectiveTransform(ringed(foot.centre[None], self.radius, _BODY_POINTS)[0], placed.pose)
        colours = cv2.blur(frame.sampled(spokes), (2, 1)) / white
        reach, most = extents(colours, colour), TALL_REACH if self.tall else FLAT_REACH
        papers = _beside(placed, foot, white)[1]
        blends = bool(same_surface(papers, colour).mean() > BLENDING)
        endless = tone(colours[reach == BODY[-1]])
        goes_on = (lengths(endless[:, 2:] - endless[:, :-2]) < EDGE).all(axis=1).sum() > 1
        finger = goes_on and _like_skin(colour, self.palette.colours[name])
        closed = not blends and reach.max() <= most and nearest_rank(reach, 0.2) >= 0.8
        distinct = bool(closed or foot.rim >= WHOLE_RIM)
        if not (sure_name or closed):
            return None
        rim = foot.centre + self.radius * SPOKES * np.clip(reach, foot.radius / self.radius, most)[:, None]
        outline = cv2.convexHull(rim.astype(np.float32))[:, 0]
        gaps = lengths(layout.numerals.centres - foot.centre) / self.radius
        nearest = gaps.argmin()
        # The roundest part of a cube lies off its middle.
        covers = closed and cv2.pointPolygonTest(outline, layout.numerals.centres[nearest].tolist(), False) > 0
        on_number = gaps[nearest] < (OVER_NUMBER if covers else ON_NUMBER) and not placed.legible[nearest]
        # Glare can leave a number as blank as a token of the discs' colour.
        blank = on_number and like_fill
        if blank and (placed.traces[nearest] or (not closed and _in_glare(placed, foot, colour, white))):
            return None
        if blends and not distinct and not _hides_numeral(placed, foot, white * colour, int(nearest)):
            return None
        if not ((on_number and foot.rim >= FAINT_RIM) or (distinct and (on_number or not blends))):
            return None
        number = layout.numbers[nearest] if on_number else None
        return Token(name, foot, outline, blends, distinct, number, finger and foot.rim < WHOLE_RIM)
