"""Whether an uncovered card is the very one in a picture, and not its near twin.

Another camera changes contrast and saturation by far more than twins differ. So each picture's print is measured
against its own strength, where a comparison looks for what covers a card in fixed units.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import cv2
import numpy as np

from kibitz.vision.base.anchors import RIM_PX
from kibitz.vision.base.comparison import Ranged, detail_of, equally_burnt, equally_sharp, gap_between
from kibitz.vision.base.geometry import Array, size_of
from kibitz.vision.base.light import brightness, log_levels, tones
from kibitz.vision.base.sampling import halved, resized
from kibitz.vision.photo import Image

PRINT_BLURS = (0.8, 2.5)  # px at half size; the print is what lies between: finer is hatching, and coarser is light
SYMBOL_BLUR = 2.5  # px at half size: the smallest symbol whose colour is judged by itself
SHEEN_BLUR = 7  # px at half size, over which a sheen may weaken the print
SHEEN_RANGE = 1.5  # the factor by which it may do so
LAMP_ON_INK = 0.3  # how reluctantly a tint is put down to the lamp, against the print's whole brightness
CONTRAST_RANGE = 3.2  # the factor between the whole print's contrast in two photos, from glare to deep shade
GREY = 0.12  # of the print's brightness: a weaker tint is a lamp's on black ink, and has no hue of its own
SPOT = (3, 3)  # px: the smallest difference that counts
SHADOW_TINT = 0.08  # in tone: allowed for on bare card, since a shadow is lit by another lamp
FAINT = 0.02  # in tone: less is noise
CLEAR_PRINT = 0.03  # in tone: from here on, a spot tells as much about the camera as any other

# What the same card reaches in another light and camera; twins lie beyond.
SHADING_LIMIT = 0.19  # of the print's brightness, over all of it: a hatched symbol against a hollow one
SHAPE_LIMIT = 0.7  # of the strongest detail, in the worst spot: another suit or numeral
COLOUR_LIMIT = 0.23  # of the print's strength there, in the worst spot: one symbol of another colour
HUE_WEIGHT = 2  # of a spot's turn in hue against its other errors: light and JPEG pale an ink, but hardly turn it
SATURATION_LIMIT = 2.9  # the factor between the whole print's colourfulness: black ink against blue
HUE_LIMIT = 35  # degrees by which all of the print has turned: thin lines in another ink, whose colour JPEG has paled


@dataclass(frozen=True)
class Unlikeness:
    """In each, 1 is the limit of being the same card."""

    contrast: float
    ink: float  # saturation and hue of the whole print; another ink may be just short of the limit in both
    shading: float
    shape: float
    colour: float

    @property
    def worst(self) -> float:
        return float(max(vars(self).values()))


def unlikeness(picture: Image, seen: Image) -> Unlikeness:
    """Both are straightened to one size, and aligned."""
    inner = np.s_[RIM_PX:-RIM_PX, RIM_PX:-RIM_PX]
    known, found = equally_sharp(*equally_burnt(picture[inner], seen[inner]))
    known_detail, found_detail = (detail_of(log_levels(brightness(one))) for one in (known, found))
    known_print, found_print = _print_of(known), _print_of(found)

    # Only where both show print, since the edge of a shadow may cross the bare card anywhere.
    busy = np.sqrt(_blurred(halved(known_detail**2), 1.5) * _blurred(halved(found_detail**2), 1.5)) + 1e-9
    weights = np.minimum(busy / _high(busy, 0.97), 1) ** 1.5
    known_ink, found_ink = weights * np.abs(known_print[..., 0]), weights * np.abs(found_print[..., 0])
    contrast = float(found_ink.sum() + 1e-3) / float(known_ink.sum() + 1e-3)
    known_near, found_near = _blurred(known_ink, SHEEN_BLUR), _blurred(found_ink, SHEEN_BLUR)
    little = 0.1 * float(known_near.max()) + 1e-6  # where there is less print than this, no sheen can be told
    sheen = (found_near + little * contrast) / (known_near + little)
    gain = np.clip(sheen, contrast / SHEEN_RANGE, contrast * SHEEN_RANGE)

    shading = (weights * np.abs(found_print[..., 0] - gain * known_print[..., 0])).sum() / (found_ink.sum() + 1e-3)
    gap, _ = gap_between(Ranged.of(known_detail * resized(gain, size_of(known))), Ranged.of(found_detail))
    strongest = _high(cv2.blur(np.abs(found_detail), SPOT), 0.99)
    shape = cv2.blur(np.abs(gap), SPOT).max() / max(strongest, FAINT)
    known_colourful, found_colourful = (_colourfulness(one, weights) for one in (known_print, found_print))
    has_hue = min(1, math.sqrt(known_colourful * found_colourful) / GREY) ** 2
    saturation = math.log((found_colourful + GREY) / (known_colourful + GREY), SATURATION_LIMIT)
    hue = has_hue * _hue_turn(known_print, found_print, weights) / HUE_LIMIT
    return Unlikeness(
        contrast=abs(math.log(contrast, CONTRAST_RANGE)),
        ink=math.hypot(saturation, hue),
        shading=float(shading) / SHADING_LIMIT,
        shape=float(shape) / SHAPE_LIMIT,
        colour=_colour_difference(known_print * gain[..., None], found_print, weights) / COLOUR_LIMIT,
    )


def _hue_turn(known: Array, found: Array, weights: Array) -> float:
    known_tint, found_tint = _tint(known), _tint(found)
    return float(abs(np.angle((weights * found_tint * known_tint.conj()).sum(), deg=True)))


def _colourfulness(print_tones: Array, weights: Array) -> float:
    """The print's tint against its brightness."""
    lighter, warmer, pinker = (weights[..., None] * print_tones**2).sum(axis=(0, 1)).tolist()
    return math.sqrt((warmer + pinker) / (lighter + 1e-6))


