"""Compares what is seen with the picture that should lie there: same, covered or unclear, for each region."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array, size_of
from kibitz.vision.base.light import BURNT_LEVEL, CONTRAST_RANGE, brightness, fit_light, log_levels, tones
from kibitz.vision.photo import Image

State = Literal["same", "covered", "unclear"]

SMOOTHING = 0.7  # px of blur that both pictures get, against noise and JPEG's blocks
MAX_BLUR = 3.0  # px that the sharper picture is blurred by at the most
SLACK = np.ones((3, 3), np.uint8)  # print may lie a pixel from its place: cards bend, and lenses distort
COLOUR_LIMIT = 0.13  # in tone: lamps and cameras shift a hue by less
BRIGHTNESS_LIMIT = 0.2  # log brightness, likewise
DETAIL_LIMIT = 0.1  # log brightness of print that is missing, or that is new
DETAIL_REACH = 7  # px; what is finer is detail, and what is coarser may be a soft shadow
PRINT_SLACK = 0.3  # of the print's own contrast there, by which each limit grows
DEEPEST_SHADOW = 0.9  # log brightness that a thing standing on the picture takes from it
WASHED_OUT = 1.15 * CONTRAST_RANGE[0]  # share of the contrast below which glare may hide anything
OVEREXPOSED = 0.05  # share of a channel that is burnt in one picture and not in the other
MIN_LEVEL = 8  # grey levels; what should be darker than this is lost in noise
STRAY_SHARE = 0.1  # of a region, that may differ or be unclear while the region is still the same


@dataclass(frozen=True, eq=False)
class Comparison:
    """All arrays are [y, x] over the picture. In `colour`, `shade` and `detail`, 1 is the limit of being the same."""

    seen: Image  # straightened, as the camera gave it
    expectation: Expectation
    colour: Array  # how far hue and saturation differ
    shade: Array  # how much lighter it is, or if negative darker
    detail: Array  # how far the fine print differs, whatever the brightness
    unclear: Array  # under glare, in the dark or outside the frame

    @cached_property
    def difference(self) -> Array:
        """Above 1 where something else lies. Being darker alone is allowed, as far as a shadow explains it."""
        beyond_shadow = np.maximum(self.shade, -self.shade * (BRIGHTNESS_LIMIT / DEEPEST_SHADOW))
        return np.asarray(np.maximum(np.maximum(self.colour, self.detail), beyond_shadow))

    @cached_property
    def covered(self) -> Array:
        return np.asarray((self.difference > 1) & ~self.unclear)

    @cached_property
    def same(self) -> Array:
        return np.asarray((self.difference <= 1) & ~self.unclear)

    def state(self, region: Array | tuple[slice, slice]) -> State:
        """Of a mask or a box. "Same" needs evidence: nearly all of the region was seen, and matches."""
        covered, same = self.covered[region], self.same[region]
        if same.size and same.mean() >= 1 - STRAY_SHARE:
            return "same"
        return "covered" if covered.size and covered.mean() > 2 * STRAY_SHARE else "unclear"

    def state_around(self, centre: Array, radius: float) -> State:
        disc = np.zeros(self.unclear.shape, np.uint8)
        cv2.circle(disc, np.round(centre).astype(int).tolist(), max(1, round(radius)), 1, cv2.FILLED)
        return self.state(disc > 0)


@dataclass(frozen=True, eq=False)
class Expectation:
    """How the picture should look in one light and focus, which hold from frame to frame."""

    blur: float  # px that make what is seen equally sharp
    layers: list[Ranged]
    too_dark: Array  # [y, x], as is the next
    washed_out: Array

    @classmethod
    def fitted(cls, picture: Image, seen: Image, in_frame: Array | None) -> tuple[Expectation, Image]:
        """And what was seen, equally sharp."""
        picture_blur, blur = _blurs(picture, seen)
        known, found = _softened(picture, picture_blur), _softened(seen, blur)
        light = fit_light(known, found, in_frame)
        levels = cv2.threshold(light.shining_on(known), 255, 0, cv2.THRESH_TRUNC)[1]
        washed_out = cv2.resize(light.contrast, size_of(picture)) < WASHED_OUT
        return cls(blur, _layers(levels), brightness(levels) < MIN_LEVEL, washed_out), found


@dataclass(frozen=True, eq=False)
class Ranged:
    """[y, x]: values, with the lowest and the highest that a shift by a pixel would bring to each place."""

    values: Array
    low: Array
    high: Array

    @classmethod
    def of(cls, values: Array) -> Ranged:
        return cls(values, cv2.erode(values, SLACK), cv2.dilate(values, SLACK))


def compare(picture: Image, seen: Image, in_frame: Array | None = None, like: Comparison | None = None) -> Comparison:
    """Both are straightened to one size and aligned. The limits suit print whose thinnest lines are a pixel wide.

    It takes a third as long with the light and the focus of an earlier comparison, which they are known to be `like`.
    """
    if like:
        expectation, found = like.expectation, _softened(_burnt_like(seen, picture), like.expectation.blur)
    else:
        expectation, found = Expectation.fitted(*equally_burnt(picture, seen), in_frame)
    gaps, spans = zip(*map(gap_between, expectation.layers, _layers(found)), strict=True)
    (lighter, warmer, pinker, detail_gap), (bright_span, warm_span, pink_span, detail_span) = gaps, spans
    colour_slack = PRINT_SLACK * (cv2.magnitude(warm_span, pink_span) + bright_span / 2)
    colour = cv2.magnitude(warmer, pinker) / (COLOUR_LIMIT + colour_slack)
    shade = lighter / (BRIGHTNESS_LIMIT + PRINT_SLACK * bright_span)
    detail = np.abs(detail_gap) / (DETAIL_LIMIT + PRINT_SLACK * detail_span)

    level = brightness(found)
    burnt = (level >= BURNT_LEVEL) & (lighter > BRIGHTNESS_LIMIT / 2)
    lost = expectation.too_dark & (level < MIN_LEVEL)
    unclear = burnt | lost | (expectation.washed_out & (colour <= 1))
    if in_frame is not None:
        unclear |= in_frame == 0
    return Comparison(seen, expectation, colour, shade, detail, unclear)


def _layers(levels: Array) -> list[Ranged]:
    """The three tones, and the detail of the first."""
    planes = cv2.split(tones(log_levels(levels)))
    return [Ranged.of(plane) for plane in (*planes, detail_of(planes[0]))]


def equally_burnt(picture: Image, seen: Image) -> tuple[Image, Image]:
    return _burnt_like(picture, seen), _burnt_like(seen, picture)


def _burnt_like(picture: Image, other: Image) -> Image:
    """Cuts off the highlights that the other picture has lost to overexposure, channel by channel."""
    if max(cv2.mean(cv2.threshold(other, BURNT_LEVEL - 1, 1, cv2.THRESH_BINARY)[1])) < OVEREXPOSED:
        return picture
    own, others = (one[::3, ::3].reshape(-1, 3).T for one in (picture, other))
    burnt = others >= BURNT_LEVEL
    excess = burnt.mean(axis=1) - (own >= BURNT_LEVEL).mean(axis=1)
    if excess.max() < OVEREXPOSED:
        return picture
    ceilings = [255.0] * 3
    for channel in np.flatnonzero((excess >= OVEREXPOSED) & ~burnt.all(axis=1)).tolist():
        kept = ~burnt[channel]
        by_rank = np.quantile(own[channel], kept.mean())
        by_gain = 255 * np.median(own[channel, kept] / np.maximum(others[channel, kept], 1))
        ceilings[channel] = float(max(by_rank, by_gain))  # glare misleads each of the two, but only downwards
    return cv2.min(picture, np.full_like(picture, np.clip(ceilings, 0, 255)))


def detail_of(logs: Array) -> Array:
    logs = np.ascontiguousarray(logs)
    return np.asarray(logs - cv2.blur(logs, (DETAIL_REACH,) * 2))


def gap_between(expected: Ranged, found: Ranged) -> tuple[Array, Array]:
    """How far found lies above expected, beyond what a shift by a pixel explains; and the contrast that both show."""
    above = cv2.max(found.values - expected.high, found.low - expected.values)
    below = cv2.max(expected.low - found.values, expected.values - found.high)
    for gap in (above, below):
        cv2.threshold(gap, 0, 0, cv2.THRESH_TOZERO, gap)
    return above - below, cv2.min(expected.high - expected.low, found.high - found.low)


def equally_sharp(picture: Image, seen: Image) -> tuple[Image, Image]:
    """Blurs the sharper one, so that a soft or small photo does not lack the picture's fine print."""
    blurs = _blurs(picture, seen)
    return _softened(picture, blurs[0]), _softened(seen, blurs[1])


