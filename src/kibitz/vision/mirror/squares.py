"""Weighs the evidence into what each square could hold."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from kibitz.vision.mirror.evidence import Evidence, fill, unrest
from kibitz.vision.mirror.looks import CALM_SHARE, Looks
from kibitz.vision.mirror.overhang import Overhang
from kibitz.vision.mirror.tones import Surface
from kibitz.vision.photo import Image

CONTENTS = "gb."
VACANT = CONTENTS.index(".")

# Scores run from about -1, like a bare square, to 1, like a taught piece.
SURE = 0.2
HALF_FILL = 0.5  # of a usual piece's fill scores 0
FILL_SPAN = 0.4  # and this much more scores 1
MIN_FILL = 0.25  # taken as the usual where a side all but vanishes on its square
HALF_UNREST = 0.7  # of the way from a bare square's unrest to a piece's scores 0: shadows and overhangs come close
MIN_UNREST_GAP = 1.0  # a piece has at least e times the slopes of a bare square
MAX_NOISE_RISE = 0.8  # how much noisier than when taught a bare square can be
PRINT_MARGIN = 0.3  # how much more unrest than when taught a printed square can have
STRANGE_FILL = 0.5  # a patch this full of another colour is not bare


@dataclass(frozen=True)
class Verdicts:
    """[content, y, x], in the order of CONTENTS."""

    scores: Image
    possible: Image

    @property
    def doubtful(self) -> Image:
        return np.asarray(self.possible.sum(axis=0) != 1)

    @property
    def standing(self) -> Image:
        """[side, y, x]: where a piece of that side certainly stands."""
        return np.asarray(self.possible[:VACANT] & ~self.doubtful)

    def hiding(self, hidden: Image) -> Verdicts:
        return Verdicts(self.scores, self.possible | hidden)

    def spelt(self) -> tuple[tuple[str, ...], ...]:
        order = np.argsort(-self.scores, axis=0, kind="stable")
        letters = np.where(np.take_along_axis(self.possible, order, axis=0), np.array(list(CONTENTS))[order], "")
        return tuple(tuple("".join(square) for square in row) for row in np.moveaxis(letters, 0, -1).tolist())


def judge(looks: Looks, surface: Surface, evidence: Evidence, leans: Image) -> Verdicts:
    scale = _Scale.of(looks, surface, evidence)
    overhang = Overhang(evidence, scale.trust, leans)
    verdicts = first = scale.weigh(evidence, None)
    # What leans over a square is discounted. That can clear a square, which then leans over nothing: so twice.
    for _ in range(2):
        free = overhang.free(verdicts.possible[:VACANT])
        overhung = ~free.all(axis=(-2, -1)) & first.possible[:VACANT].any(axis=0)
        if not overhung.any():
            return first
        second = scale.weigh(evidence, free)
        for y, x in np.argwhere(overhung & second.possible[VACANT]):
            second.possible[:VACANT, y, x] |= not overhang.is_clear(y, x)
        verdicts = Verdicts(
            np.where(overhung, second.scores, first.scores), np.where(overhung, second.possible, first.possible)
        )
    return verdicts


@dataclass(frozen=True)
class _Scale:
    """The taught looks, laid over one frame's squares: [side, y, x]."""

    trust: Image
    usual_fill: Image
    half_unrest: Image
    unrest_span: Image
    print_known: Image

    @classmethod
    def of(cls, looks: Looks, surface: Surface, evidence: Evidence) -> _Scale:
        shade = surface.light.astype(int)
        unrests = unrest(evidence.slopes)
        calm = np.array([np.quantile(unrests[shade == one], CALM_SHARE / 2) for one in (0, 1)])
        bare = np.clip(calm, looks.bare_unrest, looks.bare_unrest + MAX_NOISE_RISE)[shade]
        gap = np.maximum(looks.unrest[:, shade] - bare, MIN_UNREST_GAP)
        return cls(
            looks.trust[:, shade],
            np.maximum(looks.fill[:, shade], MIN_FILL),
            np.fmax(bare + HALF_UNREST * gap, looks.print_unrest + PRINT_MARGIN),
            (1 - HALF_UNREST) * gap,
            ~np.isnan(looks.print_unrest),
        )

    def weigh(self, evidence: Evidence, free: Image | None) -> Verdicts:
        fills = fill(evidence.sides, free)
        by_colour = np.clip((fills / self.usual_fill - HALF_FILL) / FILL_SPAN, -1, 1)
        by_edges = np.clip((unrest(evidence.slopes, free) - self.half_unrest) / self.unrest_span, -1.5, 1.5)
        scores = self.trust * by_colour + (1 - self.trust) * by_edges
        best = scores.max(axis=0)
        strange = (fill(evidence.foreign, free) > STRANGE_FILL) & (by_edges.max(axis=0) > -1)
        restless = self.print_known & (by_edges.min(axis=0) > 1)
        occupied = (best > -SURE) | strange | restless
        gold = (fills[0] - fills[1] + evidence.goldness(free)) / 2
        either = (best < SURE) & (strange | restless)
        possible = np.array([occupied & ((gold > -SURE) | either), occupied & ((gold < SURE) | either), best < SURE])
        return Verdicts(
            np.array([best + np.minimum(gold, 0), best - np.maximum(gold, 0), -best]), possible | (fills[0] < 0)
        )