def _colour_difference(known: Array, found: Array, weights: Array) -> float:
    """How far the print's colour is off in the worst spot, once the camera's way with all colours is taken out."""
    found_tint, trust = _tint(found), (votes := _by_area(known, found, weights))
    least = 2 * GREY * np.abs(found[..., 0]) + FAINT + SHADOW_TINT * (1 - weights)
    is_ink = -np.sign(known[..., 0] + found[..., 0])  # 1 where darker than around it, and -1 where lighter
    for _ in range(2):  # the second time without what stood out, so that an odd symbol cannot pull the others along
        expected = _as_this_camera_shows(known, found_tint, trust)
        strength = np.maximum(np.abs(found_tint), np.abs(expected)) + least
        error = (found_tint - expected) * is_ink  # another ink adds up over a symbol, where JPEG's fringes cancel
        # On a dark picture a symbol is lighter than around it and its ink darker, so the errors cancel. Turns do not.
        turn = (found_tint * expected.conj()).imag / (np.abs(found_tint + expected) / 2 + FAINT)
        warmer, pinker, turned, whole = cv2.split(
            _blurred(np.dstack([error.real, error.imag, turn, strength]).astype(np.float32), SYMBOL_BLUR)
        )
        off = cv2.magnitude(warmer, pinker) / whole
        trust = votes * (1.01 - off / (off.max() + 1e-6)) ** 2
    return float(max(off.max(), HUE_WEIGHT * np.abs(turned / whole).max()))


def _by_area(known: Array, found: Array, weights: Array) -> Array:
    """Weights that count faint print like bold print. Or else one bold symbol would say how this camera shows inks."""
    energy = _blurred(brightness(known**2 + found**2), 1.5)
    return np.asarray(np.cbrt(weights) * energy / (energy + CLEAR_PRINT**2) ** 2)


def _as_this_camera_shows(known: Array, found_tint: Array, trust: Array) -> Array:
    """The known print's tints. A camera turns and scales all of them alike, and a lamp tints dark ink."""
    causes = np.stack([_tint(known).ravel(), known[..., 0].ravel()])
    weighted = causes.conj() * trust.ravel()
    (tint_tint, tint_ink), (ink_tint, ink_ink) = (weighted @ causes.T).tolist()
    by_tint, by_ink = (weighted @ found_tint.ravel()).tolist()
    reluctance = (ink_ink.real + 1e-6) * LAMP_ON_INK
    tint_tint, ink_ink = tint_tint + 1e-3 * reluctance, ink_ink + reluctance
    # Cramer's rule, since numpy's solver takes longer to start than all the rest.
    determinant = tint_tint * ink_ink - tint_ink * ink_tint
    turn = (by_tint * ink_ink - tint_ink * by_ink) / determinant
    lamp = (tint_tint * by_ink - by_tint * ink_tint) / determinant
    return np.asarray(turn * causes[0] + lamp * causes[1]).reshape(trust.shape)


def _tint(print_tones: Array) -> Array:
    """As complex numbers, whose angle is the hue."""
    return np.asarray(print_tones[..., 1] + 1j * print_tones[..., 2])


def _print_of(picture: Image) -> Array:
    """Blurred before the logarithm, so that a thin line has the same weight in a sharp photo and a soft one."""
    levels = halved(picture.astype(np.float32))
    near, far = (_blurred(levels, blur) for blur in PRINT_BLURS)
    print_tones = tones(log_levels(near) - log_levels(far))
    # The mean of logarithms would make a vivid ink much darker in one camera than in another.
    print_tones[..., 0] = log_levels(brightness(near)) - log_levels(brightness(far))
    return print_tones


def _blurred(values: Array, blur: float) -> Array:
    return cv2.GaussianBlur(values, (2 * round(2.5 * blur) + 1,) * 2, blur)


def _high(values: Array, share: float) -> float:
    rank = int(share * (values.size - 1))
    return float(np.partition(values.ravel(), rank)[rank])
