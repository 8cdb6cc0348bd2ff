"""Follows each card's own lines from their numbers."""

from __future__ import annotations

import math
from dataclasses import dataclass

import cv2
import numpy as np

from kibitz.vision.photo import Image
from kibitz.vision.quantiles import nearest_rank
from kibitz.vision.reflection.circles import BLACK_LEVEL, logarithm
from kibitz.vision.reflection.view import CARD_SIDE, Array, Box, along, directions, sampled

THIN = 9  # px: ink is whatever is thinner than this, such as two lines that run together
KNOT = 15  # px: the same where several lines cross
ANGLES = np.radians(np.arange(0, 360, 0.5))
STATIONS = np.linspace(0, 1, 48)  # where a ray is looked at, from entering the field to leaving it
ACROSS = np.arange(-7, 8, dtype=np.float32)  # px to either side of a ray
SHORTEST = CARD_SIDE / 6  # px of a line in the field
LOOSE_END = 6  # px of the field along its edge, where a line may end or merge with the border
ROUGH_SHARE = 0.6  # of a ray that must be near ink for it to be followed
IN_VIEW = 0.55  # of a ray: more of it than the rest is never put down to spheres and tokens
RAYS_FOLLOWED = 5  # from each number
FAINT = 0.35  # of this card's usual ink; glare or a hand has taken a line that is fainter
WEAKER = 0.7  # of a number's best line: one with less ink is pieced together from noise and other lines
BORDER_GAIN = 2.5  # a line may show that much less on the border
NO_INK = 0.05  # contrast of noise
BESIDE = 2  # px around what is covered, where a line has little contrast with it
LONGEST_GAP = 5  # px of a line that may be missing
OFF_CENTRE = 0.35  # disc radii by which a line may miss its number's centre
STUB = 0.15  # of the usual ink: a line shows less against a dark border
SAME_LINE = 3.5  # px


@dataclass(frozen=True)
class Line:
    start: Array  # beside its number's centre
    end: Array

    @property
    def heading(self) -> Array:
        return np.asarray((self.end - self.start) / math.dist(self.start, self.end))

    def offsets(self, points: Array) -> Array:
        dx, dy = self.heading
        return np.asarray(np.abs((points - self.start) @ (dy, -dx)))


def _thin_removed(image: Image, dark: bool, thinner_than: int) -> Image:
    operation = cv2.MORPH_CLOSE if dark else cv2.MORPH_OPEN
    return cv2.morphologyEx(image, operation, np.ones((thinner_than, thinner_than), np.uint8))


def without_lines(view: Image, dark: bool) -> Image:
    """Takes out less than `ink_of` finds, to leave small spheres round."""
    return _thin_removed(cv2.blur(view, (3, 3)), dark, THIN - 2)


def ink_of(view: Image, dark: bool) -> Array:
    """The contrast of thin dark (or light) strokes against what lies beside them."""
    return _ink(_soft_grey(view), dark, THIN)


def _soft_grey(view: Image) -> Image:
    return cv2.GaussianBlur(cv2.cvtColor(view, cv2.COLOR_BGR2GRAY), (3, 3), 0)


def _ink(grey: Image, dark: bool, thinner_than: int) -> Array:
    return cv2.absdiff(logarithm(_thin_removed(grey, dark, thinner_than)), logarithm(grey))


def widened(image: Array, by: int) -> Array:
    return cv2.dilate(image, np.ones((2 * by + 1, 2 * by + 1), np.uint8))


