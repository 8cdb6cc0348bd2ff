"""Weighs the evidence into what each square could hold."""

from __future__ import annotations

from dataclasses import dataclass, fields

import numpy as np

from kibitz.vision.mirror.evidence import FOREIGN, Evidence, differ_in_hue, fill, unrest
from kibitz.vision.mirror.looks import CALM_SHARE, Looks
from kibitz.vision.mirror.overhang import Overhang
from kibitz.vision.mirror.tones import Surface
from kibitz.vision.photo import Image

CONTENTS = "gb."
VACANT = CONTENTS.index(".")

# Scores run from about -1, like a bare square, to 1, like a taught piece.
SURE = 0.2
HALF_FILL = 0.44  # of a usual piece's fill scores 0
FILL_SPAN = 0.4  # and this much more scores 1
MIN_FILL = 0.25  # taken as the usual where a side all but vanishes on its square
HALF_UNREST = 0.68  # of the way from a bare square's unrest to a piece's scores 0: shadows and overhangs come close
MIN_UNREST_GAP = 1.0  # a piece has at least e times the slopes of a bare square
MAX_NOISE_RISE = 0.8  # how much noisier than when taught a bare square can be
GRAIN_MARGIN = 0.3  # how much more unrest than when taught a bare square can have
MAX_BY_EDGES = 1.5
MAX_BY_EDGES_ON_PRINT = 0.3  # print gains edges with every bit of sharpness, so there they prove little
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

    def allowing(self, also: Image) -> Verdicts:
        return Verdicts(self.scores, self.possible | also)

    def spelt(self) -> tuple[tuple[str, ...], ...]:
        order = np.argsort(-self.scores, axis=0, kind="stable")
        letters = np.where(np.take_along_axis(self.possible, order, axis=0), np.array(list(CONTENTS))[order], "")
        return tuple(tuple("".join(square) for square in row) for row in np.moveaxis(letters, 0, -1).tolist())


def judge(looks: Looks, surface: Surface, evidence: Evidence, leans: Image) -> Verdicts:
    scale = _Scale.of(looks, surface, evidence)
    overhang = Overhang(evidence, scale.trust, leans)
    first = scale.weigh(evidence, None)
    verdicts = _discounting(overhang, first.possible[:VACANT], first, scale)
    if (verdicts.possible[:VACANT] != first.possible[:VACANT]).any():  # a square that was cleared leans over nothing
        verdicts = _discounting(overhang, verdicts.possible[:VACANT], first, scale)
    if not differ_in_hue(looks.tones) and (verdicts.possible[:VACANT].all(axis=0) & ~verdicts.possible[VACANT]).any():
        # A light that leaves one pale piece in doubt can make another look quite like a dark one.
        paler = int(looks.tones[:, 0].argmax())
        verdicts.possible[paler] |= verdicts.possible[1 - paler]
    return verdicts


def _discounting(overhang: Overhang, standing: Image, first: Verdicts, scale: _Scale) -> Verdicts:
    """Weighs again, without those pixels, the squares over which a piece may lean."""
    free = overhang.free(standing)
    overhung = np.asarray(~free.all(axis=(-2, -1)) & first.possible[:VACANT].any(axis=0))
    scores, possible = first.scores.copy(), first.possible.copy()
    if overhung.any():
        second = scale.only(overhung).weigh(overhang.evidence.only(overhung), free[overhung])
        scores[:, overhung], possible[:, overhung] = second.scores, second.possible
    for y, x in np.argwhere(overhung & possible[VACANT]):
        possible[:VACANT, y, x] |= not overhang.is_clear(y, x)
    return Verdicts(scores, possible)


@dataclass(frozen=True)
class _Scale:
    """The taught looks, laid over one frame's squares: [side, y, x]."""

    trust: Image
    usual_fill: Image
    half_unrest: Image
    unrest_span: Image
    labelled: Image  # [y, x]
    plain: Image  # [y, x]

    @classmethod
    def of(cls, looks: Looks, surface: Surface, evidence: Evidence) -> _Scale:
        shade = surface.light.astype(int)
        unrests = unrest(evidence.slopes)
        calm = np.array([np.quantile(unrests[shade == one], CALM_SHARE / 2) for one in (0, 1)])
        bare = np.clip(calm, looks.bare_unrest, looks.bare_unrest + MAX_NOISE_RISE)[shade]
        gap = np.maximum(looks.unrest[:, shade] - bare, MIN_UNREST_GAP)
        usual_fill = np.maximum(looks.fill[:, shade], MIN_FILL)
        half, span = np.fmax(bare + HALF_UNREST * gap, looks.when_bare + GRAIN_MARGIN), (1 - HALF_UNREST) * gap
        return cls(looks.trust[:, shade], usual_fill, half, span, looks.labelled, looks.plain)

    def only(self, squares: Image) -> _Scale:
        return _Scale(*(getattr(self, field.name)[..., squares] for field in fields(self)))

    def weigh(self, evidence: Evidence, free: Image | None) -> Verdicts:
        fills = fill(evidence.bodies if free is None else evidence.bodies_within(free), free)
        by_colour = np.clip((fills / self.usual_fill - HALF_FILL) / FILL_SPAN, -1, 1)
        by_edges = (unrest(evidence.slopes, free) - self.half_unrest) / self.unrest_span
        by_edges = np.clip(by_edges, -MAX_BY_EDGES, np.where(self.labelled, MAX_BY_EDGES_ON_PRINT, MAX_BY_EDGES))
        best = (self.trust * by_colour + (1 - self.trust) * by_edges).max(axis=0)
        strange = (fill(evidence.tinge > FOREIGN, free) > STRANGE_FILL) & (by_edges.max(axis=0) > -0.5)
        restless = self.plain & (by_edges.min(axis=0) > 1)
        unknown = ((strange | restless) & (best < SURE)) | (fills[0] < 0)
        gold = (fills[0] - fills[1] + evidence.goldness(np.ones(1, bool) if free is None else free)) / 2
        possible = np.array([(best > -SURE) & (gold > -SURE), (best > -SURE) & (gold < SURE), best < SURE])
        return Verdicts(np.array([best + np.minimum(gold, 0), best - np.maximum(gold, 0), -best]), possible | unknown)
