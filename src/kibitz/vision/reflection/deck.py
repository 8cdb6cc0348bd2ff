"""The learnt cards of an edition, each measured in its own picture when it is first needed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from kibitz.rules.reflection.card import COLOURS
from kibitz.vision.base.deck import Deck
from kibitz.vision.base.geometry import Array, extent_of, lengths, projected, scale_at
from kibitz.vision.base.reference import Reference, size_for
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.photo import Image
from kibitz.vision.quantiles import nearest_rank
from kibitz.vision.reflection.artwork import Artwork
from kibitz.vision.reflection.circles import Circle
from kibitz.vision.reflection.faces import Face
from kibitz.vision.reflection.layout import Layout, white_of
from kibitz.vision.reflection.lesson import ReflectionCard
from kibitz.vision.reflection.lines import Ink, Line, snapped, without_lines
from kibitz.vision.reflection.search import Lead
from kibitz.vision.reflection.spheres import Ball
from kibitz.vision.reflection.survey import printed_over_lines
from kibitz.vision.reflection.taps import TAP_SLOP
from kibitz.vision.reflection.view import Box, view_of

FACES_KEPT = 6  # ready for use, at a megabyte each: the card in play, and a shortlist
THUMBNAIL_SIDE = 64  # px
SHORTLIST = 4  # cards that are compared at the most
NEAR_BEST = 0.08  # likeness below the best card's, within which a card may be its twin


class LearntCards:
    def __init__(self, cards: Sequence[ReflectionCard], artworks: Sequence[Artwork]) -> None:
        self.cards = tuple(cards)
        shapes = [_shape(card, artworks) for card in cards]
        # No bound methods here: that circle would keep the pictures in memory after the reader is replaced.
        self._deck = Deck(len(cards), lambda index: _thumbnail(cards[index], *shapes[index][1:]))
        self.face = lru_cache(FACES_KEPT)(lambda index: _face(cards[index], *shapes[index]))

    def likeliest(self, frame: Pyramid, corners: Array, other_than: str | None = None) -> Iterator[tuple[Face, Array]]:
        """Each with the corners turned to suit it."""
        shortlist = self._deck.shortlist(frame, corners, SHORTLIST)
        for index, turned, likeness in shortlist:
            if likeness >= shortlist[0][2] - NEAR_BEST and self.cards[index].id != other_than:
                yield self.face(index), turned


def _thumbnail(card: ReflectionCard, corners: Array, box: Box) -> Image:
    photo = Pyramid(card.photo.decoded())
    return Reference.cut_from(photo, corners, size_for(box.corners, THUMBNAIL_SIDE)).picture


def _face(card: ReflectionCard, artwork: Artwork, corners: Array, box: Box) -> Face:
    pose = box.pose_at(corners)
    view, onto_view = view_of(Pyramid(card.photo.decoded()), pose, box), np.linalg.inv(pose)
    axes = sorted(card.axes, key=lambda axis: axis.number)
    ends = projected(onto_view, [(axis.start, axis.end) for axis in axes])
    field = box.inset(artwork.layout.field.left - artwork.layout.card.left)
    numbers = tuple(axis.number for axis in axes)
    like_lesson = _misfit(card, artwork, corners, box) < artwork.layout.radius / 2
    white = nearest_rank(artwork.layout.whites_in(view)) if like_lesson else white_of(view, box)
    layout = Layout(view, box, field, numbers, ends[:, 0], artwork.layout.radius, white)
    colours = [colour for colour in COLOURS for _ in card.spheres.get(colour, ())]
    taps = np.reshape([tap for colour in COLOURS for tap in card.spheres.get(colour, ())], (-1, 2))
    taps = projected(onto_view, taps)
    slop = TAP_SLOP / min(1, scale_at(pose, box.centre))
    measured = artwork.sizes.at(without_lines(view, artwork.dark_lines), taps)
    circles = [_by_tap(circle, tap, slop) for circle, tap in zip(measured, taps, strict=True)]
    lines = snapped(Ink(view, artwork.dark_lines), [Line(*one) for one in ends], printed_over_lines(layout, circles))
    return Face(layout, [Ball(*one) for one in zip(colours, circles, strict=True)], lines, artwork.palette, card.id)


def _by_tap(circle: Circle, tap: Array, slop: float) -> Circle:
    """Where the measurement and the owner's finger disagree, neither is trusted far."""
    return circle if lengths(circle.centre - tap) <= slop else Circle((circle.centre + tap) / 2, circle.radius, 0)


def _shape(card: ReflectionCard, artworks: Sequence[Artwork]) -> tuple[Artwork, Array, Box]:
    """The lesson that the card is most like, and its corners and box as in that lesson, whichever was tapped first."""
    corners = np.array(card.corners)
    width, height = extent_of(corners)
    shapes = [(one, turned, one.layout.card) for one in artworks for turned in Lead(corners).turns(one.layout.card)]
    return min(
        shapes, key=lambda shape: _misfit(card, *shape), default=(artworks[0], corners, Box.card(height / width))
    )


def _misfit(card: ReflectionCard, artwork: Artwork, corners: Array, box: Box) -> float:
    """How far the card's numbers lie from the lesson's, in the mean."""
    own = dict(zip(artwork.layout.numbers, artwork.layout.centres, strict=True))
    starts = projected(np.linalg.inv(box.pose_at(corners)), [axis.start for axis in card.axes])
    return float(lengths(starts - [own.get(axis.number, box.centre) for axis in card.axes]).mean())