class Rays:
    """The rays from each number across the field."""

    def __init__(self, centres: Array, radius: float, field: Box, view_shape: tuple[int, ...]) -> None:
        self._centres, self._radius, self._field = centres, radius, field.inset(LOOSE_END)
        near, far = self._spans(centres[:, None], directions(ANGLES))
        self._number, angle = np.nonzero(far - near > SHORTEST)
        self.counts = np.bincount(self._number, minlength=len(centres))  # of each number's rays
        self._headings = directions(ANGLES)[angle]
        self._reaches = self._through_field(centres[self._number], self._headings, STATIONS)
        x, y = np.round(along(centres[self._number], self._headings, self._reaches)).astype(np.intp).T
        self._pixels = np.ravel_multi_index((y, x), view_shape[:2], mode="clip").copy(order="C")  # [station, ray]

    def _spans(self, starts: Array, headings: Array) -> tuple[Array, Array]:
        """How far from its start each ray enters and leaves the field. One that only grazes it counts from its disc."""
        walls = (self._field.corners[::2] - starts[..., None, :]) / (headings[..., None, :] + 1e-9)
        near, far = walls.min(axis=-2).max(axis=-1), walls.max(axis=-2).min(axis=-1)
        return np.maximum(near * (far - near > SHORTEST), 1.3 * self._radius), far

    def _through_field(self, starts: Array, headings: Array, shares: Array) -> Array:
        near, far = self._spans(starts, headings)
        return np.asarray(near[:, None] + (far - near)[:, None] * shares, np.float32)

    def follow(self, view: Image, covered: Image, dark: bool, two_ended: bool) -> tuple[list[Line | None], Array]:
        """Each number's line, or None where it is broken or in doubt; and the ink as a share of a line's.

        `covered` marks spheres and tokens, under which a line may pass unseen.
        """
        grey = _soft_grey(view)
        ink = _ink(grey, dark, THIN)
        usual = self._usual(ink)
        gain = np.full(ink.shape, BORDER_GAIN / usual, np.float32)
        gain[self._field.slices] = 1 / usual
        bare = np.minimum(ink * gain, 1)
        bare[covered > 0] = 0
        numbers, starts, headings = self._fitted(self._likeliest(bare, covered), bare)
        inked = widened((_ink(grey, dark, KNOT) * gain > FAINT).view(np.uint8), 1) | widened(covered, BESIDE)
        support = self._support(starts, headings, bare, covered)
        whole = self._unbroken(starts, headings, inked)
        best = np.zeros(len(self._centres))
        np.maximum.at(best, numbers[whole], support[whole])
        whole &= support >= WEAKER * best[numbers]
        numbers, starts, headings = numbers[whole], starts[whole], headings[whole]
        ends = starts + (self._spans(starts, headings)[1] + LOOSE_END)[:, None] * headings
        stubs = self._stubs(starts, headings, view) / (usual if dark else -usual)
        owned = _shared_out(len(self._centres), numbers, _alike(starts, headings, ends), stubs, two_ended)
        return [None if line is None else Line(starts[line], ends[line]) for line in owned], ink / usual

    def _usual(self, ink: Array) -> float:
        """The contrast of this card's lines in this light."""
        seen = widened(ink, 1).take(self._pixels[::3])
        sums, firsts = seen.sum(axis=0), np.cumsum(self.counts) - self.counts
        best = [first + sums[first : first + count].argmax() for first, count in zip(firsts, self.counts, strict=True)]
        return max(float(nearest_rank(nearest_rank(seen[:, best]))), NO_INK)

    def _likeliest(self, bare: Array, covered: Image) -> Array:
        """The rays that stay near ink, by number, and there the best first."""
        in_view = (covered == 0).take(self._pixels)
        near_ink = widened(cv2.convertScaleAbs(bare, alpha=255), 2).take(self._pixels) * in_view
        stations = np.maximum(in_view.sum(axis=0, dtype=np.uint8), IN_VIEW * len(STATIONS))
        shares = near_ink.sum(axis=0, dtype=np.uint16) / (255 * stations)
        crests = np.flatnonzero((shares > ROUGH_SHARE) & (shares >= widened(shares[None], 2)[0]))
        crests = crests[np.lexsort((-shares[crests], self._number[crests]))]
        numbers = self._number[crests]
        return np.asarray(crests[np.arange(len(crests)) - np.searchsorted(numbers, numbers) < RAYS_FOLLOWED])

    def _fitted(self, rays: Array, ink: Array) -> tuple[Array, Array, Array]:
        """The number, start and heading of each straight line that the ink along these rays gives."""
        numbers, headings, reaches = self._number[rays], self._headings[rays], self._reaches[rays]
        centres, sideways = self._centres[numbers], headings[:, ::-1] * (-1, 1)
        mass = np.square(sampled(ink, along(along(centres, headings, reaches), sideways[:, None], ACROSS)))
        basis = np.stack([np.ones_like(reaches), reaches], axis=1)
        fit = np.zeros((len(rays), 1, 2), np.float32)  # offset at the number, and slope
        for leeway in (2.5, 2.5, 1.5, 1.5, 1.5):
            weights = mass * np.exp(np.square(ACROSS - (fit @ basis)[:, 0, :, None]) * (-0.5 / leeway**2))
            normal = (basis * (weights @ np.ones_like(ACROSS))[:, None]) @ basis.swapaxes(1, 2) + 1e-4 * np.eye(2)
            fit = np.linalg.solve(normal, basis @ (weights @ ACROSS)[..., None]).swapaxes(1, 2).astype(np.float32)
        offsets, slopes = fit[:, :, 0], fit[:, :, 1]
        starts, headings = centres + offsets * sideways, (headings + slopes * sideways) / np.hypot(1, slopes)
        near, far = self._spans(starts, headings)
        kept = (np.abs(offsets[:, 0]) <= OFF_CENTRE * self._radius) & (far - near >= SHORTEST / 2)
        return numbers[kept], starts[kept], headings[kept]

    def _support(self, starts: Array, headings: Array, bare: Array, covered: Image) -> Array:
        """The mean ink right on each line, where it is in view."""
        points = along(starts, headings, self._through_field(starts, headings, STATIONS))
        in_view = (sampled(covered, points) == 0).sum(axis=1)
        return np.asarray(sampled(bare, points).sum(axis=1) / np.maximum(in_view, IN_VIEW * len(STATIONS)))

    def _unbroken(self, starts: Array, headings: Array, inked: Image) -> Array:
        near, far = self._spans(starts, headings)
        reaches = near[:, None] + np.arange((far - near).max(initial=LONGEST_GAP + 1))
        missing = (sampled(inked, along(starts, headings, reaches)) == 0) & (reaches <= far[:, None])
        missed = np.cumsum(np.pad(missing, ((0, 0), (1, 0))), axis=1)
        return np.asarray((missed[:, LONGEST_GAP + 1 :] - missed[:, : -LONGEST_GAP - 1] <= LONGEST_GAP).all(axis=1))

    def _stubs(self, starts: Array, headings: Array, view: Image) -> Array:
        """How much darker each line is than its sides between the disc and the field, where only its number has it."""
        points = along(starts, headings, self._radius + np.arange(2.5, 6))
        across = sampled(view, along(points, (headings[:, ::-1] * (-1, 1))[:, None], np.arange(-4, 5)))
        logs = np.log(across.mean(axis=-1) + BLACK_LEVEL)
        return np.asarray((logs[..., [0, 1, -2, -1]].mean(axis=-1) - logs[..., 3:6].mean(axis=-1)).mean(axis=-1))


def _alike(starts: Array, headings: Array, ends: Array) -> list[list[bool]]:
    """Whether each two are one printed line."""
    normals = headings[:, ::-1] * (-1, 1)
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
