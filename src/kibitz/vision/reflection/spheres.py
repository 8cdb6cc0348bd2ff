"""Finds the spheres and names their colours."""

from __future__ import annotations

import math
from dataclasses import dataclass

from kibitz.rules.reflection.card import Colour
from kibitz.vision.photo import Image
from kibitz.vision.quantiles import nearest_rank
from kibitz.vision.reflection.circles import Circle, Edges, arounds, centres_of, insides, peaks, steps_out, traced
from kibitz.vision.reflection.colours import Palette, beyond_shadow, tone
from kibitz.vision.reflection.layout import Layout, Light
from kibitz.vision.reflection.view import Box, lengths, sampled

ROUND_ENOUGH = 0.3  # roundness worth tracing
MAX_CIRCLES = 80
RIM = 0.6  # share of a sphere's outline that must be seen; a token may overlap the rest
SUSPECT_RIM = 0.45  # with less than RIM and more than this, it may be a sphere
VIVID, TRUE_COLOUR = 0.4, 0.25  # tint and unlikeness with which SUSPECT_RIM is enough: knots of lines blur an outline
MOST_RIM = 0.72  # with this much it may be a sphere even in an unknown colour
WHOLE_RIM = 0.85  # and with this much its hue is enough
WASHED_OUT = 0.05  # the contrast that glare may leave to a sphere
SIZE_TOLERANCE = 0.2  # of the taught radius
CONTRAST = 0.15  # change of tone from a sphere to what is around it; paper that lines enclose has none


@dataclass(frozen=True)
class SphereSet:
    palette: Palette[Colour]
    radius: float

    def circles(self, field: Box, plain: Image, edges: Edges) -> list[Circle]:
        """Whatever in the field has a sphere's outline. `edges` are those of `plain` at half its size."""
        spots = 2 * peaks(edges.roundness(self.radius / 2), ROUND_ENOUGH, self.radius / 2, MAX_CIRCLES)
        found: list[Circle] = []
        for circle in traced(plain, spots[field.depth(spots) > 0], self.radius, steps_out):
            fits = circle.rim >= SUSPECT_RIM and abs(circle.radius / self.radius - 1) < SIZE_TOLERANCE
            if fits and all(math.dist(circle.centre, other.centre) > 1.5 * self.radius for other in found):
                found.append(circle)
        return found

    def named(
        self, circles: list[Circle], plain: Image, light: Light, layout: Layout
    ) -> tuple[list[tuple[Colour, Circle]], list[Circle]]:
        """Those that are certainly spheres, and those that are neither that nor paper."""
        spheres: list[tuple[Colour, Circle]] = []
        suspects: list[Circle] = []
        whites = light.at(centres_of(circles))
        colours = nearest_rank(insides(plain, circles), axis=1) / whites
        around = sampled(plain, arounds(circles, 1.35)) / whites[:, None]
        paper = nearest_rank(plain[layout.field.slices][::8, ::8].reshape(-1, 3)) / light.white
        contrasts = nearest_rank(lengths(tone(around) - tone(colours)[:, None]), 0.3, axis=1)
        tints, from_paper = beyond_shadow(colours, nearest_rank(around, axis=1)), lengths(tone(colours) - tone(paper))
        unshaded = tone(nearest_rank(around, 0.2, axis=1))[:, 0] > tone(paper)[0] - WASHED_OUT
        washed = unshaded & (contrasts > WASHED_OUT) & layout.dark_lines  # on dark paper, glare itself is a patch
        for n, (circle, (name, gap)) in enumerate(zip(circles, self.palette.names(colours), strict=True)):
            whole, most, vivid = circle.rim >= WHOLE_RIM, circle.rim >= MOST_RIM, tints[n] > VIVID
            stands_out = contrasts[n] >= CONTRAST and (whole or from_paper[n] >= CONTRAST)
            coloured = stands_out and name is not None and tints[n] > max(CONTRAST, 0.6 * gap)
            outlined = circle.rim >= (SUSPECT_RIM if vivid and gap < TRUE_COLOUR else RIM)
            has_hue = stands_out and ((whole and tints[n] > CONTRAST) or (most and vivid))
            if name and coloured and outlined and (whole or gap < from_paper[n]):
                spheres.append((name, circle))
            elif has_hue and (hue := self.palette.by_hue(colours[n], paper)):
                spheres.append((hue, circle))
            elif coloured or (stands_out and whole and tints[n] > CONTRAST / 2) or (most and washed[n]):
                suspects.append(circle)
        return spheres, suspects
