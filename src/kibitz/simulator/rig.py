"""A camera over a table under a lamp: draws things in perspective, with their shadows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

import cv2
import numpy as np

from kibitz.simulator.light import Light, Sensor
from kibitz.simulator.optics import Optics
from kibitz.simulator.paint import BLACK, SUBPIXEL_BITS, WHITE, Points, blend, fill, rectangle, rotated, subpixels
from kibitz.simulator.surfaces import OAK, TILE_MM, Surface
from kibitz.simulator.things import Layer, Print, Solid, Thing
from kibitz.vision.photo import Image, encode_jpeg

PENUMBRA_MM = {Layer.LYING: 0.5, Layer.STANDING: 2.0, Layer.HELD: 7.0}
AMBIENT = 0.62  # the brightness of a face that is turned away from the lamp, against one that looks up
CEILING = (140, 138, 136)  # what a mirror shows when it looks up
SILVERING = 0.8  # the share of the light that a mirror gives back


@dataclass(frozen=True)
class Rig:
    optics: Optics
    surface: Surface = OAK
    light: Light = field(default_factory=Light)
    sensor: Sensor = field(default_factory=Sensor)

    def frame(self, things: Sequence[Thing], shot: int = 0) -> Image:
        """What a live camera gives."""
        drawing = _Drawing(self)
        for thing in things:
            if thing.layer == Layer.LYING:
                drawing.add([thing])
        for layer in (Layer.STANDING, Layer.HELD):
            drawing.add(sorted((thing for thing in things if thing.layer == layer), key=self._nearness))
        lit = self.light.shine(drawing.colours, drawing.glossy, self.optics)
        return self.sensor.record(self.optics.distorted(lit), shot)

    def jpeg(self, things: Sequence[Thing], shot: int = 0) -> bytes:
        return encode_jpeg(self.frame(things, shot), self.sensor.quality)

    def hides(self, thing: Thing, area: Points) -> bool:
        """Whether the thing is in front of any of a convex area of the table."""
        behind = _hull(self.optics.pinhole(area))
        outlines = (_hull(self.optics.pinhole(part.points)) for part in thing.parts)
        return any(cv2.intersectConvexConvex(outline, behind)[0] > 0 for outline in outlines)

    def _nearness(self, thing: Thing) -> float:
        foot = thing.parts[0].points.reshape(-1, 3).mean(axis=0)
        return -float(np.linalg.norm((foot - self.optics.position)[:2]))


def _hull(pixels: Points) -> Points:
    return cv2.convexHull(pixels.reshape(-1, 2).astype(np.float32))[:, 0]


def _picture_corners(picture: Image) -> Points:
    right, bottom = picture.shape[1] - 0.5, picture.shape[0] - 0.5
    return np.array([(-0.5, -0.5), (right, -0.5), (right, bottom), (-0.5, bottom)])


def _warped(picture: Image, source: Points, target: Points, size: tuple[int, int]) -> Image:
    homography = cv2.getPerspectiveTransform(source.astype(np.float32), target.astype(np.float32))
    return cv2.warpPerspective(picture, homography, size, borderMode=cv2.BORDER_REFLECT)


@lru_cache(maxsize=2)
def _tile(surface: Surface) -> Image:
    return surface.tile()


@lru_cache(maxsize=1)
def _bare_table(surface: Surface, optics: Optics) -> Image:
    tile = _tile(surface)
    corners = optics.pinhole(rotated(rectangle(TILE_MM, TILE_MM), surface.turn))
    return _warped(tile, _picture_corners(tile), corners, optics.size)


class _Drawing:
    """The table's colours through a pinhole, painted from the back to the front."""

    def __init__(self, rig: Rig) -> None:
        self.optics, self.light = rig.optics, rig.light
        self.colours = _bare_table(rig.surface, rig.optics).copy()
        self.glossy = np.zeros(self.colours.shape[:2], np.uint8)
        self.to_lamp = np.array([-rig.light.slant[0], -rig.light.slant[1], 1])

    def add(self, things: Sequence[Thing]) -> None:
        """The things, all of one layer, throw their shadows on what was added before."""
        if not things:
            return
        solids, layer = [part for thing in things for part in thing.parts if isinstance(part, Solid)], things[0].layer
        self._shadows(solids, self.to_lamp, self.light.softness * PENUMBRA_MM[layer], self.light.shadow)
        if self.light.room_shadow:
            self._shadows(solids, np.array([0, 0, 1]), PENUMBRA_MM[layer], self.light.room_shadow)
        for thing in things:
            for part in thing.parts:
                if isinstance(part, Solid):
                    self._solid(part)
                    if layer != Layer.LYING:
                        fill(self.glossy, _hull(self.optics.pinhole(part.points)), BLACK)
                else:
                    self._print(part, glossy=thing.layer == Layer.LYING)

    def _window(self, pixels: Points, margin: float) -> tuple[Points, tuple[slice, slice]]:
        """The top left corner of the part of the picture around these pixels, and that part's index."""
        low = np.clip(pixels.min(axis=0) - margin, 0, self.optics.size).astype(int)
        high = np.clip(pixels.max(axis=0) + margin + 1, 0, self.optics.size).astype(int)
        return low, (slice(low[1], high[1]), slice(low[0], high[0]))

    def _shadows(self, solids: Sequence[Solid], to_lamp: Points, blur_mm: float, share: float) -> None:
        fallen = [self.optics.pinhole(one.points - one.points[..., 2:] * to_lamp) for one in solids]
        outlines = [_hull(np.vstack(pair)) for rings in fallen for pair in pairwise(rings)]
        penumbra = blur_mm * self.optics.px_per_mm
        origin, window = self._window(np.vstack(outlines), 3 * penumbra)
        patch, step = self.colours[window], max(1.0, penumbra / 1.5)  # a soft shadow needs few pixels
        if min(patch.shape[:2]) < step:
            return
        shade = np.full((round(patch.shape[0] / step), round(patch.shape[1] / step)), 255, np.uint8)
        depth = 255 * (1 - share)
        for outline in outlines:
            fill(shade, (outline - origin) / step, (depth, depth, depth))
        soft = cv2.resize(cv2.GaussianBlur(shade, (0, 0), penumbra / step), patch.shape[1::-1])
        spared = self.light.shadow_warmth * np.array([0, 0.5, 1])
        channels = [cv2.convertScaleAbs(soft, alpha=1 - share, beta=255 * share) for share in spared]
        patch[:] = cv2.multiply(patch, cv2.merge(channels), scale=1 / 255)

    def _brightness(self, normals: Points) -> Points:
        facing = normals @ self.to_lamp / (np.linalg.norm(normals, axis=-1) + 1e-9)
        return np.asarray(AMBIENT + (1 - AMBIENT) * np.clip(facing, 0, None))

    def _solid(self, solid: Solid) -> None:
        rings = solid.points
        beside, centres = np.roll(rings, -1, axis=1), rings.mean(axis=1)
        quads = np.stack([rings[:-1], beside[:-1], beside[1:], rings[1:]], axis=2)
        normals = np.cross(quads[:, :, 2] - quads[:, :, 0], quads[:, :, 3] - quads[:, :, 1])
        outwards = quads.mean(axis=2) - (centres[:-1, None] + centres[1:, None]) / 2
        normals *= np.sign((normals * outwards).sum(axis=-1, keepdims=True))
        self._faces(quads.reshape(-1, 4, 3), normals.reshape(-1, 3), solid)
        self._faces(rings[[0, -1]], centres[[0, -1]] - centres[[1, -2]], solid)

    def _faces(self, faces: Points, normals: Points, solid: Solid) -> None:
        seen = ((self.optics.position - faces[:, 0]) * normals).sum(axis=-1) > 0
        colours = np.outer(self._brightness(normals[seen]), solid.colour).tolist()
        for outline, colour in zip(subpixels(self.optics.pinhole(faces[seen])), colours, strict=True):
            cv2.fillConvexPoly(self.colours, outline, colour, cv2.LINE_AA, SUBPIXEL_BITS)

    def _print(self, part: Print, glossy: bool) -> None:
        corners, pixels = part.points[:4], self.optics.pinhole(part.points)
        area = cv2.contourArea(pixels[:4].astype(np.float32), oriented=True)
        origin, window = self._window(pixels, 2)
        patch = self.colours[window]
        if area < 4 or not patch.size:
            return
        normal = np.cross(corners[1] - corners[0], corners[3] - corners[0])
        normal *= np.sign(normal @ (self.optics.position - corners[0])) / np.linalg.norm(normal)
        if part.picture is None:
            layer = self._reflection(corners, normal, pixels[:4] - origin, patch)
        else:
            picture = part.picture
            while picture.shape[0] * picture.shape[1] > 5 * area and min(picture.shape[:2]) > 8:
                picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
            layer = _warped(picture, _picture_corners(picture), pixels[:4] - origin, patch.shape[1::-1])
            layer = cv2.convertScaleAbs(layer, alpha=float(self._brightness(normal)))
        cover = np.zeros(patch.shape[:2], np.uint8)
        fill(cover, pixels[4:] - origin, WHITE)
        blend(patch, layer, cover)
        if glossy:
            self.glossy[window] |= cover

    def _reflection(self, corners: Points, normal: Points, target: Points, patch: Image) -> Image:
        rays = corners - self.optics.position
        rays -= 2 * np.outer(rays @ normal, normal)
        if (rays[:, 2] >= 0).any():
            return np.full_like(patch, CEILING)
        shown = self.optics.pinhole(corners - rays * corners[:, 2:] / rays[:, 2:])
        return cv2.convertScaleAbs(_warped(self.colours, shown, target, patch.shape[1::-1]), alpha=SILVERING)
