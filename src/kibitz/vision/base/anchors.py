"""Follows spots of a picture's print into a view of it, to tell by how much that view's pose is off."""

from __future__ import annotations

import cv2
import numpy as np

from kibitz.vision.base.geometry import Array, lengths, outline_of, shift, size_of
from kibitz.vision.base.light import evened, log_levels
from kibitz.vision.base.sampling import sampled
from kibitz.vision.photo import Image

RIM_PX = 6  # of the picture, where loose corners may have let the table in
EVEN_REACH = 15  # px; light that changes over a shorter distance is taken for print
HATCHING_PX = 1.0  # blur that keeps anchors off fine hatching, where one stripe is like the next
ANCHORS = 48
WINDOW_PX = 13  # around each
FAINTEST = 0.03  # of the clearest anchor, in squared contrast; fainter ones are noise, or the edge of a shadow
MIN_SLOPE = 0.1  # in Sobel's units of log brightness: a step of about 3%
MIN_ANCHORS = 4  # that have to agree
MIN_AGREEING = 0.3  # of all anchors; a hand may hide the rest, and another picture gives fewer by chance
AGREE_PX = 1.5
STRAYS_PX = (3.0, 1.5, 0.8)  # round by round: an anchor that is off by so much counts half
CORNER_WEIGHT = 0.06  # of the rough corners against an anchor, so that print in the middle does not swing them
STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.03)  # steps, and px


class Anchors:
    def __init__(self, picture: Image) -> None:
        logs = cv2.GaussianBlur(log_levels(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)), (0, 0), HATCHING_PX)
        self._print = evened(picture, EVEN_REACH)
        self.points = _spots(logs)
        self._trust = _trusted_directions(logs, self.points)
        corners = outline_of(size_of(picture))
        self._span, centre = float(np.sqrt(logs.size)), corners.mean(axis=0)
        self._to_unit = np.diag([1 / self._span, 1 / self._span, 1]) @ shift(*-centre)
        self._from_unit = np.linalg.inv(self._to_unit)
        self._units = (self.points - centre) / self._span
        at_corners = CORNER_WEIGHT * _motions((corners - centre) / self._span).reshape(-1, 8)
        self._prior = at_corners.T @ at_corners

    def correction(self, view: Image, levels: int) -> Array | None:
        """The homography from the picture to the view. Each of the `levels` doubles how far it may reach."""
        needed = max(MIN_ANCHORS, MIN_AGREEING * len(self.points))
        if len(self.points) < needed:
            return None
        seen, window = evened(view, EVEN_REACH), (WINDOW_PX, WINDOW_PX)
        moved, status, _ = cv2.calcOpticalFlowPyrLK(
            self._print, seen, self.points, self.points.copy(), winSize=window, maxLevel=levels, criteria=STOP
        )
        tracked = np.asarray(status).ravel() > 0
        if tracked.sum() < needed:
            return None
        points, moved, trust = self.points[tracked], moved.reshape(-1, 2)[tracked], self._trust[tracked]
        rough, _ = cv2.estimateAffine2D(points, moved, ransacReprojThreshold=AGREE_PX, maxIters=100, refineIters=0)
        if rough is None:
            return None
        strays = lengths((trust @ (points @ rough[:, :2].T + rough[:, 2] - moved)[..., None])[..., 0])
        shifts = (moved - points) / self._span
        rows = trust @ _motions(self._units[tracked], shifts)  # [anchor, direction, entry of the homography]
        wanted = (trust @ shifts[..., None])[..., 0]
        for limit in STRAYS_PX:
            weighted = (rows / (1 + (strays / limit) ** 4)[:, None, None]).reshape(-1, 8)
            entries = np.linalg.solve(weighted.T @ rows.reshape(-1, 8) + self._prior, weighted.T @ wanted.ravel())
            strays = lengths(rows @ entries - wanted) * self._span
        if (strays < AGREE_PX).sum() < needed:
            return None
        return np.asarray(self._from_unit @ (np.eye(3) + np.append(entries, 0).reshape(3, 3)) @ self._to_unit)


def _spots(logs: Array) -> Array:
    inner = np.zeros(logs.shape, np.uint8)
    inner[RIM_PX:-RIM_PX, RIM_PX:-RIM_PX] = 1
    spacing = np.sqrt(logs.size / ANCHORS)
    spots = cv2.goodFeaturesToTrack(logs, ANCHORS, FAINTEST, spacing / 2, mask=inner, blockSize=7)
    if spots is None or len(spots) < ANCHORS / 2:  # a plain print has few corners, so its edges serve too
        slope = inner * cv2.magnitude(*(cv2.Sobel(logs, cv2.CV_32F, *order) for order in ((1, 0), (0, 1))))
        edges = cv2.dilate((slope > max(MIN_SLOPE, slope.max() / 3)).view(np.uint8), np.ones((3, 3), np.uint8))
        spots = cv2.goodFeaturesToTrack(logs, ANCHORS, 1e-4, spacing / 5, mask=edges * inner, blockSize=3)
    return np.zeros((0, 2), np.float32) if spots is None else spots.reshape(-1, 2)


def _trusted_directions(logs: Array, points: Array) -> Array:
    """[anchor, direction, x or y]. A spot on a line tells how far the line has moved, but not how far along it."""
    across, down = (cv2.Sobel(logs, cv2.CV_32F, *order) for order in ((1, 0), (0, 1)))
    products = cv2.blur(cv2.merge([across * across, across * down, across * down, down * down]), (WINDOW_PX,) * 2)
    strengths, headings = np.linalg.eigh(sampled(products, points).reshape(-1, 2, 2))
    shares = np.sqrt(np.maximum(strengths, 0) / (strengths[:, 1:] + 1e-9))
    return np.asarray(shares[..., None] * headings.transpose(0, 2, 1))


def _motions(points: Array, shifts: Array | float = 0.0) -> Array:
    """[point, x or y, entry]: how each entry of a homography near the identity adds to those shifts."""
    rows = np.zeros((len(points), 2, 8))
    rows[:, 0, :2] = rows[:, 1, 3:5] = points
    rows[:, 0, 2] = rows[:, 1, 5] = 1
    rows[:, :, 6:] = -(points + shifts)[:, :, None] * points[:, None, :]
    return rows
