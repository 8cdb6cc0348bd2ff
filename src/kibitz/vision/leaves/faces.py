"""The owner's pictures of the cards, each with its confirmed leaves: which lies here, leaf by leaf?"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np

from kibitz.rules.leaves.pattern import Pattern, matches, turned
from kibitz.vision.base.deck import REFERENCES_KEPT, Deck, Match
from kibitz.vision.base.geometry import Array, projected
from kibitz.vision.base.light import BURNT_LEVEL, NOISE_LEVELS
from kibitz.vision.base.sampling import Pyramid, sampled
from kibitz.vision.leaves.card import LeavesCard
from kibitz.vision.leaves.cards import Straightened, straightened, with_leaves
from kibitz.vision.leaves.search import Print
from kibitz.vision.leaves.silhouettes import RAYS, Outlines, misfits_between, not_ruled_out, traced
from kibitz.vision.photo import Image
from kibitz.vision.quantiles import median

TRIED = 2  # faces of the shortlist
INSIDE = np.array([0.3, 0.5, 0.7])  # of the way to a leaf's outline, where its colour is taken
OUTSIDE = np.array([0.25, 0.4])  # leaf radii beyond the outline, where its stock is
MIN_IN_VIEW = 0.35  # of a leaf's rays, that have to show both leaf and stock as they were learnt
ALL_IN_VIEW = 0.85  # of them, for the leaf to count as whole


@dataclass(frozen=True, eq=False)
class SeenFace:
    """A learnt face laid over what lies there. All arrays go over its leaves, row by row."""

    id: str | None
    grid: Pattern
    corners: Array
    at: Array
    same: Array  # the leaf was seen, and can be no other kind than was confirmed
    whole: Array  # and nothing cuts into it
    middle_same: bool  # the card is in one piece where its leaves meet

    @property
    def kinds(self) -> list[str]:
        return [kind for row in self.grid for kind in row]


@dataclass(frozen=True, eq=False)
class _Learnt:
    card: Straightened
    kinds: Array
    outlines: Outlines
    rays: Array  # [leaf, ray, stop]: points INSIDE and then OUTSIDE


class Faces:
    """The learnt faces of one type of card."""

    def __init__(self, cards: Sequence[LeavesCard], style: Print) -> None:
        # A later lesson may have renamed the kinds. Cards with the old names are kept, but cannot be used.
        grids = ((card, card.grid(style.palette.names)) for card in cards if len(card.rows) == style.across)
        self._cards = [(card, grid) for card, grid in grids if grid]
        # Functions and not methods, so that a reader which is replaced is freed at once.
        self._deck = Deck(len(self._cards), partial(_picture, self._cards, style))
        self._learnt = lru_cache(REFERENCES_KEPT)(partial(_learn, self._cards, style, self._deck))
        self._ids = {turned(grid, quarters): card.id for card, grid in self._cards for quarters in range(4)}

    def __len__(self) -> int:
        return len(self._cards)

    def showing(self, grid: Pattern) -> str | None:
        """The id of a face with these leaves, any way round."""
        return self._ids.get(grid)

    def seen_in(self, frame: Pyramid, corners: Array, least_likeness: float = 0) -> Iterator[SeenFace]:
        """The likeliest faces that can be aligned with what lies about at these corners, one after the other."""
        for index, turned_corners, likeness in self._deck.shortlist(frame, corners, TRIED):
            if likeness >= least_likeness and (match := self._deck.match(frame, index, turned_corners)):
                yield self._compared(match)

    def contradicting(self, card: LeavesCard) -> Pattern | None:
        """The leaves of a face that looks just like this one, but was confirmed as something else."""
        index, own = next((index, grid) for index, (one, grid) in enumerate(self._cards) if one.id == card.id)
        reference = self._deck.reference(index)
        picture = Pyramid(reference.picture)
        for other, corners, _ in self._deck.shortlist(picture, reference.corners, TRIED + 1):
            grid = self._cards[other][1]
            match = None if matches(own, grid) else self._deck.match(picture, other, corners)
            if match and self._compared(match).whole.all():
                return grid
        return None

    def _compared(self, match: Match) -> SeenFace:
        learnt, comparison = self._learnt(match.index), match.comparison
        style, at, own = learnt.card.style, learnt.card.leaves.at, learnt.kinds.tolist()
        in_view = sampled(comparison.covered.view(np.uint8), learnt.rays).max(axis=2) == 0  # [leaf, ray]
        share = in_view.mean(1)
        same = share >= MIN_IN_VIEW
        visible = np.flatnonzero(same).tolist()
        candidates = _kinds_by_colour(learnt, comparison.seen, in_view, visible) if len(visible) > 1 else []
        same[:] = False
        misfits = None
        for leaf, kinds in zip(visible, candidates, strict=False):
            if len(kinds) > 1 and own[leaf] in kinds:
                misfits = _misfits(learnt, comparison.seen) if misfits is None else misfits
                kinds = not_ruled_out(kinds, misfits[leaf])
            same[leaf] = kinds == [own[leaf]]
        card, grid = self._cards[match.index]
        whole, middle = same & (share >= ALL_IN_VIEW), comparison.state_around(at.mean(0), style.radius)
        return SeenFace(card.id, grid, match.corners, projected(match.pose, at), same, whole, middle == "same")


def _picture(cards: list[tuple[LeavesCard, Pattern]], style: Print, index: int) -> Image:
    card, _ = cards[index]
    return straightened(Pyramid(card.photo.decoded()), np.array(card.corners), style)


def _learn(cards: list[tuple[LeavesCard, Pattern]], style: Print, deck: Deck, index: int) -> _Learnt:
    card = with_leaves(deck.reference(index).picture, style)
    kinds = np.array([style.palette.names.index(kind) for row in cards[index][1] for kind in row])
    radius = card.style.radius * style.palette.sizes[kinds]
    outlines = traced(card.picture, card.leaves.at, radius)
    reach = outlines.reach[..., None]
    stops = np.concatenate([reach * INSIDE, reach + radius[:, None, None] * OUTSIDE], axis=2)
    return _Learnt(card, kinds, outlines, card.leaves.at[:, None, None] + stops[..., None] * RAYS[:, None])


def _misfits(learnt: _Learnt, seen: Image) -> Array:
    """[leaf, kind], of the outlines that are seen. For its own kind, a leaf is held against its own learnt outline."""
    style = learnt.card.style
    outlines = traced(Pyramid(seen), learnt.card.leaves.at, style.radius * style.palette.sizes[learnt.kinds])
    misfits = style.silhouettes.misfits(outlines)
    misfits[np.arange(len(misfits)), learnt.kinds] = misfits_between(outlines, learnt.outlines)
    return misfits


def _kinds_by_colour(learnt: _Learnt, seen: Image, in_view: Array, leaves: list[int]) -> list[list[int]]:
    """What those leaves can be, once their own shade and the picture behind them are divided out."""
    palette = learnt.card.style.palette

    def colours(picture: Image) -> tuple[Array, Array]:
        """Of each leaf and its stock, on the rays that are in view."""
        samples = sampled(picture, learnt.rays).astype(np.float32) + NOISE_LEVELS
        rays = [samples[leaf, in_view[leaf]] for leaf in leaves]
        inside = np.array([median(one[:, : len(INSIDE)].reshape(-1, 3), axis=0) for one in rays])
        return inside, np.array([median(one[:, len(INSIDE) :].reshape(-1, 3), axis=0) for one in rays])

    (own_colour, own_stock), (colour, stock) = colours(learnt.card.picture.frame), colours(seen)
    usual_colour, usual_stock = palette.colours[learnt.kinds[leaves]] + NOISE_LEVELS, palette.stock + NOISE_LEVELS
    own_light = median(own_colour / usual_colour, axis=0)

    def as_usual(levels: Array, own: Array, usual: Array) -> Array:
        is_burnt = levels - NOISE_LEVELS >= BURNT_LEVEL
        return np.where(is_burnt, 255, np.maximum(levels * usual * own_light / own - NOISE_LEVELS, 0))

    colour, stock = as_usual(colour, own_colour, usual_colour), as_usual(stock, own_stock, usual_stock)
    return palette.candidates(replace(learnt.card.leaves[np.array(leaves)], colour=colour, stock=stock), by_shape=False)
