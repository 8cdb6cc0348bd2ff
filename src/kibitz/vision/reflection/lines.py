"""Follows each card's own lines from their numbers. They may be solid, dashed or dotted."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array, along, directions, grid
from kibitz.vision.base.light import log_levels
from kibitz.vision.base.sampling import sampled
from kibitz.vision.photo import Image
from kibitz.vision.quantiles import nearest_rank
from kibitz.vision.reflection.view import CARD_SIDE, Box, widened

THIN = 9  # px: ink is whatever is thinner than this, such as two lines that run together
KNOT = 15  # px: the same where several lines cross
ANGLES = np.radians(np.arange(0, 360, 0.5))
STATIONS = np.linspace(0, 1, 64)  # where a line is looked at, from entering the zone to leaving it
ACROSS = np.arange(-7, 8, dtype=np.float32)  # px to either side of a line
TAP_MISS = 5  # px by which a tapped line may miss the printed one
SHORTEST = CARD_SIDE / 6  # px of a line in the zone
ROUGH_SHARE = 0.6  # of the ink that a line has near it, with which a ray is followed
IN_VIEW = 0.55  # of a ray: more of it than the rest is never put down to spheres and tokens
RAYS_FOLLOWED = 5  # from each number
FAINT = 0.35  # of this card's usual ink; glare or a hand has taken a line that is fainter
WEAKER = 0.7  # of a number's best line: one with less ink is pieced together from noise and other lines
LEAST_CONTRAST = 0.4  # of the usual: what is asked of a line where the picture behind it is nearly of its colour
NO_INK = 0.05  # contrast of noise
BESIDE = 2  # px around what is covered, where a line has little contrast with it
GAP_SLACK = 5  # px of a line that may be missing, beyond the gap between its dashes
OFF_CENTRE = 6  # px by which a line may miss its number's centre
STUB = 0.15  # of the usual ink: a line shows less against a dark border
SAME_LINE = 3.5  # px


@dataclass(frozen=True)
class Line:
    start: Array  # beside its number's centre
    end: Array

    @property
    def heading(self) -> Array:
        return np.asarray((self.end - self.start) / max(math.dist(self.start, self.end), 1e-6))

    def offsets(self, points: Array) -> Array:
        dx, dy = self.heading
        return np.asarray(np.abs((points - self.start) @ (dy, -dx)))


@dataclass(frozen=True)
class Stroke:
    """How an edition draws its lines."""

    dark: bool
    gap: int = 0  # px between dashes
    fill: float = 1  # share of a line that has ink near it
    two_ended: bool = False  # a line may have a number at each end


def _thin_removed(image: Image, dark: bool, thinner_than: int) -> Image:
    operation = cv2.MORPH_CLOSE if dark else cv2.MORPH_OPEN
    return cv2.morphologyEx(image, operation, np.ones((thinner_than, thinner_than), np.uint8))


def without_lines(view: Image, dark: bool) -> Image:
    """Takes out less than `Ink` finds, to leave small spheres round."""
    return _thin_removed(cv2.blur(view, (3, 3)), dark, THIN - 2)


class Ink:
    """The thin dark (or light) strokes of a view."""

    def __init__(self, view: Image, dark: bool) -> None:
        self._grey, self._dark = cv2.GaussianBlur(cv2.cvtColor(view, cv2.COLOR_BGR2GRAY), (3, 3), 0), dark
        self.logs, self._behind = log_levels(self._grey), log_levels(_thin_removed(self._grey, dark, THIN))
        self.contrast = cv2.absdiff(self._behind, self.logs)

    def on(self, points: Array) -> Array:
        """[line]: the contrast of the dashes along points that are [line, station] and may be a little off."""
        return nearest_rank(sampled(self._near, points), 0.75, axis=1)

    def shares(self, points: Array) -> tuple[Array, Array]:
        """Maps of the ink as a share of what the lines at these points have; the second keeps knots of lines."""
        usual = max(float(nearest_rank(self.on(points))), NO_INK)
        level = float(nearest_rank(sampled(self._behind, points).ravel())) + (-usual if self._dark else usual)
        possible = np.clip(np.abs(self._behind - level), LEAST_CONTRAST * usual, usual)
        with_knots = cv2.absdiff(log_levels(_thin_removed(self._grey, self._dark, KNOT)), self.logs)
        return np.minimum(self.contrast / possible, 1), with_knots / possible

    @cached_property
    def _near(self) -> Array:
        return widened(self.contrast, 1)


def _sideways(headings: Array) -> Array:
    return np.asarray(headings[:, ::-1] * (-1, 1))


def _fitted(ink: Array, starts: Array, headings: Array, reaches: Array, miss: int = 0) -> tuple[Array, Array]:
    """The starts and headings of the lines that the ink gives. They may lie `miss` px from these, and a little more."""
    sideways = _sideways(headings)
    mass = np.square(sampled(ink, along(along(starts, headings, reaches), sideways[:, None], ACROSS)))
    basis = np.stack([np.ones_like(reaches), reaches], axis=1)  # [line, term, station]
    fit = np.zeros((len(starts), 1, 2), np.float32)  # offset at the number, and slope
    if miss:
        trials = grid(*[np.arange(-miss, miss + 1)] * 2).reshape(-1, 2)  # offsets at the first and the last station
        offsets = np.round(trials[:, :1] + np.diff(trials) * STATIONS - ACROSS[0]).astype(int)
        first, last = trials[mass[:, np.arange(len(STATIONS)), offsets].sum(axis=-1).argmax(axis=1)].T
        slopes = (last - first) / (reaches[:, -1] - reaches[:, 0])
        fit[:, 0] = np.c_[first - slopes * reaches[:, 0], slopes]
    for leeway in (1.5, 1.5) if miss else (2.5, 2.5, 1.5, 1.5, 1.5):
        weights = mass * np.exp(np.square(ACROSS - (fit @ basis)[:, 0, :, None]) * (-0.5 / leeway**2))
        normal = (basis * (weights @ np.ones_like(ACROSS))[:, None]) @ basis.swapaxes(1, 2) + 1e-4 * np.eye(2)
        fit = np.linalg.solve(normal, basis @ (weights @ ACROSS)[..., None]).swapaxes(1, 2).astype(np.float32)
    offsets, slopes = fit[:, :, 0], fit[:, :, 1]
    return starts + offsets * sideways, (headings + slopes * sideways) / np.hypot(1, slopes)


def _arrays(lines: Sequence[Line]) -> tuple[Array, Array, Array]:
    """Starts, headings and lengths."""
    starts, ends = np.array([line.start for line in lines]), np.array([line.end for line in lines])
    spans = np.maximum(np.hypot(*(ends - starts).T), 1e-6)
    return starts, (ends - starts) / spans[:, None], spans


def _beyond_mark(spans: Array) -> Array:
    return np.asarray(spans[:, None] * (0.15 + 0.82 * STATIONS), np.float32)


def points_on(lines: Sequence[Line]) -> Array:
    """[line, station]"""
    starts, headings, spans = _arrays(lines)
    return along(starts, headings, _beyond_mark(spans))


def snapped(ink: Ink, tapped: Sequence[Line], covered: Image) -> list[Line]:
    """The printed lines at the tapped ones. Where none can be made out, the taps stand."""
    starts, headings, spans = _arrays(tapped)
    bare = np.minimum(ink.contrast / max(float(nearest_rank(ink.on(points_on(tapped)))), NO_INK), 1) * (covered == 0)
    starts, headings = _fitted(bare, starts, headings, _beyond_mark(spans), TAP_MISS)
    fits = [Line(*ends) for ends in zip(starts, starts + spans[:, None] * headings, strict=True)]
    inks = ink.on(points_on(fits))
    shown = inks > max(FAINT * nearest_rank(inks), NO_INK)
    return [fit if is_shown else tap for fit, tap, is_shown in zip(fits, tapped, shown, strict=True)]


def stroke_of(view: Image, tapped: Sequence[Line], covered: Image, radius: float) -> tuple[Stroke, list[Line]]:
    """And the lines as they are printed."""
    inks = {dark: Ink(view, dark) for dark in (True, False)}
    fits = {dark: snapped(ink, tapped, covered) for dark, ink in inks.items()}
    # The paper between dark lines is thin too, but only here and there.
    dark = max(
        inks, key=lambda dark: float(nearest_rank(sampled(inks[dark].contrast, points_on(fits[dark])), 0.6, 1).mean())
    )
    lines = fits[dark]
    points = points_on(lines)
    shares, with_knots = inks[dark].shares(points)
    starts, headings, spans = _arrays(lines)
    gaps = _longest_gaps(_inked(with_knots, covered), starts, headings, 0.3 * spans, 0.9 * spans)
    fill = float(nearest_rank(sampled(widened(shares, 2), points).mean(axis=1)))
    two_ended = any(
        one is not other and one.offsets(np.array([other.start, other.end])).max() < radius / 2
        for one in lines
        for other in lines
    )
    return Stroke(dark, int(nearest_rank(gaps)), fill, two_ended), lines


def _inked(with_knots: Array, covered: Image) -> Image:
    return np.asarray(widened((with_knots > FAINT).view(np.uint8), 1) | widened(covered, BESIDE))


def _longest_gaps(inked: Image, starts: Array, headings: Array, near: Array, far: Array) -> Array:
    steps = np.arange((far - near).max(initial=1))
    reaches = near[:, None] + steps
    present = (sampled(inked, along(starts, headings, reaches)) > 0) | (reaches > far[:, None])
    last_present = np.maximum.accumulate(np.where(present, steps, -1), axis=1)
    return np.asarray((steps - last_present).max(axis=1))


class Rays:
    """The rays from each number across the `zone`, which every line has to cross without a break."""

    def __init__(self, centres: Array, radius: float, zone: Box, view_shape: tuple[int, ...], stroke: Stroke) -> None:
        self._centres, self._radius, self._zone, self.stroke = centres, radius, zone, stroke
        near, far = self._spans(centres[:, None], directions(ANGLES))
        crossing = far - near > SHORTEST
        self._number, angle = np.nonzero(crossing | ~crossing.any(axis=1, keepdims=True))
        self._headings = directions(ANGLES)[angle]
        self._reaches = self._through_zone(centres[self._number], self._headings)
        x, y = np.round(along(centres[self._number], self._headings, self._reaches)).astype(np.intp).T
        self._pixels = np.ravel_multi_index((y, x), view_shape[:2], mode="clip").astype(
            np.int32, order="C"
        )  # [station, ray]

    def _spans(self, starts: Array, headings: Array) -> tuple[Array, Array]:
        """How far from its start each ray enters and leaves the zone. One that only grazes it counts from its mark."""
        walls = (self._zone.corners[::2] - starts[..., None, :]) / (headings[..., None, :] + 1e-9)
        near, far = walls.min(axis=-2).max(axis=-1), walls.max(axis=-2).min(axis=-1)
        near = np.maximum(near * (far - near > SHORTEST), 1.3 * self._radius)
        return near, np.clip(far, near + 1, 2 * CARD_SIDE)

    def _through_zone(self, starts: Array, headings: Array) -> Array:
        near, far = self._spans(starts, headings)
        return np.asarray(near[:, None] + (far - near)[:, None] * STATIONS, np.float32)

    def follow(self, view: Image, covered: Image, usual: Sequence[Line] = ()) -> tuple[list[Line], list[bool]]:
        """The best guess at each number's line, and whether it is unbroken and beyond doubt.

        `covered` marks spheres and tokens, under which a line may pass unseen. Many editions have the `usual` lines
        on every card.
        """
        ink = Ink(view, self.stroke.dark)
        if usual and (same := self._found_again(ink, covered, usual)):
            return same, [True] * len(same)
        inkiest = self._best_of_each(widened(ink.contrast, 1).take(self._pixels[::3]).sum(axis=0), self._number)
        shares, with_knots = ink.shares(along(self._centres, self._headings[inkiest], self._reaches[inkiest]))
        bare = shares * (covered == 0)
        rays = self._likeliest(bare, covered)
        numbers = self._number[rays]
        starts, headings = _fitted(bare, self._centres[numbers], self._headings[rays], self._reaches[rays])
        near, far = self._spans(starts, headings)
        ends = starts + far[:, None] * headings
        from_number = np.hypot(*(starts - self._centres[numbers]).T) <= OFF_CENTRE
        whole = from_number & self._unbroken(_inked(with_knots, covered), starts, headings)
        support = self._support(starts, headings, bare, covered)
        best = self._best_of_each(support + whole + from_number, numbers)
        kept = np.flatnonzero(whole & (support >= WEAKER * support[best][numbers]) & (far - near >= SHORTEST / 2))
        stubs = self._stubs(starts[kept], headings[kept], ink)
        alike = _alike(starts[kept], headings[kept], ends[kept])
        owned = _shared_out(len(self._centres), numbers[kept], alike, stubs, self.stroke.two_ended)
        chosen = [guess if own is None else kept[own] for guess, own in zip(best, owned, strict=True)]
        lines = [Line(starts[n] if from_number[n] else self._centres[numbers[n]], ends[n]) for n in chosen]
        return lines, [own is not None for own in owned]

    def _found_again(self, ink: Ink, covered: Image, lines: Sequence[Line]) -> list[Line] | None:
        points = points_on(lines)
        inks = ink.on(points)
        if nearest_rank(inks, 0.1) < max(FAINT * nearest_rank(inks, 0.9), NO_INK):
            return None
        shares, with_knots = ink.shares(points)
        starts, headings, spans = _arrays(lines)
        starts, headings = _fitted(shares * (covered == 0), starts, headings, _beyond_mark(spans), 2)
        if not self._unbroken(_inked(with_knots, covered), starts, headings).all():
            return None
        return [Line(*ends) for ends in zip(starts, starts + spans[:, None] * headings, strict=True)]

    def _best_of_each(self, merits: Array, numbers: Array) -> Array:
        order = np.lexsort((-merits, numbers))
        return np.asarray(order[np.searchsorted(numbers[order], np.arange(len(self._centres)))])

    def _likeliest(self, bare: Array, covered: Image) -> Array:
        """The rays that stay near ink, by number, and there the best first. Each number has at least one."""
        in_view = (covered == 0).take(self._pixels)
        near_ink = widened(cv2.convertScaleAbs(bare, alpha=255), 2).take(self._pixels) * in_view
        stations = np.maximum(in_view.sum(axis=0, dtype=np.uint8), IN_VIEW * len(STATIONS))
        shares = near_ink.sum(axis=0, dtype=np.uint16) / (255 * stations)
        likely = (shares > ROUGH_SHARE * self.stroke.fill) & (shares >= widened(shares[None], 2)[0])
        likely[self._best_of_each(shares, self._number)] = True
        crests = np.flatnonzero(likely)
        crests = crests[np.lexsort((-shares[crests], self._number[crests]))]
        numbers = self._number[crests]
        return np.asarray(crests[np.arange(len(crests)) - np.searchsorted(numbers, numbers) < RAYS_FOLLOWED])

    def _support(self, starts: Array, headings: Array, bare: Array, covered: Image) -> Array:
        """The mean ink right on each line, where it is in view."""
        points = along(starts, headings, self._through_zone(starts, headings))
        in_view = (sampled(covered, points) == 0).sum(axis=1)
        return np.asarray(sampled(bare, points).sum(axis=1) / np.maximum(in_view, IN_VIEW * len(STATIONS)))

    def _unbroken(self, inked: Image, starts: Array, headings: Array) -> Array:
        gaps = _longest_gaps(inked, starts, headings, *self._spans(starts, headings))
        return np.asarray(gaps <= self.stroke.gap + GAP_SLACK)

    def _stubs(self, starts: Array, headings: Array, ink: Ink) -> Array:
        """How far each line stands out from its sides right beside its mark, where only its own number has it."""
        if not len(starts):
            return np.zeros(0)
        points = along(starts, headings, self._radius + np.arange(2.5, 6 + 2 * self.stroke.gap))
        logs = sampled(ink.logs, along(points, _sideways(headings)[:, None], np.arange(-4, 5)))
        darker = (logs[..., [0, 1, -2, -1]].mean(axis=-1) - logs[..., 3:6].mean(axis=-1)).mean(axis=-1)
        usual = max(float(nearest_rank(ink.on(along(starts, headings, self._through_zone(starts, headings))))), NO_INK)
        return np.asarray(darker / (usual if self.stroke.dark else -usual))


def _alike(starts: Array, headings: Array, ends: Array) -> list[list[bool]]:
    """Whether each two are one printed line."""
    normals = _sideways(headings)
    offsets = np.abs(normals @ np.stack([starts.T, ends.T]) - (normals * starts).sum(axis=1)[:, None])
    alike: list[list[bool]] = (offsets.max(axis=0) < SAME_LINE).tolist()
    return alike


def _shared_out(count: int, numbers: Array, alike: list[list[bool]], stubs: Array, two_ended: bool) -> list[int | None]:
    """The index of each number's own line. One that happens to end at a number belongs to the one with no other."""
    choices: list[list[int]] = [[] for _ in range(count)]
    for line, number in enumerate(numbers):
        if not any(alike[line][other] for other in choices[number]):
            choices[number].append(line)

    def taken(line: int) -> bool:
        return any(len(lines) == 1 and lines[0] != line and alike[line][lines[0]] for lines in choices)

    def drop_taken() -> None:
        for _ in range(sum(len(lines) > 1 for lines in choices)):
            for lines in choices:
                if len(lines) > 1:
                    lines[:] = [line for line in lines if not taken(line)] or lines

    drop_taken()
    for lines in choices:
        if len(lines) > 1 and (best := stubs[lines].max()) > STUB:
            lines[:] = [line for line in lines if stubs[line] > best / 3]
    drop_taken()
    return [lines[0] if len(lines) == 1 and (two_ended or not taken(lines[0])) else None for lines in choices]
