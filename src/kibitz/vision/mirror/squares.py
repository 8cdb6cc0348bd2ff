"""Judges all squares together, since pieces share their light and lean over one another."""

from __future__ import annotations

import numpy as np

from kibitz.vision.mirror.evidence import Evidence, differ_in_hue
from kibitz.vision.mirror.looks import Looks
from kibitz.vision.mirror.overhang import MIN_TRUST, Margin, Overhang, beyond_bases
from kibitz.vision.mirror.scale import FULL, HALF_FILL, NO_VEIL, VACANT, Scale, Verdicts
from kibitz.vision.mirror.tones import Surface
from kibitz.vision.photo import Image


def judge(looks: Looks, surface: Surface, leans: Image) -> tuple[Evidence, Verdicts]:
    evidence = Evidence.of(surface, looks.tones, looks.ink)
    scale = Scale.of(looks, surface, evidence)
    first = scale.weigh(evidence, None)
    if first.doubtful.any() or not differ_in_hue(looks.tones):
        taught, looks = looks, looks.adapted(surface, first.standing, evidence.unrests)
        if looks.tones is not taught.tones:
            evidence = Evidence.of(surface, looks.tones, looks.ink, evidence.slopes)
        scale = Scale.of(looks, surface, evidence)
        first = scale.weigh(evidence, None)
    overhang = Overhang(evidence, scale.trust, leans)
    verdicts = _discounting(overhang, first.possible[:VACANT], first, scale)
    if (verdicts.possible[:VACANT] != first.possible[:VACANT]).any():  # a square that was cleared leans over nothing
        verdicts = _discounting(overhang, verdicts.possible[:VACANT], first, scale)
    for y, x in np.argwhere(verdicts.doubtful & first.standing.any(axis=0)).tolist():
        side = int(first.possible[:, y, x].argmax())
        others = verdicts.possible[0] | verdicts.possible[1]
        coloured = verdicts.possible[side, y, x] and evidence.fills()[side, y, x] > HALF_FILL
        if coloured and overhang.juts_out(y, x, side, others, Margin(surface, looks.tones)):
            verdicts.possible[:, y, x], verdicts.scores[:, y, x] = first.possible[:, y, x], first.scores[:, y, x]
    if not differ_in_hue(looks.tones) and (verdicts.possible[:VACANT].all(axis=0) & ~verdicts.possible[VACANT]).any():
        # A light that leaves one pale piece in doubt can make another look quite like a dark one.
        paler = int(looks.tones[:, 0].argmax())
        verdicts.possible[paler] |= verdicts.possible[1 - paler]
    return evidence, verdicts


def _discounting(overhang: Overhang, standing: Image, first: Verdicts, scale: Scale) -> Verdicts:
    """Weighs again, without those pixels, the squares over which a piece may lean."""
    free = overhang.free(standing)
    leant_over = ~free.all(axis=(-2, -1))
    spilt_on = first.doubtful & (scale.trust.min(axis=0) >= MIN_TRUST)  # where edges decide, all of them are needed
    free[spilt_on] &= beyond_bases(np.logical_or(*first.standing))[spilt_on]
    overhung = np.asarray(~free.all(axis=(-2, -1)) & first.possible[:VACANT].any(axis=0))
    scores, possible = first.scores.copy(), first.possible.copy()
    if overhung.any():
        second = scale.only(overhung).weigh(overhang.evidence.only(overhung), free[overhung])
        # Too little may be left to say whose it is, and then it is enough that this does not contradict the whole.
        whole = first.standing[:, overhung] & (second.scores[:VACANT] == second.scores[:VACANT].max(axis=0))
        second.possible[:VACANT] &= whole | ~whole.any(axis=0) | second.possible[VACANT]
        # What is left may be all portrait, so it takes much of the other side's colour to overrule the whole.
        little = overhang.evidence.fills()[::-1, overhung] < FULL
        second.possible[:VACANT] |= first.standing[:, overhung] & second.standing[::-1] & little
        scores[:, overhung], possible[:, overhung] = second.scores, second.possible
    for y, x in np.argwhere(overhung & leant_over & possible[VACANT]):
        possible[:VACANT, y, x] |= not overhang.is_clear(y, x)
        if scale.veil[y, x] < NO_VEIL and overhang.has_no_base(y, x):
            possible[:VACANT, y, x] = False
    return Verdicts(scores, possible)
