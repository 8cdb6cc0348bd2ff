"""Makes out a leaf that the edge of a shadow runs through, as an arm's does at every claim."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from kibitz.vision.leaves.spots import CORE, MEASURE_RADIUS_PX, RING, Array, Pyramid, Spots
from kibitz.vision.quantiles import median

EVEN_LEVEL = 110  # that every colour is brought to: a card's in middling light
DARK_LEVEL = 6  # added first, so that noise in the dark makes no colours
RAYS = np.exp(2j * np.pi * np.arange(24) / 24)
ON_STOCK = 14  # of those rays: the ones whose ends look most like stock


@dataclass(frozen=True)
class Shadeless:
    """The frame with all colours equally bright."""

    pyramid: Pyramid

    def colours(self, points: Array, zoom: float) -> Array:
        return _evened(self.pyramid.colours(points, zoom))


def relit(pyramid: Pyramid, spots: Spots) -> Spots:
    """Gives spots that were measured without shade their brightness back, each ray against its own end."""
    if not len(spots):
        return spots
    spokes, zoom = spots.radius[:, None] * RAYS, MEASURE_RADIUS_PX / float(spots.radius.mean())
    inside, outside = (pyramid.colours(spots.at[:, None] + reach * spokes, zoom) for reach in (CORE, RING))
    astray = np.linalg.norm(_evened(outside) - spots.stock.T[..., None], axis=0)
    rays = astray.argsort(1)[None, :, :ON_STOCK]
    inside, outside = np.take_along_axis(inside, rays, 2), np.take_along_axis(outside, rays, 2)
    ratio = median(inside.sum(0) / np.maximum(outside.sum(0), 1), axis=1)
    stock, colour = median(outside, axis=2), median(inside, axis=2)
    return replace(spots, colour=(colour * ratio * stock.sum(0) / np.maximum(colour.sum(0), 1)).T, stock=stock.T)


def _evened(colours: Array) -> Array:
    lifted = colours + DARK_LEVEL
    return np.asarray(lifted * (EVEN_LEVEL / lifted.mean(0)))
