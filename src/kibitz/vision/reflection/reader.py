"""Reads frames with what the lessons and the learnt cards taught."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np

from kibitz.rules.message import Json, Refusal, say
from kibitz.rules.reflection.card import SIDES, Card
from kibitz.vision.base.comparison import compare
from kibitz.vision.base.geometry import Array, lengths, overlap, projected
from kibitz.vision.base.light import too_dark
from kibitz.vision.base.outlines import each_outline
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.photo import Image, Quad
from kibitz.vision.reflection.artwork import Artwork
from kibitz.vision.reflection.deck import LearntCards
from kibitz.vision.reflection.drawing import drawn
from kibitz.vision.reflection.faces import Face, Lying, recognised
from kibitz.vision.reflection.layout import MIN_CONFIRMING, Placed, likely_poses, place
from kibitz.vision.reflection.lesson import ReflectionCard
from kibitz.vision.reflection.reading import ReflectionReading
from kibitz.vision.reflection.search import Lead, Search, leads_all_over, leads_from_the_hand, side_of
from kibitz.vision.reflection.survey import Survey, doubt_near, survey
from kibitz.vision.reflection.tokens import TokenSet
from kibitz.vision.reflection.verdict import card_of, verdict
from kibitz.vision.reflection.view import view_of
from kibitz.vision.taught_card import SeenCard

STILL_THERE = 2  # numerals that confirm a card where the frame before had it
MOST_ACROSS = 12  # cards along a photo's longer side
OTHER_SIZES = (1, 0.7, 1.4, 0.5, 2)  # of laid-out cards, against the lesson's
SECOND_OPINIONS = 2  # leads that are tried for one
UNMOVED = 0.03  # card sides by which the corners of a card that lies still differ between readings
SAME_CARD = 0.3  # of the smaller of two outlines, that they share


@dataclass(frozen=True)
class ReflectionReader:
    artworks: tuple[Artwork, ...]  # one for each lesson
    learnt: LearntCards
    tokens: TokenSet
    swatches: dict[str, str]  # each token's colour as #rrggbb
    corners: Array  # of the first lesson's card, as shares of its photo
    card_share: float  # that card's side over its photo's shorter side

    def read(self, frame: Image, previous: ReflectionReading | None = None) -> ReflectionReading:
        photo, last = Pyramid(frame), previous.lying if previous else None
        middle, side = self.corners.mean(axis=0) * photo.size, self.card_share * min(photo.size)
        search, found = Search(photo, middle, side), None
        if previous and (previous.corners or last):
            corners = np.array(previous.corners) if previous.corners or not last else last.corners
            search = Search(photo, middle, side_of(corners), size_is_known=bool(previous.corners))
            found = self._where_it_was(photo, corners, last)
        if not (found and last and _coincide(found.corners, last.corners)):
            found = self.read_within(photo, search, found)
        if found:
            return found if found.lying else replace(found, lying=last)
        if too_dark(frame):
            return ReflectionReading(status="unsure", doubt=say("reflection_too_dark"))
        if search.shows_something(self.artworks[0]):
            return ReflectionReading(status="unsure", doubt=say("reflection_unknown_card"), lying=last)
        return ReflectionReading(status="empty")

    def read_handheld(self, photo: Image) -> ReflectionReading:
        """The card that the tokens stand on, or else the only one in full view."""
        if too_dark(photo):
            return ReflectionReading(status="unsure", doubt=say("reflection_too_dark"))
        pyramid, found = Pyramid(photo), []
        for leads in leads_from_the_hand(pyramid, self.artworks):
            if found := [one for one in self._read_each(pyramid, leads) if pyramid.holds(np.array(one.corners)).all()]:
                break
        found = [one for one in found if one.tokens or one.strays] or found
        if len(found) == 1:
            return found[0]
        return ReflectionReading(
            status="unsure", doubt=say("reflection_several_cards" if found else "reflection_hold_phone")
        )

    def _read_each(
        self, photo: Pyramid, leads: Iterable[Lead], known: Sequence[ReflectionReading] = ()
    ) -> list[ReflectionReading]:
        """One reading for each further card that the leads point to."""
        found = list(known)
        for lead in leads:
            is_taken = any(overlap(lead.corners, np.array(one.corners)) > 1 - SAME_CARD for one in found)
            reading = None if is_taken else self.read_at(photo, lead)
            if reading and reading.corners and _mostly_seen(reading):
                is_new = all(overlap(reading.corners, np.array(one.corners)) < SAME_CARD for one in found)
                found += [reading] if is_new else []
        return found

    def read_within(
        self, photo: Pyramid, search: Search, first: ReflectionReading | None = None
    ) -> ReflectionReading | None:
        """A few numerals can agree with a wrong pose, so the `first` reading may get a second opinion."""
        leads = search.leads(self.artworks)
        first = first or next(filter(None, (self.read_at(photo, lead) for lead in leads)), None)
        if first is None or first.recognised or _mostly_seen(first):
            return first
        second = next(filter(None, (self.read_at(photo, lead) for lead in islice(leads, SECOND_OPINIONS))), first)
        return min(first, second, key=lambda reading: len(reading.hidden))

    def read_at(self, photo: Pyramid, lead: Lead, least: int = MIN_CONFIRMING) -> ReflectionReading | None:
        """What lies there, wherever in the photo that is.

        A learnt card is known by its picture. Any other is read, if `least` of its numerals confirm it.
        """
        poses = [(one, likely_poses(photo, one.layout, lead.turns(one.layout.card))) for one in self.artworks]
        outlines = [projected(own[0], one.layout.card.corners) for one, own in poses if own]
        if not outlines and lead.turned:
            return None
        partly_seen: Survey | None = None
        for face, turned in self.learnt.likeliest(photo, outlines[0] if outlines else lead.corners):
            lying = Lying.found(photo, face, turned)
            if seen := recognised(photo, lying, self.tokens):
                if not seen.doubts:
                    return replace(verdict(seen, face), lying=lying)
                if seen.overlaid and _is_reached_over(seen):
                    return verdict(seen, face)
                partly_seen = partly_seen or seen
        if found := _by_numerals(photo, poses, least):
            has_moved = lead.is_earlier and not _coincide(found[0].corners, lead.corners)
            if has_moved and (~found[0].legible).sum() > len(self.tokens.palette.colours):
                return None  # a few numerals agree with a wrong pose too, so a search is quicker than reading it
            seen = survey(photo, *found, self.tokens)
            if not partly_seen or (len(seen.doubts) < len(partly_seen.doubts) and _accounts_for(seen, partly_seen)):
                return replace(verdict(seen), lying=_as_known(seen, found[1]))
        return verdict(partly_seen) if partly_seen else None

    def _where_it_was(self, photo: Pyramid, corners: Array, last: Lying | None) -> ReflectionReading | None:
        if last:
            unmoved = last.unmoved_in(photo)
            seen = recognised(photo, unmoved, self.tokens, lay_there=True)
            if seen and (seen.overlaid or not seen.doubts or _is_reached_over(seen)):
                return verdict(seen, last.face)
            lying = Lying.found(photo, last.face, corners) if seen or not unmoved else None
            seen = recognised(photo, lying, self.tokens, lay_there=True)
            if seen and (seen.overlaid or not seen.doubts):
                return replace(verdict(seen, last.face), lying=None if seen.overlaid else lying)
        least = STILL_THERE if len(self.artworks) == 1 else MIN_CONFIRMING
        return self.read_at(photo, Lead(corners, turned=True, is_earlier=True), least)

    def cards_in(self, photo: Image, outlines: Sequence[Quad] | None = None) -> list[SeenCard]:
        pyramid = Pyramid(photo)
        if outlines is not None:
            return [self._within(pyramid, np.array(outline)) for outline in outlines]
        smallest = max(pyramid.size) / MOST_ACROSS
        found = self._read_each(pyramid, (Lead(one) for one in each_outline(pyramid) if side_of(one) > smallest))
        # Cards that touch, or lie on a table of their own colour, have no outline.
        sides = [side_of(np.array(one.corners)) for one in found]
        for side in sides[:1] or [size * self.card_share * min(pyramid.size) for size in OTHER_SIZES]:
            if found := self._read_each(pyramid, leads_all_over(pyramid, max(side, smallest), self.artworks), found):
                break
        return [one.in_play for one in found if one.in_play]

    def _within(self, photo: Pyramid, outline: Array) -> SeenCard:
        """Where not even the numbers can be made out, the first lesson's are proposed."""
        reading = self.read_at(photo, Lead(outline))
        reading = reading or self.read_within(photo, Search(photo, outline.mean(axis=0), side_of(outline)))
        if not (reading and reading.corners and overlap(reading.corners, outline) > 1 - SAME_CARD):
            artwork = self.artworks[0]
            card = artwork.layout.card
            pose = card.pose_at(next(Lead(outline).turns(card), outline))
            placed = replace(Placed.on_itself(artwork.layout, pose), view=view_of(photo, pose, card))
            seen = survey(photo, placed, artwork, self.tokens)
            numbers = [doubt_near(artwork.layout, "reflection_number_hidden", at) for at in artwork.layout.centres]
            reading = verdict(replace(seen, doubts=[*numbers, *seen.doubts], tokens=[], overlaid=False))
        assert reading.in_play is not None
        return reading.in_play

    @cached_property
    def learnt_cards(self) -> dict[str, Card]:
        """By id, as the rules score them."""
        faces = (self.learnt.face(index) for index in range(len(self.learnt.cards)))
        cards = (card_of(face.layout, face.spheres, face.lines) for face in faces)
        return {str(taught.id): card for taught, card in zip(self.learnt.cards, cards, strict=True)}

    def check_cards(self, cards: Sequence[ReflectionCard]) -> None:
        indexes = {card.id: index for index, card in enumerate(self.learnt.cards)}
        for number, card in enumerate(cards, 1):
            own = self.learnt.face(indexes[card.id])
            picture, corners = Pyramid(own.layout.view), own.layout.card.corners
            for other, turned in self.learnt.likeliest(picture, corners, other_than=card.id):
                seen = recognised(picture, Lying.found(picture, other, turned), self.tokens)
                if seen and not seen.doubts and _scores(own) != _scores(other):
                    raise Refusal("about_card", number=number, cause=say("reflection_cards_alike").as_json())

    def draw(self, frame: Image, reading: ReflectionReading) -> Image:
        return drawn(frame, reading)

    def facts(self) -> Json:
        numbers = {number for artwork in self.artworks for number in artwork.layout.numbers}
        numbers |= {axis.number for card in self.learnt.cards for axis in card.axes}
        return {"tokens": dict(self.swatches), "axes": sorted(numbers), "corners": self.corners.tolist()}


