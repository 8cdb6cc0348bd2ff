"""Follows each card's own lines from their numbers."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from kibitz.vision.photo import Image
from kibitz.vision.reflection.circles import logarithm
from kibitz.vision.reflection.view import CARD_SIDE, Array, Box, directions, sampled

THIN = 9  # px: ink is whatever is thinner than this, such as two lines that run together
KNOT = 15  # px: the same where several lines cross
ANGLES = np.radians(np.arange(0, 360, 0.5))
STATIONS = np.linspace(0, 1, 48)  # where a ray is looked at, from entering the field to leaving it
ACROSS = np.arange(-7.0, 7.5)  # px to either side of a ray
SHORTEST = CARD_SIDE / 5  # px of a line in the field
LOOSE_END = 6  # px of the field along its edge, where a line may end or merge with the border
ROUGH_SHARE = 0.6  # of a ray that must be near ink for it to be followed
IN_VIEW = 0.55  # of a ray: more of it than the rest is never put down to spheres and tokens
RAYS_FOLLOWED = 5  # from each number
FAINT = 0.35  # of this card's usual ink; glare or a hand has taken a line that is fainter
BORDER_GAIN = 2.5  # a line may show that much less on the border
NO_INK = 0.05  # contrast of noise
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
        return np.asarray((self.end - self.start) / np.linalg.norm(self.end - self.start))

    def offsets(self, points: Array) -> Array:
        dx, dy = self.heading
        return np.asarray(np.abs((points - self.start) @ (dy, -dx)))

    def same_as(self, other: Line) -> bool:
        return bool(self.offsets(np.array([other.start, other.end])).max() < SAME_LINE)


def _thin_removed(image: Image, dark: bool, thinner_than: int) -> Image:
    operation = cv2.MORPH_CLOSE if dark else cv2.MORPH_OPEN
    return cv2.morphologyEx(image, operation, np.ones((thinner_than, thinner_than), np.uint8))


def without_lines(view: Image, dark: bool) -> Image:
    """Takes out less than `ink_of` finds, to leave small spheres round."""
    return _thin_removed(cv2.blur(view, (3, 3)), dark, THIN - 2)


def ink_of(view: Image, dark: bool, thinner_than: int = THIN) -> Array:
    """The contrast of thin dark (or light) strokes against what lies beside them."""
    grey = cv2.GaussianBlur(cv2.cvtColor(view, cv2.COLOR_BGR2GRAY), (3, 3), 0)
    return cv2.absdiff(logarithm(_thin_removed(grey, dark, thinner_than)), logarithm(grey))


def widened(image: Array, by: int) -> Array:
    return cv2.dilate(image, np.ones((2 * by + 1, 2 * by + 1), np.uint8))


class Fan:
    """The rays from one number across the field."""

    def __init__(self, centre: Array, radius: float, field: Box) -> None:
        self._centre, self._radius, self.field = centre, radius, field.inset(LOOSE_END)
        near, far = self._spans(centre, directions(ANGLES))
        self._headings = directions(ANGLES)[far - near > SHORTEST]
        self._stations = self._along(centre, self._headings, STATIONS).astype(np.float32)

    def __len__(self) -> int:
        return len(self._headings)

    def _spans(self, start: Array, headings: Array) -> tuple[Array, Array]:
        """How far from `start` each ray enters and leaves the field. One that only grazes it counts from its disc."""
        walls = (self.field.corners[::2] - start[..., None, :]) / (headings[..., None, :] + 1e-9)
        near, far = walls.min(axis=-2).max(axis=-1), walls.max(axis=-2).min(axis=-1)
        return np.maximum(near * (far - near > SHORTEST), 1.3 * self._radius), far

    def _along(self, start: Array, headings: Array, shares: Array) -> Array:
        near, far = self._spans(start, headings)
        reach = near[..., None] + (far - near)[..., None] * shares
        return np.asarray(start[..., None, :] + reach[..., None] * headings[..., None, :])

    def glance(self, image: Array) -> Array:
        """[ray, station]"""
        return sampled(image, self._stations)

    def lines(self, near_ink: Array, covered: Image, ink: Array, inked: Image) -> list[Line]:
        """The unbroken lines among the rays."""
        in_view = self.glance(covered) == 0
        shares = (self.glance(near_ink) * in_view).sum(axis=1) / np.maximum(
            in_view.sum(axis=1), IN_VIEW * len(STATIONS)
        )
        crests = np.flatnonzero((shares > ROUGH_SHARE) & (shares >= widened(shares[None], 2)[0]))
        found: list[Line] = []
        for ray in crests[np.argsort(-shares[crests], kind="stable")][:RAYS_FOLLOWED]:
            line = self._fitted(ray, ink)
            if line and self._unbroken(line, inked) and not any(line.same_as(other) for other in found):
                found.append(line)
        return found

    def _fitted(self, ray: int, ink: Array) -> Line | None:
        heading, stations = self._headings[ray], self._stations[ray]
        sideways = np.array([-heading[1], heading[0]])
        mass = sampled(ink, stations[:, None] + ACROSS[:, None] * sideways) ** 2
        basis = np.c_[np.ones(len(stations)), (stations - self._centre) @ heading]
        fit = np.zeros(2)  # offset at the number, and slope
        for leeway in (2.5, 2.5, 1.5, 1.5, 1.5):
            weights = mass * np.exp(-0.5 * ((ACROSS - (basis @ fit)[:, None]) / leeway) ** 2)
            fit = np.linalg.solve(basis.T * weights.sum(axis=1) @ basis + 1e-6 * np.eye(2), weights @ ACROSS @ basis)
        start, heading = self._centre + fit[0] * sideways, (heading + fit[1] * sideways) / np.hypot(1, fit[1])
        near, far = self._spans(start, heading)
        if abs(fit[0]) > OFF_CENTRE * self._radius or far - near < SHORTEST / 2:
            return None
        return Line(start, start + (far + LOOSE_END) * heading)

    def stub(self, line: Line, lightness: Array) -> float:
        """The ink between the disc and the field, which only the number's own line has. Ink is dark in `lightness`."""
        heading = (line.end - line.start) / np.linalg.norm(line.end - line.start)
        points = line.start + (self._radius + np.arange(2.5, 6))[:, None] * heading
        across = sampled(lightness, points[:, None] + np.arange(-4, 5)[:, None] * (-heading[1], heading[0]))
        return float(
            np.mean(np.minimum(across[:, :3].max(axis=1), across[:, -3:].max(axis=1)) - across[:, 3:6].min(axis=1))
        )

    def _unbroken(self, line: Line, inked: Image) -> bool:
        length = np.linalg.norm(line.end - line.start)
        points = self._along(line.start, (line.end - line.start) / length, np.linspace(0, 1, int(length)))
        seen = np.flatnonzero(np.r_[1, sampled(inked, points), 1])
        return bool(np.diff(seen).max() - 1 <= LONGEST_GAP)


