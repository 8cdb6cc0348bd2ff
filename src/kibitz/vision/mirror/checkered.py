"""Finds a checkered board before its picture is known: between the corners that were tapped, or anywhere."""

from __future__ import annotations

import cv2
import numpy as np

from kibitz.rules.mirror.board import MAX_SIDE, MIN_SIDE
from kibitz.vision.base.geometry import Array, Size, lengths, shift
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.mirror.lattice import checkerings
from kibitz.vision.mirror.mesh import UNIT_SQUARE, Mesh
from kibitz.vision.mirror.pose import SAME_PLACE, Pose
from kibitz.vision.photo import Quad

MIN_CROSSINGS = 0.25  # share of a checkered board's crossings that must be found
MIN_NODES = 8  # crossings; a smaller board has to be tapped
MIN_FOUND = 0.6  # of its crossings, that a board shows which nobody has tapped
MIN_LINE = 0.4  # of the crossings on the fullest line, that any line between squares has


def checkered_between(photo: Pyramid, corners: Quad) -> Pose | None:
    """The checkered squares that reach exactly to these corners, counted from the first."""
    for mesh in checkerings(photo):
        places = mesh.places(np.array(corners))
        low, high = places.round().min(axis=0), places.round().max(axis=0)
        if not np.isfinite(places).all() or (high - low < 2).any() or (high - low > 2 * len(mesh.nodes)).any():
            continue
        files, ranks = (high - low).astype(int).tolist()
        pose = _inner_fit(mesh.renumbered(shift(*low)), (files, ranks))
        if pose and lengths(np.array(pose.counted_from(corners[0]).corners) - corners).max() < SAME_PLACE * pose.pitch:
            return pose.counted_from(corners[0])
    return None


def whole_checkering(photo: Pyramid) -> Pose | None:
    """The first that lies wholly in the photo. A few crossings line up by chance in any texture."""
    for mesh in checkerings(photo):
        lines = [np.unique(mesh.nodes[:, axis], return_counts=True) for axis in (0, 1)]
        xs, ys = (places[counts >= MIN_LINE * counts.max()] for places, counts in lines)
        size = int(np.ptp(xs)) + 2, int(np.ptp(ys)) + 2
        if len(mesh.nodes) >= MIN_NODES and min(size) >= MIN_SIDE and max(size) <= MAX_SIDE:
            pose = _inner_fit(mesh.renumbered(shift(xs[0] - 1, ys[0] - 1)), size)
            if (
                pose
                and len(pose.mesh.nodes) >= MIN_FOUND * (size[0] - 1) * (size[1] - 1)
                and photo.holds(np.array(pose.corners), -SAME_PLACE * pose.pitch).all()
            ):
                return pose
    return None


def _inner_fit(mesh: Mesh, size: Size) -> Pose | None:
    """Fitted to a board's inner crossings alone: what passes for one on its rim lies a little off."""
    inner = ((mesh.nodes > 0.5) & (mesh.nodes < np.array(size) - 0.5)).all(axis=1)
    nodes: Array = mesh.nodes[inner]
    if len(nodes) < max(len(UNIT_SQUARE), MIN_CROSSINGS * (size[0] - 1) * (size[1] - 1)):
        return None
    homography = cv2.findHomography(nodes, mesh.points[inner])[0]
    return None if homography is None else Pose(Mesh(homography, nodes, mesh.points[inner]).without_strays(), size)