def _by_numerals(
    photo: Pyramid, poses: Sequence[tuple[Artwork, Sequence[Array]]], least: int
) -> tuple[Placed, Artwork] | None:
    found = []
    for artwork, own in poses:
        if placed := next(filter(None, (place(photo, artwork.layout, pose, least) for pose in own)), None):
            found.append((placed, artwork))
    return max(found, key=lambda one: int(one[0].legible.sum()), default=None)


def _accounts_for(read: Survey, learnt: Survey) -> bool:
    """Whether a sphere was read wherever the learnt card has one. That none was found there is no proof of a twin."""
    onto_read = np.linalg.inv(read.placed.pose) @ learnt.placed.pose
    unseen = [projected(onto_read, ball.circle.centre) for ball in learnt.spheres if not ball.sure]
    return all(any(ball.circle.holds(centre) for ball in read.spheres) for centre in unseen)


def _coincide(corners: Quad | Array | None, others: Array) -> bool:
    return corners is not None and bool(lengths(corners - others).max() < UNMOVED * side_of(others))


def _is_reached_over(seen: Survey) -> bool:
    """More numbers are hidden than tokens explain, so no closer look would make the reading sure."""
    return bool((~seen.placed.legible).sum() > len(seen.tokens))


def _mostly_seen(reading: ReflectionReading) -> bool:
    return reading.guess is not None and 3 * len(reading.hidden) < len(reading.guess.axes)


def _scores(face: Face) -> dict[tuple[int, str], int]:
    card = card_of(face.layout, face.spheres, face.lines)
    return {(axis.number, side): card.score(axis.number, side) for axis in card.axes for side in SIDES}


def _as_known(seen: Survey, artwork: Artwork) -> Lying | None:
    """A card that was read with nothing on it. From then on, a token is what covers this picture."""
    placed = seen.placed
    if seen.doubts or seen.tokens or not placed.legible.all():
        return None
    face = Face(replace(placed.layout, view=placed.view, white=placed.white), seen.spheres, seen.lines, artwork.palette)
    picture = face.reference.picture
    return Lying(face, placed.pose @ np.linalg.inv(face.onto_reference), compare(picture, picture))