def follow(
    fans: list[Fan], view: Image, covered: Image, dark: bool, two_ended: bool
) -> tuple[list[Line | None], Array]:
    """Each number's line, or None where it is broken or in doubt; and the ink as a share of a line's.

    `covered` marks spheres and tokens, under which a line may pass unseen.
    """
    ink = ink_of(view, dark)
    thick = widened(ink, 1)
    usual = np.median([np.median(rays[rays.mean(axis=1).argmax()]) for rays in (fan.glance(thick) for fan in fans)])
    usual = max(float(usual), NO_INK)
    strength = ink / usual
    gain = np.full(ink.shape, BORDER_GAIN / usual, np.float32)
    gain[fans[0].field.slices] = 1 / usual
    bare = np.minimum(ink * gain, 1) * (covered == 0)
    near_ink = widened(bare, 2)
    inked = ((widened(ink_of(view, dark, KNOT), 1) * gain > FAINT) | (covered > 0)).astype(np.uint8)
    choices = [fan.lines(near_ink, covered, bare, inked) for fan in fans]
    _drop_taken(choices)
    if any(len(lines) > 1 for lines in choices):
        lightness = logarithm(cv2.cvtColor(view, cv2.COLOR_BGR2GRAY)) / (usual if dark else -usual)
        for fan, lines in zip(fans, choices, strict=True):
            stubs = [fan.stub(line, lightness) for line in lines]
            if len(lines) > 1 and max(stubs) > STUB:
                lines[:] = [line for line, stub in zip(lines, stubs, strict=True) if stub > max(stubs) / 3]
        _drop_taken(choices)
    certain = [len(lines) == 1 and (two_ended or not _taken(lines[0], lines, choices)) for lines in choices]
    return [lines[0] if sure else None for lines, sure in zip(choices, certain, strict=True)], strength


def _taken(line: Line, own: list[Line], choices: list[list[Line]]) -> bool:
    return any(len(lines) == 1 and line.same_as(lines[0]) for lines in choices if lines is not own)


def _drop_taken(choices: list[list[Line]]) -> None:
    """A line that happens to end at another number belongs to the number that has no other."""
    for _ in choices:
        for lines in choices:
            if len(lines) > 1:
                lines[:] = [line for line in lines if not _taken(line, lines, choices)] or lines
