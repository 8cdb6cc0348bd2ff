"""Weighs the evidence on a square into what it could hold."""

from __future__ import annotations

from dataclasses import dataclass, fields

import cv2
import numpy as np

from kibitz.vision.mirror.evidence import FOREIGN, TINGED, Evidence, fill, unrest
from kibitz.vision.mirror.looks import CALM_SHARE, TRUST, Looks
from kibitz.vision.mirror.tones import Surface
from kibitz.vision.photo import Image
from kibitz.vision.quantiles import ranked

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
FULL = 0.75  # and neither is one this full of a tinge
FAINT_EDGES, FAINT_FILL = -0.4, 0.25  # a square that has both this score and this much of a usual fill is in doubt
THIN_VEIL, THICK_VEIL = 0.3, 0.9  # gloss that can wash out a piece's colour, and its edges too
TRACE = 0.06  # in tone; what a thin veil leaves of a coloured piece's tinge
NO_VEIL = 0.05  # uneven light gives this much
TRACES_UNDER_VEIL = ((NO_VEIL, 0.1, THIN_VEIL), (1.0, 0.6, 0.25))  # gloss, and the fill of traces that is suspect there
LOW_TRUST = 0.3  # colour's say, below which edges decide nearly alone
EDGES_ALONE = (0.1, 0.2)  # unrest by which they then have to show a bare square, and a piece without its colour
DROWNED = (0.25, 0.4)  # a piece is lost in noise that comes this near to its unrest, having risen by this much
AS_WHITE = 0.2  # in brightness; a side this near to a light square is clipped along with it
MAX_BURNT = 0.4  # share of a square that may be clipped, beyond what was when taught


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


@dataclass(frozen=True)
class Scale:
    """The taught looks, laid over one frame's squares: [side, y, x]."""

    trust: Image
    usual_fill: Image
    half_unrest: Image
    unrest_span: Image
    labelled: Image  # [y, x]
    plain: Image  # [y, x]
    veil: Image  # [y, x]: the most gloss on the bare squares round it
    dazzled: Image  # [y, x]: whether that can hide anything
    unseen: Image  # whether such a piece would be lost in noise, or in a white that the camera clips

    @classmethod
    def of(cls, looks: Looks, surface: Surface, evidence: Evidence) -> Scale:
        shade = surface.light.astype(int)
        unrests = evidence.unrests
        calm = np.array([ranked(unrests[shade == one], CALM_SHARE / 2) for one in (0, 1)])
        bare = np.clip(calm, looks.bare_unrest, looks.bare_unrest + MAX_NOISE_RISE)[shade]
        gap = np.maximum(looks.unrest[:, shade] - bare, MIN_UNREST_GAP)
        usual_fill = np.maximum(looks.fill[:, shade], MIN_FILL)
        half, span = np.fmax(bare + HALF_UNREST * gap, looks.when_bare + GRAIN_MARGIN), (1 - HALF_UNREST) * gap
        gloss = np.where(evidence.fills().max(axis=0) < HALF_FILL, surface.gloss, 0)
        veil = cv2.dilate(gloss, np.ones((3, 3), np.uint8))
        burnt = surface.burnt > looks.burnt + MAX_BURNT
        dazzled = veil > np.where(burnt, THIN_VEIL, THICK_VEIL)
        unseen = (looks.tones[:, 0, None, None] > -AS_WHITE) & burnt
        drowned = (looks.unrest - calm < DROWNED[0]) & (calm - looks.bare_unrest > DROWNED[1])
        unseen |= (drowned & (looks.trust < LOW_TRUST))[:, shade]
        return cls(looks.trust[:, shade], usual_fill, half, span, looks.labelled, looks.plain, veil, dazzled, unseen)

    def only(self, squares: Image) -> Scale:
        return Scale(*(getattr(self, field.name)[..., squares] for field in fields(self)))

    def weigh(self, evidence: Evidence, free: Image | None) -> Verdicts:
        fills = evidence.fills(free)
        by_colour = np.clip((fills / self.usual_fill - HALF_FILL) / FILL_SPAN, -1, 1)
        unrests = evidence.unrests if free is None else unrest(evidence.slopes, free)
        by_edges = (unrests - self.half_unrest) / self.unrest_span
        by_edges = np.clip(by_edges, -MAX_BY_EDGES, np.where(self.labelled, MAX_BY_EDGES_ON_PRINT, MAX_BY_EDGES))
        best = (self.trust * by_colour + (1 - self.trust) * by_edges).max(axis=0)
        if free is None:  # colour with no edges at all is a tint
            best = np.minimum(best, np.maximum(by_edges.max(axis=0) + 1, 0))
        edged = by_edges > FAINT_EDGES
        faint = (edged & (fills > FAINT_FILL * self.usual_fill) & (self.trust < TRUST[1])).any(axis=0)
        restless = self.plain & (by_edges.min(axis=0) > 1)
        washed_out = edged.any(axis=0) & self._off_colour(evidence, free)
        # Where a side has its square's colour, a shadow's edges and a piece's come close.
        close = (unrests > self.half_unrest - EDGES_ALONE[0]) & (unrests < self.half_unrest + EDGES_ALONE[1])
        close &= (self.trust < LOW_TRUST) & ((by_colour < SURE) | (unrests < self.half_unrest))
        toss_up = close.any(axis=0) & (best < 1 - SURE)
        unknown = toss_up | ((washed_out | faint | restless) & (best < SURE)) | (fills[0] < 0) | self.dazzled
        gold = (fills[0] - fills[1] + evidence.goldness(free)) / 2
        possible = np.array([(best > -SURE) & (gold > -SURE), (best > -SURE) & (gold < SURE), best < SURE])
        possible[:VACANT] |= self.unseen & (best < SURE)
        return Verdicts(np.array([best + np.minimum(gold, 0), best - np.maximum(gold, 0), -best]), possible | unknown)

    def _off_colour(self, evidence: Evidence, free: Image | None) -> Image:
        """Whether the square shows a colour that is not its own, though it may be no side's either."""
        in_hue = evidence.framed.any(axis=0)
        tinges = [evidence.tinge > FOREIGN, evidence.tinge > TINGED, (evidence.tinge > TRACE) & ~evidence.ink]
        foreign, tinged, traces, hinted = fill(np.array([*tinges, evidence.hinted > 0.5]), free)
        veiled = np.where(in_hue, traces > np.interp(self.veil, *TRACES_UNDER_VEIL), self.veil > THIN_VEIL)
        plainly = (foreign > STRANGE_FILL) | (in_hue & (hinted > HALF_FILL))
        return np.asarray(plainly | ((tinged > FULL) & ~self.labelled) | veiled)
