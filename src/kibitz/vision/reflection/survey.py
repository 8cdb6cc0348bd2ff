"""Accounts for everything on a placed card: spheres, tokens, lines, and what is none of these."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from kibitz.rules.reflection.card import Colour
from kibitz.vision.photo import Image
from kibitz.vision.reflection.bodies import Token
from kibitz.vision.reflection.circles import Circle, Edges
from kibitz.vision.reflection.field import strangeness
from kibitz.vision.reflection.layout import Light
from kibitz.vision.reflection.lines import Line, widened, without_lines
from kibitz.vision.reflection.search import Placed
from kibitz.vision.reflection.spheres import SphereSet
from kibitz.vision.reflection.tokens import TokenSet

HALO = 3  # px around a sphere or disc that blur mixes with it
FLANK = 6  # px around a token, where its side and the darkest of its shadow blot out a line
LINE_BAND = 7  # px of width that a line and its blur take
FIELD_EDGE = 5  # px along the field's edge, where the border may show
SPECK = 5  # px: anything narrower cannot be or hide a sphere
STRAY_INK = 0.6  # of a line's ink


@dataclass(frozen=True)
class Survey:
    spheres: list[tuple[Colour, Circle]]
    suspects: list[Circle]  # neither paper nor certainly spheres
    tokens: list[Token]
    lines: list[Line | None]  # for each of the layout's numbers
    patches: Image  # marks what in the field is neither paper nor any of these
    strokes: Image  # marks the same for thin things, such as lines in a mirror


def survey(frame: Image, placed: Placed, sphere_set: SphereSet, token_set: TokenSet) -> Survey:
    layout, view = placed.layout, placed.view
    plain = without_lines(view, layout.dark_lines)
    edges = Edges(cv2.pyrDown(plain), max(sphere_set.radius, token_set.radius) / 2)
    light = Light(layout, view, placed.legible)
    circles = sphere_set.circles(layout.field, plain, edges)
    tokens = token_set.find(
        frame, placed, edges, light, [c for c in circles if layout.field.depth(c.centre) > c.radius]
    )
    merged = [c for c in circles if any(token.may_have_joined(c, layout.field) for token in tokens)]
    circles = [circle for circle in circles if not any(token.owns(circle) for token in tokens)]
    strange = strangeness(layout.field, plain, light.white, circles)
    spheres, suspects = sphere_set.named(circles, plain, light, layout)
    printed, standing, solid = np.zeros((3, *view.shape[:2]), np.uint8)
    for circle in [circle for _, circle in spheres] + layout.discs:
        circle.paint(printed, HALO)
    for token in tokens:
        token.paint(standing)
        token.foot.paint(solid) if token.blends else token.paint(solid)
    covered = printed | widened(standing, FLANK) | layout.seam(view.shape)
    lines, ink = layout.rays.follow(view, covered, layout.dark_lines, layout.two_ended)
    bare = np.zeros_like(covered)
    bare[layout.field.inset(FIELD_EDGE).slices] = 1
    for line in filter(None, lines):
        start, end = np.round([line.start, line.end]).astype(int).tolist()
        cv2.line(bare, start, end, 0, LINE_BAND)
    patches = ((strange > 1) & ((printed | widened(solid, HALO)) == 0)).astype(np.uint8)
    patches = cv2.morphologyEx(patches, cv2.MORPH_OPEN, np.ones((SPECK, SPECK), np.uint8))
    return Survey(spheres, suspects + merged, tokens, lines, bare & patches, bare & (covered == 0) & (ink > STRAY_INK))
