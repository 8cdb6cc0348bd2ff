"""Makes out a leaf that the edge of a shadow runs through, as an arm's does at every claim."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from kibitz.vision.base.geometry import Array, ringed
from kibitz.vision.base.sampling import Pyramid
from kibitz.vision.leaves.spots import CORE, MEASURE_RADIUS_PX, RING, Spots, compass
from kibitz.vision.quantiles import median

EVEN_LEVEL = 110  # that every colour is brought to: a card's in middling light
DARK_LEVEL = 6  # added first, so that noise in the dark makes no colours
RAYS = compass(24)
ON_STOCK = 14  # of those rays: the ones whose ends look most like stock


@dataclass(frozen=True)
class Shadeless:
    """The frame with all colours equally bright."""

    pyramid: Pyramid

    def sampled(self, points: Array, factor: float = 1) -> Array:
        return _evened(self.pyramid.sampled(points, factor))


def relit(pyramid: Pyramid, spots: Spots) -> Spots:
    """Gives spots that were measured without shade their brightness back, each ray against its own end."""
    if not len(spots):
        return spots
    factor = MEASURE_RADIUS_PX / float(spots.radius.mean())
    inside, outside = (  # [spot, ray, channel]
        pyramid.sampled(ringed(spots.at, spots.radius, reach * RAYS), factor).astype(np.float32)
        for reach in (CORE, RING)
    )
    astray = np.linalg.norm(_evened(outside) - spots.stock[:, None], axis=2)
    rays = astray.argsort(1)[:, :ON_STOCK, None]
    inside, outside = np.take_along_axis(inside, rays, 1), np.take_along_axis(outside, rays, 1)
    ratio = median(inside.sum(2) / np.maximum(outside.sum(2), 1), axis=1)
    stock, colour = median(outside, axis=1), median(inside, axis=1)
    return replace(spots, colour=colour * (ratio * stock.sum(1) / np.maximum(colour.sum(1), 1))[:, None], stock=stock)


def _evened(colours: Array) -> Array:
    lifted = colours.astype(np.float32) + DARK_LEVEL
    return np.asarray(lifted * (EVEN_LEVEL / (lifted @ np.full((3, 1), 1 / 3, np.float32))))
