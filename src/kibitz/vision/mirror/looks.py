"""What an edition's pieces and bare squares look like, learnt from the taught start position."""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np

from kibitz.rules.message import Refusal
from kibitz.vision.mirror.evidence import FOREIGN, TINGED, Evidence, differ_in_hue
from kibitz.vision.mirror.pose import SQUARE_PX
from kibitz.vision.mirror.tones import FACETS, SHADE, Surface, unlikeness
from kibitz.vision.photo import Image
from kibitz.vision.quantiles import ranked

CORE = slice(SQUARE_PX // 4, -SQUARE_PX // 4, 2)  # the pixels of a square from which colours are learnt
SAME_TONE = 0.12  # the spread of one painted surface
TONE_CANDIDATES = 150
MIN_SIDES_APART = 0.2  # in tone
LIGHT_DRIFT = 0.03  # in tone; what another lamp adds to the spread of a bare square
TRUST = (0.15, 0.8)  # the least and the most say that colour has against edges
TRUST_IN_GREYS = (0.15, 0.6)  # less where the sides differ in brightness alone, which shadows and sheen change too
FULL_TRUST_APART = 4.0  # spreads of a bare square between it and a side, from which colour has the most say
MAX_USUAL_FILL = 0.8  # a portrait or a highlight may take the rest of any patch
PRINT_UNREST = 0.4  # above other squares', from which a bare square carries print
DRIFT = (0.07, 0.45)  # in tone; less is not worth a second look, and more is another part of the piece
MAX_SOFTENING = 0.6  # how much less unrest than when taught pieces can have
NO_LEEWAY = (0.0, 0.0)
MIN_EXAMPLES = 3  # pieces from which a side's tone is taken anew
CALM_SHARE = 0.25  # the calmest quarter of the squares stands for a bare one


@dataclass(frozen=True)
class Looks:
    """Tables are indexed [side, shade]: gold or blue, on a dark or a light square."""

    tones: Image  # of gold and of blue
    trust: Image  # colour's say against edges, from 0 to 1
    fill: Image  # of a usual piece
    unrest: Image  # of a calm piece
    bare_unrest: Image  # [shade]: of a calm bare square
    when_bare: Image  # [y, x]: that square's own unrest; NaN where it was never seen bare
    labelled: Image  # [y, x]: whether it is a start square with print on it
    ink: Image  # [y, x, row, column]: the pixels that print may tinge
    burnt: float  # the share of a light square that the camera clipped
    plain: Image  # [y, x]: whether it certainly has neither print nor grain

    @classmethod
    def learnt(cls, start: Surface, standing: Image, empty: Surface | None) -> Looks:
        """`standing` is [side, y, x]: whether a piece of that side stands there in the start position."""
        vacant = ~standing.any(axis=0)
        core = start.tones[..., CORE, CORE]
        off_bare = unlikeness(core - start.bare[..., None, None], SHADE)
        tones = np.array([_commonest(core[:, squares], off_bare[squares]) for squares in standing])
        if unlikeness(tones[0] - tones[1], FACETS) < MIN_SIDES_APART:
            raise Refusal("mirror_sides_alike")
        evidence = Evidence.of(start, tones)
        fills, unrests = evidence.fills(), evidence.unrests
        shades = (~start.light, start.light)
        bare = [shade & vacant if (shade & vacant).any() else vacant for shade in shades]
        spread = np.array([np.quantile(off_bare[squares], 0.9) for squares in bare]) + LIGHT_DRIFT
        shade_tones = [np.median(start.bare[:, shade], axis=1) for shade in shades]
        apart = np.array([[unlikeness(tone - shade, SHADE) for shade in shade_tones] for tone in tones])
        usual_fill, calm_unrest = np.zeros((2, 2, 2))
        for side, shade in np.ndindex(2, 2):
            # A side that was taught on one shade alone shows as much less on the other as it differs less.
            taught = shade if (standing[side] & shades[shade]).any() else 1 - shade
            squares = standing[side] & shades[taught]
            fainter = min(1, (apart[side, shade] + SAME_TONE) / (apart[side, taught] + SAME_TONE))
            usual_fill[side, shade] = min(np.median(fills[side][squares]) * fainter**0.5, MAX_USUAL_FILL)
            calm_unrest[side, shade] = np.quantile(unrests[squares], CALM_SHARE) + np.log(fainter)
        bare_unrest = np.array([np.quantile(unrests[squares], CALM_SHARE) for squares in bare])
        cleared = Evidence.of(empty, tones) if empty else None
        when_bare = np.where(vacant, unrests, cleared.unrests if cleared else np.nan)
        grain = np.array([unrests[squares].max() for squares in bare])[start.light.astype(int)]
        return cls(
            tones.astype(np.float32),
            np.interp(apart / spread, (1, FULL_TRUST_APART), TRUST if differ_in_hue(tones) else TRUST_IN_GREYS),
            usual_fill,
            calm_unrest,
            bare_unrest,
            when_bare,
            labelled=when_bare > grain + PRINT_UNREST,
            ink=_widened(cleared.tinge > TINGED) if cleared else np.zeros(evidence.tinge.shape, bool),
            burnt=float(np.median(start.burnt[bare[1]])),
            plain=vacant & (when_bare < bare_unrest[start.light.astype(int)] + PRINT_UNREST),
        )

    def adapted(self, surface: Surface, standing: Image, unrests: Image) -> Looks:
        """As the pieces look that certainly stand in this frame: lamps and tone curves shift and soften them."""
        tones, calm = self.tones.copy(), self.unrest.copy()
        for side, squares in enumerate(standing):
            for shade in (0, 1):
                if len(examples := unrests[squares & (surface.light == shade)]) >= MIN_EXAMPLES:
                    softened = ranked(examples, CALM_SHARE) - calm[side, shade]
                    calm[side, shade] += np.clip(softened, -MAX_SOFTENING, 0)
            if squares.sum() >= MIN_EXAMPLES:
                core = surface.tones[:, squares][..., CORE, CORE]
                off_bare = unlikeness(core - surface.bare[:, squares, None, None], SHADE)
                own, other = (unlikeness(core - tones[one, :, None, None, None], FACETS) for one in (side, 1 - side))
                if (near := (own < DRIFT[1]) & (own < other)).any():
                    tones[side] = _commonest(core[:, near], off_bare[near], TONE_CANDIDATES // 4)
        drift = unlikeness((tones - self.tones).T, NO_LEEWAY).max()
        apart = unlikeness(tones[0] - tones[1], FACETS) > MIN_SIDES_APART
        return replace(self, tones=tones if drift > DRIFT[0] and apart else self.tones, unrest=calm)


def _widened(pixels: Image) -> Image:
    rows = cv2.dilate(pixels.reshape(-1, SQUARE_PX).astype(np.uint8), np.ones((3, 3), np.uint8))
    return rows.reshape(pixels.shape).astype(bool)


def _commonest(tones: Image, off_bare: Image, tried: int = TONE_CANDIDATES) -> Image:
    """The body's tone: portraits and mirrors differ from piece to piece, and the bare square counts for little."""
    tones, weights = tones.reshape(3, -1), np.minimum(off_bare.ravel() / FOREIGN, 1) + 0.05
    candidates = tones[:, :: len(weights) // tried + 1]
    alike = (unlikeness(tones[:, None] - candidates[..., None], FACETS) < SAME_TONE) * weights
    return np.asarray(np.average(tones, axis=1, weights=alike[alike.sum(axis=1).argmax()]))