def _softened(picture: Image, blur: float) -> Image:
    """OpenCV's `GaussianBlur` is exact to the bit on bytes, and takes twice as long for it."""
    bell = cv2.getGaussianKernel(round(6 * blur + 1) | 1, blur, cv2.CV_32F)
    return cv2.sepFilter2D(picture, -1, bell, bell)


def _blurs(picture: Image, seen: Image) -> tuple[float, float]:
    known, found = _edge_width(picture), _edge_width(seen)
    extra = min(MAX_BLUR, float(np.sqrt(abs(known**2 - found**2))))
    more = float(np.hypot(SMOOTHING, extra))
    return (more, SMOOTHING) if known < found else (SMOOTHING, more)


def _edge_width(picture: Image) -> float:
    """The blur in px that its edges have, told by how little a further blur flattens them."""
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)[3:-3, 3:-3].astype(np.float32)
    first, second = 0.8, 1.8  # px
    energies = [
        _slope_energy(cv2.GaussianBlur(grey, (2 * round(2.5 * blur) + 1,) * 2, blur)) for blur in (first, second)
    ]
    # The slopes of a thin line have an energy that falls with the cube of its width, and an edge's with the width.
    squared = max((energies[0] + 1) / (energies[1] + 1), 1.01)
    return float(np.sqrt(max((second**2 - squared * first**2) / (squared - 1), 0)))


def _slope_energy(grey: Array) -> float:
    return cv2.norm(grey[1:], grey[:-1], cv2.NORM_L2SQR) + cv2.norm(grey[:, 1:], grey[:, :-1], cv2.NORM_L2SQR)
